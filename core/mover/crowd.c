// The first stage takes each row's ride, places its body and bounds its reach. For threads, the
// rows are then sorted into waves: a row's wave is the one after that of every earlier row whose
// reach meets its own. A wide wave is a parallel stage, whose moves show only once it is over, and
// a run of narrow ones is a serial stage.
#include "core/mover/crowd.h"

#include <assert.h>
#include <string.h>

#include "core/mover/move.h"
#include "core/mover/ride.h"
#include "core/mover/waves.h"
#include "core/scene/dynamics.h"

// Handing a narrower wave to several threads would take longer than running it.
#define MIN_PARALLEL_ROWS 128

// Rows that go far spoil the tree. It is built again once searches have cost this much a row.
#define STALE_TREE_WORK 32

// What it costs to place a row's body, to plan its turn, or to record its move.
#define WORK_PER_CHORE 3

_Static_assert(SB_PREPASS_ROWS <= SB_MAX_PREFETCHES, "rows that share a prepass share a prefetch");

typedef enum phase { BEGUN, PLACING, MOVING } phase;

struct sb_colliding {
    const sb_world *world;
    const sb_move *moves;
    size_t count;
    bool for_threads;
    bool *is_skipped, *has_ridden;
    sb_ride *rides;

    phase phase;
    sb_stage stage;
    sb_body_tree rows;
    uint64_t search_work; ///< In serial stages, since the tree was built.

    // For threads.
    sb_waves waves;
    size_t next_wave;
    sb_collider *ends; ///< By turn, in a parallel stage.
};

size_t sb_colliding_bytes(size_t count) {
    return sizeof(sb_colliding) + sb_body_tree_bytes(count) + sb_waves_bytes(count) +
           count * (sizeof(sb_collider) + sizeof(sb_ride) + 2 * sizeof(bool));
}

sb_colliding *sb_colliding_begin(void *memory, const sb_world *world, const sb_move *moves,
                                 size_t count, bool for_threads) {
    sb_colliding *crowd = memory;
    *crowd = (sb_colliding){world, moves, count, for_threads};
    char *next = (char *)(crowd + 1);
    crowd->rows = sb_body_tree_in(next, count);
    next += sb_body_tree_bytes(count);
    crowd->ends = (sb_collider *)next;
    next += count * sizeof(sb_collider);
    crowd->rides = (sb_ride *)next;
    next += count * sizeof(sb_ride);
    crowd->waves = sb_waves_in(next, count);
    crowd->is_skipped = memset(next + sb_waves_bytes(count), 0, count);
    crowd->has_ridden = crowd->is_skipped + count;
    return crowd;
}

const sb_body_tree *sb_colliding_rows(const sb_colliding *crowd) {
    return &crowd->rows;
}

void sb_colliding_skip(sb_colliding *crowd, size_t row) {
    crowd->is_skipped[row] = true;
}

static sb_placed_body body_at(const sb_world *world, const sb_move *move, sb_vec3 position,
                              sb_vec3 half_extents) {
    return sb_place_body(
        world, &(sb_body){position, half_extents, move->shape, move->origin, move->layers});
}

// The first stage

/// The longest way that a row asks for, summed over its legs.
static double route_length(const sb_move *move) {
    double length = 0;
    for (uint32_t i = 0; i < move->leg_count; i++) {
        length += sb_length(move->legs[i]);
    }
    double speed = sb_length(move->velocity);
    const double steering = sb_max(move->ground_acceleration, move->air_acceleration) * move->dt;
    for (uint32_t i = 0; move->inputs && i < move->input_count; i++) {
        const sb_input *input = &move->inputs[i];
        speed += sb_min(steering, sb_length(input->wish)) + fabs(move->gravity) * move->dt;
        speed = sqrt(speed * speed + input->jump * input->jump);
        length += speed * move->dt;
    }
    return sb_max(length, move->dt > 0 ? speed * move->dt : sb_length(move->delta));
}

