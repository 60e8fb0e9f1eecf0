// Random rays: `raycast` and `sight`, in batches and alone, against Embree's single rays.
#include <stdlib.h>

#include "core/math/hash.h"
#include "core/math/vec.h"
#include "core/schema/field.h"
#include "loadtest/bench/contenders/contender.h"
#include "loadtest/bench/sections/sections.h"

#define RAYS_A_CHARACTER 100
#define TURNS 4
#define BATCH_RAYS 256

// Embree works in single precision from the level's own origin, and lets a few rays through seams.
#define SAME_HIT_METRES 0.005
#define MIN_SAME_PERCENT 99

enum { RAYCAST, EMBREE_RAYCAST, LONE_RAYCAST, SIGHT, EMBREE_SIGHT, TRACER_COUNT };

/// It has one of the two functions, or neither if it is left out. They answer as Embree's do.
typedef struct tracer {
    double (*cast)(void *state, const sb_ray *ray);
    void (*cast_batch)(void *state, const sb_ray *rays, size_t count, double *answers);
    void *state;
    double *answers;
    double seconds;
} tracer;

typedef struct core {
    const sb_world *world;
    sb_scratch *scratch;
} core;

static void check_served(const core *self, sb_status status) {
    if (status != SB_OK) {
        sb_exit_with_error("%s", sb_scratch_error(self->scratch));
    }
}

static double core_raycast(void *state, const sb_ray *ray) {
    const core *self = state;
    sb_hit hit;
    check_served(self, sb_world_raycast(self->world, ray, self->scratch, &hit));
    return hit.fraction;
}

static void core_raycasts(void *state, const sb_ray *rays, size_t count, double *answers) {
    const core *self = state;
    sb_hit hits[BATCH_RAYS];
    check_served(self, sb_world_raycast_batch(self->world, rays, count, self->scratch, hits));
    for (size_t i = 0; i < count; i++) {
        answers[i] = hits[i].fraction;
    }
}

static void core_sights(void *state, const sb_ray *rays, size_t count, double *answers) {
    const core *self = state;
    bool visible[BATCH_RAYS];
    check_served(self, sb_world_sight_batch(self->world, rays, count, self->scratch, visible));
    for (size_t i = 0; i < count; i++) {
        answers[i] = visible[i];
    }
}

static sb_vec3 random_point(sb_random *random, sb_vec3 low, sb_vec3 high) {
    double x = sb_random_between(random, low.x, high.x);
    double y = sb_random_between(random, low.y, high.y);
    return sb_vec(x, y, sb_random_between(random, low.z, high.z));
}

static sb_vec3 random_direction(sb_random *random) {
    for (;;) {
        sb_vec3 way = random_point(random, sb_splat(-1), sb_splat(1));
        if (sb_dot(way, way) <= 1 && way.x != 0) {
            return sb_normalise(way);
        }
    }
}

// Many rays from anywhere in the bounds meet little, so every other one starts at a character.
sb_ray *sb_random_rays(const sb_bench_scene *scene, sb_crowd_options crowd, size_t count) {
    const sb_world_info *info = sb_world_describe(scene->world);
    double length = sb_min(sb_length(sb_sub(info->high, info->low)), SB_MAX_RAY_METRES);
    crowd.characters = (count + 1) / 2;
    sb_move *characters = sb_record_moves(scene, crowd, crowd.characters);
    sb_ray *rays = sb_must_allocate(count, sizeof *rays);
    sb_random random = {crowd.seed};
    for (size_t i = 0; i < count; i++) {
        rays[i].position =
            i % 2 ? random_point(&random, info->low, info->high) : characters[i / 2].position;
        rays[i].delta = sb_scale(random_direction(&random), length);
    }
    free(characters);
    return rays;
}

static void take_turn(tracer *it, const sb_ray *rays, size_t count) {
    double start = sb_thread_seconds();
    for (size_t i = 0; it->cast && i < count; i++) {
        it->answers[i] = it->cast(it->state, &rays[i]);
    }
    for (size_t i = 0; it->cast_batch && i < count; i += BATCH_RAYS) {
        it->cast_batch(it->state, &rays[i], count - i < BATCH_RAYS ? count - i : BATCH_RAYS,
                       &it->answers[i]);
    }
    it->seconds += sb_thread_seconds() - start;
}

void sb_time_rays(const sb_bench_scene *scene, sb_crowd_options crowd,
                  const sb_world *const worlds[2], bool in_batches, double microseconds[2]) {
    size_t count = RAYS_A_CHARACTER * crowd.characters;
    sb_ray *rays = sb_random_rays(scene, crowd, count);
    double *answers = sb_must_allocate(count, sizeof *answers);
    sb_scratch *scratch = sb_must_have(sb_scratch_create());
    core cores[] = {{worlds[0], scratch}, {worlds[1], scratch}};
    tracer pair[2];
    for (int i = 0; i < 2; i++) {
        pair[i] = in_batches ? (tracer){NULL, core_raycasts, &cores[i], answers}
                             : (tracer){core_raycast, NULL, &cores[i], answers};
    }
    for (int turn = 0; turn < 2 * TURNS; turn++) {
        take_turn(&pair[turn % 2], rays, count);
        microseconds[turn % 2] = 1e6 * pair[turn % 2].seconds / (TURNS * (double)count);
    }
    sb_scratch_destroy(scratch);
    free(answers);
    free(rays);
}

