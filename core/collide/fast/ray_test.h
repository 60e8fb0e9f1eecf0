// The watertight ray test of Woop, Benthin and Wald (2013).
//
// Space is sheared so that the ray runs along one axis through the origin. A corner lands on the
// same spot for every triangle that shares it, and neighbours work out their common edge from the
// same two products, so rounding leaves no gap between them. A leaf is first culled in float32
// lanes, and what might be hit, most often one triangle or none, is then tested in float64.
#ifndef SB_COLLIDE_FAST_RAY_TEST_H
#define SB_COLLIDE_FAST_RAY_TEST_H

#include "core/collide/fast/walk.h"

// Float32 puts a sheared corner out by less than this share of its coordinates and the start's.
#define SHEAR_ERROR 0x1p-21F

typedef struct sheared_ray {
    size_t axes[3]; ///< The two across the ray, then the one that it runs along most.
    double start[3];
    double slopes[2];
    double length; ///< Along that last axis.
} sheared_ray;

static inline void set_sheared_ray(sheared_ray *ray, sb_vec3 start, sb_vec3 motion) {
    static const int AXES[] = {1, 2, 0, 1, 2};
    const double starts[] = {start.x, start.y, start.z};
    const double rates[] = {motion.x, motion.y, motion.z};
    // 0, 1 or 2, with no branch to mispredict. It is chosen in float32, as set_rough_rays does.
    const float size[] = {fabsf((float)motion.x), fabsf((float)motion.y), fabsf((float)motion.z)};
    const int along = ((size[0] < size[1]) | (size[0] < size[2])) << (size[1] < size[2]);
    ray->length = rates[along];
    for (int i = 0; i < 3; i++) {
        ray->axes[i] = (size_t)AXES[along + i];
        ray->start[i] = starts[ray->axes[i]];
    }
    for (int i = 0; i < 2; i++) {
        ray->slopes[i] = rates[ray->axes[i]] / ray->length;
    }
}

/// One coordinate of all the boxes of a node, or of one corner of all the triangles of a leaf.
enum { ROW_BYTES = SB_BVH_WIDTH * sizeof(float) };

SB_INLINE floats load_row(const void *rows, uint32_t offset) {
    return load_floats((const char *)rows + offset);
}

enum { RAYS = SB_PREPASS_RAYS };

/// Sheared rays in float32. Across a ray, a point lies at `depth * slope + shift - coordinate`.
typedef struct rough_rays {
    uint32_t rows[3][RAYS]; ///< The offsets of its axes among a corner's rows.
    float slopes[2][RAYS], shifts[2][RAYS];
    float size[RAYS];                ///< What the start adds to the size on which errors depend.
    float start[RAYS], length[RAYS]; ///< Along its last axis. The start is padded forwards.
    float reach[2][RAYS];            ///< The least and the greatest depth at which it can hit.
} rough_rays;

SB_INLINE void swap_where(float_mask mask, floats *a, floats *b) {
    const words change = ((words)*a ^ (words)*b) & mask;
    *a = (floats)((words)*a ^ change);
    *b = (floats)((words)*b ^ change);
}

/// Sets as many rays as there are lanes, from `first` on. They may be out of place by `doubt`.
SB_INLINE void set_rough_rays(rough_rays *rays, size_t first, const floats starts[3],
                              const floats rates[3], float doubt) {
    floats start[3] = {starts[0], starts[1], starts[2]};
    floats rate[3] = {rates[0], rates[1], rates[2]};
    floats rows[3];
    floats size = all_floats(doubt / SHEAR_ERROR);
    for (int axis = 0; axis < 3; axis++) {
        rows[axis] = (floats)((words){0} + axis * ROW_BYTES);
        size += abs_floats(start[axis]);
    }
    for (int i = 1; i >= 0; i--) {
        const float_mask is_longer = abs_floats(rate[i]) >= abs_floats(rate[2]);
        swap_where(is_longer, &rate[i], &rate[2]);
        swap_where(is_longer, &start[i], &start[2]);
        swap_where(is_longer, &rows[i], &rows[2]);
    }
    for (int i = 0; i < 2; i++) {
        const floats slope = rate[i] / choose_floats(rate[2] == 0, all_floats(1), rate[2]);
        store_floats(&rays->rows[i][first], rows[i]);
        store_floats(&rays->slopes[i][first], slope);
        store_floats(&rays->shifts[i][first], start[i] - slope * start[2]);
    }
    const floats error = (size + abs_floats(rate[2])) * SHEAR_ERROR;
    store_floats(&rays->rows[2][first], rows[2]);
    store_floats(&rays->size[first], size);
    store_floats(&rays->start[first], start[2] + floats_with_sign_of(error, rate[2]));
    store_floats(&rays->length[first], rate[2]);
    store_floats(&rays->reach[0][first], lesser_floats(start[2], start[2] + rate[2]) - error);
    store_floats(&rays->reach[1][first], greater_floats(start[2], start[2] + rate[2]) + error);
}

