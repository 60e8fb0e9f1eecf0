// One caller. Only the loop's thread touches it, but for its `flow`. The files that serve it are
// declared here in layers: each calls only those before it, and net.c drives them all.
#ifndef SB_SERVER_NET_CONNECTION_H
#define SB_SERVER_NET_CONNECTION_H

#include "protocol/scan.h"
#include "server/net/net.h"

/// The most work that the loop does for one read, about 100 microseconds. Past that, the cost of a
/// hand-off to a worker no longer shows.
#define SB_CHEAP_WORK 5000

/// What one connection may read at once, and hold, while the server's budget is spent.
#define SB_SPARING_BYTES ((size_t)4096)

typedef enum sb_admission {
    SB_UNDECIDED,
    SB_OVER_LIMIT,      ///< It is past the server's limit, and open only to be told so.
    SB_UNAUTHENTICATED, ///< It has yet to authenticate.
    SB_ADMITTED,
} sb_admission;

typedef struct sb_connection {
    sb_net *net;
    sb_socket socket;
    uv_timer_t linger;
    uv_write_t write;
    uv_shutdown_t shutdown;
    int open_handles;
    LIST_ENTRY(sb_connection) link;
    SLIST_ENTRY(sb_connection) deferred_link;

    sb_admission admission;
    int token;               ///< The index of the token that admitted it.
    size_t unadmitted_bytes; ///< Those that it sent before it was admitted.

    // For the timeouts.
    uint64_t age_ms, max_age_ms, half_sent_ms, unread_ms;
    size_t unsent_at_last_check;

    uint64_t read_ns; ///< When its last bytes came.
    sb_scanner scanner;
    sb_buffer input; ///< What has been read and not yet made into jobs.
    sb_flow flow;
    size_t jobs_with_workers;
    size_t bytes_with_workers;
    struct sb_job_list replies;
    sb_job *last_reply; ///< Meaningless while there are no replies.
    size_t reply_bytes;
    size_t reply_memory;  ///< All that the replies' jobs have allocated.
    size_t sent_ahead;    ///< The bytes of the next reply that have been written already.
    size_t charged_bytes; ///< Its part of the server's budget, but for results under way.

    bool takes_input;    ///< When false, what arrives is read and dropped.
    bool backlogged;     ///< `input` may hold whole calls, for which there was no room.
    bool skipping;       ///< The call that is arriving has been refused, and is not kept.
    bool has_end_reason; ///< It has been counted as ended by the server.
    bool at_eof;
    bool reading;
    bool writing;     ///< `write` is waiting for the socket.
    bool paused;      ///< The loop's copy of the flow's `paused`.
    bool is_deferred; ///< It is in the net's `deferred` list.
    bool closed;
} sb_connection;

static inline size_t sb_connection_held_bytes(const sb_connection *connection) {
    return connection->bytes_with_workers + connection->reply_bytes;
}

static inline bool sb_connection_has_room(const sb_connection *connection) {
    return sb_connection_held_bytes(connection) < SB_CONNECTION_BYTES &&
           (connection->reply_bytes < SB_SPARING_BYTES ||
            sb_budget_allows(&connection->net->budget, SB_FOR_CALLS, connection->reply_bytes));
}

// connection.c: its memory and its end

/// The caller's address, for the log.
sb_address_text sb_connection_peer(const sb_connection *connection);

/// Brings the connection's part of the memory budget up to date.
void sb_connection_account(sb_connection *connection);

/// Has the connection updated at the end of this round of the loop, which comes before libuv
/// finishes a close.
void sb_connection_defer_update(sb_connection *connection);

/// Counts a job as no longer with the workers.
void sb_connection_reclaim_job(sb_connection *connection, const sb_job *job);

/// Lets go of the first of the connection's replies, written or not.
void sb_connection_release_reply(sb_connection *connection);

/// Counts and logs the first reason that the server has to end the connection.
void sb_connection_note_end(sb_connection *connection, sb_end_reason reason);

/// Takes no more calls. The connection closes when it has answered those that it has.
void sb_connection_end(sb_connection *connection, sb_end_reason reason);

/// Notes the reason, and closes the connection now.
void sb_connection_abort(sb_connection *connection, sb_end_reason reason);

/// Closes the connection now, dropping its calls and replies. It is freed later.
void sb_connection_close(sb_connection *connection);

/// Frees a closed connection, once libuv and the workers have finished with it.
void sb_connection_free_if_unused(sb_connection *connection);

// admission.c: whether it is served

/// Decides a new connection's admission, which may close it.
void sb_admission_begin(sb_connection *connection);

/// Admits the connection if the call is an `auth` with a valid token, and refuses one without.
void sb_admission_authenticate(sb_connection *connection, sb_call *call);

/// Why a connection that is not admitted is not served.
void sb_admission_explain(const sb_connection *connection, sb_fault *fault);

/// Closes a connection that has gone unadmitted for too long.
void sb_admission_check_age(sb_connection *connection);

// output.c: its replies

/// Takes a job that has its reply.
void sb_output_add(sb_connection *connection, sb_job *job);

/// Writes what the socket will take. If that is not all, libuv writes the rest of the first reply,
/// and calls `on_written`.
void sb_output_flush(sb_connection *connection, uv_write_cb on_written);

/// End-of-file does not tell whether a caller still listens, but one that has gone resets the
/// connection at its next byte. So this sends, ahead of time, the byte that begins every reply.
void sb_output_probe(sb_connection *connection);

// intake.c: its calls

/// Makes jobs of the whole calls in `input` and these further bytes, while there is room.
void sb_intake(sb_connection *connection, const uint8_t *bytes, size_t size);

/// Gives up on the call that is half sent, and on the connection.
void sb_intake_time_out(sb_connection *connection);

// timeouts.c

/// How often every connection's timeouts are checked. The timeouts are seconds long.
#define SB_TIMEOUT_CHECK_MS 250

void sb_timeouts_check(sb_connection *connection);

#endif
