// Cuts a connection's bytes into calls. Each is refused, run on the loop, or handed to the workers.
#include "server/net/connection.h"

// A call up to this size is opened on the loop to see if it is cheap. A larger one never is.
#define MAX_CHEAP_BYTES ((size_t)32 * 1024)
// What a job is charged beyond its call: itself, and the buffers that its first results go in.
#define JOB_BYTES ((size_t)16 * 1024)
// What a connection may send before it has authenticated: the longest token, and as much again.
#define UNAUTHENTICATED_BYTES ((size_t)2 * SB_MAX_TOKEN_BYTES)

/// The calls of one read.
typedef struct intake {
    sb_connection *connection;
    const uint8_t *bytes; ///< Those not yet taken, in the connection's input or the read buffer.
    size_t size;
    uint64_t cheap_until; ///< The loop's count of work at which it runs no more of these calls.
    struct sb_job_list for_workers;
} intake;

// Dispatching a call

// NULL, and the connection is closed, when out of memory.
static sb_job *new_job(sb_connection *connection) {
    sb_job *job = sb_job_acquire(&connection->net->jobs, connection->net->worlds->snapshot);
    if (job) {
        job->read_ns = connection->read_ns;
        job->limit =
            connection->admission == SB_OVER_LIMIT ? SB_LIMIT_CONNECTIONS : SB_LIMIT_BUFFER;
    } else {
        sb_connection_abort(connection, SB_END_OUT_OF_MEMORY);
    }
    return job;
}

// Answers a call that is not whole, if its msgid has arrived.
static void refuse_partial_call(sb_connection *connection, sb_packed call, const sb_fault *fault) {
    sb_job *job = sb_scan_msgid(call.data, call.size).data ? new_job(connection) : NULL;
    if (!job) {
        return;
    }
    sb_call_open_head(&job->call, call.data, call.size);
    job->call.fault = *fault;
    sb_job_finish(job, &connection->net->workspace);
    sb_output_add(connection, job);
}

// Whatever is done here before the call turns out costly is kept, and a worker goes on from there.
static bool run_if_cheap(const intake *in, sb_job *job) {
    sb_workspace *workspace = &in->connection->net->workspace;
    if (job->input.size > MAX_CHEAP_BYTES || workspace->scratch->work >= in->cheap_until) {
        return false;
    }
    uint64_t began_ns = uv_hrtime();
    sb_job_open(job, workspace);
    bool is_done = job->opened && sb_job_is_stale(job, began_ns);
    if (job->opened && !is_done && sb_task_work_left(&job->first) <= SB_CHEAP_WORK) {
        sb_task_run(&job->first, workspace, SB_CHEAP_WORK);
        // A long reply is left to a worker, which asks the budget for its memory first.
        is_done = job->call.phase == SB_PHASE_ANSWER && sb_part_is_finished(&job->first.part) &&
                  sb_reply_overhead_bytes(&job->call, &job->first.part) <= SB_SMALL_BYTES;
    }
    if (is_done) {
        job->began_ns = began_ns;
        sb_job_finish(job, workspace);
    }
    job->compute_ns = uv_hrtime() - began_ns;
    return is_done;
}

// A short call is opened, so that the metrics can say which world and how many rows were refused.
static void refuse_as_busy(sb_connection *connection, sb_job *job, sb_limit limit) {
    sb_workspace *workspace = &connection->net->workspace;
    if (!job->opened && job->input.size <= SB_READ_BYTES) {
        sb_job_open(job, workspace);
    }
    job->refusal = SB_CODE_BUSY;
    job->limit = limit;
    sb_job_finish(job, workspace);
}

static void keep_for_workers(intake *in, sb_job *job) {
    sb_connection *connection = in->connection;
    size_t other_bytes = job->opened ? sb_job_allocated_bytes(job) : job->kept_bytes;
    job->connection = connection;
    job->flow = &connection->flow;
    job->input_bytes = job->input.size;
    job->held_bytes = job->input.size + other_bytes + JOB_BYTES;
    connection->jobs_with_workers++;
    connection->bytes_with_workers += job->held_bytes;
    sb_connection_account(connection);
    STAILQ_INSERT_TAIL(&in->for_workers, job, link);
}

