// The public entry points, which check a row against its table of fields. They are compiled with
// the tables, so that the compiler can turn each table into plain comparisons.
#include "core/collide/kernel.h"
#include "core/collide/scratch.h"
#include "core/math/error.h"
#include "core/math/vec.h"
#include "core/mover/crowd.h"
#include "core/mover/move.h"
#include "core/query/run.h"
#include "core/scene/dynamics.h"
#include "core/schema/field.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(sb_mode) == sizeof(unsigned), "a choice is read as an unsigned");

static const char *name_of_shape(sb_shape shape);

static bool fits_round_shape(sb_shape shape, sb_vec3 half_extents, const char *field,
                             const sb_world *world, sb_error *error) {
    const sb_vec3 half = sb_to_core_axes(world, half_extents);
    const char *name = name_of_shape(shape);
    if (half.x != half.z) {
        sb_fail(error, SB_BAD_REQUEST,
                "%s has the horizontal sizes %.12g and %.12g; with the shape %s they must be equal",
                field, half.z, half.x, name);
    } else if (shape == SB_SHAPE_CAPSULE && half.y < half.x) {
        sb_fail(error, SB_BAD_REQUEST,
                "%s has the vertical size %.12g; with the shape capsule it must be at least the "
                "radius, %.12g",
                field, half.y, half.x);
    } else {
        return true;
    }
    return false;
}

static bool kernel_moves(sb_shape shape, const sb_world *world, sb_error *error) {
    const bool moves = world->kernel->round_shapes & 1U << shape;
    if (!moves) {
        sb_fail(error, SB_BAD_REQUEST, "shape is %s, which the kernel %s cannot move",
                name_of_shape(shape), world->kernel->name);
    }
    return moves;
}

static inline bool fits_shape(sb_shape shape, sb_vec3 half_extents, const char *field,
                              const sb_world *world, sb_error *error) {
    return shape == SB_SHAPE_BOX || (kernel_moves(shape, world, error) &&
                                     fits_round_shape(shape, half_extents, field, world, error));
}

/// No kernel has to move one of `bodies`.
static bool body_agrees(const void *row, const sb_world *world, sb_error *error) {
    const sb_body *body = row;
    return body->shape == SB_SHAPE_BOX ||
           fits_round_shape(body->shape, body->half_extents, "half_extents", world, error);
}

/// For the rows that have nothing else to check.
#define SHAPE_AGREES(method)                                                                       \
    static bool method##_agrees(const void *row, const sb_world *world, sb_error *error) {         \
        const sb_##method *it = row;                                                               \
        return fits_shape(it->shape, it->half_extents, "half_extents", world, error);              \
    }
SHAPE_AGREES(sweep)
SHAPE_AGREES(overlap)
SHAPE_AGREES(place)

// No input can give a speed above this, along any axis.
static double top_speed(const sb_move *move) {
    const sb_vec3 velocity = move->velocity;
    double speed = sb_length(velocity);
    for (uint32_t i = 0; i < move->input_count; i++) {
        speed = sb_max(speed, sb_max(sb_length(move->inputs[i].wish), move->inputs[i].jump));
    }
    return speed + move->gravity * move->dt * move->input_count;
}

static sb_status check_motion(const sb_move *move, double limit, sb_error *error) {
    if (move->dt == 0) {
        return sb_fail(error, SB_BAD_REQUEST, "velocity and dt are missing; %s needs them",
                       move->input_count > 0 ? "inputs" : "the mode bounce");
    }
    if (move->mode == SB_MODE_BOUNCE && move->input_count > 0) {
        return sb_fail(error, SB_BAD_REQUEST, "inputs cannot be given with the mode bounce");
    }
    if (move->input_count > 0 && top_speed(move) * move->dt > limit) {
        return sb_fail(error, SB_BAD_REQUEST,
                       "inputs may move it by %.12g in one dt; that must be at most %.12g",
                       top_speed(move) * move->dt, limit);
    }
    return SB_OK;
}

static inline bool bounces_or_replays(const sb_move *move) {
    return move->mode == SB_MODE_BOUNCE || move->input_count > 0;
}

static bool move_agrees(const void *row, const sb_world *world, sb_error *error) {
    const sb_move *move = row;
    double limit = SB_MAX_MOVE_METRES * world->info.units_per_metre;
    double travel = move->dt == 0 ? 0 : sb_largest(sb_abs(move->velocity)) * move->dt;
    if (travel > limit) {
        sb_fail(error, SB_BAD_REQUEST,
                "velocity times dt is %.12g along one axis; it must be at most %.12g", travel,
                limit);
    }
    return travel <= limit &&
           (!bounces_or_replays(move) || check_motion(move, limit, error) == SB_OK) &&
           fits_shape(move->shape, move->half_extents, "half_extents", world, error) &&
           fits_shape(move->shape, move->resize, "resize", world, error);
}

