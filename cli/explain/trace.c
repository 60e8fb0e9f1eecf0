#include "cli/explain/trace.h"

#include "core/mover/mover.h"
#include "core/world/world.h"

// The events that are kept from each end of a long trace: a few screens, or what a pager can take.
#define KEPT_EVENTS 50
#define KEPT_EVENTS_IF_FULL 5000

typedef struct recorder {
    sb_move_trace *trace;
    const sb_world *world;
    size_t leg;
    sb_recorded_event sweep; ///< The latest.

    // A stride's events are held back until it is known that the mover will not undo it.
    bool in_stride;
    sb_buffer stride, last_stride;
    size_t path_before_stride;
} recorder;

static size_t count_of(const sb_buffer *events) {
    return events->size / sizeof(sb_recorded_event);
}

static sb_recorded_event *last_of(const sb_buffer *events) {
    return events->size ? (sb_recorded_event *)(events->data + events->size) - 1 : NULL;
}

/// Drops the middle of the trace, once that is more than `slack` times what is kept of each end.
static void trim(sb_move_trace *trace, size_t slack) {
    size_t kept = trace->is_full ? KEPT_EVENTS_IF_FULL : KEPT_EVENTS;
    size_t count = count_of(&trace->events);
    if (count > (2 + slack) * kept) {
        sb_recorded_event *events = (sb_recorded_event *)trace->events.data;
        memmove(events + kept, events + count - kept, kept * sizeof *events);
        trace->events.size = 2 * kept * sizeof *events;
        trace->gap_at = kept;
        trace->left_out += count - 2 * kept;
    }
}

sb_met sb_met_by(const sb_world *world, sb_hit_id id) {
    const sb_scene scene = {.search.world = world};
    return (sb_met){sb_hit_triangle(&scene, id), sb_hit_other(id)};
}

bool sb_is_same_object(const sb_world *world, sb_met a, sb_met b) {
    return a.other.kind == b.other.kind && a.other.index == b.other.index &&
           (a.triangle == SB_NO_TRIANGLE ||
            strcmp(sb_world_surface(world, a.triangle).object,
                   sb_world_surface(world, b.triangle).object) == 0);
}

static bool are_alike(const sb_world *world, const sb_recorded_event *a,
                      const sb_recorded_event *b) {
    if (a->kind != b->kind || a->hit.blocked != b->hit.blocked || a->hit.inside != b->hit.inside) {
        return false;
    }
    return !a->hit.blocked || a->hit.inside ||
           (sb_dot(a->hit.normal, b->hit.normal) >= SB_SAME_NORMAL &&
            sb_is_same_object(world, sb_met_by(world, a->hit.id), sb_met_by(world, b->hit.id)));
}

static bool repeats_last_stride(const recorder *it) {
    bool is_same = it->stride.size > 0 && it->stride.size == it->last_stride.size;
    for (size_t i = 0; is_same && i < count_of(&it->stride); i++) {
        is_same = are_alike(it->world, (const sb_recorded_event *)it->stride.data + i,
                            (const sb_recorded_event *)it->last_stride.data + i);
    }
    return is_same;
}

static void fold_stride(recorder *it) {
    sb_buffer *events = &it->trace->events;
    const sb_buffer *path = &it->trace->path;
    sb_recorded_event fold = *last_of(&it->stride);
    fold.collider.centre = sb_sub(((const sb_vec3 *)(path->data + path->size))[-1], fold.start);
    fold.repeated_lines = count_of(&it->stride);
    fold.repeats = last_of(events)->repeats + 1;
    events->size -= fold.repeats > 1 ? sizeof fold : 0;
    sb_buffer_append(events, &fold, sizeof fold);
}

static void end_stride(recorder *it) {
    if (repeats_last_stride(it)) {
        fold_stride(it);
    } else {
        sb_buffer_append(&it->trace->events, it->stride.data, it->stride.size);
        it->last_stride.size = 0;
        sb_buffer_append(&it->last_stride, it->stride.data, it->stride.size);
    }
    it->stride.size = 0;
    it->in_stride = false;
}

static void record(recorder *it, const sb_recorded_event *event) {
    sb_buffer *events = it->in_stride ? &it->stride : &it->trace->events;
    // In the air a step is planned first, and refused after.
    if (event->kind == SB_EVENT_STEP_NO_GROUND && !it->trace->is_full) {
        for (sb_recorded_event *last; (last = last_of(events)) && last->kind != SB_EVENT_TRAVEL;) {
            events->size -= sizeof *last;
        }
    }
    sb_buffer_append(events, event, sizeof *event);
    it->last_stride.size = it->in_stride ? it->last_stride.size : 0;
}

// Vertical travel within a stride is left out: a step or a snap has an event of its own.
static bool is_worth_recording(const recorder *it, const sb_recorded_event *travel) {
    sb_vec3 swept = it->in_stride ? sb_flat(travel->swept) : travel->swept;
    return sb_length(swept) > (travel->hit.blocked ? 0 : it->world->info.skin);
}

