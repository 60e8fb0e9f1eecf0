// Builds a tree to a plan, and measures its bounds.
#include "core/world/bvh.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "core/world/pages.h"

// The triangles that have gone into leaves are discarded this many at a time.
#define TRIANGLES_A_DISCARD 32768

/// The triangles are first listed in the order of the leaves. That list can then shrink as the tree
/// grows, so that a large world takes little more memory to build than to hold.
typedef struct listed_triangle {
    uint32_t index, corners[3];
} listed_triangle;

typedef struct builder {
    sb_bvh *tree;
    const uint8_t *shapes;
    const sb_point *points;
    const listed_triangle *next, *kept; ///< Those before `kept` are discarded.
} builder;

/// Where a node holds the bounds of one child.
typedef struct lane_place {
    sb_node *node;
    int lane;
} lane_place;

static void enclose(lane_place place, int axis, float low, float high) {
    float *least = &place.node->low[axis][place.lane];
    float *most = &place.node->high[axis][place.lane];
    *least = *least < low ? *least : low;
    *most = *most > high ? *most : high;
}

static uint32_t add_leaf(builder *build, unsigned count, lane_place place) {
    size_t index = build->tree->leaf_count++;
    sb_leaf *leaf = &build->tree->leaves[index];
    memset(leaf->corners, 0, sizeof leaf->corners);
    for (unsigned lane = 0; lane < SB_BVH_WIDTH; lane++) {
        leaf->triangles[lane] = lane < count ? build->next[lane].index : SB_NO_TRIANGLE;
    }
    for (unsigned lane = 0; lane < count; lane++) {
        for (size_t corner = 0; corner < 3; corner++) {
            const sb_point point = build->points[build->next[lane].corners[corner]];
            for (int axis = 0; axis < 3; axis++) {
                leaf->corners[corner][axis][lane] = point.at[axis];
                enclose(place, axis, point.at[axis], point.at[axis]);
            }
        }
    }
    build->next += count;
    if (build->next - build->kept >= TRIANGLES_A_DISCARD) {
        sb_discard(build->kept, (size_t)(build->next - build->kept) * sizeof(listed_triangle));
        build->kept = build->next;
    }
    return SB_BVH_LEAF | (uint32_t)(index * SB_BVH_WIDTH + count - 1);
}

static void clear_node(sb_node *node) {
    for (int lane = 0; lane < SB_BVH_WIDTH; lane++) {
        for (int axis = 0; axis < 3; axis++) {
            node->low[axis][lane] = node->high[axis][lane] = INFINITY;
        }
        node->children[lane] = 0;
    }
}

static void enclose_node(lane_place place, const sb_node *child) {
    for (int lane = 0; lane < SB_BVH_WIDTH && child->children[lane]; lane++) {
        for (int axis = 0; axis < 3; axis++) {
            enclose(place, axis, child->low[axis][lane], child->high[axis][lane]);
        }
    }
}

static uint32_t add_node(builder *build) {
    size_t index = build->tree->node_count++;
    sb_node *node = &build->tree->nodes[index];
    const uint8_t *shapes = &build->shapes[index * SB_BVH_WIDTH];
    clear_node(node);
    for (int lane = 0; lane < SB_BVH_WIDTH && shapes[lane] != SB_PLAN_UNUSED; lane++) {
        const lane_place place = {node, lane};
        for (int axis = 0; axis < 3; axis++) {
            node->high[axis][lane] = -INFINITY;
        }
        if (shapes[lane] == SB_PLAN_NODE) {
            node->children[lane] = add_node(build);
            enclose_node(place, &build->tree->nodes[node->children[lane]]);
        } else {
            node->children[lane] = add_leaf(build, shapes[lane], place);
        }
    }
    return (uint32_t)index;
}

static listed_triangle *list_triangles(const sb_bvh_plan *plan, const uint32_t *indices) {
    listed_triangle *list = calloc(plan->order_count + 1, sizeof *list);
    for (size_t i = 0; list && i < plan->order_count; i++) {
        list[i].index = plan->order[i];
        memcpy(list[i].corners, &indices[3 * (size_t)plan->order[i]], sizeof list[i].corners);
    }
    return list;
}

