// How a body that overlaps the scene gets out.
#include "core/collide/kernel.h"
#include "core/collide/round.h"
#include "core/scene/bodies.h"

// What it costs to measure the depth in one triangle, and to list the exits of the deepest.
#define WORK_PER_BOX_DEPTH 4
#define WORK_PER_ROUND_DEPTH 14
#define WORK_PER_EXITS 40

// Exits whose normals agree this closely are one.
#define SAME_EXIT (1 - 1e-12)

_Static_assert(SB_MAX_EXITS >= 2 * SB_AXIS_COUNT, "each axis has an exit both ways");

typedef struct deepest {
    const sb_search *search;
    sb_collider collider;
    double depth;
    uint64_t rank; ///< UINT64_MAX until there is one.
    sb_hit_id id;
} deepest;

static sb_triangle triangle_from(const sb_search *search, sb_hit_id id, sb_vec3 origin) {
    sb_triangle triangle = sb_search_triangle(search, id);
    for (int i = 0; i < 3; i++) {
        triangle.corners[i] = sb_sub(triangle.corners[i], origin);
    }
    return triangle;
}

static double exit_distance(const sb_triangle *triangle, sb_vec3 half, sb_vec3 axis) {
    return sb_triangle_reach(triangle, axis) + sb_box_reach(half, axis);
}

/// The shortest way out of a triangle, or any value below `enough` once that is certain.
static double depth_in(const sb_triangle *triangle, sb_vec3 half, double enough) {
    double depth = INFINITY;
    for (int i = 0; i < SB_AXIS_COUNT && depth >= enough; i++) {
        sb_vec3 axis = sb_separating_axis(triangle, i);
        double length = sb_length(axis);
        if (length > 0) {
            double shorter = sb_min(exit_distance(triangle, half, axis),
                                    exit_distance(triangle, half, sb_scale(axis, -1)));
            depth = sb_min(depth, shorter / length);
        }
    }
    return depth;
}

static double depth_of(const sb_collider *body, const sb_triangle *triangle, double enough) {
    return body->shape == SB_SHAPE_BOX ? depth_in(triangle, body->half, enough)
                                       : -sb_round_separation(body, triangle).gap;
}

static void consider(void *context, sb_hit_id id) {
    deepest *best = context;
    sb_triangle triangle = triangle_from(best->search, id, best->collider.centre);
    const sb_collider body = sb_collider_at(best->collider, sb_splat(0));
    double depth = depth_of(&body, &triangle, best->depth);
    uint64_t rank = sb_face_rank(best->search->world, id);
    if (depth > best->depth || (depth == best->depth && rank < best->rank)) {
        best->depth = depth;
        best->rank = rank;
        best->id = id;
    }
    best->search->scratch->work +=
        body.shape == SB_SHAPE_BOX ? WORK_PER_BOX_DEPTH : WORK_PER_ROUND_DEPTH;
}

/// An edge bounds the triangle on one side only. The exit on its other side is never the best.
static bool is_hidden(const sb_triangle *triangle, int axis, sb_vec3 normal) {
    if (axis < SB_FIRST_EDGE_AXIS) {
        return false;
    }
    int corner = (axis - SB_FIRST_EDGE_AXIS) / 3;
    return sb_dot(normal, sb_triangle_edge(triangle, (corner + 2) % 3)) < 0;
}

static void add_exit(sb_exits *exits, sb_plane exit) {
    for (int i = 0; i < exits->count; i++) {
        if (sb_dot(exits->planes[i].normal, exit.normal) > SAME_EXIT) {
            return;
        }
    }
    exits->planes[exits->count] = exit;
    if (exit.distance < exits->planes[0].distance) {
        exits->planes[exits->count] = exits->planes[0];
        exits->planes[0] = exit;
    }
    exits->count++;
}

static void list_exits(const sb_triangle *triangle, sb_vec3 half, sb_exits *exits) {
    exits->count = 0;
    for (int i = 0; i < 2 * SB_AXIS_COUNT; i++) {
        sb_vec3 normal =
            sb_normalise(sb_scale(sb_separating_axis(triangle, i / 2), i % 2 ? -1 : 1));
        if (sb_dot(normal, normal) > 0 && !is_hidden(triangle, i / 2, normal)) {
            add_exit(exits, (sb_plane){normal, exit_distance(triangle, half, normal)});
        }
    }
}

/// A round body has an exit in every direction. These are the nearest, and those of the triangle's
/// face and edges, level and not.
static void list_round_exits(const sb_triangle *triangle, const sb_collider *body,
                             sb_exits *exits) {
    const sb_vec3 face = sb_normalise(sb_triangle_normal(triangle));
    sb_vec3 ways[14] = {sb_round_separation(body, triangle).normal,
                        face,
                        sb_scale(face, -1),
                        {0, 1, 0},
                        {0, -1, 0}};
    for (int i = 0; i < 3; i++) {
        const sb_vec3 start = triangle->corners[i];
        const sb_vec3 edge = sb_triangle_edge(triangle, i);
        const sb_vec3 level = sb_vec(-edge.z, 0, edge.x);
        ways[5 + 3 * i] = sb_cross(edge, face);
        ways[6 + 3 * i] = sb_scale(level, sb_dot(level, ways[5 + 3 * i]) < 0 ? -1 : 1);
        ways[7 + 3 * i] =
            sb_scale(sb_nearest_on_edge(sb_flat(start), sb_flat(edge), body->centre), -1);
    }
    exits->count = 0;
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        const sb_vec3 normal = sb_normalise(ways[i]);
        if (sb_dot(normal, normal) > 0) {
            const double distance =
                sb_triangle_reach(triangle, normal) + sb_collider_reach(body, normal);
            add_exit(exits, (sb_plane){normal, distance});
        }
    }
}

bool sb_scene_find_exits(const sb_scene *scene, sb_collider body, double gap, sb_exits *exits) {
    const sb_search *search = &scene->search;
    deepest best = {search, sb_scene_grown(scene, body), 0, UINT64_MAX, 0};
    // A hair more than the kernel tests, so that whatever it finds in the way is found here too.
    best.collider.half = sb_add(best.collider.half, sb_splat(SB_TOUCH_SKINS * scene->skin / 4));
    sb_bounds region = sb_box_bounds(sb_collider_box(best.collider));
    search->world->kernel->visit(search, &region, consider, &best);
    if (best.rank == UINT64_MAX) {
        return sb_scene_has_bodies(scene) && sb_bodies_find_exits(scene, body, gap, exits);
    }
    sb_triangle triangle = triangle_from(search, best.id, best.collider.centre);
    exits->id = best.id;
    body = sb_collider_grown(sb_collider_at(body, sb_splat(0)), gap);
    if (body.shape == SB_SHAPE_BOX) {
        list_exits(&triangle, body.half, exits);
    } else {
        list_round_exits(&triangle, &body, exits);
    }
    search->scratch->work += WORK_PER_EXITS;
    return true;
}
