// Rays in a batch get the results that they get alone, whatever their neighbours and the kernel.
#include "core/collide/kernel.h"
#include "tests/core/parts/zone.h"

#define SB_VECTOR_BYTES 16
#include "core/collide/fast/ray_test.h"
#include "core/collide/fast/sort.h"

ZONE_SUITE(ray_batch);

enum { SEEDS = 5, RAY_COUNT = 3 * SB_PREPASS_RAYS + 5 };

static void expect_same_hit(const sb_hit *got, const sb_hit *wanted, size_t row) {
    const size_t first = offsetof(sb_hit, triangle);
    cr_assert(got->hit == wanted->hit && got->walkable == wanted->walkable &&
                  got->started_inside == wanted->started_inside,
              "row %zu", row);
    cr_assert_arr_eq((const char *)got + first, (const char *)wanted + first, sizeof *got - first,
                     "row %zu", row);
}

/// Casts the rays by each method, `size` to a batch, and returns the work that this took.
static uint64_t expect_lone_results(const sb_world *world, const sb_ray *rays, size_t count,
                                    size_t size, sb_scratch *scratch) {
    static sb_ground grounds[RAY_COUNT];
    static sb_hit hits[RAY_COUNT];
    static sb_hit floors[RAY_COUNT];
    static bool visible[RAY_COUNT];
    memset(hits, 1, sizeof hits);
    for (size_t i = 0; i < count; i++) {
        grounds[i] = (sb_ground){rays[i].position, sb_length(rays[i].delta), 50, rays[i].filter};
    }
    scratch->work = 0;
    for (size_t i = 0; i < count; i += size) {
        const size_t rows = count - i < size ? count - i : size;
        sb_world_raycast_batch(world, &rays[i], rows, scratch, &hits[i]);
        sb_world_sight_batch(world, &rays[i], rows, scratch, &visible[i]);
        sb_world_ground_batch(world, &grounds[i], rows, scratch, &floors[i]);
    }
    const uint64_t work = scratch->work;
    for (size_t i = 0; i < count; i++) {
        sb_hit alone;
        sb_world_raycast(world, &rays[i], scratch, &alone);
        expect_same_hit(&hits[i], &alone, i);
        sb_world_ground(world, &grounds[i], scratch, &alone);
        expect_same_hit(&floors[i], &alone, i);
        sb_world_sight(world, &rays[i], scratch, &alone.hit);
        cr_assert_eq(visible[i], alone.hit, "row %zu", i);
    }
    return work;
}

/// Long and short, along an axis, of no length, filtered, and starting on a surface.
static sb_ray random_ray(zone *it, const sb_world *world, const sb_dynamics *dynamics, int i) {
    const double reach = i % 3 ? 40 : 4;
    const sb_vec3 delta = i % 7    ? random_vector(&it->random, -reach, reach)
                          : i % 49 ? sb_scale(sb_unit_axis(i % 3), i % 2 ? reach : -reach)
                                   : sb_splat(0);
    sb_ray ray = {zone_point(it), zone_vector(it, delta),
                  .filter = {i % 5 ? 0 : 1U << i / 5 % 3, .dynamics = i % 4 ? dynamics : NULL}};
    sb_hit hit;
    cr_assert_eq(sb_world_raycast(world, &ray, it->scratch, &hit), SB_OK);
    ray.position = hit.hit && i % 6 == 1 ? hit.point : ray.position;
    return ray;
}

static uint64_t work_in_zone(uint64_t seed, const char *kernel, size_t size) {
    static sb_ray rays[RAY_COUNT];
    zone *it = zone_create(seed, kernel);
    uint64_t work = 0;
    for (int is_twin = 0; is_twin < 2; is_twin++) {
        const sb_world *world = is_twin ? it->twin : it->world;
        for (int i = 0; i < RAY_COUNT; i++) {
            rays[i] = random_ray(it, world, is_twin ? NULL : it->dynamics, i);
        }
        work += expect_lone_results(world, rays, RAY_COUNT, size, it->scratch);
    }
    zone_destroy(it);
    return work;
}

Test(ray_batch, gives_lone_results_and_the_same_work_in_any_batch_and_fast_kernel) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const uint64_t wanted = work_in_zone(seed, NULL, 1);
        cr_expect_eq(work_in_zone(seed, NULL, 11), wanted, "seed %d", (int)seed);
        for (size_t i = 0; sb_kernel_find(sb_kernel_name(i), NULL)->serves_parts; i++) {
            cr_expect_eq(work_in_zone(seed, sb_kernel_name(i), RAY_COUNT), wanted, "seed %d on %s",
                         (int)seed, sb_kernel_name(i));
        }
    }
}

enum { SHARDS = 200, ROUNDS = 60 };

