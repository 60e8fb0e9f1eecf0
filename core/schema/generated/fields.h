// Generated from tools/generate/schema.py by `./dev generate`. Do not edit.
// A part of core/schema/rows.c: the tables of fields, and the public entry points.
#ifndef SB_SCHEMA_FIELDS_H
#define SB_SCHEMA_FIELDS_H

static const char *const shape_names[] = {
    "box", "cylinder", "capsule", "ellipsoid", "box", "cylinder", "capsule", "ellipsoid",
};

static const char *const origin_names[] = {
    "centre",
    "feet",
    "center",
    "feet",
};

static const char *const anchor_names[] = {
    "feet",
    "head",
    "feet",
    "head",
};

static const char *const mode_names[] = {
    "walk", "fly", "bounce", "walk", "fly", "bounce",
};

static const sb_field_spec body_fields[] = {
    {.name = "position",
     .name_length = 8,
     .offset = offsetof(sb_body, position),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = -10000000.0,
     .high = 10000000.0},
    {.name = "half_extents",
     .name_length = 12,
     .offset = offsetof(sb_body, half_extents),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = 0.001,
     .high = 100},
    {.name = "shape",
     .name_length = 5,
     .offset = offsetof(sb_body, shape),
     .type = SB_FIELD_CHOICE,
     .high = 3,
     .choices = shape_names},
    {.name = "origin",
     .name_length = 6,
     .offset = offsetof(sb_body, origin),
     .type = SB_FIELD_CHOICE,
     .high = 1,
     .choices = origin_names},
    {.name = "layers",
     .name_length = 6,
     .offset = offsetof(sb_body, layers),
     .type = SB_FIELD_LAYERS},
};

const sb_fields sb_body_fields = {.list = body_fields,
                                  .count = 5,
                                  .bytes = sizeof(sb_body),
                                  .required = 3,
                                  .agree = body_agrees,
                                  .can_disagree = 4};

static const sb_field_spec pose_fields[] = {
    {.name = "object",
     .name_length = 6,
     .offset = offsetof(sb_pose, object),
     .type = SB_FIELD_OBJECT,
     .required = true},
    {.name = "translation",
     .name_length = 11,
     .offset = offsetof(sb_pose, translation),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .low = -10000000.0,
     .high = 10000000.0},
    {.name = "rotation",
     .name_length = 8,
     .offset = offsetof(sb_pose, rotation),
     .type = SB_FIELD_QUATERNION,
     .preset = 1},
    {.name = "pivot",
     .name_length = 5,
     .offset = offsetof(sb_pose, pivot),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .low = -10000000.0,
     .high = 10000000.0},
    {.name = "from_translation",
     .name_length = 16,
     .offset = offsetof(sb_pose, from_translation),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .copies = 2,
     .low = -10000000.0,
     .high = 10000000.0},
    {.name = "from_rotation",
     .name_length = 13,
     .offset = offsetof(sb_pose, from_rotation),
     .type = SB_FIELD_QUATERNION,
     .copies = 3,
     .preset = 1},
};

const sb_fields sb_pose_fields = {
    .list = pose_fields, .count = 6, .bytes = sizeof(sb_pose), .required = 1, .presets = 36};

sb_pose sb_default_pose(const sb_world *world) {
    sb_pose row;
    sb_fields_preset(&sb_pose_fields, &row, sb_frame_of(world)->info.units_per_metre);
    return row;
}

static const sb_field_spec input_fields[] = {
    {.name = "wish",
     .name_length = 4,
     .offset = offsetof(sb_input, wish),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .low = -1000000.0,
     .high = 1000000.0},
    {.name = "jump",
     .name_length = 4,
     .offset = offsetof(sb_input, jump),
     .type = SB_FIELD_NUMBER,
     .is_length = true,
     .high = 1000000.0},
};

const sb_fields sb_input_fields = {.list = input_fields, .count = 2, .bytes = sizeof(sb_input)};

