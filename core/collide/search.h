// What a kernel is asked, and what it answers. Nothing here shows how triangles are stored.
#ifndef SB_COLLIDE_SEARCH_H
#define SB_COLLIDE_SEARCH_H

#include "core/collide/scratch.h"
#include "core/shape/collider.h"

/// A call's poses, and how a search sees them.
typedef struct sb_poses {
    struct sb_pose_set *set; ///< NULL if there are none.
    double time;             ///< From 0, a tick ago, to 1, now.
    bool hides_moving;       ///< The poses that move are then nowhere.
    uint32_t only;           ///< Unless 0, the pose at this index plus one is all that there is.
    uint32_t hidden_count;
    const uint32_t *hidden; ///< Poses that are nowhere.
} sb_poses;

/// What a kernel works with during one row.
typedef struct sb_search {
    const sb_world *world;
    sb_scratch *scratch;     ///< The kernel adds to its `work`.
    uint64_t work_end;       ///< Past this `work` it is abandoned, and any answer will do.
    const sb_filter *filter; ///< NULL if every triangle counts.
    bool any_hit;            ///< A ray may stop at any triangle, and leave the hit unset.
    const sb_poses *poses;   ///< NULL if there are none. They need a filter.

    /// Unless NULL, the triangles of this trigger volume count, and no others. It needs a filter.
    const struct sb_volume *volume;
} sb_search;

static inline bool sb_search_abandoned(const sb_search *search) {
    return search->scratch->work > search->work_end;
}

static inline uint64_t sb_search_work_left(const sb_search *search) {
    return sb_search_abandoned(search) ? 0 : search->work_end - search->scratch->work;
}

/// What was hit. Only the kernels and the scene know what it stands for.
///
/// For a triangle the low 32 bits are its slot in the mesh's tree, or with SB_ID_IN_PART its
/// number. The next 16 are its pose's index plus one, or zero.
typedef uint64_t sb_hit_id;

#define SB_ID_IN_PART ((sb_hit_id)1 << 32)
#define SB_NO_POSE UINT32_MAX

static inline sb_hit_id sb_pose_id_bits(uint32_t pose) {
    return (sb_hit_id)(pose + 1) << 33;
}

/// The index of the pose that was hit, or SB_NO_POSE.
static inline uint32_t sb_hit_pose(sb_hit_id id) {
    return (uint16_t)(id >> 33) - 1U;
}

_Static_assert(SB_MAX_POSES < UINT16_MAX, "a pose must fit its bits");

typedef struct sb_kernel_hit {
    double fraction; ///< Of the motion, from 0 to 1.
    sb_vec3 normal;  ///< Of unit length, and against the motion.
    sb_hit_id id;
} sb_kernel_hit;

typedef enum sb_sweep_status {
    SB_SWEEP_MISS,
    SB_SWEEP_HIT,
    SB_SWEEP_OVERLAP, ///< The body meets a triangle at its start. The hit is not set.
} sb_sweep_status;

// The prepass: what a kernel finds out about a move before the mover begins it.
//
// One move is a long chain of steps that each wait for the last, which leaves most of the processor
// idle. The first steps are the same for every move, so a kernel takes them for several side by
// side. A prepass depends on its own move alone.

/// The most moves that take their prepass together. The triangles of more would not stay in the
/// cache.
#define SB_PREPASS_ROWS 16

typedef enum sb_prepass_result {
    SB_PREPASS_UNKNOWN,
    SB_PREPASS_OPEN_AIR, ///< Nothing lies along the motion, or within `depth` below it.
    SB_PREPASS_FREE_RUN, ///< The body rests on its floor and walls all along a run that meets
                         ///< nothing.
    SB_PREPASS_ON_FLOOR, ///< The body starts clear, and on its floor alone.
} sb_prepass_result;

/// A triangle that a body rests on or against.
typedef struct sb_face {
    sb_vec3 normal;
    double level; ///< How far it reaches along that normal, from the local origin.
    double gap;   ///< How far the body is from it: straight down, or straight at a wall.
    sb_hit_id id;
} sb_face;

/// Two walls make a corner.
#define SB_PREPASS_WALLS 2

typedef struct sb_prepass {
    // What is asked.
    const sb_filter *filter; ///< NULL if every triangle counts.
    const sb_poses *poses;
    sb_bounds region; ///< To be gathered.
    sb_collider collider;
    sb_vec3 motion;
    double depth;
    double gap; ///< The most that a resting body could grow before it met a face.
    double floor_cosine;
    double inset;       ///< A face must reach further past the border of a flat side than this.
    double step_height; ///< A wall must reach higher up the body's upright side than this.

    // What is found.
    uint64_t work;
    sb_nearby nearby;
    sb_prepass_result result;

    // For a body on a floor.
    int wall_count;
    sb_face floor;
    sb_face walls[SB_PREPASS_WALLS]; ///< Upright ones that turn the motion, in the order met.
    sb_vec3 run; ///< What they leave of its horizontal part, lifted onto the floor.
} sb_prepass;

/// The most rays that take their prepass together.
#define SB_PREPASS_RAYS 64

/// A ray's prepass is its walk of the mesh's BVH. Parts, poses and bodies are left to its row.
typedef struct sb_ray_prepass {
    // What is asked.
    sb_vec3 start, motion;   ///< With no motion it hits nothing.
    const sb_filter *filter; ///< NULL if every triangle counts.
    const sb_poses *poses;
    bool any_hit; ///< As in a search. It is the same for all that go together.

    // What is found.
    bool is_answered; ///< Unless it is, the row walks the BVH itself.
    bool is_complete; ///< It is answered, and there is nothing to meet but the mesh.
    uint32_t work;
    uint32_t triangle; ///< SB_NO_TRIANGLE on a miss.
    sb_kernel_hit hit;
} sb_ray_prepass;

#endif
