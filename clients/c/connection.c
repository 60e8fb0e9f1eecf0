#include "clients/c/connection.h"

#include "clients/c/value.h"

#include <limits.h>

// The back-off between connections. Every endpoint is tried once with no pause, and then the pause
// doubles with each round of them, up to 320 ms.
#define FIRST_PAUSE_MS 20
#define MAX_DOUBLINGS 4

// The reads in one sb_client_process, so that an endless stream cannot hold up the caller's loop.
#define MAX_READS_PER_TURN 16

enum { REPLY_TYPE, REPLY_ID, REPLY_ERROR, REPLY_RESULT };
enum { NOTIFICATION_PARAMS = 2 };

static const char *endpoint_name(const sb_client *client) {
    return client->endpoints.items[client->endpoint].name;
}

/// Whether a server has answered `busy` since the oldest pending call began.
static bool is_held_up_by_busy(const sb_client *client) {
    return client->calls.first && client->calls.first->start_ms <= client->busy_ms;
}

void sb_client_close_socket(sb_client *client) {
    if (client->fd >= 0) {
        if (client->options.before_close) {
            client->options.before_close(client->options.context);
        }
        sb_socket_close(client->fd);
    }
    client->fd = -1;
    client->state = SB_LINK_CLOSED;
    client->replies_owed = 0;
    sb_inbox_clear(&client->inbox);
}

static int64_t pause_ms(const sb_client *client) {
    if (client->failures <= client->endpoints.count) {
        return 0;
    }
    size_t doublings = client->failures / client->endpoints.count - 1;
    return FIRST_PAUSE_MS << (doublings < MAX_DOUBLINGS ? doublings : MAX_DOUBLINGS);
}

/// Gives up on this connection for the reason in `cause`, and turns to the next endpoint.
static void fail_over(sb_client *client) {
    // Only the timeout bounds the tries at a busy server.
    size_t exhausted = client->state == SB_LINK_LEAVING
                           ? 0
                           : sb_calls_count_resend(&client->calls, client->options.max_resends);
    sb_client_close_socket(client);
    client->endpoint = (client->endpoint + 1) % client->endpoints.count;
    client->failures++;
    client->wake_ms = sb_client_now_ms() + pause_ms(client);
    sb_calls_rewind(&client->calls);
    sb_calls_fail(&client->calls, exhausted, &client->cause);
}

static void drop_connection(sb_client *client, const char *code, const char *reason) {
    sb_client_fail(&client->cause, code, "%s: %s", endpoint_name(client), reason);
    fail_over(client);
}

static void drop_for_fault(sb_client *client, int fault) {
    drop_connection(client, "disconnected", sb_socket_fault(fault).text);
}

// Connecting

static void start_connecting(sb_client *client) {
    const sb_endpoint *endpoint = &client->endpoints.items[client->endpoint];
    int fault = sb_socket_open(&endpoint->address, endpoint->size, &client->fd);
    if (fault) {
        drop_for_fault(client, fault);
        return;
    }
    client->state = SB_LINK_CONNECTING;
    client->last_read_ms = sb_client_now_ms();
    client->wake_ms = client->last_read_ms + client->options.connect_timeout_ms;
}

/// A token is short enough for a new socket to take in one write.
static void authenticate(sb_client *client) {
    client->state = SB_LINK_AUTHENTICATING;
    const sb_piece auth = {client->auth.data, client->auth.size};
    if (sb_socket_write(client->fd, &auth, 1).size != auth.size) {
        drop_connection(client, "disconnected", "the token could not be sent");
    }
}

static void finish_connecting(sb_client *client) {
    int fault = sb_socket_connect_fault(client->fd);
    if (fault == SB_SOCKET_LATER) {
        return;
    }
    if (fault) {
        drop_for_fault(client, fault);
        return;
    }
    client->state = SB_LINK_READY;
    if (client->auth.size > 0) {
        authenticate(client);
    }
}

static bool wants_connection(const sb_client *client) {
    return client->state == SB_LINK_CLOSED && (client->calls.count > 0 || client->connect_now);
}

static bool is_opening(const sb_client *client) {
    return client->state == SB_LINK_CONNECTING || client->state == SB_LINK_AUTHENTICATING;
}

// Reading replies and writing calls

