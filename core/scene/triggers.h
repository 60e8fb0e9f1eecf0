// The trigger volumes that a body meets along a route.
#ifndef SB_SCENE_TRIGGERS_H
#define SB_SCENE_TRIGGERS_H

#include "core/scene/scene.h"

typedef struct sb_volume sb_volume;

typedef struct sb_trigger_set {
    // A scratch of its own, so that triggers disturb nothing that has been gathered. Its work is
    // passed on to the row's scratch as soon as it is done.
    sb_scratch own;

    const sb_world *world;
    const sb_filter *filter;
    sb_scratch *scratch;
    uint64_t work_end; ///< Past this `work` of the row's scratch, no more volumes are met.

    size_t count; ///< One more than SB_MAX_TRIGGERS means that some are not listed.
    const sb_volume *met[SB_MAX_TRIGGERS + 1];
} sb_trigger_set;

bool sb_world_has_triggers(const sb_world *world);

/// Begins with the volumes that a body is in. Colliders here are in local coordinates.
void sb_triggers_begin(sb_trigger_set *set, const sb_world *world, const sb_filter *filter,
                       sb_scratch *scratch, uint64_t work_end, sb_collider body);

/// Adds the volumes that the body enters in one straight motion.
void sb_triggers_follow(sb_trigger_set *set, sb_collider body, sb_vec3 motion);

/// Lists the set in the result, for a body that has ended here.
void sb_triggers_end(sb_trigger_set *set, sb_collider body, sb_move_result *result);

#endif
