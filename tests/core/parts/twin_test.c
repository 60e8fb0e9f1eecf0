// Terrains, placements and poses behave as their plain triangles do, alike on every fast kernel.
#include "core/collide/kernel.h"
#include "tests/core/parts/zone.h"
#include "verify/audit/oracle.h"

ZONE_SUITE(twin);

enum { SEEDS = 10, QUERIES = 300, WALKERS = 32, TICKS = 12 };

typedef enum query_kind { RAY, SIGHT, SWEEP, OVERLAP, PLACE, KINDS } query_kind;

typedef struct query {
    sb_vec3 position, delta, half;
    sb_shape shape;
    uint32_t ignored_layers;
    const char *off;
} query;

/// Long and short, slanted and upright, with a filter now and then.
static query random_query(zone *it, int i) {
    const double reach = i % 3 ? 4 : 40;
    const sb_vec3 delta = i % 7 ? random_vector(&it->random, -reach, reach) : sb_vec(0, -reach, 0);
    const double radius = sb_random_between(&it->random, 0.1, i % 16 ? 0.5 : 4);
    return (query){zone_point(it),
                   zone_vector(it, delta),
                   zone_vector(it, sb_vec(radius, 2 * radius, radius)),
                   i % 2 ? SB_SHAPE_BOX : (sb_shape)(i / 2 % 4),
                   i % 5 ? 0 : 1U << i / 5 % 3,
                   i % 11  ? NULL
                   : i % 2 ? "lift"
                           : "hut"};
}

static sb_filter filter_of(const zone *it, const sb_world *world, const query *asked,
                           uint32_t *off) {
    *off = asked->off ? sb_world_find_object(world, asked->off, strlen(asked->off)) : 0;
    return (sb_filter){asked->ignored_layers, asked->off != NULL, off,
                       .dynamics = world == it->twin ? NULL : it->dynamics};
}

static sb_hit ask(const zone *it, const sb_world *world, query_kind kind, const query *asked) {
    uint32_t off;
    const sb_filter filter = filter_of(it, world, asked, &off);
    const sb_ray ray = {asked->position, asked->delta, filter};
    const sb_sweep sweep = {asked->position, asked->half, asked->delta, 0, filter, asked->shape};
    const sb_overlap overlap = {asked->position, asked->half, 0, filter, asked->shape};
    const sb_place place = {asked->position, asked->half, SB_AUTO, 0, filter, asked->shape};
    sb_hit hit = {0};
    sb_status status = kind == RAY       ? sb_world_raycast(world, &ray, it->scratch, &hit)
                       : kind == SIGHT   ? sb_world_sight(world, &ray, it->scratch, &hit.hit)
                       : kind == SWEEP   ? sb_world_sweep(world, &sweep, it->scratch, &hit)
                       : kind == OVERLAP ? sb_world_overlap(world, &overlap, it->scratch, &hit.hit)
                                         : sb_world_place(world, &place, it->scratch, &hit);
    // A search for room among a tree's branches can use up its budget.
    cr_assert(status == SB_OK || (kind == PLACE && !hit.hit), "%s", sb_scratch_error(it->scratch));
    return hit;
}

static bool are_near(const zone *it, sb_vec3 a, sb_vec3 b) {
    return sb_largest(sb_abs(sb_sub(a, b))) < 0.003 * it->options.units_per_metre;
}

static void expect_same_surface(const zone *it, sb_hit ours, sb_hit theirs) {
    const sb_surface got = sb_world_surface(it->world, ours.triangle);
    const sb_surface wanted = sb_world_surface(it->twin, theirs.triangle);
    cr_assert_eq(ours.triangle, it->numbers[theirs.triangle]);
    cr_assert_arr_eq(&ours.other, &it->others[theirs.triangle], sizeof(sb_ref));
    cr_assert_str_eq(got.object, wanted.object);
    cr_assert_str_eq(got.material, wanted.material);
    cr_assert_eq(got.layers, wanted.layers);
    cr_assert_gt(sb_dot(ours.normal, theirs.normal), 0.9999);
}

