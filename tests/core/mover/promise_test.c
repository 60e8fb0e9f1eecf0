#include <criterion/criterion.h>

#include "core/math/hash.h"
#include "tests/promises/promises.h"

static void assert_kept(const char *kernel, uint64_t scenes, sb_shape shape) {
    sb_promise_check check = {.kernel = kernel};
    bool kept = sb_trouble_seek(
        &(sb_trouble_search){sb_keeps_promises, &check, scenes, 30, .shape = shape});
    sb_promise_check_release(&check);
    cr_assert(kept);
}

Test(promises, hold_on_the_fast_kernels) {
    assert_kept(NULL, 400, SB_SHAPE_BOX);
}

Test(promises, hold_for_cylinders_on_the_fast_kernels) {
    assert_kept(NULL, 150, SB_SHAPE_CYLINDER);
}

Test(promises, hold_for_capsules_on_the_fast_kernels) {
    assert_kept(NULL, 150, SB_SHAPE_CAPSULE);
}

Test(promises, hold_for_ellipsoids_on_the_fast_kernels) {
    assert_kept(NULL, 150, SB_SHAPE_ELLIPSOID);
}

static void expect_kept_by_row(uint64_t seed, uint64_t index, sb_shape shape) {
    sb_promise_check check = {0};
    sb_test_scene scene;
    sb_trouble_scene(&scene, seed);
    const sb_move row = sb_trouble_row(&scene, seed, index, shape);
    const char *breach = sb_keeps_promises(&check, &scene, &row);
    sb_promise_check_release(&check);
    cr_expect_null(breach, "%s", breach);
}

Test(promises, hold_for_a_sphere_that_walks_along_a_sliver) {
    expect_kept_by_row(628, 15, SB_SHAPE_ELLIPSOID);
}

Test(promises, hold_for_a_flat_ellipsoid_that_is_balanced_on_a_point) {
    expect_kept_by_row(2270, 27, SB_SHAPE_ELLIPSOID);
}

Test(promises, hold_for_a_cylinder_that_is_wedged_for_many_strides) {
    expect_kept_by_row(601, 16, SB_SHAPE_CYLINDER);
}

Test(promises, a_long_walk_that_is_held_fast_is_not_cut_short) {
    sb_test_scene scene;
    sb_scenery(&scene, 142);
    sb_world *world = sb_test_scene_world(&scene, NULL);
    sb_scratch *scratch = sb_scratch_create();
    sb_move row = sb_scenery_walker(&scene, 142, 6, SB_SHAPE_CAPSULE);
    const sb_vec3 deltas[] = {{0, -9, 0}, sb_scale(sb_normalise(sb_flat(row.delta)), 30)};
    sb_move_result result;
    for (int i = 0; i < 2; i++) {
        row.delta = deltas[i];
        cr_assert_eq(sb_world_move(world, &row, scratch, &result), SB_OK);
        row.position = result.position;
    }
    cr_expect_eq(result.flags & (SB_TOUCHED_WALL | SB_CUT_SHORT), SB_TOUCHED_WALL);
    sb_scratch_destroy(scratch);
    sb_world_destroy(world);
}

Test(promises, hold_on_tubes) {
    assert_kept("tubes", 60, SB_SHAPE_BOX);
    assert_kept("tubes", 15, SB_SHAPE_CAPSULE);
    assert_kept("tubes", 15, SB_SHAPE_ELLIPSOID);
}

Test(promises, hold_on_bisect) {
    assert_kept("bisect", 20, SB_SHAPE_BOX);
    for (sb_shape shape = SB_SHAPE_CYLINDER; shape <= SB_SHAPE_ELLIPSOID; shape++) {
        assert_kept("bisect", 5, shape);
    }
}

static void assert_right(uint64_t scenes, sb_shape shape) {
    sb_promise_check check = {0};
    bool right = sb_trouble_seek(
        &(sb_trouble_search){sb_walks_rightly, &check, scenes, 6, NULL, true, shape});
    sb_promise_check_release(&check);
    cr_assert(right);
}

Test(promises, walks_are_right_among_buildings_streets_and_furniture) {
    assert_right(90, SB_SHAPE_BOX);
}

Test(promises, walks_of_cylinders_are_right) {
    assert_right(45, SB_SHAPE_CYLINDER);
}

Test(promises, walks_of_capsules_are_right) {
    assert_right(45, SB_SHAPE_CAPSULE);
}

Test(promises, walks_of_ellipsoids_are_right) {
    assert_right(45, SB_SHAPE_ELLIPSOID);
}

/// Scatters bodies of about the row's size around it, some of them over it.
static const char *keeps_promises_among_bodies(void *context, const sb_test_scene *scene,
                                               const sb_move *row) {
    sb_body bodies[6];
    sb_random random = {sb_hash_number(0, row->position.x)};
    const double size = sb_largest(row->half_extents);
    for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++) {
        double numbers[6];
        for (int k = 0; k < 6; k++) {
            numbers[k] = sb_random_between(&random, -size, size);
        }
        const sb_vec3 half = sb_abs(sb_vec(numbers[0], numbers[1], numbers[2]));
        bodies[i] =
            (sb_body){sb_along(row->position, sb_vec(numbers[3], numbers[4], numbers[5]), 3),
                      sb_trouble_fit(sb_highest(half, sb_splat(0.002)), (sb_shape)(i % 4)),
                      (sb_shape)(i % 4)};
    }
    const char *breach = sb_keeps_promises(context, scene, row);
    return breach ? breach : sb_keeps_promises_among(context, row, bodies, 6);
}

Test(promises, hold_among_bodies) {
    for (sb_shape shape = SB_SHAPE_BOX; shape <= SB_SHAPE_ELLIPSOID; shape++) {
        sb_promise_check check = {0};
        bool kept = sb_trouble_seek(
            &(sb_trouble_search){keeps_promises_among_bodies, &check, 40, 10, .shape = shape});
        sb_promise_check_release(&check);
        cr_assert(kept);
    }
}
