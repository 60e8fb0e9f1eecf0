#include <stdio.h>

#include "core/mover/move.h"
#include "tests/core/solids.h"

SCENE_SUITE(triggers);

static void add_trigger(const char *name, sb_vec3 low, sb_vec3 high) {
    begin_surface((sb_surface){name, .trigger = true});
    add_block(low, high);
}

/// The names that the move reports, with a star for those that it ends in.
static const char *met_by(sb_move move, sb_vec3 delta) {
    static char text[1024];
    sb_move_result plain;
    sb_move_result result;
    move.delta = delta;
    sb_run_move(scene_world(), &move, NULL, scene_scratch(), &plain);
    move.triggers = true;
    sb_run_move(scene_world(), &move, NULL, scene_scratch(), &result);
    assert_at(result.position, plain.position.x, plain.position.y, plain.position.z, 0);
    int used = sprintf(text, "%s", result.flags & SB_MORE_TRIGGERS ? "more " : "");
    for (int i = 0; i < result.trigger_count; i++) {
        used += sprintf(text + used, "%s%s ",
                        sb_world_object_name(scene_world(), result.triggers[i].object),
                        result.triggers[i].inside ? "*" : "");
    }
    return text;
}

Test(triggers, are_reported_when_crossed_at_any_speed_and_when_ended_in) {
    add_trigger("line", sb_vec(300, 0, -5), sb_vec(300, 5, 5));
    add_trigger("aside", sb_vec(400, 0, 0.25), sb_vec(500, 5, 5));
    add_trigger("lake", sb_vec(800, -9, -50), sb_vec(950, 9, 50));
    cr_assert_str_eq(met_by(character_at(0, 1, 0), sb_vec(900, 0, 0)), "lake* line ");
    cr_assert_str_eq(met_by(character_at(875, 1, 0), sb_splat(0)), "lake* ");
    cr_assert_str_eq(met_by(character_at(875, 1, 0), sb_vec(100, 0, 0)), "lake ");
}

Test(triggers, follow_the_route_and_not_the_straight_line) {
    add_floor(0);
    add_wall(1, -9, 1, 9);
    add_trigger("beyond", sb_vec(1.5, 0, 1.5), sb_vec(3, 2, 3));
    add_trigger("along", sb_vec(0.9, 0, 2), sb_vec(1, 2, 2.1));
    add_trigger("under", sb_vec(-9, -1, -9), sb_vec(9, 0, 9));
    cr_assert_str_eq(met_by(character_at(0, 0, 0), sb_vec(4, -1, 4)), "along ");
}

Test(triggers, ignore_a_stride_that_was_taken_again) {
    ADD_PROFILE({-9, 0}, {0, 0});
    add_trigger("ahead", sb_vec(0.65, 1.69, -1), sb_vec(0.7, 3, 1));
    cr_assert_str_eq(met_by(character_at(0.2, 0.001, 0), sb_vec(0.24, -2, 0)), "");
}

Test(triggers, hold_a_box_where_two_parts_overlap_and_not_in_a_gap_between_them) {
    add_trigger("water", sb_vec(0, 0, 0), sb_vec(10, 10, 10));
    add_trigger("water", sb_vec(2, 2, 2), sb_vec(8, 8, 8));
    add_trigger("water", sb_vec(0, 20, 0), sb_vec(10, 30, 10));
    cr_assert_str_eq(met_by(character_at(5, 4, 5), sb_splat(0)), "water* ");
    cr_assert_str_eq(met_by(character_at(5, 14, 5), sb_splat(0)), "");
}

Test(triggers, can_be_switched_off_and_say_when_there_are_too_many) {
    static char names[40][4];
    for (int i = 0; i < 40; i++) {
        sprintf(names[i], "%02d", i);
        add_trigger(names[i], sb_vec(2 + i, 0, -1), sb_vec(2.1 + i, 5, 1));
    }
    sb_move who = character_at(0, 1, 0);
    cr_assert_eq(strncmp(met_by(who, sb_vec(50, 0, 0)), "more ", 5), 0);
    const uint32_t off = sb_world_find_object(scene_world(), "01", 2);
    who.filter = (sb_filter){.off = &off, .off_count = 1};
    cr_assert_str_eq(met_by(who, sb_vec(4, 0, 0)), "00 02* ");
}

Test(triggers, hold_the_same_points_however_their_parts_are_wound) {
    for (int i = 0; i < 2 * WINDING_COUNT * WINDING_COUNT; i++) {
        const double overlap = i % 2;
        clear_scene();
        begin_surface((sb_surface){"gas", .trigger = true});
        add_solid(sb_vec(-5, 0, -2), sb_vec(overlap, 4, 2), i / 2 % WINDING_COUNT, true);
        add_solid(sb_vec(-overlap, 0, -2), sb_vec(5, 4, 2), i / 2 / WINDING_COUNT, true);
        add_solid(sb_vec(-5, 8, -2), sb_vec(5, 12, 2), i / 2 % WINDING_COUNT, true);
        for (int x = -1; x <= 1; x++) {
            cr_assert_str_eq(met_by(character_at(3 * x + 0.5, 1, 0), sb_splat(0)), "gas* ");
            cr_assert_str_eq(met_by(character_at(3 * x + 0.5, 5, 0), sb_splat(0)), "");
        }
    }
}

Test(triggers, do_not_hold_the_bore_of_a_long_pipe) {
    add_trigger("pipe", sb_vec(-90, -1, -2), sb_vec(90, 0, 2));
    add_trigger("pipe", sb_vec(-90, 3, -2), sb_vec(90, 4, 2));
    add_trigger("pipe", sb_vec(-90, 0, -2), sb_vec(90, 3, -1));
    add_trigger("pipe", sb_vec(-90, 0, 1), sb_vec(90, 3, 2));
    turn_scene(25);
    cr_assert_str_eq(met_by(character_at(0, 0.5, 0), sb_splat(0)), "");
}

Test(triggers, use_up_the_budget_of_their_row) {
    static char names[60][4];
    ADD_PROFILE({-1, 0}, {1001, 0});
    for (int i = 0; i < 60; i++) {
        sprintf(names[i], "%02d", i);
        add_trigger(names[i], sb_vec(-1, -1, -2), sb_vec(1001, 1, -1));
        add_block(sb_vec(-1, -1, 1), sb_vec(1001, 1, 2));
    }
    sb_move who = character_at(0, 0.006, 0);
    who.half_extents = sb_splat(0.005);
    who.delta = sb_vec(50, -0.01, 0);
    sb_move_result result;
    sb_scratch *scratch = scene_scratch();
    sb_run_move(scene_world(), &who, NULL, scratch, &result);
    cr_assert_not(result.flags & SB_CUT_SHORT);

    who.triggers = true;
    scratch->work = 0;
    cr_assert_eq(sb_run_move(scene_world(), &who, NULL, scratch, &result), SB_ROW_DONE);
    cr_assert(result.flags & SB_CUT_SHORT);
    cr_assert_lt(scratch->work, SB_WORK_BUDGET + 5000);

    scratch->work = 0;
    scratch->work_budget = 10000;
    cr_assert_eq(sb_run_move(scene_world(), &who, NULL, scratch, &result), SB_ROW_ABANDONED);
    cr_assert_lt(scratch->work, 10000 + sb_work_reserve(scratch) + 1000);
    cr_assert_eq(scratch->work_budget, 10000);
}