// The twin's corners are rounded to float32, which can decide a graze or a fork.
Test(twin, answers_queries_as_its_triangles_do) {
    int differing[KINDS] = {0};
    int hits[KINDS] = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        zone *it = zone_create(seed, NULL);
        for (int i = 0; i < QUERIES * KINDS; i++) {
            const query_kind kind = (query_kind)(i / QUERIES);
            const query asked = random_query(it, i);
            const sb_hit ours = ask(it, it->world, kind, &asked);
            const sb_hit theirs = ask(it, it->twin, kind, &asked);
            hits[kind] += ours.hit;
            differing[kind] +=
                ours.hit != theirs.hit || !are_near(it, ours.position, theirs.position);
            if (kind == RAY && ours.hit && theirs.hit) {
                expect_same_surface(it, ours, theirs);
            }
        }
        zone_destroy(it);
    }
    for (int kind = 0; kind < KINDS; kind++) {
        cr_expect_gt(hits[kind], SEEDS * QUERIES / 10, "kind %d", kind);
        cr_expect_leq(differing[kind], kind == PLACE ? 10 : 1, "%d of kind %d", differing[kind],
                      kind);
    }
}

Test(twin, describes_itself_as_its_triangles_do) {
    for (uint64_t seed = 0; seed < SEEDS; seed += 2) {
        zone *it = zone_create(seed, NULL);
        const sb_world_info *ours = sb_world_describe(it->world);
        const sb_world_info *theirs = sb_world_describe(it->twin);
        cr_expect_eq(ours->triangles, theirs->triangles);
        cr_expect(are_near(it, ours->low, theirs->low) && are_near(it, ours->high, theirs->high));
        cr_expect(ours->area >= theirs->area && ours->area < 1.15 * theirs->area);
        cr_expect_lt(ours->memory_bytes, theirs->memory_bytes / 10);
        zone_destroy(it);
    }
}

static void drop_walkers(zone *it, sb_move *moves) {
    for (int i = 0; i < WALKERS; i++) {
        moves[i] = sb_default_move(it->world);
        moves[i].position = zone_point(it);
        moves[i].half_extents = zone_vector(it, sb_vec(0.3, 0.9, 0.3));
        moves[i].shape = (sb_shape)(i % 4);
        moves[i].triggers = true;
        moves[i].delta = zone_vector(it, sb_vec(0, -6, 0));
        moves[i].filter = (sb_filter){i % 8 == 5 ? 2 : 0, .dynamics = it->dynamics};
    }
}

static void walk_on(zone *it, sb_move *moves, const sb_move_result *results) {
    for (int i = 0; i < WALKERS; i++) {
        const sb_vec3 heading = sb_flat(random_vector(&it->random, -0.6, 0.6));
        moves[i].position = results[i].position;
        moves[i].delta = zone_vector(it, sb_add(heading, sb_vec(0, -0.2, 0)));
    }
}

static bool have_same_triggers(const zone *it, const sb_move_result *ours,
                               const sb_move_result *theirs) {
    bool same = ours->trigger_count == theirs->trigger_count;
    for (int i = 0; same && i < ours->trigger_count; i++) {
        same = ours->triggers[i].inside == theirs->triggers[i].inside &&
               strcmp(sb_world_object_name(it->world, ours->triggers[i].object),
                      sb_world_object_name(it->twin, theirs->triggers[i].object)) == 0;
    }
    return same;
}

static bool is_clear(const zone *it, const sb_oracle *oracle, const sb_move *move,
                     sb_vec3 position) {
    const sb_collider body = {sb_local_position(it->world, position, 0),
                              sb_to_core_axes(it->world, move->half_extents), move->shape};
    return sb_oracle_sweep(oracle, &move->filter,
                           sb_collider_grown(body, -it->world->info.skin / 8),
                           sb_splat(0)) == SB_NO_TRIANGLE;
}

Test(twin, moves_bodies_as_its_triangles_do) {
    static sb_move moves[WALKERS];
    static sb_move_result results[WALKERS];
    int differing = 0;
    int grounded = 0;
    int triggered = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        zone *it = zone_create(seed, NULL);
        sb_oracle *oracle = sb_oracle_create(it->world);
        drop_walkers(it, moves);
        for (int tick = 0; tick < TICKS; tick++) {
            cr_assert_eq(sb_world_move_batch(it->world, moves, WALKERS, it->scratch, results),
                         SB_OK);
            for (int i = 0; i < WALKERS; i++) {
                sb_move plain = moves[i];
                plain.filter.dynamics = NULL;
                sb_move_result theirs;
                cr_assert_eq(sb_world_move(it->twin, &plain, it->scratch, &theirs), SB_OK);
                differing += !are_near(it, results[i].position, theirs.position) ||
                             !have_same_triggers(it, &results[i], &theirs);
                grounded += (results[i].flags & SB_GROUNDED) != 0;
                triggered += results[i].trigger_count > 0;
                cr_assert(results[i].flags & SB_STUCK ||
                              is_clear(it, oracle, &moves[i], results[i].position),
                          "seed %d, tick %d, walker %d", (int)seed, tick, i);
            }
            walk_on(it, moves, results);
        }
        sb_oracle_destroy(oracle);
        zone_destroy(it);
    }
    cr_expect(grounded > SEEDS * TICKS * WALKERS / 4 && triggered > 20, "%d, %d", grounded,
              triggered);
    cr_expect_lt(differing, SEEDS * TICKS * WALKERS / 200, "%d differ", differing);
}

