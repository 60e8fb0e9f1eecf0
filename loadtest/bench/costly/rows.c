#include "loadtest/bench/costly/rows.h"

#include <stdlib.h>

#include "common/program.h"
#include "core/math/hash.h"
#include "core/math/vec.h"
#include "core/schema/field.h"

// The protocol's other limits on a row, in metres and degrees.
#define MIN_HALF 0.001
#define MAX_HALF 100.0
#define MAX_STEP 100.0
#define MAX_SLOPE 89.0
#define MAX_PUSH 200.0

#define PERSON_HALF 0.3
#define SHORTEST_MOVE 1.0
#define CLEAR_SKINS 2
#define WITHIN_LIMIT (1 - 1e-9)

// A gene above these adds bodies, or poses, or switches off an object. That object's triangles are
// then visited, and end nothing early.
#define BODIES_FROM 0.8
#define POSES_FROM 0.9
#define FILTERED_FROM 0.75

// Running each kind

static const char *outcome_of(unsigned flags) {
    return flags & SB_CUT_SHORT ? "cut short"
           : flags & SB_STUCK   ? "stuck"
           : flags & SB_PUSHED  ? "pushed"
                                : NULL;
}

static sb_status run_move_as(sb_costly_row *row, const sb_move *move, sb_scratch *scratch) {
    sb_move_result result;
    sb_status status = sb_world_move(row->scene->world, move, scratch, &result);
    row->outcome = outcome_of(result.flags);
    return status;
}

static sb_status run_colliding(sb_costly_row *row, sb_scratch *scratch) {
    sb_move_result result;
    sb_status status = sb_world_move_colliding(row->scene->world, &row->move, 1, scratch, &result);
    row->outcome = outcome_of(result.flags);
    return status;
}

static sb_status run_move(sb_costly_row *row, sb_scratch *scratch) {
    return run_move_as(row, &row->move, scratch);
}

static sb_status run_flight(sb_costly_row *row, sb_scratch *scratch) {
    row->move.mode = SB_MODE_FLY;
    return run_move(row, scratch);
}

static sb_status run_bounce(sb_costly_row *row, sb_scratch *scratch) {
    sb_move move = row->move;
    move.mode = SB_MODE_BOUNCE;
    move.velocity = move.delta;
    move.dt = move.restitution = 1;
    move.min_bounce = move.friction = 0;
    return run_move_as(row, &move, scratch);
}

static sb_status run_resize(sb_costly_row *row, sb_scratch *scratch) {
    sb_move move = row->move;
    const double width = sb_min(4 * move.half_extents.x, MAX_HALF);
    move.resize = sb_vec(width, sb_max(width, move.half_extents.y), width);
    return run_move_as(row, &move, scratch);
}

// The legs go there and back, so that they stay on the level. Together they are within the limit of
// a move.
static sb_status run_legs(sb_costly_row *row, sb_scratch *scratch) {
    sb_move move = row->move;
    double share =
        sb_min(WITHIN_LIMIT * SB_MAX_MOVE_METRES / SB_MAX_LEGS / sb_length(move.delta), 1);
    sb_vec3 legs[SB_MAX_LEGS];
    for (size_t i = 0; i < SB_MAX_LEGS; i++) {
        legs[i] = sb_scale(move.delta, i % 2 ? -share : share);
    }
    move.delta = sb_splat(0);
    move.legs = legs;
    move.leg_count = SB_MAX_LEGS;
    return run_move_as(row, &move, scratch);
}

static sb_status run_inputs(sb_costly_row *row, sb_scratch *scratch) {
    sb_move move = row->move;
    sb_input inputs[SB_MAX_INPUTS];
    for (size_t i = 0; i < SB_MAX_INPUTS; i++) {
        inputs[i] = (sb_input){sb_scale(move.delta, i % 2 ? -0.5 : 0.5), i % 3 == 0};
    }
    move.dt = 0.25;
    move.ground_acceleration = move.air_acceleration = 4 * sb_length(move.delta);
    move.inputs = inputs;
    move.input_count = SB_MAX_INPUTS;
    return run_move_as(row, &move, scratch);
}

