// A best-first search. A candidate is the shortest shift that takes one chosen exit from each
// obstacle met so far. If the body overlaps another obstacle there, each exit of that one makes a
// new candidate. Those can only be longer, so the first that is clear is the shortest of all.
#include "core/query/depenetrate.h"

#include "core/math/geometry.h"
#include "core/scene/solid.h"

// Past any of these the search gives way to a straight push along an axis. A corner of a room needs
// about twenty candidates; only a thicket of small triangles needs more than this.
#define MAX_CANDIDATES 2048
#define MAX_EXITS_TAKEN 32
#define MAX_SEARCH_WORK (SB_WORK_BUDGET / 8)

// Once one axis has given a way out, each other gets this much work to give a shorter one.
#define MAX_RIVAL_WORK (SB_WORK_BUDGET / 32)

// Straight up counts as this many skins shorter than it is, which settles ties.
#define UPWARD_SKINS (1.0 / 8)

// A centre within this many skins of a surface is on it, and may leave by either side.
#define ON_SURFACE_SKINS (1.0 / 16)

// A body widens in stages, so that it climbs stairs one by one and not a table all at once.
#define WIDENING_STAGES 8

// A round body slides back in up to this many sweeps, for as long as each gains this many skins.
#define MAX_SLIDES 48
#define MAX_SLIDE_PLANES 4
#define LEAST_GAIN_SKINS (1.0 / 64)

typedef struct candidate {
    sb_vec3 shift;
    sb_plane exit; ///< The last one taken, as a bound on the whole shift.
    int parent;    ///< Holds the earlier ones.
    int depth;
} candidate;

typedef struct push_memory {
    candidate candidates[MAX_CANDIDATES];
    double ranks[MAX_CANDIDATES]; ///< Infinite once a candidate has been tried.
} push_memory;

_Static_assert(sizeof(push_memory) <= SB_PUSH_MEMORY_BYTES, "a scratch must hold the candidates");

/// Where the centre may go. Each is tried only if those before it find no room.
typedef enum freedom {
    THROUGH_NOTHING,
    OUT_OF_ALL_SOLIDS,
    OUT_OF_A_SOLID, ///< What is still around it may be a room that is wound like a solid.
} freedom;

typedef struct pusher {
    const sb_scene *scene;
    sb_collider body;
    double gap, limit;
    push_memory *memory;
    int count;
    bool overflowed;
    freedom freedom;
    bool wants_freedom; ///< The next freedom might allow a shift that this one did not.
} pusher;

static double rank_of(const pusher *push, sb_vec3 shift) {
    double length = sb_length(shift);
    return length > 0 ? length - UPWARD_SKINS * push->scene->skin * shift.y / length : 0;
}

static bool is_barred(pusher *push, sb_vec3 shift) {
    const sb_scene *scene = push->scene;
    double length = sb_length(shift);
    double skipped = ON_SURFACE_SKINS * scene->skin;
    if (length <= skipped) {
        return false;
    }
    sb_vec3 start = sb_along(scene->start, shift, skipped / length);
    sb_vec3 motion = sb_scale(shift, 1 - skipped / length);
    sb_kernel_hit first;
    const sb_search *search = &scene->search;
    if (!sb_scene_raycast(scene, start, motion, &first)) {
        return false;
    }
    if (push->freedom == THROUGH_NOTHING) {
        push->wants_freedom = true;
        return true;
    }
    if (!sb_only_leaves_solids(search, (sb_box){start, push->body.half}, motion)) {
        return true;
    }
    bool stays_inside = push->freedom == OUT_OF_ALL_SOLIDS &&
                        !sb_scene_overlaps(scene, sb_collider_at(push->body, shift)) &&
                        sb_is_in_wound_solid(search, sb_add(start, motion));
    push->wants_freedom |= stays_inside;
    return stays_inside;
}

static bool find_exits(const pusher *push, sb_vec3 shift, sb_exits *exits) {
    return sb_scene_find_exits(push->scene, sb_collider_at(push->body, shift), push->gap, exits);
}

static void add_candidate(pusher *push, candidate made) {
    if (push->count == MAX_CANDIDATES || made.depth == MAX_EXITS_TAKEN) {
        push->overflowed = true;
        return;
    }
    push->memory->ranks[push->count] = rank_of(push, made.shift);
    push->memory->candidates[push->count++] = made;
}

