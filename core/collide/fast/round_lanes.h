// Round bodies against triangles, one in each lane, by conservative advancement.
//
// The body advances to the best of a few planes that could separate it from the triangle, and then
// the planes are found again. Distance is convex along a line, so these Newton steps never
// overshoot, and they need nothing but arithmetic and square roots.
#ifndef SB_COLLIDE_FAST_ROUND_LANES_H
#define SB_COLLIDE_FAST_ROUND_LANES_H

#include "core/collide/fast/lanes.h"
#include "core/shape/collider.h"

// A gap below this share of the body's radius is a hit.
#define CONVERGED 0x1p-32

// A graze halves its distance with each step, and from the longest move needs about thirty.
#define MAX_STEPS 64

// A later axis replaces an earlier only if it is better by more than this share of the radius, so
// that a face keeps its own normal.
#define AXIS_TIE 0x1p-40

// A step shorter than this share of a capsule's radius leaves a gap below CONVERGED, since the
// distance curves no more tightly than the capsule does.
#define LAST_STEP 0x1p-16

// Added to squared lengths, so that no lane divides by zero. An axis as short has no direction.
#define TINY_SQUARE 0x1p-800

// What it costs to test the triangles that one sweep or leaf has not culled, in the scratch's units
// of work. The first takes a whole vector. A cylinder has twice the axes to try.
#define WORK_PER_ROUND_TESTS(form, count) ((3 + 2 * (count)) << (form).is_cylinder)

typedef struct lane_vec {
    doubles x, y, z;
} lane_vec;

