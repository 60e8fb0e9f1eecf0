// The parts of a run. Each measures one thing, and adds its tables to the report.
#ifndef SB_LOADTEST_BENCH_SECTIONS_SECTIONS_H
#define SB_LOADTEST_BENCH_SECTIONS_SECTIONS_H

#include "loadtest/bench/report.h"

typedef struct sb_bench {
    const sb_bench_options *options;
    sb_bench_scene *scenes; ///< The levels, and then the offices and the town, if wanted.
    size_t scene_count;
    sb_report report;
} sb_bench;

void sb_bench_moves(sb_bench *bench);
void sb_bench_dynamics(sb_bench *bench);
void sb_bench_wire(sb_bench *bench);
void sb_bench_rays(sb_bench *bench);
void sb_bench_workers(sb_bench *bench);
void sb_bench_scale(sb_bench *bench);
void sb_bench_zones(sb_bench *bench);
void sb_bench_kernels(sb_bench *bench);
void sb_bench_crowds(sb_bench *bench);
void sb_bench_costliest(sb_bench *bench);
void sb_bench_round_trip(sb_bench *bench);

/// Those of the section on rays. The caller frees them.
sb_ray *sb_random_rays(const sb_bench_scene *scene, sb_crowd_options crowd, size_t count);
/// The microseconds that one of the scene's random rays takes, in each of two worlds.
void sb_time_rays(const sb_bench_scene *scene, sb_crowd_options crowd,
                  const sb_world *const worlds[2], bool in_batches, double microseconds[2]);

/// The one scene for a section that needs no more: the town, or else the last level.
static inline const sb_bench_scene *sb_bench_last_scene(const sb_bench *bench) {
    return &bench->scenes[bench->scene_count - 1];
}

#endif
