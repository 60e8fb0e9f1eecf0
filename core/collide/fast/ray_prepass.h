// The walk of the mesh's BVH by many rays side by side.
//
// A lone ray spends most of its time on mispredicted branches and on waiting for its next node.
// Here each ray has a stack of its own, and in every round takes one step: first all that are at a
// node, then all that are at a leaf. No step branches on what it finds, and none waits for another.
#ifndef SB_COLLIDE_FAST_RAY_PREPASS_H
#define SB_COLLIDE_FAST_RAY_PREPASS_H

#include "core/collide/fast/ray_candidates.h"
#include "core/collide/fast/sort.h"

#include <assert.h>

// A ray that needs a deeper stack or more work is left unanswered. A usual one takes about 10.
enum { MOST_RAY_DEPTH = 32, MOST_RAY_WORK = 256 };

// A BVH of up to this size stays in the cache without help.
#define CACHED_BVH_BYTES (4 << 20)

/// A bit for each ray of a prepass.
typedef uint64_t ray_set;
_Static_assert(RAYS <= 64 && RAYS % FLOAT_LANES == 0, "rays must fit a set, and fill the lanes");

enum { STACK_PLACES = MOST_RAY_DEPTH + SB_BVH_WIDTH };

typedef struct ray_walks {
    _Alignas(32) float front[3][RAYS], back[3][RAYS]; ///< The start, padded forwards and backwards.
    float minus_per_length[3][RAYS];
    /// The offsets in a node of the sides that it meets first, and last.
    uint32_t near_rows[3][RAYS], far_rows[3][RAYS];
    float limit[RAYS]; ///< The fraction beyond which nothing matters now.
    rough_rays rays;

    uint32_t child[RAYS]; ///< Where it is. Once it has left the root, 0 is the end.
    uint32_t work[RAYS];

    /// Each ray has a stack of the children that it has yet to visit, above a 0 that ends its walk.
    uint32_t bottom[RAYS], top[RAYS];
    uint32_t children[RAYS * STACK_PLACES];
    uint32_t keys[RAYS * STACK_PLACES]; ///< Each child's entry, but for its last three bits.
} ray_walks;

/// Removes the first ray from a set, and returns it.
SB_INLINE size_t take_ray(ray_set *rays) {
    const size_t ray = (unsigned)__builtin_ctzll(*rays);
    *rays &= *rays - 1;
    return ray;
}

/// Pads as set_path does.
SB_INLINE void begin_axis(ray_walks *walks, size_t first, int axis, floats start, floats rate) {
    const floats speed = abs_floats(rate) + SLOWEST_MOTION;
    const floats padding =
        (abs_floats(start) + speed) * (float)(2 * FLOAT_PADDING) + 2 * SLOWEST_MOTION;
    store_floats(&walks->front[axis][first], start + floats_with_sign_of(padding, rate));
    store_floats(&walks->back[axis][first], start - floats_with_sign_of(padding, rate));
    store_floats(&walks->minus_per_length[axis][first], -1 / floats_with_sign_of(speed, rate));
    const float_mask falls = (words)rate < 0;
    const int32_t high = offsetof(sb_node, high);
    store_words(&walks->near_rows[axis][first], axis * ROW_BYTES + (falls & high));
    store_words(&walks->far_rows[axis][first], axis * ROW_BYTES + (~falls & high));
}

/// Puts as many rays as there are lanes at the root, and returns those that move.
SB_INLINE unsigned begin_walks(ray_walks *walks, sb_ray_prepass *prepasses, size_t first,
                               size_t count) {
    float starts[3][FLOAT_LANES];
    float rates[3][FLOAT_LANES];
    for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
        sb_ray_prepass *prepass = &prepasses[first + lane < count ? first + lane : first];
        for (int axis = 0; axis < 3; axis++) {
            starts[axis][lane] = (float)sb_component(prepass->start, axis);
            rates[axis][lane] = (float)sb_component(prepass->motion, axis);
        }
        prepass->triangle = SB_NO_TRIANGLE;
        prepass->hit.fraction = 1;
        prepass->hit.id = 0;
        walks->children[(first + lane) * STACK_PLACES] = 0;
    }
    floats start[3];
    floats rate[3];
    for (int axis = 0; axis < 3; axis++) {
        start[axis] = load_floats(starts[axis]);
        rate[axis] = load_floats(rates[axis]);
        begin_axis(walks, first, axis, start[axis], rate[axis]);
    }
    set_rough_rays(&walks->rays, first, start, rate, 0);
    const words rays = load_words(LANE_NUMBERS) + (int32_t)first;
    const float_mask moves =
        (load_floats(&walks->rays.length[first]) != 0) & (rays < (int32_t)count);
    store_floats(&walks->limit[first], all_floats(1));
    store_words(&walks->child[first], (words){0});
    store_words(&walks->work[first], moves & 1);
    store_words(&walks->bottom[first], rays * STACK_PLACES);
    store_words(&walks->top[first], rays * STACK_PLACES + (moves & 1));
    return float_bits(moves);
}

