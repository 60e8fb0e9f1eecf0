// Method A, after Péter Füleki (2007): clip each triangle to the tubes that the box's leading faces
// sweep out, and stop at the smallest fraction. See docs/methods.md.
#include "core/collide/round.h"
#include "core/collide/tubes/box.h"
#include "core/collide/tubes/sphere.h"

// The triangles near the path

/// A plain traversal of the world's BVH by a moving box.
typedef struct traversal {
    const sb_search *search;
    const sb_swept_box *swept;
    double end; ///< A fraction of the motion. The visitor may lower it, and below 0 the walk ends.
    sb_visitor *visitor;
    void *context;
} traversal;

#define NEVER INFINITY

/// The fraction at which the box first meets these bounds.
static double entry_into(const traversal *path, sb_bounds bounds) {
    const sb_swept_box *swept = path->swept;
    sb_vec3 half = sb_add(swept->box.half, sb_splat(2 * swept->tolerance));
    sb_vec3 lows = sb_sub(sb_sub(bounds.low, swept->box.centre), half);
    sb_vec3 highs = sb_add(sb_sub(bounds.high, swept->box.centre), half);
    double enter = 0;
    double leave = path->end;
    for (int axis = 0; axis < 3 && enter <= leave; axis++) {
        double low = sb_component(lows, axis);
        double high = sb_component(highs, axis);
        double travel = sb_component(swept->motion, axis);
        if (low > sb_max(travel, 0) || high < sb_min(travel, 0)) {
            return NEVER;
        }
        if (travel != 0) {
            enter = sb_max(enter, sb_min(low / travel, high / travel));
            leave = sb_min(leave, sb_max(low / travel, high / travel));
        }
    }
    return enter <= leave ? enter : NEVER;
}

static void walk_leaf(const traversal *path, sb_slot last) {
    for (sb_slot slot = last - last % SB_BVH_WIDTH; slot <= last; slot++) {
        sb_triangle triangle = sb_bvh_triangle(&path->search->world->bvh, slot);
        if (entry_into(path, sb_triangle_bounds(&triangle)) != NEVER &&
            sb_search_admits(path->search, slot)) {
            path->visitor(path->context, slot);
        }
    }
}

static sb_bounds child_bounds(const sb_node *node, int lane) {
    return (sb_bounds){{node->low[0][lane], node->low[1][lane], node->low[2][lane]},
                       {node->high[0][lane], node->high[1][lane], node->high[2][lane]}};
}

static int earliest_lane(const double entries[SB_BVH_WIDTH]) {
    int earliest = 0;
    for (int lane = 1; lane < SB_BVH_WIDTH; lane++) {
        earliest = entries[lane] < entries[earliest] ? lane : earliest;
    }
    return earliest;
}

static void walk(const traversal *path, uint32_t child) {
    path->search->scratch->work++;
    if (child & SB_BVH_LEAF) {
        walk_leaf(path, child & ~SB_BVH_LEAF);
        return;
    }
    const sb_node *node = &path->search->world->bvh.nodes[child];
    double entries[SB_BVH_WIDTH];
    for (int lane = 0; lane < SB_BVH_WIDTH; lane++) {
        entries[lane] = entry_into(path, child_bounds(node, lane));
    }
    for (int lane = earliest_lane(entries);
         entries[lane] <= path->end && !sb_search_abandoned(path->search);
         lane = earliest_lane(entries)) {
        entries[lane] = NEVER;
        walk(path, node->children[lane]);
    }
}

/// Visits each triangle whose bounds the box meets before the end, roughly from near to far.
static void traverse(const traversal *path) {
    walk(path, 0);
}

// Boxes and rays

typedef struct tube_sweep {
    traversal path;
    sb_tube_hit held;
    bool overlaps;
} tube_sweep;

/// The test for overlap. Tubes begin at the box's faces, so they miss what is already inside it.
static bool meets_at_start(const sb_sweep_pair *pair) {
    sb_clipped part;
    return sb_clip_to_box(&part, &pair->triangle, sb_enclosing_box(pair->swept, 0, 0));
}

/// Records an overlap at the start. It ends a box's sweep, but a ray looks on for a lower index.
static void record_overlap(tube_sweep *state, const sb_sweep_pair *pair) {
    if (!state->overlaps || pair->index < state->held.triangle) {
        state->held.first = (sb_kernel_hit){0, sb_ray_normal(pair), pair->slot};
        state->held.triangle = pair->index;
    }
    state->overlaps = true;
    state->path.end = pair->swept->is_ray ? 0 : -1;
}

