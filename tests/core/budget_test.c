// A row's work budget: ordinary play stays far below it, and a row that uses it up says so.
#include "tests/core/scene_builder.h"
#include "verify/crowd/crowd.h"
#include "verify/crowd/town.h"

SCENE_SUITE(budget);

#define SHAPES (SB_SHAPE_ELLIPSOID + 1)

static uint64_t work_of(const sb_world *world, const sb_move *move, sb_move_result *result) {
    sb_scratch *scratch = scene_scratch();
    scratch->work = 0;
    cr_assert_eq(sb_world_move(world, move, scratch, result), SB_OK, "%s", scratch->error.message);
    return scratch->work;
}

static void expect_within(const char *what, sb_shape shape, uint64_t work, double percent) {
    const double used = 100.0 * (double)work / SB_WORK_BUDGET;
    cr_expect_leq(used, percent, "%s, shape %d: %.1f%% of the budget", what, shape, used);
}

static uint64_t costliest_of_crowd(const sb_mesh *mesh, const sb_world *world, sb_shape shape,
                                   sb_crowd_options options, int ticks) {
    sb_crowd *crowd = NULL;
    cr_assert_eq(sb_crowd_create(mesh, world, &options, &crowd, NULL), SB_OK);
    sb_move move = sb_default_move(world);
    move.shape = shape;
    uint64_t most = 0;
    for (size_t i = 0; i < options.characters * (size_t)ticks; i++) {
        sb_move_result result;
        sb_crowd_plan(crowd, i % options.characters, &move);
        const uint64_t work = work_of(world, &move, &result);
        most = work > most ? work : most;
        sb_crowd_apply(crowd, i % options.characters, result.position, result.flags & SB_GROUNDED);
    }
    sb_crowd_destroy(crowd);
    return most;
}

Test(budget, is_far_beyond_a_crowd_in_a_town) {
    sb_town *town = NULL;
    sb_world *world = NULL;
    cr_assert_eq(sb_town_create(20000, &town, NULL), SB_OK);
    const sb_mesh mesh = sb_town_mesh(town);
    const sb_world_options options = sb_default_world_options();
    cr_assert_eq(sb_world_create(&mesh, &options, &world, NULL), SB_OK);
    for (sb_shape shape = 0; shape < SHAPES; shape++) {
        expect_within("standard", shape,
                      costliest_of_crowd(&mesh, world, shape, (sb_crowd_options){100, 1}, 150), 5);
        expect_within(
            "rough", shape,
            costliest_of_crowd(&mesh, world, shape, (sb_crowd_options){100, 1, true}, 150), 10);
    }
    sb_world_destroy(world);
    sb_town_destroy(town);
}

static double swell(double x, double z) {
    return 0.1 * sin(1.5 * x) * sin(1.5 * z);
}

/// A yard with a thousand triangles under a person, and one who stands in the middle.
static sb_move on_dense_ground(sb_shape shape) {
    if (scene_mesh().triangle_count == 0) {
        add_terrain(swell, 6, 224);
    }
    sb_move who = character_at(0.3, 0.5, 0.4);
    who.half_extents = sb_crowd_half_extents;
    who.shape = shape;
    who.delta = sb_vec(0, -1, 0);
    sb_move_result result;
    work_of(scene_world(), &who, &result);
    cr_assert_eq(result.flags, SB_GROUNDED);
    who.position = result.position;
    return who;
}

Test(budget, is_far_beyond_a_run_on_dense_ground) {
    for (sb_shape shape = 0; shape < SHAPES; shape++) {
        sb_move who = on_dense_ground(shape);
        uint64_t most = 0;
        for (int tick = 0; tick < 120; tick++) {
            sb_move_result result;
            who.delta = sb_vec(0.08 * cos(tick / 10.0), -0.003, 0.08 * sin(tick / 10.0));
            const uint64_t work = work_of(scene_world(), &who, &result);
            most = work > most ? work : most;
            who.position = result.position;
        }
        expect_within("run", shape, most, 5);
    }
}

Test(budget, allows_64_inputs_on_dense_ground) {
    sb_input inputs[SB_MAX_INPUTS];
    for (int i = 0; i < SB_MAX_INPUTS; i++) {
        inputs[i] = (sb_input){{5 * cos(i / 10.0), 0, 5 * sin(i / 10.0)}};
    }
    for (sb_shape shape = 0; shape < SHAPES; shape++) {
        sb_move who = on_dense_ground(shape);
        who.dt = 1.0 / 60;
        who.inputs = inputs;
        who.input_count = SB_MAX_INPUTS;
        sb_move_result result;
        expect_within("inputs", shape, work_of(scene_world(), &who, &result), 75);
    }
}

Test(budget, allows_a_push_out_of_dense_ground) {
    for (sb_shape shape = 0; shape < SHAPES; shape++) {
        sb_move who = on_dense_ground(shape);
        who.position.y -= 0.3;
        sb_move_result result;
        expect_within("push", shape, work_of(scene_world(), &who, &result), 75);
        cr_expect_eq(result.flags, SB_GROUNDED | SB_PUSHED);
    }
}

