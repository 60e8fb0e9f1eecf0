// Bodies, poses, inputs and rows that collide, on the wire.
#include "core/collide/scratch.h"
#include "core/math/hash.h"
#include "protocol/limits.h"
#include "tests/protocol/support.h"

TestSuite(dynamics, .init = open_range, .fini = close_yard);

#define BODY_AT(x) "{'position': [" #x ", 1, 0], " BOX "}"
#define SHOT "'rows': [{'position': [-9, 1, 0], 'delta': [20, 0, 0]}]"
#define WALKER BOX ", 'position': [-9, 1.001, 0]"

Test(dynamics, bodies_come_as_maps_or_as_columns) {
    static const char *const forms[] = {
        "[" BODY_AT(8) ", {'position': [-5, 0, 0], 'origin': 'feet', 'layers': ['fence'], " BOX
                       "}]",
        "{'position': {'$f64': [8, 1, 0, -5, 0, 0]}, 'origin': {'$hex': '0001'}, 'shape': null, "
        "'half_extents': {'$f64': [0.5, 1, 0.5, 0.5, 1, 0.5]}, 'layers': {'$hex': "
        "'0000000002000000'}}"};
    for (size_t i = 0; i < SB_COUNT(forms); i++) {
        json_t *rows =
            at(result_of("raycast", json("{'bodies': %s, 'position': [-9, 1, 0], "
                                         "'delta': [20, 0, 0], 'rows': [{}, {'mask': 1}, "
                                         "{'ignore_body': 1}, {'ignore_body': -1}]}",
                                         forms[i])),
               "rows");
        expect_near(rows, "0/point/0", -5.5);
        for (size_t row = 0; row < 4; row++) {
            cr_expect_eq(json_integer_value(at(json_array_get(rows, row), "body")), row % 3 == 0);
        }
        cr_expect_null(at(rows, "0/triangle"));
    }
}

Test(dynamics, a_column_marks_what_is_not_there) {
    json_t *result = result_of(
        "raycast", json("{'bodies': [" BODY_AT(
                       0) "], 'position': [-9, 1, 0], 'outputs': ['body', "
                          "'pose', 'triangle', 'object'], 'columns': {'delta': {'$f64': [20, 0, 0, "
                          "0, -5, 0]}}}"));
    expect_json(
        at(result, "columns"),
        "{'body': {'$hex': '00000000ffffffff'}, 'pose': {'$hex': 'ffffffffffffffff'}, "
        "'triangle': {'$hex': 'ffffffff00000000'}, 'object': {'$hex': '0000000001000000'}}");
}

Test(dynamics, their_outputs_are_defaults_only_beside_them) {
    const char *const move = "{%s " BOX ", 'rows': [{" DROP "}]}";
    cr_expect_null(at(result_of("move", json(move, "'bodies': [],")), "rows/0/crushed"));
    json_t *row = at(result_of("move", json(move, "'poses': [],")), "rows/0");
    expect_json(at(row, "crushed"), "false");
    expect_json(at(row, "carried"), "[0.0, 0.0, 0.0]");
    cr_expect(!at(row, "carrier") && !at(row, "crusher") && !at(row, "ground/pose"));
}

Test(dynamics, a_multis_lists_hold_for_each_batch_that_sets_none) {
    json_t *results = at(
        result_of("multi", json("{'bodies': [" BODY_AT(
                               0) "], 'batches': [['raycast', {" SHOT "}], ['raycast', {" SHOT
                                  ", 'bodies': [" BODY_AT(
                                      5) "]}], "
                                         "['raycast', {" SHOT ", 'bodies': []}], ['raycast', {" SHOT
                                         ", 'poses': [{'object': 'wall'}]}], ['raycast', {" SHOT
                                         ", 'bodies': [{}]}]]}")),
        "results");
    expect_near(results, "0/rows/0/point/0", -0.5);
    expect_near(results, "1/rows/0/point/0", 4.5);
    expect_json(at(results, "2/rows/0/hit"), "false");
    expect_near(results, "3/rows/0/point/0", -0.5);
    expect_error(at(results, "4/error"), "bad_request", "bodies[0].position is missing");
}

