// An obstacle is measured with the body's sole: a flat plate, raised as high as a step may be,
// moved over the obstacle and lowered onto it. The whole body, raised so, would jam under a lintel.
#include "core/mover/step.h"

#include "core/mover/lip.h"

// How many skins the sole goes past the point of contact. Further on, a top that falls away would
// be lower than its edge by more than the slack in the skin.
#define OVER_EDGE_SKINS 0.375

// A step may be this many skins higher than the limit.
#define CLEARED_SKINS 1.125

// A face that leans out by less than this may be upright but for rounding.
#define OVERHANG_SINE 1e-9

// No more treads than this fit under a rounded underside.
#define MAX_TREADS 16

// How many skins a hop goes past the face that it follows.
#define FOOTHOLD_SKINS 2

// The sole follows a steep face up in hops no longer than this, each halved this often at most.
#define HOP_METRES (1.0 / 16)
#define MAX_HOPS 64
#define MAX_HALVINGS 5

// Between planes within 4 degrees and this many skins of each other there is no room for a tread.
#define ONE_FACE_COSINE 0.9975
#define ONE_FACE_SKINS 8

/// The sole of the body at `centre`, raised to clear what is up to `height` and a skin above its
/// ground.
typedef struct sole {
    sb_collider collider;
    double height; ///< Above the feet.
} sole;

static sole raised_sole(const sb_mover *mover, sb_vec3 centre, double height, double radius) {
    height += sb_skins(mover, CLEARED_SKINS);
    centre.y += height - mover->body.half.y;
    return (sole){sb_collider_at(sb_mover_sole(mover, radius), centre), height};
}

/// Under a rounded underside, the sole's rim goes through the point of contact.
static double sole_radius(const sb_mover *mover, const sb_sweep_hit *hit) {
    return sb_bulge(mover) == 0
               ? 0
               : sb_length(sb_flat(sb_sub(sb_rounded_point(hit), hit->collider.centre))) -
                     mover->scene.margin;
}

/// Tells whether two hits are on one face, give or take the bumps of a modelled surface.
static bool is_one_face(const sb_mover *mover, const sb_sweep_hit *a, const sb_sweep_hit *b) {
    return b->blocked && !b->inside && sb_dot(a->normal, b->normal) > ONE_FACE_COSINE &&
           fabs(sb_planes_apart(a, b)) < sb_skins(mover, ONE_FACE_SKINS);
}

static sb_vec3 lowering(const sb_mover *mover, const sole *probe) {
    return sb_scale(SB_DOWN, probe->height + sb_skins(mover, SB_PROBE_SKINS));
}

/// Carries the sole uphill over the steep face that lies `depth` below it. Returns false if the
/// face goes on above it, or up to a wall.
static bool hop_uphill(const sb_mover *mover, sole *probe, const sb_sweep_hit *face, double depth) {
    sb_vec3 downhill = sb_flat(face->normal);
    double steepness = sb_length(downhill);
    double run = depth * sb_max(face->normal.y, 0) / steepness + sb_skins(mover, FOOTHOLD_SKINS);
    sb_vec3 motion = sb_scale(downhill, -run / steepness);
    sb_scene_gather_more(&mover->scene, sb_swept_bounds(sb_collider_box(probe->collider), motion));
    sb_sweep_hit hit = sb_mover_sweep(mover, probe->collider, motion);
    if (run * hit.fraction < sb_skins(mover, 1) || is_one_face(mover, face, &hit)) {
        return false;
    }
    double hop =
        sb_min(HOP_METRES * mover->metre, sb_min(probe->collider.half.x, probe->collider.half.z));
    if (hit.blocked && run * hit.fraction > hop) {
        sb_collider end =
            sb_collider_at(probe->collider, sb_along(probe->collider.centre, motion, hit.fraction));
        sb_sweep_hit below = sb_mover_sweep(mover, end, lowering(mover, probe));
        if (is_one_face(mover, face, &below)) {
            return false;
        }
    }
    probe->collider.centre =
        sb_along(probe->collider.centre, motion, sb_min(hit.fraction, hop / run));
    return true;
}

