#include "core/scene/body_tree.h"

#include <assert.h>
#include <float.h>
#include <string.h>

#include "core/scene/float_boxes.h"

#define WIDTH SB_BODY_NODE_WIDTH

// The Hilbert curve runs through a square of this many bits a side.
#define CURVE_BITS 8

// More bodies than this in one cell of the curve are sorted again, on a curve of their own.
#define MAX_UNSORTED 16

// Four curves, each within a cell of the last, resolve a millimetre in 2,000 km.
#define MAX_CURVES 4

// What building costs for each body, and what visiting a node does.
#define WORK_TO_SORT_BODY 3
#define WORK_PER_NODE 2

// The share of its size by which a number is padded, to cover its roundings in float32.
#define FLOAT_ROUNDING 0x1p-21

// A motion that is shorter along an axis is taken as this long, so that it has a reciprocal.
#define LEAST_MOTION 1e-20

#define CACHE_LINE 64

// A tree of up to this many bodies, 1 MB, stays in the cache without help.
#define CACHED_BODIES 10000

// How many bodies ahead the filling of the leaves fetches.
#define FETCH_AHEAD 16

static size_t nodes_above(size_t count) {
    return (count + WIDTH - 1) / WIDTH;
}

/// Each level has an eighth of the last, rounded up.
static size_t most_nodes(size_t count) {
    return count / (WIDTH - 1) + SB_BODY_TREE_LEVELS;
}

size_t sb_body_tree_bytes(size_t count) {
    const size_t bytes =
        CACHE_LINE + count * (sizeof(sb_placed_body) + 2 * sizeof(uint64_t) + sizeof(uint32_t)) +
        most_nodes(count) * (sizeof(sb_body_node) + sizeof(uint32_t));
    return (bytes + 15) / 16 * 16;
}

sb_body_tree sb_body_tree_in(void *memory, size_t count) {
    const size_t padding = -(uintptr_t)memory % CACHE_LINE;
    sb_body_tree tree = {.count = (uint32_t)count, .nodes = (void *)((char *)memory + padding)};
    tree.items = (sb_placed_body *)(tree.nodes + most_nodes(count));
    tree.keys = (uint64_t *)(tree.items + count);
    tree.order = (uint32_t *)(tree.keys + 2 * count);
    tree.node_layers = tree.order + count;
    return tree;
}

// Sorting. A key has a place on the curve in its upper half, and an item's index in its lower.

/// How the Hilbert curve crosses a square of 4 by 4 cells, in each of its four orientations: each
/// cell's place, and above that the orientation within the cell.
typedef struct curve {
    uint8_t cells[4][16];
} curve;

static curve hilbert_curve(void) {
    curve made;
    for (unsigned i = 0; i < 64; i++) {
        unsigned swapped = i >> 4 & 1;
        unsigned flipped = i >> 5;
        unsigned place = 0;
        for (int bit = 1; bit >= 0; bit--) {
            const unsigned u = (i >> (swapped ? bit : bit + 2) & 1) ^ flipped;
            const unsigned v = (i >> (swapped ? bit + 2 : bit) & 1) ^ flipped;
            place = place << 2 | (3 * u ^ v);
            swapped ^= !v;
            flipped ^= u & !v;
        }
        made.cells[i / 16][i % 16] = (uint8_t)(place | swapped << 4 | flipped << 5);
    }
    return made;
}

static inline uint64_t place_on(const curve *hilbert, unsigned u, unsigned v) {
    unsigned place = 0;
    unsigned cell = 0;
#pragma GCC unroll 4
    for (int bit = CURVE_BITS - 2; bit >= 0; bit -= 2) {
        cell = hilbert->cells[cell >> 4][(u >> bit & 3) << 2 | (v >> bit & 3)];
        place = place << 4 | (cell & 15);
    }
    return place;
}

/// One pass of a radix sort.
static void sort_by_byte(const uint64_t *keys, uint64_t *sorted, size_t count, int shift) {
    uint32_t starts[257] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[(keys[i] >> shift & 255) + 1]++;
    }
    for (int i = 1; i < 256; i++) {
        starts[i] += starts[i - 1];
    }
    for (size_t i = 0; i < count; i++) {
        sorted[starts[keys[i] >> shift & 255]++] = keys[i];
    }
}

