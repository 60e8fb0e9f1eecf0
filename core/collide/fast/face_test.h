// Finds the faces that a body rests on or against, and whether it still would after a short run.
#ifndef SB_COLLIDE_FAST_FACE_TEST_H
#define SB_COLLIDE_FAST_FACE_TEST_H

#include "core/collide/fast/box_test.h"
#include "core/collide/fast/cull.h"

// A wall that has been turned or scaled leans by rounding. It is upright if it leans by less than
// this, and over half the body's height by less than this share of the gap.
#define UPRIGHT_SINE 1e-5
#define UPRIGHT_GAPS (1.0 / 32)

// A body with less than this share of its resting gap may be touching, for all that rounding shows.
#define LEAST_GAP (1.0 / 256)

/// The triangles of a packet whose planes are within a resting gap of the body. Lengths are times
/// that of the normal.
typedef struct near_planes {
    double_mask floors, walls;
    doubles side;         ///< Negative where the body is behind the triangle.
    doubles gap, allowed; ///< What the gap is, and the most that it may be.
    doubles curved;       ///< Of a round body: its curved_reach.
    const packet *with;
} near_planes;

SB_INLINE void test_planes(near_planes *near, const packet *with, const sb_prepass *prepass) {
    const doubles *normal = with->normal;
    const sb_collider *body = &prepass->collider;
    const doubles size[] = {abs_doubles(normal[0]), abs_doubles(normal[1]), abs_doubles(normal[2])};
    const doubles level =
        normal[0] * body->centre.x + normal[1] * body->centre.y + normal[2] * body->centre.z;
    const doubles in_front = level - with->plane_high;
    doubles reach = size[0] * body->half.x + size[1] * body->half.y + size[2] * body->half.z;
    near->allowed = (size[0] + size[1] + size[2]) * prepass->gap;
    if (sb_is_round(body)) {
        const sb_collider grown = sb_collider_grown(*body, prepass->gap);
        near->curved = curved_reach(normal, body);
        reach = near->curved + stem_reach(normal, body);
        near->allowed = curved_reach(normal, &grown) + stem_reach(normal, &grown) - reach;
    }
    near->gap = max_doubles(in_front, with->plane_low - level) - reach;
    const double_mask rests = (near->gap > near->allowed * LEAST_GAP) & (near->gap < near->allowed);
    const double cosine = prepass->floor_cosine;
    near->floors = rests & (flip_by(normal[1], in_front) * size[1] >
                            dot_lanes(normal, normal) * (cosine * cosine));
    near->walls = rests & (size[1] * (body->half.y / UPRIGHT_GAPS) < near->gap) &
                  (size[1] < (size[0] + size[2]) * UPRIGHT_SINE);
    near->side = in_front;
    near->with = with;
}

/// The part of a body that is nearest to a triangle's plane, with that triangle, in two dimensions.
/// Where `half` is positive, any of that width over the triangle will do. Where it is negative, all
/// of it must be.
typedef struct lane_patch {
    doubles corners[3][2], low[2], high[2];
    doubles turn; ///< Negative where the corners go round the other way.
    doubles centre[2], half[2], run[2];
} lane_patch;

typedef struct lane_cover {
    double_mask before, after;
} lane_cover;

/// Tells whether the patch is over the triangle, before the run and after it.
SB_INLINE lane_cover cover_of(const lane_patch *patch) {
    doubles before = all_doubles(1);
    doubles after = all_doubles(1);
    for (int i = 0; i < 2; i++) {
        const doubles past_low = patch->centre[i] + patch->half[i] - patch->low[i];
        const doubles short_of_high = patch->high[i] - (patch->centre[i] - patch->half[i]);
        before = least_of(before, past_low, short_of_high);
        after = least_of(after, past_low + patch->run[i], short_of_high - patch->run[i]);
    }
    for (int i = 0; i < 3; i++) {
        const doubles *from = patch->corners[i];
        const doubles *to = patch->corners[(i + 1) % 3];
        const doubles edge[] = {flip_by(to[0] - from[0], patch->turn),
                                flip_by(to[1] - from[1], patch->turn)};
        const doubles side =
            edge[1] * (patch->centre[0] - from[0]) - edge[0] * (patch->centre[1] - from[1]) +
            abs_doubles(edge[1]) * patch->half[0] + abs_doubles(edge[0]) * patch->half[1];
        before = min_doubles(before, side);
        after = min_doubles(after, side + (edge[1] * patch->run[0] - edge[0] * patch->run[1]));
    }
    return (lane_cover){before > 0, after > 0};
}

