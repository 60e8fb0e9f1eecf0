#include "tests/core/scene_builder.h"
#include "tests/trouble/dice.h"

static sb_dynamics *dynamics;

static void clear_ride(void) {
    sb_dynamics_destroy(dynamics);
    dynamics = NULL;
    clear_scene();
}

TestSuite(ride, .fini = clear_ride, .timeout = 120);

#define FOR_EACH_SHAPE(shape)                                                                      \
    for (sb_shape shape = SB_SHAPE_BOX; (shape) <= SB_SHAPE_ELLIPSOID; (shape)++)

static void add_part(const char *name, sb_vec3 low, sb_vec3 high) {
    begin_surface((sb_surface){.object = name, .layers = 1});
    add_block(low, high);
    begin_surface((sb_surface){.object = "level", .layers = 1});
}

static void add_deck(void) {
    add_part("deck", sb_vec(-3, -0.1, -3), sb_vec(3, 0, 3));
}

/// A thin wall at x = -1, over a floor.
static void add_pusher(void) {
    add_part("pusher", sb_vec(-1.01, -5, -9), sb_vec(-1, 9, 9));
    add_floor(0);
}

static sb_pose pose_of(const char *name) {
    sb_pose pose = sb_default_pose(scene_world());
    pose.object = sb_world_find_object(scene_world(), name, strlen(name));
    pose.from_rotation = pose.rotation;
    pose.moving = true;
    return pose;
}

static sb_pose sliding(const char *name, double x, double y, double z) {
    sb_pose pose = pose_of(name);
    pose.translation = sb_vec(x, y, z);
    return pose;
}

static sb_quaternion turn(sb_vec3 axis, double degrees) {
    const sb_vec3 part = sb_scale(sb_normalise(axis), sin(degrees * M_PI / 360));
    return (sb_quaternion){part.x, part.y, part.z, cos(degrees * M_PI / 360)};
}

static void set_poses(sb_move *who, const sb_pose *poses, size_t count) {
    sb_dynamics_destroy(dynamics);
    cr_assert_eq(sb_dynamics_create(scene_world(), NULL, 0, poses, count, &dynamics, NULL), SB_OK);
    who->filter.dynamics = dynamics;
}

/// One idle tick, which is audited.
static sb_move_result ride(sb_move *who, sb_pose pose) {
    set_poses(who, &pose, 1);
    return move_by(who, 0, -0.003, 0);
}

static sb_move rider_at(double x, double z, sb_shape shape) {
    sb_move who = character_at(x, SB_SKIN_METRES, z);
    who.shape = shape;
    return who;
}

Test(ride, a_carry_costs_the_same_at_any_speed) {
    add_deck();
    FOR_EACH_SHAPE(shape) {
        for (int power = -12; power <= 12; power += 4) {
            const double far = ldexp(1, power);
            sb_move who = rider_at(1, 1, shape);
            const uint64_t before = scene_scratch()->work;
            const sb_move_result result = ride(&who, sliding("deck", far, -far, far / 2));
            assert_at(result.carried, far, -far, far / 2, 1e-9);
            cr_assert_eq(result.flags, SB_GROUNDED);
            cr_assert_eq(result.carrier.kind, SB_REF_POSE);
            cr_assert_lt(scene_scratch()->work - before, 5000);
        }
    }
}

Test(ride, a_turntable_takes_its_rider_round_a_post_and_not_through_it) {
    add_deck();
    add_block(sb_vec(-0.5, 0.2, 0.2), sb_vec(0.5, 3, 1));
    FOR_EACH_SHAPE(shape) {
        sb_move who = rider_at(2, 0, shape);
        sb_pose pose = pose_of("deck");
        pose.rotation = turn(sb_vec(0, 1, 0), -170);
        assert_at(ride(&who, pose).position, -1.9696, 0, 0.3473, CLOSE);
    }
}

Test(ride, a_body_on_two_floors_goes_with_the_one_under_its_axis) {
    add_deck();
    add_block(sb_vec(3, -1, -9), sb_vec(9, 0, 9));
    sb_move on_deck = rider_at(2.95, 0, SB_SHAPE_BOX);
    sb_move on_quay = rider_at(3.05, 0, SB_SHAPE_BOX);
    assert_at(ride(&on_deck, sliding("deck", 0, 0, 1)).carried, 0, 0, 1, 1e-9);
    assert_at(ride(&on_quay, sliding("deck", 0, 0, 1)).carried, 0, 0, 0, 0);
}

