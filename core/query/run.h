// Every method but `move`. Each takes a row that has passed the checks of the field table.
#ifndef SB_QUERY_RUN_H
#define SB_QUERY_RUN_H

#include "core/scene/scene.h"

/// The body of any row that has one, about its own centre.
#define SB_ROW_COLLIDER(world, row)                                                                \
    ((sb_collider){.half = sb_to_core_axes(world, (row)->half_extents), .shape = (row)->shape})

/// The centre of that body, in local coordinates.
#define SB_ROW_CENTRE(world, row)                                                                  \
    sb_local_position(world, (row)->position,                                                      \
                      sb_origin_lift((row)->origin, sb_to_core_axes(world, (row)->half_extents)))

sb_outcome sb_run_sweep(const sb_world *world, const sb_sweep *sweep, sb_scratch *scratch,
                        sb_hit *result);
sb_outcome sb_run_overlap(const sb_world *world, const sb_overlap *overlap, sb_scratch *scratch,
                          bool *result);
/// Describes what an overlap is deepest in, if `overlaps`, which is the answer of sb_run_overlap.
sb_outcome sb_run_obstacle(const sb_world *world, const sb_overlap *overlap, bool overlaps,
                           sb_scratch *scratch, sb_hit *result);
sb_outcome sb_run_place(const sb_world *world, const sb_place *place, sb_scratch *scratch,
                        sb_hit *result);
sb_outcome sb_run_spawn(const sb_world *world, const sb_spawn *spawn, sb_scratch *scratch,
                        sb_hit *result);

// A method that is one ray runs in two halves, so that a batch can take its prepass between them.
void sb_ask_raycast(const sb_world *world, const sb_ray *ray, sb_ray_prepass *prepass);
sb_outcome sb_finish_raycast(const sb_world *world, const sb_ray *ray,
                             const sb_ray_prepass *prepass, sb_scratch *scratch, sb_hit *result);
void sb_ask_sight(const sb_world *world, const sb_ray *ray, sb_ray_prepass *prepass);
sb_outcome sb_finish_sight(const sb_world *world, const sb_ray *ray, const sb_ray_prepass *prepass,
                           sb_scratch *scratch, bool *visible);
void sb_ask_ground(const sb_world *world, const sb_ground *ground, sb_ray_prepass *prepass);
sb_outcome sb_finish_ground(const sb_world *world, const sb_ground *ground,
                            const sb_ray_prepass *prepass, sb_scratch *scratch, sb_hit *result);

// These set only a result's `triggers`, `trigger_count` and `flags`. A ray ends at its hit.
sb_outcome sb_run_ray_triggers(const sb_world *world, const sb_ray *ray, const sb_hit *hit,
                               sb_scratch *scratch, sb_move_result *result);
sb_outcome sb_run_overlap_triggers(const sb_world *world, const sb_overlap *overlap,
                                   sb_scratch *scratch, sb_move_result *result);

#endif