/// Sets the first ray.
static inline void set_rough_ray(rough_rays *rays, sb_vec3 start, sb_vec3 motion, float doubt) {
    floats starts[3];
    floats rates[3];
    for (int axis = 0; axis < 3; axis++) {
        starts[axis] = all_floats((float)sb_component(start, axis));
        rates[axis] = all_floats((float)sb_component(motion, axis));
    }
    set_rough_rays(rays, 0, starts, rates, doubt);
}

/// Ends a ray at the fraction `limit`.
SB_INLINE void shorten_ray(rough_rays *rays, size_t ray, float limit) {
    const float length = rays->length[ray];
    rays->reach[length > 0][ray] = rays->start[ray] + limit * length;
}

SB_INLINE floats least_floats(const floats v[3]) {
    return lesser_floats(lesser_floats(v[0], v[1]), v[2]);
}

SB_INLINE floats greatest_floats(const floats v[3]) {
    return greater_floats(greater_floats(v[0], v[1]), v[2]);
}

/// The triangles of a leaf that one of the rays may hit.
SB_INLINE unsigned cull_leaf(const sb_leaf *leaf, const rough_rays *rays, size_t ray) {
    unsigned bits = 0;
    for (int first = 0; first < SB_BVH_WIDTH; first += FLOAT_LANES) {
        floats x[3];
        floats y[3];
        floats z[3];
        floats across[3];
        floats weights[3];
        for (int i = 0; i < 3; i++) {
            const float *rows = &leaf->corners[i][0][first];
            z[i] = load_row(rows, rays->rows[2][ray]);
            x[i] = z[i] * rays->slopes[0][ray] + rays->shifts[0][ray] -
                   load_row(rows, rays->rows[0][ray]);
            y[i] = z[i] * rays->slopes[1][ray] + rays->shifts[1][ray] -
                   load_row(rows, rays->rows[1][ray]);
            across[i] = abs_floats(x[i]) + abs_floats(y[i]);
        }
        for (int i = 0; i < 3; i++) {
            weights[i] = x[(i + 2) % 3] * y[(i + 1) % 3] - y[(i + 2) % 3] * x[(i + 1) % 3];
        }
        const floats widest = greatest_floats(across);
        const floats low = least_floats(z);
        const floats high = greatest_floats(z);
        const floats error =
            (widest + greater_floats(high, -low) + rays->size[ray]) * (4 * SHEAR_ERROR);
        // The ray is within a triangle whose weights all have one sign.
        const floats dissent = lesser_floats(greatest_floats(weights), -least_floats(weights));
        bits |= float_bits((dissent <= error * (widest + error)) & (high >= rays->reach[0][ray]) &
                           (low <= rays->reach[1][ray]))
                << first;
    }
    return bits;
}

SB_INLINE sb_vec3 weights_of(const double x[3], const double y[3]) {
    sb_vec3 across = {x[0], x[1], x[2]};
    sb_vec3 up = {y[0], y[1], y[2]};
    sb_vec3 weights = sb_cross(up, across);
    // Seen edge on, a triangle's weights are mostly rounding, and would put the hit anywhere on it.
    bool edge_on =
        sb_sum(sb_abs(weights)) < sb_sum(sb_abs(across)) * sb_sum(sb_abs(up)) * SB_CANCELLED;
    return edge_on ? sb_exact_cross(up, across) : weights;
}

/// The fraction at which the ray's line meets a triangle, or -1. Its corners are given by the
/// ray's axes.
static inline double fraction_to(const sb_triangle *triangle, const sheared_ray *ray) {
    double x[3];
    double y[3];
    double z[3];
    for (int i = 0; i < 3; i++) {
        z[i] = triangle->corners[i].z - ray->start[2];
        x[i] = triangle->corners[i].x - ray->start[0] - ray->slopes[0] * z[i];
        y[i] = triangle->corners[i].y - ray->start[1] - ray->slopes[1] * z[i];
    }
    sb_vec3 weights = weights_of(x, y);
    double sum = sb_sum(weights);
    // The ray is within the triangle if it is on the same side of all three edges.
    if (sum == 0 || sb_largest(sb_scale(weights, -copysign(1, sum))) > 0) {
        return -1;
    }
    return sb_dot(weights, sb_vec(z[0], z[1], z[2])) / (sum * ray->length) + 0.0;
}

static inline double fraction_to_slot(const sb_bvh *tree, sb_slot slot, const sheared_ray *ray) {
    const sb_leaf *leaf = &tree->leaves[slot / SB_BVH_WIDTH];
    const unsigned lane = slot % SB_BVH_WIDTH;
    sb_triangle seen;
    for (int i = 0; i < 3; i++) {
        seen.corners[i] =
            sb_vec(leaf->corners[i][ray->axes[0]][lane], leaf->corners[i][ray->axes[1]][lane],
                   leaf->corners[i][ray->axes[2]][lane]);
    }
    return fraction_to(&seen, ray);
}

SB_INLINE double fraction_to_triangle(const sb_triangle *triangle, const sheared_ray *ray) {
    sb_triangle seen;
    for (int i = 0; i < 3; i++) {
        const double *corner = (const double *)&triangle->corners[i];
        seen.corners[i] = sb_vec(corner[ray->axes[0]], corner[ray->axes[1]], corner[ray->axes[2]]);
    }
    return fraction_to(&seen, ray);
}

#endif