Test(dynamics, a_wrong_list_fails_the_call_and_is_named) {
    static const char *const cases[][2] = {
        {"'bodies': 1", "bodies is a number"},
        {"'bodys': []", "off, ignore_body, bodies, poses, collide"},
        {"'bodies': [" BODY_AT(0) ", 1]", "bodies[1] must be a map"},
        {"'bodies': [" BODY_AT(0) ", " BODY_AT(1e9) "]", "bodies[1].position[0] is 1000000000"},
        {"'bodies': [{" WALKER ", 'colour': 1}]", "bodies[0].colour is not a field of bodies"},
        {"'bodies': [{" WALKER ", 'layers': ['x']}]", "bodies[0].layers lists \"x\""},
        {"'bodies': [{" WALKER ", 'layers': []}]", "bodies[0].layers is empty"},
        {"'bodies': [{'position': [0, 0, 0], 'half_extents': [1, 1, 2], 'shape': 'capsule'}]",
         "bodies[0].half_extents has the horizontal sizes"},
        {"'bodies': {'position': {'$f64': [0, 0, 0]}}", "bodies.half_extents is missing"},
        {"'bodies': {'position': {'$f64': [0, 0]}}", "position of bodies has 16 bytes"},
        {"'poses': [{}]", "poses[0].object is missing"},
        {"'poses': [{'object': 'dor'}]", "poses[0].object is \"dor\", which is not an object"},
        {"'poses': {'object': {'$hex': '63000000'}}", "poses[0].object is 99"},
        {"'poses': [{'object': 1, 'rotation': [0, 0, 1]}]", "poses[0].rotation is an array of 3"},
        {"'poses': [{'object': 1, 'rotation': [0, 0, 0, 0]}]", "poses[0].rotation is [0, 0, 0, 0]"},
        {"'poses': [{'object': 1, 'from_rotation': [0, 0, 0, 0]}]", "poses[0].from_rotation is"},
        {"'poses': [{'object': 1, 'from_translation': [1e9, 0, 0]}]", "from_translation[0] is"},
        {"'collide': 1", "collide is a number; it must be true or false"},
    };
    for (size_t i = 0; i < SB_COUNT(cases); i++) {
        expect_error(error_of("move", json("{'rows': [], %s}", cases[i][0])), "bad_request",
                     cases[i][1]);
    }
    expect_error(error_of("sweep", json("{'rows': [], 'collide': true}")), "bad_request",
                 "collide is not a field of sweep");
}

Test(dynamics, a_wrong_row_names_its_input) {
    static const char *const cases[][2] = {
        {"'inputs': 1", "rows[0].inputs is a number; it must be an array of maps"},
        {"'inputs': [{}, {'jump': -1}]", "rows[0].inputs[1].jump is -1"},
        {"'inputs': [{'run': 1}]", "inputs[0].run is not a field of inputs; try wish, jump"},
        {"'inputs': [{'wish': [1e6, 0, 0]}]", "rows[0].inputs may move it by"},
        {"'inputs': [{}], 'mode': 'bounce'", "inputs cannot be given with the mode bounce"},
        {"'inputs': [{}], 'delta': [0, 0, 0]", "delta cannot be given together with inputs"},
        {"'delta': [0, 0, 0], 'mode': 'bounce'", "the mode bounce needs them"},
        {"'restitution': 2", "rows[0].restitution is 2"},
        {"'ignore_body': 0.5", "rows[0].ignore_body is a number; it must be a body's index"},
        {"'bodies': []", "rows[0].bodies holds for the whole batch"},
    };
    for (size_t i = 0; i < SB_COUNT(cases); i++) {
        json_t *result =
            result_of("move", json("{" WALKER ", 'velocity': [0, 0, 0], 'dt': 1, 'rows': [{%s}]}",
                                   cases[i][0]));
        expect_error(at(result, "rows/0/error"), "bad_request", cases[i][1]);
    }
}

