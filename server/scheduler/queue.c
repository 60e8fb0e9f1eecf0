#include "server/scheduler/queue.h"

#include <assert.h>

void sb_queue_start(sb_queue *queue) {
    *queue = (sb_queue){0};
    TAILQ_INIT(&queue->returning);
    TAILQ_INIT(&queue->steady);
}

void sb_flow_start(sb_flow *flow) {
    *flow = (sb_flow){.credit = SB_SLICE_WORK};
    STAILQ_INIT(&flow->tasks);
}

// Until its rows have run, a call is taken to be like its flow's last. A plain move in columns
// takes about as many bytes as units of work.
static uint64_t guess_work(const sb_task *task) {
    const sb_job *job = task->job;
    uint64_t by_rows = job->opened ? sb_task_work_left(task) : job->input.size;
    uint64_t by_flow =
        job->began_ns ? 0 : (uint64_t)(job->flow->work_per_byte * (double)job->input.size);
    return by_rows > by_flow ? by_rows : by_flow;
}

static void count_work(sb_queue *queue, sb_flow *flow) {
    assert(flow->counted <= queue->work);
    queue->work -= flow->counted;
    flow->counted = flow->paused ? 0 : flow->work;
    queue->work += flow->counted;
    if (flow->counted > (queue->heaviest ? queue->heaviest->counted : 0)) {
        queue->heaviest = flow;
    } else if (queue->heaviest == flow && flow->counted == 0) {
        queue->heaviest = NULL;
    }
}

static void remove_flow(sb_queue *queue, sb_flow *flow) {
    struct sb_flow_list *list = flow->is_returning ? &queue->returning : &queue->steady;
    TAILQ_REMOVE(list, flow, link);
}

static void move_to_back(sb_queue *queue, sb_flow *flow) {
    remove_flow(queue, flow);
    flow->is_returning = false;
    TAILQ_INSERT_TAIL(&queue->steady, flow, link);
}

static void enter(sb_queue *queue, sb_flow *flow) {
    double saved = (double)flow->credit + queue->clock - flow->left_at;
    flow->credit = saved < SB_SAVED_WORK ? (int64_t)saved : (int64_t)SB_SAVED_WORK;
    flow->is_returning = true;
    TAILQ_INSERT_TAIL(&queue->returning, flow, link);
    queue->flow_count++;
}

// A flow is in the queue exactly when it has a task that may run.
static void place(sb_queue *queue, sb_flow *flow) {
    bool ready = !STAILQ_EMPTY(&flow->tasks) && !flow->paused;
    if (ready && !flow->waiting) {
        enter(queue, flow);
    } else if (!ready && flow->waiting) {
        remove_flow(queue, flow);
        queue->flow_count--;
        flow->left_at = queue->clock;
    }
    flow->waiting = ready;
    assert((queue->flow_count == 0) ==
           (TAILQ_EMPTY(&queue->returning) && TAILQ_EMPTY(&queue->steady)));
    count_work(queue, flow);
}

static void count_task(sb_queue *queue, sb_task *task, uint64_t work) {
    sb_flow *flow = task->job->flow;
    assert(task->counted_work <= flow->work);
    flow->work += work - task->counted_work;
    task->counted_work = work;
    place(queue, flow);
}

void sb_queue_recount(sb_queue *queue, sb_task *task) {
    count_task(queue, task, guess_work(task));
}

void sb_queue_retire(sb_queue *queue, sb_task *task) {
    count_task(queue, task, 0);
}

bool sb_queue_admits(const sb_queue *queue, const sb_task *task, uint64_t limit) {
    const sb_flow *flow = task->job->flow;
    uint64_t heaviest = queue->heaviest ? queue->heaviest->counted : 0;
    uint64_t uncounted = flow->counted > heaviest ? flow->counted : heaviest;
    return queue->work - uncounted <= limit ||
           flow->work + guess_work(task) <= limit / (queue->flow_count + 1);
}

void sb_queue_add(sb_queue *queue, sb_task *task) {
    STAILQ_INSERT_TAIL(&task->job->flow->tasks, task, link);
    count_task(queue, task, guess_work(task));
}

void sb_queue_resume(sb_queue *queue, sb_task *task) {
    sb_flow *flow = task->job->flow;
    if (flow->result_bytes < SB_CONNECTION_BYTES) {
        sb_queue_add(queue, task);
        return;
    }
    // Taking turns would grow the results of all its calls at once, so finish one first.
    STAILQ_INSERT_HEAD(&flow->tasks, task, link);
    count_task(queue, task, guess_work(task));
}

static sb_flow *first_flow(const sb_queue *queue) {
    sb_flow *returning = TAILQ_FIRST(&queue->returning);
    return returning ? returning : TAILQ_FIRST(&queue->steady);
}

sb_task *sb_queue_take(sb_queue *queue) {
    sb_flow *flow = NULL;
    while ((flow = first_flow(queue)) && flow->credit <= 0) {
        flow->credit += SB_SLICE_WORK;
        queue->clock += SB_SLICE_WORK / (double)queue->flow_count;
        move_to_back(queue, flow);
    }
    sb_task *task = flow ? STAILQ_FIRST(&flow->tasks) : NULL;
    if (task) {
        STAILQ_REMOVE_HEAD(&flow->tasks, link);
        place(queue, flow);
    }
    return task;
}

void sb_queue_pause(sb_queue *queue, sb_flow *flow, bool paused) {
    flow->paused = paused;
    place(queue, flow);
}