/// Tells whether the sole's landing on `after` lies behind the face `before`, and the landing on
/// that in front of `after`: then something flatter is between them.
static bool is_set_back(const sb_mover *mover, const sb_sweep_hit *before,
                        const sb_sweep_hit *after) {
    double least = sb_skins(mover, FOOTHOLD_SKINS);
    return sb_planes_apart(before, after) > least && sb_planes_apart(after, before) < -least;
}

/// Halves a hop that went from one steep face to another, in search of a tread between them.
static void find_tread(const sb_mover *mover, const sole *probe, sb_sweep_hit before,
                       sb_sweep_hit *after) {
    sb_sweep_hit beyond = *after;
    for (int i = 0; i < MAX_HALVINGS && is_set_back(mover, &before, &beyond); i++) {
        sb_collider middle = probe->collider;
        middle.centre.x = (before.collider.centre.x + beyond.collider.centre.x) / 2;
        middle.centre.z = (before.collider.centre.z + beyond.collider.centre.z) / 2;
        sb_sweep_hit hit = sb_mover_sweep(mover, middle, lowering(mover, probe));
        if (!hit.blocked || hit.inside || sb_is_floor(mover, &hit)) {
            *after = sb_is_floor(mover, &hit) ? hit : *after;
            return;
        }
        *(is_set_back(mover, &hit, &beyond) ? &before : &beyond) = hit;
    }
}

/// Lowers the sole, and while that finds a steep face or a lip, follows it up to a floor. `face`
/// is the one that the sole has just left, or NULL.
static bool find_top(const sb_mover *mover, sole probe, const sb_sweep_hit *face, double *lift) {
    sb_vec3 motion = lowering(mover, &probe);
    sb_sweep_hit last;
    for (int i = 0; i < MAX_HOPS && !sb_out_of_work(mover); i++) {
        sb_sweep_hit hit = sb_mover_sweep(mover, probe.collider, motion);
        if (!hit.blocked || hit.inside) {
            return false;
        }
        if (face && !sb_is_floor(mover, &hit)) {
            find_tread(mover, &probe, *face, &hit);
        }
        if (sb_is_floor(mover, &hit)) {
            sb_collider resting = sb_collider_at(probe.collider, hit.collider.centre);
            resting.centre.y = probe.collider.centre.y + motion.y * hit.fraction;
            sb_lip lip;
            if (!sb_rests_on_lip(mover, resting, &hit, &lip)) {
                *lift = probe.height + motion.y * hit.fraction - probe.collider.half.y;
                return true;
            }
            hit = lip.wall;
            probe.collider.centre =
                sb_vec(hit.collider.centre.x, probe.collider.centre.y, hit.collider.centre.z);
        }
        if (!hop_uphill(mover, &probe, &hit, probe.collider.centre.y - hit.collider.centre.y)) {
            return false;
        }
        last = hit;
        face = &last;
    }
    return false;
}

/// Most of what a walker meets is a wall that it would still meet if it were lifted by `limit`: an
/// overhang, or one whose very face goes on above that.
static bool is_plainly_tall(const sb_mover *mover, sb_vec3 centre, const sb_sweep_hit *hit,
                            double limit) {
    const double height = 2 * mover->body.half.y;
    const double side =
        sb_max(height - sb_bulge(mover) - limit - sb_skins(mover, SB_NEAR_SKINS), 0);
    if (limit >= height) {
        return false;
    }
    if (hit->normal.y < -OVERHANG_SINE) {
        return side > 0;
    }
    centre = sb_vec(hit->collider.centre.x, centre.y, hit->collider.centre.z);
    sb_collider above = raised_sole(mover, centre, limit, sole_radius(mover, hit)).collider;
    above.centre.y += side / 2;
    above.half.y += side / 2;
    return sb_scene_still_faces(&mover->scene, hit, above, sb_wall_axis(hit->normal));
}

