// What a row can ask beyond one plain move: a ride, a new size, legs or inputs, and triggers.
#include <string.h>

#include "core/mover/move.h"
#include "core/mover/mover.h"
#include "core/mover/ride.h"
#include "core/query/depenetrate.h"
#include "core/scene/triggers.h"

// These describe where the last leg ended. The other flags are those of any leg.
#define END_FLAGS SB_GROUNDED

/// What all the parts of a row share.
typedef struct allowance {
    uint64_t budget_end;
    const sb_prepass *prepass; ///< NULL unless it is that of the row's one move.
} allowance;

static sb_climb climb_of(const sb_move *move) {
    const double cosine = sb_floor_cosine(move->max_slope);
    return (sb_climb){move->mode == SB_MODE_WALK ? move->step_height : 0,
                      sqrt(sb_max(1 - cosine * cosine, 0)) / cosine};
}

/// Gives the row its new size, with the anchored end where it was, if the body then fits. Only a
/// body that gets wider is shifted to make it fit.
static sb_outcome resize(const sb_world *world, sb_move *move, uint64_t budget_end,
                         sb_scratch *scratch, bool *granted) {
    const sb_vec3 old = sb_to_core_axes(world, move->half_extents);
    const sb_vec3 half = sb_to_core_axes(world, move->resize);
    const sb_vec3 shared = sb_lowest(old, half);
    const double away = move->anchor == SB_ANCHOR_FEET ? 1 : -1; // From the anchored end.
    sb_scene scene;
    const double lift = sb_origin_lift(move->origin, old) + away * (shared.y - old.y);
    if (!sb_scene_begin(&scene, world, scratch, &move->filter,
                        sb_local_position(world, move->position, lift))) {
        return SB_ROW_OUT_OF_MEMORY;
    }
    scene.search.work_end = budget_end;
    sb_scene_drop_margin(&scene);
    if (sb_scene_has_bodies(&scene)) {
        const sb_collider before =
            sb_collider_at(SB_ROW_COLLIDER(world, move), sb_vec(0, away * (old.y - shared.y), 0));
        const sb_bounds region = sb_box_bounds((sb_box){scene.start, sb_highest(old, half)});
        sb_scene_begin_move(&scene, before, sb_resize_reach(half, scene.skin), &region);
    }
    const sb_collider kept = sb_collider_sized(SB_ROW_COLLIDER(world, move), shared);
    const sb_collider resized =
        sb_collider_at(sb_collider_sized(kept, half), sb_vec(0, away * (half.y - shared.y), 0));
    sb_vec3 shift = {0, away * (half.y - old.y) - sb_origin_lift(move->origin, sb_sub(half, old)),
                     0};
    *granted = !sb_scene_overlaps(&scene, resized) ||
               ((half.x > old.x || half.z > old.z) &&
                sb_widen(&scene, kept, sb_vec(half.x, shared.y, half.z), climb_of(move), &shift) &&
                !sb_scene_overlaps(&scene, resized));
    if (*granted) {
        move->position = sb_add(move->position, sb_to_world_axes(world, shift));
        move->half_extents = move->resize;
    }
    return SB_ROW_DONE;
}

/// As within one move: each plane once, the last ones kept, each as it was first touched.
static void merge_contact(sb_move_result *total, sb_contact contact, double skin) {
    int kept = 0;
    for (int i = 0; i < total->contact_count; i++) {
        const sb_contact *old = &total->contacts[i];
        if (old->kind == contact.kind && sb_dot(old->normal, contact.normal) >= SB_SAME_NORMAL &&
            fabs(old->distance - contact.distance) < skin / 2) {
            contact.fraction = old->fraction;
            contact.speed = sb_max(contact.speed, old->speed);
        } else {
            total->contacts[kept++] = *old;
        }
    }
    if (kept == SB_MAX_CONTACTS) {
        memmove(total->contacts, total->contacts + 1, (size_t)--kept * sizeof contact);
    }
    total->contacts[kept] = contact;
    total->contact_count = (uint8_t)(kept + 1);
}

