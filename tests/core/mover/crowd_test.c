#include "core/math/hash.h"
#include "core/mover/crowd.h"
#include "tests/core/scene_builder.h"

SCENE_SUITE(collide);

static bool same_bits(sb_vec3 a, sb_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

Test(collide, rows_go_in_order_and_name_one_another) {
    add_floor(0);
    sb_move moves[] = {character_at(-2, 0.001, 0), character_at(0, 0.001, 0),
                       character_at(2, 0.001, 0), character_at(1, 0.001, 0)};
    moves[0].delta.x = 5;
    moves[1].delta.x = NAN;
    moves[2].delta.x = -5;
    moves[3].layers = 2;
    moves[0].filter.ignored_layers = moves[2].filter.ignored_layers = 2;
    sb_move_result results[4];
    cr_assert_eq(sb_world_move_colliding(scene_world(), moves, 4, scene_scratch(), results),
                 SB_BAD_REQUEST);
    cr_assert_eq(results[1].flags, SB_INVALID);
    assert_near(results[0].position.x, 2 - 2 * HALF_WIDTH, CLOSE);
    assert_near(results[2].position.x, 2, CLOSE);
    for (uint32_t i = 0; i <= 2; i += 2) {
        const sb_ref other = results[i].contacts[0].other;
        cr_assert(other.kind == SB_REF_ROW && other.index == 2 - i);
    }
    cr_assert_eq(sb_world_move_colliding(scene_world(), NULL, 0, scene_scratch(), NULL), SB_OK);
}

static double rough_ground(double x, double z) {
    return 0.4 * sin(x) * cos(1.3 * z);
}

/// Rows of every kind, some of which start inside the ground or one another.
static sb_move *scatter(size_t count, double width, uint64_t seed) {
    static const sb_vec3 LEGS[] = {{0.4, 0, 0}, {0, 0.3, 0.5}, {-0.2, -0.4, 0}};
    static const sb_input INPUTS[] = {{{6, 0, 0}, 4}, {{0, 0, 6}}, {{-6, 0, 0}}};
    sb_move *moves = calloc(count, sizeof *moves);
    for (size_t i = 0; i < count; i++) {
        sb_random random = sb_random_stream(seed, i);
        const double x = sb_random_between(&random, -width / 2, width / 2);
        const double z = sb_random_between(&random, -width / 2, width / 2);
        sb_move *move = &moves[i];
        *move = character_at(x, rough_ground(x, z) + (i % 9 ? 0.2 : -0.1), z);
        move->shape = (sb_shape)(i % 4);
        const double length = i % 401 ? sb_random_between(&random, 0, 0.5) : width;
        const sb_vec3 way = turned(sb_vec(length, -0.3, 0), sb_random_between(&random, 0, 360));
        if (i % 13 < 2) {
            move->velocity = sb_scale(way, 10);
            move->dt = 0.1;
            move->mode = i % 13 ? SB_MODE_BOUNCE : SB_MODE_WALK;
            move->inputs = i % 13 ? NULL : INPUTS;
            move->input_count = i % 13 ? 0 : 3;
        } else if (i % 13 == 2) {
            move->legs = LEGS;
            move->leg_count = 3;
        } else {
            move->delta = way;
            move->resize = i % 31 ? sb_splat(0) : sb_splat(0.5);
        }
    }
    return moves;
}

Test(collide, gives_the_bits_of_one_call_a_row) {
    enum { COUNT = 300 };
    add_terrain(rough_ground, 40, 40);
    sb_move *moves = scatter(COUNT, 14, 1);
    static sb_move_result together[COUNT];
    static sb_body bodies[COUNT];
    cr_assert_eq(sb_world_move_colliding(scene_world(), moves, COUNT, scene_scratch(), together),
                 SB_OK, "%s", sb_scratch_error(scene_scratch()));
    for (size_t i = 0; i < COUNT; i++) {
        bodies[i] =
            (sb_body){moves[i].position, moves[i].half_extents, moves[i].shape, SB_ORIGIN_FEET};
    }
    int touches = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        sb_dynamics *dynamics;
        cr_assert_eq(sb_dynamics_create(scene_world(), bodies, COUNT, NULL, 0, &dynamics, NULL),
                     SB_OK);
        moves[i].filter = (sb_filter){.ignore_body = {SB_REF_BODY, i}, .dynamics = dynamics};
        sb_move_result alone;
        sb_world_move(scene_world(), &moves[i], scene_scratch(), &alone);
        sb_dynamics_destroy(dynamics);
        cr_assert(same_bits(alone.position, together[i].position) &&
                      same_bits(alone.velocity, together[i].velocity) &&
                      alone.flags == together[i].flags &&
                      alone.contact_count == together[i].contact_count,
                  "row %u", i);
        for (int k = 0; k < alone.contact_count; k++) {
            cr_assert_eq(alone.contacts[k].other.index, together[i].contacts[k].other.index);
            touches += together[i].contacts[k].other.kind == SB_REF_ROW;
        }
        bodies[i].position = alone.position;
        bodies[i].half_extents = alone.half_extents;
    }
    cr_assert(touches > COUNT / 5);
    free(moves);
}

