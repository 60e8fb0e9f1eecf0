// The state of one ride, which ride.c takes through the tick and shove.c keeps clear of the poses.
#ifndef SB_MOVER_RIDER_H
#define SB_MOVER_RIDER_H

#include "core/mover/mover.h"
#include "core/scene/poses.h"

// A wedge pushes a body out by at most this many times its own advance. A narrower one, of under 7
// degrees, crushes it.
#define SB_MAX_LEVERAGE 8

// A ride that is out of work still looks this far for a pose that may be in the body.
#define SB_LAST_LOOK_WORK 1024

typedef struct sb_rider {
    sb_mover mover;
    sb_poses poses; ///< As the mover's scene sees them.
    double max_push;
    sb_ref carrier; ///< What it stands on now.
    bool is_on_level_ground;
    sb_ref crusher;
} sb_rider;

/// A part of the tick, in which the body is first carried and then pushed.
typedef struct sb_substep {
    double from, to;
    sb_vec3 start; ///< Where the body was at `from`.
} sb_substep;

/// From now on the mover's scene sees the poses so.
static inline void sb_rider_see(sb_rider *rider, sb_poses view) {
    view.set = rider->poses.set;
    rider->poses = view;
    sb_scene_forget_gathered(&rider->mover.scene);
}

/// A scene of one pose and nothing else, which holds until the rider is shown another view.
static inline sb_scene sb_rider_see_alone(sb_rider *rider, uint32_t pose, double time) {
    sb_rider_see(rider, (sb_poses){.time = time, .only = pose + 1});
    sb_scene scene = rider->mover.scene;
    sb_scene_drop_bodies(&scene);
    return scene;
}

/// Where the pose's point that is at this offset from the scene's start at one time is at another.
static inline sb_vec3 sb_rider_carry(const sb_rider *rider, uint32_t pose, sb_vec3 point,
                                     double from, double to) {
    const sb_vec3 local = sb_add(rider->mover.scene.start, point);
    return sb_add(point, sb_sub(sb_pose_carry(&rider->poses, pose, local, from, to), local));
}

/// Visits the poses that may come within `margin` of the body on its way between two places.
static inline void sb_rider_visit_poses(const sb_rider *rider, sb_vec3 from, sb_vec3 to,
                                        double margin, sb_pose_visitor *visit, void *context) {
    const sb_scene *scene = &rider->mover.scene;
    const sb_box box = {sb_add(scene->start, from),
                        sb_add(rider->mover.body.half, sb_splat(margin))};
    const uint64_t work =
        sb_poses_visit(&rider->poses, sb_swept_bounds(box, sb_sub(to, from)),
                       sb_search_work_left(&scene->search) + SB_LAST_LOOK_WORK, visit, context);
    scene->search.scratch->work += work;
}

/// How far a pose may stray, in one substep, from a straight line past a body that it touches. The
/// body's centre then stays on its own side of every surface.
static inline double sb_greatest_stray(const sb_mover *mover) {
    return -sb_largest(sb_scale(mover->body.half, -0.5));
}

/// Moves the body out of the way of every pose that has run into it during the substep. Where there
/// is no room, it sets the rider's `crusher`.
void sb_shove(sb_rider *rider, const sb_substep *step);

#endif