/// Bounds all that a row can touch or look at. Few rows start inside the level, and a push goes
/// far, so it pays to find out which do.
static sb_outcome bound_reach(const sb_world *world, const sb_move *move, sb_collider body,
                              sb_scratch *scratch, sb_area *area) {
    sb_scene scene;
    if (!sb_scene_begin(&scene, world, scratch, &move->filter, body.centre)) {
        return SB_ROW_OUT_OF_MEMORY;
    }
    sb_scene_drop_margin(&scene);
    sb_scene_drop_bodies(&scene);
    const uint32_t legs = 1 + move->leg_count + move->input_count;
    double reach = sb_move_reach(route_length(move), legs, scene.skin);
    const bool resizes = move->resize.x > 0;
    const sb_vec3 half = sb_highest(body.half, sb_to_core_axes(world, move->resize));
    if (resizes || sb_scene_overlaps(&scene, sb_collider_at(body, sb_splat(0)))) {
        reach += move->max_push == SB_AUTO ? 2 * sb_largest(half) : move->max_push;
        reach += resizes ? sb_resize_reach(half, scene.skin) : 0;
    }
    *area = (sb_area){body.centre.x, body.centre.z, half.x + reach, half.z + reach};
    return sb_scene_end(&scene);
}

static sb_outcome place(sb_colliding *crowd, size_t row, sb_scratch *scratch) {
    const sb_move *move = &crowd->moves[row];
    sb_placed_body *body = &crowd->rows.items[row];
    scratch->work += WORK_PER_CHORE;
    if (crowd->is_skipped[row]) {
        body->layers = 0;
        return SB_ROW_DONE;
    }
    crowd->has_ridden[row] = move->filter.dynamics && sb_may_ride(crowd->world, move, scratch);
    if (crowd->has_ridden[row]) {
        const sb_outcome outcome = sb_run_ride(
            crowd->world, move, scratch->work + scratch->work_budget, scratch, &crowd->rides[row]);
        if (outcome != SB_ROW_DONE) {
            return outcome;
        }
    }
    const sb_vec3 start = crowd->has_ridden[row] ? crowd->rides[row].position : move->position;
    *body = body_at(crowd->world, move, start, move->half_extents);
    return crowd->for_threads
               ? bound_reach(crowd->world, move, body->collider, scratch, &crowd->waves.areas[row])
               : SB_ROW_DONE;
}

// Between stages

static size_t row_of(const sb_colliding *crowd, size_t turn) {
    return crowd->for_threads ? crowd->waves.order[turn] : turn;
}

static void build_tree(sb_colliding *crowd, sb_scratch *scratch) {
    scratch->work += sb_body_tree_build(&crowd->rows);
    crowd->search_work = 0;
}

static void end_stage(sb_colliding *crowd, sb_scratch *scratch) {
    const sb_stage *stage = &crowd->stage;
    if (crowd->phase == PLACING) {
        build_tree(crowd, scratch);
        if (crowd->for_threads) {
            sb_waves_plan(&crowd->waves, crowd->is_skipped, crowd->count);
            scratch->work += crowd->count * WORK_PER_CHORE;
        }
        crowd->phase = MOVING;
        crowd->stage.end = 0;
    } else if (stage->is_parallel) {
        for (size_t turn = stage->next; turn < stage->end; turn++) {
            sb_body_tree_move(&crowd->rows, crowd->waves.order[turn], crowd->ends[turn]);
        }
        scratch->work += (stage->end - stage->next) * WORK_PER_CHORE;
    }
}

/// Takes one wide wave, or else all the narrow ones up to the next.
static sb_stage take_waves(sb_colliding *crowd) {
    const sb_waves *waves = &crowd->waves;
    sb_stage stage = {crowd->stage.end, crowd->stage.end};
    while (crowd->next_wave < waves->count && !stage.is_parallel) {
        const bool is_wide = waves->ends[crowd->next_wave] - stage.end >= MIN_PARALLEL_ROWS;
        if (is_wide && stage.end > stage.next) {
            break;
        }
        stage.end = waves->ends[crowd->next_wave++];
        stage.is_parallel = is_wide;
    }
    return stage;
}

bool sb_colliding_next_stage(sb_colliding *crowd, sb_scratch *scratch, sb_stage *stage) {
    if (crowd->phase == BEGUN) {
        crowd->phase = PLACING;
        crowd->stage = (sb_stage){0, crowd->count, crowd->for_threads};
    } else {
        end_stage(crowd, scratch);
        crowd->stage =
            crowd->for_threads ? take_waves(crowd) : (sb_stage){crowd->stage.end, crowd->count};
    }
    *stage = crowd->stage;
    return stage->next < stage->end;
}

// Moving