static double hit_percent(const tracer *tracers, size_t count) {
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        hits += tracers[RAYCAST].answers[i] < 1;
    }
    return 100 * (double)hits / (double)count;
}

static double same_percent(const tracer *tracers, const sb_ray *rays, size_t count) {
    if (!tracers[EMBREE_RAYCAST].cast) {
        return NAN;
    }
    size_t same = 0;
    for (size_t i = 0; i < count; i++) {
        double gap = fabs(tracers[RAYCAST].answers[i] - tracers[EMBREE_RAYCAST].answers[i]);
        same += gap * sb_length(rays[i].delta) <= SAME_HIT_METRES &&
                tracers[SIGHT].answers[i] == tracers[EMBREE_SIGHT].answers[i];
    }
    return 100 * (double)same / (double)count;
}

// The ratios to Embree are left empty unless they found the same hits.
static void add_row(sb_table *table, const sb_bench_scene *scene, const tracer *tracers,
                    const sb_ray *rays, size_t count) {
    double rates[TRACER_COUNT];
    for (size_t i = 0; i < TRACER_COUNT; i++) {
        rates[i] = tracers[i].cast || tracers[i].cast_batch
                       ? 1e-6 * TURNS * (double)count / tracers[i].seconds
                       : NAN;
    }
    double same = same_percent(tracers, rays, count);
    double counts = same >= MIN_SAME_PERCENT ? 1 : NAN;
    SB_TABLE_ADD(
        table, SB_LEVEL_CELL(scene->name), {"hit_percent", "hit %", 0, hit_percent(tracers, count)},
        {"raycast", "raycast", 2, rates[RAYCAST]}, {"embree", "Embree", 2, rates[EMBREE_RAYCAST]},
        {"ratio", "times Embree", 2, counts * rates[RAYCAST] / rates[EMBREE_RAYCAST],
         .has_mean = true},
        {"lone_ratio", "one at a time", 2, counts * rates[LONE_RAYCAST] / rates[EMBREE_RAYCAST],
         .has_mean = true},
        {"sight", "sight", 2, rates[SIGHT]},
        {"embree_sight", "Embree occluded", 2, rates[EMBREE_SIGHT]},
        {"sight_ratio", "times that", 2, counts * rates[SIGHT] / rates[EMBREE_SIGHT],
         .has_mean = true},
        {"same_percent", "same hits %", 3, same});
}

static void race_rays(sb_table *table, const sb_bench_scene *scene, sb_crowd_options crowd,
                      tracer *tracers) {
    size_t count = RAYS_A_CHARACTER * crowd.characters;
    sb_ray *rays = sb_random_rays(scene, crowd, count);
    double *answers = sb_must_allocate(TRACER_COUNT * count, sizeof *answers);
    for (size_t turn = 0; turn < TURNS * TRACER_COUNT; turn++) {
        tracer *it = &tracers[turn % TRACER_COUNT];
        it->answers = answers + turn % TRACER_COUNT * count;
        take_turn(it, rays, count);
    }
    add_row(table, scene, tracers, rays, count);
    free(answers);
    free(rays);
}

static void add_scene(sb_table *table, const sb_bench_scene *scene, const sb_bench_options *options,
                      sb_scratch *scratch) {
    core ours = {scene->world, scratch};
    tracer tracers[TRACER_COUNT] = {[RAYCAST] = {NULL, core_raycasts, &ours},
                                    [LONE_RAYCAST] = {core_raycast, NULL, &ours},
                                    [SIGHT] = {NULL, core_sights, &ours}};
#ifdef SB_HAVE_EMBREE
    if (!options->no_embree) {
        sb_embree *embree = sb_embree_create(&scene->mesh);
        tracers[EMBREE_RAYCAST] = (tracer){sb_embree_raycast, NULL, embree};
        tracers[EMBREE_SIGHT] = (tracer){sb_embree_sight, NULL, embree};
        race_rays(table, scene, options->workload.crowd, tracers);
        sb_embree_destroy(embree);
        return;
    }
#endif
    race_rays(table, scene, options->workload.crowd, tracers);
}

void sb_bench_rays(sb_bench *bench) {
    sb_table table = {"rays", "Random rays, in millions a second on one thread"};
    sb_scratch *scratch = sb_must_have(sb_scratch_create());
    for (size_t i = 0; i < bench->scene_count; i++) {
        add_scene(&table, &bench->scenes[i], bench->options, scratch);
    }
    sb_scratch_destroy(scratch);
    sb_report_table(&bench->report, &table);
}