Test(twin, has_the_same_triggers_as_its_triangles) {
    int inside = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        zone *it = zone_create(seed, NULL);
        for (size_t i = 0; i < it->flat.count; i++) {
            if (!it->flat.surfaces[i].trigger) {
                continue;
            }
            sb_move move = sb_default_move(it->world);
            move.position = sb_add(it->flat.triangles[i].corners[0],
                                   zone_vector(it, random_vector(&it->random, -1, 1)));
            move.half_extents = zone_vector(it, sb_splat(0.05));
            move.max_push = 0;
            move.triggers = true;
            sb_move_result ours;
            sb_move_result theirs;
            cr_assert_eq(sb_world_move(it->twin, &move, it->scratch, &theirs), SB_OK);
            move.filter.dynamics = it->dynamics;
            cr_assert_eq(sb_world_move(it->world, &move, it->scratch, &ours), SB_OK);
            cr_assert(have_same_triggers(it, &ours, &theirs), "seed %d, triangle %zu", (int)seed,
                      i);
            inside += ours.trigger_count;
        }
        zone_destroy(it);
    }
    cr_expect_gt(inside, 50);
}

Test(twin, is_seen_by_the_oracle_as_its_triangles_are) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        zone *it = zone_create(seed, NULL);
        sb_oracle *oracle = sb_oracle_create(it->world);
        for (int i = 0; i < QUERIES; i++) {
            const query asked = random_query(it, i);
            const sb_move move = {.half_extents = asked.half,
                                  .shape = asked.shape,
                                  .filter = filter_of(it, it->world, &asked, &(uint32_t){0})};
            cr_assert_neq(is_clear(it, oracle, &move, asked.position),
                          ask(it, it->twin, OVERLAP, &asked).hit, "seed %d, query %d", (int)seed,
                          i);
        }
        sb_oracle_destroy(oracle);
        zone_destroy(it);
    }
}

static uint64_t hash_vector(uint64_t hash, sb_vec3 v) {
    return sb_hash_number(sb_hash_number(sb_hash_number(hash, v.x), v.y), v.z);
}

/// Covers the work too. Moves go in a batch or one by one.
static uint64_t hash_of_answers(uint64_t seed, const char *kernel, size_t batch) {
    static sb_move moves[WALKERS];
    static sb_move_result results[WALKERS];
    zone *it = zone_create(seed, kernel);
    uint64_t hash = 0;
    for (int i = 0; i < QUERIES; i++) {
        const query asked = random_query(it, i);
        const sb_hit hit = ask(it, it->world, (query_kind)(i * KINDS / QUERIES), &asked);
        hash = hash_vector(hash_vector(hash_vector(hash, hit.position), hit.normal), hit.point);
        hash = sb_hash_word(hash, (uint64_t)hit.triangle << 1 | hit.hit);
    }
    drop_walkers(it, moves);
    for (int tick = 0; tick < TICKS / 2; tick++) {
        for (size_t i = 0; i < WALKERS; i += batch) {
            sb_world_move_batch(it->world, &moves[i], batch, it->scratch, &results[i]);
        }
        for (int i = 0; i < WALKERS; i++) {
            hash = sb_hash_word(hash_vector(hash, results[i].position), results[i].flags);
        }
        walk_on(it, moves, results);
    }
    hash = sb_hash_word(hash, it->scratch->work);
    zone_destroy(it);
    return hash;
}

Test(twin, gives_the_same_bits_and_work_on_every_fast_kernel) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        const uint64_t wanted = hash_of_answers(seed, NULL, 1);
        for (size_t i = 0; sb_kernel_find(sb_kernel_name(i), NULL)->serves_parts; i++) {
            cr_expect_eq(hash_of_answers(seed, sb_kernel_name(i), WALKERS), wanted, "seed %d on %s",
                         (int)seed, sb_kernel_name(i));
        }
    }
}
