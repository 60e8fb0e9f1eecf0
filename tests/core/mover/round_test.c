// Round bodies keep the promises that the box keeps, and fit where it does not.
#include "tests/core/scene_builder.h"

SCENE_SUITE(round);

#define FOR_ROUND_SHAPES(shape)                                                                    \
    for (sb_shape shape = SB_SHAPE_CYLINDER; (shape) <= SB_SHAPE_ELLIPSOID; (shape)++)

static sb_move round_at(sb_shape shape, sb_vec3 feet) {
    sb_move who = character_at(feet.x, feet.y, feet.z);
    who.shape = shape;
    return who;
}

/// Half the body's width at this height above its feet.
static double radius_at(sb_shape shape, double height) {
    const sb_collider body = {.half = {HALF_WIDTH, HEIGHT / 2, HALF_WIDTH}, .shape = shape};
    const double bulge = sb_collider_bulge(&body);
    const double below = height < bulge ? 1 - height / bulge : 0;
    return HALF_WIDTH * sqrt(1 - below * below);
}

Test(round, passes_a_slanted_doorway_that_stops_the_box) {
    add_floor(0);
    add_block(sb_vec(2, 0, 0.26), sb_vec(2.3, 3, 9));
    add_block(sb_vec(2, 0, -9), sb_vec(2.3, 3, -0.26));
    turn_scene(38);
    const sb_vec3 way = turned(sb_vec(4, 0, 0), 38);
    for (sb_shape shape = SB_SHAPE_BOX; shape <= SB_SHAPE_ELLIPSOID; shape++) {
        sb_move who = round_at(shape, turned(sb_vec(0, 0.001, 0.1), 38));
        run(&who, (play){way.x, way.z, 1});
        cr_assert_eq(turned(who.position, -38).x > 3.8, shape != SB_SHAPE_BOX);
    }
}

Test(round, keeps_its_speed_and_the_ground_on_stairs) {
    add_floor(0);
    add_stairs(0.21, 0.27, 9);
    FOR_ROUND_SHAPES(shape) {
        sb_move who = round_at(shape, sb_vec(0, 0.001, 0));
        const play_result up = run(&who, (play){3, 2, 2});
        assert_at(who.position, 6, 9 * 0.21, 4, CLOSE);
        assert_near(up.stepped, 9 * 0.21, 0.01);
        const play_result down = run(&who, (play){-6, 0, 1});
        assert_at(who.position, 0, 0, 4, CLOSE);
        cr_assert_eq(up.airborne_ticks + down.airborne_ticks, 0);
    }
}

static void assert_step_limit(double height) {
    add_floor(0);
    add_block(sb_vec(1, 0, -9), sb_vec(9, height, 9));
    FOR_ROUND_SHAPES(shape) {
        sb_move who = round_at(shape, sb_vec(0, 0.001, 0));
        who.step_height = height - 0.005;
        assert_near(run(&who, (play){2, 1, 1}).highest, 0, CLOSE);
        assert_near(who.position.x, 1 - radius_at(shape, height), 0.01);
        who.step_height = height;
        run(&who, (play){2, 0, 1});
        assert_near(who.position.y, height, CLOSE);
    }
}

Test(round, is_stopped_by_a_low_ledge_above_step_height) {
    assert_step_limit(0.03);
}

Test(round, is_stopped_by_a_high_ledge_above_step_height) {
    assert_step_limit(0.5);
}

Test(round, climbs_stairs_that_are_steeper_than_its_underside) {
    add_floor(0);
    add_stairs(0.3, 0.02, 10);
    FOR_ROUND_SHAPES(shape) {
        sb_move who = round_at(shape, sb_vec(0, 0.001, 0));
        run(&who, (play){1, 0, 2});
        assert_at(who.position, 2, 3, 0, CLOSE);
    }
}

Test(round, stays_on_a_ledge_and_falls_once_well_past_it) {
    add_block(sb_vec(-9, -9, -9), sb_vec(0, 0, 9));
    FOR_ROUND_SHAPES(shape) {
        sb_move who = round_at(shape, sb_vec(-0.002, 0.001, 0));
        cr_assert_eq(run(&who, (play){0, 2, 1}).airborne_ticks, 0);
        assert_at(who.position, -0.002, 0, 2, 0.002);
        run(&who, (play){0.3, 0, 1.5});
        cr_assert_lt(who.position.y, -1);
    }
}

Test(round, gains_no_ledge_well_above_its_jump) {
    add_floor(0);
    add_block(sb_vec(1, 0, -9), sb_vec(9, 1, 9));
    FOR_ROUND_SHAPES(shape) {
        sb_move who = round_at(shape, sb_vec(0, 0.001, 0));
        assert_near(run(&who, (play){4, 0, 2, .jump = 4}).highest, 0.83, 0.02);
    }
}

Test(round, tells_the_tread_that_it_stands_on_at_an_edge) {
    add_floor(0);
    begin_surface((sb_surface){"riser"});
    ADD_PROFILE({1, 0}, {1, 0.2});
    begin_surface((sb_surface){"tread"});
    ADD_PROFILE({1, 0.2}, {9, 0.2});
    sb_move who = round_at(SB_SHAPE_CAPSULE, sb_vec(0.85, 1, 0));
    const sb_move_result landed = move_by(&who, 0, -2, 0);
    cr_assert(landed.flags & SB_GROUNDED);
    const sb_contact *ground = &landed.contacts[landed.ground];
    cr_assert_eq(ground->kind, SB_CONTACT_FLOOR);
    assert_at(ground->normal, -0.6, 0.8, 0, 0.01);
    assert_at(ground->surface_normal, 0, 1, 0, 1e-9);
    assert_at(ground->point, 1, 0.2, 0, 0.001);
    cr_assert_str_eq(sb_world_surface(scene_world(), ground->triangle).object, "tread");
}

Test(round, lands_a_cylinder_whose_rim_just_reaches_the_top_edge_of_a_ramp) {
    add_triangle(sb_vec(-28, 5, 21), sb_vec(28, 5, -21), sb_vec(21, 0, 28));
    const double rim = HALF_WIDTH + SB_MARGIN_SKINS * SB_SKIN_METRES;
    for (int along = -20; along <= 20; along++) {
        for (int rounding = -20; rounding <= 20; rounding++) {
            const double in = rim + rounding * 0x1p-51;
            const sb_vec3 start = {0.6 * in + 0.8 * along, 7, 0.8 * in - 0.6 * along};
            sb_move who = round_at(SB_SHAPE_CYLINDER, start);
            move_by(&who, 0, -6, 0);
            assert_near(who.position.y, 5, CLOSE);
        }
    }
}

Test(round, is_pushed_out_by_the_shortest_way) {
    add_floor(0);
    add_block(sb_vec(1, 1.55, -9), sb_vec(9, 3, 9));
    FOR_ROUND_SHAPES(shape) {
        sb_move who = round_at(shape, sb_vec(0.92, 0.001, 0));
        cr_assert(move_by(&who, 0, 0, 0).flags & SB_PUSHED);
        assert_at(who.position, 1 - radius_at(shape, HEIGHT - 1.55), 0, 0, 0.006);
    }
}
