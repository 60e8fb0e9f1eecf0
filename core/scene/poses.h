// Posed objects: where a call puts them, and how they got there during its tick.
//
// Time runs from 0, a tick ago, to 1, now. A scene sees the poses of its filter's dynamics as their
// `sb_poses` says, so a shallow copy of the dynamics with another `time` gives another view.
// Points are in local coordinates.
#ifndef SB_SCENE_POSES_H
#define SB_SCENE_POSES_H

#include "core/math/transform.h"
#include "core/scene/scene.h"

/// Replaces the poses with these, whose fields are in range, seen as they are now. All zeros is no
/// poses, and so is what a failure leaves.
sb_status sb_poses_prepare(sb_poses *poses, const sb_world *world, const sb_pose *list,
                           size_t count, sb_error *error);
void sb_poses_free(sb_poses *poses);

size_t sb_poses_memory_bytes(const sb_poses *poses);

bool sb_poses_any_moves(const sb_poses *poses);
bool sb_pose_moves(const sb_poses *poses, uint32_t pose);

/// Takes the object from where it was built to where it is at this time.
sb_transform sb_pose_transform(const sb_poses *poses, uint32_t pose, double time);

/// Where the object's point that is here at one time is at another.
sb_vec3 sb_pose_carry(const sb_poses *poses, uint32_t pose, sb_vec3 point, double from, double to);

/// The chord of its turn from one time to another, at a radius of 1.
double sb_pose_turn(const sb_poses *poses, uint32_t pose, double from, double to);

typedef void sb_pose_visitor(void *context, uint32_t pose);

/// Visits the poses, moving or not, that may meet the bounds at some time, in an order that depends
/// on the poses alone. Returns the work of finding them, and stops once that is past `most_work`.
uint64_t sb_poses_visit(const sb_poses *poses, sb_bounds bounds, uint64_t most_work,
                        sb_pose_visitor *visitor, void *context);

#endif