Test(ride, a_cabin_of_two_poses_holds_one_who_leans_on_its_door) {
    add_deck();
    add_part("door", sb_vec(HALF_WIDTH + 0.001, 0, -3), sb_vec(0.4, 2, 3));
    add_part("lid", sb_vec(-3, HEIGHT + 0.002, -3), sb_vec(3, 2, 3));
    const sb_pose poses[] = {sliding("deck", 5, 7, 0), sliding("door", 5, 7, 0),
                             sliding("lid", 5, 7, 0)};
    sb_move who = rider_at(0, 0, SB_SHAPE_BOX);
    set_poses(&who, poses, 3);
    const sb_move_result result = move_by(&who, 0, -0.003, 0);
    assert_at(result.carried, 5, 7, 0, 1e-9);
    cr_assert_eq(result.flags, SB_GROUNDED);
}

Test(ride, a_push_climbs_the_stairs_in_one_tick) {
    add_pusher();
    add_stairs(0.2, 0.3, 5);
    FOR_EACH_SHAPE(shape) {
        sb_move who = rider_at(0, 0, shape);
        const sb_move_result result = ride(&who, sliding("pusher", 4, 0, 0));
        assert_at(result.position, 3 + HALF_WIDTH, 1, 0, CLOSE);
        cr_assert_eq(result.flags, SB_GROUNDED);
        cr_assert_eq(result.carrier.kind, SB_REF_NONE);
        assert_near(result.stepped, 0, CLOSE);
    }
}

Test(ride, a_push_takes_a_rider_over_a_kerb_of_its_own_deck) {
    begin_surface((sb_surface){.object = "deck", .layers = 1});
    add_block(sb_vec(1, 0, -3), sb_vec(3, 0.3, 3));
    add_deck();
    add_part("pusher", sb_vec(-1.01, -5, -9), sb_vec(-1, 9, 9));
    const sb_pose poses[] = {sliding("deck", 0, 1, 2), sliding("pusher", 3, 0, 0)};
    FOR_EACH_SHAPE(shape) {
        sb_move who = rider_at(0, 0, shape);
        set_poses(&who, poses, 2);
        assert_at(move_by(&who, 0, -0.003, 0).position, 2 + HALF_WIDTH, 1.3, 2, CLOSE);
    }
}

Test(ride, a_fast_pusher_that_catches_a_shoulder_takes_the_body_along) {
    add_pusher();
    sb_move who = rider_at(0, 9 + HALF_WIDTH - 0.01, SB_SHAPE_BOX);
    assert_at(ride(&who, sliding("pusher", 21, 0, 0)).carried, 20 + HALF_WIDTH, 0, 0, CLOSE);
}

Test(ride, a_push_slides_along_a_slanting_wall) {
    add_pusher();
    add_wall(0, -3, 8, 5);
    FOR_EACH_SHAPE(shape) {
        sb_move who = rider_at(0, 0, shape);
        const sb_move_result result = ride(&who, sliding("pusher", 6, 0, 0));
        cr_assert_not(result.flags & SB_CRUSHED);
        assert_at(result.position, 5.25, 0, 2.25 + (shape ? M_SQRT2 : 2) * HALF_WIDTH, 2 * CLOSE);
    }
}

Test(ride, a_cliff_is_not_climbed_by_being_pushed) {
    add_pusher();
    ADD_PROFILE({1, 0}, {3, 6});
    FOR_EACH_SHAPE(shape) {
        sb_move who = rider_at(0, 0, shape);
        const sb_move_result result = ride(&who, sliding("pusher", 3, 0, 0));
        cr_assert_eq(result.flags, SB_CRUSHED);
        assert_near(result.position.y, 0, CLOSE);
    }
}

Test(ride, two_doors_crush_between_them) {
    add_pusher();
    sb_pose poses[] = {sliding("pusher", 3, 0, 0), sliding("pusher", -1, 0, 0)};
    poses[1].from_translation.x = 2;
    FOR_EACH_SHAPE(shape) {
        sb_move who = rider_at(0.3, 0, shape);
        set_poses(&who, poses, 2);
        const sb_move_result result = move_by(&who, 0, -0.003, 0);
        cr_assert_eq(result.flags, SB_CRUSHED);
        assert_at(result.position, 0, 0, 0, 0.25);
    }
}

