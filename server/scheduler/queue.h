// The tasks that wait for a worker. Each connection has a flow, and flows take turns by the work
// that was done for them (deficit round robin). Within a flow, tasks take turns of one slice.
// A flow that has been idle has saved up turns, and takes them ahead of those that have not.
#ifndef SB_SERVER_SCHEDULER_QUEUE_H
#define SB_SERVER_SCHEDULER_QUEUE_H

#include "server/scheduler/job.h"

#include <stdatomic.h>

/// The work of one turn, about a quarter of a millisecond: long beside a hand-off, and short beside
/// a game's tick.
#define SB_SLICE_WORK 12500

/// The most that a flow saves up: enough for a tick of some 4,000 plain moves.
#define SB_SAVED_WORK (12 * SB_SLICE_WORK)

/// A connection is not read while it holds this much in calls and replies.
#define SB_CONNECTION_BYTES (64 * SB_MIB)

typedef struct sb_flow {
    struct sb_task_list tasks;
    int64_t credit;                 ///< The work left in its turn. A costly row leaves it in debt.
    size_t result_bytes;            ///< In its unfinished jobs.
    atomic_size_t connection_bytes; ///< Its calls and unsent replies. The loop sets it, unlocked.
    uint64_t work;                  ///< A guess at what its tasks have left to do.
    uint64_t counted;               ///< What it adds to the queue's `work`: 0 while it is paused.
    double work_per_byte;           ///< What its last call with rows cost, by its size.
    bool paused;       ///< Its caller is not reading, so more results would only pile up.
    bool cancelled;    ///< Its caller is gone, so its tasks are dropped.
    bool waiting;      ///< It is in the queue.
    bool is_returning; ///< It is in the queue's `returning` list.
    double left_at;    ///< When it last left the queue, on the queue's clock.
    TAILQ_ENTRY(sb_flow) link;
} sb_flow;

TAILQ_HEAD(sb_flow_list, sb_flow);

typedef struct sb_queue {
    struct sb_flow_list returning; ///< Those that are spending what they saved.
    struct sb_flow_list steady;
    double clock; ///< The work that a flow which never left would have been given.
    size_t flow_count;
    uint64_t work;           ///< Of all flows that are not paused.
    const sb_flow *heaviest; ///< Of the flows that changed lately, that with the most work.
} sb_queue;

void sb_queue_start(sb_queue *queue);
void sb_flow_start(sb_flow *flow);

/// Whether a new task may join a queue that is to hold about this much work. The heaviest flow does
/// not count, since a lone caller is held back by its connection's limit and holds up no one. Past
/// the limit, a flow is still given an equal share of it.
bool sb_queue_admits(const sb_queue *queue, const sb_task *task, uint64_t limit);

/// Adds a task to the back of its job's flow.
void sb_queue_add(sb_queue *queue, sb_task *task);

/// Adds a task that is under way.
void sb_queue_resume(sb_queue *queue, sb_task *task);

/// The task whose turn it is, or NULL. Take the work that it does from its flow's `credit`. What it
/// has left to do still counts, or the queue would seem to empty whenever workers took long tasks.
sb_task *sb_queue_take(sb_queue *queue);

/// Updates the work of a taken task that has given some of its rows away.
void sb_queue_recount(sb_queue *queue, sb_task *task);

/// Stops counting a taken task that will not be resumed.
void sb_queue_retire(sb_queue *queue, sb_task *task);

void sb_queue_pause(sb_queue *queue, sb_flow *flow, bool paused);

#endif
