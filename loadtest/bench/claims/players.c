// Honest clients with movers of their own, whose claims measure.py puts to the recipe's checker.
#include "common/level_flags.h"
#include "core/math/hash.h"
#include "core/math/vec.h"
#include "loadtest/bench/contenders/contender.h"
#include "loadtest/bench/scene.h"
#include "verify/crowd/crowd.h"

#include <stdlib.h>
#include <string.h>

#define JUMP_SPEED 5.0
#define MAX_SECONDS_TO_TURN 2.0
// At each turn a player may stop, and may start to jump whenever it can.
#define REST_CHANCE 0.1
#define HOP_CHANCE 0.3

#define TOWN_TRIANGLES 50000

typedef struct play_options {
    size_t players, ticks, rate, seed;
    bool bullet, capsule, print;
} play_options;

typedef struct player {
    sb_random random;
    sb_move move;
    sb_input input;
    double seconds_to_turn;
    bool is_grounded;
} player;

static void steer(player *one) {
    one->seconds_to_turn -= one->move.dt;
    if (one->seconds_to_turn <= 0) {
        const double heading = sb_random_between(&one->random, 0, 2 * M_PI);
        const double speed =
            sb_random_between(&one->random, 0, 1) < REST_CHANCE ? 0 : SB_CROWD_SPEED;
        one->input.wish = sb_vec(speed * cos(heading), 0, speed * sin(heading));
        one->input.jump = sb_random_between(&one->random, 0, 1) < HOP_CHANCE ? JUMP_SPEED : 0;
        one->seconds_to_turn = sb_random_between(&one->random, 0, MAX_SECONDS_TO_TURN);
    }
}

// Our mover plays the input itself, and keeps the speed that a slope gives it.
static void move_ours(player *one, const sb_world *world, sb_scratch *scratch) {
    sb_move_result result;
    one->move.inputs = &one->input;
    one->move.input_count = 1;
    if (sb_world_move(world, &one->move, scratch, &result) != SB_OK) {
        sb_exit_with_error("%s", sb_scratch_error(scratch));
    }
    one->move.position = result.position;
    one->move.velocity = result.velocity;
}

static void move_bullet(player *one, const sb_contender *bullet, size_t index) {
    sb_move *move = &one->move;
    const double rise = one->is_grounded ? one->input.jump : move->velocity.y;
    move->velocity =
        sb_vec(one->input.wish.x, rise - SB_CROWD_GRAVITY * move->dt, one->input.wish.z);
    move->delta = sb_scale(move->velocity, move->dt);
    sb_move_result result;
    bullet->move(bullet->state, index, move, 1, &result);
    move->position = result.position;
    one->is_grounded = result.flags & SB_GROUNDED;
}

static sb_contender open_bullet(const sb_mesh *mesh) {
#ifdef SB_HAVE_BULLET
    return sb_bullet_contender(mesh);
#else
    (void)mesh;
    sb_exit_with_error("this build has no Bullet; install libbullet-dev and g++, then build again");
#endif
}

/// Claims everyone's position, and takes the answer. False once there is no more of that.
static bool claim(player *players, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fwrite(&players[i].move.position, sizeof(sb_vec3), 1, stdout);
    }
    fflush(stdout);
    for (player *one = players; one < players + count; one++) {
        sb_vec3 allowed;
        if (fread(&allowed, sizeof allowed, 1, stdin) != 1) {
            return false;
        }
        if (sb_length(sb_sub(allowed, one->move.position)) > 0) {
            one->move.position = allowed;
            one->move.velocity = sb_splat(0);
            one->is_grounded = false;
        }
    }
    return true;
}

static void play(const play_options *options, const sb_world *world, const sb_mesh *mesh,
                 sb_crowd *homes) {
    const sb_contender bullet = options->bullet ? open_bullet(mesh) : (sb_contender){0};
    sb_scratch *scratch = sb_must_have(sb_scratch_create());
    player *players = sb_must_allocate(options->players, sizeof *players);
    for (size_t i = 0; i < options->players; i++) {
        players[i] = (player){sb_random_stream(~options->seed, i), sb_default_move(world)};
        sb_move *move = &players[i].move;
        sb_crowd_plan(homes, i, move);
        move->shape = options->capsule ? SB_SHAPE_CAPSULE : SB_SHAPE_BOX;
        move->dt = 1.0 / (double)options->rate;
        if (bullet.state) {
            bullet.add_character(bullet.state, move);
        }
    }
    while (claim(players, options->players)) {
        for (size_t turn = 0; turn < options->players * options->ticks; turn++) {
            const size_t i = turn / options->ticks;
            steer(&players[i]);
            if (bullet.state) {
                move_bullet(&players[i], &bullet, i);
            } else {
                move_ours(&players[i], world, scratch);
            }
        }
    }
    free(players);
    sb_scratch_destroy(scratch);
    if (bullet.state) {
        bullet.destroy(bullet.state);
    }
}