static bool spawn_agrees(const void *row, const sb_world *world, sb_error *error) {
    const sb_spawn *spawn = row;
    for (int axis = 0; axis < 3; axis++) {
        double low = sb_component(spawn->low, axis);
        double high = sb_component(spawn->high, axis);
        if (low > high) {
            sb_fail(error, SB_BAD_REQUEST, "low[%d] is %.12g; it must be at most high[%d], %.12g",
                    axis, low, axis, high);
            return false;
        }
    }
    return fits_shape(spawn->shape, spawn->half_extents, "half_extents", world, error);
}

// Checks all but the `unused` fields of a caller's row.
__attribute__((always_inline)) static inline bool passes(const sb_fields *fields, sb_set unused,
                                                         const void *row, const sb_world *world,
                                                         sb_scratch *scratch) {
    double units_per_metre = sb_frame_of(world)->info.units_per_metre;
    const sb_filter *filter = (const sb_filter *)((const char *)row + fields->filter_offset);
    if (filter->dynamics && filter->dynamics->world != world) {
        sb_fail(&scratch->error, SB_BAD_REQUEST, "filter.dynamics was made for another world");
        return false;
    }
#pragma GCC unroll 64
    for (size_t i = 0; i < fields->count; i++) {
        const sb_field_spec *field = &fields->list[i];
        if (!(unused & SB_BIT(i)) &&
            !sb_member_check(field, row, world, units_per_metre, &scratch->error)) {
            return false;
        }
    }
    return !fields->agree || fields->agree(row, world, &scratch->error);
}

static sb_status status_of(sb_outcome outcome, sb_scratch *scratch) {
    if (outcome == SB_ROW_OUT_OF_MEMORY) {
        return sb_fail(&scratch->error, SB_OUT_OF_MEMORY, "out of memory");
    }
    return outcome == SB_ROW_DONE ? SB_OK : SB_BAD_REQUEST;
}

#include "core/schema/generated/fields.h"

static const char *name_of_shape(sb_shape shape) {
    return shape_names[shape];
}

sb_status sb_world_overlap_hit(const sb_world *world, const sb_overlap *row, sb_scratch *scratch,
                               sb_hit *result) {
    bool overlaps = false;
    *result = (sb_hit){.position = row->position};
    const sb_status status = sb_world_overlap(world, row, scratch, &overlaps);
    return status != SB_OK
               ? status
               : status_of(sb_run_obstacle(world, row, overlaps, scratch, result), scratch);
}

static sb_status list_triggers(sb_outcome outcome, const sb_move_result *found, sb_scratch *scratch,
                               sb_trigger_list *triggers) {
    triggers->count = found->trigger_count;
    triggers->has_more = found->flags & SB_MORE_TRIGGERS;
    memcpy(triggers->items, found->triggers, found->trigger_count * sizeof(sb_trigger));
    return status_of(outcome, scratch);
}

sb_status sb_world_raycast_triggers(const sb_world *world, const sb_ray *row, sb_scratch *scratch,
                                    sb_hit *result, sb_trigger_list *triggers) {
    sb_move_result found;
    *triggers = (sb_trigger_list){0};
    const sb_status status = sb_world_raycast(world, row, scratch, result);
    return status != SB_OK ? status
                           : list_triggers(sb_run_ray_triggers(world, row, result, scratch, &found),
                                           &found, scratch, triggers);
}

sb_status sb_world_overlap_triggers(const sb_world *world, const sb_overlap *row,
                                    sb_scratch *scratch, sb_trigger_list *triggers) {
    sb_move_result found;
    *triggers = (sb_trigger_list){0};
    return passes(&sb_overlap_fields, 0, row, world, scratch)
               ? list_triggers(sb_run_overlap_triggers(world, row, scratch, &found), &found,
                               scratch, triggers)
               : SB_BAD_REQUEST;
}

// The fields from `inputs` to `friction`, which most moves do not read.
#define RARE_FIELDS (SB_BIT(SB_MOVE_FRICTION + 1) - SB_BIT(SB_MOVE_INPUTS))

