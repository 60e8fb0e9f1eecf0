#include "server/scheduler/workers.h"

#include "core/collide/scratch.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

// The pace of the workers is taken from about their last second of work. Until they have done some,
// a few slices at the usual pace stand in.
#define PACE_WINDOW_NS 1e9
#define USUAL_NS_PER_WORK 20
#define FIRST_PACE_WORK (4 * SB_SLICE_WORK)
// A job with less work than this, under 2 ms, is left to one worker. Waking a second and warming
// its caches would cost a good part of what it saved.
#define SHARED_WORK (6 * SB_SLICE_WORK)

typedef struct worker {
    sb_workers *all;
    pthread_t thread;
    pthread_cond_t wakeup;
    bool is_idle;
    struct worker *next_idle;
    sb_workspace workspace;
} worker;

struct sb_workers {
    uv_async_t *on_finished;
    sb_budget *budget;
    double max_backlog_ns;
    size_t count;
    size_t started;

    pthread_mutex_t lock; ///< Guards the flows, and what follows.
    worker *idle;         ///< A stack, since the last to fall idle has the warmest caches.
    sb_queue queue;
    struct sb_job_list finished;
    uint64_t unreported_work; ///< Done since a job finished that the loop has not been told of.
    uint64_t busy_ns;
    double recent_ns, recent_work;
    bool stopping;

    worker list[];
};

// Functions that take a worker are entered and left with the lock held.

// Waiting and waking

static void sleep_until_woken(worker *self) {
    sb_workers *workers = self->all;
    self->is_idle = true;
    self->next_idle = workers->idle;
    workers->idle = self;
    while (self->is_idle) {
        pthread_cond_wait(&self->wakeup, &workers->lock);
    }
}

// Returns the worker whose `wakeup` is to be signalled, or NULL if none is idle.
static worker *pop_idle(sb_workers *workers) {
    worker *woken = workers->idle;
    if (woken) {
        workers->idle = woken->next_idle;
        woken->is_idle = false;
    }
    return woken;
}

// Threads are woken with the lock released, or they would only sleep again until it was. One worker
// is enough, since each wakes the next while there are tasks.
static void unlock_and_wake(sb_workers *workers) {
    worker *woken = workers->queue.flow_count > 0 ? pop_idle(workers) : NULL;
    pthread_mutex_unlock(&workers->lock);
    if (woken) {
        pthread_cond_signal(&woken->wakeup);
    }
}

static void notify_loop(worker *self) {
    self->all->unreported_work = 0;
    pthread_mutex_unlock(&self->all->lock);
    uv_async_send(self->all->on_finished);
    pthread_mutex_lock(&self->all->lock);
}

static sb_task *wait_for_task(worker *self) {
    sb_workers *workers = self->all;
    sb_task *task = NULL;
    while (!(task = sb_queue_take(&workers->queue)) && !workers->stopping) {
        if (workers->unreported_work > 0) {
            notify_loop(self);
        } else {
            sleep_until_woken(self);
        }
    }
    return task;
}

// A turn

// False once running more of the job's rows would be of no use.
static bool is_wanted(const sb_job *job) {
    return !job->flow->cancelled && job->refusal == SB_CODE_OK &&
           job->result_bytes <= SB_MAX_REPLY_BYTES;
}

static bool is_worth_sharing(const sb_task *task) {
    const sb_job *job = task->job;
    if (!job->opened) {
        return false;
    }
    bool is_shared = job->first.part.next || job->work > SHARED_WORK;
    return sb_task_shareable_work(task) > (is_shared ? SB_SLICE_WORK / 2 : SHARED_WORK);
}

// Keeps a long job in as many tasks as there are workers, however unevenly its rows cost.
static void share(worker *self, sb_task *task) {
    sb_workers *workers = self->all;
    const sb_job *job = task->job;
    while (job->unfinished_tasks < workers->count && is_worth_sharing(task)) {
        sb_task *later = sb_task_split(task);
        if (!later) {
            break;
        }
        sb_queue_recount(&workers->queue, task);
        sb_queue_resume(&workers->queue, later);
    }
}

// Charges the budget for a job's growth, and refuses the job if there is no room for it. Results
// count twice, since they are copied to make the reply.
static void charge_memory(sb_budget *budget, sb_job *job, size_t result_bytes, size_t other_bytes) {
    size_t bytes = other_bytes + 2 * result_bytes;
    job->result_bytes += result_bytes;
    job->flow->result_bytes += result_bytes;
    job->worker_bytes += bytes;
    job->call_bytes += other_bytes;
    sb_budget_change(budget, 0, bytes);
    size_t held = job->flow->result_bytes + job->call_bytes +
                  atomic_load_explicit(&job->flow->connection_bytes, memory_order_relaxed);
    if (bytes > 0 && !sb_budget_allows(budget, SB_FOR_RESULTS, held)) {
        job->refusal = SB_CODE_BUSY;
        job->limit = SB_LIMIT_BUFFER;
    }
}