Test(budget, allows_lying_down_on_dense_ground) {
    for (sb_shape shape = 0; shape < SHAPES; shape++) {
        sb_move who = on_dense_ground(shape);
        who.resize = sb_vec(0.6, shape == SB_SHAPE_CAPSULE ? 0.6 : 0.25, 0.6);
        sb_move_result result;
        expect_within("resize", shape, work_of(scene_world(), &who, &result), 50);
        cr_expect_eq(result.flags & ~SB_RESIZED, SB_GROUNDED);
    }
}

static double hills(double x, double z) {
    return 8 * sin(x / 40) * cos(z / 50);
}

Test(budget, allows_a_walk_of_a_kilometre_over_hills) {
    add_terrain(hills, 1100, 275);
    for (sb_shape shape = 0; shape < SHAPES; shape++) {
        sb_move who = character_at(-500, 9, 3);
        who.shape = shape;
        who.position = move_by(&who, 0, -20, 0).position;
        who.delta = sb_vec(1000, -1, 0);
        sb_move_result result;
        expect_within("kilometre", shape, work_of(scene_world(), &who, &result), 50);
        assert_near(result.position.x, 500, CLOSE);
    }
}

// Past the budget

/// Copies of one slope. The bounds of every one meet a body at the origin, which is above them.
static void add_heap(void) {
    for (int i = 0; i < SB_WORK_BUDGET / 4; i++) {
        add_triangle(sb_vec(-9, -9, -9), sb_vec(9, 7, -9), sb_vec(0, -1, 9));
    }
}

static void expect_refused(sb_status status) {
    cr_expect_eq(status, SB_BAD_REQUEST);
    cr_expect_not_null(strstr(sb_scratch_error(scene_scratch()), "work budget"));
    cr_expect_lt(scene_scratch()->work, SB_WORK_BUDGET + SB_WORK_BUDGET / 4);
    scene_scratch()->work = 0;
}

Test(budget, a_row_that_cannot_be_answered_within_it_says_so) {
    add_heap();
    const sb_world *world = scene_world();
    sb_scratch *scratch = scene_scratch();
    const sb_vec3 at = {0, -0.5, 0};
    const sb_vec3 half = {1, 1, 1};
    sb_hit hit;
    expect_refused(sb_world_place(world, &(sb_place){at, half, 9}, scratch, &hit));
    expect_refused(sb_world_overlap_hit(world, &(sb_overlap){at, half}, scratch, &hit));
    const sb_sweep fall = {{0, 3, 0}, half, {0, -9, 0}, .shape = SB_SHAPE_CYLINDER};
    expect_refused(sb_world_sweep(world, &fall, scratch, &hit));
    sb_spawn spawn = sb_default_spawn(world);
    spawn.half_extents = half;
    spawn.max_slope = 0;
    expect_refused(sb_world_spawn(world, &spawn, scratch, &hit));

    sb_move who = character_at(0, -1.5, 0);
    sb_move_result result;
    cr_expect_lt(work_of(world, &who, &result), SB_WORK_BUDGET + SB_WORK_BUDGET / 4);
    cr_expect_eq(result.flags, SB_STUCK | SB_CUT_SHORT);
    assert_at(result.position, 0, -1.5, 0, 0);
}

Test(budget, a_sweep_that_runs_out_moves_a_body_nowhere) {
    add_heap();
    sb_move who = character_at(0, 20, 0);
    who.shape = SB_SHAPE_CYLINDER;
    who.delta = sb_vec(0, -40, 0);
    sb_move_result result;
    cr_expect_lt(work_of(scene_world(), &who, &result), SB_WORK_BUDGET + SB_WORK_BUDGET / 4);
    cr_expect_eq(result.flags, SB_CUT_SHORT);
    assert_at(result.position, 0, 20, 0, 0);
}

Test(budget, runs_out_at_the_same_place_in_every_fast_kernel) {
    for (sb_shape shape = 0; shape < SHAPES; shape++) {
        sb_move who = on_dense_ground(shape);
        sb_vec3 legs[SB_MAX_LEGS];
        for (int i = 0; i < SB_MAX_LEGS; i++) {
            legs[i] = sb_vec(i % 2 ? -2 : 2, -0.1, 0);
        }
        who.half_extents = sb_splat(0.01);
        who.legs = legs;
        who.leg_count = SB_MAX_LEGS;
        const sb_mesh mesh = scene_mesh();
        sb_world_options options = sb_default_world_options();
        options.kernel = "scalar";
        sb_world *scalar = NULL;
        cr_assert_eq(sb_world_create(&mesh, &options, &scalar, NULL), SB_OK);
        sb_move_result fast;
        sb_move_result slow;
        cr_expect_eq(work_of(scene_world(), &who, &fast), work_of(scalar, &who, &slow));
        cr_expect_eq(fast.flags, SB_GROUNDED | SB_CUT_SHORT);
        assert_at(slow.position, fast.position.x, fast.position.y, fast.position.z, 0);
        sb_world_destroy(scalar);
    }
}
