// The trigger volumes that a ray or a standing body is in.
#include "core/scene/triggers.h"
#include "core/query/run.h"

// A ray is followed as a speck of a box, in pieces no longer than a move.
#define SPECK_SKINS (2 * SB_TOUCH_SKINS)
#define PIECE_METRES 1024

static sb_outcome list_triggers(const sb_world *world, const sb_filter *filter, sb_collider body,
                                sb_vec3 motion, sb_scratch *scratch, sb_move_result *result) {
    result->flags = 0;
    result->trigger_count = 0;
    if (!sb_world_has_triggers(world)) {
        return SB_ROW_DONE;
    }
    const uint64_t work_end = scratch->work + sb_work_reserve(scratch);
    const double longest = PIECE_METRES * sb_frame_of(world)->info.units_per_metre;
    const int pieces = (int)ceil(sb_largest(sb_abs(motion)) / longest);
    sb_trigger_set set;
    sb_triggers_begin(&set, world, filter, scratch, work_end, body);
    for (int i = 0; i < pieces; i++) {
        const sb_vec3 piece = sb_scale(motion, 1.0 / pieces);
        sb_triggers_follow(&set, sb_collider_at(body, sb_along(body.centre, piece, i)), piece);
    }
    sb_triggers_end(&set, sb_collider_at(body, sb_add(body.centre, motion)), result);
    return scratch->work > work_end ? sb_refuse_over_budget(scratch) : SB_ROW_DONE;
}

sb_outcome sb_run_ray_triggers(const sb_world *world, const sb_ray *ray, const sb_hit *hit,
                               sb_scratch *scratch, sb_move_result *result) {
    const sb_collider speck = {.centre = sb_local_position(world, ray->position, 0),
                               .half = sb_splat(SPECK_SKINS * sb_frame_of(world)->info.skin)};
    const sb_vec3 motion = sb_to_core_axes(world, sb_sub(hit->position, ray->position));
    return list_triggers(world, &ray->filter, speck, motion, scratch, result);
}

sb_outcome sb_run_overlap_triggers(const sb_world *world, const sb_overlap *overlap,
                                   sb_scratch *scratch, sb_move_result *result) {
    const sb_collider body =
        sb_collider_at(SB_ROW_COLLIDER(world, overlap), SB_ROW_CENTRE(world, overlap));
    return list_triggers(world, &overlap->filter, body, sb_splat(0), scratch, result);
}