/// Lays a curve over the two axes along which the bodies are most spread. Returns false if they are
/// all on one spot.
static bool place_keys(const sb_body_tree *tree, uint64_t *keys, size_t count) {
    sb_bounds spread = sb_no_bounds();
    for (size_t i = 0; i < count; i++) {
        spread = sb_bounds_with(spread, tree->items[(uint32_t)keys[i]].collider.centre);
    }
    const sb_vec3 size = sb_sub(spread.high, spread.low);
    if (sb_largest(size) < FLT_MIN) {
        return false;
    }
    const bool is_level = size.y <= sb_min(size.x, size.z);
    const bool keeps_x = is_level || size.x > size.z;
    const bool keeps_z = is_level || !keeps_x;
    const double scale = ((1 << CURVE_BITS) - 0.5) / sb_largest(size);
    const curve hilbert = hilbert_curve();
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = (uint32_t)keys[i];
        const sb_vec3 at = sb_sub(tree->items[index].collider.centre, spread.low);
        const unsigned u = (unsigned)((keeps_x ? at.x : at.y) * scale);
        const unsigned v = (unsigned)((keeps_z ? at.z : at.y) * scale);
        keys[i] = place_on(&hilbert, u, v) << 32 | index;
    }
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_CURVES.
static void sort_keys(const sb_body_tree *tree, uint64_t *keys, size_t count, int curves) {
    if (count <= MAX_UNSORTED || curves == 0 || !place_keys(tree, keys, count)) {
        return;
    }
    uint64_t *spare = tree->keys + tree->count;
    sort_by_byte(keys, spare, count, 32);
    sort_by_byte(spare, keys, count, 32 + CURVE_BITS);
    for (size_t first = 0; first + MAX_UNSORTED < count; first++) {
        size_t end = first + MAX_UNSORTED;
        if (keys[end] >> 32 == keys[first] >> 32) {
            while (end < count && keys[end] >> 32 == keys[first] >> 32) {
                end++;
            }
            sort_keys(tree, keys + first, end - first, curves - 1);
            first = end - 1;
        }
    }
}

// Nodes

static inline sb_floats choose(sb_float_mask first, sb_floats a, sb_floats b) {
    return (sb_floats)((first & (sb_float_mask)a) | (~first & (sb_float_mask)b));
}

static inline sb_floats lesser(sb_floats a, sb_floats b) {
    return choose(a < b, a, b);
}

static inline sb_floats greater(sb_floats a, sb_floats b) {
    return choose(a > b, a, b);
}

static inline sb_floats magnitude(sb_floats v) {
    return (sb_floats)((sb_float_mask)v & INT32_MAX);
}

/// Rounded outward.
static inline sb_float_bounds bounds_of(sb_vec3 middle, sb_vec3 half) {
    const sb_floats centre = sb_floats_of(middle);
    sb_floats reach = sb_floats_of(half);
    reach += (magnitude(centre) + reach) * (float)FLOAT_ROUNDING;
    return (sb_float_bounds){centre - reach, centre + reach};
}

static inline sb_float_bounds no_bounds(void) {
    return (sb_float_bounds){(sb_floats){0} + INFINITY, (sb_floats){0} - INFINITY};
}

static inline sb_float_bounds joined(sb_float_bounds a, sb_float_bounds b) {
    return (sb_float_bounds){lesser(a.low, b.low), greater(a.high, b.high)};
}

static inline void set_lane(sb_body_node *node, size_t lane, sb_float_bounds bounds) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        node->low[axis][lane] = bounds.low[axis];
        node->high[axis][lane] = bounds.high[axis];
    }
}

static inline sb_float_bounds lane_of(const sb_body_node *node, size_t lane) {
    return (sb_float_bounds){{node->low[0][lane], node->low[1][lane], node->low[2][lane]},
                             {node->high[0][lane], node->high[1][lane], node->high[2][lane]}};
}

