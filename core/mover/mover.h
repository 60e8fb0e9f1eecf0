// The state of one move, and the few things that every part of the mover does with it.
#ifndef SB_MOVER_MOVER_H
#define SB_MOVER_MOVER_H

#include <assert.h>
#include <string.h>

#include "core/mover/trace.h"

#define SB_UP ((sb_vec3){0, 1, 0})
#define SB_DOWN ((sb_vec3){0, -1, 0})

// How far to look down for a surface within SB_NEAR_SKINS. Beside a very steep face, a gap of one
// skin is many skins high.
#define SB_PROBE_SKINS 128

// A body that has gone this many skins since its last hit may have left those planes behind.
#define SB_PROGRESS_SKINS 8

// How deep a lip may be along an axis. Across a body's corner that makes 11 mm.
#define SB_LIP_SKINS 8

/// It takes three faces to make a pit.
#define SB_MAX_SUPPORTS 3

// The cosine of 0.08 degrees. Rounding tilts the triangles of one flat face by less.
#define SB_SAME_NORMAL (1 - 1e-6)

/// Each plane once, in the order in which they were last touched.
typedef struct sb_contacts {
    int count;
    sb_sweep_hit hits[SB_MAX_CONTACTS];
    double lefts[SB_MAX_CONTACTS]; ///< How much of the motion was left at the first hit.
} sb_contacts;

/// Adds a hit as the last. When the list is full, the first goes.
void sb_contacts_add(sb_contacts *contacts, const sb_sweep_hit *hit, double left, double skin,
                     double floor_cosine);

/// How far behind the plane of `a` the body of `b` reaches.
static inline double sb_planes_apart(const sb_sweep_hit *a, const sb_sweep_hit *b) {
    return sb_dot(a->normal, sb_sub(a->collider.centre, b->collider.centre)) -
           sb_collider_excess(&a->collider, &b->collider, a->normal);
}

/// What a grounded body stands on.
typedef struct sb_footing {
    sb_vec3 normal; ///< Of the plane to walk in, which in a crease or on a kerb is no real face.
    double height;  ///< Of the feet above the floor that a step is measured from.
    double sink;    ///< On a brink, how far the feet are below it.
    double drop;    ///< How far the body must sink to rest on it.
    int count;
    sb_sweep_hit supports[SB_MAX_SUPPORTS]; ///< The last is the ground proper.
} sb_footing;

typedef struct sb_mover {
    sb_scene scene;
    uint64_t budget_end; ///< The scratch's `work` at which the move is cut short.

    // The rules, from the row.
    sb_collider body; ///< About the scene's start.
    bool walks;
    double step_height, snap;
    double floor_cosine; ///< A normal whose Y is at least this can be stood on.
    double metre;

    // How it is going.
    sb_vec3 at;
    sb_vec3 velocity;
    double left; ///< The size of the motion still to be made, by sb_size.
    bool grounded;
    sb_footing footing;
    double stepped;
    uint16_t flags;
    sb_contacts contacts;

    bool has_company; ///< There are bodies in the region of the prepass, which did not see them.
} sb_mover;

static inline sb_collider sb_mover_at(const sb_mover *mover, sb_vec3 centre) {
    return sb_collider_at(mover->body, centre);
}

static inline double sb_skins(const sb_mover *mover, double count) {
    return count * mover->scene.skin;
}

static inline bool sb_is_floor(const sb_mover *mover, const sb_sweep_hit *hit) {
    return hit->edge == SB_EDGE_NONE ? hit->normal.y >= mover->floor_cosine
                                     : hit->edge == SB_EDGE_STOOD_ON;
}

/// The gradient of the steepest floor, up to one that no floor needs.
static inline double sb_steepest_floor(const sb_mover *mover) {
    const double cosine = sb_max(mover->floor_cosine, 0.25);
    return sqrt(1 - cosine * cosine) / cosine;
}

/// The height of the rounded part of the underside, which is 0 for a flat one.
static inline double sb_bulge(const sb_mover *mover) {
    return sb_collider_bulge(&mover->body);
}

/// The point of a hit, for a body with a rounded underside.
static inline sb_vec3 sb_rounded_point(const sb_sweep_hit *hit) {
    return sb_add(hit->collider.centre,
                  sb_collider_support(&hit->collider, sb_scale(hit->normal, -1)));
}

/// The body's footprint, as thick as the margin makes it and never less than nothing. For a rounded
/// underside it has this radius.
static inline sb_collider sb_mover_sole(const sb_mover *mover, double radius) {
    sb_collider sole = sb_collider_footprint(mover->body, sb_max(-2 * mover->scene.margin, 0));
    if (sb_bulge(mover) > 0) {
        sole.half.x = sole.half.z = sb_max(radius, mover->scene.skin);
    }
    return sole;
}

/// How far the feet of a body at `centre` must rise to stand as high as the point of a hit.
static inline double sb_rise_to(const sb_mover *mover, sb_vec3 centre, const sb_sweep_hit *hit) {
    return sb_rounded_point(hit).y + mover->scene.skin - (centre.y - mover->body.half.y);
}

/// A move that rises starts in the air, whatever is underfoot.
static inline bool sb_may_walk(bool walks, sb_vec3 motion) {
    return walks & (motion.y <= 0);
}

/// A motion's Manhattan length, which takes no square root.
static inline double sb_size(sb_vec3 motion) {
    return sb_sum(sb_abs(motion));
}

/// Every loop that can run long checks this, and ends where the body is.
static inline bool sb_out_of_work(const sb_mover *mover) {
    return mover->scene.search.scratch->work > mover->budget_end;
}

