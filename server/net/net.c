// The loop's callbacks: they accept, read and write connections, and collect the workers' jobs.
#include "common/log.h"
#include "core/collide/scratch.h"
#include "server/net/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

// The most work that the loop does itself in one round, about half a millisecond. Calls past that
// go to the workers however cheap they are, so that many small calls use every core too.
#define ROUND_WORK 25000
// Closing a socket with unread bytes resets it, which can destroy replies still on their way. So
// the caller gets this long to see our end-of-file and close first.
#define LINGER_MS 500
// After this long in silence, the system begins to check that a caller's machine is still there.
#define KEEPALIVE_SECONDS 60

static void update(sb_connection *connection);

// Keeping a connection going

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    sb_connection *connection = handle->data;
    sb_net *net = connection->net;
    *buffer =
        (uv_buf_t){.base = net->read_buffer,
                   .len = sb_budget_is_spent(&net->budget) ? SB_SPARING_BYTES : SB_READ_BYTES};
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    sb_connection *connection = stream->data;
    if (size == UV_EOF) {
        connection->at_eof = true;
        connection->takes_input = false;
    } else if (size < 0) {
        sb_connection_close(connection);
    } else if (connection->takes_input) {
        connection->read_ns = uv_hrtime();
        sb_intake(connection, (const uint8_t *)buffer->base, (size_t)size);
    }
    if (size == (ssize_t)buffer->len) {
        sb_connection_defer_update(connection); // Else libuv would read on while others wait.
    }
    update(connection);
}

static bool wants_to_read(const sb_connection *connection) {
    if (connection->at_eof || connection->is_deferred) {
        return false;
    }
    // One call may be larger than the limit, so with nothing else held it is read to its end.
    size_t held = sb_connection_held_bytes(connection);
    return !connection->takes_input || held == 0 ||
           (held + connection->input.size < SB_CONNECTION_BYTES &&
            sb_connection_has_room(connection));
}

static void steer_reading(sb_connection *connection) {
    if (wants_to_read(connection) == connection->reading) {
        return;
    }
    connection->reading = !connection->reading;
    if (!connection->reading) {
        uv_read_stop(&connection->socket.stream);
    } else if (uv_read_start(&connection->socket.stream, on_allocate, on_read) != 0) {
        sb_connection_close(connection);
    }
}

static void steer_flow(sb_connection *connection) {
    bool paused = connection->reply_bytes >= SB_CONNECTION_BYTES;
    if (paused != connection->paused) {
        connection->paused = paused;
        sb_workers_pause(connection->net->workers, &connection->flow, paused);
    }
}

static void on_linger_over(uv_timer_t *timer) {
    sb_connection_close(timer->data);
}

// libuv 1.43 calls this even if it is NULL, when the socket is closed before it has been shut down.
static void on_shut_down(uv_shutdown_t *request, int failure) {
    (void)request, (void)failure;
}

static void shut_down(sb_connection *connection) {
    if (uv_is_active((uv_handle_t *)&connection->linger) && !connection->at_eof) {
        return;
    }
    if (connection->at_eof ||
        uv_shutdown(&connection->shutdown, &connection->socket.stream, on_shut_down)) {
        sb_connection_close(connection);
    } else {
        uv_timer_start(&connection->linger, on_linger_over, LINGER_MS, 0);
    }
}

static void on_written(uv_write_t *request, int failure) {
    sb_connection *connection = request->handle->data;
    connection->writing = false;
    connection->unread_ms = 0;
    if (failure) {
        sb_connection_close(connection);
        return;
    }
    sb_connection_release_reply(connection);
    update(connection);
}

// Does all that the connection's state calls for: writes, reads or stops reading, and ends it.
static void update(sb_connection *connection) {
    sb_output_flush(connection, on_written);
    while (!connection->closed && connection->backlogged && sb_connection_has_room(connection)) {
        sb_intake(connection, NULL, 0);
        sb_output_flush(connection, on_written);
    }
    if (connection->closed) {
        return;
    }
    sb_connection_account(connection);
    steer_flow(connection);
    steer_reading(connection);
    if (!connection->takes_input && sb_connection_held_bytes(connection) == 0) {
        shut_down(connection);
    }
}

// Accepting

static void note_accept_failure(sb_net *net, const char *cause) {
    net->metrics.accept_failures++;
    sb_log_event(SB_EVENT_ACCEPT_FAILED, "cannot accept a connection: %s", cause);
}

static void start_connection(sb_net *net, sb_connection *connection, sb_listener *listener) {
    *connection = (sb_connection){.net = net, .takes_input = true, .open_handles = 2};
    sb_flow_start(&connection->flow);
    STAILQ_INIT(&connection->replies);
    LIST_INSERT_HEAD(&net->connections, connection, link);
    sb_socket_open_like(&connection->socket, listener);
    uv_timer_init(net->loop, &connection->linger);
    connection->socket.handle.data = connection->linger.data = connection;
    if (uv_accept(&listener->socket.stream, &connection->socket.stream) != 0) {
        sb_connection_close(connection);
        return;
    }
    if (connection->socket.handle.type == UV_TCP) {
        uv_tcp_nodelay(&connection->socket.tcp, true);
        uv_tcp_keepalive(&connection->socket.tcp, true, KEEPALIVE_SECONDS);
    }
    sb_admission_begin(connection);
    update(connection);
}