static void record_move(sb_colliding *crowd, size_t turn, const sb_move_result *result) {
    const size_t row = row_of(crowd, turn);
    const sb_collider end =
        body_at(crowd->world, &crowd->moves[row], result->position, result->half_extents).collider;
    assert(!crowd->for_threads || sb_area_holds(&crowd->waves.areas[row], end.centre, end.half));
    if (crowd->stage.is_parallel) {
        crowd->ends[turn] = end;
    } else {
        sb_body_tree_move(&crowd->rows, (uint32_t)row, end);
    }
}

static sb_outcome take_turn(sb_colliding *crowd, size_t turn, const sb_prepass *prepass,
                            sb_scratch *scratch, const sb_crowd_sink *sink) {
    const size_t row = row_of(crowd, turn);
    sb_move move = crowd->moves[row];
    sb_dynamics dynamics =
        move.filter.dynamics ? *move.filter.dynamics : (sb_dynamics){crowd->world};
    dynamics.bodies.rows = &crowd->rows;
    dynamics.bodies.own_row = (uint32_t)row;
    move.filter.dynamics = &dynamics;
    sb_move_result own;
    sb_move_result *result = sink->results ? &sink->results[row] : &own;
    const sb_outcome outcome =
        crowd->has_ridden[row]
            ? sb_run_move_after(crowd->world, &move, &crowd->rides[row], prepass, scratch, result)
            : sb_run_move(crowd->world, &move, prepass, scratch, result);
    const uint64_t search_work = sb_scratch_settle(scratch);
    if (outcome != SB_ROW_DONE) {
        return outcome;
    }
    record_move(crowd, turn, result);
    scratch->work += WORK_PER_CHORE;
    if (!crowd->stage.is_parallel &&
        (crowd->search_work += search_work) > (uint64_t)crowd->count * STALE_TREE_WORK) {
        build_tree(crowd, scratch);
    }
    if (sink->on_result) {
        sink->on_result(sink->context, row, result);
    }
    return SB_ROW_DONE;
}

static void ask_prepass(const sb_colliding *crowd, size_t row, sb_prepass *prepass) {
    const sb_move *move = &crowd->moves[row];
    if (!crowd->has_ridden[row]) {
        sb_prepass_ask(crowd->world, move, prepass);
        return;
    }
    sb_move carried = *move;
    carried.position = crowd->rides[row].position;
    sb_prepass_ask(crowd->world, &carried, prepass);
    prepass->filter = &move->filter;
}

/// A prepass sees no bodies, so a few rows can take theirs together before the first of them moves.
static sb_outcome take_turns(sb_colliding *crowd, size_t *next, size_t end, uint64_t until,
                             sb_scratch *scratch, const sb_crowd_sink *sink) {
    sb_prepass prepasses[SB_PREPASS_ROWS];
    sb_bounds regions[SB_MAX_PREFETCHES];
    size_t count = 0;
    for (; count < SB_PREPASS_ROWS && *next + count < end &&
           !crowd->is_skipped[row_of(crowd, *next + count)];
         count++) {
        ask_prepass(crowd, row_of(crowd, *next + count), &prepasses[count]);
        regions[count] = prepasses[count].region;
    }
    if (count == 0) {
        ++*next; // A skipped row.
        return SB_ROW_DONE;
    }
    sb_body_tree_prefetch(&crowd->rows, regions, count);
    sb_scene_prepass(crowd->world, prepasses, count, true, scratch);
    sb_outcome outcome = SB_ROW_DONE;
    for (size_t i = 0; i < count && outcome == SB_ROW_DONE && (i == 0 || scratch->work < until);
         i++) {
        outcome = take_turn(crowd, *next, &prepasses[i], scratch, sink);
        *next += outcome == SB_ROW_DONE;
    }
    return outcome;
}

sb_outcome sb_colliding_run(sb_colliding *crowd, size_t *next, size_t end, uint64_t until,
                            sb_scratch *scratch, const sb_crowd_sink *sink) {
    assert(*next >= crowd->stage.next && end <= crowd->stage.end);
    sb_outcome outcome = SB_ROW_DONE;
    for (const size_t first = *next;
         outcome == SB_ROW_DONE && *next < end && (*next == first || scratch->work < until);) {
        if (crowd->phase == PLACING) {
            outcome = place(crowd, *next, scratch);
            *next += outcome == SB_ROW_DONE;
        } else {
            outcome = take_turns(crowd, next, end, until, scratch, sink);
        }
    }
    return outcome;
}