static void branch(pusher *push, int parent, const sb_exits *exits) {
    const candidate *candidates = push->memory->candidates;
    sb_plane planes[MAX_EXITS_TAKEN];
    int depth = 1;
    for (int i = parent; i > 0; i = candidates[i].parent) {
        planes[depth++] = candidates[i].exit;
    }
    for (int i = 0; i < exits->count; i++) {
        planes[0] = exits->planes[i];
        planes[0].distance += sb_dot(planes[0].normal, candidates[parent].shift);
        sb_vec3 shift = sb_splat(0);
        if (planes[0].distance <= push->limit && sb_nearest_in_front(planes, depth, &shift) &&
            sb_length(shift) <= push->limit) {
            add_candidate(push, (candidate){shift, planes[0], parent, depth});
        }
    }
    push->scene->search.scratch->work += (uint64_t)(3 * exits->count * depth + push->count / 8);
}

static int take_best(pusher *push) {
    double *ranks = push->memory->ranks;
    int best = 0;
    for (int i = 1; i < push->count; i++) {
        best = ranks[i] < ranks[best] ? i : best;
    }
    bool untried = ranks[best] < INFINITY;
    ranks[best] = INFINITY;
    return untried ? best : -1;
}

static bool within_work(const pusher *push, uint64_t end) {
    const sb_search *search = &push->scene->search;
    return search->scratch->work < end && !sb_search_abandoned(search);
}

/// Goes on with the search, until the scratch's work reaches `end`.
static bool search_shortest(pusher *push, uint64_t end, sb_vec3 *shift) {
    while (within_work(push, end)) {
        const int best = take_best(push);
        if (best < 0) {
            return false;
        }
        sb_exits exits;
        *shift = push->memory->candidates[best].shift;
        if (is_barred(push, *shift)) {
            continue;
        }
        if (!find_exits(push, *shift, &exits)) {
            return true;
        }
        branch(push, best, &exits);
    }
    push->overflowed = true;
    return false;
}

/// How far along the unit vector `way` the body first comes clear, or infinity.
static double straight_distance(pusher *push, sb_vec3 way, double limit, uint64_t end) {
    for (double distance = 0; distance <= limit && within_work(push, end);) {
        sb_exits exits;
        if (!find_exits(push, sb_scale(way, distance), &exits)) {
            return is_barred(push, sb_scale(way, distance)) ? INFINITY : distance;
        }
        double further = INFINITY;
        for (int i = 0; i < exits.count; i++) {
            double rate = sb_dot(exits.planes[i].normal, way);
            further = rate > 0 ? sb_min(further, exits.planes[i].distance / rate) : further;
        }
        if (further < 0) {
            break; // The exits disagree with the overlap, so going on would find the same again.
        }
        // An exit that is within rounding of the body would never be passed.
        distance += sb_max(further, SB_ROUNDING_SKINS * push->scene->skin);
    }
    return INFINITY;
}

static bool search_straight(pusher *push, double limit, sb_vec3 *shift) {
    static const sb_vec3 WAYS[] = {{0, 1, 0},  {1, 0, 0},  {0, 0, 1},
                                   {-1, 0, 0}, {0, 0, -1}, {0, -1, 0}};
    bool found = false;
    for (size_t i = 0; i < sizeof WAYS / sizeof *WAYS; i++) {
        const uint64_t end =
            found ? push->scene->search.scratch->work + MAX_RIVAL_WORK : UINT64_MAX;
        double distance = straight_distance(push, WAYS[i], limit, end);
        if (distance < INFINITY) {
            *shift = sb_scale(WAYS[i], distance);
            limit = distance - UPWARD_SKINS * push->scene->skin;
            found = true;
        }
    }
    return found;
}

static pusher pusher_of(const sb_scene *scene, sb_collider body, double gap, double limit) {
    return (pusher){scene, body, gap, limit, scene->search.scratch->push_memory};
}

/// An exit's plane asks too much of a curved body. So from where it has got to, the body slides
/// back towards its start as far as it can.
static void slide_back(pusher *push, sb_vec3 *shift) {
    const sb_scene *scene = push->scene;
    sb_plane planes[MAX_SLIDE_PLANES];
    int count = 0;
    sb_vec3 at = *shift;
    for (int i = 0; i < MAX_SLIDES && count < MAX_SLIDE_PLANES; i++) {
        sb_vec3 goal = sb_splat(0);
        if (!sb_nearest_in_front(planes, count, &goal) ||
            sb_length(goal) > sb_length(at) - LEAST_GAIN_SKINS * scene->skin) {
            break;
        }
        const sb_vec3 motion = sb_sub(goal, at);
        const sb_sweep_hit hit = sb_scene_sweep(scene, sb_collider_at(push->body, at), motion);
        at = sb_along(at, motion, hit.fraction);
        if (hit.inside) {
            break;
        }
        count = hit.fraction > 0 ? 0 : count;
        if (hit.blocked) {
            planes[count++] = (sb_plane){hit.normal, sb_dot(hit.normal, at)};
        }
    }
    if (sb_length(at) < sb_length(*shift) && !is_barred(push, at)) {
        *shift = at;
    }
}