static void add_leg(sb_move_result *total, const sb_move_result *leg, uint32_t legs, double skin) {
    for (int i = 0; i < leg->contact_count; i++) {
        sb_contact contact = leg->contacts[i];
        contact.fraction = (total->leg_count + contact.fraction) / legs;
        merge_contact(total, contact, skin);
    }
    total->position = leg->position;
    total->velocity = leg->velocity;
    total->stepped += leg->stepped;
    total->flags = (total->flags & (uint16_t)~END_FLAGS) | leg->flags;
    total->ground = leg->flags & SB_GROUNDED ? (uint8_t)(total->contact_count - 1) : 0;
    total->legs[total->leg_count++] = (sb_leg_end){leg->position, leg->flags};
}

static bool has_inputs(const sb_move *move) {
    return move->inputs && move->dt > 0 && move->mode != SB_MODE_BOUNCE;
}

static uint32_t count_legs(const sb_move *move) {
    return has_inputs(move) ? move->input_count : move->leg_count;
}

/// Ends the legs that are left where the body is, with `flags` as the reason.
static sb_outcome stop(const sb_move *move, uint16_t flags, sb_move_result *total) {
    total->flags |= flags;
    while (total->leg_count < count_legs(move)) {
        total->legs[total->leg_count++] =
            (sb_leg_end){total->position, (total->flags & END_FLAGS) | flags};
    }
    return SB_ROW_DONE;
}

static sb_outcome move_once(const sb_world *world, const sb_move *move, allowance row,
                            sb_scratch *scratch, sb_move_result *result) {
    return sb_move_once(world, move, row.prepass, row.budget_end, scratch, result);
}

static bool rises(const sb_world *world, const sb_move *move) {
    return sb_to_core_axes(world, move->velocity).y > 0;
}

/// Looks underfoot by a move of no length, which is no part of the route. What the last leg found
/// will not do, since a call that began here would not know it.
static sb_outcome look_underfoot(const sb_world *world, sb_move move, allowance row,
                                 sb_scratch *scratch, sb_move_result *result) {
    const sb_trace *trace = scratch->trace;
    scratch->trace = NULL;
    move.velocity = sb_splat(0);
    const sb_outcome outcome = move_once(world, &move, row, scratch, result);
    scratch->trace = trace;
    return outcome;
}

/// The velocity after one input's steering, and its jump or else gravity.
static sb_vec3 steer(const sb_world *world, const sb_move *move, sb_input input, bool stands) {
    const sb_vec3 velocity = sb_to_core_axes(world, move->velocity);
    const sb_vec3 wish = sb_to_core_axes(world, input.wish);
    const sb_vec3 change = sb_flat(sb_sub(wish, velocity));
    const double wanted = sb_length(change);
    const double most = move->dt * (stands ? move->ground_acceleration : move->air_acceleration);
    sb_vec3 steered = wanted > most ? sb_along(velocity, change, most / wanted) : wish;
    steered.y = stands && input.jump > 0 ? input.jump : velocity.y - move->gravity * move->dt;
    return sb_to_world_axes(world, steered);
}

/// Makes a leg or an input as the row of its own that `leg` is.
static sb_outcome move_leg(const sb_world *world, sb_move leg, uint32_t index, allowance row,
                           sb_scratch *scratch, sb_move_result *moved) {
    if (!has_inputs(&leg)) {
        leg.delta = leg.legs[index];
        return move_once(world, &leg, row, scratch, moved);
    }
    moved->flags = 0;
    const sb_outcome outcome =
        rises(world, &leg) ? SB_ROW_DONE : look_underfoot(world, leg, row, scratch, moved);
    leg.velocity = steer(world, &leg, leg.inputs[index], moved->flags & SB_GROUNDED);
    return outcome == SB_ROW_DONE ? move_once(world, &leg, row, scratch, moved) : outcome;
}