/// A box's foot is a corner, or along an axis in which the floor is level, its whole width.
SB_INLINE void set_box_foot(lane_patch *foot, const packet *with, const sb_prepass *prepass) {
    for (int i = 0; i < 2; i++) {
        const double half = sb_component(prepass->collider.half, 2 * i);
        const double margin = sb_min(prepass->inset, half) / 2;
        const doubles lean = with->normal[2 * i] * with->normal[1];
        const double_mask is_level = lean == 0;
        foot->half[i] =
            choose_doubles(is_level, all_doubles(half - 2 * margin), all_doubles(-margin));
        foot->centre[i] = sb_component(prepass->collider.centre, 2 * i) -
                          only_in(~is_level, flip_by(all_doubles(half - margin), lean));
    }
}

/// A round body's is one point, or a flat end that lies on a level floor.
SB_INLINE void set_round_foot(lane_patch *foot, const near_planes *near,
                              const sb_prepass *prepass) {
    const doubles *normal = near->with->normal;
    const double radius = prepass->collider.half.x;
    const double margin = sb_min(prepass->inset, radius) / 2;
    const doubles scale =
        flip_by(radius * (radius - margin) / (near->curved + TINY_REACH), normal[1]);
    for (int i = 0; i < 2; i++) {
        foot->half[i] = choose_doubles(near->curved == 0,
                                       all_doubles(SB_SQUARE_IN_CIRCLE * (radius - 2 * margin)),
                                       all_doubles(-margin));
        foot->centre[i] = sb_component(prepass->collider.centre, 2 * i) - normal[2 * i] * scale;
    }
}

/// The best face that each lane has seen, and its place in the list of near planes.
typedef struct lane_faces {
    lane_hits hits;
    doubles places;
} lane_faces;

SB_INLINE void keep_face(lane_faces *best, const near_planes *list, unsigned place,
                         double_mask faces, doubles fractions) {
    const double_mask is_better =
        keep_earlier(&best->hits, faces, fractions, list[place].with->triangles.tags);
    best->places = choose_doubles(is_better, (doubles)((double_mask){0} + place), best->places);
}

/// The nearest floor is the best, but one that the run ends over comes first, with a fraction
/// below 0.
SB_INLINE void test_floors(lane_faces *best, const near_planes *list, unsigned place,
                           const sb_prepass *prepass) {
    const near_planes *near = &list[place];
    const packet *with = near->with;
    lane_patch foot;
    for (int i = 0; i < 2; i++) {
        for (int corner = 0; corner < 3; corner++) {
            foot.corners[corner][i] = with->triangles.corners[corner][2 * i];
        }
        foot.low[i] = with->bounds[0][2 * i];
        foot.high[i] = with->bounds[1][2 * i];
        foot.run[i] = all_doubles(sb_component(prepass->run, 2 * i));
    }
    foot.turn = with->normal[1];
    if (sb_is_round(&prepass->collider)) {
        set_round_foot(&foot, near, prepass);
    } else {
        set_box_foot(&foot, with, prepass);
    }
    const lane_cover over = cover_of(&foot);
    keep_face(best, list, place, near->floors & over.before,
              near->gap / (near->allowed + TINY_REACH) - only_in(over.after, all_doubles(1)));
}

