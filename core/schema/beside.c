#include "core/schema/beside.h"

// What preparing one costs, in the scratch's units.
#define WORK_TO_PREPARE_BODY 8
#define WORK_PER_POSE 50

#define BODIES SB_BIT(SB_BESIDE_BODIES)
#define POSES SB_BIT(SB_BESIDE_POSES)

// A batch's own list replaces the multi's, even if it is empty.
static const sb_batch_dynamics *giver_of(sb_set list, const sb_batch_dynamics *dynamics,
                                         const sb_batch_dynamics *outer) {
    return outer && !(dynamics->given & list) ? outer : dynamics;
}

void sb_batch_dynamics_attach(sb_batch_dynamics *dynamics, const sb_batch_dynamics *outer,
                              sb_batch *batch) {
    const bool has_any = giver_of(BODIES, dynamics, outer)->fields.body_count > 0 ||
                         giver_of(POSES, dynamics, outer)->fields.pose_count > 0;
    sb_row_filter(batch->method->fields, &batch->shared)->dynamics =
        has_any ? &dynamics->merged : NULL;
    batch->beside = ((dynamics->given | (outer ? outer->given : 0)) & (BODIES | POSES)) |
                    (dynamics->fields.collide ? SB_BIT(SB_BESIDE_COLLIDE) : 0);
}

sb_status sb_batch_dynamics_prepare(sb_batch_dynamics *dynamics, const sb_batch_dynamics *outer,
                                    const sb_world *world, sb_error *error) {
    const sb_beside *lists = &dynamics->fields;
    dynamics->own.world = world;
    const sb_status status = sb_dynamics_prepare(&dynamics->own, lists->bodies, lists->body_count,
                                                 lists->poses, lists->pose_count, error);
    dynamics->merged = dynamics->own;
    dynamics->merged.bodies = giver_of(BODIES, dynamics, outer)->own.bodies;
    dynamics->merged.poses = giver_of(POSES, dynamics, outer)->own.poses;
    return status;
}

uint64_t sb_batch_dynamics_work(const sb_batch_dynamics *dynamics) {
    return (uint64_t)dynamics->fields.body_count * WORK_TO_PREPARE_BODY +
           (uint64_t)dynamics->fields.pose_count * WORK_PER_POSE;
}

void sb_batch_dynamics_free(sb_batch_dynamics *dynamics) {
    sb_bodies_free(&dynamics->own.bodies);
    sb_poses_free(&dynamics->own.poses);
}
