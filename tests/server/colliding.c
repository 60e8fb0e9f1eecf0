// Large calls with `collide`, which the workers take through several phases.
#include "core/math/hash.h"
#include "tests/server/caller.h"

#define CROWD 20000
#define ONE_SPOT "'collide': true, 'position': [0, 1.001, 0], 'delta': [0.2, -0.1, 0]"

// Two crowds that jostle in mid air, among the multi's bodies.
static void queue_crowds(caller *client) {
    static sb_vec3 positions[CROWD];
    static sb_vec3 deltas[CROWD];
    sb_random random = {1};
    for (size_t i = 0; i < CROWD; i++) {
        positions[i] = (sb_vec3){sb_random_between(&random, -150, 150), 50,
                                 sb_random_between(&random, -150, 150)};
        deltas[i] = (sb_vec3){sb_random_between(&random, -0.5, 0.5), 0,
                              sb_random_between(&random, -0.5, 0.5)};
    }
    json_t *batch = json("{'half_extents': [0.5, 1, 0.5], 'collide': true, 'columns': {}}");
    json_object_set(at(batch, "columns"), "position", bin_of(positions, sizeof positions));
    json_object_set(at(batch, "columns"), "delta", bin_of(deltas, sizeof deltas));
    json_t *call =
        json("[0, 1, 'multi', [{'bodies': [{'position': [0, 50, 0], 'half_extents': [90, 1, 1]}], "
             "'batches': [['move'], ['move']]}]]");
    json_array_append(at(call, "3/0/batches/0"), batch);
    json_array_append(at(call, "3/0/batches/1"), batch);
    pack_json(&client->queued, call);
}

static json_t *move_crowds(const char *threads) {
    program server = SERVE("yard.obj", "--threads", threads);
    caller client = caller_open(&server.address);
    queue_crowds(&client);
    caller_send(&client);
    json_t *results = at(receive_json(&client), "3/results");
    caller_close(&client);
    program_stop(server);
    return results;
}

PROGRAM_TEST(colliding, a_crowd_has_the_same_bits_on_any_number_of_threads) {
    json_t *alone = move_crowds("1");
    cr_assert_gt(bytes_of(at(alone, "0/columns/contact_row"))->size, CROWD / 10 * sizeof(uint32_t));
    cr_expect(json_equal(at(alone, "0"), at(alone, "1")));
    cr_expect(json_equal(alone, move_crowds("4")));
}

PROGRAM_TEST(colliding, rows_on_one_spot_end_and_let_a_later_call_pass) {
    program server = SERVE("yard.obj", "--threads", "2");
    caller client = caller_open(&server.address);
    // ThreadSanitizer is thirty times slower, and is there for the races alone.
    const size_t rows = getenv("TSAN_OPTIONS") ? 10000 : 100000;
    queue_repeated(&client, 1, rows, ONE_SPOT ", 'outputs': ['flags']");
    queue_info(&client, 2);
    caller_send(&client);
    cr_expect_eq(receive_result(&client), 2);
    expect_serving(&server.address);
    cr_expect_eq(receive_result(&client), 1);
    caller_close(&client);
    program_stop(server);
}

PROGRAM_TEST(colliding, a_deadline_or_a_vanished_caller_ends_a_crowd) {
    program server = SERVE("yard.obj", WATCHED, "--threads", "2");
    caller client = caller_open(&server.address);
    queue_repeated(&client, 1, 5000, THROUGH_THE_HEAP ", 'collide': true, 'deadline_ms': 50");
    caller_send(&client);
    expect_refused(receive_json(&client), "deadline_exceeded", "deadline_ms is 50");
    queue_repeated(&client, 1, SB_MAX_BODIES, THROUGH_THE_HEAP ", 'collide': true");
    queue_info(&client, 2);
    caller_send(&client);
    cr_expect_eq(receive_result(&client), 2);
    caller_vanish(&client);
    await_metric("slidebox_connections", 0);
    program_stop(server);
}

// The call and its reply take under a megabyte.
PROGRAM_TEST(colliding, a_crowds_memory_counts_towards_the_servers) {
    program server = SERVE("yard.obj", "--max-buffer-mib", "64");
    caller client = caller_open(&server.address);
    queue_repeated(&client, 1, SB_MAX_BODIES, ONE_SPOT ", 'outputs': ['flags']");
    caller_send(&client);
    expect_refused(receive_json(&client), "busy", "--max-buffer-mib");
    expect_serving(&server.address);
    caller_close(&client);
    program_stop(server);
}
