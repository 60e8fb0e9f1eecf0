// A walk is a series of strides. Where the ground or a wall ends, the stride is halved until it
// finds the place, so a long move takes the same route as many short ones.
#include "core/mover/mover.h"

#include "core/mover/lip.h"
#include "core/mover/step.h"

// A stride is at most half as long as the body is wide, so that it cannot skip a hole that the body
// would fall into, and within these bounds.
#define LONGEST_STRIDE_METRES (1.0 / 4)
#define LEAST_LONGEST_STRIDE_METRES (1.0 / 128)

// Along a wall the next turn can come at any time, so strides are shorter there.
#define WALL_STRIDE_METRES 0.1

// The end of the ground or of a wall is found to within this.
#define SHORTEST_STRIDE_METRES (1.0 / 64)

// A wall that curves may lead a stride astray by this much.
#define HEADING_ERROR_METRES (1.0 / 256)

// What made a stride too long, such as a curved wall, likely goes on. So many strides keep
// the shorter length before a longer one is tried.
#define STRIDES_BEFORE_HASTE 3

// When so many of the shortest strides each move the body by less than this many skins, it is held
// fast, and the rest of the walk would only repeat them.
#define MAX_STALLS 2
#define STALL_SKINS (1.0 / 256)

// A stride is short, but over a fine rough mesh it can meet a new face every few millimetres.
#define MAX_HITS 256

// A body that has met this many faces in one place is wedged between floors.
#define MAX_IDLE_HITS (2 * SB_MAX_SLIDE_PLANES)

// A lifted body comes down along no more planes than this.
#define MAX_SLIDES_DOWN 4

/// One short piece of a walk, tried out without changing the mover.
typedef struct stride_result {
    sb_vec3 at;
    sb_vec3 ground; ///< The normal of the plane that it last walked in.
    bool changed_plane;
    sb_vec3 heading; ///< The whole stride, as the walls have turned it.
    double share;    ///< Of the wish, that it got through before it ended.
    double lifted;   ///< By steps.
    double snapped;  ///< Downward, beyond what slopes account for.
    sb_slide walls;
    sb_contacts contacts; ///< What was left at each is a share of the stride.
    bool grounded;
    sb_footing footing;
} stride_result;

typedef struct stride_rules {
    bool steps;
    double snap;
} stride_rules;

typedef struct walker {
    const sb_mover *mover;
    stride_result *stride;
    sb_vec3 wish;
    double left;       ///< The share of the wish still to be walked.
    double step_limit; ///< Negative if steps are ruled out.
} walker;

static void add_to_stride(const sb_mover *mover, stride_result *stride, const sb_sweep_hit *hit,
                          double left) {
    sb_contacts_add(&stride->contacts, hit, left, mover->scene.skin, mover->floor_cosine);
}

static void add_contact(walker *walk, const sb_sweep_hit *hit) {
    add_to_stride(walk->mover, walk->stride, hit, walk->left);
}

static bool step_over(walker *walk, sb_vec3 motion, const sb_sweep_hit *hit) {
    stride_result *stride = walk->stride;
    sb_step step;
    if (walk->step_limit < 0 ||
        !sb_plan_step(walk->mover, stride->at, motion, walk->step_limit, hit, &step)) {
        return false;
    }
    sb_take_step(walk->mover, &stride->at, &step);
    if (step.wall.blocked) {
        add_contact(walk, &step.wall);
    }
    stride->lifted += step.lift;
    stride->ground = SB_UP;
    stride->changed_plane = true;
    walk->left *= sb_max(1 - step.share / (1 - hit->fraction), 0);
    walk->step_limit = walk->mover->step_height + step.shortfall;
    return true;
}

/// Turns along a wall, unless it is only a lip. Returns false if there are too many.
static bool slide_along(walker *walk, const sb_sweep_hit *wall) {
    stride_result *stride = walk->stride;
    SB_TRACE(&walk->mover->scene, .kind = SB_EVENT_SLIDE,
             .collider = sb_mover_at(walk->mover, stride->at), .hit = wall);
    if (!sb_slide_add(&stride->walls, wall->normal)) {
        return false;
    }
    const sb_catch caught = {stride->ground, sb_scale(walk->wish, walk->left), &stride->walls,
                             &stride->contacts};
    double share = sb_slip_past_lip(walk->mover, &caught, &stride->at);
    if (share > 0) {
        walk->left *= 1 - share;
        stride->walls.count = 0;
        stride->heading = walk->wish;
    }
    return true;
}

/// A stride that has come some way ends at the next obstacle. The ground may have fallen by then,
/// or an earlier wall have ended, so the next stride meets it afresh.
static bool has_progressed(const sb_mover *mover, const stride_result *stride) {
    return sb_largest(sb_abs(sb_flat(sb_sub(stride->at, mover->at)))) >
           sb_skins(mover, SB_PROGRESS_SKINS);
}