static const sb_field_spec filter_fields[] = {
    {.name = "mask",
     .name_length = 4,
     .offset = offsetof(sb_filter, ignored_layers),
     .type = SB_FIELD_MASK},
    {.name = "off",
     .name_length = 3,
     .offset = offsetof(sb_filter, off),
     .type = SB_FIELD_OFF,
     .counter = "off_count",
     .list = &(const sb_list_spec){.count_offset = offsetof(sb_filter, off_count),
                                   .capacity = SB_MAX_OFF,
                                   .storage = offsetof(sb_row_lists, off)}},
    {.name = "ignore_body",
     .name_length = 11,
     .offset = offsetof(sb_filter, ignore_body),
     .type = SB_FIELD_REF},
};

const sb_fields sb_filter_fields = {.list = filter_fields, .count = 3, .bytes = sizeof(sb_filter)};

static const sb_field_spec move_fields[] = {
    {.name = "position",
     .name_length = 8,
     .offset = offsetof(sb_move, position),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = -10000000.0,
     .high = 10000000.0},
    {.name = "delta",
     .name_length = 5,
     .offset = offsetof(sb_move, delta),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = -1024.0,
     .high = 1024.0,
     .rivals = 65612},
    {.name = "velocity",
     .name_length = 8,
     .offset = offsetof(sb_move, velocity),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .low = -1000000.0,
     .high = 1000000.0,
     .needs = 8,
     .rivals = 66},
    {.name = "dt",
     .name_length = 2,
     .offset = offsetof(sb_move, dt),
     .type = SB_FIELD_NUMBER,
     .low = 1e-06,
     .high = 60,
     .needs = 4},
    {.name = "half_extents",
     .name_length = 12,
     .offset = offsetof(sb_move, half_extents),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = 0.001,
     .high = 100},
    {.name = "shape",
     .name_length = 5,
     .offset = offsetof(sb_move, shape),
     .type = SB_FIELD_CHOICE,
     .high = 3,
     .choices = shape_names},
    {.name = "legs",
     .name_length = 4,
     .offset = offsetof(sb_move, legs),
     .type = SB_FIELD_LEGS,
     .high = 1024.0,
     .counter = "leg_count",
     .list = &(const sb_list_spec){.count_offset = offsetof(sb_move, leg_count),
                                   .capacity = SB_MAX_LEGS,
                                   .storage = offsetof(sb_row_lists, legs)},
     .rivals = 65550},
    {.name = "resize",
     .name_length = 6,
     .offset = offsetof(sb_move, resize),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .may_be_zero = true,
     .low = 0.001,
     .high = 100},
    {.name = "anchor",
     .name_length = 6,
     .offset = offsetof(sb_move, anchor),
     .type = SB_FIELD_CHOICE,
     .high = 1,
     .choices = anchor_names},
    {.name = "step_height",
     .name_length = 11,
     .offset = offsetof(sb_move, step_height),
     .type = SB_FIELD_NUMBER,
     .is_length = true,
     .preset = 0.45,
     .high = 100},
    {.name = "max_slope",
     .name_length = 9,
     .offset = offsetof(sb_move, max_slope),
     .type = SB_FIELD_NUMBER,
     .preset = 50,
     .high = 89},
    {.name = "snap",
     .name_length = 4,
     .offset = offsetof(sb_move, snap),
     .type = SB_FIELD_NUMBER,
     .is_length = true,
     .preset = -1.0,
     .high = 100},
    {.name = "max_push",
     .name_length = 8,
     .offset = offsetof(sb_move, max_push),
     .type = SB_FIELD_NUMBER,
     .is_length = true,
     .preset = -1.0,
     .high = 200},
    {.name = "mode",
     .name_length = 4,
     .offset = offsetof(sb_move, mode),
     .type = SB_FIELD_CHOICE,
     .high = 2,
     .choices = mode_names},
    {.name = "origin",
     .name_length = 6,
     .offset = offsetof(sb_move, origin),
     .type = SB_FIELD_CHOICE,
     .high = 1,
     .choices = origin_names},
    {.name = "layers",
     .name_length = 6,
     .offset = offsetof(sb_move, layers),
     .type = SB_FIELD_LAYERS},
    {.name = "inputs",
     .name_length = 6,
     .offset = offsetof(sb_move, inputs),
     .type = SB_FIELD_MAPS,
     .counter = "input_count",
     .list = &(const sb_list_spec){.count_offset = offsetof(sb_move, input_count),
                                   .capacity = SB_MAX_INPUTS,
                                   .storage = offsetof(sb_row_lists, inputs),
                                   .item = &sb_input_fields,
                                   .first_column = 26},
     .needs = 12,
     .rivals = 66},
    {.name = "gravity",
     .name_length = 7,
     .offset = offsetof(sb_move, gravity),
     .type = SB_FIELD_NUMBER,
     .is_length = true,
     .preset = 9.81,
     .high = 1000000.0},
    {.name = "ground_acceleration",
     .name_length = 19,
     .offset = offsetof(sb_move, ground_acceleration),
     .type = SB_FIELD_NUMBER,
     .is_length = true,
     .preset = 50,
     .high = 1000000.0},
    {.name = "air_acceleration",
     .name_length = 16,
     .offset = offsetof(sb_move, air_acceleration),
     .type = SB_FIELD_NUMBER,
     .is_length = true,
     .preset = 10,
     .high = 1000000.0},
    {.name = "restitution",
     .name_length = 11,
     .offset = offsetof(sb_move, restitution),
     .type = SB_FIELD_NUMBER,
     .preset = 0.5,
     .high = 1},
    {.name = "min_bounce",
     .name_length = 10,
     .offset = offsetof(sb_move, min_bounce),
     .type = SB_FIELD_NUMBER,
     .is_length = true,
     .preset = 1,
     .high = 1000000.0},
    {.name = "friction",
     .name_length = 8,
     .offset = offsetof(sb_move, friction),
     .type = SB_FIELD_NUMBER,
     .preset = 0.3,
     .high = 100},
    {.name = "mask",
     .name_length = 4,
     .offset = offsetof(sb_move, filter.ignored_layers),
     .type = SB_FIELD_MASK},
    {.name = "off",
     .name_length = 3,
     .offset = offsetof(sb_move, filter.off),
     .type = SB_FIELD_OFF,
     .counter = "off_count",
     .list = &(const sb_list_spec){.count_offset = offsetof(sb_move, filter.off_count),
                                   .capacity = SB_MAX_OFF,
                                   .storage = offsetof(sb_row_lists, off)}},
    {.name = "ignore_body",
     .name_length = 11,
     .offset = offsetof(sb_move, filter.ignore_body),
     .type = SB_FIELD_REF},
};

