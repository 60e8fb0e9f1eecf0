#include "cli/explain/measure.h"

#include "core/collide/kernel.h"
#include "core/collide/round.h"
#include "core/mover/move.h"
#include "core/mover/step.h"
#include "core/query/depenetrate.h"

// Each measure may take a few milliseconds, since a trace has many.
#define MEASURE_WORK (SB_WORK_BUDGET / 2)

// To find the lowest top of a ledge, the step limit is raised by this much at a time, or by this
// share if that is more.
#define LIMIT_STEP_METRES 0.05
#define LIMIT_STEP_SHARE 0.1

// A way out is looked for this many times as far as max_push or the box's longest side.
#define WAY_OUT_FACTOR 4

/// A mover as it was at the event. The move itself has already reserved the scratch's memory.
static sb_mover mover_at(const sb_traced_move *traced, const sb_recorded_event *event,
                         uint64_t work) {
    const sb_move *move = traced->move;
    sb_mover mover = {.budget_end = traced->scratch->work + work,
                      .body = sb_collider_at(event->collider, sb_splat(0)),
                      .walks = true,
                      .step_height = move->step_height,
                      .floor_cosine = sb_floor_cosine(move->max_slope),
                      .metre = traced->world->info.units_per_metre};
    sb_scene_begin(&mover.scene, traced->world, traced->scratch, &move->filter, event->start);
    mover.scene.search.work_end = mover.budget_end;
    mover.scene.margin = event->margin;
    mover.scene.bodies.reach = event->body_rules.reach;
    mover.scene.bodies.start = event->body_rules.start;
    return mover;
}

sb_ledge sb_measure_ledge(const sb_traced_move *traced, const sb_recorded_event *refusal) {
    const sb_mover mover = mover_at(traced, refusal, MEASURE_WORK);
    const double highest = refusal->limit + SB_LEDGE_SEARCH_METRES * mover.metre;
    const double least = sb_skins(&mover, 1); // Lower than this is the floor itself.
    sb_step step = {0};
    double limit = 0;
    while (step.lift < least && limit < highest && !sb_out_of_work(&mover)) {
        limit += sb_max(LIMIT_STEP_METRES * mover.metre, LIMIT_STEP_SHARE * limit);
        sb_plan_step(&mover, refusal->collider.centre, refusal->motion, limit, &refusal->hit,
                     &step);
    }
    return sb_out_of_work(&mover) ? (sb_ledge){0, true}
                                  : (sb_ledge){step.lift < least ? 0 : step.lift, false};
}

/// Just past the point of contact, however far short of it the box stopped.
static sb_vec3 over_the_edge(const sb_mover *mover, const sb_recorded_event *refusal) {
    return sb_scale(sb_normalise(refusal->motion),
                    sb_skins(mover, SB_MAX_BACK_OFF_SKINS + SB_NEAR_SKINS));
}

sb_sweep_hit sb_measure_headroom(const sb_traced_move *traced, const sb_recorded_event *refusal,
                                 double lift) {
    const sb_mover mover = mover_at(traced, refusal, SB_WORK_BUDGET);
    sb_collider box = refusal->collider;
    sb_sweep_hit hit = sb_mover_sweep(&mover, box, sb_scale(SB_UP, lift));
    box.centre.y += lift;
    return hit.blocked ? hit : sb_mover_sweep(&mover, box, over_the_edge(&mover, refusal));
}

double sb_measure_gap(const sb_traced_move *traced, const sb_recorded_event *refusal) {
    const sb_mover mover = mover_at(traced, refusal, SB_WORK_BUDGET);
    const double height = sb_min(refusal->limit, mover.body.half.y);
    // It has a thickness whatever the margin.
    sb_collider sole = sb_collider_footprint(refusal->collider, mover.scene.skin / 4);
    sole.centre.y += height - mover.body.half.y;
    sole.centre.y += sole.half.y;
    sole.centre = sb_add(sole.centre, over_the_edge(&mover, refusal));
    const double rise = 2 * mover.body.half.y - height;
    sb_sweep_hit above = sb_mover_sweep(&mover, sole, sb_scale(SB_UP, rise));
    bool is_open =
        above.blocked && !above.inside &&
        !sb_mover_sweep(&mover, sole, sb_scale(over_the_edge(&mover, refusal), -1)).blocked;
    return is_open ? height + rise * above.fraction + sb_skins(&mover, 2) : 0;
}

typedef struct overlap_search {
    const sb_search *search;
    sb_collider body;
    sb_overlapped found;
} overlap_search;

static bool overlaps(sb_collider body, sb_triangle triangle) {
    if (body.shape != SB_SHAPE_BOX) {
        return sb_round_separation(&body, &triangle).gap <= 0;
    }
    for (int i = 0; i < 3; i++) {
        triangle.corners[i] = sb_sub(triangle.corners[i], body.centre);
    }
    for (int i = 0; i < SB_AXIS_COUNT; i++) {
        sb_vec3 axis = sb_separating_axis(&triangle, i);
        double nearer = sb_min(sb_triangle_reach(&triangle, axis),
                               sb_triangle_reach(&triangle, sb_scale(axis, -1)));
        if (nearer < -sb_box_reach(body.half, axis)) {
            return false;
        }
    }
    return true;
}

static void consider_overlap(void *context, sb_hit_id id) {
    overlap_search *it = context;
    const sb_world *world = it->search->world;
    if (!overlaps(it->body, sb_search_triangle(it->search, id))) {
        return;
    }
    const sb_met met = sb_met_by(world, id);
    for (size_t i = 0; i < it->found.count; i++) {
        if (sb_is_same_object(world, met, it->found.objects[i])) {
            return;
        }
    }
    it->found.has_more = it->found.count == SB_MAX_OVERLAPPED;
    if (!it->found.has_more) {
        it->found.objects[it->found.count++] = met;
    }
}

sb_overlapped sb_measure_overlaps(const sb_traced_move *traced, const sb_recorded_event *event) {
    sb_mover mover = mover_at(traced, event, SB_WORK_BUDGET);
    sb_scene_drop_margin(&mover.scene);
    overlap_search it = {&mover.scene.search, sb_scene_grown(&mover.scene, event->collider)};
    const sb_bounds region = sb_box_bounds(sb_collider_box(it.body));
    traced->world->kernel->visit(it.search, &region, consider_overlap, &it);
    return it.found;
}

bool sb_measure_way_out(const sb_traced_move *traced, const sb_recorded_event *stuck,
                        sb_vec3 *shift) {
    sb_mover mover = mover_at(traced, stuck, SB_WORK_BUDGET);
    mover.scene.margin = mover.scene.skin / 2;
    double reach = WAY_OUT_FACTOR * sb_max(stuck->limit, 2 * sb_largest(mover.body.half));
    sb_depenetration room = sb_depenetrate(&mover.scene, mover.body, reach);
    *shift = room.shift;
    return room.found && !sb_out_of_work(&mover);
}