static bool move_passes(const sb_world *world, const sb_move *move, sb_scratch *scratch) {
    for (sb_set rest = bounces_or_replays(move) ? RARE_FIELDS : 0; rest;) {
        if (!sb_field_check(&move_fields[sb_set_take(&rest)], move, world,
                            world->info.units_per_metre, &scratch->error)) {
            return false;
        }
    }
    if (move->dt == 0) {
        return passes(&sb_move_fields, RARE_FIELDS | SB_BIT(SB_MOVE_VELOCITY) | SB_BIT(SB_MOVE_DT),
                      move, world, scratch);
    }
    if (move->leg_count > 0) {
        sb_fail(&scratch->error, SB_BAD_REQUEST, "legs cannot be given together with dt");
        return false;
    }
    return passes(&sb_move_fields, RARE_FIELDS | move_fields[SB_MOVE_VELOCITY].rivals, move, world,
                  scratch);
}

sb_status sb_world_move(const sb_world *world, const sb_move *row, sb_scratch *scratch,
                        sb_move_result *result) {
    return sb_world_move_batch(world, row, 1, scratch, result);
}

/// Runs the prepass of the first few moves, up to one that is wrong. Returns how many.
static size_t prepass_sound_moves(const sb_world *world, const sb_move *moves, size_t count,
                                  sb_scratch *scratch, sb_prepass *prepasses) {
    size_t sound = 0;
    while (sound < count && sound < SB_PREPASS_ROWS && move_passes(world, &moves[sound], scratch)) {
        sb_prepass_ask(world, &moves[sound], &prepasses[sound]);
        sound++;
    }
    sb_scene_prepass(world, prepasses, sound, true, scratch);
    return sound;
}

static void refuse(const sb_move *move, sb_move_result *result) {
    *result = (sb_move_result){.position = move->position, .flags = SB_INVALID};
}

sb_status sb_world_move_batch(const sb_world *world, const sb_move *moves, size_t count,
                              sb_scratch *scratch, sb_move_result *results) {
    sb_status last_failure = SB_OK;
    sb_prepass prepasses[SB_PREPASS_ROWS];
    for (size_t i = 0, first = 0, end = 0; i < count; i++) {
        if (i >= end) {
            first = i;
            end = i + prepass_sound_moves(world, &moves[i], count - i, scratch, prepasses);
        }
        sb_status status = SB_BAD_REQUEST;
        if (i < end) {
            status = status_of(
                sb_run_move(world, &moves[i], &prepasses[i - first], scratch, &results[i]),
                scratch);
        }
        if (status != SB_OK) {
            refuse(&moves[i], &results[i]);
            last_failure = status;
        }
    }
    return last_failure;
}

static sb_status reserve_colliding(size_t count, sb_scratch *scratch) {
    if (count > SB_MAX_BODIES) {
        return sb_fail(&scratch->error, SB_BAD_REQUEST, "%zu moves are to collide; at most %d can",
                       count, SB_MAX_BODIES);
    }
    const size_t bytes = sb_colliding_bytes(count);
    if (bytes > scratch->colliding_memory_bytes) {
        free(scratch->colliding_memory);
        scratch->colliding_memory = malloc(bytes);
        scratch->colliding_memory_bytes = scratch->colliding_memory ? bytes : 0;
    }
    return status_of(scratch->colliding_memory ? SB_ROW_DONE : SB_ROW_OUT_OF_MEMORY, scratch);
}

sb_status sb_world_move_colliding(const sb_world *world, const sb_move *moves, size_t count,
                                  sb_scratch *scratch, sb_move_result *results) {
    sb_status status = reserve_colliding(count, scratch);
    sb_status last_failure = SB_OK;
    if (status == SB_OK) {
        sb_colliding *crowd =
            sb_colliding_begin(scratch->colliding_memory, world, moves, count, false);
        for (size_t i = 0; i < count; i++) {
            if (!move_passes(world, &moves[i], scratch)) {
                sb_colliding_skip(crowd, i);
                refuse(&moves[i], &results[i]);
                last_failure = SB_BAD_REQUEST;
            }
        }
        const sb_crowd_sink sink = {results};
        for (sb_stage stage; status == SB_OK && sb_colliding_next_stage(crowd, scratch, &stage);) {
            status = status_of(
                sb_colliding_run(crowd, &stage.next, stage.end, UINT64_MAX, scratch, &sink),
                scratch);
        }
    }
    for (size_t i = 0; status != SB_OK && i < count; i++) {
        refuse(&moves[i], &results[i]);
    }
    return status != SB_OK ? status : last_failure;
}
