// A move of each shape in the core, against one of Bullet's box.
#include <math.h>

#include "loadtest/bench/sections/sections.h"

// Bullet moves one character in this many, or it would take most of a run. That can only help its
// cache.
#define BULLET_THINNING 2

typedef struct rival {
    sb_measurement result;
    double build_seconds, megabytes;
} rival;

static const rival absent = {{NAN, NAN, NAN, NAN, NAN}, NAN, NAN};

enum { SHAPES = SB_SHAPE_ELLIPSOID + 1 };

/// `entrants` holds one for each shape, and has room for Bullet's.
static rival race_bullet(const sb_bench_options *options, sb_entrant entrants[SHAPES + 1]) {
#ifdef SB_HAVE_BULLET
    if (!options->no_bullet) {
        double start = sb_thread_seconds();
        sb_contender bullet = sb_bullet_contender(&entrants->scene->mesh);
        double build_seconds = sb_thread_seconds() - start;
        entrants[SHAPES] = (sb_entrant){entrants->scene,
                                        sb_smaller_crowd(entrants->crowd, BULLET_THINNING), bullet};
        sb_race(entrants, SHAPES + 1, options->workload.ticks);
        return (rival){entrants[SHAPES].result, build_seconds, 1e-6 * (double)bullet.memory_bytes};
    }
#endif
    sb_race(entrants, SHAPES, options->workload.ticks);
    return absent;
}

static void add_job(sb_table *jobs, const sb_bench_scene *scene, const sb_entrant *entrants,
                    rival bullet) {
    const sb_measurement *box = &entrants[SB_SHAPE_BOX].result;
    SB_TABLE_ADD(
        jobs, SB_LEVEL_CELL(scene->name), {"wall_percent", "at a wall %", 0, box->wall_percent},
        {"grounded_percent", "grounded %", 0, box->grounded_percent},
        {"bullet_grounded_percent", "Bullet's", 0, bullet.result.grounded_percent},
        {"speed", "m/s", 2, box->metres_a_second},
        {"capsule_speed", "capsule's", 2, entrants[SB_SHAPE_CAPSULE].result.metres_a_second},
        {"bullet_speed", "Bullet's", 2, bullet.result.metres_a_second},
        {"build_seconds", "build s", 3, scene->build_seconds},
        {"bullet_build_seconds", "Bullet's", 3, bullet.build_seconds},
        {"megabytes", "MB", 1, 1e-6 * (double)entrants->contender.memory_bytes},
        {"bullet_megabytes", "Bullet's", 1, bullet.megabytes});
}

static void add_times(sb_table *times, const sb_bench_scene *scene, const sb_entrant *entrants,
                      double bullet) {
    const double box = entrants[SB_SHAPE_BOX].result.microseconds;
    const double capsule = entrants[SB_SHAPE_CAPSULE].result.microseconds;
    const double cylinder = entrants[SB_SHAPE_CYLINDER].result.microseconds;
    const double ellipsoid = entrants[SB_SHAPE_ELLIPSOID].result.microseconds;
    SB_TABLE_ADD(times, SB_LEVEL_CELL(scene->name),
                 {"triangles", "triangles", 0, (double)scene->mesh.triangle_count},
                 {"core_us", "us a box", 3, box, .has_mean = true},
                 {"bullet_us", "Bullet's", 2, bullet, .has_mean = true},
                 {"ratio", "box", 1, bullet / box, .has_mean = true},
                 {"capsule", "capsule", 1, bullet / capsule, .has_mean = true},
                 {"cylinder", "cylinder", 1, bullet / cylinder, .has_mean = true},
                 {"ellipsoid", "ellipsoid", 1, bullet / ellipsoid, .has_mean = true},
                 {"capsule_over_box", NULL, 2, capsule / box, .has_mean = true},
                 {"round_over_box", NULL, 2, fmax(cylinder, ellipsoid) / box, .has_mean = true});
}

void sb_bench_moves(sb_bench *bench) {
    sb_table times = {"moves", "A move on one thread, and each shape's rate in times Bullet's"};
    sb_table jobs = {"jobs", "What each mover did, and what it built"};
    for (sb_bench_scene *scene = bench->scenes; scene < bench->scenes + bench->scene_count;
         scene++) {
        sb_entrant entrants[SHAPES + 1];
        for (sb_shape shape = SB_SHAPE_BOX; shape <= SB_SHAPE_ELLIPSOID; shape++) {
            entrants[shape] = (sb_entrant){scene, bench->options->workload.crowd,
                                           sb_core_contender(scene->world), .shape = shape};
        }
        const rival bullet = race_bullet(bench->options, entrants);
        add_times(&times, scene, entrants, bullet.result.microseconds);
        add_job(&jobs, scene, entrants, bullet);
    }
    sb_report_table(&bench->report, &times);
    sb_report_table(&bench->report, &jobs);
}