bool sb_find_top_of_face(const sb_mover *mover, sb_vec3 centre, const sb_sweep_hit *face,
                         double *lift) {
    sole probe = raised_sole(mover, centre, mover->step_height, sole_radius(mover, face));
    const double depth =
        sb_bulge(mover) > 0 ? probe.collider.centre.y - sb_rounded_point(face).y : probe.height;
    return depth > 0 && !is_plainly_tall(mover, centre, face, mover->step_height) &&
           hop_uphill(mover, &probe, face, depth) && find_top(mover, probe, face, lift) &&
           *lift > -sb_skins(mover, SB_NEAR_SKINS);
}

/// A step that is being planned.
typedef struct attempt {
    sb_vec3 centre;
    const sb_sweep_hit *hit;
    double limit;
    double left;          ///< The share of the motion that is still to be made.
    sb_sweep_hit blocker; ///< What the sole or the lifted body met.
} attempt;

/// Measures what lies `reach` ahead, from `height` above the feet.
static bool measure(const sb_mover *mover, attempt *it, sb_vec3 reach, double height,
                    double *lift) {
    sole probe = raised_sole(mover, it->centre, height, sole_radius(mover, it->hit));
    it->blocker = sb_mover_sweep(mover, probe.collider, reach);
    probe.collider.centre = sb_add(probe.collider.centre, reach);
    return !it->blocker.blocked && find_top(mover, probe, NULL, lift);
}

/// A body lower than a step could fit a gap that the highest sole passes over. Any such gap holds
/// one of a series of soles that are a body's height apart.
static bool measure_lowest(const sb_mover *mover, attempt *it, sb_vec3 reach, double *lift) {
    if (it->hit->edge == SB_EDGE_BRINK) {
        *lift = sb_rise_to(mover, it->centre, it->hit);
        return *lift <= it->limit + sb_skins(mover, CLEARED_SKINS) + mover->scene.margin;
    }
    double spacing = 2 * mover->body.half.y;
    for (int level = 1; level * spacing < it->limit && !sb_out_of_work(mover); level++) {
        if (measure(mover, it, reach, level * spacing, lift) && *lift > 0) {
            return true;
        }
    }
    return measure(mover, it, reach, it->limit, lift);
}

/// A rounded underside reaches over ground that a flat one would already stand on. Raises the limit
/// to a step above the next such tread, if there is one.
static bool measure_from_tread(const sb_mover *mover, attempt *it) {
    sole probe = raised_sole(mover, it->centre, sb_min(it->limit, sb_bulge(mover)),
                             sole_radius(mover, it->hit) - mover->scene.skin);
    const sb_vec3 motion = lowering(mover, &probe);
    const sb_sweep_hit tread = sb_mover_sweep(mover, probe.collider, motion);
    const double limit = probe.height + motion.y * tread.fraction + mover->step_height;
    probe.collider.centre = sb_along(probe.collider.centre, motion, tread.fraction);
    sb_lip lip;
    if (!sb_is_floor(mover, &tread) || limit < it->limit + mover->scene.skin ||
        sb_rests_on_lip(mover, probe.collider, &tread, &lip)) {
        return false;
    }
    it->limit = limit;
    return true;
}

static bool measure_step(const sb_mover *mover, attempt *it, sb_vec3 reach, double *lift) {
    for (int i = 0; i < MAX_TREADS; i++) {
        if (measure_lowest(mover, it, reach, lift)) {
            return true;
        }
        if (sb_bulge(mover) == 0 || !measure_from_tread(mover, it)) {
            break;
        }
    }
    return false;
}

static void lift_less(sb_step *step, double lift) {
    step->shortfall += step->lift - lift;
    step->lift = lift;
}