SB_INLINE doubles lane_dot(lane_vec a, lane_vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

SB_INLINE lane_vec lane_along(lane_vec from, lane_vec way, doubles amount) {
    return (lane_vec){from.x + way.x * amount, from.y + way.y * amount, from.z + way.z * amount};
}

SB_INLINE lane_vec lane_choose(double_mask mask, lane_vec yes, lane_vec no) {
    return (lane_vec){choose_doubles(mask, yes.x, no.x), choose_doubles(mask, yes.y, no.y),
                      choose_doubles(mask, yes.z, no.z)};
}

SB_INLINE doubles clamp_doubles(doubles value, double low, double high) {
    const doubles raised = max_doubles(value, all_doubles(low));
    return min_doubles(raised, all_doubles(high));
}

/// An ellipsoid is squashed into a sphere, which is a capsule with no stem, and the scene with it.
typedef struct round_form {
    sb_vec3 centre;
    bool is_cylinder;
    double radius;
    double stem;   ///< Half the height of the upright side.
    double squash; ///< What heights are multiplied by.
} round_form;

SB_INLINE round_form round_form_of(const sb_collider *body) {
    return (round_form){body->centre, body->shape == SB_SHAPE_CYLINDER, body->half.x,
                        sb_max(body->half.y - sb_collider_bulge(body), 0),
                        body->shape == SB_SHAPE_ELLIPSOID ? body->half.x / body->half.y : 1};
}

/// The best plane so far between the body and each triangle.
typedef struct lane_planes {
    doubles gap;     ///< In the end it is above 0 exactly when the two are apart.
    lane_vec normal; ///< Of unit length, towards the body.
} lane_planes;

/// Triangles as the squashed body sees them from its centre.
typedef struct round_view {
    lane_vec corners[3];
    lane_vec normal; ///< Of unit length.
    doubles level;   ///< Of the body's centre, along that normal from the triangle.
    doubles reach;   ///< Of both together, along it.
    lane_vec edges[3];
    doubles per_length[3], per_run[3]; ///< 1 over each edge's square, and over that of its plan.
} round_view;

/// Sets all of a view but its edges.
SB_INLINE void view_faces(round_view *view, const round_form *form, const doubles corners[3][3],
                          const doubles normal[3]) {
    lane_vec front = {normal[0] * form->squash, normal[1], normal[2] * form->squash};
    // Any plane will do for a triangle that has none.
    front.y = choose_doubles(lane_dot(front, front) > TINY_SQUARE, front.y, all_doubles(1));
    const doubles per_length = 1 / sqrt_doubles(lane_dot(front, front));
    const lane_vec unit = {front.x * per_length, front.y * per_length, front.z * per_length};
    doubles levels[3];
    for (int i = 0; i < 3; i++) {
        view->corners[i] = (lane_vec){corners[i][0] - form->centre.x,
                                      (corners[i][1] - form->centre.y) * form->squash,
                                      corners[i][2] - form->centre.z};
        levels[i] = lane_dot(unit, view->corners[i]);
    }
    const doubles low = least_of(levels[0], levels[1], levels[2]);
    const doubles high = greatest_of(levels[0], levels[1], levels[2]);
    const doubles across =
        form->is_cylinder ? sqrt_doubles(unit.x * unit.x + unit.z * unit.z) : all_doubles(1);
    view->normal = unit;
    view->level = (low + high) * -0.5;
    view->reach = (high - low) * 0.5 + form->stem * abs_doubles(unit.y) + form->radius * across;
}

SB_INLINE void view_edges(round_view *view, const round_form *form, const doubles corners[3][3]) {
    for (int i = 0; i < 3; i++) {
        const doubles *from = corners[i];
        const doubles *to = corners[(i + 1) % 3];
        const lane_vec edge = {to[0] - from[0], (to[1] - from[1]) * form->squash, to[2] - from[2]};
        const doubles run = edge.x * edge.x + edge.z * edge.z + TINY_SQUARE;
        view->edges[i] = edge;
        view->per_run[i] = 1 / run;
        view->per_length[i] = 1 / (run + edge.y * edge.y);
    }
}

/// The triangles' own planes, for the body when it has moved by `shift`.
SB_INLINE lane_planes face_planes(const round_view *view, lane_vec shift) {
    const doubles level = view->level + lane_dot(view->normal, shift);
    return (lane_planes){abs_doubles(level) - view->reach,
                         {flip_by(view->normal.x, level), flip_by(view->normal.y, level),
                          flip_by(view->normal.z, level)}};
}

/// `scale` turns the axis, whose length has this square, into a normal.
SB_INLINE void keep_wider(lane_planes *best, const round_form *form, lane_vec axis, doubles square,
                          doubles scale, doubles gap) {
    const double_mask is_better =
        (gap > best->gap + AXIS_TIE * form->radius) & (square > 0x1p100 * TINY_SQUARE);
    best->gap = choose_doubles(is_better, gap, best->gap);
    best->normal = lane_choose(
        is_better, (lane_vec){axis.x * scale, axis.y * scale, axis.z * scale}, best->normal);
}

/// For a cylinder. Any axis, of either sign, gives a true gap, so rounding in an axis cannot let a
/// body through.
SB_INLINE void try_axis(lane_planes *best, const round_form *form, const lane_vec corners[3],
                        lane_vec axis, bool is_level) {
    doubles levels[3];
    for (int i = 0; i < 3; i++) {
        levels[i] =
            is_level ? axis.x * corners[i].x + axis.z * corners[i].z : lane_dot(axis, corners[i]);
    }
    const doubles before = -greatest_of(levels[0], levels[1], levels[2]);
    const doubles behind = least_of(levels[0], levels[1], levels[2]);
    const doubles across = axis.x * axis.x + axis.z * axis.z;
    const doubles square = is_level ? across : across + axis.y * axis.y;
    const doubles per_length = 1 / sqrt_doubles(square + TINY_SQUARE);
    const doubles apart = max_doubles(before, behind);
    const doubles gap =
        is_level
            ? apart * per_length - form->radius
            : (apart - form->stem * abs_doubles(axis.y) - form->radius * sqrt_doubles(across)) *
                  per_length;
    keep_wider(best, form, axis, square, with_sign_of(per_length, before - behind), gap);
}

/// The planes of a cylinder's ends.
SB_INLINE void try_ends(lane_planes *best, const round_form *form, const lane_vec corners[3]) {
    const doubles below = -greatest_of(corners[0].y, corners[1].y, corners[2].y);
    const doubles above = least_of(corners[0].y, corners[1].y, corners[2].y);
    const doubles one = all_doubles(1);
    keep_wider(best, form, (lane_vec){.y = one}, one, with_sign_of(one, below - above),
               max_doubles(below, above) - form->stem);
}

/// How far along an edge, in its lengths, it comes nearest to the body's axis as seen from above.
SB_INLINE doubles nearest_in_plan(const round_view *view, lane_vec start, int i) {
    return -(start.x * view->edges[i].x + start.z * view->edges[i].z) * view->per_run[i];
}

/// The shortest way from a capsule's stem to an edge.
SB_INLINE lane_vec way_to_edge(const round_form *form, const round_view *view, lane_vec start,
                               int i) {
    const lane_vec edge = view->edges[i];
    const doubles passing = start.y + edge.y * clamp_doubles(nearest_in_plan(view, start, i), 0, 1);
    const doubles level = clamp_doubles(passing, -form->stem, form->stem);
    const doubles along = (level * edge.y - lane_dot(start, edge)) * view->per_length[i];
    const doubles share = clamp_doubles(along, 0, 1);
    lane_vec way = lane_along(start, edge, share);
    way.y -= clamp_doubles(way.y, -form->stem, form->stem);
    // Rounding leaves the way a little out of square, and its plane would cut a long edge.
    const doubles skew = lane_dot(way, edge) * view->per_length[i];
    return lane_along(way, edge, only_in(along == share, -skew));
}

/// A capsule is its stem grown by its radius, so the shortest way to one of the edges is its best
/// axis. They are compared by the squares of the gaps that they leave, which takes no roots.
SB_INLINE void try_capsule_axes(lane_planes *best, const round_form *form, const round_view *view,
                                const lane_vec corners[3]) {
    lane_vec axis = {0};
    doubles widest = all_doubles(-INFINITY);
    doubles gap = {0};
    doubles square = {0};
    for (int i = 0; i < 3; i++) {
        const lane_vec way = way_to_edge(form, view, corners[i], i);
        const doubles way_square = lane_dot(way, way) + TINY_SQUARE;
        const doubles way_gap = least_of(lane_dot(way, corners[0]), lane_dot(way, corners[1]),
                                         lane_dot(way, corners[2])) -
                                form->stem * abs_doubles(way.y);
        const doubles width = way_gap * abs_doubles(way_gap) / way_square;
        const double_mask is_wider = width > widest;
        axis = lane_choose(is_wider, way, axis);
        gap = choose_doubles(is_wider, way_gap, gap);
        square = choose_doubles(is_wider, way_square, square);
        widest = max_doubles(width, widest);
    }
    const doubles per_length = 1 / sqrt_doubles(square);
    keep_wider(best, form, axis, square, -per_length, gap * per_length - form->radius);
}

/// Seen from above, the part of an edge between a cylinder's ends is nearest to the axis along its
/// length, at a corner, or where it crosses an end. There it and the rim span a plane.
SB_INLINE void try_cylinder_axes(lane_planes *best, const round_form *form, const round_view *view,
                                 const lane_vec corners[3], int i) {
    const lane_vec edge = view->edges[i];
    const doubles along = nearest_in_plan(view, corners[i], i);
    const doubles share = clamp_doubles(along, 0, 1);
    const lane_vec nearest = lane_along(corners[i], edge, share);
    const double_mask is_between = (along > 0) & (along < 1);
    const lane_vec level = {choose_doubles(is_between, -edge.z, nearest.x), all_doubles(0),
                            choose_doubles(is_between, edge.x, nearest.z)};
    try_axis(best, form, corners, level, true);
    // An edge that stops short of the end counts too, or the gap would jump as it got there.
    const doubles rise = with_sign_of(all_doubles(form->stem), nearest.y) - corners[i].y;
    const doubles crossing = clamp_doubles(rise * edge.y / (edge.y * edge.y + TINY_SQUARE), 0, 1);
    const lane_vec point = lane_along(corners[i], edge, crossing);
    const lane_vec rim = {edge.y * point.x, -(edge.x * point.x + edge.z * point.z),
                          edge.y * point.z};
    try_axis(best, form, corners, rim, false);
}

/// The separating-axis test, for the body when it has moved by `shift`.
static lane_planes separate(const round_form *form, const round_view *view, const lane_vec *shift) {
    lane_vec corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = lane_along(view->corners[i], *shift, all_doubles(-1));
    }
    lane_planes best = face_planes(view, *shift);
    if (!form->is_cylinder) {
        try_capsule_axes(&best, form, view, corners);
        return best;
    }
    try_ends(&best, form, corners);
    for (int i = 0; i < 3; i++) {
        try_cylinder_axes(&best, form, view, corners, i);
    }
    return best;
}