Test(ride, a_press_that_goes_on_keeps_crushing_and_lets_go_as_it_rises) {
    add_part("press", sb_vec(-1, 2, -1), sb_vec(1, 3, 1));
    add_floor(0);
    FOR_EACH_SHAPE(shape) {
        sb_move who = rider_at(0, 0, shape);
        sb_pose pose = pose_of("press");
        for (int tick = 1; tick <= 10; tick++) {
            pose.from_translation = pose.translation;
            pose.translation.y = tick < 10 ? -0.045 * tick : 0;
            const sb_move_result result = ride(&who, pose);
            cr_assert_eq(result.flags, tick < 7 || tick == 10 ? SB_GROUNDED : SB_CRUSHED);
            assert_at(result.position, 0, 0, 0, CLOSE);
        }
    }
}

Test(ride, a_body_that_starts_sunk_in_its_lift_is_pushed_out_and_carried) {
    add_deck();
    sb_move who = character_at(0, -0.05, 0);
    const sb_move_result result = ride(&who, sliding("deck", 1, 2, 0));
    cr_assert_eq(result.flags, SB_GROUNDED | SB_PUSHED);
    assert_at(result.carried, 1, 2, 0, 1e-9);
}

Test(ride, triggers_lie_along_the_arc_and_not_the_chord) {
    add_deck();
    begin_surface((sb_surface){.object = "on arc", .layers = 1, .trigger = true});
    add_block(sb_vec(-0.1, 0, 1.9), sb_vec(0.1, 1, 2.1));
    begin_surface((sb_surface){.object = "on chord", .layers = 1, .trigger = true});
    add_block(sb_vec(-0.1, 0, -0.5), sb_vec(0.1, 1, 0.5));
    sb_move who = rider_at(2, 0, SB_SHAPE_BOX);
    who.triggers = true;
    sb_pose pose = pose_of("deck");
    pose.rotation = turn(sb_vec(0, 1, 0), -170);
    sb_move_result result = ride(&who, pose);
    cr_assert_eq(result.trigger_count, 1);
    cr_assert_eq(result.triggers[0].object, pose_of("on arc").object);

    who.position = sb_vec(2, SB_SKIN_METRES, 0);
    result = ride(&who, sliding("deck", -4, 0, 0));
    cr_assert_eq(result.trigger_count, 1);
    cr_assert_eq(result.triggers[0].object, pose_of("on chord").object);
}

Test(ride, a_blade_a_kilometre_long_stays_within_the_budget) {
    add_part("blade", sb_vec(-0.01, -1, 0), sb_vec(0.01, 3, 1000));
    sb_pose pose = pose_of("blade");
    pose.rotation = turn(sb_vec(0, 1, 0), 179);
    sb_move who = character_at(900, 0, 0);
    set_poses(&who, &pose, 1);
    sb_move_result result;
    cr_assert_eq(sb_world_move(scene_world(), &who, scene_scratch(), &result), SB_OK);
    cr_assert_gt(sb_length(result.carried), 100);
    cr_assert_lt(scene_scratch()->work, SB_WORK_BUDGET + 10000);

    const uint64_t before = scene_scratch()->work;
    who.position = sb_vec(710, 0, 710);
    cr_assert_eq(sb_world_move(scene_world(), &who, scene_scratch(), &result), SB_OK);
    assert_at(result.carried, 0, 0, 0, 0);
    cr_assert_lt(scene_scratch()->work - before, 100000);
}

static uint64_t work_of(const sb_move *who, sb_move_result *result) {
    const uint64_t before = scene_scratch()->work;
    cr_assert_eq(sb_world_move(scene_world(), who, scene_scratch(), result), SB_OK, "%s",
                 sb_scratch_error(scene_scratch()));
    return scene_scratch()->work - before;
}

