// Audits a ride: its route against what stands still, and its substeps against what moves.
#include "verify/audit/audit.h"

#include "core/mover/mover.h"
#include "core/query/run.h"
#include "core/scene/dynamics.h"
#include "core/world/pose_set.h"

// A substep is followed in this many straight pieces, as seen from each pose.
#define PIECES 4

/// A row that sees its poses otherwise than as they are now.
typedef struct view {
    sb_move move;
    sb_dynamics dynamics;
} view;

static const sb_move *see(view *it, const sb_move *move, sb_poses poses) {
    it->dynamics = *move->filter.dynamics;
    poses.set = it->dynamics.poses.set;
    it->dynamics.poses = poses;
    it->move = *move;
    it->move.filter.dynamics = &it->dynamics;
    return &it->move;
}

typedef struct passage {
    const sb_oracle *oracle;
    const sb_move *move;
    sb_vec3 at; ///< The body's centre at the end of the last substep, in local coordinates.
    bool crosses;
} passage;

/// Tells whether the centre goes through a surface of the pose, on its way to `end`.
static bool crosses(const passage *it, uint32_t pose, const sb_event *substep, sb_vec3 end) {
    view alone;
    const sb_move *move = see(&alone, it->move, (sb_poses){.time = 1, .only = pose + 1});
    const sb_poses *poses = &alone.dynamics.poses;
    sb_vec3 last = sb_pose_carry(poses, pose, it->at, substep->value, 1);
    for (int i = 1; i <= PIECES; i++) {
        const double share = (double)i / PIECES;
        const sb_vec3 next =
            sb_pose_carry(poses, pose, sb_along(it->at, sb_sub(end, it->at), share),
                          substep->value + (substep->limit - substep->value) * share, 1);
        if (sb_oracle_pierce(it->oracle, &move->filter, last, sb_sub(next, last),
                             substep->scene->skin / 8) != SB_NO_TRIANGLE) {
            return true;
        }
        last = next;
    }
    return false;
}

static void on_event(void *context, const sb_event *event) {
    passage *it = context;
    const sb_vec3 centre = sb_add(event->scene->start, event->collider.centre);
    const sb_poses *poses = &it->move->filter.dynamics->poses;
    if (event->kind == SB_EVENT_PUSHED) {
        it->at = sb_add(centre, event->motion);
    } else if (event->kind == SB_EVENT_SUBSTEP) {
        for (uint32_t pose = 0; pose < poses->set->count; pose++) {
            it->crosses |= sb_pose_moves(poses, pose) && crosses(it, pose, event, centre);
        }
        it->at = centre;
    }
}

static bool is_inside(const sb_world *world, const sb_oracle *oracle, const sb_move *move) {
    const sb_collider body =
        sb_collider_at(SB_ROW_COLLIDER(world, move), SB_ROW_CENTRE(world, move));
    return sb_oracle_sweep(oracle, &move->filter,
                           sb_collider_grown(body, -SB_INSIDE_SKINS * world->info.skin),
                           sb_splat(0)) != SB_NO_TRIANGLE;
}

sb_breach sb_audit_ride(const sb_world *world, const sb_oracle *oracle, const sb_move *move,
                        sb_scratch *scratch, sb_ride *ride) {
    view other;
    const sb_move *still = see(&other, move, (sb_poses){.time = 1, .hides_moving = true});
    const sb_breach breach = sb_audit_ride_route(world, oracle, move, still, scratch, ride);
    if (breach) {
        return breach;
    }
    passage passed = {oracle, move, SB_ROW_CENTRE(world, move)};
    scratch->trace = &(sb_trace){on_event, &passed};
    sb_run_ride(world, move, scratch->work + scratch->work_budget, scratch, ride);
    scratch->trace = NULL;
    if (passed.crosses) {
        return SB_BREACH_PASSES_THROUGH;
    }
    sb_move end = *move;
    end.position = ride->position;
    return !(ride->flags & SB_CRUSHED) && is_inside(world, oracle, &end) &&
                   !is_inside(world, oracle, see(&other, move, (sb_poses){.time = 0}))
               ? SB_BREACH_ENDS_INSIDE
               : SB_BREACH_NONE;
}