// The calls behind an `auth` depend on it, so it is never left to a worker.
static void authenticate(sb_connection *connection, sb_job *job) {
    sb_workspace *workspace = &connection->net->workspace;
    sb_job_open(job, workspace);
    if (!sb_job_is_stale(job, uv_hrtime())) {
        sb_admission_authenticate(connection, &job->call);
    }
    sb_job_finish(job, workspace);
}

static bool is_auth(const sb_job *job) {
    return job->call.method && strcmp(job->call.method, SB_AUTH) == 0;
}

static void dispatch(intake *in, sb_job *job) {
    sb_connection *connection = in->connection;
    sb_net *net = connection->net;
    size_t held = sb_connection_held_bytes(connection) + job->input.size;
    sb_call_open_head(&job->call, job->input.data, job->input.size);
    if (is_auth(job) && connection->admission != SB_OVER_LIMIT) {
        authenticate(connection, job);
    } else if (connection->admission != SB_ADMITTED) {
        sb_admission_explain(connection, &job->call.fault);
        sb_job_finish(job, &net->workspace);
    } else if (!sb_budget_allows(&net->budget, SB_FOR_CALLS, held)) {
        refuse_as_busy(connection, job, SB_LIMIT_BUFFER);
    } else if (!run_if_cheap(in, job)) {
        keep_for_workers(in, job);
        return;
    }
    sb_output_add(connection, job);
}

// Hands the workers their jobs, and refuses those that their queue has no room for.
static void submit_to_workers(intake *in) {
    struct sb_job_list *jobs = &in->for_workers;
    if (!STAILQ_EMPTY(jobs)) {
        sb_workers_submit(in->connection->net->workers, jobs);
    }
    while (!STAILQ_EMPTY(jobs)) {
        sb_job *job = STAILQ_FIRST(jobs);
        STAILQ_REMOVE_HEAD(jobs, link);
        sb_connection_reclaim_job(in->connection, job);
        refuse_as_busy(in->connection, job, SB_LIMIT_QUEUE);
        sb_output_add(in->connection, job);
    }
}

// Cutting the stream

static void skip(intake *in, size_t size) {
    in->bytes += size;
    in->size -= size;
}

// A large call takes the connection's buffer with it, since copying it would stall the loop.
static void move_call(intake *in, size_t size, sb_job *job) {
    sb_buffer *input = &in->connection->input;
    if (in->bytes != input->data || size <= SB_READ_BYTES) {
        sb_buffer_append(&job->input, in->bytes, size);
        skip(in, size);
        return;
    }
    sb_buffer emptied = job->input;
    job->input = *input;
    job->input.size = size;
    *input = emptied;
    sb_buffer_append(input, in->bytes + size, in->size - size);
    in->bytes = input->data;
    in->size = input->size;
}

static void take_call(intake *in, size_t size) {
    sb_job *job = new_job(in->connection);
    if (!job) {
        return;
    }
    move_call(in, size, job);
    if (job->input.failed || in->connection->input.failed) {
        sb_job_release(&in->connection->net->jobs, job);
        sb_connection_abort(in->connection, SB_END_OUT_OF_MEMORY);
    } else {
        dispatch(in, job);
    }
}

static void take_message(intake *in, size_t size) {
    sb_connection *connection = in->connection;
    connection->unadmitted_bytes += connection->admission == SB_ADMITTED ? 0 : size;
    if (connection->scanner.is_call && !connection->skipping) {
        take_call(in, size);
    } else {
        skip(in, size);
    }
    connection->skipping = false;
    connection->half_sent_ms = 0;
}