Test(ride, shares_one_budget_with_a_resize_legs_and_triggers) {
    enum { OVERRUN = SB_WORK_BUDGET / 64 };
    add_part("pusher", sb_vec(-1.01, -5, -9), sb_vec(-1, 9, 9));
    // Every sweep must test all these copies of a gentle ramp.
    for (int i = 0; i < 500; i++) {
        add_triangle(sb_vec(-90, -0.9, -90), sb_vec(0, 0.9, 90), sb_vec(90, -0.9, -90));
    }
    begin_surface((sb_surface){.object = "pool", .layers = 1, .trigger = true});
    add_block(sb_vec(1, -1, -1), sb_vec(2, 1, 1));
    sb_move who = rider_at(0, 0, SB_SHAPE_BOX);
    who.position.y += 0.01 * HALF_WIDTH;
    const sb_pose pose = sliding("pusher", 3, 0, 0);
    set_poses(&who, &pose, 1);
    sb_move_result result;
    const uint64_t ride_work = work_of(&who, &result);
    who.resize = sb_vec(1, who.half_extents.y, 1);
    const uint64_t resize_work = work_of(&who, &result) - ride_work;
    cr_assert(ride_work > OVERRUN && resize_work > OVERRUN && !(result.flags & SB_CUT_SHORT));

    sb_vec3 legs[SB_MAX_LEGS];
    for (int i = 0; i < SB_MAX_LEGS; i++) {
        legs[i] = sb_vec(0, -0.003, i % 2 ? -8 : 8);
    }
    who.legs = legs;
    who.leg_count = SB_MAX_LEGS;
    who.triggers = true;
    const uint64_t work = work_of(&who, &result);
    cr_assert(work > SB_WORK_BUDGET && work < SB_WORK_BUDGET + OVERRUN);
    cr_assert(result.flags & SB_CUT_SHORT);
    cr_assert_gt(result.carried.x, 2);
    cr_assert_eq(result.trigger_count, 1);
    cr_assert_eq(result.leg_count, SB_MAX_LEGS);
}

static void advance_at_random(sb_dice *dice, sb_pose *pose, double speed) {
    pose->from_translation = pose->translation;
    pose->from_rotation = pose->rotation;
    const sb_vec3 way = sb_sub(sb_roll_vector(dice, 3), pose->translation);
    pose->translation = sb_along(pose->translation, way, speed);
    const sb_quaternion old = pose->rotation;
    const sb_vec3 change = sb_roll_vector(dice, speed);
    const double tilt = sb_one_in(dice, 2) ? 0.3 : 0;
    pose->rotation =
        (sb_quaternion){old.x + tilt * change.x, old.y + change.y, old.z + tilt * change.z, old.w};
}

Test(ride, nobody_passes_through_parts_that_move_at_random) {
    add_deck();
    add_part("door", sb_vec(-0.02, -2, 0), sb_vec(0.02, 2, 4));
    add_part("crate", sb_vec(1, -1, 1), sb_vec(2, 0.5, 2));
    add_floor(-1);
    ADD_PROFILE({2, -1}, {2, -0.8}, {3, -0.8}, {5, 0}, {5, 9});
    add_wall(-4, -9, -3, 9);
    add_block(sb_vec(-3, 2, -3), sb_vec(0, 2.1, 0));
    unsigned carried = 0;
    unsigned crushed = 0;
    for (uint64_t seed = 1; seed <= 120; seed++) {
        sb_dice dice = {{seed}};
        sb_pose poses[] = {pose_of("deck"), pose_of("door"), pose_of("crate"), pose_of("door")};
        poses[3].translation.x = 2.5;
        sb_move who = rider_at(-1, 1, (sb_shape)(seed % 4));
        who.mode = sb_one_in(&dice, 5) ? SB_MODE_FLY : SB_MODE_WALK;
        const double speed = sb_roll_scale(&dice, -6, 0);
        for (int tick = 0; tick < 30; tick++) {
            for (size_t i = 0; i < 4; i++) {
                advance_at_random(&dice, &poses[i], speed);
            }
            set_poses(&who, poses, 4);
            const sb_vec3 walk = sb_roll_vector(&dice, 0.1);
            const sb_move_result result = move_by(&who, walk.x, -0.1, walk.z);
            cr_assert_not(result.flags & SB_CUT_SHORT, "seed %d", (int)seed);
            carried += result.carrier.kind == SB_REF_POSE;
            crushed += (result.flags & SB_CRUSHED) != 0;
        }
    }
    cr_assert(carried > 600 && crushed > 12, "%u carried and %u crushed", carried, crushed);
}
