// The scene seam: what one row collides with. The mover and the queries ask it for sweeps, rays and
// penetrations, and it describes their hits, so that they need not know what it is made of.
//
// A sweep tests the body grown by half a skin, and the body then stops a whole skin short. That
// slack is what lets it slide along a plane, or over a seam, without meeting it again by rounding.
// A collider's centre is an offset from the scene's `start`, with Y up.
#ifndef SB_SCENE_SCENE_H
#define SB_SCENE_SCENE_H

#include "core/collide/search.h"
#include "core/shape/collider.h"
#include "core/world/frame.h"

// How much a body is grown for a sweep.
#define SB_MARGIN_SKINS 0.5

// A body must be this many skins into a surface to be inside it. It covers the rounding of a
// position that was meant to touch exactly, even 1,000 km out.
#define SB_TOUCH_SKINS 0x1p-14

// A body that lies on the very edge of its margin is inside it or not by rounding. It is then
// tested with a margin this many skins thinner.
#define SB_ROUNDING_SKINS (SB_TOUCH_SKINS / 8)

// A body this many skins from a surface is against it: it stands on a floor, or leans on a wall.
#define SB_NEAR_SKINS 3

// A grazing body would have to back off by metres to gain its skin. It backs off this many at most.
#define SB_MAX_BACK_OFF_SKINS 32

/// Unless a row is done, its result means nothing.
typedef enum sb_outcome {
    SB_ROW_DONE,
    SB_ROW_OVER_BUDGET, ///< It is refused, and the scratch's error says so. Never a move.
    SB_ROW_ABANDONED,   ///< It ran out of a `work_budget` that had been lowered.
    SB_ROW_OUT_OF_MEMORY,
} sb_outcome;

/// How a row meets bodies.
typedef struct sb_body_rules {
    const sb_filter *filter; ///< NULL if there are none.
    double reach;            ///< 0 except in a move: see sb_scene_begin_move.
    sb_collider start;       ///< Of a move, in local coordinates.
} sb_body_rules;

typedef struct sb_scene {
    sb_search search;
    sb_vec3 start; ///< The centre of the row's body at its start, in local coordinates.
    double skin;
    double margin;
    sb_body_rules bodies;
} sb_scene;

/// Begins a row whose body is centred at `start`, with a whole work budget. Returns false when out
/// of memory. Once its search is abandoned, a body overlaps everywhere and no sweep can start.
bool sb_scene_begin(sb_scene *scene, const sb_world *world, sb_scratch *scratch,
                    const sb_filter *filter, sb_vec3 start);

/// The outcome of a row that is not a move, and has run out of work.
sb_outcome sb_refuse_over_budget(sb_scratch *scratch);

static inline sb_outcome sb_scene_end(const sb_scene *scene) {
    return sb_search_abandoned(&scene->search) ? sb_refuse_over_budget(scene->search.scratch)
                                               : SB_ROW_DONE;
}

/// For a body that starts clear but has no room for the slack: from now on, test its true size.
static inline void sb_scene_drop_margin(sb_scene *scene) {
    scene->margin = -SB_TOUCH_SKINS * scene->skin;
}

/// The collider as a kernel is to see it: with its margin, and in local coordinates.
static inline sb_collider sb_scene_grown(const sb_scene *scene, sb_collider collider) {
    collider.centre = sb_add(scene->start, collider.centre);
    return sb_collider_grown(collider, scene->margin);
}

// Bodies

/// A move that starts within the bounds of more bodies than this is cut short where it is. It keeps
/// the work of a call linear, however many of its rows are on one spot.
#define SB_MAX_OVERLAPS 1024

bool sb_dynamics_have_bodies(const sb_dynamics *dynamics);

static inline bool sb_filter_has_bodies(const sb_filter *filter) {
    return filter->dynamics && sb_dynamics_have_bodies(filter->dynamics);
}

static inline bool sb_scene_has_bodies(const sb_scene *scene) {
    return __builtin_expect(scene->bodies.filter != NULL, 0);
}

static inline void sb_scene_drop_bodies(sb_scene *scene) {
    scene->bodies.filter = NULL;
}

/// The other bodies around a move.
typedef enum sb_company {
    SB_COMPANY_NONE,
    SB_COMPANY_NEAR,
    SB_COMPANY_HEAP, ///< More than SB_MAX_OVERLAPS.
} sb_company;

/// For a scene that has bodies: says that the row is a move of this collider. It is then inside no
/// body: it may go out of one or along it, but no deeper. And it meets none that is further than
/// `reach` to any side, so that rows which are far enough apart are independent.
///
/// Tells whether there are any in a `region` of local coordinates. A heap is dropped from the
/// scene.
sb_company sb_scene_begin_move(sb_scene *scene, sb_collider collider, double reach,
                               const sb_bounds *region);

// Sweeps and rays

/// What the mover has found an edge to be, for a body with a rounded underside.
typedef enum __attribute__((packed)) sb_edge {
    SB_EDGE_NONE,     ///< It is a face, or a crest between floors. Its normal says what it is.
    SB_EDGE_SHEER,    ///< It is no floor, however gentle its normal.
    SB_EDGE_BRINK,    ///< It is the border of a floor, and so a step.
    SB_EDGE_STOOD_ON, ///< It is a brink that the body has as its ground.
} sb_edge;