/// Fills the next level's nodes from `count` children: bodies, or the nodes of the level below.
static void add_level(sb_body_tree *tree, size_t count) {
    const int level = tree->levels++;
    const uint32_t below = level > 0 ? tree->firsts[level - 1] : 0;
    const uint32_t first = tree->firsts[level] = level > 0 ? below + (uint32_t)count : 0;
    memset(tree->node_layers + first, 0, nodes_above(count) * sizeof(uint32_t));
    for (size_t i = 0; i < nodes_above(count) * WIDTH; i++) {
        sb_float_bounds bounds = no_bounds();
        if (i < count && level == 0) {
            __builtin_prefetch(
                &tree->items[(uint32_t)
                                 tree->keys[(i + FETCH_AHEAD < count ? i + FETCH_AHEAD : i)]]);
            sb_placed_body *body = &tree->items[tree->order[i] = (uint32_t)tree->keys[i]];
            body->slot = (uint32_t)i;
            bounds = bounds_of(body->collider.centre, body->collider.half);
            tree->node_layers[i / WIDTH] |= body->layers;
        } else if (i < count) {
            for (size_t lane = 0; lane < WIDTH; lane++) {
                bounds = joined(bounds, lane_of(&tree->nodes[below + i], lane));
            }
            tree->node_layers[first + i / WIDTH] |= tree->node_layers[below + i];
        }
        set_lane(&tree->nodes[first + i / WIDTH], i % WIDTH, bounds);
    }
}

uint64_t sb_body_tree_build(sb_body_tree *tree) {
    size_t count = 0;
    for (uint32_t i = 0; i < tree->count; i++) {
        tree->keys[count] = i;
        count += tree->items[i].layers != 0;
    }
    sort_keys(tree, tree->keys, count, MAX_CURVES);
    for (tree->levels = 0; count > (tree->levels > 0); count = nodes_above(count)) {
        add_level(tree, count);
    }
    return (uint64_t)tree->count * WORK_TO_SORT_BODY;
}

void sb_body_tree_move(sb_body_tree *tree, uint32_t index, sb_collider collider) {
    sb_placed_body *body = &tree->items[index];
    assert(body->layers != 0 && tree->order[body->slot] == index);
    body->collider = collider;
    const sb_float_bounds bounds = bounds_of(collider.centre, collider.half);
    uint32_t child = body->slot;
    set_lane(&tree->nodes[child / WIDTH], child % WIDTH, bounds);
    for (int level = 1; level < tree->levels; level++) {
        child /= WIDTH;
        sb_body_node *node = &tree->nodes[tree->firsts[level] + child / WIDTH];
        const sb_float_bounds old = lane_of(node, child % WIDTH);
        if (!(sb_mask_bits((bounds.low < old.low) | (bounds.high > old.high)) & 7)) {
            break;
        }
        set_lane(node, child % WIDTH, joined(old, bounds));
    }
}

// Searching

static inline unsigned children_meeting(const sb_body_node *node, const sb_float_bounds *bounds) {
    return sb_boxes_meeting(node->low, node->high, bounds);
}

/// A moving box, as the slab test wants it.
typedef struct slabs {
    sb_floats front, back, reciprocal;
    bool falls[3];
} slabs;

static slabs slabs_of(const sb_body_search *search) {
    const double padding = sb_largest(sb_abs(search->motion)) * FLOAT_ROUNDING;
    const sb_float_bounds box =
        bounds_of(search->box.centre, sb_add(search->box.half, sb_splat(padding)));
    sb_floats motion = sb_floats_of(search->motion);
    const sb_floats least = (sb_floats){0} + (float)LEAST_MOTION;
    motion = choose(magnitude(motion) < least, least, motion);
    const sb_float_mask falls = motion < 0;
    return (slabs){choose(falls, box.low, box.high),
                   choose(falls, box.high, box.low),
                   1 / motion,
                   {falls[0], falls[1], falls[2]}};
}

static inline unsigned children_crossed(const sb_body_node *node, const slabs *box,
                                        float fraction) {
    unsigned bits = 0;
#pragma GCC unroll 2
    for (int i = 0; i < WIDTH; i += SB_FLOAT_LANES) {
        sb_floats enters[3];
        sb_floats leaves[3];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            const float *near = box->falls[axis] ? node->high[axis] : node->low[axis];
            const float *far = box->falls[axis] ? node->low[axis] : node->high[axis];
            enters[axis] = (sb_floats_at(near + i) - box->front[axis]) * box->reciprocal[axis];
            leaves[axis] = (sb_floats_at(far + i) - box->back[axis]) * box->reciprocal[axis];
        }
        const sb_floats entry =
            greater(greater(enters[0], enters[1]), greater(enters[2], (sb_floats){0}));
        bits |= sb_mask_bits((entry <= leaves[0]) & (entry <= leaves[1]) & (entry <= leaves[2]) &
                             (entry <= fraction))
                << i;
    }
    return bits;
}

