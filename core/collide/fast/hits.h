// The earliest hit among the triangles of some packets.
#ifndef SB_COLLIDE_FAST_HITS_H
#define SB_COLLIDE_FAST_HITS_H

#include "core/collide/fast/packet.h"

/// The earliest hit that each lane has seen. A tie goes by index, so lane order cannot matter.
typedef struct lane_hits {
    doubles fractions, tags;
} lane_hits;

/// No tag is this large.
#define NO_TAG 1.0

SB_INLINE lane_hits no_hits(void) {
    return (lane_hits){all_doubles(1), all_doubles(NO_TAG)};
}

/// Returns the lanes that have changed.
SB_INLINE double_mask keep_earlier(lane_hits *best, double_mask hits, doubles fractions,
                                   doubles tags) {
    double_mask tied = (fractions == best->fractions) & (tags < best->tags);
    double_mask earlier = hits & ((fractions < best->fractions) | tied);
    best->fractions = choose_doubles(earlier, fractions, best->fractions);
    best->tags = choose_doubles(earlier, tags, best->tags);
    return earlier;
}

SB_INLINE bool has_hit(const lane_hits *best) {
    return double_bits(best->tags < NO_TAG) != 0;
}

SB_INLINE double least_lane(doubles values) {
    return least_in_all(values)[0];
}

/// The lane of the earliest hit, of which there must be at least one.
SB_INLINE unsigned earliest_lane(const lane_hits *best) {
    const doubles tags = choose_doubles(best->fractions == least_in_all(best->fractions),
                                        best->tags, all_doubles(NO_TAG));
    return (unsigned)__builtin_ctz(double_bits(tags == least_in_all(tags)));
}

SB_INLINE sb_kernel_hit earliest_hit(const lane_hits *best, const sb_world *world,
                                     const sb_poses *poses, sb_vec3 motion) {
    const unsigned lane = earliest_lane(best);
    const double fraction = best->fractions[lane];
    const double tag = best->tags[lane];
    const sb_hit_id id = id_of_tag(tag);
    int axis = (int)(bits_of_tag(tag) % (1U << TAG_SLOT_SHIFT));
    if (axis < SB_FACE_AXIS) {
        double sign = sb_component(motion, axis) > 0 ? -1 : 1;
        return (sb_kernel_hit){fraction, sb_scale(sb_unit_axis(axis), sign), id};
    }
    sb_triangle triangle = sb_face_triangle(world, poses, id);
    return (sb_kernel_hit){fraction, sb_facing(sb_separating_axis(&triangle, axis), motion), id};
}

#endif
