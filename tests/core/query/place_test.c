#include "tests/core/solids.h"

SCENE_SUITE(sight);
SCENE_SUITE(ground);
SCENE_SUITE(place);
SCENE_SUITE(spawn);

static bool sees(sb_vec3 from, sb_vec3 to) {
    bool visible;
    sb_world_sight(scene_world(), &(sb_ray){from, sb_sub(to, from)}, scene_scratch(), &visible);
    return visible;
}

static sb_hit ground_below(double x, double y, double max_drop) {
    sb_hit hit;
    sb_world_ground(scene_world(), &(sb_ground){{x, y, 0}, max_drop, 50}, scene_scratch(), &hit);
    return hit;
}

static sb_hit place_at(double y, double max_push) {
    sb_hit hit;
    sb_place row = {{1, y, 0}, {0.25, 1, 0.25}, max_push, SB_ORIGIN_FEET};
    sb_run_place(scene_world(), &row, scene_scratch(), &hit);
    return hit;
}

static sb_hit spawn_in(sb_vec3 low, sb_vec3 high, uint64_t seed) {
    sb_hit hit;
    sb_spawn row = {low, high, {HALF_WIDTH, HEIGHT / 2, HALF_WIDTH}, 50, seed, SB_ORIGIN_FEET};
    sb_run_spawn(scene_world(), &row, scene_scratch(), &hit);
    return hit;
}

Test(sight, reaches_from_one_wall_to_another_but_not_through) {
    add_wall(0, -9, 0, 9);
    add_wall(5, -9, 5, 9);
    cr_assert(sees(sb_vec(0, 1, 0), sb_vec(5, 2, 3)));
    cr_assert(sees(sb_vec(0, 1, 0), sb_vec(0, 1, 0)));
    cr_assert_not(sees(sb_vec(1, 1, 0), sb_vec(5.002, 1, 0)));
    cr_assert_not(sees(sb_vec(-0.002, 1, 0), sb_vec(4, 1, 0)));
}

Test(ground, is_the_first_surface_below_and_says_whether_it_can_be_walked) {
    add_floor(-4);
    ADD_PROFILE({-9, 0}, {1, 0}, {2, 3});
    sb_hit hit = ground_below(0, 2, 10);
    cr_assert(hit.hit && hit.walkable);
    assert_at(hit.point, 0, 0, 0, 1e-12);
    assert_near(hit.fraction, 0.2, 1e-12);
    hit = ground_below(1.5, 2, 10);
    cr_assert(hit.hit && !hit.walkable);
    cr_assert_not(ground_below(0, 2, 1.99).hit);
}

Test(ground, is_found_from_a_point_that_rounding_put_just_under_it) {
    add_floor(0);
    add_floor(-4);
    assert_near(ground_below(0, -0.0005, 10).point.y, 0, 1e-12);
    cr_assert_eq(ground_below(0, 0, 0).fraction, 0);
}

Test(place, leaves_a_free_box_and_frees_one_that_is_inside) {
    add_floor(0);
    sb_hit hit = place_at(3, SB_AUTO);
    cr_assert(hit.hit && !hit.started_inside);
    assert_at(hit.position, 1, 3, 0, 0);
    hit = place_at(-0.4, SB_AUTO);
    cr_assert(hit.hit && hit.started_inside);
    assert_at(hit.position, 1, SB_SKIN_METRES, 0, 1e-9);
    hit = place_at(-0.4, 0.3);
    cr_assert_not(hit.hit);
    assert_at(hit.position, 1, -0.4, 0, 0);
}

Test(spawn, stands_on_walkable_ground_with_headroom_and_outside_solids) {
    add_floor(0);
    add_block(sb_vec(-8, 0, -9), sb_vec(-4, 5, 9));
    add_block(sb_vec(-7, 0, -3), sb_vec(-5, 3, 3));
    ADD_PROFILE({-2, 1.5}, {0, 1.5});
    ADD_PROFILE({2, 0}, {4, 1}, {5, 4}, {5, 0});
    int on_slope = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        sb_hit hit = spawn_in(sb_vec(-9, -1, -5), sb_vec(5, 1.2, 5), seed);
        sb_vec3 at = hit.position;
        cr_assert(hit.hit && at.x >= -9 && at.x <= 5 && fabs(at.z) <= 5 && at.y <= 1.21);
        cr_assert((at.x < -8 || at.x > -4) && (at.x < -2 || at.x > 0), "seed %d", (int)seed);
        sb_move who = character_at(at.x, at.y, at.z);
        cr_assert_eq(move_by(&who, 0, -0.01, 0).flags, SB_GROUNDED, "seed %d", (int)seed);
        assert_at(who.position, at.x, at.y, at.z, CLOSE);
        on_slope += at.y > 0.1;
    }
    cr_assert_gt(on_slope, 20);
}