static sb_status run_sweep(sb_costly_row *row, sb_scratch *scratch) {
    const sb_move *it = &row->move;
    sb_sweep sweep = {it->position, it->half_extents, it->delta, it->origin, it->filter, it->shape};
    return sb_world_sweep(row->scene->world, &sweep, scratch, &(sb_hit){0});
}

static sb_ray ray_of(const sb_move *move) {
    return (sb_ray){move->position, sb_scale(move->delta, SB_MAX_RAY_METRES / SB_MAX_MOVE_METRES),
                    move->filter};
}

static sb_status run_raycast(sb_costly_row *row, sb_scratch *scratch) {
    const sb_ray ray = ray_of(&row->move);
    sb_trigger_list triggers;
    return sb_world_raycast_triggers(row->scene->world, &ray, scratch, &(sb_hit){0}, &triggers);
}

static sb_status run_sight(sb_costly_row *row, sb_scratch *scratch) {
    const sb_ray ray = ray_of(&row->move);
    return sb_world_sight(row->scene->world, &ray, scratch, &(bool){false});
}

static sb_status run_ground(sb_costly_row *row, sb_scratch *scratch) {
    const sb_move *it = &row->move;
    const sb_ground ground = {it->position, SB_MAX_RAY_METRES, it->max_slope, it->filter};
    return sb_world_ground(row->scene->world, &ground, scratch, &(sb_hit){0});
}

static sb_status run_overlap(sb_costly_row *row, sb_scratch *scratch) {
    const sb_move *it = &row->move;
    const sb_overlap overlap = {it->position, it->half_extents, it->origin, it->filter, it->shape};
    sb_trigger_list triggers;
    sb_status status = sb_world_overlap_hit(row->scene->world, &overlap, scratch, &(sb_hit){0});
    return status != SB_OK
               ? status
               : sb_world_overlap_triggers(row->scene->world, &overlap, scratch, &triggers);
}

static sb_status run_place(sb_costly_row *row, sb_scratch *scratch) {
    const sb_move *it = &row->move;
    const sb_place place = {it->position, it->half_extents, it->max_push,
                            it->origin,   it->filter,       it->shape};
    sb_hit result = {0};
    sb_status status = sb_world_place(row->scene->world, &place, scratch, &result);
    row->outcome = result.hit ? NULL : "found none";
    return status;
}

static sb_status run_spawn(sb_costly_row *row, sb_scratch *scratch) {
    const sb_move *it = &row->move;
    const sb_vec3 reach = sb_splat(it->max_push);
    const sb_spawn spawn = {
        sb_sub(it->position, reach), sb_add(it->position, reach), it->half_extents, it->max_slope,
        .filter = it->filter,        .shape = it->shape};
    sb_hit result = {0};
    sb_status status = sb_world_spawn(row->scene->world, &spawn, scratch, &result);
    row->outcome = result.hit ? NULL : "found none";
    return status;
}

const sb_row_kind sb_row_kinds[] = {
    {"walk, small body", run_move, MIN_HALF, PERSON_HALF, .is_level = true},
    {"walk, large body", run_move, MAX_HALF, PERSON_HALF, .is_level = true},
    {"flight", run_flight, MAX_HALF, MIN_HALF},
    {"bounce", run_bounce, MIN_HALF, MAX_HALF},
    {"move from inside", run_move, MAX_HALF, MIN_HALF, .starts_inside = true},
    {"resize", run_resize, MAX_HALF, MIN_HALF, .is_level = true},
    {"64 legs", run_legs, MIN_HALF, MAX_HALF, .is_level = true},
    {"64 inputs", run_inputs, MIN_HALF, MAX_HALF, .is_level = true},
    {"move among bodies", run_move, MIN_HALF, MAX_HALF, .company = SB_AMONG_BODIES},
    {"move with collide", run_colliding, MIN_HALF, MAX_HALF, .company = SB_AMONG_BODIES},
    {"ride", run_move, MIN_HALF, MAX_HALF, .company = SB_AMONG_POSES},
    {"place", run_place, MAX_HALF, MIN_HALF, .starts_inside = true},
    {"spawn", run_spawn, MAX_HALF, MIN_HALF},
    {"sweep", run_sweep, MAX_HALF, MIN_HALF},
    {"overlap", run_overlap, MAX_HALF, MIN_HALF, .starts_inside = true},
    {"raycast", run_raycast, MIN_HALF, MIN_HALF},
    {"sight", run_sight, MIN_HALF, MIN_HALF},
    {"ground", run_ground, MIN_HALF, MIN_HALF},
    {0},
};