/// Each leg gives the bits that it would as a row of its own, until the row's budget is used up.
static sb_outcome move_legs(const sb_world *world, const sb_move *move, allowance row,
                            sb_scratch *scratch, sb_move_result *total) {
    sb_move leg = *move;
    sb_move_result moved;
    sb_begin_result(move, total);
    for (uint32_t i = 0; i < count_legs(move); i++) {
        if (scratch->work > row.budget_end) {
            return stop(move, SB_CUT_SHORT, total);
        }
        const sb_outcome outcome = move_leg(world, leg, i, row, scratch, &moved);
        if (outcome != SB_ROW_DONE) {
            return outcome;
        }
        add_leg(total, &moved, count_legs(move), sb_frame_of(world)->info.skin);
        leg.position = moved.position;
        leg.velocity = moved.velocity;
    }
    return SB_ROW_DONE;
}

/// With no input no time passes for the body, which only learns what it stands on.
static sb_outcome wait_for_input(const sb_world *world, const sb_move *move, allowance row,
                                 sb_scratch *scratch, sb_move_result *result) {
    const sb_outcome outcome = look_underfoot(world, *move, row, scratch, result);
    if (outcome == SB_ROW_DONE) {
        if (rises(world, move) || (result->flags & (SB_PUSHED | SB_STUCK))) {
            sb_begin_result(move, result);
        }
        result->position = move->position;
        result->velocity = move->velocity;
    }
    return outcome;
}

static sb_outcome move_all(const sb_world *world, const sb_move *move, const sb_ride *ride,
                           allowance row, sb_scratch *scratch, sb_move_result *result) {
    const uint16_t ended = ride->flags & (SB_CRUSHED | SB_CUT_SHORT);
    if (ended) {
        sb_begin_result(move, result);
        return stop(move, ended, result);
    }
    return count_legs(move) > 0 ? move_legs(world, move, row, scratch, result)
           : has_inputs(move)   ? wait_for_input(world, move, row, scratch, result)
                                : move_once(world, move, row, scratch, result);
}

static bool is_watched(const sb_world *world, const sb_move *move) {
    return move->triggers && sb_world_has_triggers(world);
}

/// Follows the mover's trace, so that the mover knows nothing of triggers.
typedef struct trigger_watch {
    sb_trigger_set set;
    size_t count_before_stride;
    const sb_trace *outer; ///< The hook that was there before, which still gets every event.
} trigger_watch;

static void on_event(void *context, const sb_event *event) {
    trigger_watch *watch = context;
    if (event->kind == SB_EVENT_STRIDE) {
        watch->count_before_stride = watch->set.count;
    } else if (event->kind == SB_EVENT_RETRY) {
        watch->set.count = watch->count_before_stride;
    } else if (event->kind == SB_EVENT_TRAVEL || event->kind == SB_EVENT_PUSHED) {
        const sb_vec3 centre = sb_add(event->scene->start, event->collider.centre);
        sb_triggers_follow(&watch->set, sb_collider_at(event->collider, centre), event->motion);
    }
    if (watch->outer) {
        watch->outer->on_event(watch->outer->context, event);
    }
}

static sb_collider body_at(const sb_world *world, const sb_move *move, sb_vec3 position) {
    const sb_collider body = SB_ROW_COLLIDER(world, move);
    return sb_collider_at(
        body, sb_local_position(world, position, sb_origin_lift(move->origin, body.half)));
}

/// A ride keeps no route, since it may have been taken on another thread. One that is not straight
/// is taken again.
static sb_outcome watch_ride(const sb_world *world, sb_move rider, const sb_ride *ride,
                             uint64_t budget_end, sb_scratch *scratch, trigger_watch *watch) {
    if (ride->is_straight) {
        sb_triggers_follow(&watch->set, body_at(world, &rider, rider.position),
                           sb_to_core_axes(world, ride->carried));
        return SB_ROW_DONE;
    }
    sb_ride again;
    rider.filter = *ride->filter;
    return sb_run_ride(world, &rider, budget_end, scratch, &again);
}