Test(dynamics, inputs_in_columns_give_the_bits_of_rows) {
    const char *const move = "{" WALKER ", 'velocity': [1, 0, 0], 'dt': 0.1, %s}";
    json_t *rows = at(result_of("move", json(move, "'rows': [{'inputs': [{'wish': [3, 0, 0]}, "
                                                   "{'jump': 4}]}, {'inputs': []}]")),
                      "rows");
    json_t *columns =
        at(result_of("move", json(move, "'columns': {'input_count': {'$hex': '0200'}, "
                                        "'input_wish': {'$f64': [3, 0, 0, 0, 0, 0]}, "
                                        "'input_jump': {'$f64': [0, 4]}}")),
           "columns");
    expect_json(at(columns, "leg_count/$hex"), "'0200'");
    expect_near(rows, "0/position/1", 1.4);
    expect_json(at(rows, "1/position"), "[-9.0, 1.001, 0.0]");
    const double *position = (const double *)bytes_of(at(columns, "position"))->data;
    for (size_t i = 0; i < 6; i++) {
        cr_expect_eq(position[i], json_real_value(json_array_get(
                                      at(json_array_get(rows, i / 3), "position"), i % 3)));
    }
}

Test(dynamics, counts_past_their_limits_are_refused) {
    static const uint8_t zeros[SB_MAX_BODIES + 1];
    json_t *crowd = json("{" BOX ", " DROP ", 'collide': true, 'columns': {}}");
    json_object_set(at(crowd, "columns"), "mode", bin_of(zeros, sizeof zeros));
    expect_error(error_of("move", crowd), "too_large", "250001 rows that collide");
    json_t *batch = json("{'rows': [], 'poses': {}}");
    json_object_set(at(batch, "poses"), "object",
                    bin_of(zeros, (SB_MAX_POSES + 1) * sizeof(uint32_t)));
    expect_error(error_of("move", batch), "too_large", "poses has 16385 items");
    json_object_set(at(batch, "poses"), "object", bin_of(zeros, SB_MAX_POSES * sizeof(uint32_t)));
    json_t *multi = json("{'batches': []}");
    for (size_t i = 0; i <= SB_MAX_FULL_LISTS; i++) {
        json_array_append_new(at(multi, "batches"), json_pack("[sO]", "move", batch));
    }
    expect_error(error_of("multi", multi), "too_large", "poses in all");
}

enum { CROWD = 60, WRONG_ROW = 7 };

