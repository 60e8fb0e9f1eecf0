// What every kernel must do, on scenes whose answers can be worked out by hand.
#include <criterion/criterion.h>

#include "core/mover/move.h"
#include "tests/core/collide/probe.h"

static const sb_collider CUBE = {{0, 0, 0}, {1, 1, 1}};

/// `turn` is how far off the normal may be.
static void expect_hit_by(sb_collider body, double turn, sb_triangle triangle, sb_vec3 motion,
                          double fraction, sb_vec3 normal) {
    for (size_t k = 0; sb_kernel_name(k); k++) {
        const char *name = sb_kernel_name(k);
        sb_probe probe = sb_probe_open(&(sb_test_scene){.count = 1, .triangles = {triangle}}, name);
        sb_answer answer = sb_probe_sweep(probe, body, motion);
        cr_expect(answer.fraction == fraction || fabs(answer.fraction - fraction) < 1e-8,
                  "%s hits at %.12g", name, answer.fraction);
        cr_expect(sb_length(sb_sub(answer.normal, sb_normalise(normal))) < turn,
                  "%s gives %g %g %g", name, answer.normal.x, answer.normal.y, answer.normal.z);
        sb_probe_close(probe);
    }
}

static void expect_hit(sb_triangle triangle, sb_vec3 motion, double fraction, sb_vec3 normal) {
    expect_hit_by(CUBE, 1e-12, triangle, motion, fraction, normal);
}

/// A body of radius 5 and height 20. Conservative advancement stops within 2^-32 radii of the hit,
/// and its last plane may be turned by the square root of that.
static void expect_round_hit(sb_shape shape, sb_triangle triangle, sb_vec3 motion, double fraction,
                             sb_vec3 normal) {
    expect_hit_by((sb_collider){{0, 0, 0}, {5, 10, 5}, shape}, 0x1p-15, triangle, motion, fraction,
                  normal);
}

Test(round_body, meets_a_face_with_its_furthest_point) {
    const sb_triangle slope = {{{-40, -55, -90}, {-40, -55, 90}, {80, 35, 0}}};
    // The slope's plane is 20 from the start.
    const sb_vec3 normal = {-0.6, 0.8, 0};
    const sb_vec3 motion = sb_scale(normal, -20);
    expect_round_hit(SB_SHAPE_CYLINDER, slope, motion, (20 - 11) / 20.0, normal);
    expect_round_hit(SB_SHAPE_CAPSULE, slope, motion, (20 - 9) / 20.0, normal);
    expect_round_hit(SB_SHAPE_ELLIPSOID, slope, motion, (20 - sqrt(73)) / 20, normal);
}

Test(round_body, meets_an_edge_with_its_own_normal) {
    const sb_triangle tread = {{{10, -8, -30}, {10, -8, 30}, {40, -8, 0}}};
    const sb_vec3 motion = {10, 0, 0};
    expect_round_hit(SB_SHAPE_CYLINDER, tread, motion, 0.5, sb_vec(-1, 0, 0));
    expect_round_hit(SB_SHAPE_CAPSULE, tread, motion, 0.6, sb_vec(-4, 3, 0));
    expect_round_hit(SB_SHAPE_ELLIPSOID, tread, motion, 0.7, sb_vec(-3, 2, 0));
}

Test(round_body, glances_off_a_corner_and_passes_one_that_only_its_box_meets) {
    const sb_triangle spike = {{{10, 0, 3}, {30, 1, 9}, {30, -1, 9}}};
    for (sb_shape shape = SB_SHAPE_CYLINDER; shape <= SB_SHAPE_ELLIPSOID; shape++) {
        expect_round_hit(shape, spike, sb_vec(12, 0, 0), 0.5, sb_vec(-4, 0, -3));
        expect_round_hit(shape, spike, sb_vec(5.5, 0, 0), INFINITY, sb_splat(0));
    }
}

Test(round_body, overlaps_a_face_that_cuts_it_far_from_every_edge) {
    const sb_triangle floor = {{{-90, 0, -90}, {-90, 0, 90}, {90, 0, 0}}};
    for (sb_shape shape = SB_SHAPE_CYLINDER; shape <= SB_SHAPE_ELLIPSOID; shape++) {
        const sb_collider pole = {{0, 1, 0}, {1, 10, 1}, shape};
        expect_hit_by(pole, 1e-12, floor, sb_vec(1, 0, 0), 0, sb_splat(0));
    }
}