// A call that there is no memory for is refused at once, and the rest of it is passed over.
static void await_the_rest(intake *in) {
    sb_connection *connection = in->connection;
    size_t held = sb_connection_held_bytes(connection) + in->size;
    bool has_head = connection->scanner.has_head;
    if (!connection->skipping && connection->admission == SB_ADMITTED && has_head &&
        !sb_budget_allows(&connection->net->budget, SB_FOR_CALLS, held)) {
        sb_fault fault;
        sb_explain_busy(SB_LIMIT_BUFFER, &fault);
        refuse_partial_call(connection, (sb_packed){in->bytes, in->size}, &fault);
        connection->skipping = true;
    }
    if (connection->skipping) {
        skip(in, sb_scan_forget(&connection->scanner, in->size));
    }
}

static void end_stream(intake *in, const sb_fault *fault, sb_end_reason reason) {
    if (!in->connection->skipping) {
        refuse_partial_call(in->connection, (sb_packed){in->bytes, in->size}, fault);
    }
    sb_connection_end(in->connection, reason);
    in->size = 0;
}

// Takes one message, and returns whether another may follow it.
static bool take_next(intake *in) {
    sb_connection *connection = in->connection;
    size_t size = in->size;
    sb_scan_status status = sb_scan(&connection->scanner, in->bytes, in->size, &size);
    sb_fault fault;
    if (status >= SB_SCAN_NOT_RPC) {
        sb_scan_explain(status, &fault);
        end_stream(in, &fault, SB_END_BROKEN);
    } else if (connection->admission != SB_ADMITTED &&
               connection->unadmitted_bytes + size > UNAUTHENTICATED_BYTES) {
        sb_admission_explain(connection, &fault);
        end_stream(in, &fault, SB_END_UNAUTHENTICATED);
    } else if (status == SB_SCAN_MORE) {
        await_the_rest(in);
    } else {
        take_message(in, size);
        return in->size > 0;
    }
    return false;
}

static void take_messages(intake *in) {
    sb_connection *connection = in->connection;
    bool has_more = in->size > 0;
    while (has_more && !connection->closed && sb_connection_has_room(connection)) {
        has_more = take_next(in);
    }
    connection->backlogged = has_more;
    if (connection->admission == SB_OVER_LIMIT && connection->unadmitted_bytes > 0) {
        connection->takes_input = false;
    }
}

static void keep_the_rest(const intake *in, bool is_in_input) {
    sb_buffer *input = &in->connection->input;
    if (!is_in_input) {
        sb_buffer_append(input, in->bytes, in->size);
    } else if (in->size == 0 && input->capacity > SB_READ_BYTES && !input->failed) {
        sb_buffer_free(input);
    } else if (in->size < input->size) {
        memmove(input->data, in->bytes, in->size);
        input->size = in->size;
        if (input->capacity > SB_MAX_KEPT_BYTES) {
            sb_buffer_trim(input);
        }
    }
}

void sb_intake(sb_connection *connection, const uint8_t *bytes, size_t size) {
    sb_buffer *input = &connection->input;
    intake in = {connection, bytes, size};
    bool is_in_input = input->size > 0;
    if (is_in_input) {
        sb_buffer_append(input, bytes, size);
        in.bytes = input->data;
        in.size = input->size;
    }
    uint64_t own_end = connection->net->workspace.scratch->work + SB_CHEAP_WORK;
    uint64_t round_end = connection->net->round_ends_at;
    in.cheap_until = own_end < round_end ? own_end : round_end;
    STAILQ_INIT(&in.for_workers);
    take_messages(&in);
    keep_the_rest(&in, is_in_input);
    submit_to_workers(&in);
    if (input->failed) {
        sb_connection_abort(connection, SB_END_OUT_OF_MEMORY);
    }
}

void sb_intake_time_out(sb_connection *connection) {
    sb_fault fault;
    sb_refuse(&fault, SB_CODE_DEADLINE_EXCEEDED, "the rest of the call did not arrive within %zu s",
              connection->net->options->stall_seconds);
    intake in = {connection, connection->input.data, connection->input.size};
    end_stream(&in, &fault, SB_END_HALF_SENT);
    sb_buffer_free(&connection->input);
}