/// Going downhill, a body can come down on an edge that it is already moving away from.
static bool leads_down_gently(const sb_mover *mover, const sb_sweep_hit *hit, sb_vec3 motion) {
    return hit->normal.y >= mover->floor_cosine && sb_dot(sb_flat(motion), hit->normal) >= 0;
}

/// Goes as far as the next hit and deals with it. Returns false once the stride is over.
static bool advance(walker *walk) {
    const sb_mover *mover = walk->mover;
    stride_result *stride = walk->stride;
    sb_vec3 motion = sb_lift_onto(stride->ground, sb_scale(stride->heading, walk->left));
    if (sb_is_zero(motion)) {
        return false;
    }
    sb_sweep_hit hit = sb_mover_sweep(mover, sb_mover_at(mover, stride->at), motion);
    sb_travel(mover, &stride->at, sb_scale(motion, hit.fraction));
    if (!hit.blocked || hit.inside) {
        return false;
    }
    walk->left *= 1 - hit.fraction;
    if (sb_is_floor(mover, &hit) || leads_down_gently(mover, &hit, motion)) {
        add_contact(walk, &hit);
        stride->ground = hit.normal;
        stride->changed_plane = true;
    } else if (has_progressed(mover, stride)) {
        stride->share = 1 - walk->left;
        return false;
    } else if (!step_over(walk, motion, &hit)) {
        add_contact(walk, &hit);
        if (!slide_along(walk, &hit)) {
            return false;
        }
    }
    if (stride->walls.count > 0) {
        sb_vec3 heading = sb_slide_on_ground(&stride->walls, stride->ground, walk->wish);
        // Two floors that each lead along a wall towards the other make a corner.
        stride->heading = sb_dot(heading, stride->heading) > 0 ? heading : sb_splat(0);
    }
    return true;
}

/// Over a crest the old slope carries the body above the new one, by at most this much.
static double crest_height(const stride_result *stride) {
    double before = sb_lift_onto(stride->ground, stride->heading).y;
    double after = sb_lift_onto(stride->footing.normal, stride->heading).y;
    return sb_max(before - after, 0);
}

/// Most strides begin and end on one face, and need not look for the ground again.
static bool stays_on_face(const sb_mover *mover, stride_result *stride) {
    const sb_sweep_hit *floor = &mover->footing.supports[0];
    const sb_collider body = sb_mover_at(mover, stride->at);
    if (stride->changed_plane || mover->footing.drop > 0 || floor->edge != SB_EDGE_NONE ||
        !sb_is_floor(mover, floor) || !sb_scene_still_faces(&mover->scene, floor, body, 1) ||
        (sb_bulge(mover) == 0 && !sb_is_well_under(mover, body, floor))) {
        return false;
    }
    sb_footing_on_floor(&stride->footing, floor);
    // The hit goes straight below the body, which is where the face is now known to be.
    const double gap = sb_dot(floor->normal, sb_sub(stride->at, floor->collider.centre));
    stride->footing.supports[0].collider.centre =
        sb_along(stride->at, SB_DOWN, gap / floor->normal.y);
    return true;
}

/// A snap is measured from floor to floor, since beside a brink the feet are below both.
static bool find_ground_below(const sb_mover *mover, double snap, stride_result *stride) {
    const sb_footing *found = &stride->footing;
    const double depth = snap + stride->lifted;
    return sb_find_ground(mover, stride->at, depth + sb_bulge(mover), &stride->footing) ==
               SB_BELOW_GROUND &&
           (sb_bulge(mover) == 0 || found->drop + mover->footing.sink - found->sink <=
                                        depth + sb_skins(mover, SB_NEAR_SKINS) / found->normal.y);
}

/// A rounded underside is narrower lower down, so once lifted it can get over what then keeps it
/// from coming straight down. It slides down that instead, by no more than it was lifted.
static void slide_off_step(const sb_mover *mover, stride_result *stride) {
    sb_slide slide = {0};
    for (int i = 0; i < MAX_SLIDES_DOWN && !stride->grounded; i++) {
        const sb_vec3 way = sb_slide_freely(&slide, SB_DOWN);
        const sb_vec3 motion = sb_scale(way, stride->lifted - stride->snapped);
        const sb_sweep_hit hit = sb_mover_sweep(mover, sb_mover_at(mover, stride->at), motion);
        if (!hit.blocked || hit.inside) {
            return;
        }
        sb_travel(mover, &stride->at, sb_scale(motion, hit.fraction));
        stride->snapped -= motion.y * hit.fraction;
        stride->grounded =
            sb_find_ground(mover, stride->at, 0, &stride->footing) == SB_BELOW_GROUND;
        add_to_stride(mover, stride, &hit, 1 - stride->share);
        sb_slide_add(&slide, hit.normal);
    }
}