/// Triangles from a centimetre to 10 km wide, each of which shares an edge with the last.
static sb_world *strip_of_shards(sb_random *random, const char *kernel) {
    static sb_vec3 vertices[SHARDS + 2];
    static uint32_t indices[3 * SHARDS];
    for (uint32_t i = 0; i < SHARDS + 2; i++) {
        const double size = i % 50 ? pow(10, sb_random_between(random, -2, 1)) : 1e4;
        vertices[i] = sb_add(vertices[i > 0 ? i - 1 : 0], random_vector(random, -size, size));
    }
    for (uint32_t i = 0; i < 3 * SHARDS; i++) {
        indices[i] = i / 3 + i % 3;
    }
    sb_world_options options = sb_default_world_options();
    options.kernel = kernel;
    sb_world *world;
    cr_assert_eq(
        sb_world_create(&(sb_mesh){vertices, SHARDS + 2, indices, SHARDS}, &options, &world, NULL),
        SB_OK);
    vertices[0] = sb_splat(0);
    return world;
}

/// Starts on a corner or an edge, ends there or passes through: at a slant, within the triangle's
/// plane, or with two axes all but tied.
static sb_ray_prepass grazing_ray(const sb_bvh *tree, sb_random *random, int i) {
    const size_t leaf = (size_t)sb_random_between(random, 0, (double)tree->leaf_count);
    const sb_triangle aim = sb_bvh_triangle(tree, (sb_slot)leaf * SB_BVH_WIDTH);
    const sb_vec3 edge = sb_triangle_edge(&aim, 0);
    const sb_vec3 target = sb_along(aim.corners[0], edge, i % 2 * sb_random_between(random, 0, 1));
    const double size = pow(10, sb_random_between(random, -3, 4));
    sb_vec3 motion = random_vector(random, -size, size);
    motion = i % 5 == 0   ? sb_along(sb_triangle_edge(&aim, 1), edge, 0.25)
             : i % 5 == 1 ? sb_vec(motion.x, motion.x * (1 + 1e-12), motion.z)
                          : motion;
    return (sb_ray_prepass){sb_along(target, motion, -0.5 * (i % 3)), motion};
}

static double first_of_all(const sb_bvh *tree, const sb_ray_prepass *asked) {
    sheared_ray ray;
    set_sheared_ray(&ray, asked->start, asked->motion);
    double first = INFINITY;
    for (sb_slot slot = 0; slot < tree->leaf_count * SB_BVH_WIDTH; slot++) {
        const double fraction = fraction_to_slot(tree, slot, &ray);
        first = fraction >= 0 && fraction <= 1 ? sb_min(first, fraction) : first;
    }
    return first;
}

Test(ray_batch, culls_no_triangle_that_the_exact_test_hits) {
    sb_scratch *scratch = sb_scratch_create();
    for (size_t k = 0; sb_kernel_find(sb_kernel_name(k), NULL)->serves_parts; k++) {
        sb_random random = {k};
        sb_world *world = strip_of_shards(&random, sb_kernel_name(k));
        const sb_search search = {world, scratch, UINT64_MAX};
        for (int round = 0; round < ROUNDS; round++) {
            sb_ray_prepass rays[RAYS];
            for (int i = 0; i < RAYS; i++) {
                rays[i] = grazing_ray(&world->bvh, &random, i);
            }
            world->kernel->ray_prepass(world, rays, RAYS);
            for (const sb_ray_prepass *ray = rays; ray < rays + RAYS; ray++) {
                const double wanted = first_of_all(&world->bvh, ray);
                sb_kernel_hit alone;
                const bool hits =
                    world->kernel->raycast(&search, &ray->start, &ray->motion, &alone);
                cr_assert_eq(hits ? alone.fraction : INFINITY, wanted, "alone, in round %d", round);
                cr_assert_eq(ray->triangle != SB_NO_TRIANGLE ? ray->hit.fraction : INFINITY, wanted,
                             "round %d on %s", round, sb_kernel_name(k));
                if (hits) {
                    cr_assert_arr_eq(&ray->hit, &alone, sizeof alone, "round %d", round);
                }
            }
        }
        sb_world_destroy(world);
    }
    sb_scratch_destroy(scratch);
}

/// Triangles one behind another along X, each over the half of a unit square where y + z < 1.
static sb_world *row_of_triangles(size_t count, double spacing, const char *kernel) {
    sb_vec3 *vertices = calloc(3 * count, sizeof *vertices);
    uint32_t *indices = calloc(3 * count, sizeof *indices);
    cr_assert(vertices && indices);
    for (uint32_t i = 0; i < 3 * count; i++) {
        const uint32_t triangle = i / 3;
        vertices[i] = sb_vec(triangle * spacing, i % 3 == 1, i % 3 == 2);
        indices[i] = i;
    }
    sb_world_options options = sb_default_world_options();
    options.kernel = kernel;
    sb_world *world;
    cr_assert_eq(
        sb_world_create(&(sb_mesh){vertices, 3 * count, indices, count}, &options, &world, NULL),
        SB_OK);
    free(vertices);
    free(indices);
    return world;
}

