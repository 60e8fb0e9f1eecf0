// The prepass saves time, and neither the other moves in it nor the fast path changes a result.
#include <criterion/criterion.h>
#include <string.h>

#include "core/mover/move.h"
#include "core/mover/mover.h"
#include "tests/core/collide/panel.h"

enum { ROWS = 2 * SB_PREPASS_ROWS + 5 };

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static bool same_result(const sb_move_result *a, const sb_move_result *b) {
    return a->flags == b->flags && a->contact_count == b->contact_count &&
           same_bytes(&a->position, &b->position, sizeof a->position) &&
           same_bytes(&a->velocity, &b->velocity, sizeof a->velocity) &&
           same_bytes(a->contacts, b->contacts, a->contact_count * sizeof *a->contacts);
}

/// Short moves, among rows that are wrong or that a batch's prepass does not fit.
static sb_move varied_row(const sb_test_scene *scene, uint64_t seed, uint64_t index) {
    static const sb_vec3 LEGS[] = {{0.1, -0.1, 0}, {0, -0.1, 0.2}};
    sb_move row = sb_trouble_row(scene, seed, index, SB_SHAPE_BOX);
    row.delta = sb_scale(row.delta, 1 / (1 + sb_length(row.delta)));
    switch ((seed + index) % 23) {
    case 0:
        row.position.x = NAN;
        break;
    case 7:
        row.resize = sb_scale(row.half_extents, 0.5);
        break;
    case 9:
        row.legs = LEGS;
        row.leg_count = 2;
        break;
    case 15:
        row.filter.ignored_layers = UINT32_MAX;
        break;
    default:
        break;
    }
    return row;
}

Test(prepass, gives_a_move_in_a_batch_the_bits_and_the_work_that_it_has_alone) {
    static sb_move_result together[ROWS];
    for (uint64_t seed = 0; seed < 100; seed++) {
        sb_test_scene scene;
        sb_trouble_scene(&scene, seed);
        sb_probe probe = sb_probe_open(&scene, NULL);
        sb_move rows[ROWS];
        for (uint64_t i = 0; i < ROWS; i++) {
            rows[i] = varied_row(&scene, seed, i);
        }
        sb_world_move_batch(probe.world, rows, ROWS, probe.scratch, together);
        uint64_t work = probe.scratch->work;
        for (int i = 0; i < ROWS; i++) {
            sb_move_result alone;
            sb_world_move(probe.world, &rows[i], probe.scratch, &alone);
            cr_assert(same_result(&together[i], &alone), "seed %d, row %d", (int)seed, i);
        }
        cr_assert_eq(probe.scratch->work, 2 * work, "seed %d", (int)seed);
        sb_probe_close(probe);
    }
}

static sb_move_result move_with(sb_probe probe, const sb_move *row, const sb_prepass *prepass) {
    sb_move_result result;
    cr_assert_eq(sb_run_move(probe.world, row, prepass, probe.scratch, &result), SB_ROW_DONE);
    return result;
}

static bool is_close(sb_vec3 a, sb_vec3 b, double most) {
    return sb_length(sb_sub(a, b)) <= most;
}

/// A contact may name another triangle of the same plane.
static bool agree(const sb_move_result *fast, const sb_move_result *slow, double skin) {
    bool same = fast->flags == slow->flags && fast->contact_count == slow->contact_count &&
                fast->ground == slow->ground && fabs(fast->stepped - slow->stepped) <= skin &&
                is_close(fast->position, slow->position, skin) &&
                is_close(fast->velocity, slow->velocity, 1e-2);
    for (int i = 0; same && i < fast->contact_count; i++) {
        const sb_contact *a = &fast->contacts[i];
        const sb_contact *b = &slow->contacts[i];
        same = a->kind == b->kind && sb_dot(a->normal, b->normal) >= SB_SAME_NORMAL &&
               fabs(sb_dot(b->normal, a->point) - b->distance) < skin &&
               fabs(a->speed - b->speed) < 1e-2;
    }
    return same;
}

typedef struct tally {
    int in_air, by_walls[SB_PREPASS_WALLS + 1];
} tally;

/// Makes the move as it comes, and if the prepass had a part in that, by the mover's own sweeps
/// too.
static bool ways_agree(sb_probe probe, sb_move row, tally *seen, sb_move_result *fast) {
    sb_prepass prepass;
    sb_prepass_ask(probe.world, &row, &prepass);
    sb_scene_prepass(probe.world, &prepass, 1, true, probe.scratch);
    *fast = move_with(probe, &row, &prepass);
    if (prepass.result == SB_PREPASS_UNKNOWN) {
        return true;
    }
    seen->in_air += prepass.result == SB_PREPASS_OPEN_AIR;
    if (prepass.result == SB_PREPASS_FREE_RUN) {
        seen->by_walls[prepass.wall_count]++;
    }
    prepass.result = SB_PREPASS_UNKNOWN;
    const sb_move_result slow = move_with(probe, &row, &prepass);
    return agree(fast, &slow, probe.world->info.skin);
}

/// The body keeps its heading, so that it comes to rest on floors, along walls and in corners.
static void compare_along_a_walk(sb_probe probe, sb_move row, uint64_t seed, tally *seen) {
    const sb_vec3 run = sb_scale(sb_normalise(sb_flat(row.dt > 0 ? row.velocity : row.delta)), 5);
    row.dt = 1.0 / 60;
    row.velocity = sb_vec(0, -3, 0);
    row.contact_points = true;
    for (int tick = 0; tick < 60; tick++) {
        sb_move_result moved;
        row.velocity = sb_vec(run.x, row.velocity.y - 9.81 * row.dt, run.z);
        cr_assert(ways_agree(probe, row, seen, &moved), "seed %d, shape %d, tick %d", (int)seed,
                  row.shape, tick);
        row.position = moved.position;
        row.velocity = moved.velocity;
    }
}

Test(prepass, settles_a_move_with_the_flags_the_contacts_and_the_place_that_the_mover_finds) {
    tally seen = {0};
    for (uint64_t seed = 0; seed < 200; seed++) {
        sb_test_scene scene;
        (seed % 2 ? sb_scenery : sb_trouble_scene)(&scene, seed / 2);
        sb_probe probe = sb_probe_open(&scene, NULL);
        for (uint64_t i = 0; i < 16; i++) {
            const sb_move row = (seed % 2 ? sb_scenery_walker : sb_trouble_row)(&scene, seed / 2, i,
                                                                                (sb_shape)(i % 4));
            compare_along_a_walk(probe, row, seed, &seen);
        }
        sb_probe_close(probe);
    }
    cr_assert(seen.in_air > 1000 && seen.by_walls[0] > 1000 && seen.by_walls[1] > 1000 &&
                  seen.by_walls[2] > 100,
              "%d %d %d %d", seen.in_air, seen.by_walls[0], seen.by_walls[1], seen.by_walls[2]);
}
