// What a hit stands for: its point, its plane and its face.
#include "core/collide/kernel.h"
#include "core/collide/round.h"
#include "core/scene/bodies.h"

// The touching body is grown by this many skins, so that rounding leaves something to clip.
#define CLIP_SKINS (1.0 / 16)

// Corners this many skins behind the foremost count as level with it.
#define LEVEL_SKINS (1.0 / 256)

// A round body's end or side lies flat against a plane that leans from it by less than this.
#define FLAT_SINE 1e-4

static sb_triangle triangle_of(const sb_scene *scene, sb_hit_id id) {
    return sb_search_triangle(&scene->search, id);
}

uint32_t sb_hit_triangle(const sb_scene *scene, sb_hit_id id) {
    return id & SB_HIT_BODY ? SB_NO_TRIANGLE : sb_face_number(scene->search.world, id);
}

static sb_ref pose_of(sb_hit_id id) {
    return sb_hit_pose(id) == SB_NO_POSE ? (sb_ref){0} : (sb_ref){SB_REF_POSE, sb_hit_pose(id)};
}

sb_ref sb_hit_other(sb_hit_id id) {
    return id & SB_HIT_BODY ? sb_body_ref(id) : pose_of(id);
}

sb_vec3 sb_hit_front(const sb_scene *scene, sb_hit_id id, sb_vec3 normal) {
    if (id & SB_HIT_BODY) {
        return sb_body_surface_normal(scene, id, normal);
    }
    const sb_triangle triangle = triangle_of(scene, id);
    return sb_triangle_normal(&triangle);
}

static sb_vec3 middle_of_foremost(const sb_polygon *polygon, sb_vec3 normal, double tolerance) {
    double foremost = -INFINITY;
    for (int i = 0; i < polygon->count; i++) {
        foremost = sb_max(foremost, sb_dot(normal, polygon->corners[i]));
    }
    sb_vec3 sum = sb_splat(0);
    int count = 0;
    for (int i = 0; i < polygon->count; i++) {
        if (sb_dot(normal, polygon->corners[i]) >= foremost - tolerance) {
            sum = sb_add(sum, polygon->corners[i]);
            count++;
        }
    }
    return sb_vec(sum.x / count, sum.y / count, sum.z / count);
}

/// Encloses the part of a body that can touch a plane, about its centre: for a round one a point, a
/// line up its side or a flat end.
static sb_box touching_part(const sb_collider *body, sb_vec3 normal) {
    const double stem = body->half.y - sb_collider_bulge(body);
    if (body->shape == SB_SHAPE_BOX) {
        return (sb_box){.half = body->half};
    }
    if (body->shape == SB_SHAPE_CYLINDER && sb_length(sb_flat(normal)) < FLAT_SINE) {
        return (sb_box){{0, copysign(stem, -normal.y), 0}, sb_flat(body->half)};
    }
    const sb_vec3 tip = sb_collider_support(body, sb_scale(normal, -1));
    if (fabs(normal.y) < FLAT_SINE && stem > 0) {
        return (sb_box){sb_flat(tip), {0, stem, 0}};
    }
    return (sb_box){tip};
}

/// The point of a level polygon that is nearest to the Y axis.
static sb_vec3 nearest_to_axis(const sb_polygon *polygon, sb_vec3 middle) {
    const sb_vec3 axis = {0, middle.y, 0};
    sb_vec3 nearest = middle;
    unsigned sides = 0;
    for (int i = 0; i < polygon->count; i++) {
        const sb_vec3 start = polygon->corners[i];
        const sb_vec3 edge = sb_sub(polygon->corners[(i + 1) % polygon->count], start);
        const sb_vec3 point = sb_nearest_on_edge(start, edge, axis);
        nearest = sb_length(sb_flat(point)) < sb_length(sb_flat(nearest)) ? point : nearest;
        sides |= sb_cross(start, edge).y > 0 ? 1U : sb_cross(start, edge).y < 0 ? 2U : 3U;
    }
    return sides == 3 ? nearest : axis;
}

/// A box leads with a corner, or along an axis that the plane is level in, with all its width.
static inline sb_vec3 middle_of_lead(sb_vec3 half, sb_vec3 normal, double tolerance) {
    const sb_vec3 rise = sb_multiply(sb_abs(normal), half);
    return sb_vec(rise.x < tolerance ? 0 : copysign(half.x, -normal.x),
                  rise.y < tolerance ? 0 : copysign(half.y, -normal.y),
                  rise.z < tolerance ? 0 : copysign(half.z, -normal.z));
}