static inline void prefetch_node(const sb_body_node *node) {
    for (size_t offset = 0; offset < sizeof *node; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)node + offset);
    }
}

typedef struct pending_node {
    uint32_t level, index;
} pending_node;

/// Takes the bounds of a box that stands still, or else the slabs of one that moves.
__attribute__((always_inline)) static inline uint64_t walk(const sb_body_tree *tree,
                                                           sb_body_search *search,
                                                           const sb_float_bounds *still,
                                                           const slabs *moving) {
    pending_node stack[SB_BODY_TREE_LEVELS * WIDTH];
    size_t depth = 0;
    uint64_t work = 0;
    stack[depth++] = (pending_node){(uint32_t)tree->levels - 1, 0};
    while (depth > 0 && search->fraction >= 0) {
        const pending_node next = stack[--depth];
        const uint32_t at = tree->firsts[next.level] + next.index;
        unsigned bits = still ? children_meeting(&tree->nodes[at], still)
                              : children_crossed(&tree->nodes[at], moving, (float)search->fraction);
        work += WORK_PER_NODE;
        if (search->layers != UINT32_MAX && !(tree->node_layers[at] & search->layers)) {
            continue;
        }
        for (; bits; bits &= bits - 1) {
            const uint32_t child = next.index * WIDTH + (uint32_t)__builtin_ctz(bits);
            if (next.level > 0) {
                stack[depth++] = (pending_node){next.level - 1, child};
                prefetch_node(&tree->nodes[tree->firsts[next.level - 1] + child]);
            } else {
                search->visit(search, tree->order[child]);
            }
        }
    }
    return work;
}

uint64_t sb_body_tree_search(const sb_body_tree *tree, sb_body_search *search) {
    if (tree->levels == 0) {
        return 0;
    }
    if (sb_sum(sb_abs(search->motion)) == 0) {
        const sb_float_bounds bounds = bounds_of(search->box.centre, search->box.half);
        return walk(tree, search, &bounds, NULL);
    }
    const slabs moving = slabs_of(search);
    return walk(tree, search, NULL, &moving);
}

/// The nodes of one level that some of the regions meet. Those that do not fit are not fetched.
typedef struct frontier {
    unsigned count;
    struct {
        uint32_t region, index;
    } items[8 * SB_MAX_PREFETCHES];
} frontier;

static void descend(const sb_body_tree *tree, int level, const sb_float_bounds *regions,
                    const frontier *from, frontier *to) {
    to->count = 0;
    for (unsigned i = 0; i < from->count; i++) {
        const uint32_t index = from->items[i].index;
        unsigned bits = children_meeting(&tree->nodes[tree->firsts[level] + index],
                                         &regions[from->items[i].region]);
        for (; bits && to->count < sizeof to->items / sizeof *to->items; bits &= bits - 1) {
            const uint32_t child = index * WIDTH + (uint32_t)__builtin_ctz(bits);
            to->items[to->count].region = from->items[i].region;
            to->items[to->count++].index = child;
            if (level > 0) {
                prefetch_node(&tree->nodes[tree->firsts[level - 1] + child]);
            }
            if (level == 1) {
                __builtin_prefetch(&tree->order[(size_t)child * WIDTH]);
            }
        }
    }
}

void sb_body_tree_prefetch(const sb_body_tree *tree, const sb_bounds *regions, size_t count) {
    assert(count <= SB_MAX_PREFETCHES);
    if (tree->count <= CACHED_BODIES || tree->levels == 0) {
        return;
    }
    sb_float_bounds bounds[SB_MAX_PREFETCHES];
    frontier frontiers[2];
    frontier *roots = &frontiers[tree->levels % 2];
    roots->count = (unsigned)count;
    for (uint32_t i = 0; i < count; i++) {
        bounds[i] = (sb_float_bounds){sb_floats_of(regions[i].low), sb_floats_of(regions[i].high)};
        roots->items[i].region = i;
        roots->items[i].index = 0;
    }
    for (int level = tree->levels - 1; level >= 0; level--) {
        descend(tree, level, bounds, &frontiers[(level + 1) % 2], &frontiers[level % 2]);
    }
    for (unsigned i = 0; i < frontiers[0].count; i++) {
        __builtin_prefetch(&tree->items[tree->order[frontiers[0].items[i].index]]);
    }
}