static bool follow(sb_bvh *tree, const sb_bvh_plan *plan, const sb_point *points,
                   const uint32_t *indices, bool may_discard) {
    size_t leaf_count = 0;
    for (size_t i = 0; i < plan->node_count * SB_BVH_WIDTH; i++) {
        leaf_count += plan->shapes[i] != SB_PLAN_UNUSED && plan->shapes[i] != SB_PLAN_NODE;
    }
    size_t node_lines = plan->node_count * sizeof(sb_node) / SB_CACHE_LINE_BYTES + 1;
    char *memory =
        sb_allocate_lines(node_lines * SB_CACHE_LINE_BYTES + leaf_count * sizeof(sb_leaf));
    listed_triangle *list = memory ? list_triangles(plan, indices) : NULL;
    if (!list) {
        sb_free_lines(memory);
        return false;
    }
    if (may_discard) {
        sb_discard(indices, 3 * plan->order_count * sizeof *indices);
        sb_discard(plan->order, plan->order_count * sizeof *plan->order);
    }
    tree->nodes = (sb_node *)memory;
    tree->leaves = (sb_leaf *)(memory + node_lines * SB_CACHE_LINE_BYTES);
    add_node(&(builder){tree, plan->shapes, points, list, list});
    free(list);
    return true;
}

bool sb_bvh_build(sb_bvh *tree, const sb_point *points, const uint32_t *indices, size_t count,
                  const sb_bvh_guide *guide) {
    *tree = (sb_bvh){0};
    if (sb_bvh_plan_fits(&guide->plan, count)) {
        return follow(tree, &guide->plan, points, indices, guide->may_discard);
    }
    sb_bvh_plan plan;
    bool built = sb_plan_bvh(points, indices, count, guide, &plan) &&
                 follow(tree, &plan, points, indices, guide->may_discard);
    sb_plan_free(&plan);
    return built;
}

static float rounded_down(double value) {
    const float near = (float)value;
    return near <= value ? near : (float)(value - fabs(value) * FLT_EPSILON - FLT_MIN);
}

sb_bounds sb_bounds_rounded_out(sb_bounds bounds) {
    const sb_vec3 low = bounds.low;
    const sb_vec3 high = bounds.high;
    return (sb_bounds){{rounded_down(low.x), rounded_down(low.y), rounded_down(low.z)},
                       {-rounded_down(-high.x), -rounded_down(-high.y), -rounded_down(-high.z)}};
}

bool sb_bvh_build_over(sb_bvh *tree, size_t count,
                       sb_bounds (*bounds_of)(const void *things, size_t index),
                       const void *things) {
    sb_point *points = calloc(2 * count + 1, sizeof *points);
    uint32_t *indices = calloc(3 * count + 1, sizeof *indices);
    for (size_t i = 0; points && indices && i < count; i++) {
        const sb_bounds at = sb_bounds_rounded_out(bounds_of(things, i));
        points[2 * i] = (sb_point){{(float)at.low.x, (float)at.low.y, (float)at.low.z}};
        points[2 * i + 1] = (sb_point){{(float)at.high.x, (float)at.high.y, (float)at.high.z}};
        indices[3 * i] = (uint32_t)(2 * i);
        indices[3 * i + 1] = indices[3 * i + 2] = (uint32_t)(2 * i + 1);
    }
    const bool built =
        points && indices && sb_bvh_build(tree, points, indices, count, &(sb_bvh_guide){0});
    free(points);
    free(indices);
    return built;
}

void sb_bvh_free(sb_bvh *tree) {
    sb_free_lines(tree->nodes);
    *tree = (sb_bvh){0};
}

typedef struct tally {
    size_t nodes;
    uint64_t triangles;
} tally;

// A node uses its first children, and below the root at least two, which bounds the nodes' number.
static bool node_fits(const sb_bvh_plan *plan, tally *seen, int depth) {
    if (seen->nodes == plan->node_count || depth == SB_BVH_MAX_DEPTH) {
        return false;
    }
    const uint8_t *shapes = &plan->shapes[SB_BVH_WIDTH * seen->nodes++];
    for (int lane = 0; lane < SB_BVH_WIDTH; lane++) {
        bool follows_gap = lane > 0 && shapes[lane] && shapes[lane - 1] == SB_PLAN_UNUSED;
        bool is_node = shapes[lane] == SB_PLAN_NODE;
        if (follows_gap ||
            !(is_node ? node_fits(plan, seen, depth + 1) : shapes[lane] <= SB_BVH_WIDTH)) {
            return false;
        }
        seen->triangles += is_node ? 0 : shapes[lane];
    }
    return depth == 0 || shapes[1] != SB_PLAN_UNUSED;
}

static bool is_permutation(const uint32_t *order, size_t count) {
    bool *seen = calloc(count + 1, sizeof *seen);
    size_t done = 0;
    while (seen && done < count && order[done] < count && !seen[order[done]]) {
        seen[order[done++]] = true;
    }
    free(seen);
    return done == count;
}

bool sb_bvh_plan_fits(const sb_bvh_plan *plan, size_t triangle_count) {
    tally seen = {0};
    return plan->order && plan->order_count == triangle_count && node_fits(plan, &seen, 0) &&
           seen.nodes == plan->node_count && seen.triangles == triangle_count &&
           is_permutation(plan->order, triangle_count);
}
