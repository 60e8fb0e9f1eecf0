// Method B, after Michał Zientkiewicz (2004): clip the triangles to the box that encloses an
// interval of the motion, and halve the interval for as long as any is left. See docs/methods.md.
#include "core/collide/bisect/halving_tree.h"
#include "core/collide/clipping.h"
#include "core/collide/round.h"

// A long move is cut into parts that this many halvings bring down to the tolerance: 2 m.
#define MAX_HALVINGS 31

typedef struct bisection {
    sb_rounds rounds;
    sb_swept_box swept;
    sb_shape shape; ///< Of the body that the box bounds.

    // The interval under test.
    double from, to;
    bool is_last; ///< It will not be halved, so it matters which triangle collides.

    // What collides with it.
    bool collides;
    sb_sweep_pair pair;
    sb_clipped part;
} bisection;

/// The plane between a round body and a triangle at the start of the interval.
static sb_separation round_separation(const bisection *state, const sb_sweep_pair *pair) {
    const sb_box *box = &state->swept.box;
    const sb_collider body = {sb_along(box->centre, state->swept.motion, state->from), box->half,
                              state->shape};
    return sb_round_separation(&body, &pair->stored);
}

/// Tells whether the body stays clear of a triangle that the interval's enclosing box meets.
static bool slides_past(const bisection *state, const sb_sweep_pair *pair, const sb_clipped *part) {
    if (state->shape == SB_SHAPE_BOX) {
        return sb_slides_past(pair, part, state->from, state->to);
    }
    const sb_separation plane = round_separation(state, pair);
    const double rate = sb_dot(plane.normal, state->swept.motion);
    // An interval of no length is the test for overlap. Any other starts clear.
    return (state->to > state->from && rate >= 0) ||
           plane.gap + rate * (state->to - state->from) > state->swept.tolerance;
}

/// Tests one triangle against the interval. The enclosing box of a slanted motion is larger than
/// what the box sweeps out. Beside a slope it collides until the interval is as short as the gap,
/// unless the slope's plane is consulted.
static bool test_triangle(void *context, sb_slot slot) {
    bisection *state = context;
    sb_box box = sb_enclosing_box(&state->swept, state->from, state->to);
    sb_sweep_pair pair;
    sb_clipped part;
    if (sb_sweep_pair_begin(&pair, state->rounds.search->world, &state->swept, slot) &&
        (!state->collides || pair.index < state->pair.index) &&
        sb_clip_to_box(&part, &pair.triangle, box) && !slides_past(state, &pair, &part)) {
        state->collides = true;
        state->pair = pair;
        state->part = part;
    }
    return !state->collides || state->is_last;
}

static bool collides(bisection *state, double from, double to, bool is_last) {
    state->from = from;
    state->to = to;
    state->is_last = is_last;
    state->collides = false;
    sb_box box = sb_enclosing_box(&state->swept, from, to);
    box.centre = sb_add(box.centre, state->swept.box.centre);
    sb_run_round(&state->rounds, sb_box_bounds(box), test_triangle, state);
    return state->collides;
}

/// Leaves the state at the first colliding interval that is no longer than the tolerance.
static bool bisect(bisection *state, double from, double to) {
    double length = (to - from) * sb_largest(sb_abs(state->swept.motion));
    bool is_last = length <= state->swept.tolerance;
    if (!collides(state, from, to, is_last)) {
        return false;
    }
    double middle = (from + to) / 2;
    return is_last || bisect(state, from, middle) || bisect(state, middle, to);
}

static bool bisect_in_parts(bisection *state) {
    double longest_part = state->swept.tolerance * (1U << MAX_HALVINGS);
    int parts = 1 + (int)(sb_largest(sb_abs(state->swept.motion)) / longest_part);
    for (int i = 0; i < parts && !sb_search_abandoned(state->rounds.search); i++) {
        if (bisect(state, (double)i / parts, (double)(i + 1) / parts)) {
            return true;
        }
    }
    return false;
}