static void test_triangle(void *context, sb_hit_id id) {
    tube_sweep *state = context;
    const sb_search *search = state->path.search;
    search->scratch->work++;
    sb_sweep_pair pair;
    if (!sb_sweep_pair_begin(&pair, search->world, state->path.swept, (sb_slot)id)) {
        return;
    }
    if (meets_at_start(&pair)) {
        record_overlap(state, &pair);
    } else if (!state->overlaps && sb_test_tubes(&state->held, &pair)) {
        state->path.end = sb_last_tied_fraction(&state->held, pair.swept);
    }
}

static sb_sweep_status first_hit(const sb_search *search, sb_swept_box swept, sb_kernel_hit *hit) {
    tube_sweep state = {.path = {search, &swept, 1, test_triangle, &state},
                        .held = {.first.fraction = 1, .triangle = SB_NO_TRIANGLE}};
    traverse(&state.path);
    if (state.held.triangle == SB_NO_TRIANGLE) {
        return SB_SWEEP_MISS;
    }
    *hit = state.held.first;
    return state.overlaps ? SB_SWEEP_OVERLAP : SB_SWEEP_HIT;
}

static sb_sweep_status sweep_box(const sb_search *search, const sb_box *box, const sb_vec3 *motion,
                                 sb_kernel_hit *hit) {
    return first_hit(search, sb_swept_box_of(search->world, *box, *motion), hit);
}

static bool tubes_raycast(const sb_search *search, const sb_vec3 *start, const sb_vec3 *motion,
                          sb_kernel_hit *hit) {
    sb_swept_box swept = sb_swept_point(search->world, *start, *motion);
    return first_hit(search, swept, hit) != SB_SWEEP_MISS;
}

// Round bodies

typedef struct round_sweep {
    traversal path;
    const sb_collider *body;
    sb_sweep_status status;
    sb_kernel_hit first;
} round_sweep;

static bool comes_first(const round_sweep *state, const sb_kernel_hit *hit) {
    const sb_bvh *tree = &state->path.search->world->bvh;
    return state->status == SB_SWEEP_MISS || hit->fraction < state->first.fraction ||
           (hit->fraction == state->first.fraction &&
            sb_bvh_index(tree, (sb_slot)hit->id) < sb_bvh_index(tree, (sb_slot)state->first.id));
}

/// The method has no test for a cylinder. The only one that comes here is the flat footprint with
/// which the mover measures a round body's steps, and that takes the fast kernels' test.
static void test_round_triangle(void *context, sb_hit_id id) {
    const sb_slot slot = (sb_slot)id;
    round_sweep *state = context;
    const sb_search *search = state->path.search;
    const sb_triangle triangle = sb_bvh_triangle(&search->world->bvh, slot);
    const sb_vec3 motion = state->path.swept->motion;
    sb_kernel_hit hit = {.fraction = 1, .id = slot};
    search->scratch->work++;
    const sb_sweep_status status =
        state->body->shape == SB_SHAPE_CYLINDER
            ? sb_round_sweep(state->body, motion, &triangle, &hit, &search->scratch->work)
            : sb_sphere_sweep(state->body, motion, &triangle, &hit);
    if (status == SB_SWEEP_OVERLAP) {
        state->status = status;
        state->path.end = -1;
    } else if (status == SB_SWEEP_HIT && state->status != SB_SWEEP_OVERLAP &&
               comes_first(state, &hit)) {
        state->status = status;
        state->first = hit;
        state->path.end = hit.fraction;
    }
}

static sb_sweep_status tubes_sweep(const sb_search *search, const sb_collider *body,
                                   const sb_vec3 *motion, sb_kernel_hit *hit) {
    const sb_box box = sb_collider_box(*body);
    if (body->shape == SB_SHAPE_BOX) {
        return sweep_box(search, &box, motion, hit);
    }
    const sb_swept_box swept = sb_swept_box_of(search->world, box, *motion);
    round_sweep state = {{search, &swept, 1, test_round_triangle, &state}, body, SB_SWEEP_MISS};
    traverse(&state.path);
    *hit = state.first;
    return state.status;
}

// The kernel

static void tubes_visit(const sb_search *search, const sb_bounds *region, sb_visitor *visitor,
                        void *context) {
    sb_swept_box still = sb_swept_box_of(search->world, sb_bounds_box(*region), sb_splat(0));
    traverse(&(traversal){search, &still, 1, visitor, context});
}

const sb_kernel sb_kernel_tubes = {.name = "tubes",
                                   .visit = tubes_visit,
                                   .sweep = tubes_sweep,
                                   .round_shapes =
                                       1U << SB_SHAPE_CAPSULE | 1U << SB_SHAPE_ELLIPSOID,
                                   .raycast = tubes_raycast};