const sb_fields sb_move_fields = {.list = move_fields,
                                  .count = 26,
                                  .bytes = sizeof(sb_move),
                                  .filter_offset = offsetof(sb_move, filter),
                                  .required = 19,
                                  .presets = 8265216,
                                  .agree = move_agrees,
                                  .can_disagree = 8236};

sb_move sb_default_move(const sb_world *world) {
    sb_move row;
    sb_fields_preset(&sb_move_fields, &row, sb_frame_of(world)->info.units_per_metre);
    row.contact_points = true;
    return row;
}

static const sb_field_spec sweep_fields[] = {
    {.name = "position",
     .name_length = 8,
     .offset = offsetof(sb_sweep, position),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = -10000000.0,
     .high = 10000000.0},
    {.name = "delta",
     .name_length = 5,
     .offset = offsetof(sb_sweep, delta),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = -1024.0,
     .high = 1024.0},
    {.name = "half_extents",
     .name_length = 12,
     .offset = offsetof(sb_sweep, half_extents),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = 0.001,
     .high = 100},
    {.name = "shape",
     .name_length = 5,
     .offset = offsetof(sb_sweep, shape),
     .type = SB_FIELD_CHOICE,
     .high = 3,
     .choices = shape_names},
    {.name = "origin",
     .name_length = 6,
     .offset = offsetof(sb_sweep, origin),
     .type = SB_FIELD_CHOICE,
     .high = 1,
     .choices = origin_names},
    {.name = "mask",
     .name_length = 4,
     .offset = offsetof(sb_sweep, filter.ignored_layers),
     .type = SB_FIELD_MASK},
    {.name = "off",
     .name_length = 3,
     .offset = offsetof(sb_sweep, filter.off),
     .type = SB_FIELD_OFF,
     .counter = "off_count",
     .list = &(const sb_list_spec){.count_offset = offsetof(sb_sweep, filter.off_count),
                                   .capacity = SB_MAX_OFF,
                                   .storage = offsetof(sb_row_lists, off)}},
    {.name = "ignore_body",
     .name_length = 11,
     .offset = offsetof(sb_sweep, filter.ignore_body),
     .type = SB_FIELD_REF},
};

