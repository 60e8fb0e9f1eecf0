#include "cli/check/findings.h"

#include "core/math/hash.h"

#include <stdlib.h>

// Falls out of the world

static bool is_near(const sb_grid *rims, sb_grid_cell block) {
    for (int which = 0; which < SB_CELLS_AROUND; which++) {
        if (sb_grid_get(rims, sb_cell_around(block, which)) != SB_NO_SPOT) {
            return true;
        }
    }
    return false;
}

static sb_grid_cell block_of(const sb_graph *graph, uint32_t spot) {
    double size = sb_leap_length(graph->subject) + graph->subject->width;
    return sb_cell_at(graph->spots[spot].feet, size, size);
}

// A hole can be leapt into from all around, and that is one fault, which its rim shows best. So
// jumps count only where there is no rim within a leap to walk off.
sb_check_places sb_find_falls(const sb_regions *regions) {
    const sb_graph *graph = regions->graph;
    uint32_t *walks = sb_must_allocate(graph->count, sizeof *walks);
    sb_grid rims = {0};
    for (uint32_t i = 0; i < graph->count; i++) {
        if (graph->spots[i].walked_out && sb_spot_is_played(regions, i)) {
            sb_grid_claim(&rims, block_of(graph, i), i);
        }
    }
    for (uint32_t i = 0; i < graph->count; i++) {
        const sb_spot *spot = &graph->spots[i];
        if (sb_spot_is_played(regions, i) &&
            (spot->walked_out || (spot->jumped_out && !is_near(&rims, block_of(graph, i))))) {
            walks[i] = (uint32_t)spot->walked_out + spot->jumped_out;
        }
    }
    sb_check_places places = sb_places_group(graph, walks);
    sb_grid_free(&rims);
    free(walks);
    return places;
}

// Pits

// The graph knows one position in a tile and a few walks from it, and can miss a narrow way out. So
// before a region is called a pit, a character wanders in it for this many walks.
#define ESCAPE_WALKS 2000
#define ESCAPE_WALKS_PER_SPOT 50

typedef struct verdict {
    bool leads_out; ///< To open ground, an exit, or out of the world, which is reported as a fall.
    bool leads_on;  ///< To any other region.
    bool is_pit;
} verdict;

typedef struct pit_search {
    const sb_regions *regions;
    verdict *verdicts;
} pit_search;

static void follow_links(pit_search *it, uint32_t index, sb_scratch *scratch) {
    const sb_regions *regions = it->regions;
    const sb_subject *subject = regions->graph->subject;
    const sb_region *region = &regions->list[index];
    verdict *own = &it->verdicts[index];
    own->leads_out = region->is_sure_start || region->area > subject->options->pit_area;
    for (uint32_t i = 0; i < region->count; i++) {
        const sb_spot *spot = sb_region_spot(regions, region, i);
        bool is_unexplored = spot >= regions->graph->spots + regions->graph->explored;
        own->leads_out = own->leads_out || is_unexplored || spot->walked_out || spot->jumped_out ||
                         sb_subject_is_in_exit(subject, spot->feet, scratch);
        for (int link = 0; link < spot->link_count; link++) {
            uint32_t next = regions->of_spot[spot->links[link]];
            own->leads_on |= next != index;
            own->leads_out |= it->verdicts[next].leads_out;
        }
    }
}

static bool is_out(const pit_search *it, sb_tile tile) {
    uint32_t spot = sb_grid_get(&it->regions->graph->tiles, tile.key);
    return spot != SB_NO_SPOT && it->verdicts[it->regions->of_spot[spot]].leads_out;
}

static bool escapes(const pit_search *it, size_t index, sb_scratch *scratch) {
    const sb_subject *subject = it->regions->graph->subject;
    const sb_region *region = &it->regions->list[index];
    sb_random random = sb_random_stream(subject->options->seed, index);
    sb_vec3 feet = sb_region_spot(it->regions, region, 0)->feet;
    for (size_t i = 0; i < ESCAPE_WALKS + (size_t)ESCAPE_WALKS_PER_SPOT * region->count; i++) {
        sb_gait gait = (sb_gait)(sb_random_bits(&random) % SB_GAIT_COUNT);
        sb_test_walk walk =
            sb_walk_try(subject, feet, 0, gait, sb_random_between(&random, 0, 1), scratch);
        if (walk.ending != SB_ENDS_STANDING) {
            continue;
        }
        if (is_out(it, walk.tile)) {
            return true;
        }
        feet = walk.feet;
    }
    return false;
}

// Only the very bottom is the pit, and not each ledge on the way down to it.
static void judge(void *context, size_t index, sb_scratch *scratch) {
    pit_search *it = context;
    verdict *own = &it->verdicts[index];
    own->is_pit = it->regions->list[index].is_played && !own->leads_out && !own->leads_on &&
                  !escapes(it, index, scratch);
}

static void count_entries(const pit_search *it, uint32_t from, uint32_t *walks) {
    const sb_regions *regions = it->regions;
    const sb_spot *spot = &regions->graph->spots[from];
    for (int link = 0; link < spot->link_count; link++) {
        uint32_t region = regions->of_spot[spot->links[link]];
        walks[spot->links[link]] += region != regions->of_spot[from] && it->verdicts[region].is_pit;
    }
}

sb_check_places sb_find_pits(const sb_regions *regions, sb_thread_pool *pool) {
    pit_search it = {regions, sb_must_allocate(regions->count, sizeof(verdict))};
    for (uint32_t i = 0; i < regions->count; i++) {
        follow_links(&it, i, pool->scratches[0]);
    }
    sb_thread_pool_run(pool, judge, &it, regions->count);

    uint32_t *walks = sb_must_allocate(regions->graph->count, sizeof *walks);
    for (uint32_t spot = 0; spot < regions->graph->count; spot++) {
        if (sb_spot_is_played(regions, spot)) {
            count_entries(&it, spot, walks);
        }
    }
    sb_check_places places = sb_places_group(regions->graph, walks);
    free(walks);
    free(it.verdicts);
    return places;
}
