// Terrain with placed models: against its plain triangles, at two sizes, and as a baked file.
#include <math.h>

#include "loadtest/bench/sections/sections.h"
#include "loadtest/bench/server_process.h"
#include "loadtest/bench/zone.h"

// The large zone, when the town has its usual size. The two shrink together.
#define LARGE_CELLS 4096
#define LARGE_TREES 100000
#define USUAL_TOWN_TRIANGLES 1e6

// The small zone is this many times narrower. The wood has its trees, and is narrower again.
#define NARROWING 10

static void race_plain_twin(sb_table *table, const sb_bench_zone *zone, sb_workload workload) {
    sb_bench_scene plain = sb_bench_zone_flatten(zone);
    sb_entrant pair[] = {{&plain, workload.crowd, sb_core_contender(zone->scene.world)},
                         {&plain, workload.crowd, sb_core_contender(plain.world)}};
    sb_race(pair, 2, workload.ticks);
    const sb_world *const worlds[] = {zone->scene.world, plain.world};
    double rays[2];
    double batched[2];
    sb_time_rays(&plain, workload.crowd, worlds, false, rays);
    sb_time_rays(&plain, workload.crowd, worlds, true, batched);
    const double moves[] = {pair[0].result.microseconds, pair[1].result.microseconds};
    SB_TABLE_ADD(table, SB_LEVEL_CELL(plain.name),
                 {"triangles", "triangles", 0, (double)plain.mesh.triangle_count},
                 {"wall_percent", "at a wall %", 1, pair[0].result.wall_percent},
                 {"move_us", "us a move", 3, moves[0]},
                 {"move_ratio", "times plain", 2, moves[0] / moves[1]},
                 {"ray_us", "us a ray", 3, rays[0]},
                 {"ray_ratio", "times plain", 2, rays[0] / rays[1]},
                 {"batch_ratio", "in batches", 2, batched[0] / batched[1]});
    sb_bench_scene_free(&plain);
}

static void race_sizes(sb_table *table, const sb_bench_zone zones[2], sb_workload workload) {
    sb_entrant pair[] = {
        {&zones[0].scene, workload.crowd, sb_core_contender(zones[0].scene.world)},
        {&zones[1].scene, workload.crowd, sb_core_contender(zones[1].scene.world)}};
    sb_race(pair, 2, workload.ticks);
    for (size_t i = 0; i < 2; i++) {
        SB_TABLE_ADD(table, {"kilometres", "km wide", 1, zones[i].terrain.size.x / 1000},
                     {"samples", "samples a side", 0, zones[i].terrain.columns},
                     {"placements", "placements", 0, (double)zones[i].tree.placement_count},
                     {"move_us", "us a move", 3, pair[i].result.microseconds},
                     {"ratio", "times the time", 2,
                      pair[i].result.microseconds / pair[0].result.microseconds});
    }
}

static void serve_baked(sb_table *table, const sb_bench_scene *scene) {
    const sb_server_process *server = sb_server_process_start(scene);
    double held = sb_server_process_bytes(server, "VmRSS:");
    double peak = sb_server_process_bytes(server, "VmHWM:");
    SB_TABLE_ADD(table, SB_LEVEL_CELL(scene->name),
                 {"triangles", "triangles", 0, (double)sb_world_describe(scene->world)->triangles},
                 {"file_mb", "file MB", 1, 1e-6 * (double)server->baked_bytes},
                 {"seconds", "s to serving", 2, server->start_seconds},
                 {"held_mb", "held MB", 1, 1e-6 * held}, {"peak_mb", "peak MB", 1, 1e-6 * peak},
                 {"peak_ratio", "peak / held", 2, peak / held});
    sb_server_process_stop();
}

void sb_bench_zones(sb_bench *bench) {
    const sb_bench_options *options = bench->options;
    if (options->no_town) {
        return;
    }
    const double share = fmin((double)options->town_triangles / USUAL_TOWN_TRIANGLES, 1);
    const double cells = LARGE_CELLS * sqrt(share);
    const size_t few_trees = (size_t)ceil(LARGE_TREES * share / (NARROWING * NARROWING));
    sb_bench_zone zones[3];
    sb_bench_zone_make(&zones[0], "open country", (uint32_t)ceil(cells / NARROWING), few_trees);
    sb_bench_zone_make(&zones[1], "large zone", (uint32_t)ceil(cells),
                       (size_t)ceil(LARGE_TREES * share));
    sb_bench_zone_make(&zones[2], "wood", (uint32_t)ceil(cells / NARROWING / NARROWING), few_trees);

    sb_table twins = {"zone_twins", "Terrain with placements, against its plain triangles"};
    race_plain_twin(&twins, &zones[0], options->workload);
    race_plain_twin(&twins, &zones[2], options->workload);
    sb_report_table(&bench->report, &twins);

    sb_table sizes = {"zone_sizes", "Terrain with placements, at two sizes"};
    race_sizes(&sizes, zones, options->workload);
    sb_report_table(&bench->report, &sizes);

    sb_table starts = {"starts", "A server's start from a baked file"};
    serve_baked(&starts, &zones[1].scene);
    serve_baked(&starts, sb_bench_last_scene(bench));
    sb_report_table(&bench->report, &starts);
    for (size_t i = 0; i < 3; i++) {
        sb_bench_zone_free(&zones[i]);
    }
}