const sb_fields sb_sweep_fields = {.list = sweep_fields,
                                   .count = 8,
                                   .bytes = sizeof(sb_sweep),
                                   .filter_offset = offsetof(sb_sweep, filter),
                                   .required = 7,
                                   .agree = sweep_agrees,
                                   .can_disagree = 8};

static const sb_field_spec ray_fields[] = {
    {.name = "position",
     .name_length = 8,
     .offset = offsetof(sb_ray, position),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = -10000000.0,
     .high = 10000000.0},
    {.name = "delta",
     .name_length = 5,
     .offset = offsetof(sb_ray, delta),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = -32768.0,
     .high = 32768.0},
    {.name = "mask",
     .name_length = 4,
     .offset = offsetof(sb_ray, filter.ignored_layers),
     .type = SB_FIELD_MASK},
    {.name = "off",
     .name_length = 3,
     .offset = offsetof(sb_ray, filter.off),
     .type = SB_FIELD_OFF,
     .counter = "off_count",
     .list = &(const sb_list_spec){.count_offset = offsetof(sb_ray, filter.off_count),
                                   .capacity = SB_MAX_OFF,
                                   .storage = offsetof(sb_row_lists, off)}},
    {.name = "ignore_body",
     .name_length = 11,
     .offset = offsetof(sb_ray, filter.ignore_body),
     .type = SB_FIELD_REF},
};

const sb_fields sb_ray_fields = {.list = ray_fields,
                                 .count = 5,
                                 .bytes = sizeof(sb_ray),
                                 .filter_offset = offsetof(sb_ray, filter),
                                 .required = 3};

static const sb_field_spec overlap_fields[] = {
    {.name = "position",
     .name_length = 8,
     .offset = offsetof(sb_overlap, position),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = -10000000.0,
     .high = 10000000.0},
    {.name = "half_extents",
     .name_length = 12,
     .offset = offsetof(sb_overlap, half_extents),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = 0.001,
     .high = 100},
    {.name = "shape",
     .name_length = 5,
     .offset = offsetof(sb_overlap, shape),
     .type = SB_FIELD_CHOICE,
     .high = 3,
     .choices = shape_names},
    {.name = "origin",
     .name_length = 6,
     .offset = offsetof(sb_overlap, origin),
     .type = SB_FIELD_CHOICE,
     .high = 1,
     .choices = origin_names},
    {.name = "mask",
     .name_length = 4,
     .offset = offsetof(sb_overlap, filter.ignored_layers),
     .type = SB_FIELD_MASK},
    {.name = "off",
     .name_length = 3,
     .offset = offsetof(sb_overlap, filter.off),
     .type = SB_FIELD_OFF,
     .counter = "off_count",
     .list = &(const sb_list_spec){.count_offset = offsetof(sb_overlap, filter.off_count),
                                   .capacity = SB_MAX_OFF,
                                   .storage = offsetof(sb_row_lists, off)}},
    {.name = "ignore_body",
     .name_length = 11,
     .offset = offsetof(sb_overlap, filter.ignore_body),
     .type = SB_FIELD_REF},
};

const sb_fields sb_overlap_fields = {.list = overlap_fields,
                                     .count = 7,
                                     .bytes = sizeof(sb_overlap),
                                     .filter_offset = offsetof(sb_overlap, filter),
                                     .required = 3,
                                     .agree = overlap_agrees,
                                     .can_disagree = 4};