/// A rounded underside can get some way over an edge with less than the whole lift.
static bool has_headroom(const sb_mover *mover, attempt *it, sb_step *step) {
    const sb_sweep_hit roof =
        sb_mover_sweep(mover, sb_mover_at(mover, it->centre), sb_scale(SB_UP, step->lift));
    if (roof.blocked && (sb_bulge(mover) == 0 || roof.fraction == 0)) {
        return false;
    }
    const double lift = step->lift * roof.fraction;
    it->blocker =
        sb_mover_sweep(mover, sb_mover_at(mover, sb_along(it->centre, SB_UP, lift)), step->run);
    if (!it->blocker.blocked) {
        lift_less(step, lift);
    }
    return !it->blocker.blocked;
}

/// Tries the step along `run`, which reaches the obstacle after `share` of itself.
static sb_event_kind try_step(const sb_mover *mover, attempt *it, sb_vec3 run, double share,
                              sb_step *step) {
    share += sb_skins(mover, OVER_EDGE_SKINS) / sb_length(run);
    step->share = sb_min(share, it->left);
    step->run = sb_scale(run, step->share);
    // Going downhill, the body would have sunk by the time of the hit.
    double sunk = sb_max(it->centre.y - it->hit->collider.centre.y, 0);
    if (!measure_step(mover, it, sb_scale(run, share), &step->lift) || step->lift + sunk <= 0) {
        return SB_EVENT_STEP_TOO_HIGH;
    }
    step->lift = sb_max(step->lift, 0);
    step->shortfall = 0;
    if (it->hit->edge == SB_EDGE_BRINK) {
        // The plane of the contact clears the brink, and in a short run it rises less.
        const sb_vec3 rest = sb_lift_onto(it->hit->normal, sb_scale(run, sb_max(share, it->left)));
        lift_less(step, sb_clamp(rest.y + mover->scene.skin, 0, step->lift));
    }
    return has_headroom(mover, it, step) ? SB_EVENT_STEP : SB_EVENT_STEP_NO_HEADROOM;
}

/// In a corner, a wall can be in the way of a step that is open along that wall.
static bool steps_along_blocker(const sb_mover *mover, attempt *it, sb_vec3 run, sb_step *step) {
    const sb_sweep_hit *wall = &step->wall;
    step->wall = it->blocker;
    if (!wall->blocked || wall->inside || fabs(wall->normal.y) >= mover->floor_cosine ||
        sb_dot(wall->normal, it->hit->normal) > SB_SAME_NORMAL) {
        return false;
    }
    sb_vec3 along = sb_slide_on_ground(&(sb_slide){1, {wall->normal}}, SB_UP, run);
    double gap = sb_dot(it->hit->normal, sb_sub(it->centre, it->hit->collider.centre));
    double rate = -sb_dot(it->hit->normal, along);
    return gap * sb_length(along) < rate * sb_skins(mover, SB_MAX_BACK_OFF_SKINS) &&
           try_step(mover, it, along, gap / rate, step) == SB_EVENT_STEP;
}

bool sb_plan_step(const sb_mover *mover, sb_vec3 centre, sb_vec3 motion, double limit,
                  const sb_sweep_hit *hit, sb_step *step) {
    sb_vec3 run = sb_flat(motion);
    // A walk downhill can meet the sloping side of a kerb that a level run would leave.
    bool heads_for_it = (mover->grounded && motion.y < 0) || sb_dot(run, hit->normal) < 0;
    if (!heads_for_it || sb_length(run) <= SB_STANDSTILL * fabs(motion.y)) {
        return false;
    }
    step->lift = 0;
    step->wall.blocked = false;
    sb_event_kind verdict = SB_EVENT_STEP_TOO_HIGH;
    if (!is_plainly_tall(mover, centre, hit, limit + sb_bulge(mover))) {
        attempt it = {centre, hit, limit, 1 - hit->fraction};
        verdict = try_step(mover, &it, run, hit->reached - hit->fraction, step);
        if (verdict != SB_EVENT_STEP && steps_along_blocker(mover, &it, run, step)) {
            verdict = SB_EVENT_STEP;
        }
    }
    SB_TRACE(&mover->scene, .kind = verdict, .collider = sb_mover_at(mover, centre), .motion = run,
             .hit = hit, .value = step->lift, .limit = limit);
    return verdict == SB_EVENT_STEP;
}
