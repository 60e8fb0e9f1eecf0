// Two kinds of evidence. The winding number along a ray tells a solid from a room, where faces are
// wound to look outward. A random walk that finds no way out shows that a space is sealed, however
// they are wound. A sealed space that its winding does not explain is judged by its shape.
#include "core/scene/solid.h"

#include "core/collide/kernel.h"
#include "core/math/hash.h"

// Faces within this many skins along a ray coincide, as where two solids abut.
#define COINCIDENT_SKINS 0.5

// A ray is followed through no more surfaces than this.
#define MAX_CROSSINGS 64

// A space is sealed if a walk of this many rays finds no way out.
#define WALK_RAYS 64

// A sealed space whose faces all look inward is a room, unless it is thinner than this.
#define THICKEST_DOOR_METRES 0.45

// The two sides of a door are at least this parallel, unlike those of a wedge-shaped pocket.
#define PARALLEL_COSINE 0.95

// Without lanes, placing a triangle on a ray costs about as much as sweeping this many.
#define WORK_PER_TRIANGLE 4

// What a ray costs before it has visited anything.
#define WORK_PER_RAY 4

// Up, then the four level ways. None goes down, since solids often have no bottom face.
enum { WAY_COUNT = 5 };
static const sb_vec3 WAYS[WAY_COUNT] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};

typedef struct ray {
    const sb_search *search;
    sb_vec3 start, way; ///< The way has unit length.
    double passed;      ///< How far it has been followed.

    // The surface that it crossed last, which is all the faces that coincide there.
    double distance;
    sb_vec3 normal;
    int fronts, backs; ///< By the side that the ray came from.
} ray;

/// A ray this long leaves the world.
static double span_of(const sb_search *search) {
    const sb_world_info *info = &search->world->info;
    if (search->poses) {
        const sb_world *world = search->world;
        const sb_bounds all = sb_bounds_joined(
            search->poses->set->bounds, (sb_bounds){sb_local_position(world, info->low, 0),
                                                    sb_local_position(world, info->high, 0)});
        return sb_sum(sb_sub(all.high, all.low)) + info->skin;
    }
    return sb_sum(sb_sub(info->high, info->low)) + info->skin;
}

static bool cast(const sb_search *search, sb_vec3 start, sb_vec3 motion, sb_kernel_hit *hit) {
    search->scratch->work += WORK_PER_RAY;
    return !sb_search_abandoned(search) &&
           search->world->kernel->raycast(search, &start, &motion, hit);
}

/// Which side of an edge the origin is on, in X and Y. On the edge it counts as a hair to one side,
/// so that it is in exactly one of the faces that share the edge.
static int side_of(sb_vec3 from, sb_vec3 to) {
    double area = from.x * to.y - from.y * to.x;
    double lean = area != 0 ? area : to.y != from.y ? from.y - to.y : to.x - from.x;
    return (lean > 0) - (lean < 0);
}

static void count_face(void *context, sb_hit_id id) {
    ray *it = context;
    const sb_world *world = it->search->world;
    const sb_triangle face = sb_search_triangle(it->search, id);
    const sb_vec3 across = sb_cross(it->way, sb_unit_axis(fabs(it->way.x) > 0.5));
    const sb_vec3 upward = sb_cross(it->way, across);
    sb_vec3 seen[3];
    for (int i = 0; i < 3; i++) {
        sb_vec3 corner = sb_sub(face.corners[i], it->start);
        seen[i] = sb_vec(sb_dot(corner, across), sb_dot(corner, upward), 0);
    }
    it->search->scratch->work += WORK_PER_TRIANGLE;
    const sb_vec3 normal = sb_triangle_normal(&face);
    const double rate = sb_dot(normal, it->way);
    const int side = side_of(seen[0], seen[1]);
    if (rate == 0 || side != side_of(seen[1], seen[2]) || side != side_of(seen[2], seen[0])) {
        return;
    }
    double distance = sb_dot(normal, sb_sub(face.corners[0], it->start)) / rate;
    if (distance >= 0 && fabs(distance - it->distance) < COINCIDENT_SKINS * world->info.skin) {
        it->fronts += rate < 0;
        it->backs += rate > 0;
    }
}

/// Follows the ray through its next surface, if that is within `reach` of its start.
static bool cross_within(ray *it, double reach) {
    const double left = reach - it->passed;
    const double slack = COINCIDENT_SKINS * it->search->world->info.skin;
    sb_kernel_hit hit;
    if (left <= 0 || !cast(it->search, sb_along(it->start, it->way, it->passed),
                           sb_scale(it->way, left), &hit)) {
        return false;
    }
    it->distance = it->passed + hit.fraction * left;
    it->passed = it->distance + slack;
    it->normal = hit.normal;
    it->fronts = it->backs = 0;
    const sb_bounds region =
        sb_box_bounds((sb_box){sb_along(it->start, it->way, it->distance), sb_splat(slack)});
    it->search->world->kernel->visit(it->search, &region, count_face, it);
    return true;
}

