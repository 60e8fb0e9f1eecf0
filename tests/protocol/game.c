// Layers, doors, names, triggers, legs, resizing and the queries, as the wire gives them.
#include "tests/protocol/support.h"

TestSuite(game, .init = open_range, .fini = close_yard);

#define SHOT "'position': [0, 1, 0], 'delta': [0, 0, 9]"
#define STANDING BOX ", 'position': [0, 1.001, 0]"

static json_t *row_of(const char *method, const char *shared, const char *row) {
    return at(result_of(method, json("{%s 'rows': [{%s}]}", shared, row)), "rows/0");
}

static void expect_shot(const char *shared, const char *own, bool stopped) {
    json_t *row =
        at(result_of("raycast", json("{" SHOT ", %s 'rows': [{%s}]}", shared, own)), "rows/0");
    cr_expect(at(row, "hit") == json_boolean(stopped), "%s %s: %s", shared, own, json_text(row));
}

Test(game, a_mask_is_bits_or_names) {
    expect_shot("", "", true);
    expect_shot("", "'mask': 1", false);
    expect_shot("", "'mask': 2.0", true);
    expect_shot("", "'mask': -3", false);
    expect_shot("", "'mask': 4294967295", true);
    expect_shot("", "'mask': []", false);
    expect_shot("'mask': ['default'],", "", false);
    expect_shot("'mask': ['default'],", "'mask': ['default', 'fence']", true);
}

Test(game, off_takes_patterns) {
    expect_shot("", "'off': ['w*']", false);
    expect_shot("'off': ['?al[k-m]'],", "", false);
    expect_shot("", "'off': ['pond', '*', 1, '*l*']", false);
    expect_shot("'off': ['*'],", "'off': ['[!w]*']", true);
}

Test(game, each_row_of_a_long_call_gets_what_it_would_alone) {
    static const char *const kinds[] = {"'delta': [0, 0, 9]",
                                        "'delta': [0, 0, 9], 'off': ['wall']",
                                        "'delta': [0, -9, 0], 'off': ['floor']",
                                        "'legs': [[1, 0, 0], [0, 0, 9]]",
                                        "'legs': [[0, 0, -1]]",
                                        "'delta': [0.1, 0, 0], 'mask': 2",
                                        "'delta': [0.1, 0, 0]"};
    json_t *call = json("{" STANDING ", 'rows': []}");
    for (size_t i = 0; i < 60; i++) {
        json_array_append(at(call, "rows"), json("{%s}", kinds[i / 3 % SB_COUNT(kinds)]));
    }
    json_t *rows = at(result_of("move", call), "rows");
    for (size_t i = 0; i < 60; i++) {
        json_t *alone = row_of("move", STANDING ",", kinds[i / 3 % SB_COUNT(kinds)]);
        cr_expect(json_equal(json_array_get(rows, i), alone), "row %zu", i);
    }
}

Test(game, a_row_or_a_call_switches_objects_off) {
    expect_shot("", "'off': ['wall', 'pond', 'floor', 'wall']", false);
    expect_shot("", "'off': ['floor']", true);
    expect_shot("'off': ['wall'],", "", false);
    expect_shot("'off': ['wall'],", "'off': []", true);
    expect_json(at(result_of("objects", json("{}")), "objects"), "['', 'floor', 'pond', 'wall']");
    expect_shot("", "'off': [3]", false);
}

Test(game, a_wrong_value_is_named) {
    static const char *const cases[][3] = {
        {"move", "'off': ['dor']", "rows[0].off lists \"dor\""},
        {"move", "'off': ['wall', 'W*']", "\"W*\", which matches no object"},
        {"move", "'off': [4]", "off lists 4"},
        {"move", "'off': 'wall'", "off is text"},
        {"move", "'off': [null]", "off's item is nil"},
        {"move", "'mask': ['fense']", "mask lists \"fense\""},
        {"move", "'mask': 1.5", "mask is a number"},
        {"move", "'mask': 4294967296", "32 bits"},
        {"move", "'resize': [1, 0, 1], 'legs': []", "resize[1] is 0"},
        {"move", "'anchor': 'hip'", "try feet, head"},
        {"move", "'legs': [[1, 0, 0], [1, 0]]", "legs[1] is an array of 2"},
        {"move", "'legs': [[600, 0, 0], [-600, 0, 0]]", "legs[1][0] is -600"},
        {"move", "'legs': [], 'delta': [0, 0, 0]", "together with legs"},
        {"move", "'legs': [], 'velocity': [0, 0, 0], 'dt': 1", "together with legs"},
        {"spawn", "", "seed is missing"},
        {"spawn", "'seed': -1", "whole number"},
        {"spawn", "'seed': 1, 'low': [0, 2, 0], 'high': [1, 1, 1]", "low[1] is 2"},
    };
    for (size_t i = 0; i < SB_COUNT(cases); i++) {
        const char *shared = cases[i][0][0] == 'm' ? BOX ", " DROP "," : BOX ",";
        expect_error(at(row_of(cases[i][0], shared, cases[i][1]), "error"), "bad_request",
                     cases[i][2]);
    }
    expect_error(error_of("sight", json("{'off': ['dor'], 'rows': []}")), "bad_request", "\"dor\"");
}