/// Returns whether the error is a `busy` to be retried, in which case the call stays pending.
static bool leave_if_busy(sb_client *client, const sb_value *fault) {
    if (!client->options.retry_busy || !sb_value_is(sb_value_get(fault, "code"), "busy")) {
        return false;
    }
    sb_client_read_error(fault, &client->busy);
    client->busy_ms = sb_client_now_ms();
    client->state = SB_LINK_LEAVING;
    return true;
}

static void on_auth_reply(sb_client *client, const sb_value *fault) {
    if (!fault) {
        client->state = SB_LINK_READY;
        return;
    }
    if (leave_if_busy(client, fault)) {
        return;
    }
    sb_client_read_error(fault, &client->cause);
    fail_over(client);
    // Another replica may hold other tokens, but once all have refused, waiting will not help.
    if (client->failures >= client->endpoints.count) {
        sb_calls_fail(&client->calls, client->calls.count, &client->cause);
    }
}

static void on_call_reply(sb_client *client, uint32_t id, const sb_value *reply) {
    const sb_value *fault = sb_value_at(reply, REPLY_ERROR);
    // The server refuses a call that is too large without waiting for the rest of it.
    bool cut_off = fault && sb_calls_stop_sending(&client->calls, id);
    client->replies_owed -= !cut_off;
    if (leave_if_busy(client, fault)) {
        return;
    }
    if (fault) {
        sb_client_error error;
        sb_client_read_error(fault, &error);
        sb_calls_answer(&client->calls, id, NULL, &error);
    } else {
        // Even a nil result must not be NULL, which means failure.
        const msgpack_object *parts = ((const msgpack_object *)reply)->via.array.ptr;
        sb_calls_answer(&client->calls, id, (const sb_value *)&parts[REPLY_RESULT], NULL);
    }
    if (!is_held_up_by_busy(client)) {
        client->failures = 0;
    }
    if (cut_off) {
        drop_connection(client, "disconnected", "the server refused a call that was half sent");
    }
}

static void on_message(sb_client *client, const sb_value *message) {
    double type = sb_value_number(sb_value_at(message, REPLY_TYPE));
    double id = sb_value_number(sb_value_at(message, REPLY_ID));
    if (type == SB_RPC_NOTIFICATION) {
        // A full server may send [2, "refused", [error]] before it has read any call.
        leave_if_busy(client, sb_value_at(sb_value_at(message, NOTIFICATION_PARAMS), 0));
        return;
    }
    if (type != SB_RPC_REPLY || sb_value_count(message) != SB_RPC_REPLY_ITEMS ||
        !(id >= 0 && id <= UINT32_MAX)) {
        drop_connection(client, "bad_reply", "a message is not a MessagePack-RPC reply");
    } else if (client->state == SB_LINK_AUTHENTICATING) {
        on_auth_reply(client, sb_value_at(message, REPLY_ERROR));
    } else {
        on_call_reply(client, (uint32_t)id, message);
    }
}

static bool may_read(const sb_client *client) {
    return client->state >= SB_LINK_AUTHENTICATING && !client->reads_paused;
}

static void take_messages(sb_client *client) {
    while (may_read(client)) {
        switch (sb_inbox_take(&client->inbox, client->options.max_reply_bytes)) {
        case SB_SCAN_MESSAGE:
            on_message(client, sb_value_of(&client->inbox.message));
            break;
        case SB_SCAN_MORE:
            return;
        case SB_SCAN_NOT_RPC:
        case SB_SCAN_TOO_DEEP:
            drop_connection(client, "bad_reply",
                            "the reply is not MessagePack-RPC; is this a slidebox server?");
            break;
        case SB_SCAN_TOO_LARGE:
            drop_connection(client, "bad_reply", "a reply is longer than max_reply_bytes");
            break;
        }
    }
}

/// Returns whether more may be waiting.
static bool receive(sb_client *client) {
    sb_inbox *inbox = &client->inbox;
    if (!sb_inbox_reserve(inbox)) {
        drop_connection(client, "out_of_memory", "there is no memory for the reply");
        return false;
    }
    sb_transfer got =
        sb_socket_read(client->fd, inbox->data + inbox->end, inbox->capacity - inbox->end);
    if (got.size > 0) {
        inbox->end += got.size;
        client->last_read_ms = sb_client_now_ms();
    } else if (!got.fault) {
        drop_connection(client, "disconnected", "the server closed the connection");
    } else if (got.fault != SB_SOCKET_LATER) {
        drop_for_fault(client, got.fault);
    }
    return got.size > 0 && inbox->end == inbox->capacity;
}

