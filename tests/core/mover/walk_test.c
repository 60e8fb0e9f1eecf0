#include "tests/core/scene_builder.h"

SCENE_SUITE(walk);

static double level(double x, double z) {
    (void)x;
    (void)z;
    return 0;
}

static double ripples(double x, double z) {
    return 0.001 * sin(130 * x) * cos(110 * z);
}

static double hills(double x, double z) {
    return 0.8 * sin(0.7 * x) * cos(0.5 * z);
}

Test(walk, keeps_its_contact_on_an_edge_that_it_has_landed_on_at_a_graze) {
    add_triangle(sb_vec(1.0935, 0.5821, 0.8109), sb_vec(0.9695, 0.7835, -0.3192),
                 sb_vec(-0.194, -0.4594, -0.2147));
    int landings = 0;
    for (int i = 0; i < 200; i++) {
        sb_move who = character_at(0.055, 0.0757 + i % 10 * 1e-4, -0.07 + i * 1e-4);
        landings += move_by(&who, 0.0766, 0.0806, 0.033).flags & SB_GROUNDED;
    }
    cr_assert_gt(landings, 10, "move_by has audited too few");
}

Test(walk, rests_a_skin_above_the_floor_and_keeps_its_bits_when_idle) {
    ADD_PROFILE({-9, -9}, {9, 9});
    turn_scene(33);
    sb_move who = character_at(0, 5, 0);
    move_by(&who, 0, -20, 0);
    sb_vec3 rest = who.position;
    play_result played = run(&who, (play){.seconds = 1});
    assert_at(who.position, rest.x, rest.y, rest.z, 0);
    cr_assert_eq(played.airborne_ticks, 0);
}

Test(walk, feels_no_seams_in_a_floor) {
    add_terrain(level, 20, 50);
    sb_move who = character_at(-4, 0, -4);
    who.step_height = 0;
    play_result played = run(&who, (play){.x = 4, .z = 3, .seconds = 2});
    assert_at(who.position, 4, SB_SKIN_METRES, 2, 1e-9);
    cr_assert_eq(played.flags, SB_GROUNDED);
    cr_assert_eq(played.last.contact_count, 1);
}

Test(walk, crosses_thousands_of_triangles_underfoot) {
    add_terrain(ripples, 1.5, 120);
    sb_move who = character_at(-0.3, 0.002, 0);
    play_result played = run(&who, (play){.x = 3, .seconds = 0.2});
    assert_at(who.position, 0.3, 0.002, 0, 0.001);
    cr_assert_eq(played.airborne_ticks, 0);
}

Test(walk, keeps_heading_and_speed_over_hills_and_reports_no_steps) {
    add_terrain(hills, 30, 40);
    sb_move who = character_at(-10, 3, -4);
    move_by(&who, 0, -9, 0);
    play_result played = run(&who, (play){.x = 7, .z = 3, .seconds = 3});
    assert_near(who.position.x, 11, 1e-9);
    assert_near(who.position.z, 5, 1e-9);
    assert_near(played.stepped, 0, 0.01);
    cr_assert_eq(played.airborne_ticks, 0);
}

Test(walk, goes_over_a_sharp_crest_without_a_step) {
    ADD_PROFILE({-9, 0}, {1, 0}, {3, 2}, {5, 0}, {20, 0});
    sb_move who = character_at(0, 0, 0);
    play_result played = run(&who, (play){.x = 8, .seconds = 1});
    assert_at(who.position, 8, 0, 0, CLOSE);
    assert_near(played.stepped, 0, 1e-9);
    cr_assert_eq(played.airborne_ticks, 0);
}

Test(walk, stands_on_a_triangle_40_km_long) {
    add_triangle(sb_vec(-2e4, -2e3, -9e3), sb_vec(2e4, 2e3, -9e3), sb_vec(0, 0, 2e4));
    sb_move who = character_at(0, 1, 0);
    move_by(&who, 0, -3, 0);
    play_result played = run(&who, (play){.x = 5, .seconds = 1});
    assert_at(who.position, 5, 0.525, 0, CLOSE);
    cr_assert_eq(played.flags, SB_GROUNDED);
}

Test(walk, climbs_a_slope_at_the_limit_and_not_one_past_it) {
    add_floor(0);
    ADD_PROFILE({1, 0}, {4, 3 * tan_degrees(50)});
    ADD_PROFILE({-1, 0}, {-4, 3 * tan_degrees(50.5)});
    sb_move who = character_at(0, 0, 0);
    run(&who, (play){.x = 2, .seconds = 1});
    assert_at(who.position, 2, 1.25 * tan_degrees(50), 0, CLOSE);
    play_result played = run(&who, (play){.x = -4, .z = 1, .seconds = 2});
    assert_at(who.position, -0.75, 0, 2, CLOSE);
    cr_assert_eq(played.airborne_ticks, 0);
}

Test(walk, reports_a_wall_beside_a_floor_that_is_all_but_the_same_plane) {
    add_floor(0);
    for (int side = -1; side <= 1; side += 2) {
        double top = 3 * tan_degrees(50 - 0.01 * side);
        add_quad(sb_vec(1, 0, 0), sb_vec(1, 0, 9 * side), sb_vec(4, top, 9 * side),
                 sb_vec(4, top, 0));
    }
    sb_move who = character_at(0.74, 0, -0.4);
    sb_move_result result = move_by(&who, 1, -0.1, 1);
    cr_assert_gt(who.position.y, 0.1);
    cr_assert(result.flags & SB_TOUCHED_WALL);
}