static const sb_field_spec ground_fields[] = {
    {.name = "position",
     .name_length = 8,
     .offset = offsetof(sb_ground, position),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = -10000000.0,
     .high = 10000000.0},
    {.name = "max_drop",
     .name_length = 8,
     .offset = offsetof(sb_ground, max_drop),
     .type = SB_FIELD_NUMBER,
     .is_length = true,
     .preset = 32768.0,
     .low = 0.001,
     .high = 32768.0},
    {.name = "max_slope",
     .name_length = 9,
     .offset = offsetof(sb_ground, max_slope),
     .type = SB_FIELD_NUMBER,
     .preset = 50,
     .high = 89},
    {.name = "mask",
     .name_length = 4,
     .offset = offsetof(sb_ground, filter.ignored_layers),
     .type = SB_FIELD_MASK},
    {.name = "off",
     .name_length = 3,
     .offset = offsetof(sb_ground, filter.off),
     .type = SB_FIELD_OFF,
     .counter = "off_count",
     .list = &(const sb_list_spec){.count_offset = offsetof(sb_ground, filter.off_count),
                                   .capacity = SB_MAX_OFF,
                                   .storage = offsetof(sb_row_lists, off)}},
    {.name = "ignore_body",
     .name_length = 11,
     .offset = offsetof(sb_ground, filter.ignore_body),
     .type = SB_FIELD_REF},
};

const sb_fields sb_ground_fields = {.list = ground_fields,
                                    .count = 6,
                                    .bytes = sizeof(sb_ground),
                                    .filter_offset = offsetof(sb_ground, filter),
                                    .required = 1,
                                    .presets = 6};

sb_ground sb_default_ground(const sb_world *world) {
    sb_ground row;
    sb_fields_preset(&sb_ground_fields, &row, sb_frame_of(world)->info.units_per_metre);
    return row;
}

static const sb_field_spec place_fields[] = {
    {.name = "position",
     .name_length = 8,
     .offset = offsetof(sb_place, position),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = -10000000.0,
     .high = 10000000.0},
    {.name = "half_extents",
     .name_length = 12,
     .offset = offsetof(sb_place, half_extents),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = 0.001,
     .high = 100},
    {.name = "shape",
     .name_length = 5,
     .offset = offsetof(sb_place, shape),
     .type = SB_FIELD_CHOICE,
     .high = 3,
     .choices = shape_names},
    {.name = "max_push",
     .name_length = 8,
     .offset = offsetof(sb_place, max_push),
     .type = SB_FIELD_NUMBER,
     .is_length = true,
     .preset = -1.0,
     .high = 200},
    {.name = "origin",
     .name_length = 6,
     .offset = offsetof(sb_place, origin),
     .type = SB_FIELD_CHOICE,
     .high = 1,
     .choices = origin_names},
    {.name = "mask",
     .name_length = 4,
     .offset = offsetof(sb_place, filter.ignored_layers),
     .type = SB_FIELD_MASK},
    {.name = "off",
     .name_length = 3,
     .offset = offsetof(sb_place, filter.off),
     .type = SB_FIELD_OFF,
     .counter = "off_count",
     .list = &(const sb_list_spec){.count_offset = offsetof(sb_place, filter.off_count),
                                   .capacity = SB_MAX_OFF,
                                   .storage = offsetof(sb_row_lists, off)}},
    {.name = "ignore_body",
     .name_length = 11,
     .offset = offsetof(sb_place, filter.ignore_body),
     .type = SB_FIELD_REF},
};

const sb_fields sb_place_fields = {.list = place_fields,
                                   .count = 8,
                                   .bytes = sizeof(sb_place),
                                   .filter_offset = offsetof(sb_place, filter),
                                   .required = 3,
                                   .presets = 8,
                                   .agree = place_agrees,
                                   .can_disagree = 4};

