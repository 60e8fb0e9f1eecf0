// Making and ending a client, queueing calls, and blocking on top of sb_client_process.
#include "clients/c/connection.h"
#include "clients/c/value.h"

#include <stdlib.h>
#include <string.h>

// The longest token: one that a new socket is sure to take in one write.
#define MAX_TOKEN_BYTES 2048

sb_client_options sb_default_client_options(void) {
    return (sb_client_options){.token = getenv("SLIDEBOX_TOKEN"),
                               .timeout_ms = 5000,
                               .connect_timeout_ms = 1000,
                               .max_resends = 5,
                               .max_reply_bytes = 1024 * 1024 * 1024,
                               .retry_busy = true};
}

static bool check_options(const sb_client_options *options, sb_client_error *error) {
    if (!options->timeout_ms || !options->connect_timeout_ms || !options->max_reply_bytes) {
        return sb_client_fail(error, "bad_request",
                              "timeout_ms, connect_timeout_ms and max_reply_bytes must be above 0; "
                              "start from sb_default_client_options()");
    }
    if (options->token && strlen(options->token) > MAX_TOKEN_BYTES) {
        return sb_client_fail(error, "bad_request", "the token is longer than %d bytes",
                              MAX_TOKEN_BYTES);
    }
    return true;
}

static bool configure(sb_client *client, const char *address, const sb_client_options *options,
                      sb_client_error *error) {
    client->options = *options;
    client->options.replicas = NULL;
    client->options.token = NULL;
    bool ok = check_options(options, error) && sb_endpoints_add(&client->endpoints, address, error);
    for (const char *const *replica = options->replicas; ok && replica && *replica; replica++) {
        ok = sb_endpoints_add(&client->endpoints, *replica, error);
    }
    sb_field token = sb_text_field("token", options->token);
    return ok && (!options->token || !*options->token ||
                  sb_pack_call(&client->auth, SB_AUTH_ID, "auth", &token, 1, error));
}

sb_client *sb_client_create(const char *address, const sb_client_options *options,
                            sb_client_error *error) {
    sb_client *client = calloc(1, sizeof *client);
    if (!client) {
        sb_client_out_of_memory(error);
        return NULL;
    }
    sb_sockets_acquire();
    client->fd = -1;
    client->busy_ms = INT64_MIN;
    const sb_client_options defaults = sb_default_client_options();
    if (!configure(client, address ? address : SB_DEFAULT_ADDRESS, options ? options : &defaults,
                   error)) {
        sb_client_destroy(client);
        return NULL;
    }
    return client;
}

void sb_client_destroy(sb_client *client) {
    if (!client) {
        return;
    }
    client->destroying = client->processing = true;
    sb_client_close_socket(client);
    sb_client_error error;
    sb_client_fail(&error, "closed", "the client was destroyed before the reply came");
    sb_calls_fail(&client->calls, client->calls.count, &error);
    sb_calls_destroy(&client->calls);
    sb_inbox_destroy(&client->inbox);
    free(client->auth.data);
    free(client->endpoints.items);
    free(client);
    sb_sockets_release();
}

bool sb_client_send(sb_client *client, const char *method, const sb_field *fields, size_t count,
                    sb_reply_fn *on_reply, void *context, sb_client_error *error) {
    if (client->destroying) {
        return sb_client_fail(error, "closed", "the client is being destroyed");
    }
    if (!on_reply) {
        return sb_client_fail(error, "bad_request", "on_reply is NULL");
    }
    sb_pending_call *call = sb_calls_prepare(&client->calls);
    if (!call) {
        return sb_client_out_of_memory(error);
    }
    call->id = client->last_id = client->last_id % UINT32_MAX + 1;
    call->start_ms = sb_client_now_ms();
    call->on_reply = on_reply;
    call->context = context;
    if (!sb_pack_call(&call->packed, call->id, method, fields, count, error)) {
        return false;
    }
    sb_calls_push(&client->calls);
    return true;
}

size_t sb_client_pending(const sb_client *client) {
    return client->calls.count;
}

/// Sleeps until there is work, and does it. A signal only ends the sleep early.
static void poll_once(sb_client *client) {
    sb_watch watch = sb_client_watch(client);
    sb_socket_wait(watch.fd, watch.write, watch.timeout_ms);
    sb_client_process(client);
}

sb_client *sb_client_connect(const char *address, const sb_client_options *options,
                             sb_client_error *error) {
    sb_client *client = sb_client_create(address, options, error);
    if (!client) {
        return NULL;
    }
    client->connect_now = true;
    while (client->state != SB_LINK_READY && client->failures < client->endpoints.count) {
        poll_once(client);
    }
    client->connect_now = false;
    if (client->state == SB_LINK_READY || client->busy_ms != INT64_MIN) {
        return client;
    }
    sb_client_fail(error, client->cause.code, "%s", client->cause.message);
    sb_client_destroy(client);
    return NULL;
}

void sb_client_wait(sb_client *client) {
    while (client->calls.count > 0 && !client->processing) {
        poll_once(client);
    }
}

typedef struct outcome {
    sb_client *client;
    sb_client_error *error;
    const sb_value *result;
    bool ended;
} outcome;

static void keep_outcome(void *context, const sb_value *result, const sb_client_error *error) {
    outcome *kept = context;
    kept->result = result;
    kept->ended = kept->client->reads_paused = true;
    if (error && kept->error) {
        *kept->error = *error;
    }
}

const sb_value *sb_client_call(sb_client *client, const char *method, const sb_field *fields,
                               size_t count, sb_client_error *error) {
    if (client->processing) {
        sb_client_fail(error, "bad_request", "a callback may not block; use sb_client_send");
        return NULL;
    }
    outcome kept = {.client = client, .error = error};
    if (sb_client_send(client, method, fields, count, keep_outcome, &kept, error)) {
        sb_client_process(client);
        while (!kept.ended) {
            poll_once(client);
        }
    }
    return kept.result;
}