static void follow_ground(const sb_mover *mover, double snap, stride_result *stride) {
    stride->grounded = stays_on_face(mover, stride) || find_ground_below(mover, snap, stride);
    if (!stride->grounded && stride->lifted > 0 && sb_bulge(mover) > 0) {
        slide_off_step(mover, stride);
    }
    if (!stride->grounded || stride->footing.drop == 0) {
        return;
    }
    double drop = stride->footing.drop;
    stride->footing.drop = 0;
    sb_travel(mover, &stride->at, sb_vec(0, -drop, 0));
    if (stride->lifted > 0 || mover->footing.sink > 0 || stride->footing.sink > 0 ||
        drop > crest_height(stride) + sb_skins(mover, SB_NEAR_SKINS)) {
        stride->snapped += drop;
        SB_TRACE(&mover->scene, .kind = SB_EVENT_SNAP, .collider = sb_mover_at(mover, stride->at),
                 .value = drop, .limit = snap);
    }
}

/// Walks the horizontal `wish` from where the mover stands, then follows the ground down.
static void try_stride(const sb_mover *mover, sb_vec3 wish, stride_rules rules,
                       stride_result *stride) {
    SB_TRACE(&mover->scene, .kind = SB_EVENT_STRIDE, .collider = sb_mover_at(mover, mover->at),
             .motion = wish);
    stride->at = mover->at;
    stride->ground = mover->footing.normal;
    stride->changed_plane = false;
    stride->heading = wish;
    stride->share = 1;
    stride->lifted = stride->snapped = 0;
    stride->walls.count = stride->contacts.count = 0;
    double step_limit = sb_max(mover->step_height - mover->footing.height, 0);
    walker walk = {mover, stride, wish, 1, rules.steps ? step_limit : -1};
    for (int i = 0, idle = 0; i < MAX_HITS && idle < MAX_IDLE_HITS && !sb_out_of_work(mover); i++) {
        const double left = walk.left;
        if (!advance(&walk)) {
            break;
        }
        idle = walk.left < left ? 0 : idle + 1;
    }
    follow_ground(mover, rules.snap, stride);
}

static double longest_stride(const sb_mover *mover) {
    return sb_clamp(sb_min(mover->body.half.x, mover->body.half.z),
                    LEAST_LONGEST_STRIDE_METRES * mover->metre,
                    LONGEST_STRIDE_METRES * mover->metre);
}

/// Tells whether the walls at the end of the stride would turn it much as they did.
static bool still_against_wall(const sb_mover *mover, sb_vec3 wish, const stride_result *stride) {
    if (stride->walls.count == 0 || sb_is_zero(stride->heading)) {
        return true;
    }
    const sb_sweep_hit *last = &stride->contacts.hits[stride->contacts.count - 1];
    if (stride->walls.count == 1 && !stride->changed_plane &&
        sb_scene_still_faces(&mover->scene, last, sb_mover_at(mover, stride->at),
                             sb_wall_axis(last->normal))) {
        return true;
    }
    sb_vec3 inward = sb_normalise(sb_sub(wish, stride->heading));
    sb_vec3 motion = sb_scale(inward, sb_skins(mover, SB_PROBE_SKINS / 8.0));
    if (sb_is_zero(inward)) {
        return true;
    }
    motion = sb_lift_onto(stride->ground, motion);
    sb_sweep_hit wall = sb_mover_sweep(mover, sb_mover_at(mover, stride->at), motion);
    bool is_known = false;
    bool is_same = false;
    for (int i = 0; i < stride->contacts.count; i++) {
        const sb_sweep_hit *met = &stride->contacts.hits[i];
        is_known |= wall.blocked && wall.id == met->id;
        is_same |= sb_dot(wall.normal, met->normal) > SB_SAME_NORMAL && !sb_is_floor(mover, met);
    }
    const sb_slide now = {wall.blocked && !wall.inside, {wall.normal}};
    const sb_vec3 change = sb_sub(sb_slide_on_ground(&now, stride->ground, wish), stride->heading);
    if (!is_same && sb_length(change) > HEADING_ERROR_METRES * mover->metre) {
        return false;
    }
    // Beyond the end of a wall, a threshold may go on in its plane.
    sb_step step;
    return is_known || !now.count ||
           !sb_plan_step(mover, sb_along(stride->at, motion, wall.fraction), motion,
                         mover->step_height, &wall, &step);
}

