// What is wrong with the played part of a level, and where to spawn in it, as a report lists them.
#ifndef SB_CLI_CHECK_FINDINGS_H
#define SB_CLI_CHECK_FINDINGS_H

#include "cli/check/graph.h"

/// The most objects that are named for a place, which is enough to find it by.
#define SB_MAX_PLACE_OBJECTS 4

/// In the world's axes.
typedef struct sb_check_place {
    uint64_t walks;    ///< That fell from it or into it. Reports call them trips.
    double area;       ///< In square metres. Only a start or unreached ground has one.
    sb_vec3 position;  ///< Of the feet, at the spot nearest to its middle.
    uint32_t triangle; ///< Underfoot there.
    sb_bounds bounds;
    const char *objects[SB_MAX_PLACE_OBJECTS]; ///< Underfoot, the commonest first.
    size_t object_count;
} sb_check_place;

typedef struct sb_check_places {
    sb_check_place *list; ///< The caller frees it.
    size_t count;
} sb_check_places;

/// `walks` has a count for each spot of the graph. Those with none are in no place.
sb_check_places sb_places_group(const sb_graph *graph, const uint32_t *walks);

/// Adds a group of spots to a list, as one place. `walks` may be NULL.
sb_check_place *sb_places_add(sb_check_places *places, const sb_graph *graph, const uint32_t *spots,
                              size_t count, const uint32_t *walks);

/// Puts the most walks first, or else the largest area.
void sb_places_sort(sb_check_places *places);

/// Where characters last stood before they fell out of the world.
sb_check_places sb_find_falls(const sb_regions *regions);

/// Where characters land in small regions that they cannot leave.
sb_check_places sb_find_pits(const sb_regions *regions, sb_thread_pool *pool);

typedef struct sb_check_spawns {
    sb_vec3 *list; ///< Of the feet, in the world's axes. The caller frees it.
    size_t count;
} sb_check_spawns;

/// As many places as the options ask for, spread evenly over the open ground that is played.
sb_check_spawns sb_find_spawns(const sb_regions *regions, sb_scratch *scratch);

#endif
