// The walk of the tree along the path of a box or a ray, from near to far.
#ifndef SB_COLLIDE_FAST_PATH_H
#define SB_COLLIDE_FAST_PATH_H

#include "core/collide/fast/walk.h"

// This is added to the size of a motion, so that nothing is divided by zero.
#define SLOWEST_MOTION 1e-20F

/// A moving box, ready for slab tests: its high side meets a slab's low one, and its low the high.
typedef struct path {
    floats low[3], high[3], per_length[3];
} path;

/// One lane for each axis, and one spare.
typedef float rough_vec __attribute__((vector_size(16)));
typedef int32_t rough_vec_bits __attribute__((vector_size(16)));

SB_INLINE rough_vec rough_vec_of(sb_vec3 v) {
    return (rough_vec){(float)v.x, (float)v.y, (float)v.z, 0};
}

SB_INLINE rough_vec rough_size(rough_vec v) {
    return (rough_vec)((rough_vec_bits)v & INT32_MAX);
}

SB_INLINE void set_path(path *way, const sb_box *box, sb_vec3 motion) {
    const rough_vec centre = rough_vec_of(box->centre);
    const rough_vec rate = rough_vec_of(motion);
    const rough_vec speed = rough_size(rate) + SLOWEST_MOTION;
    const rough_vec per_length =
        1 / (rough_vec)((rough_vec_bits)speed | ((rough_vec_bits)rate & INT32_MIN));
    rough_vec half = rough_vec_of(box->half);
    half += (rough_size(centre) + half + speed) * (float)(2 * FLOAT_PADDING) + 2 * SLOWEST_MOTION;
    for (int axis = 0; axis < 3; axis++) {
        way->low[axis] = all_floats((centre - half)[axis]);
        way->high[axis] = all_floats((centre + half)[axis]);
        way->per_length[axis] = all_floats(per_length[axis]);
    }
}

/// Which of the bounds the path enters by `limit`, and where.
SB_INLINE unsigned bounds_on_path(const lane_bounds *bounds, const path *way, float limit,
                                  float entries[FLOAT_LANES]) {
    floats near[3];
    floats far[3];
    for (int axis = 0; axis < 3; axis++) {
        floats at_low = (bounds->low[axis] - way->high[axis]) * way->per_length[axis];
        floats at_high = (bounds->high[axis] - way->low[axis]) * way->per_length[axis];
        near[axis] = min_floats(at_low, at_high);
        far[axis] = max_floats(at_low, at_high);
    }
    floats enter =
        greater_floats(greater_floats(near[0], near[1]), greater_floats(near[2], all_floats(0)));
    floats leave =
        lesser_floats(lesser_floats(far[0], far[1]), lesser_floats(far[2], all_floats(limit)));
    memcpy(entries, &enter, sizeof enter);
    return float_bits(enter <= leave);
}

/// As bounds_on_path, for a node's children or a leaf's triangles.
SB_INLINE unsigned lanes_on_path(const sb_bvh *tree, uint32_t child, const path *way, float limit,
                                 float entries[SB_BVH_WIDTH]) {
    unsigned bits = 0;
    for (int first = 0; first < SB_BVH_WIDTH; first += FLOAT_LANES) {
        const lane_bounds bounds = bounds_within(tree, child, first);
        bits |= bounds_on_path(&bounds, way, limit, &entries[first]) << first;
    }
    return bits;
}

/// Chooses by a mask, since a branch on the kind of child could not be predicted.
SB_INLINE void prefetch_child(const sb_bvh *tree, uint32_t child) {
    const char *start = (const char *)tree->nodes;
    size_t as_node = child * sizeof(sb_node);
    size_t as_leaf = (size_t)((const char *)tree->leaves - start) +
                     (child & ~SB_BVH_LEAF) / SB_BVH_WIDTH * sizeof(sb_leaf);
    size_t offset = as_node ^ ((as_node ^ as_leaf) & -(size_t)(child / SB_BVH_LEAF));
    prefetch_bytes(start + offset, sizeof(sb_leaf));
}

/// The bits of an entry, which is not negative, above those of a child. Nearer is less.
typedef uint64_t waypoint;

SB_INLINE waypoint take_waypoint(const sb_bvh *tree, const sb_node *node, const float *entries,
                                 unsigned *bits) {
    unsigned lane = take_lane(bits);
    prefetch_child(tree, node->children[lane]);
    uint32_t entry;
    memcpy(&entry, &entries[lane], sizeof entry);
    return (waypoint)entry << 32 | node->children[lane];
}

/// Returns the nearest of the children, and pushes the others so that the next nearest is on top.
SB_INLINE uint32_t nearest_child(waypoint **top, const sb_bvh *tree, const sb_node *node,
                                 unsigned bits, const float *entries) {
    waypoint *bottom = *top;
    waypoint nearest = take_waypoint(tree, node, entries, &bits);
    while (bits) {
        waypoint other = take_waypoint(tree, node, entries, &bits);
        for (waypoint *place = bottom; place < *top; place++) {
            waypoint held = *place;
            *place = other < held ? held : other;
            other = other < held ? other : held;
        }
        *(*top)++ = other < nearest ? nearest : other;
        nearest = other < nearest ? other : nearest;
    }
    return (uint32_t)nearest;
}

/// Pops the next child that is entered by `limit`, or returns the root when there is none.
SB_INLINE uint32_t next_child(waypoint **top, const waypoint *stack, float limit) {
    uint32_t last;
    memcpy(&last, &limit, sizeof last);
    while (*top > stack) {
        waypoint next = *--*top;
        if (next >> 32 <= last) {
            return (uint32_t)next;
        }
    }
    return 0;
}

/// Tests a leaf's triangles, and returns the fraction beyond which nothing matters now. Less than 0
/// ends the walk.
typedef float leaf_tester(void *context, uint32_t child, const path *way, float limit);

SB_INLINE void walk_path(const sb_search *search, const sb_bvh *walked, const sb_box *box,
                         sb_vec3 motion, float limit, leaf_tester *test, void *context) {
    const sb_bvh tree = *walked;
    path way;
    set_path(&way, box, motion);
    waypoint stack[WALK_STACK];
    waypoint *top = stack;
    uint32_t child = 0;
    uint64_t visits = 0;
    do {
        visits++;
        if (child & SB_BVH_LEAF) {
            limit = test(context, child, &way, limit);
            search->scratch->work += visits;
            visits = 0;
            child = limit < 0 || sb_search_abandoned(search) ? 0 : next_child(&top, stack, limit);
        } else {
            float entries[SB_BVH_WIDTH];
            unsigned bits = lanes_on_path(&tree, child, &way, limit, entries);
            // Putting three or more children in order costs more than the visit.
            const unsigned others = bits & (bits - 1);
            visits += (others & (others - 1)) ? 3 : 0;
            child = bits ? nearest_child(&top, &tree, &tree.nodes[child], bits, entries)
                         : next_child(&top, stack, limit);
        }
    } while (child != 0);
    search->scratch->work += visits;
}

#endif
