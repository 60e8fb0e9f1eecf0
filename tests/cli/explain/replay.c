// explain against the real server.
#include "tests/cli/explain/site.h"

#define IN_THE_WALL BODY ", 'position': [0.8123456789012345, 0.001, 50], 'max_push': 0.05"

// Both are written with 17 digits, so equal text is equal bits.
static void expect_result(const char *output, const json_t *served) {
    const char *line = strstr(output, "result: ");
    cr_assert_not_null(line);
    json_t *result = json_loads(line + strlen("result: "), 0, NULL);
    cr_expect_str_eq(json_text(result), json_text(served));
    json_decref(result);
}

static json_t *served(const program *server, const char *arguments) {
    caller client = caller_open(&server->address);
    json_t *reply = ask(&client, "move", arguments);
    caller_close(&client);
    expect_served(reply);
    return at(reply, "3/rows/0");
}

SITE_TEST(replay, every_field_gives_the_servers_bits) {
    static const char *const cases[] = {
        "'id': 7, 'position': [0.1, 0.001, 0.3], 'delta': [1.1, -0.01, 0.7]",
        "'position': [0.1, 0.3, 30], 'velocity': [7.7, -3.1, 0.9], 'dt': 0.3, 'max_slope': 61",
        "'position': [0.1, 0.001, 10], 'legs': [[1.3, 0, 0.1], [2.9, 0, 0]], 'snap': 0.1",
        "'position': [0.1, 0.001, 20], 'delta': [2, 0, 0.1], 'resize': [0.3, 0.5, 0.3]",
        "'position': [0, 1, 0], 'delta': [2, 0, 0], 'resize': [0.3, 1, 0.3], 'anchor': 'head'",
        "'position': [0.1, 0.7, 30], 'delta': [1.7, -0.3, 0.1], 'mode': 'fly'",
        "'position': [0.1, 0.001, 0], 'delta': [1.3, 0, 0], 'step_height': 0.6, 'snap': null",
        "'position': [0.1, 0.001, 0], 'delta': [1.3, 0, 0], 'off': ['Crate']",
        "'position': [0.1, 0.901, 0], 'origin': 'center', 'delta': [1.3, 0, 0], 'off': ['Cr*']",
        "'position': [0.1, 0.001, 10], 'delta': [1.3, 0, 0], 'mask': ['default']",
        "'position': [0.9, 0.001, 50], 'delta': [0.1, 0, 0.3], 'max_push': 0.3",
        "'position': [0.1, 0.001, 10], 'delta': [1.3, 0, 0.1], 'shape': 'capsule'",
        "'position': [0.1, 1, 0], 'velocity': [9, -9, 1], 'dt': 0.3, 'mode': 'bounce'",
        "'position': [0, 0.001, 0], 'velocity': [1, 0, 0], 'dt': 0.1, 'inputs': [{'jump': 3}, {}]",
    };
    program server = SERVE("site.obj");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *call = json_text(json("{" BODY ", 'rows': [{%s}]}", cases[i]));
        const json_t *result = served(&server, call);
        cr_assert_not_null(at(result, "position"), "%s", json_text(result));
        expect_result(EXPLAIN("site.obj", call), result);
        expect_result(EXPLAIN("site.obj", json_text(json("{" BODY ", %s}", cases[i])), "--all"),
                      result);
    }
    program_stop(server);
}

SITE_TEST(replay, a_colliding_row_among_moving_poses_gives_the_servers_bits) {
    program server = SERVE("site.obj");
    const char *call = row(QUEUE ", 'poses': [{'object': 'Kerb', 'translation': [-6.9, -0.1, -9], "
                                 "'from_translation': [-7, -0.2, -9]}]");
    caller client = caller_open(&server.address);
    json_t *reply = ask(&client, "move", call);
    caller_close(&client);
    expect_result(EXPLAIN("site.obj", call, "--row", "1"), at(reply, "3/rows/1"));
    expect_result(EXPLAIN("site.obj", call, "--row", "2", "--all"), at(reply, "3/rows/2"));
    program_stop(server);
}

SITE_TEST(replay, a_wrong_row_gets_the_servers_message) {
    static const char *const cases[] = {"'delta': [0, 0, 0], 'max_slope': 90", "'dt': 1",
                                        "'delta': [0, 0, 0], 'stepHeight': 1"};
    program server = SERVE("site.obj");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *wrong = json_text(json("{" BODY ", 'position': [0, 1, 0], %s}", cases[i]));
        const json_t *result = served(&server, json_text(json("{'rows': [%s]}", wrong)));
        expect_exit(RUN("explain", "site.obj", wrong), 1,
                    json_string_value(at(result, "error/message")));
    }
    program_stop(server);
}