static void record_briefly(recorder *it, const sb_recorded_event *event) {
    switch (event->kind) {
    case SB_EVENT_SWEEP: // Those that move the box are recorded with their piece of the route.
        return;
    case SB_EVENT_SUBSTEP:
        end_stride(it);
        return;
    case SB_EVENT_RETRY:
        it->stride.size = 0;
        it->in_stride = false;
        return;
    case SB_EVENT_STRIDE:
        if (it->in_stride) {
            end_stride(it);
        }
        it->in_stride = true;
        return;
    case SB_EVENT_TRAVEL:
        if (!is_worth_recording(it, event)) {
            return;
        }
        break;
    case SB_EVENT_BEGIN:
    case SB_EVENT_CARRY:
    case SB_EVENT_SHOVE:
    case SB_EVENT_CRUSHED:
    case SB_EVENT_TAKE_OFF:
    case SB_EVENT_CUT_SHORT:
        end_stride(it);
        break;
    default:
        break;
    }
    record(it, event);
}

static void extend_path(recorder *it, const sb_recorded_event *event) {
    sb_buffer *path = &it->trace->path;
    bool moves = event->kind == SB_EVENT_TRAVEL || event->kind == SB_EVENT_PUSHED;
    bool begins = event->kind == SB_EVENT_BEGIN || event->kind == SB_EVENT_RIDE;
    if (event->kind == SB_EVENT_STRIDE) {
        it->path_before_stride = path->size;
    } else if (event->kind == SB_EVENT_RETRY) {
        path->size = it->path_before_stride;
    } else if (moves ? !sb_is_zero(event->motion) : begins && !path->size) {
        sb_vec3 point = sb_along(sb_event_centre(event), event->motion, moves);
        sb_buffer_append(path, &point, sizeof point);
    }
}

static bool is_outcome_of(const sb_recorded_event *travel, const sb_recorded_event *sweep) {
    return sb_is_zero(sb_sub(travel->collider.centre, sweep->collider.centre)) &&
           sb_is_zero(sb_sub(travel->motion, sb_scale(sweep->motion, sweep->value)));
}

// The mover leaves the parts of a hit unset that do not apply.
static sb_sweep_hit copy_of(const sb_sweep_hit *hit) {
    if (!hit || hit->inside) {
        return (sb_sweep_hit){.blocked = hit != NULL, .inside = hit != NULL};
    }
    return *hit;
}

// The scene points into the mover's stack, where a colliding or riding row has a view of its own.
static void keep_view(const sb_scene *scene, sb_recorded_event *event) {
    event->dynamics.world = scene->search.world;
    if (scene->search.poses) {
        event->dynamics.poses = *scene->search.poses;
    }
    if (sb_scene_has_bodies(scene)) {
        event->dynamics.bodies = scene->bodies.filter->dynamics->bodies;
        event->body_rules = (sb_body_rules){NULL, scene->bodies.reach, scene->bodies.start};
    }
}

static void on_event(void *context, const sb_event *heard) {
    recorder *it = context;
    it->leg += heard->kind == SB_EVENT_BEGIN;
    sb_recorded_event event = {heard->kind,     heard->scene->start, heard->scene->margin,
                               heard->collider, heard->motion,       copy_of(heard->hit),
                               heard->value,    heard->limit,        .leg = it->leg};
    keep_view(heard->scene, &event);
    if (event.kind == SB_EVENT_SWEEP) {
        it->sweep = event;
    } else if (event.kind == SB_EVENT_TRAVEL && is_outcome_of(&event, &it->sweep)) {
        event.swept = it->sweep.motion;
        event.hit = it->sweep.hit;
    }
    extend_path(it, &event);
    if (!it->trace->events.failed && !it->trace->path.failed) {
        (it->trace->is_full ? record : record_briefly)(it, &event);
        trim(it->trace, 1);
    }
}

bool sb_move_trace_record(sb_move_trace *trace, const sb_world *world, sb_scratch *scratch,
                          sb_outcome (*run)(void *context, sb_scratch *scratch), void *context) {
    recorder it = {.trace = trace, .world = world};
    scratch->trace = &(sb_trace){on_event, &it};
    sb_outcome outcome = run(context, scratch);
    scratch->trace = NULL;
    end_stride(&it);
    trim(trace, 0);
    bool failed = it.stride.failed || trace->events.failed || trace->path.failed;
    sb_buffer_free(&it.stride);
    sb_buffer_free(&it.last_stride);
    return outcome == SB_ROW_DONE && !failed;
}

void sb_move_trace_free(sb_move_trace *trace) {
    sb_buffer_free(&trace->events);
    sb_buffer_free(&trace->path);
}