// Each row has legs of its own, which must outlast the reading of the next.
Test(dynamics, colliding_rows_have_the_cores_bits_in_either_form) {
    static sb_vec3 positions[CROWD];
    static sb_vec3 legs[CROWD][2];
    static uint8_t leg_counts[CROWD];
    static sb_move moves[CROWD];
    static sb_move_result results[CROWD];
    sb_random random = {3};
    json_t *as_rows = json("{" BOX ", 'collide': true, 'rows': []}");
    for (size_t i = 0; i < CROWD; i++) {
        positions[i] = (sb_vec3){(double)(i % 10) * 1.1, 1.001, (double)(i - i % 10) * -0.11};
        for (size_t leg = 0; leg < 2; leg++) {
            legs[i][leg] = (sb_vec3){sb_random_between(&random, -1, 1), i == WRONG_ROW ? 1e9 : -0.1,
                                     sb_random_between(&random, -1, 1)};
        }
        leg_counts[i] = 2;
        moves[i] = sb_default_move(catalog.worlds->world);
        moves[i].position = positions[i];
        moves[i].half_extents = (sb_vec3){0.5, 1, 0.5};
        moves[i].leg_count = 2;
        moves[i].legs = legs[i];
        const sb_vec3 *own = legs[i];
        json_array_append_new(at(as_rows, "rows"),
                              json_pack("{s[fff] s[[fff][fff]]}", "position", positions[i].x,
                                        positions[i].y, positions[i].z, "legs", own[0].x, own[0].y,
                                        own[0].z, own[1].x, own[1].y, own[1].z));
    }
    json_t *as_columns = json("{" BOX ", 'collide': true, 'columns': {}}");
    json_object_set(at(as_columns, "columns"), "position", bin_of(positions, sizeof positions));
    json_object_set(at(as_columns, "columns"), "legs", bin_of(legs, sizeof legs));
    json_object_set(at(as_columns, "columns"), "leg_count", bin_of(leg_counts, sizeof leg_counts));
    sb_world_move_colliding(catalog.worlds->world, moves, CROWD, workspace.scratch, results);
    json_t *both = json_pack("{s[[sO][sO]]}", "batches", "move", as_rows, "move", as_columns);
    json_t *replies = at(result_of("multi", both), "results");
    json_decref(both);
    const sb_vec3 *column = (const sb_vec3 *)bytes_of(at(replies, "1/columns/position"))->data;
    size_t meetings = 0;
    for (size_t i = 0; i < CROWD; i++) {
        const json_t *row = json_array_get(at(replies, "0/rows"), i);
        cr_expect_arr_eq(&column[i], &results[i].position, sizeof(sb_vec3), "row %zu", i);
        cr_expect_eq(at(row, "error") != NULL, i == WRONG_ROW);
        cr_expect(i == WRONG_ROW || json_real_value(at(row, "legs/1/position/0")) == column[i].x);
        for (size_t j = 0; j < results[i].contact_count; j++) {
            const json_t *met = at(json_array_get(at(row, "contacts"), j), "row");
            const sb_ref other = results[i].contacts[j].other;
            cr_expect(met ? json_integer_value(met) == other.index : other.kind == SB_REF_NONE);
            meetings += met != NULL;
        }
    }
    cr_expect_gt(meetings, CROWD / 2);
    expect_json(at(replies, "1/errors/0/row"), "7");
}

Test(dynamics, overlap_says_what_it_is_deepest_in) {
    json_t *rows = at(
        result_of(
            "overlap",
            json("{" BOX ", 'bodies': [" BODY_AT(
                -5) "], 'outputs': ['default', 'triangle', 'object', "
                    "'material'], 'rows': [{'position': [0, 0.5, 0]}, {'position': [-5, 1.5, 0]}, "
                    "{'position': [0, 5, 0]}]}")),
        "rows");
    expect_json(rows, "[{'hit': true, 'triangle': 0, 'object': 'floor', 'material': 'ice'}, "
                      "{'hit': true, 'body': 0}, {'hit': false}]");
}

Test(dynamics, an_embedder_learns_the_same_of_overlaps_and_triggers) {
    const sb_world *world = catalog.worlds->world;
    const sb_overlap wading = {{3, 0.05, 0}, {0.1, 0.1, 0.1}};
    const sb_ray shot = {{-9, 0.5, 0}, {20, 0, 0}};
    sb_trigger_list lists[2];
    sb_hit hit;
    cr_assert_eq(sb_world_overlap_hit(world, &wading, workspace.scratch, &hit), SB_OK);
    cr_expect(hit.hit && hit.triangle == 0 && hit.normal.y == 1);
    cr_assert_eq(sb_world_overlap_triggers(world, &wading, workspace.scratch, &lists[0]), SB_OK);
    cr_assert_eq(sb_world_raycast_triggers(world, &shot, workspace.scratch, &hit, &lists[1]),
                 SB_OK);
    for (size_t i = 0; i < 2; i++) {
        cr_assert(lists[i].count == 1 && lists[i].items[0].inside == (i == 0));
        cr_expect_str_eq(sb_world_object_name(world, lists[i].items[0].object), "pond");
    }
}

