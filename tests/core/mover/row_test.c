#include "tests/core/scene_builder.h"

SCENE_SUITE(resize);
SCENE_SUITE(legs);
SCENE_SUITE(impact);

static sb_move_result result_of(sb_move move) {
    sb_move_result result;
    cr_assert_eq(sb_run_move(scene_world(), &move, NULL, scene_scratch(), &result), SB_ROW_DONE);
    return result;
}

Test(resize, crouches_under_a_roof_and_stands_only_where_it_fits) {
    add_floor(0);
    ADD_PROFILE({1, 1.69}, {3, 1.69});
    sb_move who = character_at(0, 0.001, 0);
    const sb_vec3 standing = who.half_extents;
    who.resize = sb_vec(HALF_WIDTH, 0.5, HALF_WIDTH);
    who.delta = sb_vec(2, -0.01, 0);
    sb_move_result result = result_of(who);
    cr_assert_eq(result.flags, SB_GROUNDED | SB_RESIZED);
    assert_at(result.position, 2, 0, 0, CLOSE);

    who.position = result.position;
    who.half_extents = result.half_extents;
    who.resize = standing;
    result = result_of(who);
    cr_assert_eq(result.flags, SB_GROUNDED);
    assert_at(result.half_extents, HALF_WIDTH, 0.5, HALF_WIDTH, 0);

    who.position = result.position;
    cr_assert_eq(result_of(who).flags, SB_GROUNDED | SB_RESIZED);
}

Test(resize, keeps_the_anchored_end_in_place_for_either_origin) {
    sb_move who = character_at(0, 5, 0);
    who.half_extents.y = 1;
    who.resize = sb_vec(HALF_WIDTH, 0.25, HALF_WIDTH);
    assert_near(result_of(who).position.y, 5, 0);
    who.anchor = SB_ANCHOR_HEAD;
    assert_near(result_of(who).position.y, 6.5, 0);
    who.origin = SB_ORIGIN_CENTRE;
    assert_near(result_of(who).position.y, 5.75, 0);
    who.anchor = SB_ANCHOR_FEET;
    assert_near(result_of(who).position.y, 4.25, 0);
}

Test(legs, give_the_bits_of_separate_moves) {
    add_floor(0);
    add_stairs(0.2, 0.3, 3);
    add_wall(-9, 1, 9, 1.5);
    const sb_vec3 legs[] = {{0.3, -2, 0}, {2, -0.1, 2}, {0, 0.5, 0}, {-0.2, -3, 0}};
    sb_move who = character_at(0, 1, 0);
    sb_move whole = who;
    whole.legs = legs;
    whole.leg_count = 4;
    sb_move_result total = result_of(whole);
    cr_assert_eq(total.leg_count, 4);
    for (int i = 0; i < 4; i++) {
        cr_assert_eq(move_by(&who, legs[i].x, legs[i].y, legs[i].z).flags, total.legs[i].flags);
        assert_at(total.legs[i].position, who.position.x, who.position.y, who.position.z, 0);
    }
    assert_at(total.position, who.position.x, who.position.y, who.position.z, 0);
    cr_assert_eq(total.flags, SB_GROUNDED | SB_TOUCHED_WALL | SB_STEPPED_UP);
    assert_near(total.stepped, 0.6, CLOSE);
    cr_assert_eq(total.contact_count, 5);
    assert_near(total.contacts[total.ground].distance, 0.6, 1e-6);
    assert_near(total.contacts[0].fraction, 0.5 / 4, 0.001);
}

Test(impact, tells_when_each_plane_was_met_and_how_hard) {
    add_floor(0);
    add_wall(3.25, -9, 3.25, 9);
    sb_move who = character_at(0, 2, 0);
    who.velocity = sb_vec(8, -16, 0);
    who.dt = 0.5;
    sb_move_result result = result_of(who);
    cr_assert_eq(result.contact_count, 2);
    assert_near(result.contacts[0].fraction, 0.75, 0.001);
    assert_near(result.contacts[0].speed, 8, 0);
    assert_near(result.contacts[result.ground].fraction, 0.25, 0.001);
    assert_near(result.contacts[result.ground].speed, 16, 0);
}