// Making a row

// Interpolates on a log scale, since the limits span five powers of ten.
static double between(double from, double to, double gene) {
    return sb_clamp(from * pow(to / from, gene), sb_min(from, to), sb_max(from, to));
}

static sb_shape shape_of(double gene) {
    return (sb_shape)sb_min(gene * (SB_SHAPE_ELLIPSOID + 1), SB_SHAPE_ELLIPSOID);
}

static sb_vec3 half_extents_of(const sb_row_kind *kind, sb_shape shape, const double *gene) {
    const double width = between(kind->half_from, kind->half_to, gene[SB_GENE_SIZE]);
    const double height = between(width, kind->half_to, gene[SB_GENE_HEIGHT]);
    const double depth = between(width, kind->half_to, gene[SB_GENE_DEPTH]);
    return sb_vec(width, shape == SB_SHAPE_CAPSULE ? sb_max(height, width) : height,
                  shape == SB_SHAPE_BOX ? depth : width);
}

static sb_vec3 delta_of(const sb_row_kind *kind, const double *gene) {
    double heading = 2 * M_PI * gene[SB_GENE_HEADING];
    double pitch = kind->is_level ? 0 : -M_PI / 2 * pow(gene[SB_GENE_PITCH], 3);
    sb_vec3 way = {cos(heading) * cos(pitch), sin(pitch), sin(heading) * cos(pitch)};
    double length = between(SB_MAX_MOVE_METRES, SHORTEST_MOVE, gene[SB_GENE_LENGTH]);
    return sb_scale(sb_scale(way, 1 / sb_largest(sb_abs(way))), length * WITHIN_LIMIT);
}

// Where the body rests on what is above or at a point, so that it can start clear. One that is too
// costly to lower stays above the level.
static sb_vec3 resting_place(const sb_world *world, const sb_move *move, sb_vec3 point,
                             sb_scratch *scratch) {
    const sb_world_info *info = sb_world_describe(world);
    const sb_vec3 half = move->half_extents;
    double drop = sb_min(info->high.y - point.y + CLEAR_SKINS * info->skin, SB_MAX_MOVE_METRES / 2);
    sb_sweep fall = {
        {point.x, point.y + half.y + drop, point.z}, half, {0, -2 * drop, 0}, .shape = move->shape};
    sb_hit hit;
    return sb_world_sweep(world, &fall, scratch, &hit) == SB_OK ? hit.position : fall.position;
}

// The middle of a triangle, or in a level with no mesh, a point of the ground.
static sb_vec3 point_on_level(const sb_bench_scene *scene, const double *gene,
                              sb_scratch *scratch) {
    const sb_mesh *mesh = &scene->mesh;
    if (mesh->triangle_count == 0) {
        const sb_world_info *info = sb_world_describe(scene->world);
        const sb_vec3 share = {gene[SB_GENE_PLACE], 0, gene[SB_GENE_ACROSS]};
        const sb_vec3 point = sb_add(info->low, sb_multiply(sb_sub(info->high, info->low), share));
        return resting_place(scene->world, &(sb_move){.half_extents = sb_splat(MIN_HALF)}, point,
                             scratch);
    }
    const uint32_t *corners =
        mesh->indices + 3 * (size_t)(gene[SB_GENE_PLACE] * (double)(mesh->triangle_count - 1));
    const sb_vec3 *at = mesh->vertices;
    return sb_scale(sb_add(at[corners[0]], sb_add(at[corners[1]], at[corners[2]])), 1.0 / 3);
}

static sb_vec3 scattered(sb_random *random, double reach) {
    sb_vec3 offset;
    offset.x = sb_random_between(random, -reach, reach);
    offset.y = sb_random_between(random, -reach, reach) / 16;
    offset.z = sb_random_between(random, -reach, reach);
    return offset;
}

