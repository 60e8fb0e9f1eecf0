// Round bodies in the fast kernels: the earliest hit among some packets.
#ifndef SB_COLLIDE_FAST_ROUND_TEST_H
#define SB_COLLIDE_FAST_ROUND_TEST_H

#include "core/collide/fast/drop_test.h"
#include "core/collide/fast/hits.h"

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

static inline void keep_first(round_sweep *sweep, const round_form *form,
                              const lane_contacts *found, doubles tags) {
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

static void test_round(round_sweep *sweep, const culled_packet *packets, unsigned count) {
    const round_form form = round_form_of(sweep->body);
    unsigned tested = 0;
    const sb_vec3 motion = sweep->motion;
    const bool drops = form.is_cylinder && motion.x == 0 && motion.z == 0 && motion.y != 0;
    for (unsigned i = 0; i < count; i++) {
        const packet *with = packets[i].whole;
        const doubles(*corners)[3] = with->triangles.corners;
        double_mask lanes = packets[i].lanes;
        tested += (unsigned)__builtin_popcount(double_bits(lanes));
        if (drops) {
            const lane_contacts found = drop_cylinder(&form, corners, with->normal, motion.y,
                                                      &lanes, sweep->first.fraction);
            keep_first(sweep, &form, &found, with->triangles.tags);
        }
        if (double_bits(lanes)) {
            const lane_contacts found =
                advance_body(&form, corners, with->normal, motion, lanes, sweep->first.fraction);
            keep_first(sweep, &form, &found, with->triangles.tags);
        }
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
