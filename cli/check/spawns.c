// Keeps `spawn` to the ground that walks lead to, by giving it one tile at a time as its region.
#include "cli/check/findings.h"

#include "core/math/hash.h"

#include <stdlib.h>

// A tile on a rim or in a crease has no good place. Ground that is nearly all such gets too few.
#define MAX_TRIES_PER_SPAWN 20

// Small ground that a start does not belong to may be a pit, or a ledge on the way down to one.
static bool is_open(const sb_regions *regions, uint32_t spot) {
    const sb_region *region = &regions->list[regions->of_spot[spot]];
    return region->is_start ||
           (region->is_played && region->area > regions->graph->subject->options->pit_area);
}

static uint32_t draw_spot(const double *running_areas, uint32_t count, sb_random *random) {
    const double area = sb_random_between(random, 0, running_areas[count - 1]);
    uint32_t first = 0;
    for (; count > 1; count -= count / 2) {
        first += running_areas[first + count / 2 - 1] <= area ? count / 2 : 0;
    }
    return first;
}

// A thin wall can cut off a tile's corner.
static bool is_in_sight(const sb_subject *subject, sb_vec3 feet, sb_vec3 other,
                        sb_scratch *scratch) {
    const sb_vec3 knee = {feet.x, feet.y + sb_min(subject->move.step_height, subject->height / 2),
                          feet.z};
    const sb_vec3 from = sb_to_world_axes(subject->world, knee);
    const sb_ray ray = {from, sb_sub(other, sb_to_world_axes(subject->world, feet)),
                        subject->move.filter};
    bool is_visible = false;
    return sb_world_sight(subject->world, &ray, scratch, &is_visible) == SB_OK && is_visible;
}

static bool spawn_in(const sb_subject *subject, const sb_spot *spot, uint64_t seed,
                     sb_scratch *scratch, sb_vec3 *feet) {
    const sb_world *world = subject->world;
    sb_box tile = sb_tile_square(subject, spot->feet, spot->doublings);
    tile.half.y = subject->move.step_height / 2;
    const sb_spawn row = {.low = sb_to_world_axes(world, sb_sub(tile.centre, tile.half)),
                          .high = sb_to_world_axes(world, sb_add(tile.centre, tile.half)),
                          .half_extents = subject->move.half_extents,
                          .max_slope = subject->move.max_slope,
                          .seed = seed,
                          .origin = SB_ORIGIN_FEET,
                          .filter = subject->move.filter,
                          .shape = subject->move.shape};
    sb_hit place = {0};
    sb_world_spawn(world, &row, scratch, &place);
    *feet = place.position;
    return place.hit && is_in_sight(subject, spot->feet, place.position, scratch) &&
           !sb_subject_is_in_exit(subject, sb_to_core_axes(world, place.position), scratch);
}

sb_check_spawns sb_find_spawns(const sb_regions *regions, sb_scratch *scratch) {
    const sb_graph *graph = regions->graph;
    const size_t wanted = graph->subject->options->spawns;
    sb_check_spawns spawns = {sb_must_allocate(wanted, sizeof *spawns.list)};
    double *running_areas = sb_must_allocate(graph->count, sizeof *running_areas);
    double area = 0;
    for (uint32_t i = 0; i < graph->count; i++) {
        area += is_open(regions, i) ? sb_tile_area(graph->subject, graph->spots[i].doublings) : 0;
        running_areas[i] = area;
    }
    sb_random random = sb_random_stream(graph->subject->options->seed, 0);
    for (size_t i = 0; i < wanted * MAX_TRIES_PER_SPAWN && spawns.count < wanted; i++) {
        const sb_spot *spot = &graph->spots[draw_spot(running_areas, graph->count, &random)];
        spawns.count += spawn_in(graph->subject, spot, sb_random_bits(&random), scratch,
                                 &spawns.list[spawns.count]);
    }
    free(running_areas);
    return spawns;
}