static void run_slice(worker *self, sb_task *task) {
    sb_job *job = task->job;
    unlock_and_wake(self->all);
    size_t call_bytes = 0;
    bool may_run = job->opened;
    if (!job->opened) {
        sb_job_open(job, &self->workspace);
        call_bytes = sb_call_capacity(&job->call);
        // A long job is shared out on its next turn, before any row runs.
        may_run = !sb_job_is_stale(job, uv_hrtime()) && !is_worth_sharing(task);
    }
    size_t size_before = sb_part_size(&task->part);
    size_t call_bytes_before = sb_part_call_bytes(&task->part);
    if (may_run) {
        sb_task_run(task, &self->workspace, SB_SLICE_WORK);
    }
    size_t result_bytes = sb_part_size(&task->part) - size_before;
    call_bytes += sb_part_call_bytes(&task->part) - call_bytes_before;
    pthread_mutex_lock(&self->all->lock);
    charge_memory(self->all->budget, job, result_bytes, call_bytes);
}

static void charge_reply(worker *self, sb_job *job) {
    pthread_mutex_unlock(&self->all->lock);
    size_t bytes = sb_reply_overhead_bytes(&job->call, &job->first.part);
    pthread_mutex_lock(&self->all->lock);
    charge_memory(self->all->budget, job, 0, bytes);
}

static void end_task(worker *self, sb_task *task) {
    sb_job *job = task->job;
    assert(job->unfinished_tasks > 0);
    sb_queue_retire(&self->all->queue, task);
    if (--job->unfinished_tasks > 0 || job->flow->cancelled) {
        return;
    }
    if (is_wanted(job) && sb_job_regroup(job)) {
        sb_queue_resume(&self->all->queue, &job->first);
    } else {
        if (is_wanted(job)) {
            charge_reply(self, job);
        }
        pthread_mutex_unlock(&self->all->lock);
        sb_job_finish(job, &self->workspace);
        pthread_mutex_lock(&self->all->lock);
    }
}

static void hand_back(sb_workers *workers, sb_job *job) {
    if (job->refusal != SB_CODE_OK) { // Others may need the room before the loop has collected it.
        size_t kept = sb_job_allocated_bytes(job);
        kept = kept < job->worker_bytes ? kept : job->worker_bytes;
        sb_budget_change(workers->budget, job->worker_bytes, kept);
        job->worker_bytes = kept;
    }
    assert(job->result_bytes <= job->flow->result_bytes);
    job->flow->result_bytes -= job->result_bytes;
    if (job->refusal == SB_CODE_OK && job->call.row_count > 0) {
        job->flow->work_per_byte = (double)job->work / (double)job->input_bytes;
    }
    STAILQ_INSERT_TAIL(&workers->finished, job, link);
}

// Waking the loop and writing cost more than a small call. So while a caller has more waiting, its
// replies are held for up to a slice's work, and go back together.
static void notify_loop_in_time(worker *self, uint64_t work, bool is_last) {
    sb_workers *workers = self->all;
    if (!STAILQ_EMPTY(&workers->finished)) {
        workers->unreported_work += work + 1;
        if (is_last || workers->unreported_work >= SB_SLICE_WORK) {
            notify_loop(self);
        }
    }
}

static void charge_work(sb_workers *workers, sb_job *job, uint64_t work, uint64_t ns) {
    job->flow->credit -= (int64_t)work;
    job->work += work;
    job->compute_ns += ns;
    workers->busy_ns += ns;
    double kept = PACE_WINDOW_NS / (PACE_WINDOW_NS + (double)ns);
    workers->recent_ns = workers->recent_ns * kept + (double)ns;
    workers->recent_work = workers->recent_work * kept + (double)work;
}

static void take_turn(worker *self, sb_task *task) {
    const uint64_t began_ns = uv_hrtime();
    sb_job *job = task->job;
    const sb_scratch *scratch = self->workspace.scratch;
    uint64_t work_before = scratch->work;
    job->began_ns = job->began_ns ? job->began_ns : began_ns;
    if (is_wanted(job) && !(job->opened && sb_job_is_stale(job, began_ns))) {
        share(self, task);
        run_slice(self, task);
    }
    if (is_wanted(job) && !sb_part_is_finished(&task->part)) {
        sb_queue_resume(&self->all->queue, task);
    } else {
        end_task(self, task);
    }
    charge_work(self->all, job, scratch->work - work_before, uv_hrtime() - began_ns);
    if (job->unfinished_tasks == 0) {
        hand_back(self->all, job);
    }
    notify_loop_in_time(self, scratch->work - work_before, STAILQ_EMPTY(&job->flow->tasks));
}