/// Ends the calls whose replies have come. It may drop the connection.
static void read_replies(sb_client *client) {
    take_messages(client);
    bool more = true;
    for (int reads = 0; more && reads < MAX_READS_PER_TURN && may_read(client); reads++) {
        more = receive(client);
        take_messages(client);
    }
}

static void on_write_error(sb_client *client, int fault) {
    if (fault == SB_SOCKET_LATER) {
        return;
    }
    // The server may have said why it closed.
    read_replies(client);
    if (client->state != SB_LINK_CLOSED) {
        drop_for_fault(client, fault);
    }
}

/// Writes as many calls as the socket takes. It may drop the connection.
static void write_calls(sb_client *client) {
    while (client->state == SB_LINK_READY && client->calls.unsent) {
        sb_piece pieces[SB_MAX_PIECES];
        size_t count = sb_calls_unsent(&client->calls, pieces, SB_MAX_PIECES);
        sb_transfer sent = sb_socket_write(client->fd, pieces, count);
        if (sent.fault) {
            on_write_error(client, sent.fault);
            return;
        }
        client->replies_owed += (int64_t)sb_calls_sent(&client->calls, sent.size);
    }
}

// Timing out

static int64_t first_deadline_ms(const sb_client *client) {
    const sb_pending_call *call = client->calls.first;
    // The clock counts whole milliseconds, so one more makes sure that the timeout has passed.
    return call ? call->start_ms + client->options.timeout_ms + 1 : INT64_MAX;
}

/// A stream cannot go on without the rest of a half-written call, and a server that has said
/// nothing for a whole timeout may be gone without a word.
static bool timeout_ends_connection(const sb_client *client) {
    const sb_calls *calls = &client->calls;
    bool half_written = calls->first == calls->unsent && calls->sent_bytes > 0;
    bool silent = client->last_read_ms <= calls->first->start_ms;
    return client->state >= SB_LINK_READY && (half_written || silent);
}

static void time_out_first_call(sb_client *client) {
    sb_client_error error;
    const char *detail = client->state == SB_LINK_READY || client->failures == 0
                             ? endpoint_name(client)
                             : client->cause.message;
    sb_client_fail(&error, "timeout", "no reply within %u ms from %s", client->options.timeout_ms,
                   detail);
    bool ends_connection = timeout_ends_connection(client);
    sb_calls_fail(&client->calls, 1, is_held_up_by_busy(client) ? &client->busy : &error);
    if (ends_connection) {
        drop_connection(client, "disconnected", "the server stopped answering");
    }
}

void sb_client_process(sb_client *client) {
    if (client->processing) {
        return;
    }
    client->processing = true;
    client->reads_paused = false;
    read_replies(client);

    int64_t now_ms = sb_client_now_ms();
    while (first_deadline_ms(client) <= now_ms) {
        time_out_first_call(client);
    }
    if (client->state == SB_LINK_LEAVING && client->replies_owed <= 0) {
        client->cause = client->busy;
        fail_over(client);
    }
    if (wants_connection(client) && client->wake_ms <= now_ms) {
        start_connecting(client);
    }
    if (client->state == SB_LINK_CONNECTING) {
        finish_connecting(client);
    }
    if (is_opening(client) && client->wake_ms < now_ms) {
        drop_connection(client, "disconnected", "the server did not accept the connection in time");
    }
    write_calls(client);
    client->processing = false;
}

sb_watch sb_client_watch(const sb_client *client) {
    int64_t wake_ms = first_deadline_ms(client);
    if ((wants_connection(client) || is_opening(client)) && client->wake_ms < wake_ms) {
        wake_ms = client->wake_ms + is_opening(client);
    }
    if (client->reads_paused && client->inbox.start < client->inbox.end) {
        wake_ms = 0;
    }
    int64_t wait_ms = wake_ms - sb_client_now_ms();
    wait_ms = wait_ms < 0 ? 0 : wait_ms < INT_MAX ? wait_ms : INT_MAX;
    bool has_output = client->state == SB_LINK_READY && client->calls.unsent;
    return (sb_watch){.fd = client->fd,
                      .write = has_output || client->state == SB_LINK_CONNECTING,
                      .timeout_ms = wake_ms == INT64_MAX ? -1 : (int)wait_ms};
}