/// Tells whether a triangle lies in the plane through a point, and around that point.
static inline bool lies_around(const sb_triangle *triangle, sb_vec3 point, sb_vec3 normal,
                               double tolerance) {
    double furthest = 0;
    double least = INFINITY;
    double most = -INFINITY;
    for (int i = 0; i < 3; i++) {
        const sb_vec3 corner = sb_sub(triangle->corners[i], point);
        const double side = sb_dot(sb_cross(corner, sb_triangle_edge(triangle, i)), normal);
        furthest = sb_max(furthest, fabs(sb_dot(normal, corner)));
        least = sb_min(least, side);
        most = sb_max(most, side);
    }
    return furthest < tolerance && least * most > 0;
}

sb_vec3 sb_hit_offset(const sb_scene *scene, const sb_sweep_hit *hit) {
    if (hit->id & SB_HIT_BODY) {
        return sb_body_hit_offset(scene, hit);
    }
    const sb_triangle triangle = triangle_of(scene, hit->id);
    const sb_box touching = touching_part(&hit->collider, hit->normal);
    const sb_vec3 centre = sb_add(hit->collider.centre, touching.centre);
    // Most hits are squarely on a face, and need no clipping.
    const double level = LEVEL_SKINS * scene->skin / 2;
    const sb_vec3 foremost =
        sb_is_round(&hit->collider)
            ? centre
            : sb_add(centre, middle_of_lead(touching.half, hit->normal, level));
    if (lies_around(&triangle, sb_add(scene->start, foremost), hit->normal,
                    SB_ROUNDING_SKINS * scene->skin)) {
        return foremost;
    }
    sb_polygon part;
    double growth = CLIP_SKINS * scene->skin;
    do {
        sb_polygon_from(&part, &triangle, sb_add(scene->start, centre));
        growth *= 2; // More than one round takes a kernel that is coarser than the fast ones.
    } while (!sb_polygon_clip_to_box(&part, sb_add(touching.half, sb_splat(growth / 2))));
    const sb_vec3 middle = middle_of_foremost(&part, hit->normal, LEVEL_SKINS * scene->skin);
    const bool is_disc = hit->collider.shape != SB_SHAPE_BOX && touching.half.x > 0;
    return sb_add(centre, is_disc ? nearest_to_axis(&part, middle) : middle);
}

sb_vec3 sb_hit_point(const sb_scene *scene, const sb_sweep_hit *hit) {
    const sb_world *world = scene->search.world;
    sb_vec3 point = sb_add(scene->start, sb_hit_offset(scene, hit));
    return sb_report_vector(world, sb_add(world->origin, point));
}

void sb_hit_describe(const sb_scene *scene, const sb_sweep_hit *hit, sb_hit *result) {
    const sb_world *world = scene->search.world;
    result->normal = sb_report_vector(world, hit->normal);
    result->point = sb_hit_point(scene, hit);
    result->triangle = sb_hit_triangle(scene, hit->id);
    result->other = sb_hit_other(hit->id);
}

/// How far what was hit reaches along the hit's normal, from the local origin.
static inline double reach_of(const sb_scene *scene, const sb_sweep_hit *hit) {
    if (hit->id & SB_HIT_BODY) {
        return sb_body_reach(scene, hit->id, hit->normal);
    }
    const sb_triangle triangle = triangle_of(scene, hit->id);
    return sb_triangle_reach(&triangle, hit->normal);
}

void sb_hit_describe_contact(const sb_scene *scene, const sb_sweep_hit *hit, bool with_point,
                             sb_contact *contact) {
    const sb_world *world = scene->search.world;
    contact->normal = sb_report_vector(world, hit->normal);
    contact->distance = reach_of(scene, hit) + sb_dot(hit->normal, world->origin) + 0.0;
    contact->point = with_point ? sb_hit_point(scene, hit) : sb_splat(0);
    contact->surface_normal = sb_splat(0);
    if (with_point) {
        const sb_vec3 towards = sb_scale(hit->normal, -1);
        contact->surface_normal =
            sb_report_vector(world, sb_facing(sb_hit_front(scene, hit->id, hit->normal), towards));
    }
    contact->other = sb_hit_other(hit->id);
    contact->triangle = sb_hit_triangle(scene, hit->id);
}

void sb_face_describe(const sb_world *world, const sb_face *face, sb_contact *contact) {
    contact->normal = sb_report_vector(world, face->normal);
    contact->distance = face->level + sb_dot(face->normal, world->origin) + 0.0;
    contact->point = contact->surface_normal = sb_splat(0);
    contact->other = pose_of(face->id);
    contact->triangle = sb_face_number(world, face->id);
}

/// Rotates the components so that this axis comes second.
static inline sb_vec3 seen_along(sb_vec3 v, int axis) {
    return axis == 1 ? v : axis == 0 ? sb_vec(v.z, v.x, v.y) : sb_vec(v.y, v.z, v.x);
}