Test(round_body, passes_the_height_of_a_corner_that_is_far_to_its_side) {
    const sb_triangle gable = {{{0, -40, 0}, {40, -40, 0}, {40, -12, 0}}};
    expect_round_hit(SB_SHAPE_CYLINDER, gable, sb_vec(0, -7, 0), INFINITY, sb_splat(0));
}

Test(slide_plane, is_the_triangles_own_when_the_box_hits_its_inside) {
    expect_hit((sb_triangle){{{25, -10, -10}, {-15, 30, -10}, {-15, -10, 30}}}, sb_vec(4, 0, 0),
               0.5, sb_vec(-1, -1, -1));
}

Test(slide_plane, holds_both_edges_when_the_box_hits_an_edge) {
    expect_hit((sb_triangle){{{0, -0.5, 4}, {8, 0.5, -4}, {9, 3, 9}}}, sb_vec(4, 0, 0), 0.5,
               sb_vec(-1, 0, -1));
}

Test(slide_plane, is_the_face_of_the_box_when_it_hits_a_corner) {
    expect_hit((sb_triangle){{{3, 0.5, 0}, {9, 2, 1}, {8, -1, 3}}}, sb_vec(4, 0.5, 0), 0.5,
               sb_vec(-1, 0, 0));
}

Test(first_hit, is_the_smallest_fraction_and_not_the_smallest_distance) {
    // The bottom face is 1/64 from one corner, and the front face 2 from another.
    expect_hit((sb_triangle){{{3, 0, 0}, {7, -1.015625, 0}, {7, -1.015625, 0.5}}},
               sb_vec(8, -0.02, 0), 0.25, sb_vec(-1, 0, 0));
}

Test(first_hit, finds_a_corner_that_neither_end_of_the_move_touches) {
    expect_hit((sb_triangle){{{5, 0, 3.0009765625}, {9, 0, 0}, {9, 0.5, 0}}}, sb_vec(8, 0, 8), 0.5,
               sb_vec(-1, 0, 0));
}

Test(first_hit, is_not_what_only_the_enclosing_box_holds) {
    expect_hit((sb_triangle){{{5, 0, 2.9990234375}, {9, 0, 0}, {9, 0.5, 0}}}, sb_vec(8, 0, 8),
               INFINITY, sb_splat(0));
}

Test(first_hit, is_not_upset_by_a_tiny_component_of_the_motion) {
    const double tiny[] = {5e-7, 1e-15, 1e-40, 5e-324};
    for (size_t i = 0; i < sizeof tiny / sizeof *tiny; i++) {
        expect_hit((sb_triangle){{{501, -9, -9}, {501, 9, -9}, {501, 0, 9}}},
                   sb_vec(1000, -tiny[i], tiny[i]), 0.5, sb_vec(-1, 0, 0));
    }
}

Test(first_hit, can_be_the_work_of_a_tiny_component) {
    sb_test_scene scene = {0};
    sb_scene_add_quad(&scene, sb_vec(-9, 0, -9), sb_vec(18, 0, 0), sb_vec(0, 0, 18));
    for (size_t k = 0; sb_kernel_name(k); k++) {
        const char *name = sb_kernel_name(k);
        sb_probe probe = sb_probe_open(&scene, name);
        sb_collider box = {{0, 1 + 2.5e-7, 0}, CUBE.half};
        sb_answer answer = sb_probe_sweep(probe, box, sb_vec(4, -5e-7, 0));
        cr_expect(fabs(answer.fraction - 0.5) < 0.01 && answer.normal.y == 1, "%s", name);
        sb_probe_close(probe);
    }
}