Test(dynamics, a_trigger_that_a_query_meets_follows_its_pose) {
    json_t *rows =
        at(result_of("overlap",
                     json("{" BOX ", 'poses': [{'object': 'pond', 'translation': [9, 0, 0]}], "
                          "'outputs': ['trigger_count'], 'rows': [{'position': [3, 1.1, 0]}, "
                          "{'position': [12, 1.1, 0]}]}")),
           "rows");
    expect_json(rows, "[{'trigger_count': 0}, {'trigger_count': 1}]");
}

Test(dynamics, poses_that_the_kernel_cannot_serve_fail_their_batch_alone) {
    static const sb_vec3 vertices[] = {{-99, 0, -50}, {99, 0, -50}, {0, 0, 99}};
    const sb_mesh mesh = {vertices, 3, (const uint32_t[]){0, 1, 2}, 1};
    sb_world_options options = sb_default_world_options();
    options.kernel = "tubes";
    sb_named_world *yard = (sb_named_world *)catalog.worlds;
    sb_world_destroy(yard->world);
    cr_assert_eq(sb_world_create(&mesh, &options, &yard->world, NULL), SB_OK);
    const char *const posed =
        "{'poses': [{'object': 0}], 'collide': true, " BOX ", " DROP ", 'rows': [{}, {}]}";
    expect_error(error_of("move", json("%s", posed)), "bad_request", "poses");
    json_t *results =
        at(result_of("multi", json("{'batches': [['move', %s], ['raycast', {" SHOT "}]]}", posed)),
           "results");
    expect_error(at(results, "0/error"), "bad_request", "poses");
    expect_json(at(results, "1/rows/0/hit"), "false");
}

Test(dynamics, a_ray_and_an_overlap_list_triggers_when_asked) {
    json_t *rays =
        json("{'position': [-9, 0.5, 0], 'rows': [{'delta': [30000, 0, 0]}, {'delta': [12, 0, 0]}, "
             "{'delta': [20, -2, 0]}, {'delta': [20, 0, 0], 'off': ['pond']}]}");
    cr_expect_null(at(result_of("raycast", rays), "rows/0/triggers"));
    json_object_set(rays, "outputs", json("['triggers']"));
    expect_json(at(result_of("raycast", rays), "rows"),
                "[{'triggers': [{'name': 'pond', 'inside': false}]}, {'triggers': [{'name': "
                "'pond', 'inside': true}]}, {'triggers': []}, {'triggers': []}]");
    json_t *result = result_of(
        "overlap", json("{'half_extents': [0.1, 0.1, 0.1], 'outputs': ['hit', 'trigger_name'], "
                        "'columns': {'position': {'$f64': [3, 0.5, 0, 9, 0.5, 0]}}}"));
    expect_json(at(result, "columns"),
                "{'hit': {'$hex': '0000'}, 'trigger_count': {'$hex': '0100'}, "
                "'trigger_name': {'$hex': '01000000'}}");
    expect_json(at(result, "names"), "['', 'pond']");
}

Test(dynamics, a_query_past_its_work_budget_is_a_wrong_row_in_either_form) {
    json_t *call = json("{" BOX ", 'bodies': [], 'rows': [{'position': [0, 50, 0], 'id': 7}, "
                        "{'position': [9, 50, 0]}]}");
    json_t *body = json("{" BOX ", 'position': [0, 50, 0]}");
    for (int i = 0; i < SB_WORK_BUDGET / 8; i++) {
        json_array_append(at(call, "bodies"), body);
    }
    json_t *result = result_of("overlap", call);
    expect_json(at(result, "rows/0/id"), "7");
    expect_error(at(result, "rows/0/error"), "bad_request", "rows[0].position has more");
    expect_json(at(result, "rows/1/hit"), "false");

    json_object_del(call, "rows");
    json_object_set(call, "columns",
                    json("{'position': {'$f64': [9, 50, 0, 0, 50, 0, 9, 50, 0]}}"));
    result = result_of("overlap", call);
    expect_json(at(result, "columns/flags/$hex"), "'000080000000'");
    expect_error(at(result, "errors/0"), "bad_request", "rows[1].position has more");
}