Test(walk, follows_a_drop_within_snap_and_falls_from_a_higher_one) {
    ADD_PROFILE({-9, 0}, {1, 0}, {1, -0.44}, {3, -0.44}, {3, -0.91}, {20, -0.91});
    sb_move who = character_at(0, 0, 0);
    play_result played = run(&who, (play){.x = 2, .seconds = 1});
    cr_assert_eq(played.airborne_ticks, 0);
    assert_near(played.stepped, -0.44, CLOSE);
    played = run(&who, (play){.x = 2, .seconds = 2});
    cr_assert_gt(played.airborne_ticks, 10);
    assert_near(played.stepped, 0, CLOSE);
}

Test(walk, falls_into_a_hole_that_one_long_move_would_span) {
    ADD_PROFILE({-9, 0}, {2, 0}, {2, -5}, {3, -5}, {3, 0}, {20, 0});
    sb_move who = character_at(0, 0, 0);
    move_by(&who, 10, -10, 0);
    assert_at(who.position, 2.75, -5, 0, CLOSE);
}

Test(walk, slides_along_a_wall_of_many_blocks_at_full_speed) {
    add_floor(0);
    for (int i = -2; i < 30; i++) {
        add_block(sb_vec(0.4 * i, 0, 1), sb_vec(0.4 * (i + 1), 2, 2));
    }
    turn_scene(27);
    sb_move who = character_at(0, 0, 0);
    sb_vec3 heading = turned(sb_vec(4, 0, 3), 27);
    run(&who, (play){.x = heading.x, .z = heading.z, .seconds = 2});
    assert_near(turned(who.position, -27).x, 8, 0.001);
}

Test(walk, follows_the_crease_under_a_leaning_wall) {
    add_floor(0);
    ADD_PROFILE({4, 0}, {0, 4});
    sb_move who = character_at(0, 0, 0);
    play_result played = run(&who, (play){.x = 4, .z = 2, .seconds = 2});
    assert_at(who.position, 4 - HEIGHT - HALF_WIDTH, 0, 4, CLOSE);
    cr_assert_eq(played.last.contact_count, 2);
    cr_assert_eq(played.last.flags, SB_GROUNDED | SB_TOUCHED_CEILING);
}

Test(walk, comes_to_rest_in_a_sharp_corner_and_backs_out) {
    add_floor(0);
    add_wall(5, 0, -5, 2);
    add_wall(5, 0, -5, -2);
    sb_move who = character_at(0, 0, 0.3);
    play_result played = run(&who, (play){.x = 5, .seconds = 2});
    cr_assert_eq(played.last_travel, 0);
    assert_at(who.position, 3.5, 0, 0, 0.01);
    double x = who.position.x;
    move_by(&who, -1, 0, 0);
    assert_near(who.position.x, x - 1, 1e-9);
}

Test(walk, takes_the_same_route_at_any_tick_rate) {
    add_floor(0);
    add_block(sb_vec(1, 0, -3), sb_vec(1.2, 3, 2.1));
    ADD_PROFILE({3, 0}, {3, 0.3}, {5, 0.3}, {6, 1}, {7, 1}, {7, 0.7}, {7.15, 0.7}, {7.15, 0.4},
                {7.3, 0.4}, {7.3, 0});
    sb_move fine = character_at(0, 0, 0);
    run(&fine, (play){.x = 4, .z = 3, .seconds = 3, .hertz = 1000});
    const double rates[] = {1, 7, 20, 60};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        sb_move coarse = character_at(0, 0, 0);
        play_result played = run(&coarse, (play){.x = 4, .z = 3, .seconds = 3, .hertz = rates[i]});
        assert_at(coarse.position, fine.position.x, 0, 9, 0.03);
        cr_assert_eq(played.airborne_ticks, 0);
    }
}

Test(walk, moves_in_a_gap_that_leaves_no_room_for_the_skin) {
    add_floor(0);
    add_floor(1.75);
    add_wall(-9, 0.25, 9, 0.25);
    add_wall(-9, -0.25, 9, -0.25);
    sb_move who = character_at(0, 0, 0);
    play_result played = run(&who, (play){.x = 2, .z = 1, .seconds = 1});
    assert_at(who.position, 2, 0, 0, CLOSE);
    cr_assert_not(played.flags & (SB_STUCK | SB_PUSHED));
}

Test(walk, goes_a_kilometre_in_one_move) {
    ADD_PROFILE({-9, 0}, {500, 20}, {1100, 20});
    sb_move who = character_at(0, 1, 0);
    move_by(&who, 0, -2, 0);
    cr_assert_eq(move_by(&who, 1000, -1, 0).flags, SB_GROUNDED);
    assert_at(who.position, 1000, 20, 0, CLOSE);
}

Test(walk, takes_little_work_to_press_into_a_wall_for_a_kilometre) {
    add_floor(0);
    add_wall(1, -9, 1, 9);
    sb_move who = character_at(0, 0, 0);
    move_by(&who, 1000, -1, 0.5);
    assert_at(who.position, 1 - HALF_WIDTH, 0, 0.5, CLOSE);
    cr_assert_lt(scene_scratch()->work, 5000);
}

Test(walk, is_cut_short_at_a_clear_place_when_its_work_runs_out) {
    for (int i = 0; i < 400; i++) {
        ADD_PROFILE({-9, 0}, {900, 0}, {1100, 0});
    }
    sb_move who = character_at(0, 0, 0);
    who.half_extents = sb_splat(0.01);
    cr_assert_eq(move_by(&who, 1000, -1, 0).flags, SB_GROUNDED | SB_CUT_SHORT);
    cr_assert(who.position.x > 1 && who.position.x < 1000);
}