static bool cross(ray *it) {
    return cross_within(it, span_of(it->search));
}

/// Follows a new ray through its first surface. With none, the distance is infinite.
static ray look(const sb_search *search, sb_vec3 start, sb_vec3 way) {
    ray it = {search, start, way, .distance = INFINITY};
    cross(&it);
    return it;
}

/// Most rays must come out of more faces than they have gone into, and not all, since levels have
/// stray one-sided faces, and solids with a face left out.
bool sb_is_in_wound_solid(const sb_search *search, sb_vec3 point) {
    int votes = 0;
    for (int i = 0; i < WAY_COUNT && votes < 3 && i - votes < 3; i++) {
        ray it = {search, point, WAYS[i]};
        int entered = 0;
        for (int k = 0; k < MAX_CROSSINGS && entered >= 0 && cross(&it); k++) {
            entered += it.fronts - it.backs;
        }
        votes += entered < 0;
    }
    return votes >= 3;
}

static sb_vec3 random_way(uint64_t *random) {
    *random = sb_hash_word(*random, 1);
    sb_vec3 bits = {(uint16_t)(*random >> 16), (uint16_t)(*random >> 32),
                    (uint16_t)(*random >> 48)};
    return sb_normalise(sb_sub(bits, sb_splat(UINT16_MAX / 2.0)));
}

/// What a walk must not find, beside the open sky.
typedef struct walk_limits {
    bool goes_down;         ///< Below its start. Otherwise a missing bottom face is no way out.
    const sb_vec3 *outside; ///< Optional. A place that it must not come in sight of.
    sb_vec3 across;         ///< It must find no face more than 1 from its start along this.
} walk_limits;

static bool is_sealed(const sb_search *search, sb_vec3 start, walk_limits limits) {
    const double lowest = limits.goes_down ? -INFINITY : start.y;
    sb_vec3 at = start;
    const double span = span_of(search);
    uint64_t random = 0;
    sb_kernel_hit hit = {0};
    sb_vec3 crease = sb_splat(0);
    for (int i = 0; i < WALK_RAYS; i++) {
        sb_vec3 way = i < WAY_COUNT ? WAYS[i] : random_way(&random);
        // Every other ray runs along the last two faces, which finds the end of a pipe or a slot.
        if (i >= WAY_COUNT && i % 2) {
            way = sb_dot(crease, crease) > 1e-6 ? crease : sb_cross(hit.normal, way);
            way = sb_dot(way, way) > 0 ? sb_normalise(way) : WAYS[0];
        }
        way = sb_scale(way, way.y < 0 && at.y - lowest < search->world->info.skin ? -1 : 1);
        const double reach = way.y < 0 ? sb_min(span, (lowest - at.y) / way.y) : span;
        const sb_vec3 before = hit.normal;
        if (!cast(search, at, sb_scale(way, reach), &hit)) {
            if (reach == span) {
                return false;
            }
            hit = (sb_kernel_hit){1, before};
        }
        const sb_vec3 end = sb_along(at, way, hit.fraction * reach);
        if (fabs(sb_dot(sb_sub(end, start), limits.across)) > 1) {
            return false;
        }
        crease = sb_cross(before, hit.normal);
        at = sb_along(at, way, i < WAY_COUNT ? 0 : 0.75 * hit.fraction * reach);
        sb_kernel_hit unused;
        if (limits.outside && !cast(search, at, sb_sub(*limits.outside, at), &unused)) {
            return false;
        }
    }
    return true;
}

/// An odd count settles it. An even one is also found in two parts at once, or a double-sided one.
bool sb_is_in_volume(const sb_search *search, sb_vec3 point) {
    ray up = {search, point, WAYS[0]};
    int faces = 0;
    int surfaces = 0;
    for (; surfaces < MAX_CROSSINGS && cross(&up); surfaces++) {
        faces += up.fronts + up.backs;
    }
    return (faces % 2 == 1 && surfaces < MAX_CROSSINGS) ||
           (surfaces > 0 && is_sealed(search, point, (walk_limits){.goes_down = true}));
}