/// Sends one row, and explains the server's whole log.
static const char *replay_log(const char *level, const char *format, const json_t *move) {
    program server = SERVE(level, "--log-format", format);
    const json_t *result = served(&server, json_text(json("{'rows': [%s]}", json_text(move))));
    program_stop(server);
    const char *trace = EXPLAIN(level, server.log);
    expect_result(trace, result);
    cr_expect_null(strstr(trace, "warning"), "%s", trace);
    return trace;
}

SITE_TEST(replay, a_stuck_row_in_either_log_replays_to_the_same_result) {
    const json_t *move = json("{" IN_THE_WALL ", 'id': 'Zo\\u00eb', 'velocity': [1, 0, 0], "
                              "'dt': 0.1, 'resize': [0.3, 0.5, 0.3], 'off': ['Floor'], 'mask': 1}");
    expect_words(replay_log("site.obj", "text", move), "stuck: inside \"Wall\"");
    expect_words(replay_log("site.obj", "json", move), "stuck: inside \"Wall\"");
}

#define A_BODY "{'position': [90, 0, 0], 'shape': 'capsule', 'half_extents': [1, 2, 1]}"

// Returns the trace, and checks its result if the log is to hold all of the call.
static const char *replay_logged_call(json_t *call, bool is_whole) {
    program server = SERVE("site.obj");
    const json_t *result = served(&server, json_text(call));
    program_stop(server);
    const char *trace = EXPLAIN("site.obj", server.log);
    if (is_whole) {
        expect_result(trace, result);
    }
    return trace;
}

SITE_TEST(replay, a_logged_row_brings_what_moves_or_says_what_it_lacks) {
    json_t *call =
        json("{'rows': [{" IN_THE_WALL ", 'velocity': [1, 0, 0], 'dt': 0.1, 'gravity': 3, "
             "'inputs': [{'wish': [0, 0, 1]}, {}]}], 'bodies': [" A_BODY "], "
             "'poses': [{'object': 'Floor', 'translation': [0, -9, 0]}]}");
    cr_expect_null(strstr(replay_logged_call(call, true), "warning"));
    for (int i = 0; i < 32; i++) {
        json_array_append(at(call, "bodies"), json(A_BODY));
    }
    json_object_set(call, "collide", json_true());
    const char *trace = replay_logged_call(call, false);
    expect_words(trace, "the log left out bodies");
    expect_words(trace, "the log left out the other rows");
}

SITE_TEST(replay, a_row_that_collides_meets_the_others_where_they_then_are) {
    const char *trace = EXPLAIN(
        "yard.obj", "--row", "1",
        json_text(json(
            "{'half_extents': [0.5, 1, 0.5], 'collide': true, 'rows': [{'position': [2, 5, 0], "
            "'delta': [1, 0, 0]}, {'id': 'second', 'position': [0, 5, 0], 'delta': [9, 0, 0]}]}")));
    expect_words(trace, "ends at (1.999");
    expect_words(trace, "hits rows[0]");
    expect_words(trace, "second");
}

SITE_TEST(replay, a_row_that_was_cut_short_replays_to_the_same_result) {
    json_t *move =
        json("{'half_extents': [0.01, 1, 0.01], 'position': [499.6, 1.101, 0], 'legs': []}");
    for (int i = 0; i < SB_MAX_LEGS; i++) {
        json_array_append(at(move, "legs"), json("[%f, -0.1, 0]", i % 2 ? -2.3 : 2.3));
    }
    expect_words(replay_log("yard.obj", "text", move), ", cut short");
}

SITE_TEST(replay, the_log_has_a_place_once_and_keeps_to_its_rate) {
    program server = SERVE("yard.obj", WATCHED);
    caller client = caller_open(&server.address);
    queue_repeated(&client, 1, 5000, "'position': [0, 0, 0], 'delta': [0, 0, 0], 'max_push': 0");
    caller_send(&client);
    receive_result(&client);
    cr_expect_eq(metric("slidebox_log_lines_suppressed_total"), 0);
    expect_words(EXPLAIN("yard.obj", server.log), "stuck: inside triangle 0");

    json_t *call = json("{" BODY ", 'delta': [0, 0, 0], 'max_push': 0, 'rows': []}");
    for (int i = 0; i < 100; i++) {
        json_array_append(at(call, "rows"), json("{'position': [%d, -0.5, 0]}", i));
    }
    served(&server, json_text(call));
    cr_expect_gt(metric("slidebox_log_lines_suppressed_total"), 50);
    cr_expect_lt(count_words(program_output(&server), "[row_stuck]"), 50);
    caller_close(&client);
    program_stop(server);
}