/// The clipped point that was hit first. The last box holds only what has just come into it. If
/// that is a corner of the triangle, the corner came first; failing that, an edge.
static const sb_clipped_point *leading_point(const sb_clipped *part) {
    const sb_clipped_point *leading = &part->points[0];
    for (int i = 1; i < part->count && !sb_is_triangle_corner(leading); i++) {
        leading = part->points[i].edges != 0 ? &part->points[i] : leading;
    }
    return leading;
}

static sb_kernel_hit hit_of(const bisection *state) {
    const sb_sweep_pair *pair = &state->pair;
    if (state->shape != SB_SHAPE_BOX) {
        return (sb_kernel_hit){state->from, round_separation(state, pair).normal, pair->slot};
    }
    sb_vec3 normal = state->swept.is_ray
                         ? sb_ray_normal(pair)
                         : sb_slide_normal(pair, state->from, leading_point(&state->part));
    return (sb_kernel_hit){state->from, normal, pair->slot};
}

static sb_sweep_status first_hit(const sb_search *search, sb_swept_box swept, sb_shape shape,
                                 sb_kernel_hit *hit) {
    bisection state = {.rounds = sb_rounds_begin(search), .swept = swept, .shape = shape};
    sb_sweep_status found = SB_SWEEP_MISS;
    if (collides(&state, 0, 0, swept.is_ray)) {
        found = swept.is_ray ? SB_SWEEP_HIT : SB_SWEEP_OVERLAP;
    } else if (sb_largest(sb_abs(swept.motion)) > 0 && bisect_in_parts(&state)) {
        found = SB_SWEEP_HIT;
    }
    if (found == SB_SWEEP_HIT) {
        *hit = hit_of(&state);
    }
    sb_rounds_end(&state.rounds);
    return found;
}

static sb_sweep_status bisect_sweep(const sb_search *search, const sb_collider *body,
                                    const sb_vec3 *motion, sb_kernel_hit *hit) {
    const sb_swept_box swept = sb_swept_box_of(search->world, sb_collider_box(*body), *motion);
    return first_hit(search, swept, body->shape, hit);
}

static bool bisect_raycast(const sb_search *search, const sb_vec3 *start, const sb_vec3 *motion,
                           sb_kernel_hit *hit) {
    sb_swept_box swept = sb_swept_point(search->world, *start, *motion);
    return first_hit(search, swept, SB_SHAPE_BOX, hit) == SB_SWEEP_HIT;
}

typedef struct visit {
    const sb_bvh *tree;
    const sb_bounds *region;
    sb_visitor *visitor;
    void *context;
} visit;

/// Culls a visit by the triangle's bounds, since a cell can be far larger than the region.
static bool visit_if_near(void *context, sb_slot slot) {
    const visit *to = context;
    sb_triangle triangle = sb_bvh_triangle(to->tree, slot);
    if (sb_bounds_meet(sb_triangle_bounds(&triangle), *to->region)) {
        to->visitor(to->context, slot);
    }
    return true;
}

static void bisect_visit(const sb_search *search, const sb_bounds *region, sb_visitor *visitor,
                         void *context) {
    sb_rounds rounds = sb_rounds_begin(search);
    sb_run_round(&rounds, *region, visit_if_near,
                 &(visit){&search->world->bvh, region, visitor, context});
    sb_rounds_end(&rounds);
}

const sb_kernel sb_kernel_bisect = {.name = "bisect",
                                    .build_tree = sb_halving_tree_build,
                                    .free_tree = sb_halving_tree_free,
                                    .scratch_bytes = sb_rounds_bytes,
                                    .visit = bisect_visit,
                                    .sweep = bisect_sweep,
                                    .round_shapes = SB_ALL_ROUND_SHAPES,
                                    .raycast = bisect_raycast};