/// A crate differs from a room in that it stands in a taller space, with ground beyond its wall.
static sb_space judge_by_wall(ray *wall, double headroom) {
    const sb_search *search = wall->search;
    for (int i = 0; i < MAX_CROSSINGS && cross(wall); i++) {
        const sb_vec3 beyond = sb_along(wall->start, wall->way, wall->passed);
        const ray ground = look(search, beyond, sb_vec(0, -1, 0));
        if ((ground.fronts || (ground.backs && wall->backs)) &&
            look(search, beyond, WAYS[0]).distance > headroom + search->world->info.skin &&
            !sb_is_in_wound_solid(search, beyond)) {
            if (!is_sealed(search, wall->start, (walk_limits){.outside = &beyond})) {
                return SB_SPACE_FREE;
            }
            return wall->backs ? SB_SPACE_SOLID : SB_SPACE_DOUBTFUL;
        }
        if (wall->fronts + wall->backs < 2) {
            break; // Only a face that is there twice can be inside a stack of crates.
        }
    }
    return SB_SPACE_FREE;
}

sb_space sb_space_at(const sb_search *search, sb_vec3 point) {
    sb_space space = sb_is_in_wound_solid(search, point) ? SB_SPACE_SOLID : SB_SPACE_FREE;
    const double headroom = look(search, point, WAYS[0]).distance;
    for (int i = 1; i < WAY_COUNT && headroom < INFINITY && space == SB_SPACE_FREE; i++) {
        space = judge_by_wall(&(ray){search, point, WAYS[i]}, headroom);
    }
    return space;
}

/// Tells whether a face of a solid and another opposite are too close for the box on some axis.
static bool is_cramped(const sb_search *search, sb_box box) {
    for (int axis = 0; axis < 3; axis++) {
        const ray ahead = look(search, box.centre, sb_unit_axis(axis));
        const ray behind = look(search, box.centre, sb_scale(ahead.way, -1));
        if (ahead.backs && (behind.backs || axis == 1) &&
            ahead.distance + behind.distance < 2 * sb_component(box.half, axis)) {
            return true;
        }
    }
    return false;
}

/// Tells whether the first surface on a ray from the box's centre is the side of a solid that has
/// no room for the box, and nothing more.
static bool is_way_out(const ray *exit, sb_vec3 half) {
    const sb_search *search = exit->search;
    const sb_vec3 centre = exit->start;
    const ray opposite = look(search, centre, exit->normal);
    const double width = opposite.distance - exit->distance * sb_dot(exit->way, exit->normal);
    const int faces = exit->fronts + exit->backs;
    // A face more than on the other side is that of a wall or a solid which this one lies against.
    if (faces == 0 ||
        (faces > 1 && (exit->fronts > opposite.fronts || exit->backs > opposite.backs))) {
        return false;
    }
    // So is a face that looks the other way, if another side shows that it is not double-sided.
    for (int i = 0; i < WAY_COUNT && exit->fronts && faces > 1; i++) {
        const ray side = look(search, centre, WAYS[i]);
        if (side.backs == 1 && !side.fronts) {
            return false;
        }
    }
    if (exit->backs && opposite.backs &&
        (width < 2 * sb_box_reach(half, exit->normal) ||
         is_cramped(search, (sb_box){centre, half})) &&
        sb_space_at(search, centre) == SB_SPACE_SOLID) {
        return is_sealed(search, centre, (walk_limits){0});
    }
    // Where the winding does show a solid, a face that looks inward is the wall or the floor that
    // closes its open side.
    if (!exit->backs && opposite.backs && sb_is_in_wound_solid(search, centre)) {
        return false;
    }
    const double narrowest = -2 * sb_largest(sb_scale(half, -1));
    const double door = THICKEST_DOOR_METRES * search->world->info.units_per_metre;
    const double thickest = exit->backs || opposite.backs ? narrowest : sb_min(narrowest, door);
    // It must be as thin all over, unlike a gap behind a wardrobe.
    return width < thickest && sb_dot(opposite.normal, exit->normal) < -PARALLEL_COSINE &&
           is_sealed(search, centre, (walk_limits){.across = sb_scale(exit->normal, 1 / thickest)});
}

bool sb_only_leaves_solids(const sb_search *search, sb_box box, sb_vec3 shift) {
    const double length = sb_length(shift);
    ray path = {search, box.centre, sb_normalise(shift)};
    if (!cross_within(&path, length) || !is_way_out(&path, box.half)) {
        return false;
    }
    // Where solids overlap, each further surface is one-sided like the first, and a way out too.
    const ray first = path;
    for (int i = 0; i < MAX_CROSSINGS; i++) {
        const sb_vec3 between = sb_along(path.start, path.way, path.passed);
        if (!cross_within(&path, length)) {
            return !first.fronts || !sb_is_in_wound_solid(search, sb_add(box.centre, shift));
        }
        const ray next = look(search, between, path.way);
        if ((first.fronts ? first.backs || path.backs : path.fronts) ||
            !is_way_out(&next, box.half)) {
            return false;
        }
    }
    return false;
}
