// A job is one call, from when it is read until its reply is written. Its rows are run by tasks.
#ifndef SB_SERVER_SCHEDULER_JOB_H
#define SB_SERVER_SCHEDULER_JOB_H

#include "protocol/call.h"
#include "protocol/limits.h"
#include "server/monitor/metrics.h"

#include <sys/queue.h>

#define SB_NS_PER_MS 1e6

/// What a row is taken to cost until some of its call's have been run: a plain move.
#define SB_TYPICAL_ROW_WORK 32

/// The most memory that a job keeps for the next call: enough for some 20,000 rows. A larger call
/// spends too long computing to notice its allocations.
#define SB_MAX_KEPT_BYTES (4 * SB_MIB)

/// A part of a job, which one thread runs at a time.
typedef struct sb_task {
    sb_part part; ///< First, so that a list of parts is also one of tasks.
    struct sb_job *job;
    uint64_t row_work;     ///< What each of its latest rows cost.
    uint64_t counted_work; ///< What it counts for in its flow's work, until it is retired.
    sb_row_failures failures;
    STAILQ_ENTRY(sb_task) link;
} sb_task;

STAILQ_HEAD(sb_task_list, sb_task);

typedef struct sb_job {
    struct sb_connection *connection;
    struct sb_flow *flow;
    sb_snapshot *snapshot; ///< Until it has been answered.
    size_t held_bytes;     ///< What its connection is charged for it.
    size_t kept_bytes;     ///< The memory that it brought from earlier calls.
    STAILQ_ENTRY(sb_job) link;

    sb_buffer input;
    sb_buffer reply;
    size_t input_bytes; ///< The size of `input`, kept after that is freed.
    uint64_t read_ns;
    sb_call call;
    sb_task first; ///< Opens the call and begins with all of its rows.

    // While workers have the job, their lock guards these.
    size_t unfinished_tasks;
    size_t result_bytes;
    size_t worker_bytes; ///< What the workers have charged to the budget for it.
    size_t call_bytes;   ///< The part of that which is not results.
    sb_part *spare_parts;
    sb_code refusal; ///< SB_CODE_OK, unless it is stale or the server is busy.
    sb_limit limit;  ///< The one that made the server busy.
    uint64_t began_ns, compute_ns, work;

    bool opened;
    sb_code outcome; ///< Once it is finished, with the failed rows of all its tasks.
    sb_row_failures failures;
    /// Unless 0, its memory but for the reply. It spares the loop from reading what a worker wrote.
    size_t finished_bytes;
} sb_job;

STAILQ_HEAD(sb_job_list, sb_job);

/// Finished jobs, kept with their memory so that a warm server does not allocate.
typedef struct sb_job_pool {
    struct sb_job_list spare;
    size_t bytes;
} sb_job_pool;

void sb_job_pool_start(sb_job_pool *pool);
void sb_job_pool_free(sb_job_pool *pool);

/// Returns an empty job that holds a reference to the snapshot, or NULL when out of memory.
sb_job *sb_job_acquire(sb_job_pool *pool, sb_snapshot *snapshot);
void sb_job_release(sb_job_pool *pool, sb_job *job);

size_t sb_job_allocated_bytes(const sb_job *job);

/// Frees all of a finished job's memory but that of its reply.
void sb_job_shrink(sb_job *job);

/// Reads the call in `input`.
void sb_job_open(sb_job *job, sb_workspace *workspace);

/// Whether an opened job's deadline has passed, in which case it is refused.
bool sb_job_is_stale(sb_job *job, uint64_t now_ns);

void sb_explain_busy(sb_limit limit, sb_fault *fault);

/// Writes `reply`, once no task is left to run.
void sb_job_finish(sb_job *job, sb_workspace *workspace);

/// Runs an opened job's task until it is finished or has done about this much work. A job's only
/// task goes on from one phase to the next, up to one with more than that to share out.
void sb_task_run(sb_task *task, sb_workspace *workspace, uint64_t work);

/// A guess at the work of a task's remaining rows, and of packing its reply.
uint64_t sb_task_work_left(const sb_task *task);

/// The part of a task's remaining work that other tasks could take over now.
uint64_t sb_task_shareable_work(const sb_task *task);

/// Once all of a job's tasks are finished: if it has phases to come, makes `first` its only task
/// again, to go on with them, and returns true.
bool sb_job_regroup(sb_job *job);

/// Hands the later half of a task's rows to a new task. NULL if it has one row, or memory is short.
sb_task *sb_task_split(sb_task *task);

#endif