/// Finds the shortest shift, up to `limit`, that leaves the body `gap` clear of everything. With no
/// gap it is the last resort, and gives up only when the row's work does.
static bool find_push(const sb_scene *scene, sb_collider body, double gap, double limit,
                      sb_vec3 *shift) {
    for (pusher push = pusher_of(scene, body, gap, limit);; push.freedom++) {
        push.count = 0;
        push.overflowed = push.wants_freedom = false;
        add_candidate(&push, (candidate){0});
        bool found = search_shortest(&push, scene->search.scratch->work + MAX_SEARCH_WORK, shift);
        if (push.overflowed) {
            found |= search_straight(&push, found ? sb_length(*shift) : limit, shift);
        }
        found = found || (gap == 0 && search_shortest(&push, UINT64_MAX, shift));
        if (found && body.shape != SB_SHAPE_BOX) {
            slide_back(&push, shift);
        }
        const bool is_abandoned = sb_search_abandoned(&scene->search);
        if (found || !push.wants_freedom || is_abandoned) {
            return found && !is_abandoned;
        }
    }
}

/// As find_push, but straight up, and through no surface. Returns infinity if there is no room.
static double find_lift(const sb_scene *scene, sb_collider body, double gap, double limit) {
    pusher push = pusher_of(scene, body, gap, limit);
    return straight_distance(&push, sb_vec(0, 1, 0), limit, UINT64_MAX);
}

static sb_depenetration push_out(sb_scene *scene, sb_collider body, double max_push) {
    sb_scene tight = *scene;
    sb_scene_drop_margin(&tight);
    sb_depenetration way_out = {.was_inside = sb_scene_overlaps(&tight, body),
                                .max_push =
                                    max_push == SB_AUTO ? 2 * sb_largest(body.half) : max_push};
    if (way_out.was_inside && scene->bodies.reach > 0) {
        scene->bodies.reach += way_out.max_push;
    }
    double limit = (way_out.was_inside ? way_out.max_push : 0) + SB_NEAR_SKINS * scene->skin;
    way_out.found = find_push(scene, body, scene->skin, limit, &way_out.shift);
    if (!way_out.found) {
        sb_scene_drop_margin(scene);
        way_out.found =
            !way_out.was_inside || find_push(scene, body, 0, way_out.max_push, &way_out.shift);
        way_out.shift = way_out.found && way_out.was_inside ? way_out.shift : sb_splat(0);
    }
    return way_out;
}

sb_depenetration sb_depenetrate(sb_scene *scene, sb_collider body, double max_push) {
    const double margin = scene->margin;
    sb_depenetration way_out = push_out(scene, body, max_push);
    if (!way_out.found && sb_scene_has_bodies(scene) && scene->bodies.reach > 0) {
        // No body makes a move stuck: it is better in one than in the level.
        const sb_body_rules bodies = scene->bodies;
        sb_scene_drop_bodies(scene);
        scene->margin = margin;
        way_out = push_out(scene, body, max_push);
        scene->bodies = bodies;
    }
    return way_out;
}

/// Finds a shift that makes room for a body which is `gain` wider on each side than one that
/// fitted.
static bool give_way(const sb_scene *scene, sb_collider body, double gain, double max_lift,
                     sb_vec3 *shift) {
    const double slack = SB_NEAR_SKINS * scene->skin;
    *shift = sb_vec(0, find_lift(scene, body, scene->skin, max_lift + slack), 0);
    // Between walls that meet at an angle, the body gives way by more than it gains.
    const double max_aside = 2 * gain + slack;
    return shift->y < INFINITY ||
           (find_push(scene, body, scene->skin, max_aside + max_lift, shift) &&
            sb_length(sb_flat(*shift)) <= max_aside && shift->y <= max_lift + slack);
}

bool sb_widen(sb_scene *scene, sb_collider body, sb_vec3 wider, sb_climb climb, sb_vec3 *shift) {
    const sb_vec3 growth = sb_scale(sb_sub(wider, body.half), 1.0 / WIDENING_STAGES);
    const double gain = sb_length(growth);
    const double ramp = gain * climb.gradient;
    double lift_left = climb.step + WIDENING_STAGES * ramp;
    for (int left = WIDENING_STAGES - 1; left >= 0; left--) {
        const sb_collider next = sb_collider_sized(body, sb_along(wider, growth, -left));
        const double max_lift = sb_clamp(lift_left, 0, sb_max(climb.step, ramp));
        sb_vec3 way;
        if (!give_way(scene, next, gain, max_lift, &way) ||
            sb_scene_sweep(scene, body, way).blocked) {
            return false;
        }
        scene->start = sb_add(scene->start, way);
        *shift = sb_add(*shift, way);
        lift_left -= way.y;
        body = next;
    }
    return true;
}