// They lie about the row's way. Every other one is in a layer that the row may ignore.
static void add_bodies(sb_costly_row *row, const double *gene) {
    row->bodies = (size_t)between(SB_MAX_BODIES, 1, gene[SB_GENE_NUMBER]);
    sb_body *bodies = sb_must_allocate(row->bodies, sizeof *bodies);
    const double reach = between(MAX_HALF, PERSON_HALF, gene[SB_GENE_SPREAD]);
    const sb_vec3 ahead = sb_along(row->move.position, sb_normalise(row->move.delta),
                                   2 * reach * gene[SB_GENE_ACROSS]);
    sb_random random = {1};
    for (size_t i = 0; i < row->bodies; i++) {
        bodies[i] = (sb_body){sb_add(ahead, scattered(&random, reach)),
                              sb_splat(between(MIN_HALF, MAX_HALF, gene[SB_GENE_GIRTH])),
                              shape_of(sb_random_between(&random, 0, 1)), .layers = 1U << i % 2};
    }
    row->move.filter.ignored_layers = gene[SB_GENE_FILTER] < 1 - FILTERED_FROM ? 2 : 0;
    sb_error error;
    sb_exit_unless_ok(
        sb_dynamics_create(row->scene->world, bodies, row->bodies, NULL, 0, &row->dynamics, &error),
        &error);
    free(bodies);
}

// Copies of the first object, which slide and turn about the row.
static void add_poses(sb_costly_row *row, const double *gene) {
    const sb_world *world = row->scene->world;
    row->poses = (size_t)between(SB_MAX_POSES, 1, gene[SB_GENE_NUMBER]);
    sb_pose *poses = sb_must_allocate(row->poses, sizeof *poses);
    const double reach = between(MAX_HALF, MIN_HALF, gene[SB_GENE_SPREAD]);
    const double turn = between(1, 1e-4, gene[SB_GENE_GIRTH]);
    sb_random random = {1};
    for (size_t i = 0; i < row->poses; i++) {
        sb_pose *pose = &poses[i];
        *pose = sb_default_pose(world);
        pose->moving = true;
        pose->from_translation = i > 0 ? scattered(&random, reach) : sb_splat(0);
        pose->translation = sb_add(pose->from_translation, scattered(&random, reach));
        pose->rotation = (sb_quaternion){turn * gene[SB_GENE_ACROSS] / 8, turn, 0, 1};
    }
    // The copies of a large object reach the limit on triangles first.
    while (sb_dynamics_create(world, NULL, 0, poses, row->poses, &row->dynamics, NULL) ==
               SB_BAD_REQUEST &&
           row->poses > 0) {
        row->poses /= 2;
    }
    free(poses);
}

static void add_company(sb_costly_row *row, sb_row_company company, const double *gene) {
    static const uint32_t first_object = 0;
    const bool has_object = sb_world_object_name(row->scene->world, first_object);
    if (company == SB_ANY_COMPANY && gene[SB_GENE_COMPANY] > BODIES_FROM) {
        company = gene[SB_GENE_COMPANY] > POSES_FROM ? SB_AMONG_POSES : SB_AMONG_BODIES;
    }
    if (company == SB_AMONG_BODIES) {
        add_bodies(row, gene);
    } else if (company == SB_AMONG_POSES && has_object) {
        add_poses(row, gene);
    }
    row->move.filter.dynamics = row->dynamics;
    row->move.filter.off = &first_object;
    row->move.filter.off_count = has_object && gene[SB_GENE_FILTER] > FILTERED_FROM;
}

sb_costly_row sb_costly_row_make(const sb_row_kind *kind, const sb_bench_scene *scene,
                                 const sb_genome *genes, sb_scratch *scratch) {
    const double *gene = genes->of;
    sb_move move = sb_default_move(scene->world);
    move.shape = shape_of(gene[SB_GENE_SHAPE]);
    move.half_extents = half_extents_of(kind, move.shape, gene);
    move.position = point_on_level(scene, gene, scratch);
    if (!kind->starts_inside) {
        move.position = resting_place(scene->world, &move, move.position, scratch);
    }
    move.delta = delta_of(kind, gene);
    move.step_height = between(MAX_STEP, MIN_HALF, gene[SB_GENE_STEP]);
    move.max_slope = MAX_SLOPE * (1 - gene[SB_GENE_SLOPE]);
    move.max_push = between(MAX_PUSH, MIN_HALF, gene[SB_GENE_PUSH]);
    move.triggers = move.contact_points = true;
    sb_costly_row row = {scene, move};
    add_company(&row, kind->company, gene);
    return row;
}