static sb_bench_scene generate(const char *name) {
    if (strcmp(name, "town") == 0) {
        return sb_bench_scene_town(TOWN_TRIANGLES);
    }
    if (strcmp(name, "offices") == 0) {
        return sb_bench_scene_offices();
    }
    if (strcmp(name, "stairwells") != 0) {
        sb_exit_with_error("--print takes town, offices or stairwells");
    }
    return sb_bench_scene_stairwells();
}

static int print_level(const char *name) {
    sb_bench_scene scene = generate(name);
    const sb_mesh *mesh = &scene.mesh;
    for (const sb_vec3 *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++) {
        printf("v %.17g %.17g %.17g\n", v->x, v->y, v->z);
    }
    for (const uint32_t *f = mesh->indices; f < mesh->indices + 3 * mesh->triangle_count; f += 3) {
        printf("f %u %u %u\n", f[0] + 1, f[1] + 1, f[2] + 1);
    }
    sb_bench_scene_free(&scene);
    return sb_flush_output() ? EXIT_SUCCESS : EXIT_FAILURE;
}

#define OPTION(member) SB_MEMBER(play_options, member)

static const sb_flag flags[] = {
    {"players", "N", "The number of players (default 100)", OPTION(players), 1, 100000},
    {"ticks", "N", "From one claim to the next (default 3)", OPTION(ticks), 1, 1000},
    {"rate", "HZ", "Ticks a second, for our mover (default 60)", OPTION(rate), 1, 1000},
    {"capsule", NULL, "Our mover moves a capsule, and not a box", OPTION(capsule)},
    {"bullet", NULL, "Bullet's controller moves a box, at 60 Hz", OPTION(bullet)},
    {"print", NULL, "Only prints the benchmark's town, offices or stairwells as OBJ",
     OPTION(print)},
    {"seed", "N", "Another seed gives other players (default 1)", OPTION(seed), 0, UINT32_MAX},
};

static const sb_command command = {
    .operands = "LEVEL",
    .summary = "Plays clients who run and jump about a level",
    .details =
        "The level has Y up and is in metres. It writes each body's centre as three float64,\n"
        "reads back where each is to be, plays some ticks, and repeats until its input ends.\n",
    .flags = flags,
    .flag_count = sizeof flags / sizeof *flags,
};

int main(int argc, char **argv) {
    sb_program = (struct sb_program){"slidebox-players", EXIT_FAILURE};
    play_options options = {100, 3, SB_CROWD_TICKS_PER_SECOND, 1};
    const sb_operands levels = sb_command_parse(&command, argc, argv, &options);
    if (levels.count != 1) {
        sb_usage_error(&command, "name one level");
    }
    if (options.print) {
        return print_level(levels.list[0]);
    }
    if (options.bullet && (options.capsule || options.rate != SB_CROWD_TICKS_PER_SECOND)) {
        sb_usage_error(&command, "--bullet takes neither --capsule nor another --rate");
    }
    sb_world *world = NULL;
    sb_level *level = NULL;
    sb_crowd *homes = NULL;
    sb_error error;
    const sb_load_options load = {0};
    sb_exit_unless_ok(
        sb_level_load(sb_level_operand(levels.list[0]), &load, &world, &level, &error), &error);
    const sb_mesh mesh = sb_level_mesh(level);
    const sb_crowd_options crowd = {options.players, options.seed};
    sb_exit_unless_ok(sb_crowd_create(&mesh, world, &crowd, &homes, &error), &error);
    play(&options, world, &mesh, homes);
    sb_crowd_destroy(homes);
    sb_level_destroy(level);
    sb_world_destroy(world);
    return sb_flush_output() ? EXIT_SUCCESS : EXIT_FAILURE;
}
