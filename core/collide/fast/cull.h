// A test with no division, that shows most triangles to be out of a sweep's way.
#ifndef SB_COLLIDE_FAST_CULL_H
#define SB_COLLIDE_FAST_CULL_H

#include "core/collide/fast/packet.h"

// The sweep is grown by this many skins, which is more than either test can round away anywhere
// within the limits. So a triangle that just touches is left for the full test to judge.
#define SLACK_SKINS 0x1p-14

/// The part of a round body's reach along each normal that its curved surface gives.
SB_INLINE doubles curved_reach(const doubles normal[3], const sb_collider *body) {
    const doubles across = normal[0] * normal[0] + normal[2] * normal[2];
    const doubles up = normal[1] * sb_collider_bulge(body);
    return sqrt_doubles(across * (body->half.x * body->half.x) + up * up);
}

SB_INLINE doubles stem_reach(const doubles normal[3], const sb_collider *body) {
    return abs_doubles(normal[1]) * (body->half.y - sb_collider_bulge(body));
}

typedef struct sweep_bounds {
    double low[3], high[3];
    double middle[3], half_motion[3];
    sb_collider body; ///< With the slack.
    double stem;      ///< Half the height of its upright side, and of any depth.
} sweep_bounds;

static inline sweep_bounds sweep_bounds_of(const sb_world *world, const sb_collider *body,
                                           sb_vec3 motion) {
    sweep_bounds made;
    made.body = sb_collider_grown(*body, SLACK_SKINS * world->info.skin);
    made.stem = made.body.half.y - sb_collider_bulge(&made.body);
    for (int axis = 0; axis < 3; axis++) {
        made.half_motion[axis] = sb_component(motion, axis) / 2;
        made.middle[axis] = sb_component(body->centre, axis) + made.half_motion[axis];
        double reach = sb_component(made.body.half, axis) + fabs(made.half_motion[axis]);
        made.low[axis] = made.middle[axis] - reach;
        made.high[axis] = made.middle[axis] + reach;
    }
    return made;
}

/// Makes the sweep take in all that lies up to `depth` below it.
SB_INLINE void deepen(sweep_bounds *sweep, double depth) {
    sweep->stem += depth / 2;
    sweep->middle[1] -= depth / 2;
    sweep->low[1] -= depth;
}

/// Goes by the triangles' bounds and planes.
SB_INLINE double_mask may_meet(const packet *with, const sweep_bounds *sweep) {
    const doubles *normal = with->normal;
    const sb_collider *body = &sweep->body;
    const doubles level = dot_with(normal, sweep->middle);
    doubles reach =
        abs_doubles(dot_with(normal, sweep->half_motion)) + abs_doubles(normal[1]) * sweep->stem;
    reach += sb_is_round(body)
                 ? curved_reach(normal, body)
                 : abs_doubles(normal[0]) * body->half.x + abs_doubles(normal[2]) * body->half.z;
    double_mask meets = (level + reach >= with->plane_low) & (level - reach <= with->plane_high);
    for (int axis = 0; axis < 3; axis++) {
        meets &= with->bounds[0][axis] <= sweep->high[axis];
        meets &= with->bounds[1][axis] >= sweep->low[axis];
    }
    return meets;
}

/// For a round body: whether the triangles' bounds come within its radius of its axis, by this
/// fraction of the motion. On a dense floor that leaves a few, where the planes leave all that are
/// under it.
SB_INLINE double_mask nears_axis(const packet *with, const sweep_bounds *sweep, double fraction) {
    const sb_collider *body = &sweep->body;
    const double bulge = sb_collider_bulge(body);
    doubles square = all_doubles(0);
    for (int axis = 0; axis < 3; axis++) {
        const double half_way = sweep->half_motion[axis] * fraction;
        const double middle = sb_component(body->centre, axis) + half_way;
        const double reach = fabs(half_way) + (axis == 1 ? sweep->stem : 0);
        const double squash = axis != 1 ? 1 : bulge > 0 ? body->half.x / bulge : 0;
        const doubles beyond =
            max_doubles(with->bounds[0][axis] - middle, middle - with->bounds[1][axis]);
        const doubles gap = max_doubles(beyond - reach, all_doubles(0)) * squash;
        square += gap * gap;
    }
    return square <= body->half.x * body->half.x;
}

#endif