typedef struct outcome {
    uint64_t hash; ///< Of all the results, whatever their order.
    size_t results, cut_short;
    size_t parallel_rows; ///< After the first stage.
} outcome;

static void add_result(void *context, size_t row, const sb_move_result *result) {
    outcome *sum = context;
    const uint64_t hash = sb_hash_word(sb_hash_word(row, result->flags), result->contact_count);
    sum->hash += sb_hash_number(sb_hash_number(hash, result->position.x), result->position.z);
    sum->results++;
    sum->cut_short += (result->flags & SB_CUT_SHORT) != 0;
}

/// Runs each parallel stage backwards, and all in small slices in which dear rows are abandoned
/// once.
static outcome run_crowd(const sb_move *moves, size_t count, bool for_threads) {
    void *memory = malloc(sb_colliding_bytes(count));
    sb_colliding *crowd = sb_colliding_begin(memory, scene_world(), moves, count, for_threads);
    for (size_t i = 50; i < count; i += 100) {
        sb_colliding_skip(crowd, i);
    }
    sb_scratch *scratch = scene_scratch();
    outcome sum = {0};
    const sb_crowd_sink sink = {NULL, add_result, &sum};
    sb_stage stage;
    for (int i = 0; sb_colliding_next_stage(crowd, scratch, &stage); i++) {
        sum.parallel_rows += i > 0 && stage.is_parallel ? stage.end - stage.next : 0;
        while (stage.next < stage.end) {
            const size_t first =
                stage.is_parallel && stage.end > stage.next + 7 ? stage.end - 7 : stage.next;
            for (size_t next = first; next < stage.end;) {
                const bool is_done = sb_colliding_run(crowd, &next, stage.end, scratch->work + 500,
                                                      scratch, &sink) == SB_ROW_DONE;
                scratch->work_budget = is_done && for_threads ? 2000 : SB_WORK_BUDGET;
            }
            stage.end = first;
        }
    }
    scratch->work_budget = SB_WORK_BUDGET;
    free(memory);
    return sum;
}

Test(collide, stages_for_threads_give_the_same_bits_in_any_order) {
    enum { COUNT = 6000 };
    add_terrain(rough_ground, 240, 120);
    sb_move *moves = scatter(COUNT, 160, 2);
    for (int pass = 0; pass < 2; pass++) {
        const outcome in_order = run_crowd(moves, COUNT, false);
        const outcome staged = run_crowd(moves, COUNT, true);
        cr_assert(in_order.results == COUNT - COUNT / 100 && staged.results == in_order.results);
        cr_assert_eq(staged.hash, in_order.hash);
        cr_assert(pass == 0 || staged.parallel_rows > COUNT / 8, "%zu", staged.parallel_rows);
        for (size_t i = 0; i < COUNT; i += 401) {
            moves[i] = moves[i + 1]; // No row crosses the whole crowd in the second pass.
        }
    }
    free(moves);
}

Test(collide, a_heap_is_cut_short_in_linear_work_and_a_smaller_one_parts) {
    add_floor(0);
    const size_t counts[] = {SB_MAX_OVERLAPS / 4, (size_t)SB_MAX_OVERLAPS * 8};
    for (int i = 0; i < 2; i++) {
        sb_move *moves = calloc(counts[i], sizeof *moves);
        for (size_t k = 0; k < counts[i]; k++) {
            moves[k] = character_at(0, 0.001, 0);
            moves[k].delta = turned(sb_vec(0.1, 0, 0), (double)k);
        }
        const uint64_t work = scene_scratch()->work;
        const outcome sum = run_crowd(moves, counts[i], i);
        cr_assert_eq(sum.cut_short, i ? sum.results : 0);
        cr_assert(!i || scene_scratch()->work - work < counts[i] * SB_MAX_OVERLAPS * 24);
        free(moves);
    }
}