Test(game, lists_reach_their_limits_and_no_further) {
    static const struct {
        const char *field, *item;
        size_t most;
    } lists[] = {{"legs", "[0.1, 0, 0]", SB_MAX_LEGS}, {"off", "'wall'", SB_MAX_OFF}};
    for (size_t i = 0; i < SB_COUNT(lists); i++) {
        json_t *call = json("{" BOX ", " DROP ", 'rows': [{'%s': []}]}", lists[i].field);
        json_t *list = at(at(call, "rows/0"), lists[i].field);
        while (json_array_size(list) < lists[i].most) {
            json_array_append(list, json("%s", lists[i].item));
        }
        cr_expect_null(at(result_of("move", call), "rows/0/error"));
        json_array_append(list, at(list, "0"));
        expect_error(at(result_of("move", call), "rows/0/error"), "bad_request", "the limit is");
    }
}

Test(game, names_come_when_asked_for_and_as_bin_unless_utf8) {
    cr_expect_null(at(row_of("raycast", "", SHOT), "object"));
    json_t *hit = row_of("raycast", "'outputs': ['default', 'object', 'material'],", SHOT);
    expect_json(at(hit, "object"), "'wall'");
    expect_json(at(hit, "material"), "{'$hex': '77ff'}");
    expect_near(hit, "point/2", 3);
}

Test(game, a_contact_tells_of_the_impact) {
    json_t *row = row_of(
        "move", "'outputs': ['ground', 'contact_material', 'contact_fraction', 'contact_speed'],",
        BOX ", 'position': [0, 2, 0], 'velocity': [0, -8, 0], 'dt': 0.5");
    expect_json(at(row, "ground/material"), "'ice'");
    expect_near(row, "ground/fraction", 0.25);
    expect_near(row, "ground/speed", 8);
}

Test(game, a_move_lists_the_triggers_that_it_met) {
    expect_json(at(row_of("move", "", STANDING ", 'delta': [1, 0, 0]"), "triggers"), "[]");
    expect_json(at(row_of("move", "", STANDING ", 'delta': [3, 0, 0]"), "triggers"),
                "[{'name': 'pond', 'inside': true}]");
    expect_json(at(row_of("move", "", STANDING ", 'delta': [9, 0, 0]"), "triggers"),
                "[{'name': 'pond', 'inside': false}]");
    expect_json(row_of("move", "'outputs': ['trigger_count'],", STANDING ", 'delta': [9, 0, 0]"),
                "{'trigger_count': 1}");
}

Test(game, only_a_row_with_legs_or_a_new_size_hears_of_them) {
    json_t *rows =
        at(result_of("move", json("{" STANDING ", 'velocity': [1, 0, 0], 'dt': 1, 'rows': [{},"
                                  "{'legs': [[0, 0, 9], [-1, 0, 0]]}, {'resize': [0.5, 0.5, 0.5]},"
                                  "{'resize': [0.5, 2, 0.5], 'anchor': 'head'}]}")),
           "rows");
    cr_expect(!at(rows, "0/legs") && !at(rows, "0/resized") && !at(rows, "1/velocity"));
    expect_near(rows, "1/legs/0/position/2", 2.5);
    expect_near(rows, "1/legs/1/position/0", -1);
    expect_near(rows, "2/position/1", 0.5);
    cr_expect(json_is_true(at(rows, "2/resized")) && json_is_false(at(rows, "3/resized")));
    expect_json(at(rows, "3/half_extents"), "[0.5, 1.0, 0.5]");
}

Test(game, the_queries_answer) {
    expect_json(row_of("sight", "", SHOT), "{'visible': false}");
    expect_json(row_of("sight", "", "'position': [0, 1, 0], 'delta': [0, 0, 3]"),
                "{'visible': true}");
    json_t *ground = row_of("ground", "", "'position': [0, 5000, 0]");
    cr_expect(json_is_true(at(ground, "walkable")));
    expect_json(at(ground, "material"), "'ice'");
    cr_expect(
        json_is_false(at(row_of("ground", "'max_drop': 1,", "'position': [0, 2, 0]"), "hit")));
    json_t *place = row_of("place", BOX ",", "'position': [0, 0.5, 0]");
    cr_expect(json_is_true(at(place, "found")) && json_is_true(at(place, "pushed")));
    expect_near(place, "position/1", 1);
    expect_near(row_of("spawn", BOX ",", "'seed': 7"), "position/1", 1);
    expect_json(row_of("spawn", BOX ",", "'seed': 7, 'low': [0, 500, 0]"), "{'found': false}");
}

Test(game, a_list_in_columns_must_agree_with_its_counter) {
    static const char *const cases[][2] = {
        {"'legs': {'$f64': [1, 0, 0]}", "legs and leg_count must come together"},
        {"'leg_count': {'$hex': '00'}", "legs and leg_count must come together"},
        {"'legs': {'$f64': [1, 0, 0]}, 'leg_count': {'$hex': '02'}", "leg_count calls for 48"},
        {"'off': {'$hex': ''}, 'off_count': {'$hex': '00'}", "each row takes 2"},
    };
    for (size_t i = 0; i < SB_COUNT(cases); i++) {
        expect_error(error_of("move", json("{" STANDING ", 'columns': {%s}}", cases[i][0])),
                     "bad_request", cases[i][1]);
    }
}

Test(game, a_wrong_list_in_columns_fails_its_row_alone) {
    json_t *result = result_of(
        "raycast",
        json("{" SHOT ", 'outputs': ['flags', 'object'], 'columns': {"
             "'off_count': {'$hex': '010001000000'}, 'off': {'$hex': '0900000003000000'}}}"));
    expect_error(at(result, "errors/0"), "bad_request", "rows[0].off lists 9");
    expect_json(
        at(result, "columns"),
        "{'flags': {'$hex': '800000000100'}, 'object': {'$hex': '000000000000000001000000'}}");
    expect_json(at(result, "names"), "['', 'wall']");
}