static void *work(void *argument) {
    worker *self = argument;
    pthread_mutex_lock(&self->all->lock);
    for (sb_task *task = NULL; (task = wait_for_task(self));) {
        take_turn(self, task);
    }
    pthread_mutex_unlock(&self->all->lock);
    return NULL;
}

// For the loop

sb_workers *sb_workers_start(size_t count, size_t max_queue_ms, sb_budget *budget,
                             uv_async_t *on_finished) {
    sb_workers *workers = malloc(sizeof *workers + count * sizeof(worker));
    if (!workers) {
        return NULL;
    }
    *workers = (sb_workers){on_finished,
                            budget,
                            (double)max_queue_ms * SB_NS_PER_MS,
                            count,
                            .recent_ns = USUAL_NS_PER_WORK * FIRST_PACE_WORK,
                            .recent_work = FIRST_PACE_WORK,
                            .lock = PTHREAD_MUTEX_INITIALIZER};
    sb_queue_start(&workers->queue);
    STAILQ_INIT(&workers->finished);
    for (; workers->started < count; workers->started++) {
        worker *next = &workers->list[workers->started];
        *next = (worker){workers, .wakeup = PTHREAD_COND_INITIALIZER};
        const bool is_open = sb_workspace_open(&next->workspace);
        next->workspace.has_peers = count > 1;
        if (!is_open || pthread_create(&next->thread, NULL, work, next) != 0) {
            sb_workspace_close(&next->workspace);
            sb_workers_stop(workers);
            return NULL;
        }
    }
    return workers;
}

void sb_workers_stop(sb_workers *workers) {
    pthread_mutex_lock(&workers->lock);
    assert(workers->queue.flow_count == 0 && workers->queue.work == 0);
    assert(STAILQ_EMPTY(&workers->finished));
    workers->stopping = true;
    for (worker *woken = NULL; (woken = pop_idle(workers));) {
        pthread_cond_signal(&woken->wakeup);
    }
    pthread_mutex_unlock(&workers->lock);
    for (size_t i = 0; i < workers->started; i++) {
        pthread_join(workers->list[i].thread, NULL);
    }
    // The conditions are destroyed last, since a running thread may yet signal another's.
    for (size_t i = 0; i < workers->started; i++) {
        pthread_cond_destroy(&workers->list[i].wakeup);
        sb_workspace_close(&workers->list[i].workspace);
    }
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}

// The work that all the workers together do in a nanosecond.
static double pace(const sb_workers *workers) {
    return (double)workers->count * workers->recent_work / workers->recent_ns;
}

void sb_workers_submit(sb_workers *workers, struct sb_job_list *jobs) {
    struct sb_job_list refused = STAILQ_HEAD_INITIALIZER(refused);
    pthread_mutex_lock(&workers->lock);
    uint64_t limit = (uint64_t)(workers->max_backlog_ns * pace(workers));
    while (!STAILQ_EMPTY(jobs)) {
        sb_job *job = STAILQ_FIRST(jobs);
        STAILQ_REMOVE_HEAD(jobs, link);
        if (sb_queue_admits(&workers->queue, &job->first, limit)) {
            sb_queue_add(&workers->queue, &job->first);
        } else {
            STAILQ_INSERT_TAIL(&refused, job, link);
        }
    }
    unlock_and_wake(workers);
    STAILQ_CONCAT(jobs, &refused);
}

sb_workers_load sb_workers_measure(sb_workers *workers) {
    pthread_mutex_lock(&workers->lock);
    sb_workers_load load = {workers->busy_ns, (double)workers->queue.work / pace(workers)};
    pthread_mutex_unlock(&workers->lock);
    return load;
}

void sb_workers_collect(sb_workers *workers, struct sb_job_list *jobs) {
    pthread_mutex_lock(&workers->lock);
    STAILQ_CONCAT(jobs, &workers->finished);
    workers->unreported_work = 0;
    pthread_mutex_unlock(&workers->lock);
}

void sb_workers_pause(sb_workers *workers, sb_flow *flow, bool paused) {
    pthread_mutex_lock(&workers->lock);
    sb_queue_pause(&workers->queue, flow, paused);
    unlock_and_wake(workers);
}

void sb_workers_cancel(sb_workers *workers, sb_flow *flow) {
    pthread_mutex_lock(&workers->lock);
    flow->cancelled = true;
    sb_queue_pause(&workers->queue, flow, false);
    unlock_and_wake(workers);
}