sb_place sb_default_place(const sb_world *world) {
    sb_place row;
    sb_fields_preset(&sb_place_fields, &row, sb_frame_of(world)->info.units_per_metre);
    return row;
}

static const sb_field_spec spawn_fields[] = {
    {.name = "seed",
     .name_length = 4,
     .offset = offsetof(sb_spawn, seed),
     .type = SB_FIELD_SEED,
     .required = true},
    {.name = "half_extents",
     .name_length = 12,
     .offset = offsetof(sb_spawn, half_extents),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .required = true,
     .low = 0.001,
     .high = 100},
    {.name = "shape",
     .name_length = 5,
     .offset = offsetof(sb_spawn, shape),
     .type = SB_FIELD_CHOICE,
     .high = 3,
     .choices = shape_names},
    {.name = "low",
     .name_length = 3,
     .offset = offsetof(sb_spawn, low),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .preset = -10000000.0,
     .low = -10000000.0,
     .high = 10000000.0},
    {.name = "high",
     .name_length = 4,
     .offset = offsetof(sb_spawn, high),
     .type = SB_FIELD_VECTOR,
     .is_length = true,
     .preset = 10000000.0,
     .low = -10000000.0,
     .high = 10000000.0},
    {.name = "max_slope",
     .name_length = 9,
     .offset = offsetof(sb_spawn, max_slope),
     .type = SB_FIELD_NUMBER,
     .preset = 50,
     .high = 89},
    {.name = "origin",
     .name_length = 6,
     .offset = offsetof(sb_spawn, origin),
     .type = SB_FIELD_CHOICE,
     .high = 1,
     .choices = origin_names},
    {.name = "mask",
     .name_length = 4,
     .offset = offsetof(sb_spawn, filter.ignored_layers),
     .type = SB_FIELD_MASK},
    {.name = "off",
     .name_length = 3,
     .offset = offsetof(sb_spawn, filter.off),
     .type = SB_FIELD_OFF,
     .counter = "off_count",
     .list = &(const sb_list_spec){.count_offset = offsetof(sb_spawn, filter.off_count),
                                   .capacity = SB_MAX_OFF,
                                   .storage = offsetof(sb_row_lists, off)}},
    {.name = "ignore_body",
     .name_length = 11,
     .offset = offsetof(sb_spawn, filter.ignore_body),
     .type = SB_FIELD_REF},
};

const sb_fields sb_spawn_fields = {.list = spawn_fields,
                                   .count = 10,
                                   .bytes = sizeof(sb_spawn),
                                   .filter_offset = offsetof(sb_spawn, filter),
                                   .required = 3,
                                   .presets = 56,
                                   .agree = spawn_agrees,
                                   .can_disagree = 28};

sb_spawn sb_default_spawn(const sb_world *world) {
    sb_spawn row;
    sb_fields_preset(&sb_spawn_fields, &row, sb_frame_of(world)->info.units_per_metre);
    return row;
}

static const sb_field_spec beside_fields[] = {
    {.name = "bodies",
     .name_length = 6,
     .offset = offsetof(sb_beside, bodies),
     .type = SB_FIELD_MAPS,
     .list = &(const sb_list_spec){.count_offset = offsetof(sb_beside, body_count),
                                   .capacity = SB_MAX_BODIES,
                                   .item = &sb_body_fields}},
    {.name = "poses",
     .name_length = 5,
     .offset = offsetof(sb_beside, poses),
     .type = SB_FIELD_MAPS,
     .list = &(const sb_list_spec){.count_offset = offsetof(sb_beside, pose_count),
                                   .capacity = SB_MAX_POSES,
                                   .storage = 1,
                                   .item = &sb_pose_fields}},
    {.name = "collide",
     .name_length = 7,
     .offset = offsetof(sb_beside, collide),
     .type = SB_FIELD_BOOL},
};

const sb_fields sb_beside_fields = {.list = beside_fields, .count = 3, .bytes = sizeof(sb_beside)};