SB_INLINE void pop_child(const sb_bvh *tree, ray_walks *walks, size_t ray, size_t top) {
    walks->child[ray] = walks->children[top - 1];
    walks->top[ray] = (uint32_t)top - 1;
    if (sb_bvh_bytes(tree) > CACHED_BVH_BYTES) {
        prefetch_child(tree, walks->child[ray]);
    }
}

/// Which of a node's children the ray enters. The key of each is its entry and its lane, or else 0.
SB_INLINE unsigned enter_children(const ray_walks *walks, size_t ray, const sb_node *node,
                                  uint32_t keys[SB_BVH_WIDTH]) {
    unsigned bits = 0;
    for (int first = 0; first < SB_BVH_WIDTH; first += FLOAT_LANES) {
        floats near[3];
        floats far[3];
        for (int axis = 0; axis < 3; axis++) {
            const float *rows = &node->low[0][first];
            const float rate = walks->minus_per_length[axis][ray];
            near[axis] =
                (walks->front[axis][ray] - load_row(rows, walks->near_rows[axis][ray])) * rate;
            far[axis] =
                (walks->back[axis][ray] - load_row(rows, walks->far_rows[axis][ray])) * rate;
        }
        const floats enter = greater_floats(greater_floats(near[0], near[1]),
                                            greater_floats(near[2], all_floats(0)));
        const floats leave = lesser_floats(lesser_floats(far[0], far[1]),
                                           lesser_floats(far[2], all_floats(walks->limit[ray])));
        const float_mask meets = enter <= leave;
        store_words(&keys[first],
                    (((words)enter & -SB_BVH_WIDTH) | load_words(&LANE_NUMBERS[first])) & meets);
        bits |= float_bits(meets) << first;
    }
    return bits;
}

/// Pushes the children that each ray enters, with the nearest on top unless any hit will do.
SB_INLINE void step_at_nodes(const sb_bvh *tree, ray_walks *walks, ray_set rays, bool any_hit) {
    while (rays) {
        const size_t ray = take_ray(&rays);
        const sb_node *node = &tree->nodes[walks->child[ray]];
        const size_t top = walks->top[ray];
        uint32_t keys[SB_BVH_WIDTH];
        const unsigned bits = enter_children(walks, ray, node, keys);
        if (any_hit) {
            append_lanes(&walks->children[top], bits, node->children, 0);
        } else {
            sort_lanes(keys, node->children, &walks->keys[top], &walks->children[top]);
        }
        pop_child(tree, walks, ray, top + (unsigned)__builtin_popcount(bits));
    }
}

/// Drops from the stack what lies beyond the ray's hit.
SB_INLINE void shorten_walk(ray_walks *walks, size_t ray, float limit) {
    walks->limit[ray] = limit;
    shorten_ray(&walks->rays, ray, limit);
    const words last_key = (words)all_floats(limit) | (SB_BVH_WIDTH - 1);
    const size_t top = walks->top[ray];
    size_t kept = walks->bottom[ray] + 1;
    size_t next = kept;
    do {
        unsigned bits = 0;
        for (int first = 0; first < SB_BVH_WIDTH; first += FLOAT_LANES) {
            bits |= float_bits(load_words(&walks->keys[next] + first) <= last_key) << first;
        }
        bits &= (unsigned)(((uint64_t)1 << (top - next)) - 1);
        append_lanes(&walks->keys[kept], bits, &walks->keys[next], 0);
        append_lanes(&walks->children[kept], bits, &walks->children[next], 0);
        kept += (unsigned)__builtin_popcount(bits);
        next += SB_BVH_WIDTH;
    } while (next < top);
    walks->top[ray] = (uint32_t)kept;
}

