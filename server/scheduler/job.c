#include "server/scheduler/job.h"

#include "core/collide/scratch.h"

#include <assert.h>
#include <stdlib.h>

// The memory of the spare jobs: enough for a few thousand small calls in flight.
#define MAX_POOL_BYTES (32 * SB_MIB)

// A room's call or reply is about this long. Waiting for its memory costs more than decoding it.
#define SMALL_CALL_BYTES 1280

static size_t capacity_of(const sb_part *parts) {
    size_t bytes = 0;
    for (const sb_part *part = parts; part; part = part->next) {
        bytes += sizeof(sb_task) + sb_part_capacity(part);
    }
    return bytes;
}

static size_t working_bytes(const sb_job *job) {
    return sizeof *job + job->input.capacity + sb_call_capacity(&job->call) +
           capacity_of(&job->first.part) + capacity_of(job->spare_parts);
}

size_t sb_job_allocated_bytes(const sb_job *job) {
    return job->reply.capacity + (job->finished_bytes ? job->finished_bytes : working_bytes(job));
}

static void free_tasks(sb_part *parts) {
    while (parts) {
        sb_part *next = parts->next;
        sb_part_free(parts);
        free(parts);
        parts = next;
    }
}

static void free_working_memory(sb_job *job) {
    sb_buffer_free(&job->input);
    sb_call_free(&job->call);
    sb_part_free(&job->first.part);
    free_tasks(job->first.part.next);
    free_tasks(job->spare_parts);
    job->first.part.next = job->spare_parts = NULL;
    job->finished_bytes = 0;
}

static void destroy(sb_job *job) {
    free_working_memory(job);
    sb_buffer_free(&job->reply);
    free(job);
}

void sb_job_pool_start(sb_job_pool *pool) {
    STAILQ_INIT(&pool->spare);
    pool->bytes = 0;
}

static sb_job *take_spare(sb_job_pool *pool) {
    sb_job *job = STAILQ_FIRST(&pool->spare);
    STAILQ_REMOVE_HEAD(&pool->spare, link);
    pool->bytes -= job->kept_bytes;
    return job;
}

void sb_job_pool_free(sb_job_pool *pool) {
    while (!STAILQ_EMPTY(&pool->spare)) {
        destroy(take_spare(pool));
    }
}

sb_job *sb_job_acquire(sb_job_pool *pool, sb_snapshot *snapshot) {
    sb_job *job = STAILQ_EMPTY(&pool->spare) ? calloc(1, sizeof *job) : take_spare(pool);
    if (job) {
        job->snapshot = sb_snapshot_retain(snapshot);
        job->opened = false;
        job->first.job = job;
        job->first.row_work = SB_TYPICAL_ROW_WORK;
        job->unfinished_tasks = 1;
        job->result_bytes = job->worker_bytes = job->call_bytes = job->finished_bytes = 0;
        job->began_ns = job->compute_ns = job->work = 0;
        job->refusal = SB_CODE_OK;
        job->first.failures = job->failures = (sb_row_failures){0};
        sb_buffer_clear(&job->input);
        sb_buffer_clear(&job->reply);
    }
    return job;
}

static void set_parts_aside(sb_job *job) {
    while (job->first.part.next) {
        sb_part *part = job->first.part.next;
        job->first.part.next = part->next;
        part->next = job->spare_parts;
        job->spare_parts = part;
    }
}

void sb_job_release(sb_job_pool *pool, sb_job *job) {
    sb_snapshot_release(job->snapshot);
    job->kept_bytes = sb_job_allocated_bytes(job);
    if (job->kept_bytes > SB_MAX_KEPT_BYTES || pool->bytes + job->kept_bytes > MAX_POOL_BYTES) {
        destroy(job);
        return;
    }
    set_parts_aside(job);
    pool->bytes += job->kept_bytes;
    STAILQ_INSERT_HEAD(&pool->spare, job, link);
}

void sb_job_shrink(sb_job *job) {
    free_working_memory(job);
    sb_buffer_trim(&job->reply);
}

static void prefetch_start(const sb_buffer *buffer, size_t size) {
    sb_prefetch(buffer->data, size < SMALL_CALL_BYTES ? size : SMALL_CALL_BYTES);
}

void sb_job_open(sb_job *job, sb_workspace *workspace) {
    prefetch_start(&job->input, job->input.size);
    sb_call_open(&job->call, job->input.data, job->input.size, &job->snapshot->catalog, workspace);
    sb_part_start(&job->first.part, job->call.turns);
    prefetch_start(&job->reply, job->reply.capacity);
    job->opened = !job->call.lookup.is_abandoned;
}

bool sb_job_is_stale(sb_job *job, uint64_t now_ns) {
    bool is_stale = (double)(now_ns - job->read_ns) >= job->call.deadline_ms * SB_NS_PER_MS &&
                    job->call.kind != SB_CALL_REFUSED;
    if (is_stale) {
        job->refusal = SB_CODE_DEADLINE_EXCEEDED;
    }
    return is_stale;
}

void sb_explain_busy(sb_limit limit, sb_fault *fault) {
    sb_refuse(fault, SB_CODE_BUSY, "%s; try later, or another replica",
              limit == SB_LIMIT_QUEUE
                  ? "the server has as much work queued as --max-queue-ms allows"
                  : "the server has no room for the call and its reply within --max-buffer-mib");
}