// In the longer row a ray's stack is too deep. In the shorter, one that misses takes too much work.
Test(ray_batch, leaves_a_costly_ray_to_its_row) {
    const sb_ray rays[] = {{{-1, 0.9, 0.9}, {9000, 0, 0}},
                           {{-1, 0.1, 0.1}, {9000, 0, 0}},
                           {{-1, 0.9, 0.9}, {9000, -0.4 * 9000 / 50, -0.4 * 9000 / 50}},
                           {{0.1, 0.1, 0.1}, {0.1, 0, 0}}};
    sb_scratch *scratch = sb_scratch_create();
    for (size_t is_long = 0; is_long < 2; is_long++) {
        sb_world *world = row_of_triangles(is_long ? 1 << 18 : 1 << 12, 1.0 / 64, NULL);
        sb_ray_prepass prepasses[4];
        for (size_t i = 0; i < 4; i++) {
            prepasses[i] =
                (sb_ray_prepass){sb_local_position(world, rays[i].position, 0), rays[i].delta};
        }
        world->kernel->ray_prepass(world, prepasses, 4);
        cr_expect(!prepasses[0].is_answered && prepasses[3].is_answered);
        cr_expect_eq(prepasses[1].is_answered, !is_long);
        expect_lone_results(world, rays, 4, 4, scratch);
        sb_world_destroy(world);
    }
    sb_scratch_destroy(scratch);
}

Test(ray_batch, refuses_a_ray_that_passes_the_work_budget_as_it_does_alone) {
    const sb_ray rays[] = {{{-1, 0.1, 0.1}, {2, 0, 0}}, {{-1, 5, 5}, {2, 0, 0}}};
    sb_world *world = row_of_triangles(SB_WORK_BUDGET, 0, NULL);
    sb_scratch *scratch = sb_scratch_create();
    sb_hit hits[2];
    cr_expect_eq(sb_world_raycast_batch(world, rays, 2, scratch, hits), SB_BAD_REQUEST);
    cr_expect(strstr(sb_scratch_error(scratch), "work budget"), "%s", sb_scratch_error(scratch));
    cr_expect(!hits[0].hit && hits[0].fraction == 0 && hits[1].fraction == 1);
    expect_lone_results(world, rays, 2, 2, scratch);
    sb_scratch_destroy(scratch);
    sb_world_destroy(world);
}

Test(ray_batch, refuses_a_wrong_row_and_serves_the_others_on_every_kernel) {
    sb_scratch *scratch = sb_scratch_create();
    const sb_ray sound = {{-1, 0.25, 0.25}, {2, 0, 0}};
    const sb_ray rays[] = {{{NAN}}, sound, {{0}, {0, 1e30, 0}}, sound};
    for (size_t i = 0; sb_kernel_name(i); i++) {
        sb_world *world = row_of_triangles(3, 1, sb_kernel_name(i));
        sb_hit hits[4];
        cr_expect_eq(sb_world_raycast_batch(world, rays, 4, scratch, hits), SB_BAD_REQUEST);
        cr_expect(strstr(sb_scratch_error(scratch), "delta[1]"), "%s", sb_scratch_error(scratch));
        cr_expect(!hits[0].hit && hits[1].hit && !hits[2].hit && hits[3].hit);
        cr_expect(hits[2].fraction == 0 && fabs(hits[3].fraction - 0.5) < 1e-3);
        cr_expect_eq(sb_world_raycast_batch(world, &sound, 1, scratch, hits), SB_OK);
        cr_expect_eq(sb_world_sight_batch(world, NULL, 0, scratch, NULL), SB_OK);
        sb_world_destroy(world);
    }
    sb_scratch_destroy(scratch);
}

// A network that sorts every input of two values sorts all inputs.
Test(ray_batch, sorts_a_nodes_children) {
    const uint32_t values[8] = {10, 11, 12, 13, 14, 15, 16, 17};
    for (unsigned bits = 0; bits < 256; bits++) {
        uint32_t keys[8];
        uint32_t sorted_keys[8];
        uint32_t sorted_values[8];
        for (unsigned lane = 0; lane < 8; lane++) {
            keys[lane] = (bits >> lane & 1) << 3 | lane;
        }
        sort_lanes(keys, values, sorted_keys, sorted_values);
        for (int i = 0; i < 8; i++) {
            cr_assert(i == 0 || sorted_keys[i] < sorted_keys[i - 1], "bits %u", bits);
            cr_assert_eq(sorted_values[i], values[sorted_keys[i] % 8]);
        }
    }
}