/// Where the body meets each triangle. A fraction of 0 is an overlap at the start.
typedef struct lane_contacts {
    double_mask met;
    doubles fraction;
    lane_vec normal; ///< As the squashed body sees it.
} lane_contacts;

/// Takes the `active` lanes to their planes, and returns those that get there by `limit`.
SB_INLINE double_mask step_to(lane_contacts *found, const lane_planes *plane, lane_vec way,
                              double_mask active, double limit) {
    const doubles rate = -lane_dot(plane->normal, way);
    active &= plane->gap <= 2 * rate;
    const doubles further = plane->gap / choose_doubles(active, rate, all_doubles(1));
    found->fraction = choose_doubles(active, found->fraction + further, found->fraction);
    found->normal = lane_choose(active, plane->normal, found->normal);
    return active & (found->fraction <= limit);
}

/// Advances the body in the lanes that are `active`, to no further than the fraction `limit` or a
/// contact in another lane. The first step is to the triangle's own plane, where most end.
SB_INLINE lane_contacts advance_body(const round_form *form, const doubles corners[3][3],
                                     const doubles normal[3], sb_vec3 motion, double_mask active,
                                     double limit) {
    const lane_vec zero = {0};
    const lane_vec way = {all_doubles(motion.x), all_doubles(motion.y * form->squash),
                          all_doubles(motion.z)};
    round_view view;
    view_faces(&view, form, corners, normal);
    lane_planes plane = face_planes(&view, zero);
    lane_contacts found = {.normal = plane.normal};
    const double_mask is_clear = plane.gap > 0;
    active = (active & ~is_clear) | step_to(&found, &plane, way, active & is_clear, limit);
    if (!double_bits(active)) {
        return found;
    }
    view_edges(&view, form, corners);
    const doubles last_step = all_doubles(form->is_cylinder ? 0 : LAST_STEP * form->radius);
    for (int step = 0; step < MAX_STEPS && double_bits(active); step++) {
        const lane_vec shift = lane_along(zero, way, found.fraction);
        plane = separate(form, &view, &shift);
        const doubles before = found.fraction;
        double_mask has_arrived =
            active & (plane.gap <= only_in(before > 0, all_doubles(CONVERGED * form->radius)));
        active = step_to(&found, &plane, way, active & ~has_arrived, limit);
        const doubles further = found.fraction - before;
        has_arrived |= active & (further * further * lane_dot(way, way) < last_step * last_step);
        found.met |= has_arrived;
        active &= ~has_arrived;
        for (unsigned bits = double_bits(has_arrived); bits;) {
            limit = sb_min(limit, found.fraction[take_lane(&bits)]);
        }
        active &= found.fraction <= limit;
    }
    found.met |= active;
    return found;
}

/// One lane's normal, taken back from the space in which an ellipsoid is a sphere. Its length is
/// what a gap there must be divided by.
SB_INLINE sb_vec3 unsquashed(const round_form *form, lane_vec normal, unsigned lane) {
    return sb_vec(normal.x[lane], normal.y[lane] * form->squash, normal.z[lane]);
}

#endif
