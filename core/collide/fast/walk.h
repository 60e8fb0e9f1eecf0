// What all walks of the tree share, and the walk over a region. Each tests eight boxes at a time.
//
// They work in float32 and only choose which triangles to test, so each is padded by more than it
// can round away. They meet the same nodes in the same order at every lane width.
#ifndef SB_COLLIDE_FAST_WALK_H
#define SB_COLLIDE_FAST_WALK_H

#include "core/collide/fast/lanes.h"
#include "core/collide/kernel.h"

enum { WALK_STACK = SB_BVH_MAX_DEPTH * SB_BVH_WIDTH };

// Four times the error of one rounding to float32.
#define FLOAT_PADDING 0x1p-22

static const uint32_t LANE_NUMBERS[] = {0, 1, 2, 3, 4, 5, 6, 7};

/// The bounds of as many children or triangles as there are lanes.
typedef struct lane_bounds {
    floats low[3], high[3];
} lane_bounds;

SB_INLINE lane_bounds child_bounds(const sb_node *node, int first) {
    lane_bounds bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.low[axis] = load_floats(&node->low[axis][first]);
        bounds.high[axis] = load_floats(&node->high[axis][first]);
    }
    return bounds;
}

SB_INLINE lane_bounds triangle_bounds(const sb_leaf *leaf, int first) {
    lane_bounds bounds;
    for (int axis = 0; axis < 3; axis++) {
        floats a = load_floats(&leaf->corners[0][axis][first]);
        floats b = load_floats(&leaf->corners[1][axis][first]);
        floats c = load_floats(&leaf->corners[2][axis][first]);
        floats low = min_floats(a, b);
        floats high = max_floats(a, b);
        bounds.low[axis] = min_floats(low, c);
        bounds.high[axis] = max_floats(high, c);
    }
    return bounds;
}

SB_INLINE const sb_leaf *leaf_of(const sb_bvh *tree, uint32_t child) {
    return &tree->leaves[(child & ~SB_BVH_LEAF) / SB_BVH_WIDTH];
}

SB_INLINE void prefetch_bytes(const void *start, size_t bytes) {
    enum { LINE_BYTES = 64 };
    for (size_t offset = 0; offset < bytes; offset += LINE_BYTES) {
        __builtin_prefetch((const char *)start + offset);
    }
}

/// The bounds of a node's children or of a leaf's triangles, from the lane `first` on.
SB_INLINE lane_bounds bounds_within(const sb_bvh *tree, uint32_t child, int first) {
    if (child & SB_BVH_LEAF) {
        return triangle_bounds(leaf_of(tree, child), first);
    }
    return child_bounds(&tree->nodes[child], first);
}

SB_INLINE sb_slot first_slot(uint32_t child) {
    return (child & ~SB_BVH_LEAF) - child % SB_BVH_WIDTH;
}

/// A bit for each lane of a leaf that holds a triangle.
SB_INLINE unsigned used_lanes(uint32_t child) {
    return (2U << child % SB_BVH_WIDTH) - 1;
}

/// Writes the slots of a leaf's triangles whose bits are set to the end of a list, and returns the
/// new end. It may write up to eight.
SB_INLINE sb_slot *append_slots(sb_slot *end, uint32_t child, unsigned bits) {
    return append_lanes(end, bits & used_lanes(child), LANE_NUMBERS, first_slot(child));
}

/// Lists those of a leaf's triangles whose bits are set, and that count. Returns how many they are.
SB_INLINE unsigned admit_slots(const sb_search *search, uint32_t child, unsigned bits,
                               sb_slot slots[SB_BVH_WIDTH]) {
    unsigned count = (unsigned)(append_slots(slots, child, bits) - slots);
    if (!search->filter) {
        return count;
    }
    search->scratch->work += count;
    return sb_filter_slots(search, NULL, slots, count);
}

typedef struct rough_region {
    float low[3], high[3];
} rough_region;

SB_INLINE rough_region padded_region(const sb_bounds *region) {
    rough_region padded;
    for (int axis = 0; axis < 3; axis++) {
        double low = sb_component(region->low, axis);
        double high = sb_component(region->high, axis);
        padded.low[axis] = (float)(low - fabs(low) * FLOAT_PADDING);
        padded.high[axis] = (float)(high + fabs(high) * FLOAT_PADDING);
    }
    return padded;
}

SB_INLINE unsigned lanes_in_region(const sb_bvh *tree, uint32_t child, const rough_region *region) {
    unsigned bits = 0;
    for (int first = 0; first < SB_BVH_WIDTH; first += FLOAT_LANES) {
        lane_bounds bounds = bounds_within(tree, child, first);
        float_mask meets = ~(float_mask){0};
        for (int axis = 0; axis < 3; axis++) {
            meets &= bounds.low[axis] <= region->high[axis];
            meets &= bounds.high[axis] >= region->low[axis];
        }
        bits |= float_bits(meets) << first;
    }
    return bits;
}

/// Takes the lanes of a leaf that meet the region, unused ones too. Returns false to end the walk.
typedef bool leaf_visitor(void *context, uint32_t child, unsigned bits);

/// Goes depth first, so that a region of any size needs little memory.
SB_INLINE void walk_region(const sb_search *search, const sb_bvh *tree, const sb_bounds *region,
                           leaf_visitor *take, void *context) {
    const rough_region padded = padded_region(region);
    uint32_t stack[WALK_STACK];
    stack[0] = 0;
    for (uint32_t *top = stack + 1; top > stack && !sb_search_abandoned(search);) {
        uint32_t child = *--top;
        unsigned bits = lanes_in_region(tree, child, &padded);
        search->scratch->work++;
        if (!(child & SB_BVH_LEAF)) {
            top = append_lanes(top, bits, tree->nodes[child].children, 0);
        } else if (!take(context, child, bits)) {
            return;
        }
    }
}

#endif