static void apply_refusal(sb_job *job) {
    sb_call *call = &job->call;
    call->kind = SB_CALL_REFUSED;
    if (job->refusal == SB_CODE_BUSY) {
        sb_explain_busy(job->limit, &call->fault);
    } else {
        sb_refuse(&call->fault, job->refusal, "deadline_ms is %.12g, and that time has passed",
                  call->deadline_ms);
    }
}

static void add_mishaps(sb_row_failures *sum, sb_row_failures more) {
    sum->invalid += more.invalid;
    sum->stuck += more.stuck;
    sum->cut_short += more.cut_short;
}

void sb_job_finish(sb_job *job, sb_workspace *workspace) {
    if (job->refusal != SB_CODE_OK) {
        apply_refusal(job);
    }
    job->outcome = sb_call_reply(&job->call, &job->first.part, &job->reply, workspace->scratch);
    for (const sb_part *part = &job->first.part; part; part = part->next) {
        add_mishaps(&job->failures, ((const sb_task *)part)->failures);
    }
    job->finished_bytes = working_bytes(job);
    // A job this large will not be pooled, and freeing it later would hold up the loop.
    if (sb_job_allocated_bytes(job) > SB_MAX_KEPT_BYTES) {
        free_working_memory(job);
    }
}

static void run_turns(sb_task *task, sb_workspace *workspace, uint64_t until) {
    assert(task->job->opened && task->part.rows.end <= task->job->call.turns.end);
    uint64_t work_before = workspace->scratch->work;
    size_t row_before = task->part.rows.next;
    workspace->scratch->failures = (sb_row_failures){0};
    sb_sampler sampler = {&task->job->call, workspace};
    workspace->scratch->failure_hook = &(sb_failure_hook){sb_sample_row, &sampler};
    sb_part_run(&task->part, &task->job->call, workspace, until);
    workspace->scratch->failure_hook = NULL;
    add_mishaps(&task->failures, workspace->scratch->failures);
    size_t rows = task->part.rows.next - row_before;
    task->row_work = (workspace->scratch->work - work_before) / (rows ? rows : 1);
}

static bool ends_a_phase(const sb_task *task) {
    const sb_job *job = task->job;
    return job->call.phase != SB_PHASE_ANSWER && task == &job->first && !task->part.next &&
           sb_part_is_finished(&task->part) && !task->part.out_of_memory;
}

static void begin_next_phase(sb_task *task, sb_workspace *workspace) {
    sb_call *call = &task->job->call;
    const sb_call_phase last = call->phase;
    sb_call_next_phase(call, workspace);
    task->part.rows = call->turns;
    task->row_work = call->phase == last ? task->row_work : SB_TYPICAL_ROW_WORK;
}

void sb_task_run(sb_task *task, sb_workspace *workspace, uint64_t work) {
    const uint64_t until = workspace->scratch->work + work;
    for (;;) {
        if (!sb_part_is_finished(&task->part)) {
            run_turns(task, workspace, until);
        }
        if (!ends_a_phase(task)) {
            return;
        }
        begin_next_phase(task, workspace);
        if (workspace->scratch->work >= until || sb_task_shareable_work(task) > work) {
            return;
        }
    }
}

static uint64_t work_of_turns(const sb_task *task) {
    return task->row_work * (task->part.rows.end - task->part.rows.next);
}

uint64_t sb_task_shareable_work(const sb_task *task) {
    return task->job->call.is_parallel ? work_of_turns(task) : 0;
}

// The phases to come are counted once, with the first task.
uint64_t sb_task_work_left(const sb_task *task) {
    const sb_call *call = &task->job->call;
    const bool has_more = call->phase != SB_PHASE_ANSWER && task == &task->job->first;
    return work_of_turns(task) + sb_reply_work(call) +
           (has_more ? call->prepare_work + SB_TYPICAL_ROW_WORK * call->row_count : 0);
}

bool sb_job_regroup(sb_job *job) {
    if (!job->opened || job->call.phase == SB_PHASE_ANSWER) {
        return false;
    }
    for (const sb_part *part = &job->first.part; part; part = part->next) {
        if (part->out_of_memory) {
            return false;
        }
    }
    set_parts_aside(job);
    job->unfinished_tasks = 1;
    return true;
}

static sb_task *new_task(sb_job *job) {
    sb_part *spare = job->spare_parts;
    if (!spare) {
        return calloc(1, sizeof(sb_task));
    }
    job->spare_parts = spare->next;
    return (sb_task *)spare;
}

sb_task *sb_task_split(sb_task *task) {
    sb_span *rows = &task->part.rows;
    size_t half = (rows->end - rows->next) / 2;
    sb_task *later = half > 0 ? new_task(task->job) : NULL;
    if (later) {
        sb_part_start(&later->part, (sb_span){rows->end - half, rows->end});
        rows->end -= half;
        later->part.next = task->part.next;
        task->part.next = &later->part;
        later->job = task->job;
        later->failures = (sb_row_failures){0};
        later->row_work = task->row_work;
        task->job->unfinished_tasks++;
    }
    return later;
}