/// `rider` is the row as it came, and `move` what the ride and the resize have made of it.
static sb_outcome move_watched(const sb_world *world, const sb_move *rider, const sb_move *move,
                               const sb_ride *ride, allowance row, sb_scratch *scratch,
                               sb_move_result *result) {
    const sb_trace *outer = scratch->trace;
    const bool rode = !sb_is_zero(ride->carried);
    const sb_move *first = rode ? rider : move;
    trigger_watch watch;
    watch.count_before_stride = 0;
    watch.outer = NULL;
    result->position = move->position;
    result->flags = 0;
    sb_triggers_begin(&watch.set, world, &move->filter, scratch,
                      row.budget_end + sb_work_reserve(scratch),
                      body_at(world, first, first->position));
    scratch->trace = &(sb_trace){on_event, &watch};
    sb_outcome outcome =
        rode ? watch_ride(world, *rider, ride, row.budget_end, scratch, &watch) : SB_ROW_DONE;
    watch.outer = outer;
    if (outcome == SB_ROW_DONE) {
        outcome = move_all(world, move, ride, row, scratch, result);
    }
    scratch->trace = outer;
    sb_triggers_end(&watch.set, body_at(world, move, result->position), result);
    return outcome;
}

static bool has_parts(const sb_world *world, const sb_move *move) {
    return move->resize.x > 0 || move->leg_count > 0 || move->inputs || is_watched(world, move);
}

static void add_ride(const sb_ride *ride, sb_move_result *result) {
    result->flags |= ride->flags;
    result->carried = ride->carried;
    result->carrier = ride->carrier;
    result->crusher = ride->crusher;
}

/// All of a row that follows its ride.
static sb_outcome finish_row(const sb_world *world, const sb_move *rider, const sb_ride *ride,
                             allowance row, sb_scratch *scratch, sb_move_result *result) {
    sb_move move = *rider;
    move.position = ride->position;
    row.prepass = move.resize.x > 0 || move.leg_count > 0 || has_inputs(&move) ? NULL : row.prepass;
    bool granted = false;
    sb_outcome outcome =
        move.resize.x > 0 ? resize(world, &move, row.budget_end, scratch, &granted) : SB_ROW_DONE;
    if (outcome == SB_ROW_DONE) {
        outcome = is_watched(world, &move)
                      ? move_watched(world, rider, &move, ride, row, scratch, result)
                      : move_all(world, &move, ride, row, scratch, result);
    }
    if (outcome == SB_ROW_DONE) {
        result->flags |= granted ? SB_RESIZED : 0;
        add_ride(ride, result);
        outcome = sb_end_move(scratch, row.budget_end, &result->flags);
    }
    return outcome;
}

sb_outcome sb_run_move_after(const sb_world *world, const sb_move *move, const sb_ride *ride,
                             const sb_prepass *prepass, sb_scratch *scratch,
                             sb_move_result *result) {
    const uint64_t left = ride->work < scratch->work_budget ? scratch->work_budget - ride->work : 0;
    const allowance row = {scratch->work + left, prepass};
    return finish_row(world, move, ride, row, scratch, result);
}

__attribute__((noinline)) static sb_outcome
move_in_parts(const sb_world *world, const sb_move *move, bool rides, const sb_prepass *prepass,
              sb_scratch *scratch, sb_move_result *result) {
    allowance row = {scratch->work + scratch->work_budget};
    sb_ride ride = sb_no_ride(move);
    const sb_outcome outcome =
        rides ? sb_run_ride(world, move, row.budget_end, scratch, &ride) : SB_ROW_DONE;
    if (outcome != SB_ROW_DONE) {
        return outcome;
    }
    row.prepass = sb_is_zero(sb_sub(ride.position, move->position)) ? prepass : NULL;
    return finish_row(world, move, &ride, row, scratch, result);
}

sb_outcome sb_run_move(const sb_world *world, const sb_move *move, const sb_prepass *prepass,
                       sb_scratch *scratch, sb_move_result *result) {
    const bool rides = move->filter.dynamics && sb_may_ride(world, move, scratch);
    return rides || has_parts(world, move)
               ? move_in_parts(world, move, rides, prepass, scratch, result)
               : sb_move_once(world, move, prepass, scratch->work + scratch->work_budget, scratch,
                              result);
}