/// The body leads with a corner, or where the normal is square to an axis, with all its width.
static inline double lead(double normal, double half) {
    return normal == 0 ? 0 : copysign(half, -normal);
}

static inline bool spans(double a, double b, double c, double half) {
    return (sb_min(sb_min(a, b), c) <= half) && (sb_max(sb_max(a, b), c) >= -half);
}

/// Tells whether a rectangle about the origin meets the triangle, seen along Y. Either may have no
/// area.
static inline bool covers(const sb_vec3 corners[3], double half_x, double half_z) {
    double sides[3];
    double reaches[3];
    for (int i = 0; i < 3; i++) {
        sb_vec3 edge = sb_sub(corners[(i + 1) % 3], corners[i]);
        sides[i] = edge.x * corners[i].z - edge.z * corners[i].x;
        reaches[i] = fabs(edge.x) * half_z + fabs(edge.z) * half_x;
    }
    double turn = copysign(1, sides[0] + sides[1] + sides[2]);
    bool within = spans(corners[0].x, corners[1].x, corners[2].x, half_x) &&
                  spans(corners[0].z, corners[1].z, corners[2].z, half_z);
    for (int i = 0; i < 3; i++) {
        within &= turn * sides[i] + reaches[i] >= 0;
    }
    return within;
}

/// Shrinks a triangle to the edge or the corner that lies in a plane, unless all of it does, which
/// is when this returns true.
static inline bool keep_touched_part(sb_triangle *triangle, sb_vec3 normal, double tolerance) {
    sb_vec3 *corners = triangle->corners;
    const double levels[] = {0, sb_dot(normal, sb_sub(corners[1], corners[0])),
                             sb_dot(normal, sb_sub(corners[2], corners[0]))};
    const double least = sb_max(sb_max(levels[1], levels[2]), 0) - tolerance;
    if (sb_min(sb_min(levels[1], levels[2]), 0) >= least) {
        return true;
    }
    const sb_vec3 foremost = corners[levels[0] >= least ? 0 : levels[1] >= least ? 1 : 2];
    for (int i = 0; i < 3; i++) {
        corners[i] = levels[i] >= least ? corners[i] : foremost;
    }
    return false;
}

bool sb_scene_still_faces(const sb_scene *scene, const sb_sweep_hit *hit, sb_collider body,
                          int axis) {
    if (hit->id & SB_HIT_BODY) {
        return sb_body_still_faces(scene, hit, body);
    }
    sb_triangle triangle = triangle_of(scene, hit->id);
    const bool is_face = keep_touched_part(&triangle, hit->normal, SB_ROUNDING_SKINS * scene->skin);
    sb_collider grown = sb_scene_grown(scene, body);
    sb_vec3 normal = seen_along(hit->normal, axis);
    sb_vec3 half = seen_along(grown.half, axis);
    sb_vec3 leading = sb_vec(lead(normal.x, half.x), 0, lead(normal.z, half.z));
    half = sb_vec(normal.x == 0 ? half.x : 0, 0, normal.z == 0 ? half.z : 0);
    if (body.shape != SB_SHAPE_BOX) {
        const sb_box part = touching_part(&grown, hit->normal);
        if (!is_face && sb_is_zero(part.half)) {
            return false; // The normal is the body's own, and says nothing of the edge.
        }
        leading = seen_along(part.centre, axis);
        // A line has some width, or it could never be seen to lie along an upright edge.
        const double across = sb_max(SB_SQUARE_IN_CIRCLE * part.half.x, CLIP_SKINS * scene->skin);
        half = seen_along(sb_vec(across, part.half.y, across), axis);
    }
    leading = sb_add(seen_along(grown.centre, axis), leading);
    for (int i = 0; i < 3; i++) {
        triangle.corners[i] = sb_sub(seen_along(triangle.corners[i], axis), leading);
    }
    return covers(triangle.corners, half.x, half.z);
}

bool sb_scene_reaches_under(const sb_scene *scene, const sb_sweep_hit *hit, sb_collider body,
                            double floor_cosine) {
    if (hit->id & SB_HIT_BODY) {
        return sb_body_still_faces(scene, hit, body);
    }
    sb_triangle triangle = triangle_of(scene, hit->id);
    const sb_vec3 front = sb_cross(sb_triangle_edge(&triangle, 0), sb_triangle_edge(&triangle, 1));
    const sb_collider grown = sb_scene_grown(scene, body);
    const double share = body.shape == SB_SHAPE_BOX ? 1 : SB_SQUARE_IN_CIRCLE;
    for (int i = 0; i < 3; i++) {
        triangle.corners[i] = sb_sub(triangle.corners[i], grown.centre);
    }
    return front.y * front.y > sb_dot(front, front) * floor_cosine * floor_cosine &&
           covers(triangle.corners, share * grown.half.x, share * grown.half.z);
}
