// A query among parts and poses: the spaces that it passes through, and the triangles that it
// finds.
#ifndef SB_COLLIDE_FAST_PART_QUERY_H
#define SB_COLLIDE_FAST_PART_QUERY_H

#include "core/collide/fast/packet.h"

/// Room for a batch of faces, a leaf more, and the padding of a packet.
#define FACE_ROOM(batch) ((batch) + SB_BVH_WIDTH + DOUBLE_LANES)

typedef struct part_query {
    const sb_search *search;

    /// Is handed the faces whenever there are `batch` or more, and at the end. It may lower
    /// `limit`.
    void (*take)(struct part_query *query);
    void *context;
    face *faces;
    unsigned count, batch;

    float limit; ///< The fraction beyond which nothing matters now. Less than 0 ends the walk.
    bool is_ray;

    bool moves;
    sb_bounds region; ///< Unless it moves.
} part_query;

/// The query as it is seen from within a pose, a part, both or neither.
typedef struct query_space {
    part_query *query;
    sb_box box; ///< Where it is at the fraction `first`.
    sb_vec3 motion;
    float first, last; ///< The fractions between which anything can be met.
    const sb_world_part *part;
    const sb_posed *pose;
    const sb_transform *pose_transform;
    sb_hit_id pose_bits;
} query_space;

/// Encloses the bounds, whatever is rounded.
SB_INLINE sb_box box_around(const sb_bounds *bounds) {
    sb_box box = sb_bounds_box(*bounds);
    box.half = sb_along(box.half, sb_add(sb_abs(box.centre), box.half), SB_TRANSFORM_ERROR);
    return box;
}

SB_INLINE query_space local_space(part_query *query, const sb_box *box, sb_vec3 motion) {
    query->moves = sb_sum(sb_abs(motion)) > 0;
    query->region = sb_box_bounds(*box);
    return (query_space){query, *box, motion, 0, 1};
}

/// The query's limit, counted from `first`, and rounded up.
SB_INLINE float limit_in(const query_space *space) {
    const part_query *query = space->query;
    const float limit = query->limit < space->last ? query->limit : space->last;
    return limit < 0 || sb_search_abandoned(query->search)
               ? -1
               : limit * (float)(1 + 2 * FLOAT_PADDING) - space->first;
}

/// Poses a triangle that has been found, and adds it to the query's faces. One that is not known to
/// be near is first tested against the region.
SB_INLINE void add_face(const query_space *space, sb_triangle triangle, sb_hit_id id,
                        bool is_near) {
    part_query *query = space->query;
    if (space->pose) {
        triangle = sb_transform_triangle(space->pose_transform, triangle);
    }
    query->faces[query->count] = (face){triangle, space->pose_bits | id};
    query->count +=
        is_near || query->moves || sb_bounds_meet(query->region, sb_triangle_bounds(&triangle));
    query->search->scratch->work += 2;
}

SB_INLINE void pass_on_faces(part_query *query) {
    if (query->count >= query->batch) {
        query->take(query);
        query->count = 0;
    }
}

#endif
