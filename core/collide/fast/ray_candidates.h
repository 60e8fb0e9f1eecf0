// What the rays of a prepass do in float64, a ray and a triangle to a lane: the exact test of the
// triangles that they may hit, and the normals of their hits.
#ifndef SB_COLLIDE_FAST_RAY_CANDIDATES_H
#define SB_COLLIDE_FAST_RAY_CANDIDATES_H

#include "core/collide/fast/raycast.h"

/// A leaf for each ray, and room to write past the end.
enum { CANDIDATE_ROOM = (RAYS + 1) * SB_BVH_WIDTH };

typedef struct ray_candidates {
    size_t count;
    uint32_t rays[CANDIDATE_ROOM];
    sb_slot slots[CANDIDATE_ROOM];
    double fractions[CANDIDATE_ROOM];
} ray_candidates;

SB_INLINE doubles sum_of_sizes(const doubles v[3]) {
    return abs_doubles(v[0]) + abs_doubles(v[1]) + abs_doubles(v[2]);
}

/// A ray and a triangle in each lane, by the ray's axes, with the corners seen from its start.
typedef struct lane_meeting {
    doubles motion[3];
    doubles corners[3][3];
} lane_meeting;

/// Gives the bits of fraction_to, but in the lanes that see their triangle `edge_on`.
SB_INLINE doubles lane_fractions(const lane_meeting *meeting, unsigned *edge_on) {
    const doubles length = meeting->motion[2];
    const doubles slopes[] = {meeting->motion[0] / length, meeting->motion[1] / length};
    doubles x[3];
    doubles y[3];
    doubles w[3];
    for (int i = 0; i < 3; i++) {
        x[i] = meeting->corners[i][0] - slopes[0] * meeting->corners[i][2];
        y[i] = meeting->corners[i][1] - slopes[1] * meeting->corners[i][2];
    }
    for (int i = 0; i < 3; i++) {
        w[i] = y[(i + 1) % 3] * x[(i + 2) % 3] - y[(i + 2) % 3] * x[(i + 1) % 3];
    }
    *edge_on = double_bits(sum_of_sizes(w) < sum_of_sizes(x) * sum_of_sizes(y) * SB_CANCELLED);
    const doubles sum = w[0] + w[1] + w[2];
    const doubles depth = w[0] * meeting->corners[0][2] + w[1] * meeting->corners[1][2] +
                          w[2] * meeting->corners[2][2];
    const double_mask is_within =
        (least_of(w[0], w[1], w[2]) < 0) ^ (greatest_of(w[0], w[1], w[2]) > 0);
    return choose_doubles(is_within, depth / (sum * length) + 0.0, all_doubles(-1));
}

/// One coordinate of the corners of a triangle in each lane.
typedef struct lane_coordinates {
    float corners[3][DOUBLE_LANES];
} lane_coordinates;

SB_INLINE void set_coordinates(lane_coordinates *to, size_t lane, const sb_bvh *tree, sb_slot slot,
                               size_t axis) {
    const sb_leaf *leaf = &tree->leaves[slot / SB_BVH_WIDTH];
    SB_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        to->corners[corner][lane] = leaf->corners[corner][axis][slot % SB_BVH_WIDTH];
    }
}

SB_INLINE doubles coordinate_of(const lane_coordinates *from, int corner) {
    few_floats narrow;
    memcpy(&narrow, from->corners[corner], sizeof narrow);
    return widen_floats(narrow);
}

SB_INLINE doubles doubles_of(const double numbers[DOUBLE_LANES]) {
    doubles lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    return lanes;
}

/// Takes as many candidates as there are lanes, from `first` on.
SB_INLINE lane_meeting meeting_of(const sb_bvh *tree, const rough_rays *rough,
                                  const sb_ray_prepass *prepasses, const ray_candidates *found,
                                  size_t first) {
    lane_meeting meeting;
    SB_UNROLL
    for (int i = 0; i < 3; i++) {
        double start[DOUBLE_LANES];
        double motion[DOUBLE_LANES];
        lane_coordinates at;
        SB_UNROLL
        for (size_t lane = 0; lane < DOUBLE_LANES; lane++) {
            const size_t ray = found->rays[first + lane];
            const size_t axis = rough->rows[i][ray] / ROW_BYTES;
            start[lane] = ((const double *)&prepasses[ray].start)[axis];
            motion[lane] = ((const double *)&prepasses[ray].motion)[axis];
            set_coordinates(&at, lane, tree, found->slots[first + lane], axis);
        }
        meeting.motion[i] = doubles_of(motion);
        for (int corner = 0; corner < 3; corner++) {
            meeting.corners[corner][i] = coordinate_of(&at, corner) - doubles_of(start);
        }
    }
    return meeting;
}