sb_status sb_world_sweep(const sb_world *world, const sb_sweep *row, sb_scratch *scratch,
                         sb_hit *result) {
    if (!passes(&sb_sweep_fields, 0, row, world, scratch)) {
        *result = (sb_hit){.position = row->position};
        return SB_BAD_REQUEST;
    }
    const sb_outcome outcome = sb_run_sweep(world, row, scratch, result);
    if (outcome != SB_ROW_DONE) {
        *result = (sb_hit){.position = row->position};
    }
    return status_of(outcome, scratch);
}

sb_status sb_world_raycast(const sb_world *world, const sb_ray *row, sb_scratch *scratch,
                           sb_hit *result) {
    if (!passes(&sb_ray_fields, 0, row, world, scratch)) {
        *result = (sb_hit){.position = row->position};
        return SB_BAD_REQUEST;
    }
    sb_ray_prepass prepass;
    sb_ask_raycast(world, row, &prepass);
    sb_outcome outcome = sb_finish_raycast(world, row, &prepass, scratch, result);
    if (outcome == SB_ROW_OVER_BUDGET) {
        sb_scene_ray_prepass(world, &prepass, 1);
        outcome = prepass.is_answered ? sb_finish_raycast(world, row, &prepass, scratch, result)
                                      : outcome;
    }
    if (outcome != SB_ROW_DONE) {
        *result = (sb_hit){.position = row->position};
    }
    return status_of(outcome, scratch);
}

sb_status sb_world_raycast_batch(const sb_world *world, const sb_ray *rows, size_t count,
                                 sb_scratch *scratch, sb_hit *results) {
    sb_status status = SB_OK;
    sb_ray_prepass prepasses[SB_PREPASS_RAYS];
    for (size_t i = 0; i < count;) {
        size_t sound = 0;
        for (; sound < SB_PREPASS_RAYS && i + sound < count &&
               passes(&sb_ray_fields, 0, &rows[i + sound], world, scratch);
             sound++) {
            sb_ask_raycast(world, &rows[i + sound], &prepasses[sound]);
        }
        if (sound == 0) {
            status = sb_world_raycast(world, &rows[i], scratch, &results[i]);
            i++;
        }
        sb_scene_ray_prepass(world, prepasses, sound);
        for (size_t k = 0; k < sound; k++, i++) {
            const sb_outcome outcome =
                sb_finish_raycast(world, &rows[i], &prepasses[k], scratch, &results[i]);
            if (outcome != SB_ROW_DONE) {
                results[i] = (sb_hit){.position = rows[i].position};
                status = status_of(outcome, scratch);
            }
        }
    }
    return status;
}

sb_status sb_world_overlap(const sb_world *world, const sb_overlap *row, sb_scratch *scratch,
                           bool *result) {
    if (!passes(&sb_overlap_fields, 0, row, world, scratch)) {
        *result = (bool){0};
        return SB_BAD_REQUEST;
    }
    const sb_outcome outcome = sb_run_overlap(world, row, scratch, result);
    if (outcome != SB_ROW_DONE) {
        *result = (bool){0};
    }
    return status_of(outcome, scratch);
}

sb_status sb_world_sight(const sb_world *world, const sb_ray *row, sb_scratch *scratch,
                         bool *result) {
    if (!passes(&sb_ray_fields, 0, row, world, scratch)) {
        *result = (bool){0};
        return SB_BAD_REQUEST;
    }
    sb_ray_prepass prepass;
    sb_ask_sight(world, row, &prepass);
    sb_outcome outcome = sb_finish_sight(world, row, &prepass, scratch, result);
    if (outcome == SB_ROW_OVER_BUDGET) {
        sb_scene_ray_prepass(world, &prepass, 1);
        outcome =
            prepass.is_answered ? sb_finish_sight(world, row, &prepass, scratch, result) : outcome;
    }
    if (outcome != SB_ROW_DONE) {
        *result = (bool){0};
    }
    return status_of(outcome, scratch);
}