/// Marks a move that has used up its budget.
static inline void sb_mover_check_budget(sb_mover *mover) {
    if (sb_out_of_work(mover)) {
        mover->flags |= SB_CUT_SHORT;
        SB_TRACE(&mover->scene, .kind = SB_EVENT_CUT_SHORT,
                 .collider = sb_mover_at(mover, mover->at));
    }
}

/// Sweeps any body, without moving the mover.
sb_sweep_hit sb_mover_sweep(const sb_mover *mover, sb_collider body, sb_vec3 motion);

/// Every change of place goes through here, so that a trace hears the whole route.
static inline void sb_travel(const sb_mover *mover, sb_vec3 *at, sb_vec3 motion) {
    SB_TRACE(&mover->scene, .kind = SB_EVENT_TRAVEL, .collider = sb_mover_at(mover, *at),
             .motion = motion);
    *at = sb_add(*at, motion);
}

/// A box that holds what a short motion could meet, wherever it slides to, and the ground below.
static inline sb_box sb_surroundings(sb_collider body, sb_vec3 motion, const sb_world *world) {
    // A slide ends on the sphere that has the motion as its diameter. Slopes add to its height.
    const double metre = sb_frame_of(world)->info.units_per_metre;
    double radius = sb_min(sb_length(motion), metre) / 2;
    double reach = radius + 2 * SB_LIP_SKINS * sb_frame_of(world)->info.skin;
    double probe = SB_PROBE_SKINS * sb_frame_of(world)->info.skin;
    sb_vec3 middle = radius < metre / 2 ? sb_along(body.centre, motion, 0.5) : body.centre;
    middle.y -= probe / 2;
    return (sb_box){middle, sb_add(body.half, sb_vec(reach, 2 * reach + probe / 2, reach))};
}

/// Gathers the surroundings of a motion.
void sb_mover_gather(const sb_mover *mover, sb_vec3 centre, sb_vec3 motion);

static inline void sb_mover_add_contact(sb_mover *mover, const sb_sweep_hit *hit) {
    sb_contacts_add(&mover->contacts, hit, mover->left, mover->scene.skin, mover->floor_cosine);
}

/// Stands the body on this footing, which counts as touched.
void sb_mover_stand(sb_mover *mover, const sb_footing *footing);

/// The result of a row that has not moved yet.
static inline void sb_begin_result(const sb_move *move, sb_move_result *result) {
    memset(result, 0, offsetof(sb_move_result, contacts));
    result->position = move->position;
    result->half_extents = move->half_extents;
}

// edge.c

void sb_classify_rounded_hit(const sb_mover *mover, sb_sweep_hit *hit);

/// Sets the `edge` of a walker's hit, if it was made with a rounded underside.
static inline void sb_classify_edge(const sb_mover *mover, sb_sweep_hit *hit) {
    if (sb_collider_bulge(&hit->collider) > 0 && mover->walks) {
        sb_classify_rounded_hit(mover, hit);
    }
}

// move.c

/// Returns false when out of memory.
bool sb_mover_begin(sb_mover *mover, const sb_world *world, const sb_move *move,
                    const sb_prepass *prepass, uint64_t budget_end, sb_scratch *scratch);

/// Pushes the body out if it starts inside, and stands it on the ground if it `may_walk`. Returns
/// false if it is stuck.
bool sb_mover_start(sb_mover *mover, bool may_walk, double max_push);

/// Walks and flies by turns, from where the body is.
void sb_mover_travel(sb_mover *mover, sb_vec3 delta);

/// `asked` is the velocity, or else the motion, that the move began with, and `size` the motion's.
void sb_mover_report(const sb_mover *mover, const sb_move *move, sb_vec3 asked, double size,
                     sb_move_result *result);

// bounce.c

/// Makes and reports a move that has begun, in the mode `bounce`.
void sb_bounce(sb_mover *mover, const sb_move *move, const sb_prepass *prepass,
               sb_move_result *result);

// ground.c

typedef enum sb_below {
    SB_BELOW_AIR,
    SB_BELOW_GROUND,
    SB_BELOW_UNKNOWN, ///< The body is too close to something, or inside it, to be swept.
} sb_below;

/// Looks for ground within a few skins of the body at `centre`, or up to `depth` further down.
sb_below sb_find_ground(const sb_mover *mover, sb_vec3 centre, double depth, sb_footing *footing);

static inline void sb_footing_on_floor(sb_footing *footing, const sb_sweep_hit *floor) {
    footing->normal = floor->normal;
    footing->height = footing->sink = footing->drop = 0;
    footing->count = 1;
    footing->supports[0] = *floor;
}

// walk.c and fly.c

/// Walks until the body leaves the ground, and returns what is then left of `delta`.
sb_vec3 sb_walk(sb_mover *mover, sb_vec3 delta);

/// Goes through the air until the body lands, and returns what is then left of `delta`.
sb_vec3 sb_fly(sb_mover *mover, sb_vec3 delta);

// fast_path.c

static inline bool sb_is_settled(const sb_prepass *prepass) {
    return prepass->result == SB_PREPASS_OPEN_AIR || prepass->result == SB_PREPASS_FREE_RUN;
}

/// Reports a settled move that has no bodies near it, without contact points.
void sb_report_settled(const sb_world *world, const sb_move *move, const sb_prepass *prepass,
                       sb_move_result *result);

/// Makes and reports a move that has begun, or returns false if its prepass does not settle it.
bool sb_try_fast_path(const sb_mover *mover, const sb_move *move, const sb_prepass *prepass,
                      sb_move_result *result);

/// Stands the body on the floor that its prepass found, in place of a probe. Returns false if there
/// is none.
bool sb_start_on_floor(sb_mover *mover, const sb_prepass *prepass);

#endif