static void on_connection(uv_stream_t *stream, int failure) {
    sb_listener *listener = stream->data;
    sb_net *net = listener->owner;
    if (failure) {
        note_accept_failure(net, uv_strerror(failure));
        return;
    }
    sb_connection *connection = malloc(sizeof *connection);
    if (connection) {
        start_connection(net, connection, listener);
    } else {
        note_accept_failure(net, "out of memory");
        sb_listener_shed(listener);
    }
}

// libuv closes the connections that it has no descriptor for, and tells no one.
static void check_descriptors(sb_net *net) {
    int probe = open("/", O_RDONLY | O_CLOEXEC);
    if (probe >= 0) {
        close(probe);
    } else if (errno == EMFILE || errno == ENFILE) {
        note_accept_failure(net, "out of file descriptors; raise ulimit -n");
    }
}

// The loop

static void take_back(sb_connection *connection, sb_job *job) {
    sb_connection_reclaim_job(connection, job);
    if (connection->closed) {
        sb_job_release(&connection->net->jobs, job);
        sb_connection_free_if_unused(connection);
    } else {
        sb_output_add(connection, job);
        sb_connection_defer_update(connection); // One write then takes all that came back together.
    }
}

static void on_finished(uv_async_t *handle) {
    sb_net *net = handle->data;
    struct sb_job_list jobs = STAILQ_HEAD_INITIALIZER(jobs);
    sb_workers_collect(net->workers, &jobs);
    while (!STAILQ_EMPTY(&jobs)) {
        sb_job *job = STAILQ_FIRST(&jobs);
        STAILQ_REMOVE_HEAD(&jobs, link);
        take_back(job->connection, job);
    }
}

static void on_round(uv_check_t *handle) {
    sb_net *net = handle->data;
    while (!SLIST_EMPTY(&net->deferred)) {
        sb_connection *connection = SLIST_FIRST(&net->deferred);
        SLIST_REMOVE_HEAD(&net->deferred, deferred_link);
        connection->is_deferred = false;
        update(connection);
    }
    net->round_ends_at = net->workspace.scratch->work + ROUND_WORK;
    sb_budget_trim_heap(&net->budget);
}

static void check_timeouts(uv_timer_t *handle) {
    sb_net *net = handle->data;
    sb_connection *connection = NULL;
    LIST_FOREACH(connection, &net->connections, link) {
        if (!connection->closed) {
            sb_timeouts_check(connection);
            update(connection);
        }
    }
    check_descriptors(net);
}

bool sb_net_open(sb_net *net, uv_loop_t *loop, const sb_net_options *options,
                 const sb_worlds *worlds) {
    *net = (sb_net){options, worlds, .loop = loop, .round_ends_at = ROUND_WORK};
    net->budget.limit = options->max_buffer_mib * SB_MIB;
    sb_job_pool_start(&net->jobs);
    net->timeouts.data = net->on_round.data = net->on_finished.data = net;
    uv_timer_init(loop, &net->timeouts);
    uv_timer_start(&net->timeouts, check_timeouts, SB_TIMEOUT_CHECK_MS, SB_TIMEOUT_CHECK_MS);
    uv_check_init(loop, &net->on_round);
    uv_check_start(&net->on_round, on_round);
    if (!sb_workspace_open(&net->workspace) ||
        uv_async_init(loop, &net->on_finished, on_finished) != 0) {
        return false;
    }
    net->workspace.scratch->work_budget = SB_CHEAP_WORK;
    net->workspace.may_leave_unopened = true;
    net->workers =
        sb_workers_start(options->threads, options->max_queue_ms, &net->budget, &net->on_finished);
    return net->workers != NULL;
}

bool sb_net_listen(sb_net *net, sb_listener *listener, const sb_address *address) {
    listener->owner = net;
    return sb_listener_open(listener, net->loop, address, on_connection);
}

void sb_net_drain(sb_net *net) {
    net->is_draining = true;
    sb_connection *connection = NULL;
    LIST_FOREACH(connection, &net->connections, link) {
        connection->takes_input = false;
        update(connection);
    }
    if (LIST_EMPTY(&net->connections)) {
        uv_stop(net->loop);
    }
}

void sb_net_disconnect(sb_net *net) {
    sb_connection *connection = NULL;
    LIST_FOREACH(connection, &net->connections, link) {
        sb_connection_close(connection);
    }
}

void sb_net_close(sb_net *net) {
    if (net->workers) {
        sb_workers_stop(net->workers);
    }
    sb_job_pool_free(&net->jobs);
    sb_workspace_close(&net->workspace);
}