sb_status sb_world_sight_batch(const sb_world *world, const sb_ray *rows, size_t count,
                               sb_scratch *scratch, bool *results) {
    sb_status status = SB_OK;
    sb_ray_prepass prepasses[SB_PREPASS_RAYS];
    for (size_t i = 0; i < count;) {
        size_t sound = 0;
        for (; sound < SB_PREPASS_RAYS && i + sound < count &&
               passes(&sb_ray_fields, 0, &rows[i + sound], world, scratch);
             sound++) {
            sb_ask_sight(world, &rows[i + sound], &prepasses[sound]);
        }
        if (sound == 0) {
            status = sb_world_sight(world, &rows[i], scratch, &results[i]);
            i++;
        }
        sb_scene_ray_prepass(world, prepasses, sound);
        for (size_t k = 0; k < sound; k++, i++) {
            const sb_outcome outcome =
                sb_finish_sight(world, &rows[i], &prepasses[k], scratch, &results[i]);
            if (outcome != SB_ROW_DONE) {
                results[i] = (bool){0};
                status = status_of(outcome, scratch);
            }
        }
    }
    return status;
}

sb_status sb_world_ground(const sb_world *world, const sb_ground *row, sb_scratch *scratch,
                          sb_hit *result) {
    if (!passes(&sb_ground_fields, 0, row, world, scratch)) {
        *result = (sb_hit){.position = row->position};
        return SB_BAD_REQUEST;
    }
    sb_ray_prepass prepass;
    sb_ask_ground(world, row, &prepass);
    sb_outcome outcome = sb_finish_ground(world, row, &prepass, scratch, result);
    if (outcome == SB_ROW_OVER_BUDGET) {
        sb_scene_ray_prepass(world, &prepass, 1);
        outcome =
            prepass.is_answered ? sb_finish_ground(world, row, &prepass, scratch, result) : outcome;
    }
    if (outcome != SB_ROW_DONE) {
        *result = (sb_hit){.position = row->position};
    }
    return status_of(outcome, scratch);
}

sb_status sb_world_ground_batch(const sb_world *world, const sb_ground *rows, size_t count,
                                sb_scratch *scratch, sb_hit *results) {
    sb_status status = SB_OK;
    sb_ray_prepass prepasses[SB_PREPASS_RAYS];
    for (size_t i = 0; i < count;) {
        size_t sound = 0;
        for (; sound < SB_PREPASS_RAYS && i + sound < count &&
               passes(&sb_ground_fields, 0, &rows[i + sound], world, scratch);
             sound++) {
            sb_ask_ground(world, &rows[i + sound], &prepasses[sound]);
        }
        if (sound == 0) {
            status = sb_world_ground(world, &rows[i], scratch, &results[i]);
            i++;
        }
        sb_scene_ray_prepass(world, prepasses, sound);
        for (size_t k = 0; k < sound; k++, i++) {
            const sb_outcome outcome =
                sb_finish_ground(world, &rows[i], &prepasses[k], scratch, &results[i]);
            if (outcome != SB_ROW_DONE) {
                results[i] = (sb_hit){.position = rows[i].position};
                status = status_of(outcome, scratch);
            }
        }
    }
    return status;
}

sb_status sb_world_place(const sb_world *world, const sb_place *row, sb_scratch *scratch,
                         sb_hit *result) {
    if (!passes(&sb_place_fields, 0, row, world, scratch)) {
        *result = (sb_hit){.position = row->position};
        return SB_BAD_REQUEST;
    }
    const sb_outcome outcome = sb_run_place(world, row, scratch, result);
    if (outcome != SB_ROW_DONE) {
        *result = (sb_hit){.position = row->position};
    }
    return status_of(outcome, scratch);
}

sb_status sb_world_spawn(const sb_world *world, const sb_spawn *row, sb_scratch *scratch,
                         sb_hit *result) {
    if (!passes(&sb_spawn_fields, 0, row, world, scratch)) {
        *result = (sb_hit){0};
        return SB_BAD_REQUEST;
    }
    const sb_outcome outcome = sb_run_spawn(world, row, scratch, result);
    if (outcome != SB_ROW_DONE) {
        *result = (sb_hit){0};
    }
    return status_of(outcome, scratch);
}

#endif