/// How far one sweep got.
typedef struct sb_sweep_hit {
    bool blocked;
    bool inside; ///< It could not start. The fractions are 0, and the rest is not set.
    sb_edge edge;
    double fraction; ///< Of the motion, to where the body stops; 1 on a miss.
    double reached;  ///< Of the motion, to where the grown body touched.
    sb_vec3 normal;
    sb_collider collider; ///< The grown body, as it touched.
    sb_hit_id id;
} sb_sweep_hit;

#define SB_NO_HIT ((sb_sweep_hit){.fraction = 1, .reached = 1})

sb_sweep_hit sb_scene_sweep(const sb_scene *scene, sb_collider collider, sb_vec3 motion);

bool sb_scene_overlaps(const sb_scene *scene, sb_collider collider);

/// `start` is in local coordinates, and the motion is not zero. It passes through bodies.
bool sb_scene_raycast(const sb_scene *scene, sb_vec3 start, sb_vec3 motion, sb_kernel_hit *hit);

/// Casts the ray that a prepass asks for, answered or not. It meets bodies too.
bool sb_scene_finish_ray(sb_scene *scene, const sb_ray_prepass *prepass, sb_kernel_hit *hit);

// Going faster. None of these changes an answer.

/// Answers up to SB_PREPASS_ROWS prepasses, whose `filter` is their row's. The answers for a batch
/// hold until the scratch's next batch, and those for a lone row until that row gathers again.
void sb_scene_prepass(const sb_world *world, sb_prepass *prepasses, size_t count, bool is_batch,
                      sb_scratch *scratch);

/// Answers what it can of up to SB_PREPASS_RAYS prepasses, whose `filter` is their row's.
void sb_scene_ray_prepass(const sb_world *world, sb_ray_prepass *prepasses, size_t count);

/// Tells whether a sweep would meet a body, or starts in one.
bool sb_scene_meets_bodies(const sb_scene *scene, sb_collider collider, sb_vec3 motion);

/// Says that the next sweeps will stay within this box.
void sb_scene_gather(const sb_scene *scene, sb_box region);

/// Drops the gathered triangles, which are stale once the scene's view of its poses changes.
static inline void sb_scene_forget_gathered(const sb_scene *scene) {
    scene->search.scratch->nearby.region = sb_no_bounds();
}

/// Adds these bounds, and a few skins around them, to what has been gathered, if anything has.
void sb_scene_gather_more(const sb_scene *scene, sb_bounds bounds);

// Penetration

#define SB_MAX_EXITS 26

/// The body is clear of one obstacle once it has been shifted to the front of any of these planes.
typedef struct sb_exits {
    sb_hit_id id;
    int count;
    sb_plane planes[SB_MAX_EXITS]; ///< The nearest is the first.
} sb_exits;

/// Finds the obstacle that the body is deepest in, and its exits to a clearance of `gap`. Returns
/// false if the body overlaps nothing.
bool sb_scene_find_exits(const sb_scene *scene, sb_collider body, double gap, sb_exits *exits);

// Describing hits

/// The middle of where the body touched the surface, as an offset from the scene's start.
sb_vec3 sb_hit_offset(const sb_scene *scene, const sb_sweep_hit *hit);

/// The index in the level of the triangle that was hit.
uint32_t sb_hit_triangle(const sb_scene *scene, sb_hit_id id);

/// The body, the row or the pose that was hit, if any.
sb_ref sb_hit_other(sb_hit_id id);

/// The normal of the surface that was hit, of any length, on the side that its winding calls front.
/// On a body, it is where a plane with this `normal` touches.
sb_vec3 sb_hit_front(const sb_scene *scene, sb_hit_id id, sb_vec3 normal);

/// That place, as a result gives it.
sb_vec3 sb_hit_point(const sb_scene *scene, const sb_sweep_hit *hit);

/// Sets a result's normal, point and triangle.
void sb_hit_describe(const sb_scene *scene, const sb_sweep_hit *hit, sb_hit *result);

/// Sets a contact's plane and triangle, and its point if that is wanted.
void sb_hit_describe_contact(const sb_scene *scene, const sb_sweep_hit *hit, bool with_point,
                             sb_contact *contact);

/// The same for a face that a prepass has found, with no point.
void sb_face_describe(const sb_world *world, const sb_face *face, sb_contact *contact);

/// For a body that has moved along the plane of a hit: tells whether it would meet the same face,
/// edge or corner again if it closed the gap along `axis`. That answers what a sweep would, for a
/// fifth of the work. False proves nothing, since another triangle may have taken its place.
bool sb_scene_still_faces(const sb_scene *scene, const sb_sweep_hit *hit, sb_collider body,
                          int axis);

/// Tells whether what was hit is a floor in itself, and lies under some of this body's footprint.
/// False proves nothing.
bool sb_scene_reaches_under(const sb_scene *scene, const sb_sweep_hit *hit, sb_collider body,
                            double floor_cosine);

/// The horizontal axis that a wall faces most.
static inline int sb_wall_axis(sb_vec3 normal) {
    return fabs(normal.x) > fabs(normal.z) ? 0 : 2;
}

#endif