/// A box leads with an upright edge or a whole side, and a round body with a line.
SB_INLINE void set_flank(lane_patch *flank, const near_planes *near, const sb_prepass *prepass) {
    const doubles *normal = near->with->normal;
    const sb_collider *body = &prepass->collider;
    const doubles size[] = {abs_doubles(normal[0]), abs_doubles(normal[2])};
    const doubles margin = (size[0] + size[1]) * (2 * prepass->inset);
    flank->centre[0] = normal[2] * body->centre.x - normal[0] * body->centre.z;
    flank->half[0] = -margin;
    if (!sb_is_round(body)) {
        const double_mask is_flat = normal[0] * normal[2] == 0;
        const doubles aside = flip_by(size[1] * body->half.x - size[0] * body->half.z,
                                      normal[0] * normal[2] * near->side);
        flank->centre[0] -= only_in(~is_flat, aside);
        flank->half[0] += only_in(is_flat, abs_doubles(aside));
    }
}

/// Keeps the first upright wall that the run presses on, and that is too high to step onto and too
/// wide to slip round at both ends of it. Its patch's two axes run along the wall and up it.
SB_INLINE void test_walls(lane_faces *best, const near_planes *list, unsigned place,
                          const sb_prepass *prepass, double low, double high) {
    const near_planes *near = &list[place];
    const packet *with = near->with;
    const doubles *normal = with->normal;
    const doubles rate =
        flip_by(normal[0] * -prepass->run.x - normal[2] * prepass->run.z, near->side);
    const double_mask presses = near->walls & (rate > near->gap);
    if (!double_bits(presses)) {
        return;
    }
    lane_patch flank;
    for (int i = 0; i < 3; i++) {
        const doubles *corner = with->triangles.corners[i];
        flank.corners[i][0] = normal[2] * corner[0] - normal[0] * corner[2];
        flank.corners[i][1] = corner[1];
    }
    flank.low[0] = least_of(flank.corners[0][0], flank.corners[1][0], flank.corners[2][0]);
    flank.high[0] = greatest_of(flank.corners[0][0], flank.corners[1][0], flank.corners[2][0]);
    flank.low[1] = with->bounds[0][1];
    flank.high[1] = with->bounds[1][1];
    flank.turn = all_doubles(-1);
    flank.centre[1] = all_doubles((low + high) / 2);
    flank.half[1] = all_doubles((high - low) / 2);
    flank.run[0] = normal[2] * prepass->run.x - normal[0] * prepass->run.z;
    flank.run[1] = all_doubles(0);
    set_flank(&flank, near, prepass);
    const lane_cover over = cover_of(&flank);
    keep_face(best, list, place, presses & over.before & over.after,
              near->gap / choose_doubles(presses, rate, all_doubles(1)));
}

/// The best of some faces, as it stands in its lane.
typedef struct chosen_face {
    const packet *with;
    unsigned lane;
    double side, gap;
} chosen_face;

/// At least one lane must have a face.
static inline chosen_face choose_face(const lane_faces *faces, const near_planes *list) {
    const unsigned lane = earliest_lane(&faces->hits);
    const near_planes *near = &list[((double_mask)faces->places)[lane]];
    return (chosen_face){near->with, lane, near->side[lane], near->gap[lane]};
}

/// The gap that this gives is along the normal, for a floor too.
static inline sb_face describe_face(const chosen_face *chosen) {
    const packet *with = chosen->with;
    const unsigned lane = chosen->lane;
    const sb_vec3 front = {with->normal[0][lane], with->normal[1][lane], with->normal[2][lane]};
    const double length = copysign(sb_length(front), chosen->side);
    const sb_vec3 normal = {front.x / length, front.y / length, front.z / length};
    const sb_triangle triangle = triangle_in_lane(&with->triangles, lane);
    return (sb_face){normal, sb_triangle_reach(&triangle, normal), chosen->gap / fabs(length),
                     id_of_tag(with->triangles.tags[lane])};
}

#endif
