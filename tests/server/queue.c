// The order in which workers take tasks.
#include "server/scheduler/queue.h"

#include <criterion/criterion.h>

static sb_queue queue;
static sb_flow flows[3];
static sb_job jobs[8];

static void start(void) {
    sb_queue_start(&queue);
    sb_flow_start(&flows[0]);
    sb_flow_start(&flows[1]);
    sb_flow_start(&flows[2]);
}

static sb_task *sized(size_t job, size_t flow, size_t work) {
    jobs[job].input.size = work;
    jobs[job].flow = &flows[flow];
    jobs[job].first.job = &jobs[job];
    return &jobs[job].first;
}

static sb_task *add(size_t job, size_t flow) {
    sb_queue_add(&queue, sized(job, flow, 0));
    return &jobs[job].first;
}

TestSuite(queue, .init = start);

Test(queue, flows_get_equal_work_whatever_their_tasks_number_or_cost) {
    const int64_t costs[] = {40 * SB_SLICE_WORK, SB_SLICE_WORK / 10};
    int64_t done[] = {0, 0};
    for (size_t i = 0; i < SB_COUNT(jobs); i++) {
        add(i, i < 2);
    }
    for (int turn = 0; turn < 20000; turn++) {
        sb_task *task = sb_queue_take(&queue);
        ptrdiff_t flow = task->job->flow - flows;
        sb_queue_resume(&queue, task);
        flows[flow].credit -= costs[flow];
        done[flow] += costs[flow];
    }
    cr_expect_leq(llabs(done[0] - done[1]), costs[0] + SB_SLICE_WORK);
}

Test(queue, tasks_of_a_flow_take_turns_until_their_results_pile_up) {
    sb_task *first = add(0, 0);
    sb_task *second = add(1, 0);
    cr_expect_eq(sb_queue_take(&queue), first);
    sb_queue_resume(&queue, first);
    cr_expect_eq(sb_queue_take(&queue), second);
    flows[0].result_bytes = SB_CONNECTION_BYTES;
    sb_queue_resume(&queue, second);
    cr_expect_eq(sb_queue_take(&queue), second);
}

Test(queue, a_paused_flow_waits) {
    sb_task *held = add(0, 0);
    sb_task *other = add(1, 1);
    sb_queue_pause(&queue, &flows[0], true);
    cr_expect_eq(sb_queue_take(&queue), other);
    cr_expect_null(sb_queue_take(&queue));
    sb_queue_pause(&queue, &flows[0], false);
    cr_expect_eq(sb_queue_take(&queue), held);
}

Test(queue, a_full_queue_refuses_floods_but_not_a_lone_or_a_light_caller) {
    const uint64_t limit = 900;
    sb_queue_add(&queue, sized(0, 0, 50000));
    cr_expect(sb_queue_admits(&queue, sized(1, 0, 50000), limit));
    cr_expect(sb_queue_admits(&queue, sized(1, 1, 1000), limit));
    sb_queue_add(&queue, &jobs[1].first);
    cr_expect_not(sb_queue_admits(&queue, sized(2, 0, 1), limit));
    cr_expect_not(sb_queue_admits(&queue, sized(2, 1, 1), limit));
    cr_expect_not(sb_queue_admits(&queue, sized(2, 2, 301), limit));
    cr_expect(sb_queue_admits(&queue, sized(2, 2, 300), limit));
    sb_queue_pause(&queue, &flows[1], true);
    cr_expect(sb_queue_admits(&queue, sized(2, 2, 5000), limit));
    sb_queue_retire(&queue, sb_queue_take(&queue));
    cr_expect_eq(queue.work, 0);
}

Test(queue, stays_full_while_workers_run_its_long_tasks) {
    const uint64_t limit = 900;
    sb_queue_add(&queue, sized(0, 0, 50000));
    sb_queue_add(&queue, sized(1, 1, 50000));
    sb_task *first = sb_queue_take(&queue);
    sb_task *second = sb_queue_take(&queue);
    cr_expect_not(sb_queue_admits(&queue, sized(2, 2, 5000), limit));
    sb_queue_resume(&queue, first);
    cr_expect_eq(queue.work, 100000);
    sb_queue_retire(&queue, second);
    cr_expect(sb_queue_admits(&queue, sized(2, 2, 5000), limit));
}

// Takes a turn of one slice for a task that never ends.
static sb_task *turn(void) {
    sb_task *task = sb_queue_take(&queue);
    sb_queue_resume(&queue, task);
    task->job->flow->credit -= SB_SLICE_WORK;
    return task;
}

Test(queue, a_flow_that_was_idle_goes_first_for_as_long_as_it_saved_up) {
    for (size_t i = 0; i < 4; i++) {
        add(i, i % 2);
    }
    for (int i = 0; i < 100; i++) {
        turn();
    }
    sb_task *light = add(4, 2);
    for (int i = 0; i < SB_SAVED_WORK / SB_SLICE_WORK; i++) {
        cr_expect_eq(turn(), light);
    }
    cr_expect_neq(turn(), light);
}
