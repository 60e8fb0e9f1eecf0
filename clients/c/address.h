// The places where a server may be found, as socket addresses.
#ifndef SB_CLIENTS_C_ADDRESS_H
#define SB_CLIENTS_C_ADDRESS_H

#include "clients/c/system/system.h"

#include <slidebox_client.h>

#define SB_UNIX_PREFIX "unix:"

typedef struct sb_endpoint {
    char name[280]; ///< As the user wrote it, with room for the longest host name and a port.
    struct sockaddr_storage address;
    socklen_t size;
} sb_endpoint;

typedef struct sb_endpoints {
    sb_endpoint *items;
    size_t count;
} sb_endpoints;

/// Adds an endpoint for each of the IP addresses that `address` has.
bool sb_endpoints_add(sb_endpoints *endpoints, const char *address, sb_client_error *error);

#endif
