#include "clients/c/address.h"

#include "clients/c/value.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool add(sb_endpoints *endpoints, const char *name, const void *address, socklen_t size,
                sb_client_error *error) {
    sb_endpoint *items = realloc(endpoints->items, (endpoints->count + 1) * sizeof *items);
    if (!items) {
        return sb_client_out_of_memory(error);
    }
    endpoints->items = items;
    sb_endpoint *endpoint = &items[endpoints->count++];
    snprintf(endpoint->name, sizeof endpoint->name, "%s", name);
    memcpy(&endpoint->address, address, (size_t)size);
    endpoint->size = size;
    return true;
}

static bool add_path(sb_endpoints *endpoints, const char *name, sb_client_error *error) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *path = name + strlen(SB_UNIX_PREFIX);
    size_t length = strlen(path);
    if (length == 0 || length >= sizeof address.sun_path) {
        return sb_client_fail(error, "bad_address", "a socket's path must have 1 to %zu bytes: %s",
                              sizeof address.sun_path - 1, name);
    }
    memcpy(address.sun_path, path, length);
    return add(endpoints, name, &address, sizeof address, error);
}

/// Copies the host, without the brackets of an IPv6 address, and returns the port or NULL.
static const char *split(const char *name, char host[NI_MAXHOST]) {
    const char *colon = strrchr(name, ':');
    if (!colon || colon == name) {
        return NULL;
    }
    int brackets = name[0] == '[' && colon[-1] == ']';
    snprintf(host, NI_MAXHOST, "%.*s", (int)(colon - name) - 2 * brackets, name + brackets);
    const char *port = colon + 1;
    long number = port[strspn(port, "0123456789")] ? 0 : strtol(port, NULL, 10);
    return number >= 1 && number <= UINT16_MAX ? port : NULL;
}

static bool add_host(sb_endpoints *endpoints, const char *name, sb_client_error *error) {
    char host[NI_MAXHOST];
    const char *port = split(name, host);
    if (!port) {
        return sb_client_fail(error, "bad_address",
                              "\"%s\" is not HOST:PORT, with a port from 1 to 65535, or unix:PATH",
                              name);
    }
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int status = getaddrinfo(host, port, &hints, &found);
    if (status != 0) {
        return sb_client_fail(error, "bad_address", "%s: %s", name, sb_lookup_fault(status).text);
    }
    bool added = true;
    for (const struct addrinfo *each = found; each && added; each = each->ai_next) {
        added = add(endpoints, name, each->ai_addr, (socklen_t)each->ai_addrlen, error);
    }
    freeaddrinfo(found);
    return added;
}

bool sb_endpoints_add(sb_endpoints *endpoints, const char *address, sb_client_error *error) {
    bool is_path = strncmp(address, SB_UNIX_PREFIX, strlen(SB_UNIX_PREFIX)) == 0;
    return is_path ? add_path(endpoints, address, error) : add_host(endpoints, address, error);
}
