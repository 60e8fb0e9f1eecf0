// The shape seam: all that the mover and the queries know of what they move.
#ifndef SB_SHAPE_COLLIDER_H
#define SB_SHAPE_COLLIDER_H

#include "core/math/geometry.h"

/// Half the side of a square that fits within a circle of radius 1.
#define SB_SQUARE_IN_CIRCLE 0.7

/// An upright body, by its centre and the half extents of its bounding box.
typedef struct sb_collider {
    sb_vec3 centre, half;
    sb_shape shape;
} sb_collider;

static inline sb_box sb_collider_box(sb_collider collider) {
    return (sb_box){collider.centre, collider.half};
}

static inline sb_collider sb_collider_at(sb_collider collider, sb_vec3 centre) {
    collider.centre = centre;
    return collider;
}

/// The same shape, with other half extents.
static inline sb_collider sb_collider_sized(sb_collider collider, sb_vec3 half) {
    collider.half = half;
    return collider;
}

static inline sb_collider sb_collider_grown(sb_collider collider, double margin) {
    return sb_collider_sized(collider, sb_add(collider.half, sb_splat(margin)));
}

static inline bool sb_is_round(const sb_collider *collider) {
    return collider->shape != SB_SHAPE_BOX;
}

/// The height of the rounded part at either end.
static inline double sb_collider_bulge(const sb_collider *collider) {
    return collider->shape == SB_SHAPE_CAPSULE     ? collider->half.x
           : collider->shape == SB_SHAPE_ELLIPSOID ? collider->half.y
                                                   : 0;
}

/// How far it reaches from its centre along `axis`, in lengths of that axis. Every round shape is
/// an upright segment grown by an ellipsoid, which for a cylinder is a flat disc.
static inline double sb_collider_reach(const sb_collider *collider, sb_vec3 axis) {
    if (collider->shape == SB_SHAPE_BOX) {
        return sb_box_reach(collider->half, axis);
    }
    const double bulge = sb_collider_bulge(collider);
    const double radius = collider->half.x;
    return sb_length(sb_vec(axis.x * radius, axis.y * bulge, axis.z * radius)) +
           (collider->half.y - bulge) * fabs(axis.y);
}

/// For a round shape: its furthest point along `way`, from its centre. Where a whole side or end is
/// as far, it is the middle of that.
static inline sb_vec3 sb_collider_support(const sb_collider *collider, sb_vec3 way) {
    const double bulge = sb_collider_bulge(collider);
    const double radius = collider->half.x;
    const sb_vec3 unit = sb_normalise(sb_vec(way.x * radius, way.y * bulge, way.z * radius));
    const double end = way.y == 0 ? 0 : copysign(collider->half.y - bulge, way.y);
    return sb_vec(unit.x * radius, unit.y * bulge + end, unit.z * radius);
}

/// How much further it reaches along the unit `normal` for each unit of margin that it is grown by.
static inline double sb_collider_growth(const sb_collider *collider, sb_vec3 normal) {
    if (collider->shape == SB_SHAPE_BOX) {
        return sb_sum(sb_abs(normal));
    }
    if (collider->shape == SB_SHAPE_CAPSULE) {
        return 1;
    }
    const double across = normal.x * normal.x + normal.z * normal.z;
    if (collider->shape == SB_SHAPE_CYLINDER) {
        return sqrt(across) + fabs(normal.y);
    }
    return (collider->half.x * across + collider->half.y * normal.y * normal.y) /
           sb_collider_reach(collider, normal);
}

/// How much further `a` reaches along `normal` than `b` would from the same place.
static inline double sb_collider_excess(const sb_collider *a, const sb_collider *b,
                                        sb_vec3 normal) {
    return a->shape == SB_SHAPE_BOX ? sb_box_reach(sb_sub(a->half, b->half), normal)
                                    : sb_collider_reach(a, normal) - sb_collider_reach(b, normal);
}

/// A flat plate with the body's outline from above.
static inline sb_collider sb_collider_footprint(sb_collider collider, double half_thickness) {
    collider.half.y = half_thickness;
    collider.shape = collider.shape == SB_SHAPE_BOX ? SB_SHAPE_BOX : SB_SHAPE_CYLINDER;
    return collider;
}

/// How far the centre of a body lies above its `position`.
static inline double sb_origin_lift(sb_origin origin, sb_vec3 half) {
    return origin == SB_ORIGIN_FEET ? half.y : 0;
}

#endif
