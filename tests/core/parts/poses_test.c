// How poses move during a tick, and how a scene sees them.
#include <stdlib.h>

#include "core/scene/dynamics.h"
#include "core/world/world.h"
#include "tests/core/parts/zone.h"

ZONE_SUITE(poses);

static void set_poses(zone *it, const sb_pose *poses, size_t count) {
    sb_error error;
    cr_assert_eq(sb_dynamics_update(it->dynamics, NULL, 0, poses, count, &error), SB_OK, "%s",
                 error.message);
}

static sb_quaternion any_rotation(sb_random *random) {
    const sb_vec3 axis = random_vector(random, -1, 1);
    return (sb_quaternion){axis.x, axis.y, axis.z, sb_random_between(random, -1, 1)};
}

static void count_visit(void *count, uint32_t pose) {
    *(uint32_t *)count += pose + 1;
}

Test(poses, keeps_a_turning_object_within_its_swept_bounds) {
    zone *it = zone_create(1, NULL);
    const sb_poses *poses = &it->dynamics->poses;
    for (int round = 0; round < 200; round++) {
        sb_pose pose = it->poses[0];
        pose.moving = true;
        pose.rotation = any_rotation(&it->random);
        pose.from_rotation = any_rotation(&it->random);
        pose.from_translation = round % 2 ? pose.translation : random_vector(&it->random, -9, 9);
        set_poses(it, &pose, 1);
        const sb_vec3 corner = it->own.triangles[round % 12].corners[round % 3];
        const sb_transform start = sb_pose_transform(poses, 0, 0);
        sb_vec3 at = sb_transform_point(&start, sb_local_position(it->world, corner, 0));
        for (int step = 0; step < 64; step++) {
            const sb_vec3 next = sb_pose_carry(poses, 0, at, step / 64.0, (step + 1) / 64.0);
            const sb_bounds near = sb_bounds_grown((sb_bounds){at, at}, 1e-4);
            uint32_t visits = 0;
            sb_poses_visit(poses, near, UINT64_MAX, count_visit, &visits);
            cr_assert_eq(visits, 1, "round %d, step %d", round, step);
            at = next;
        }
    }
    zone_destroy(it);
}

/// The height of the lift's top above where it was built, or NAN if it is nowhere.
static double lift_seen_by(const zone *it, const sb_dynamics *dynamics) {
    const sb_vec3 low = it->own.triangles[0].corners[0];
    const sb_ray ray = {sb_add(low, sb_vec(1, 200.5, 1)), {0, -150, 0}, {.dynamics = dynamics}};
    sb_hit hit;
    cr_assert_eq(sb_world_raycast(it->world, &ray, it->scratch, &hit), SB_OK);
    return hit.hit ? hit.point.y - low.y - 0.5 : NAN;
}

Test(poses, shows_a_moving_pose_at_any_time_or_not_at_all) {
    zone *it = zone_create(1, NULL);
    const sb_pose lifts[] = {{it->poses[0].object, .translation.y = 60, .rotation.w = 1},
                             {it->poses[0].object, .moving = true, .translation.y = 180,
                              .rotation.w = 1, .from_translation.y = 100, .from_rotation.w = -2}};
    set_poses(it, lifts, 2);
    sb_dynamics view = *it->dynamics;
    cr_expect_float_eq(lift_seen_by(it, &view), 180, 1e-4);
    view.poses.time = 0.25;
    cr_expect_float_eq(lift_seen_by(it, &view), 120, 1e-4);
    view.poses.hides_moving = true;
    cr_expect_float_eq(lift_seen_by(it, &view), 60, 1e-4);
    view.poses.only = 2;
    cr_expect(isnan(lift_seen_by(it, &view)));
    zone_destroy(it);
}

Test(poses, refuses_too_many_copies_and_a_kernel_that_has_no_parts) {
    static uint16_t samples[200 * 200];
    static sb_pose poses[400];
    const sb_terrain terrain = {200, 200, samples, .size = {9, 1, 9}, .surface.object = "field"};
    for (size_t i = 0; i < 400; i++) {
        poses[i] = (sb_pose){1, .rotation.w = 1};
    }
    sb_world *world;
    sb_dynamics *dynamics;
    sb_error error;
    sb_world_create(&(sb_mesh){.terrains = &terrain, .terrain_count = 1}, NULL, &world, NULL);
    cr_expect_eq(sb_dynamics_create(world, NULL, 0, poses, 400, &dynamics, &error), SB_BAD_REQUEST);
    cr_expect(strstr(error.message, "pose fewer copies"), "%s", error.message);
    sb_world_destroy(world);

    const sb_mesh named = {.surfaces = &terrain.surface, .surface_count = 1};
    sb_world_create(&named, &(sb_world_options){"bisect", .units_per_metre = 1}, &world, NULL);
    cr_expect_eq(sb_dynamics_create(world, NULL, 0, poses, 1, &dynamics, &error), SB_BAD_REQUEST);
    cr_expect(strstr(error.message, "bisect kernel does not serve poses"), "%s", error.message);
    sb_world_destroy(world);
}
