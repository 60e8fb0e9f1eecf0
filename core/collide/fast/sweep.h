// Sweeps: among the gathered triangles where those suffice, and otherwise through the tree.
#ifndef SB_COLLIDE_FAST_SWEEP_H
#define SB_COLLIDE_FAST_SWEEP_H

#include "core/collide/fast/box_test.h"
#include "core/collide/fast/cull.h"
#include "core/collide/fast/gather.h"
#include "core/collide/fast/round_test.h"

// A gathered triangle is mostly culled, and a sweep through the tree has more to set up.
enum { GATHERED_PER_WORK = 4, WORK_PER_TREE_SWEEP = 4 };

SB_INLINE bool holds_sweep(const sb_nearby *nearby, const sweep_bounds *sweep) {
    const sb_bounds swept = {{sweep->low[0], sweep->low[1], sweep->low[2]},
                             {sweep->high[0], sweep->high[1], sweep->high[2]}};
    return sb_bounds_hold(&nearby->region, &swept);
}

/// Lists what the sweep may meet, and returns the length of the list.
static inline unsigned cull_packets(const packet *packets, unsigned triangles,
                                    const sweep_bounds *sweep, culled_packet *met) {
    unsigned count = 0;
    for (unsigned i = 0; i < triangles; i += DOUBLE_LANES, packets++) {
        count = keep_lanes(met, count, packets, may_meet(packets, sweep));
    }
    return count;
}

static void test_packets(lane_hits *best, const culled_packet *packets, unsigned count,
                         const moving_box *box) {
    const bool vertical = box->motion[0][0] == 0 && box->motion[2][0] == 0;
    for (unsigned i = 0; i < count; i++) {
        if (vertical) {
            test_box(best, &packets[i], box, true);
        } else {
            test_box(best, &packets[i], box, false);
        }
    }
}

static inline sb_sweep_status status_of_hits(const lane_hits *best, const sb_world *world,
                                             const sb_poses *poses, const sb_vec3 *motion,
                                             sb_kernel_hit *hit) {
    if (!has_hit(best)) {
        return SB_SWEEP_MISS;
    }
    if (double_bits(best->fractions == 0)) {
        return SB_SWEEP_OVERLAP;
    }
    *hit = earliest_hit(best, world, poses, *motion);
    return SB_SWEEP_HIT;
}

/// Sweeps a body against a list of packets, which is not empty.
__attribute__((noinline)) static sb_sweep_status
sweep_packets(const sb_search *search, const culled_packet *packets, unsigned count,
              const sb_collider *body, const sb_vec3 *motion, uint64_t *work, sb_kernel_hit *hit) {
    if (sb_is_round(body)) {
        round_sweep sweep = round_sweep_of(body, *motion, work);
        test_round(&sweep, packets, count);
        return round_sweep_status(&sweep, hit);
    }
    moving_box moving;
    set_moving_box(&moving, body, *motion);
    lane_hits best = no_hits();
    test_packets(&best, packets, count, &moving);
    return status_of_hits(&best, search->world, search->poses, motion, hit);
}

typedef struct box_sweep {
    moving_box moving;
    lane_hits best;
    const sb_search *search;
    round_sweep *round; ///< Unless NULL, the box only bounds this body.
    sweep_bounds loose;
} box_sweep;

/// The fraction beyond which nothing matters now, or less than 0 after an overlap.
SB_INLINE float limit_of_sweep(const box_sweep *state) {
    if (state->round) {
        // Rounded up, since a tie further along the path may have a lower index.
        return state->round->status == SB_SWEEP_OVERLAP
                   ? -1
                   : (float)state->round->first.fraction * (float)(1 + FLOAT_PADDING);
    }
    double fraction = least_lane(state->best.fractions);
    return fraction > 0 ? (float)fraction : -1;
}

/// The most triangles that a sweep through the trees tests at once.
enum { SWEEP_BATCH = 4, MOST_SWEPT = SWEEP_BATCH + SB_BVH_WIDTH };

static float sweep_triangles(box_sweep *state, const packet *packets, unsigned count) {
    culled_packet met[MOST_SWEPT / DOUBLE_LANES];
    state->search->scratch->work += count - count / 4;
    if (state->round) {
        unsigned kept = 0;
        for (unsigned i = 0; i < count; i += DOUBLE_LANES, packets++) {
            kept = keep_lanes(met, kept, packets,
                              may_meet(packets, &state->loose) &
                                  nears_axis(packets, &state->loose, state->round->first.fraction));
        }
        test_round(state->round, met, kept);
    } else {
        count = cull_packets(packets, count, &state->loose, met);
        test_packets(&state->best, met, count, &state->moving);
    }
    return limit_of_sweep(state);
}

SB_INLINE float test_leaf_with_box(void *context, uint32_t child, const path *way, float limit) {
    box_sweep *state = context;
    const sb_bvh *tree = &state->search->world->bvh;
    float entries[SB_BVH_WIDTH];
    sb_slot slots[SB_BVH_WIDTH + DOUBLE_LANES];
    unsigned count =
        admit_slots(state->search, child, lanes_on_path(tree, child, way, limit, entries), slots);
    packet packets[SB_BVH_WIDTH / DOUBLE_LANES];
    prepare_packets(packets, tree, slots, count);
    return sweep_triangles(state, packets, count);
}

static void test_faces_with_box(part_query *query) {
    packet packets[MOST_SWEPT / DOUBLE_LANES];
    prepare_face_packets(packets, query->search->world, query->faces, query->count);
    query->limit = sweep_triangles(query->context, packets, query->count);
}

__attribute__((noinline)) static sb_sweep_status sweep_through_tree(const sb_search *search,
                                                                    const sb_collider *body,
                                                                    const sb_vec3 *motion,
                                                                    sb_kernel_hit *hit) {
    const sb_box *box = &(sb_box){body->centre, body->half};
    round_sweep as_round = round_sweep_of(body, *motion, &search->scratch->work);
    round_sweep *round = body->shape == SB_SHAPE_BOX ? NULL : &as_round;
    box_sweep state = {
        .best = no_hits(), search, round, sweep_bounds_of(search->world, body, *motion)};
    set_moving_box(&state.moving, body, *motion);
    search->scratch->work += WORK_PER_TREE_SWEEP;
    walk_path(search, &search->world->bvh, box, *motion, 1, test_leaf_with_box, &state);
    if (sb_has_parts(search->world, search->poses)) {
        face faces[FACE_ROOM(SWEEP_BATCH)];
        part_query query = {search, test_faces_with_box,  &state,
                            faces,  .batch = SWEEP_BATCH, .limit = limit_of_sweep(&state)};
        walk_parts(&query, box, *motion);
    }
    return round ? round_sweep_status(round, hit)
                 : status_of_hits(&state.best, search->world, search->poses, motion, hit);
}

static sb_sweep_status fast_sweep(const sb_search *search, const sb_collider *body,
                                  const sb_vec3 *motion, sb_kernel_hit *hit) {
    const sb_nearby *nearby = &search->scratch->nearby;
    const sweep_bounds loose = sweep_bounds_of(search->world, body, *motion);
    if (!holds_sweep(nearby, &loose)) {
        return sweep_through_tree(search, body, motion, hit);
    }
    search->scratch->work += nearby->count / GATHERED_PER_WORK;
    culled_packet met[SB_NEARBY_CAPACITY / DOUBLE_LANES];
    const unsigned count = cull_packets(nearby->triangles, nearby->count, &loose, met);
    return count > 0 ? sweep_packets(search, met, count, body, motion, &search->scratch->work, hit)
                     : SB_SWEEP_MISS;
}

#endif