SB_INLINE void cull_leaves(const sb_bvh *tree, const ray_walks *walks, ray_set rays,
                           ray_candidates *found) {
    size_t count = 0;
    while (rays) {
        const size_t ray = take_ray(&rays);
        const uint32_t child = walks->child[ray];
        const unsigned bits = cull_leaf(leaf_of(tree, child), &walks->rays, ray);
        for (size_t lane = 0; lane < SB_BVH_WIDTH; lane++) {
            found->rays[count + lane] = (uint32_t)ray;
        }
        count = (size_t)(append_slots(&found->slots[count], child, bits) - found->slots);
    }
    found->count = count;
}

SB_INLINE void step_at_leaves(const sb_world *world, const sb_bvh *tree, ray_walks *walks,
                              sb_ray_prepass *prepasses, ray_set rays, bool any_hit) {
    ray_candidates found;
    cull_leaves(tree, walks, rays, &found);
    if (found.count > 0) {
        measure_candidates(tree, &walks->rays, prepasses, &found);
    }
    ray_set hits = 0;
    for (size_t i = 0; i < found.count; i++) {
        const size_t ray = found.rays[i];
        walks->work[ray]++;
        const bool is_hit =
            keep_if_first(world, &prepasses[ray], found.slots[i], found.fractions[i]);
        hits |= (ray_set)is_hit << ray;
    }
    while (hits) {
        const size_t ray = take_ray(&hits);
        if (any_hit) {
            walks->top[ray] = walks->bottom[ray] + 1;
        } else {
            shorten_walk(walks, ray, (float)prepasses[ray].hit.fraction);
        }
    }
    while (rays) {
        const size_t ray = take_ray(&rays);
        pop_child(tree, walks, ray, walks->top[ray]);
    }
}

/// The rays that go on, by where they are.
typedef struct ray_round {
    ray_set at_nodes, at_leaves;
} ray_round;

SB_INLINE ray_round next_round(ray_walks *walks, size_t count) {
    ray_round next = {0};
    for (size_t first = 0; first < count; first += FLOAT_LANES) {
        const words depth = load_words(&walks->top[first]) - load_words(&walks->bottom[first]);
        const words work = load_words(&walks->work[first]);
        const words child =
            load_words(&walks->child[first]) & (depth < MOST_RAY_DEPTH) & (work < MOST_RAY_WORK);
        store_words(&walks->work[first], work + ((child != 0) & 1));
        next.at_nodes |= (ray_set)float_bits(child > 0) << first;
        next.at_leaves |= (ray_set)float_bits(child < 0) << first;
    }
    return next;
}

SB_INLINE void walk_rays(const sb_world *world, ray_walks *walks, sb_ray_prepass *prepasses,
                         size_t count, ray_set rays, bool any_hit) {
    const sb_bvh tree = world->bvh;
    for (ray_round now = {rays}; now.at_nodes | now.at_leaves;) {
        step_at_nodes(&tree, walks, now.at_nodes, any_hit);
        step_at_leaves(world, &tree, walks, prepasses, now.at_leaves, any_hit);
        now = next_round(walks, count);
    }
}

static void fast_ray_prepass(const sb_world *world, sb_ray_prepass *prepasses, size_t count) {
    assert(count > 0 && count <= RAYS);
    const bool any_hit = prepasses->any_hit;
    ray_walks walks;
    ray_set rays = 0;
    for (size_t first = 0; first < count; first += FLOAT_LANES) {
        rays |= (ray_set)begin_walks(&walks, prepasses, first, count) << first;
    }
    walk_rays(world, &walks, prepasses, count, rays, any_hit);
    sb_ray_prepass *hits[RAYS + DOUBLE_LANES];
    size_t hit_count = 0;
    for (size_t ray = 0; ray < count; ray++) {
        prepasses[ray].is_answered = walks.top[ray] == walks.bottom[ray];
        prepasses[ray].is_complete &= prepasses[ray].is_answered;
        prepasses[ray].work = walks.work[ray];
        hits[hit_count] = &prepasses[ray];
        hit_count += prepasses[ray].triangle != SB_NO_TRIANGLE;
    }
    for (size_t lane = 0; lane < DOUBLE_LANES; lane++) {
        hits[hit_count + lane] = hits[0];
    }
    for (size_t first = 0; first < hit_count && !any_hit; first += DOUBLE_LANES) {
        set_normals(&world->bvh, &hits[first]);
    }
}

#endif