Test(impact, is_reported_by_a_fall_that_ends_just_short_and_not_by_a_run_uphill) {
    ADD_PROFILE({-9, 0}, {1, 0}, {9, 8});
    sb_move who = character_at(0, 1.002, 0);
    sb_move_result result = move_by(&who, 0, -1, 0);
    cr_assert_eq(result.flags, SB_GROUNDED);
    assert_near(result.contacts[0].speed, 1, 0);
    assert_near(result.contacts[0].fraction, 1, 0);
    result = move_by(&who, 3, 0, 0);
    assert_near(result.contacts[result.ground].speed, 0, 0);
}

static const sb_vec3 PRONE = {0.9, 0.25, 0.3};

/// Sets a character down at the origin and lays it prone. What it is granted must be a clear start.
static sb_move_result go_prone(sb_anchor anchor) {
    sb_move who = character_at(0, 1, 0);
    move_by(&who, 0, -2, 0);
    who.resize = PRONE;
    who.anchor = anchor;
    const sb_move_result result = result_of(who);
    cr_assert_not(result.flags & (SB_PUSHED | SB_STUCK));
    return result;
}

Test(resize, lifts_a_box_that_goes_prone_by_what_a_slope_needs) {
    for (int i = 0; i < 24; i++) {
        const double rise = tan_degrees(i < 12 ? 15 : 48);
        const sb_vec3 uphill = turned(sb_vec(rise, 0, 0), 30 * i);
        clear_scene();
        ADD_PROFILE({-9, -9 * rise}, {9, 9 * rise});
        turn_scene(30 * i);
        const sb_move_result result = go_prone(SB_ANCHOR_FEET);
        cr_assert_eq(result.flags, SB_RESIZED | SB_GROUNDED);
        assert_at(result.position, 0, sb_box_reach(PRONE, uphill), 0, CLOSE);
        cr_assert(go_prone(SB_ANCHOR_HEAD).flags & SB_RESIZED);
    }
}

Test(resize, lays_a_box_on_stairs_and_beside_a_table) {
    ADD_PROFILE({-9, 0}, {0.3, 0}, {0.3, 0.3}, {0.55, 0.3}, {0.55, 0.6}, {0.8, 0.6}, {0.8, 0.9},
                {9, 0.9});
    assert_at(go_prone(SB_ANCHOR_FEET).position, 0, 0.9, 0, CLOSE);
    clear_scene();
    add_floor(0);
    add_block(sb_vec(0.3, 0, -2), sb_vec(2, 0.7, 2));
    assert_at(go_prone(SB_ANCHOR_FEET).position, -0.6, 0, 0, CLOSE);
}

Test(resize, gives_way_to_a_wall_on_a_slope_at_any_heading) {
    for (int i = 0; i < 48; i++) {
        clear_scene();
        ADD_PROFILE({-9, -3}, {9, 3});
        turn_scene(i % 4 * 90);
        add_wall(0.4, -9, 0.4, 9);
        turn_scene(7.5 * i);
        const sb_move_result result = go_prone(i % 3 ? SB_ANCHOR_FEET : SB_ANCHOR_HEAD);
        cr_assert(result.flags & SB_RESIZED, "scene %d", i);
        cr_assert_lt(turned(result.position, -7.5 * i).x, 0.4);
        cr_assert_lt(sb_length(sb_flat(result.position)), 0.7);
    }
}

Test(resize, is_refused_between_walls_that_are_too_close) {
    add_floor(0);
    add_wall(0.3, -9, 0.3, 9);
    add_wall(-1.4, -9, -1.4, 9);
    const sb_move_result result = go_prone(SB_ANCHOR_FEET);
    cr_assert_eq(result.flags, SB_GROUNDED);
    assert_at(result.position, 0, 0, 0, CLOSE);
}

Test(legs, share_one_work_budget_with_the_resize) {
    ADD_PROFILE({-9, -3}, {9, 3});
    const sb_vec3 legs[] = {{0.5, -0.1, 0}, {0.5, -0.1, 0}};
    sb_move who = character_at(0, 0.085, 0);
    who.resize = PRONE;
    who.legs = legs;
    who.leg_count = 2;
    sb_move_result result = result_of(who);
    const uint64_t work = scene_scratch()->work;
    scene_scratch()->work_budget = work - 1;
    cr_assert_eq(sb_run_move(scene_world(), &who, NULL, scene_scratch(), &result),
                 SB_ROW_ABANDONED);
    scene_scratch()->work_budget = work;
    cr_assert(result_of(who).flags & SB_RESIZED);
}