Test(spawn, follows_its_seed_in_a_sealed_room_and_an_unbounded_region) {
    add_block(sb_vec(5, 0, -5), sb_vec(-5, 1.75, 5));
    sb_vec3 low = sb_splat(-1e7);
    sb_vec3 high = {1e7, 1, 1e7};
    sb_hit first = spawn_in(low, high, 7);
    cr_assert(first.hit);
    assert_at(spawn_in(low, high, 7).position, first.position.x, 0, first.position.z, CLOSE);
    cr_assert_neq(spawn_in(low, high, 8).position.x, first.position.x);
}

Test(spawn, finds_nothing_where_there_is_no_ground) {
    add_floor(0);
    add_wall(0, -9, 0, 9);
    cr_assert_not(spawn_in(sb_vec(-5, 2, -5), sb_vec(5, 6, 5), 1).hit);
    cr_assert_not(spawn_in(sb_vec(100, 0, 0), sb_vec(200, 6, 5), 1).hit);
}

Test(place, frees_a_box_from_a_door) {
    add_block(sb_vec(0.95, -3, -3), sb_vec(1.1, 5, 3));
    assert_at(place_at(0, SB_AUTO).position, 0.7, 0, 0, CLOSE);
    cr_assert_not(place_at(0, 0.2).hit);
}

/// How many of 200 spawns are within 3 m of the Y axis. All must be found, below this height.
static int spawns_in_the_middle(double below) {
    int count = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        sb_hit hit = spawn_in(sb_vec(-5, -1, -5), sb_vec(5, below, 5), seed);
        cr_assert(hit.hit, "seed %d", (int)seed);
        count += sb_largest(sb_abs(sb_flat(hit.position))) < 3;
    }
    return count;
}

Test(spawn, avoids_solids_however_they_are_built_outdoors_and_in) {
    for (int i = 0; i < 16 * WINDING_COUNT; i++) {
        const int wound = i / 16;
        const int parts = i % 4;
        clear_scene();
        if (i & 8) {
            add_solid(sb_vec(-5, 0, -5), sb_vec(5, 9, 5), INWARD, true);
        } else {
            add_floor(0);
        }
        for (int k = 0; k < 18 && parts == 0; k++) {
            const int row = k / 3 % 3;
            const sb_vec3 low = {k % 3 * 2 - 3, k < 9 ? 0 : 2, row * 2 - 3};
            add_solid(low, sb_add(low, sb_splat(2)), wound, i & 4);
        }
        if (parts > 0) {
            add_solid(sb_vec(-3, 0, -3), sb_vec(parts == 1 ? 1 : 3, 4, 3), wound, i & 4);
        }
        if (parts == 1 || parts == 2) {
            add_solid(sb_vec(-1, 0, -2 - (parts == 1)),
                      sb_vec(parts == 1 ? 3 : 1, 3.5, 3 - (parts == 2)), wound, i & 4);
        }
        cr_expect_eq(spawns_in_the_middle(3), 0, "scene %d", i);
    }
}

Test(spawn, finds_the_floor_of_a_room_and_of_a_hut_with_a_doorway) {
    for (int wound = INWARD; wound <= DOUBLE_SIDED; wound++) {
        clear_scene();
        add_solid(sb_vec(-3, 0, -3), sb_vec(3, 3, 3), wound, true);
        cr_assert_eq(spawns_in_the_middle(1), 200);
    }
    clear_scene();
    add_floor(0);
    add_block(sb_vec(-3, 3, -3), sb_vec(3, 3.2, 3));
    add_block(sb_vec(-3, 0, -3), sb_vec(-2.8, 3, 3));
    add_block(sb_vec(2.8, 0, -3), sb_vec(3, 3, 3));
    add_block(sb_vec(-3, 0, -3), sb_vec(3, 3, -2.8));
    add_block(sb_vec(-3, 0, 2.8), sb_vec(2, 3, 3));
    cr_assert_gt(spawns_in_the_middle(1), 40);
}

Test(spawn, takes_a_sealed_room_on_open_ground_when_there_is_nothing_else) {
    add_floor(0);
    add_solid(sb_vec(-6, 0, -6), sb_vec(6, 3, 6), INWARD, true);
    sb_hit hit = spawn_in(sb_vec(-5, -1, -5), sb_vec(5, 1, 5), 1);
    cr_assert(hit.hit);
    assert_near(hit.position.y, 0, CLOSE);
}
