// Decides where players start, and so which part of a level is played.
#include "cli/check/graph.h"

#include <stdlib.h>

// Ground with this share of the largest's floor is a start too, such as an island that a teleporter
// serves. Less is taken for scenery.
#define START_SHARE 0.25

// So is ground with this many square metres of floor and no long open edge, such as a room that a
// lift or a door leads to.
#define ROOM_AREA 20

// How many undersides to look through for a floor below.
#define MAX_LAYERS 8

/// In square metres.
typedef struct ground {
    double floor;       ///< That is neither a roof nor the inside of a solid.
    double roof;        ///< That lies above the floor of another region.
    double floor_below; ///< The most of any open region that it leads to.
    double in_solid;    ///< That lies inside a solid.
    bool has_long_open_edge;
} ground;

// `up` is 1 if the level's floors are wound anticlockwise as seen from above, and -1 if not.
static bool faces_up(const sb_subject *subject, uint32_t triangle, double up) {
    sb_triangle corners = sb_subject_triangle(subject, triangle);
    return up * sb_upward_part(&corners) > 0;
}

static double winding_of(const sb_graph *graph) {
    for (uint32_t i = 0; i < graph->count; i++) {
        if (faces_up(graph->subject, graph->spots[i].triangle, 1)) {
            return 1;
        }
    }
    return -1;
}

static sb_hit find_floor_below(const sb_subject *subject, sb_vec3 from, double up,
                               sb_scratch *scratch) {
    const sb_world *world = subject->world;
    from.y -= subject->height;
    for (int layer = 0; layer < MAX_LAYERS && from.y > subject->bottom; layer++) {
        sb_vec3 down = {0, subject->bottom - from.y - subject->height, 0};
        sb_ray ray = {sb_to_world_axes(world, from), sb_to_world_axes(world, down),
                      subject->move.filter};
        sb_hit hit;
        if (sb_world_raycast(world, &ray, scratch, &hit) != SB_OK || !hit.hit) {
            break;
        }
        if (faces_up(subject, hit.triangle, up)) {
            return hit;
        }
        from.y = sb_to_core_axes(world, hit.point).y - world->info.skin;
    }
    return (sb_hit){.hit = false};
}

static bool is_in_another_region(const sb_regions *regions, uint32_t own, const sb_hit *floor,
                                 sb_scratch *scratch) {
    const sb_subject *subject = regions->graph->subject;
    sb_vec3 feet = sb_to_core_axes(subject->world, floor->position);
    uint32_t spot = sb_grid_get(&regions->graph->tiles,
                                sb_tile_at(subject, feet, floor->triangle, scratch).key);
    return spot != SB_NO_SPOT && regions->of_spot[spot] != own;
}

// Inside a solid, the faces below and above the character are both seen from behind.
static bool is_in_solid(const sb_subject *subject, const sb_spot *spot, double up,
                        sb_scratch *scratch) {
    const sb_world *world = subject->world;
    double top = sb_to_core_axes(world, world->info.high).y;
    sb_vec3 upward = {0, top - spot->feet.y + subject->height, 0};
    sb_ray ray = {sb_to_world_axes(world, spot->feet), sb_to_world_axes(world, upward),
                  subject->move.filter};
    sb_hit hit;
    return !faces_up(subject, spot->triangle, up) &&
           sb_world_raycast(world, &ray, scratch, &hit) == SB_OK && hit.hit &&
           faces_up(subject, hit.triangle, up);
}

static void measure_floors(const sb_regions *regions, ground *grounds, sb_scratch *scratch) {
    const sb_graph *graph = regions->graph;
    double up = winding_of(graph);
    for (uint32_t i = 0; i < graph->count; i++) {
        const sb_spot *spot = &graph->spots[i];
        uint32_t region = regions->of_spot[i];
        double area = sb_tile_area(graph->subject, spot->doublings);
        grounds[region].in_solid += is_in_solid(graph->subject, spot, up, scratch) ? area : 0;
        sb_hit below = find_floor_below(graph->subject, spot->feet, up, scratch);
        if (below.hit) {
            grounds[region].roof +=
                is_in_another_region(regions, region, &below, scratch) ? area : 0;
        } else if (faces_up(graph->subject, spot->triangle, up)) {
            grounds[region].floor += area;
        }
    }
}

// Eaves and the tops of an arena's walls have no floor below them either. They are known by a long
// open edge, on ground that is mostly roof or that drops one way into what could be a start itself.
static void discount_tops(const sb_regions *regions, uint32_t index, ground *grounds) {
    const sb_region *region = &regions->list[index];
    const sb_check_options *options = regions->graph->subject->options;
    ground *own = &grounds[index];
    double open_edge = 0;
    for (uint32_t i = 0; i < region->count; i++) {
        const sb_spot *spot = sb_region_spot(regions, region, i);
        open_edge += spot->walked_out ? options->width : 0;
        for (int link = 0; link < spot->link_count; link++) {
            uint32_t next = regions->of_spot[spot->links[link]];
            bool is_open = next != index && regions->list[next].area > options->pit_area;
            own->floor_below = sb_max(own->floor_below, grounds[next].floor_below);
            own->floor_below = sb_max(own->floor_below, is_open ? grounds[next].floor : 0);
        }
    }
    bool is_on_top = own->roof > own->floor || own->floor_below >= START_SHARE * own->floor;
    own->has_long_open_edge = open_edge > sqrt(region->area);
    if (is_on_top && own->has_long_open_edge) {
        own->floor = 0;
    }
}

static void guess_starts(sb_regions *regions, sb_scratch *scratch) {
    ground *grounds = sb_must_allocate(regions->count, sizeof *grounds);
    measure_floors(regions, grounds, scratch);
    uint32_t largest = 0;
    for (uint32_t i = 0; i < regions->count; i++) {
        discount_tops(regions, i, grounds);
        largest = grounds[i].floor > grounds[largest].floor ? i : largest;
    }
    for (uint32_t i = 0; i < regions->count; i++) {
        sb_region *region = &regions->list[i];
        bool is_room = grounds[i].floor >= ROOM_AREA && !grounds[i].has_long_open_edge;
        region->is_start = is_room || grounds[i].floor >= START_SHARE * grounds[largest].floor;
        region->is_in_solid = grounds[i].in_solid > region->area / 2;
    }
    regions->list[largest].is_sure_start = true;
    free(grounds);
}

static void take_starts(sb_regions *regions) {
    for (uint32_t i = 0; i < regions->graph->count; i++) {
        if (regions->graph->spots[i].is_start) {
            sb_region *region = &regions->list[regions->of_spot[i]];
            region->is_start = region->is_sure_start = true;
        }
    }
}

void sb_mark_played(sb_regions *regions, sb_scratch *scratch) {
    const sb_graph *graph = regions->graph;
    if (graph->subject->options->start_count) {
        take_starts(regions);
    } else {
        guess_starts(regions, scratch);
    }
    for (uint32_t i = graph->count; i-- > 0;) {
        const sb_spot *spot = &graph->spots[regions->members[i]];
        sb_region *region = &regions->list[regions->of_spot[regions->members[i]]];
        region->is_played |= region->is_start;
        for (int link = 0; link < spot->link_count && region->is_played; link++) {
            regions->list[regions->of_spot[spot->links[link]]].is_played = true;
        }
    }
}
