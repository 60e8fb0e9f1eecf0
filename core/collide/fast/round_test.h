// Round bodies in the fast kernels: the earliest hit among some packets.
#ifndef SB_COLLIDE_FAST_ROUND_TEST_H
#define SB_COLLIDE_FAST_ROUND_TEST_H

#include "core/collide/fast/hits.h"
#include "core/collide/fast/round_lanes.h"

typedef struct round_sweep {
    const sb_collider *body;
    sb_vec3 motion;
    uint64_t *work;
    sb_sweep_status status;
    sb_kernel_hit first;
    double tag; ///< Of the first hit.
} round_sweep;

SB_INLINE round_sweep round_sweep_of(const sb_collider *body, sb_vec3 motion, uint64_t *work) {
    return (round_sweep){body, motion, work, SB_SWEEP_MISS, {1}, NO_TAG};
}

SB_INLINE void keep_first(round_sweep *sweep, const round_form *form, const lane_contacts *found,
                          doubles tags) {
    for (unsigned bits = double_bits(found->met); bits;) {
        const unsigned lane = take_lane(&bits);
        const double fraction = found->fraction[lane];
        if (fraction < sweep->first.fraction ||
            (fraction == sweep->first.fraction && tags[lane] < sweep->tag)) {
            sweep->status = fraction > 0 ? SB_SWEEP_HIT : SB_SWEEP_OVERLAP;
            sweep->first = (sb_kernel_hit){fraction, unsquashed(form, found->normal, lane)};
            sweep->tag = tags[lane];
        }
    }
}

/// Padding repeats the triangle before it, and is left out so that every lane width counts alike.
SB_INLINE unsigned count_triangles(doubles tags, unsigned bits) {
    unsigned count = bits & 1;
    for (int lane = 1; lane < DOUBLE_LANES; lane++) {
        count += (bits >> lane & 1) & (tags[lane] != tags[lane - 1]);
    }
    return count;
}

static void test_round(round_sweep *sweep, const culled_packet *packets, unsigned count) {
    const round_form form = round_form_of(sweep->body);
    unsigned tested = 0;
    for (unsigned i = 0; i < count; i++) {
        const packet *with = packets[i].whole;
        const lane_contacts found =
            advance_body(&form, with->triangles.corners, with->normal, sweep->motion,
                         packets[i].lanes, sweep->first.fraction);
        keep_first(sweep, &form, &found, with->triangles.tags);
        tested += count_triangles(with->triangles.tags, double_bits(packets[i].lanes));
    }
    *sweep->work += count > 0 ? WORK_PER_ROUND_TESTS(form, tested) : 0;
}

SB_INLINE sb_sweep_status round_sweep_status(const round_sweep *sweep, sb_kernel_hit *hit) {
    if (sweep->status == SB_SWEEP_HIT) {
        *hit = (sb_kernel_hit){sweep->first.fraction, sb_normalise(sweep->first.normal),
                               id_of_tag(sweep->tag)};
    }
    return sweep->status;
}

#endif
