// A cylinder that moves straight up or down, against triangles, one in each lane.
//
// Every probe for the ground and most for a step are of this kind, and it has a closed form: the
// cylinder's end meets the highest point of the triangle that lies within its circle.
#ifndef SB_COLLIDE_FAST_DROP_TEST_H
#define SB_COLLIDE_FAST_DROP_TEST_H

#include "core/collide/fast/round_lanes.h"

// Chords are cut from a circle that is wider by this share of the coordinates. A point of the rim
// that lies on an edge could otherwise be rounded off both the edge and the face.
#define RIM_DOUBT 0x1p-46

/// The part of each triangle within the circle. Heights are mirrored if the cylinder rises.
typedef struct lane_column {
    doubles top, bottom;
    lane_vec normal; ///< At the top, of any length.
} lane_column;

/// Takes in the chord that the circle cuts from an edge.
SB_INLINE void add_chord(lane_column *column, lane_vec start, lane_vec edge, double radius) {
    const doubles per_run = 1 / (edge.x * edge.x + edge.z * edge.z + TINY_SQUARE);
    const doubles middle = -(start.x * edge.x + start.z * edge.z) * per_run;
    const lane_vec nearest = lane_along(start, edge, middle);
    const doubles doubt = (abs_doubles(start.x) + abs_doubles(start.z) + radius) * RIM_DOUBT;
    const doubles room = radius * (radius + doubt) - nearest.x * nearest.x - nearest.z * nearest.z;
    const doubles half = sqrt_doubles(abs_doubles(room) * per_run);
    const double_mask cuts = (room >= 0) & (middle + half >= 0) & (middle - half <= 1);
    const doubles uphill = middle + flip_by(half, edge.y);
    const doubles share = clamp_doubles(uphill, 0, 1);
    const lane_vec top = lane_along(start, edge, share);
    const doubles bottom = start.y + edge.y * clamp_doubles(middle - flip_by(half, edge.y), 0, 1);
    const double_mask is_on_rim = (share == uphill) & (edge.y != 0);
    const doubles lean = only_in(is_on_rim, -abs_doubles(edge.y));
    const doubles up =
        choose_doubles(is_on_rim, abs_doubles(edge.x * top.x + edge.z * top.z), all_doubles(1));
    const double_mask is_higher = cuts & (top.y > column->top);
    column->normal =
        lane_choose(is_higher, (lane_vec){lean * top.x, up, lean * top.z}, column->normal);
    column->top = choose_doubles(is_higher, top.y, column->top);
    column->bottom = choose_doubles(cuts & (bottom < column->bottom), bottom, column->bottom);
}

/// A triangle's plane is highest and lowest at two points of the circle. Takes in those that lie
/// within the triangle.
SB_INLINE void add_interior(lane_column *column, const lane_vec corners[3], const lane_vec edges[3],
                            lane_vec normal, doubles winding, double radius) {
    const doubles across = sqrt_doubles(normal.x * normal.x + normal.z * normal.z);
    const doubles scale = radius / (across + 0x1p100 * TINY_SQUARE);
    doubles uphill = all_doubles(1);
    doubles downhill = all_doubles(1);
    for (int i = 0; i < 3; i++) {
        const doubles side =
            flip_by(edges[i].x * corners[i].z - edges[i].z * corners[i].x, winding);
        const doubles shift =
            flip_by(edges[i].z * normal.x - edges[i].x * normal.z, winding) * scale;
        uphill = min_doubles(uphill, side - shift);
        downhill = min_doubles(downhill, side + shift);
    }
    const doubles level = lane_dot(normal, corners[0]);
    const double_mask slopes = normal.y > 0;
    const doubles per_rise = 1 / choose_doubles(slopes, normal.y, all_doubles(1));
    column->normal = lane_choose(slopes & (uphill > 0), normal, column->normal);
    column->top =
        choose_doubles(slopes & (uphill > 0), (level + radius * across) * per_rise, column->top);
    column->bottom = choose_doubles(slopes & (downhill > 0), (level - radius * across) * per_rise,
                                    column->bottom);
}

/// As advance_body. It leaves `active` with the lanes where rounding has spoilt the normal, as it
/// can at a corner on the rim.
SB_INLINE lane_contacts drop_cylinder(const round_form *form, const doubles triangles[3][3],
                                      const doubles normal[3], double motion, double_mask *active,
                                      double limit) {
    const doubles mirror = all_doubles(-motion);
    lane_vec corners[3];
    lane_vec edges[3];
    lane_column column = {all_doubles(-INFINITY), all_doubles(INFINITY)};
    for (int i = 0; i < 3; i++) {
        const doubles *from = triangles[i];
        const doubles *to = triangles[(i + 1) % 3];
        corners[i] = (lane_vec){from[0] - form->centre.x, flip_by(from[1] - form->centre.y, mirror),
                                from[2] - form->centre.z};
        edges[i] = (lane_vec){to[0] - from[0], flip_by(to[1] - from[1], mirror), to[2] - from[2]};
        add_chord(&column, corners[i], edges[i], form->radius);
    }
    const doubles down = flip_by(normal[1], mirror);
    const lane_vec up = {flip_by(normal[0], down), abs_doubles(down), flip_by(normal[2], down)};
    add_interior(&column, corners, edges, up, normal[1], form->radius);

    const lane_vec way = column.normal;
    const doubles gap = -column.top - form->stem;
    const doubles fraction = max_doubles(gap, all_doubles(0)) / fabs(motion);
    const double_mask meets = *active & (fraction <= limit) & (column.bottom <= form->stem);
    const doubles across = sqrt_doubles(way.x * way.x + way.z * way.z);
    const doubles excess = greatest_of(lane_dot(way, corners[0]), lane_dot(way, corners[1]),
                                       lane_dot(way, corners[2])) -
                           (way.y * column.top - form->radius * across);
    const double_mask is_sure =
        (gap <= 0) | (abs_doubles(excess) < (across + way.y) * (CONVERGED * form->radius));
    *active = meets & ~is_sure;
    return (lane_contacts){meets & is_sure, fraction, {way.x, flip_by(way.y, mirror), way.z}};
}

#endif
