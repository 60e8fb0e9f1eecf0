// The swept separating-axis test, with one triangle in each lane.
//
// Along each of 13 axes the box overlaps the triangle's shadow for one span of the motion. They
// meet where all spans do, and the axis whose span begins last is the normal.
#ifndef SB_COLLIDE_FAST_BOX_TEST_H
#define SB_COLLIDE_FAST_BOX_TEST_H

#include "core/collide/fast/hits.h"

// Added to every rate, so that no lane divides by zero, and to the reach of a slab, so that one of
// no depth gives an endless span. Both vanish beside any real value: see `set_moving_box`.
#define TINY_RATE 0x1p-600
#define TINY_REACH 0x1p-550

/// Each number is in all lanes.
typedef struct moving_box {
    doubles centre[3], half[3], motion[3], per_length[3];
} moving_box;

SB_INLINE void set_moving_box(moving_box *made, const sb_collider *box, sb_vec3 motion) {
    for (int axis = 0; axis < 3; axis++) {
        // This rounds away a motion that moves nothing, whose products could come near TINY_RATE.
        made->motion[axis] = all_doubles(sb_component(motion, axis)) + 0x1p-60 - 0x1p-60;
        made->centre[axis] = all_doubles(sb_component(box->centre, axis));
        made->half[axis] = all_doubles(sb_component(box->half, axis));
        made->per_length[axis] = 1 / (made->motion[axis] + TINY_RATE);
    }
}

/// The part of the motion in which the box overlaps each triangle on all axes so far.
typedef struct span {
    doubles enter, leave;
    doubles axis;      ///< The one that set `enter`, as the bits of a tag.
    double_mask apart; ///< By a cull, or on an axis that the box does not move along.
} span;

SB_INLINE void narrow_to(span *shared, int axis, doubles enter, doubles leave) {
    doubles number = (doubles)((double_mask){0} + axis);
    shared->axis = choose_doubles(enter > shared->enter, number, shared->axis);
    shared->enter = max_doubles(enter, shared->enter);
    shared->leave = min_doubles(leave, shared->leave);
}

/// Narrows the span to where the box's centre has gone between `low` and `high` along one axis.
SB_INLINE void narrow(span *shared, int axis, doubles low, doubles high, doubles per_length) {
    doubles at_low = low * per_length;
    doubles at_high = high * per_length;
    narrow_to(shared, axis, min_doubles(at_low, at_high), max_doubles(at_low, at_high));
}

SB_INLINE double_mask remains(const span *shared) {
    return ~shared->apart & (shared->enter <= shared->leave);
}

SB_INLINE void narrow_by_box_faces(span *shared, const packet *with, const moving_box *box,
                                   bool vertical) {
    SB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        doubles low = with->bounds[0][axis] - (box->centre[axis] + box->half[axis]);
        doubles high = with->bounds[1][axis] - (box->centre[axis] - box->half[axis]);
        if (vertical && axis != 1) {
            shared->apart |= (low > 0) | (high < 0);
        } else {
            narrow(shared, axis, low, high + TINY_REACH, box->per_length[axis]);
        }
    }
}

SB_INLINE void narrow_by_plane(span *shared, const packet *with, const moving_box *box,
                               bool vertical) {
    const doubles *normal = with->normal;
    const doubles size[3] = {abs_doubles(normal[0]), abs_doubles(normal[1]),
                             abs_doubles(normal[2])};
    doubles centre = dot_lanes(normal, box->centre);
    doubles reach = dot_lanes(size, box->half) + TINY_REACH;
    doubles rate = vertical ? normal[1] * box->motion[1] : dot_lanes(normal, box->motion);
    narrow(shared, SB_FACE_AXIS, with->plane_low - centre - reach,
           with->plane_high - centre + reach, 1 / (rate + TINY_RATE));
}

/// The three axes that are square to the box's axis `x`. Seen along that, the triangle lies behind
/// each of its edges, so only the outer side of an edge can part it from the box.
SB_INLINE void narrow_by_edges(span *shared, const packet *with, const moving_box *box, int x,
                               bool vertical) {
    const int y = (x + 1) % 3;
    const int z = (x + 2) % 3;
    // Mirroring Z where the triangle is seen from behind makes them all wind one way.
    doubles ys[3];
    doubles zs[3];
    for (int i = 0; i < 3; i++) {
        ys[i] = with->triangles.corners[i][y];
        zs[i] = flip_by(with->triangles.corners[i][z], with->normal[x]);
    }
    // Seen edge on, it may wind the other way after all.
    const doubles doubt =
        max_doubles(with->normal_error - abs_doubles(with->normal[x]), all_doubles(0));
    const doubles centre_z = flip_by(box->centre[z], with->normal[x]);
    const doubles motion_z = flip_by(box->motion[z], with->normal[x]);
    SB_UNROLL
    for (int i = 0; i < 3; i++) {
        const doubles edge_y = ys[(i + 1) % 3] - ys[i];
        const doubles edge_z = zs[(i + 1) % 3] - zs[i];
        const doubles reach =
            abs_doubles(edge_z) * box->half[y] + abs_doubles(edge_y) * box->half[z] + doubt;
        const doubles gap = edge_z * (box->centre[y] - ys[i]) - edge_y * (centre_z - zs[i]) - reach;
        if (vertical && x == 1) {
            shared->apart |= gap > 0;
            continue;
        }
        const doubles closing = !vertical ? edge_y * motion_z - edge_z * box->motion[y]
                                : y == 1  ? edge_z * -box->motion[y]
                                          : edge_y * motion_z;
        const doubles rate = closing + TINY_RATE;
        const doubles crossing = gap / rate;
        narrow_to(shared, SB_FIRST_EDGE_AXIS + 3 * i + x,
                  choose_by_sign(rate, all_doubles(0), crossing),
                  choose_by_sign(rate, crossing, all_doubles(1)));
    }
}

/// A fraction of 0 is an overlap at the start. Most sweeps look for the ground, and `vertical`
/// leaves out the arithmetic that is known to give zero for those.
SB_INLINE void test_box(lane_hits *best, const culled_packet *sifted, const moving_box *box,
                        bool vertical) {
    const packet *with = sifted->whole;
    span shared = {all_doubles(0), best->fractions, all_doubles(0), ~sifted->lanes};
    narrow_by_box_faces(&shared, with, box, vertical);
    narrow_by_plane(&shared, with, box, vertical);
    // An earlier hit in another packet often leaves nothing for the nine costly axes.
    if (!double_bits(remains(&shared))) {
        return;
    }
    SB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        narrow_by_edges(&shared, with, box, axis, vertical);
    }
    doubles tags = (doubles)((double_mask)with->triangles.tags | (double_mask)shared.axis);
    keep_earlier(best, remains(&shared), shared.enter, tags);
}

#endif