/// Sets their fractions. There is at least one.
SB_INLINE void measure_candidates(const sb_bvh *tree, const rough_rays *rough,
                                  const sb_ray_prepass *prepasses, ray_candidates *found) {
    for (size_t lane = 0; lane < DOUBLE_LANES; lane++) {
        found->rays[found->count + lane] = found->rays[0];
        found->slots[found->count + lane] = found->slots[0];
    }
    for (size_t first = 0; first < found->count; first += DOUBLE_LANES) {
        const lane_meeting meeting = meeting_of(tree, rough, prepasses, found, first);
        unsigned edge_on;
        const doubles fractions = lane_fractions(&meeting, &edge_on);
        memcpy(&found->fractions[first], &fractions, sizeof fractions);
        while (__builtin_expect(edge_on != 0, 0)) {
            const size_t i = first + take_lane(&edge_on);
            const sb_ray_prepass *prepass = &prepasses[found->rays[i]];
            sheared_ray ray;
            set_sheared_ray(&ray, prepass->start, prepass->motion);
            found->fractions[i] = fraction_to_slot(tree, found->slots[i], &ray);
        }
    }
}

/// As test_slot, but with no branch to mispredict. Tells whether the triangle is now the hit.
SB_INLINE bool keep_if_first(const sb_world *world, sb_ray_prepass *prepass, sb_slot slot,
                             double fraction) {
    // The bits of a fraction are in its order, and those of a negative one are above all others.
    uint64_t bits;
    uint64_t first_bits;
    memcpy(&bits, &fraction, sizeof bits);
    memcpy(&first_bits, &prepass->hit.fraction, sizeof first_bits);
    const uint32_t triangle = sb_bvh_index(&world->bvh, slot);
    bool is_first = bits < first_bits + (triangle < prepass->triangle);
    if (prepass->filter && is_first) {
        const sb_search search = {world, .filter = prepass->filter, .poses = prepass->poses};
        is_first = sb_search_admits(&search, slot);
    }
    const uint64_t mask = -(uint64_t)is_first;
    first_bits ^= (first_bits ^ bits) & mask;
    memcpy(&prepass->hit.fraction, &first_bits, sizeof first_bits);
    prepass->hit.id ^= (prepass->hit.id ^ slot) & mask;
    prepass->triangle ^= (prepass->triangle ^ triangle) & (uint32_t)mask;
    return is_first;
}

/// Gives as many hits as there are lanes the normals that set_normal would.
SB_INLINE void set_normals(const sb_bvh *tree, sb_ray_prepass *const hits[DOUBLE_LANES]) {
    doubles motion[3];
    doubles first[3];
    doubles second[3];
    SB_UNROLL
    for (size_t axis = 0; axis < 3; axis++) {
        double rates[DOUBLE_LANES];
        lane_coordinates at;
        SB_UNROLL
        for (size_t lane = 0; lane < DOUBLE_LANES; lane++) {
            rates[lane] = sb_component(hits[lane]->motion, (int)axis);
            set_coordinates(&at, lane, tree, (sb_slot)hits[lane]->hit.id, axis);
        }
        motion[axis] = doubles_of(rates);
        first[axis] = coordinate_of(&at, 1) - coordinate_of(&at, 0);
        second[axis] = coordinate_of(&at, 2) - coordinate_of(&at, 1);
    }
    doubles normal[3];
    for (int i = 0; i < 3; i++) {
        normal[i] =
            first[(i + 1) % 3] * second[(i + 2) % 3] - first[(i + 2) % 3] * second[(i + 1) % 3];
    }
    const doubles square = dot_lanes(normal, normal);
    const doubles least =
        dot_lanes(first, first) * dot_lanes(second, second) * (SB_CANCELLED * SB_CANCELLED);
    const doubles rate = dot_lanes(normal, motion);
    const doubles divisor = flip_by(sqrt_doubles(square), -rate);
    for (int i = 0; i < 3; i++) {
        normal[i] /= divisor;
    }
    for (int lane = 0; lane < DOUBLE_LANES; lane++) {
        hits[lane]->hit.normal = sb_vec(normal[0][lane], normal[1][lane], normal[2][lane]);
    }
    // Slivers, and triangles seen edge on.
    for (unsigned rare = double_bits((square <= least) | (rate == 0)); rare;) {
        sb_ray_prepass *prepass = hits[take_lane(&rare)];
        set_normal(tree, prepass->motion, &prepass->hit);
    }
}

#endif