/// Tells whether a stride that went `times` as far would be too long to trust.
static bool outruns(const sb_mover *mover, const stride_result *stride, double times) {
    double longest = longest_stride(mover);
    longest =
        stride->walls.count > 0 ? sb_min(longest, WALL_STRIDE_METRES * mover->metre) : longest;
    sb_vec3 gone = sb_scale(sb_flat(sb_sub(stride->at, mover->at)), times);
    return sb_dot(gone, gone) > longest * longest * (1 + SB_STANDSTILL);
}

/// Returns false if the stride should be taken again, shorter.
static bool find_stride(const sb_mover *mover, sb_vec3 wish, double snap, double shortest,
                        stride_result *stride) {
    try_stride(mover, wish, (stride_rules){true, snap}, stride);
    if (stride->share * sb_length(wish) > shortest) {
        return stride->grounded && !outruns(mover, stride, 1) &&
               still_against_wall(mover, wish, stride);
    }
    if (!stride->grounded && stride->lifted > 0) {
        // A step that ends on no ground would be a way up a steep slope.
        SB_TRACE(&mover->scene, .kind = SB_EVENT_RETRY, .collider = sb_mover_at(mover, mover->at),
                 .value = sb_length(wish));
        try_stride(mover, wish, (stride_rules){false, snap}, stride);
    }
    return true;
}

/// `size` is the part of the motion that the stride's wish stands for.
static void take_stride(sb_mover *mover, const stride_result *stride, double size) {
    assert(stride->share > 0 && stride->share <= 1 && stride->lifted >= 0);
    const double beyond = sb_max(mover->left - size, 0);
    mover->left = beyond + size * (1 - stride->share);
    mover->at = stride->at;
    mover->stepped += stride->lifted - stride->snapped;
    mover->flags |= stride->lifted > stride->snapped ? SB_STEPPED_UP : 0;
    for (int i = 0; i < stride->contacts.count; i++) {
        sb_contacts_add(&mover->contacts, &stride->contacts.hits[i],
                        beyond + size * stride->contacts.lefts[i], mover->scene.skin,
                        mover->floor_cosine);
    }
    if (stride->walls.count > 0 && !sb_is_zero(mover->velocity)) {
        sb_vec3 run = sb_slide_on_ground(&stride->walls, stride->ground, sb_flat(mover->velocity));
        mover->velocity = sb_vec(run.x, mover->velocity.y, run.z);
    }
    mover->grounded = false;
    if (stride->grounded) {
        sb_mover_stand(mover, &stride->footing);
    }
}

/// A rising body walks only while the ground rises faster than it does.
static bool takes_off(const sb_mover *mover, sb_vec3 delta) {
    return !mover->grounded || (delta.y > 0 && sb_dot(mover->footing.normal, delta) > 0);
}

sb_vec3 sb_walk(sb_mover *mover, sb_vec3 delta) {
    assert(mover->grounded && mover->walks);
    const double length = sb_length(sb_flat(delta));
    const double snap = delta.y > 0 ? 0 : mover->snap;
    double pace = longest_stride(mover);
    const double shortest =
        sb_min(pace, SHORTEST_STRIDE_METRES * mover->metre) * (1 + SB_STANDSTILL);
    double left = 1;
    int waits = 0;
    int stalls = 0;
    while (left > 0 && !sb_out_of_work(mover)) {
        double share = left * length > pace ? pace / length : left;
        sb_vec3 wish = sb_scale(sb_flat(delta), share);
        stride_result stride;
        if (left < 1) {
            sb_mover_gather(mover, mover->at, wish);
        }
        if (!find_stride(mover, wish, snap, shortest, &stride)) {
            pace = stride.share * share * length / 2;
            waits = STRIDES_BEFORE_HASTE;
            SB_TRACE(&mover->scene, .kind = SB_EVENT_RETRY,
                     .collider = sb_mover_at(mover, mover->at), .value = pace);
            continue;
        }
        // A body that a wall holds back takes ever more of the walk in one stride.
        pace *= waits-- > 0 || outruns(mover, &stride, 2) ? 1 : 2;
        const bool moves = sb_size(sb_sub(stride.at, mover->at)) > sb_skins(mover, STALL_SKINS);
        stalls = moves || !stride.grounded ? 0 : stalls + (share * length <= shortest);
        take_stride(mover, &stride, share * sb_size(delta));
        left = stalls < MAX_STALLS ? sb_max(left - stride.share * share, 0) : 0;
        if (!mover->grounded || (left > 0 && takes_off(mover, delta))) {
            mover->grounded = false;
            SB_TRACE(&mover->scene, .kind = SB_EVENT_TAKE_OFF,
                     .collider = sb_mover_at(mover, mover->at));
            break;
        }
    }
    return sb_scale(delta, left);
}