Test(first_hit, goes_to_the_lower_index_on_a_tie) {
    sb_test_scene scene = {0};
    for (int i = 0; i < 20; i++) {
        sb_scene_add_quad(&scene, sb_vec(-9 + i * 0.25, -2, -9), sb_vec(18, 0, 0),
                          sb_vec(0, 0, 18));
    }
    for (size_t k = 0; sb_kernel_name(k); k++) {
        const char *name = sb_kernel_name(k);
        sb_probe probe = sb_probe_open(&scene, name);
        cr_expect_eq(sb_probe_sweep(probe, CUBE, sb_vec(0, -3, 0)).index, 0, "%s", name);
        cr_expect_eq(sb_probe_ray(probe, sb_splat(0), sb_vec(0, -4, 0)).index, 0, "%s", name);
        cr_expect_eq(sb_probe_ray(probe, sb_vec(0, -2, 0), sb_vec(0, 1, 0)).index, 0, "%s", name);
        sb_probe_close(probe);
    }
}

Test(first_hit, is_nothing_in_an_empty_world) {
    for (size_t k = 0; sb_kernel_name(k); k++) {
        const char *name = sb_kernel_name(k);
        sb_probe probe = sb_probe_open(&(sb_test_scene){0}, name);
        cr_expect(isinf(sb_probe_sweep(probe, CUBE, sb_vec(1, 2, 3)).fraction), "%s", name);
        cr_expect(isinf(sb_probe_ray(probe, sb_splat(0), sb_vec(1, 2, 3)).fraction), "%s", name);
        sb_probe_close(probe);
    }
}

/// A tilted square of 128 triangles, 4 km wide.
static sb_test_scene hillside(void) {
    const sb_vec3 east = {512, 128, 0};
    const sb_vec3 south = {0, 64, 512};
    sb_test_scene scene = {0};
    for (int x = -4; x < 4; x++) {
        for (int z = -4; z < 4; z++) {
            sb_scene_add_quad(&scene, sb_along(sb_scale(east, x), south, z), east, south);
        }
    }
    return scene;
}

Test(ray, cannot_slip_through_a_seam_or_a_vertex) {
    const sb_test_scene scene = hillside();
    for (size_t k = 0; sb_kernel_name(k); k++) {
        const char *name = sb_kernel_name(k);
        sb_probe probe = sb_probe_open(&scene, name);
        for (int i = 0; i < 200; i++) {
            sb_vec3 target = sb_scale(sb_vec(512, 192, 512), i % 2 ? i / 199.0 : 0);
            sb_vec3 way = {i / 7.0 - 14, -20 - i / 3.0, 9 - i / 11.0};
            sb_answer answer = sb_probe_ray(probe, sb_along(target, way, -0.3), way);
            cr_assert(fabs(answer.fraction - 0.3) < 1e-9, "%s, ray %d", name, i);
        }
        sb_probe_close(probe);
    }
}

static sb_move long_walk(const sb_world *world) {
    sb_move move = sb_default_move(world);
    move.position = sb_vec(0, 0.9 + 0.3 * 0.375 + 0.001, 0);
    move.half_extents = sb_vec(0.3, 0.9, 0.3);
    move.delta = sb_vec(1000, 0, 1000);
    return move;
}

Test(work, allows_a_walk_of_a_kilometre_up_a_slope) {
    const sb_test_scene scene = hillside();
    for (size_t k = 0; sb_kernel_name(k); k++) {
        const char *name = sb_kernel_name(k);
        sb_probe probe = sb_probe_open(&scene, name);
        sb_move move = long_walk(probe.world);
        sb_move_result result;
        sb_run_move(probe.world, &move, NULL, probe.scratch, &result);
        cr_expect_eq(result.flags, SB_GROUNDED, "%s has the flags %d", name, result.flags);
        cr_expect(sb_length(sb_flat(sb_sub(result.position, move.delta))) < 1e-6, "%s", name);
        sb_probe_close(probe);
    }
}

Test(work, stops_soon_after_the_work_budget_runs_out) {
    const sb_test_scene scene = hillside();
    for (size_t k = 0; sb_kernel_name(k); k++) {
        const char *name = sb_kernel_name(k);
        sb_probe probe = sb_probe_open(&scene, name);
        sb_move move = long_walk(probe.world);
        sb_move_result result;
        probe.scratch->work_budget = 1000;
        cr_expect_eq(sb_run_move(probe.world, &move, NULL, probe.scratch, &result),
                     SB_ROW_ABANDONED);
        cr_expect_lt(probe.scratch->work, 1100, "%s", name);
        sb_probe_close(probe);
    }
}
