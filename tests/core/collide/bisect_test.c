#include <criterion/criterion.h>

#include "core/collide/bisect/halving_tree.h"
#include "core/mover/move.h"
#include "tests/core/collide/probe.h"

static sb_test_scene floor_of(double width) {
    sb_test_scene scene = {0};
    sb_scene_add_quad(&scene, sb_vec(-width / 2, 0, -width / 2), sb_vec(width, 0, 0),
                      sb_vec(0, 0, width));
    return scene;
}

static size_t extra_bytes(const sb_test_scene *scene) {
    sb_world *plain = sb_test_scene_world(scene, NULL);
    sb_world *halved = sb_test_scene_world(scene, "bisect");
    cr_assert_null(plain->kernel_tree);
    size_t extra = halved->info.memory_bytes - plain->info.memory_bytes;
    sb_world_destroy(plain);
    sb_world_destroy(halved);
    return extra;
}

Test(halving_tree, splits_the_triangles_that_straddle_a_cut) {
    sb_test_scene scene = floor_of(32);
    scene.count = 1;
    sb_world *world = sb_test_scene_world(&scene, "bisect");
    const sb_halving_tree *tree = world->kernel_tree;
    // Of the 16 cells of 8 m, the triangle covers 10 and may touch 3 more. Its bounds cover all.
    cr_expect(tree->original_count >= 10 && tree->original_count <= 13);
    for (size_t i = 0; i < tree->original_count; i++) {
        cr_expect_eq(sb_bvh_index(&world->bvh, tree->originals[i]), 0);
    }
    sb_world_destroy(world);
}

Test(halving_tree, stops_dividing_a_vast_floor) {
    sb_test_scene scene = floor_of(40000);
    size_t bytes = extra_bytes(&scene);
    cr_expect(bytes > 0 && bytes < 100000, "%zu bytes", bytes);
}

Test(halving_tree, stops_dividing_about_a_busy_vertex) {
    sb_test_scene scene = {0};
    for (int i = 0; i < SB_SCENE_CAPACITY; i++) {
        scene.triangles[scene.count++] = (sb_triangle){{{0, 0, 0}, {i, 1, 9}, {i + 1, 1, 9}}};
    }
    cr_expect_lt(extra_bytes(&scene), 150000);
}

Test(bisect, leaves_its_flags_clear_even_when_abandoned) {
    sb_test_scene scene;
    sb_trouble_scene(&scene, 1);
    sb_probe probe = sb_probe_open(&scene, "bisect");
    for (uint64_t i = 0; i < 100; i++) {
        sb_move row = sb_trouble_row(&scene, 1, i, SB_SHAPE_BOX);
        sb_move_result result;
        probe.scratch->work_budget = 10 * i;
        sb_run_move(probe.world, &row, NULL, probe.scratch, &result);
        const unsigned char *bytes = probe.scratch->kernel_memory;
        size_t zeros = 0;
        while (zeros < probe.scratch->kernel_memory_bytes && bytes[zeros] == 0) {
            zeros++;
        }
        cr_assert_eq(zeros, probe.scratch->kernel_memory_bytes);
    }
    sb_probe_close(probe);
}

Test(bisect, passes_a_slope_at_a_hairs_breadth_without_halving) {
    sb_test_scene scene = {0};
    sb_scene_add_quad(&scene, sb_vec(-8, -8, -8), sb_vec(2048, 2048, 0), sb_vec(0, 0, 16));
    sb_probe probe = sb_probe_open(&scene, "bisect");
    sb_collider box = {{0, 2 + 1e-7, 0}, {1, 1, 1}};
    cr_expect(isinf(sb_probe_sweep(probe, box, sb_vec(1000, 1000, 0)).fraction));
    cr_expect_lt(probe.scratch->work, 1000);
    sb_probe_close(probe);
}

Test(bisect, follows_a_ray_along_a_sliver_without_running_away) {
    const uint64_t cases[][2] = {{178, 78}, {398, 83}};
    for (int i = 0; i < 2; i++) {
        sb_test_scene scene;
        sb_trouble_scene(&scene, cases[i][0]);
        sb_move row = sb_trouble_row(&scene, cases[i][0], cases[i][1], SB_SHAPE_BOX);
        sb_probe probe = sb_probe_open(&scene, "bisect");
        sb_probe_ray(probe, row.position, row.delta);
        cr_expect_lt(probe.scratch->work, 1000);
        sb_probe_close(probe);
    }
}
