// Generated from tools/generate/schema.py by `./dev generate`. Do not edit.
// A part of clients/c/rows.c.
#ifndef SB_CLIENT_ROWS_H
#define SB_CLIENT_ROWS_H

static const char *const shape_names[] = {
    "box",
    "cylinder",
    "capsule",
    "ellipsoid",
};

static const char *const origin_names[] = {
    "centre",
    "feet",
};

static const char *const anchor_names[] = {
    "feet",
    "head",
};

static const char *const mode_names[] = {
    "walk",
    "fly",
    "bounce",
};

static size_t list_body(const void *rows, size_t index, sb_field *fields) {
    const sb_body *row = (const sb_body *)rows + index;
    size_t count = 0;
    fields[count++] = sb_vec3_field("position", row->position);
    if (!is_all(row->half_extents, 0)) {
        fields[count++] = sb_vec3_field("half_extents", row->half_extents);
    }
    if (row->shape != 0) {
        fields[count++] = choice_field("shape", row->shape, shape_names, 4);
    }
    if (row->origin != 0) {
        fields[count++] = choice_field("origin", row->origin, origin_names, 2);
    }
    if (row->layers != 0) {
        fields[count++] = sb_integer_field("layers", row->layers);
    }
    return count;
}

static size_t list_pose(const void *rows, size_t index, sb_field *fields) {
    const sb_pose *row = (const sb_pose *)rows + index;
    size_t count = 0;
    fields[count++] = sb_integer_field("object", row->object);
    if (!is_all(row->translation, 0)) {
        fields[count++] = sb_vec3_field("translation", row->translation);
    }
    fields[count++] = sb_quaternion_field("rotation", row->rotation);
    if (!is_all(row->pivot, 0)) {
        fields[count++] = sb_vec3_field("pivot", row->pivot);
    }
    if (row->moving) {
        fields[count++] = sb_vec3_field("from_translation", row->from_translation);
    }
    if (row->moving) {
        fields[count++] = sb_quaternion_field("from_rotation", row->from_rotation);
    }
    return count;
}

static size_t list_input(const void *rows, size_t index, sb_field *fields) {
    const sb_input *row = (const sb_input *)rows + index;
    size_t count = 0;
    if (!is_all(row->wish, 0)) {
        fields[count++] = sb_vec3_field("wish", row->wish);
    }
    if (row->jump != 0) {
        fields[count++] = sb_number_field("jump", row->jump);
    }
    return count;
}

static size_t list_more_of_move(const sb_move *row, sb_field *fields, size_t count) {
    if (!is_all(row->resize, 0)) {
        fields[count++] = sb_vec3_field("resize", row->resize);
    }
    if (row->anchor != 0) {
        fields[count++] = choice_field("anchor", row->anchor, anchor_names, 2);
    }
    if (row->leg_count != 0) {
        fields[count++] = sb_vec3s_field("legs", row->legs, row->leg_count);
    }
    if (row->shape != 0) {
        fields[count++] = choice_field("shape", row->shape, shape_names, 4);
    }
    if (row->layers != 0) {
        fields[count++] = sb_integer_field("layers", row->layers);
    }
    if (row->inputs != NULL) {
        fields[count++] = sb_input_rows(row->inputs, row->input_count);
    }
    if (row->gravity != SB_AUTO && (row->inputs || row->gravity != 9.81)) {
        fields[count++] = sb_number_field("gravity", row->gravity);
    }
    if (row->ground_acceleration != SB_AUTO && (row->inputs || row->ground_acceleration != 50)) {
        fields[count++] = sb_number_field("ground_acceleration", row->ground_acceleration);
    }
    if (row->air_acceleration != SB_AUTO && (row->inputs || row->air_acceleration != 10)) {
        fields[count++] = sb_number_field("air_acceleration", row->air_acceleration);
    }
    if (row->restitution != SB_AUTO && (row->mode == SB_MODE_BOUNCE || row->restitution != 0.5)) {
        fields[count++] = sb_number_field("restitution", row->restitution);
    }
    if (row->min_bounce != SB_AUTO && (row->mode == SB_MODE_BOUNCE || row->min_bounce != 1)) {
        fields[count++] = sb_number_field("min_bounce", row->min_bounce);
    }
    if (row->friction != SB_AUTO && (row->mode == SB_MODE_BOUNCE || row->friction != 0.3)) {
        fields[count++] = sb_number_field("friction", row->friction);
    }
    if (row->filter.dynamics) {
        fields[count++] = dynamics_field();
    }
    return count;
}

static size_t list_move(const void *rows, size_t index, sb_field *fields) {
    const sb_move *row = (const sb_move *)rows + index;
    size_t count = 0;
    fields[count++] = sb_vec3_field("position", row->position);
    if (!is_all(row->half_extents, 0)) {
        fields[count++] = sb_vec3_field("half_extents", row->half_extents);
    }
    if (row->dt == 0 && row->leg_count == 0) {
        fields[count++] = sb_vec3_field("delta", row->delta);
    }
    if (row->dt != 0 && row->leg_count == 0) {
        fields[count++] = sb_vec3_field("velocity", row->velocity);
    }
    if (row->dt != 0) {
        fields[count++] = sb_number_field("dt", row->dt);
    }
    if (row->step_height != SB_AUTO) {
        fields[count++] = sb_number_field("step_height", row->step_height);
    }
    if (row->max_slope != SB_AUTO) {
        fields[count++] = sb_number_field("max_slope", row->max_slope);
    }
    if (row->snap != SB_AUTO) {
        fields[count++] = sb_number_field("snap", row->snap);
    }
    if (row->max_push != SB_AUTO) {
        fields[count++] = sb_number_field("max_push", row->max_push);
    }
    if (row->mode != 0) {
        fields[count++] = choice_field("mode", row->mode, mode_names, 3);
    }
    if (row->origin != 0) {
        fields[count++] = choice_field("origin", row->origin, origin_names, 2);
    }
    if (row->filter.ignored_layers != 0) {
        fields[count++] = mask_field("mask", row->filter.ignored_layers);
    }
    if (row->filter.off_count != 0) {
        fields[count++] = off_field("off", row->filter.off, row->filter.off_count);
    }
    if (row->filter.ignore_body.kind != SB_REF_NONE) {
        fields[count++] = ref_field("ignore_body", row->filter.ignore_body);
    }
    count = list_more_of_move(row, fields, count);
    return count;
}

static size_t list_sweep(const void *rows, size_t index, sb_field *fields) {
    const sb_sweep *row = (const sb_sweep *)rows + index;
    size_t count = 0;
    fields[count++] = sb_vec3_field("position", row->position);
    if (!is_all(row->half_extents, 0)) {
        fields[count++] = sb_vec3_field("half_extents", row->half_extents);
    }
    fields[count++] = sb_vec3_field("delta", row->delta);
    if (row->origin != 0) {
        fields[count++] = choice_field("origin", row->origin, origin_names, 2);
    }
    if (row->filter.ignored_layers != 0) {
        fields[count++] = mask_field("mask", row->filter.ignored_layers);
    }
    if (row->filter.off_count != 0) {
        fields[count++] = off_field("off", row->filter.off, row->filter.off_count);
    }
    if (row->filter.ignore_body.kind != SB_REF_NONE) {
        fields[count++] = ref_field("ignore_body", row->filter.ignore_body);
    }
    if (row->shape != 0) {
        fields[count++] = choice_field("shape", row->shape, shape_names, 4);
    }
    if (row->filter.dynamics) {
        fields[count++] = dynamics_field();
    }
    return count;
}

static size_t list_ray(const void *rows, size_t index, sb_field *fields) {
    const sb_ray *row = (const sb_ray *)rows + index;
    size_t count = 0;
    fields[count++] = sb_vec3_field("position", row->position);
    fields[count++] = sb_vec3_field("delta", row->delta);
    if (row->filter.ignored_layers != 0) {
        fields[count++] = mask_field("mask", row->filter.ignored_layers);
    }
    if (row->filter.off_count != 0) {
        fields[count++] = off_field("off", row->filter.off, row->filter.off_count);
    }
    if (row->filter.ignore_body.kind != SB_REF_NONE) {
        fields[count++] = ref_field("ignore_body", row->filter.ignore_body);
    }
    if (row->filter.dynamics) {
        fields[count++] = dynamics_field();
    }
    return count;
}

static size_t list_overlap(const void *rows, size_t index, sb_field *fields) {
    const sb_overlap *row = (const sb_overlap *)rows + index;
    size_t count = 0;
    fields[count++] = sb_vec3_field("position", row->position);
    if (!is_all(row->half_extents, 0)) {
        fields[count++] = sb_vec3_field("half_extents", row->half_extents);
    }
    if (row->origin != 0) {
        fields[count++] = choice_field("origin", row->origin, origin_names, 2);
    }
    if (row->filter.ignored_layers != 0) {
        fields[count++] = mask_field("mask", row->filter.ignored_layers);
    }
    if (row->filter.off_count != 0) {
        fields[count++] = off_field("off", row->filter.off, row->filter.off_count);
    }
    if (row->filter.ignore_body.kind != SB_REF_NONE) {
        fields[count++] = ref_field("ignore_body", row->filter.ignore_body);
    }
    if (row->shape != 0) {
        fields[count++] = choice_field("shape", row->shape, shape_names, 4);
    }
    if (row->filter.dynamics) {
        fields[count++] = dynamics_field();
    }
    return count;
}

static size_t list_ground(const void *rows, size_t index, sb_field *fields) {
    const sb_ground *row = (const sb_ground *)rows + index;
    size_t count = 0;
    fields[count++] = sb_vec3_field("position", row->position);
    if (row->max_drop != SB_AUTO) {
        fields[count++] = sb_number_field("max_drop", row->max_drop);
    }
    if (row->max_slope != SB_AUTO) {
        fields[count++] = sb_number_field("max_slope", row->max_slope);
    }
    if (row->filter.ignored_layers != 0) {
        fields[count++] = mask_field("mask", row->filter.ignored_layers);
    }
    if (row->filter.off_count != 0) {
        fields[count++] = off_field("off", row->filter.off, row->filter.off_count);
    }
    if (row->filter.ignore_body.kind != SB_REF_NONE) {
        fields[count++] = ref_field("ignore_body", row->filter.ignore_body);
    }
    if (row->filter.dynamics) {
        fields[count++] = dynamics_field();
    }
    return count;
}

static size_t list_place(const void *rows, size_t index, sb_field *fields) {
    const sb_place *row = (const sb_place *)rows + index;
    size_t count = 0;
    fields[count++] = sb_vec3_field("position", row->position);
    if (!is_all(row->half_extents, 0)) {
        fields[count++] = sb_vec3_field("half_extents", row->half_extents);
    }
    if (row->max_push != SB_AUTO) {
        fields[count++] = sb_number_field("max_push", row->max_push);
    }
    if (row->origin != 0) {
        fields[count++] = choice_field("origin", row->origin, origin_names, 2);
    }
    if (row->filter.ignored_layers != 0) {
        fields[count++] = mask_field("mask", row->filter.ignored_layers);
    }
    if (row->filter.off_count != 0) {
        fields[count++] = off_field("off", row->filter.off, row->filter.off_count);
    }
    if (row->filter.ignore_body.kind != SB_REF_NONE) {
        fields[count++] = ref_field("ignore_body", row->filter.ignore_body);
    }
    if (row->shape != 0) {
        fields[count++] = choice_field("shape", row->shape, shape_names, 4);
    }
    if (row->filter.dynamics) {
        fields[count++] = dynamics_field();
    }
    return count;
}

static size_t list_spawn(const void *rows, size_t index, sb_field *fields) {
    const sb_spawn *row = (const sb_spawn *)rows + index;
    size_t count = 0;
    if (!is_all(row->low, -HUGE_VAL)) {
        fields[count++] = sb_vec3_field("low", row->low);
    }
    if (!is_all(row->high, HUGE_VAL)) {
        fields[count++] = sb_vec3_field("high", row->high);
    }
    if (!is_all(row->half_extents, 0)) {
        fields[count++] = sb_vec3_field("half_extents", row->half_extents);
    }
    if (row->max_slope != SB_AUTO) {
        fields[count++] = sb_number_field("max_slope", row->max_slope);
    }
    fields[count++] = sb_integer_field("seed", row->seed);
    if (row->origin != 0) {
        fields[count++] = choice_field("origin", row->origin, origin_names, 2);
    }
    if (row->filter.ignored_layers != 0) {
        fields[count++] = mask_field("mask", row->filter.ignored_layers);
    }
    if (row->filter.off_count != 0) {
        fields[count++] = off_field("off", row->filter.off, row->filter.off_count);
    }
    if (row->filter.ignore_body.kind != SB_REF_NONE) {
        fields[count++] = ref_field("ignore_body", row->filter.ignore_body);
    }
    if (row->shape != 0) {
        fields[count++] = choice_field("shape", row->shape, shape_names, 4);
    }
    if (row->filter.dynamics) {
        fields[count++] = dynamics_field();
    }
    return count;
}

static row_lister *const listers[] = {
    list_body, list_pose,    list_input,  list_move,  list_sweep,
    list_ray,  list_overlap, list_ground, list_place, list_spawn,
};

sb_field sb_body_rows(const sb_body *rows, size_t count) {
    return rows_field("bodies", 0, rows, count);
}

sb_field sb_pose_rows(const sb_pose *rows, size_t count) {
    return rows_field("poses", 1, rows, count);
}

sb_pose sb_client_default_pose(void) {
    return (sb_pose){.rotation = {.w = 1}, .from_rotation = {.w = 1}};
}

sb_field sb_input_rows(const sb_input *rows, size_t count) {
    return rows_field("inputs", 2, rows, count);
}

sb_field sb_move_rows(const sb_move *rows, size_t count) {
    return rows_field("rows", 3, rows, count);
}

sb_move sb_client_default_move(void) {
    return (sb_move){.contact_points = true,
                     .step_height = SB_AUTO,
                     .max_slope = SB_AUTO,
                     .snap = SB_AUTO,
                     .max_push = SB_AUTO,
                     .gravity = SB_AUTO,
                     .ground_acceleration = SB_AUTO,
                     .air_acceleration = SB_AUTO,
                     .restitution = SB_AUTO,
                     .min_bounce = SB_AUTO,
                     .friction = SB_AUTO};
}

sb_field sb_sweep_rows(const sb_sweep *rows, size_t count) {
    return rows_field("rows", 4, rows, count);
}

sb_field sb_ray_rows(const sb_ray *rows, size_t count) {
    return rows_field("rows", 5, rows, count);
}

sb_field sb_overlap_rows(const sb_overlap *rows, size_t count) {
    return rows_field("rows", 6, rows, count);
}

sb_field sb_ground_rows(const sb_ground *rows, size_t count) {
    return rows_field("rows", 7, rows, count);
}

sb_ground sb_client_default_ground(void) {
    return (sb_ground){.max_drop = SB_AUTO, .max_slope = SB_AUTO};
}

sb_field sb_place_rows(const sb_place *rows, size_t count) {
    return rows_field("rows", 8, rows, count);
}

sb_place sb_client_default_place(void) {
    return (sb_place){.max_push = SB_AUTO};
}

sb_field sb_spawn_rows(const sb_spawn *rows, size_t count) {
    return rows_field("rows", 9, rows, count);
}

sb_spawn sb_client_default_spawn(void) {
    return (sb_spawn){.low = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL},
                      .high = {HUGE_VAL, HUGE_VAL, HUGE_VAL},
                      .max_slope = SB_AUTO};
}

bool sb_client_sweep(sb_client *client, const char *world, const sb_sweep *rows, size_t count,
                     sb_hit *results, sb_client_error *error) {
    const sb_value *result = call_rows(client, "sweep", world, sb_sweep_rows(rows, count), error);
    return result && sb_read_hits(result, results, count, error);
}

bool sb_client_raycast(sb_client *client, const char *world, const sb_ray *rows, size_t count,
                       sb_hit *results, sb_client_error *error) {
    const sb_value *result = call_rows(client, "raycast", world, sb_ray_rows(rows, count), error);
    return result && sb_read_hits(result, results, count, error);
}

bool sb_client_overlap(sb_client *client, const char *world, const sb_overlap *rows, size_t count,
                       bool *results, sb_client_error *error) {
    const sb_value *result =
        call_rows(client, "overlap", world, sb_overlap_rows(rows, count), error);
    return result && sb_read_overlaps(result, results, count, error);
}

bool sb_client_sight(sb_client *client, const char *world, const sb_ray *rows, size_t count,
                     bool *results, sb_client_error *error) {
    const sb_value *result = call_rows(client, "sight", world, sb_ray_rows(rows, count), error);
    return result && sb_read_sights(result, results, count, error);
}

bool sb_client_ground(sb_client *client, const char *world, const sb_ground *rows, size_t count,
                      sb_hit *results, sb_client_error *error) {
    const sb_value *result = call_rows(client, "ground", world, sb_ground_rows(rows, count), error);
    return result && sb_read_hits(result, results, count, error);
}

bool sb_client_place(sb_client *client, const char *world, const sb_place *rows, size_t count,
                     sb_hit *results, sb_client_error *error) {
    const sb_value *result = call_rows(client, "place", world, sb_place_rows(rows, count), error);
    return result && sb_read_hits(result, results, count, error);
}

bool sb_client_spawn(sb_client *client, const char *world, const sb_spawn *rows, size_t count,
                     sb_hit *results, sb_client_error *error) {
    const sb_value *result = call_rows(client, "spawn", world, sb_spawn_rows(rows, count), error);
    return result && sb_read_hits(result, results, count, error);
}

static const struct {
    const char *name;
    unsigned only_for;
} move_outputs[] = {
    {"position", 0},
    {"velocity", 1},
    {"flags", 0},
    {"stepped", 0},
    {"half_extents", 2},
    {"ground", 0},
    {"crusher", 4},
    {"carried", 4},
    {"carrier", 4},
    {"contact_kind", 0},
    {"contact_plane", 0},
    {"contact_point", 8},
    {"contact_surface_normal", 8},
    {"contact_triangle", 0},
    {"contact_fraction", 0},
    {"contact_speed", 0},
    {"contact_body", 4},
    {"contact_row", 4},
    {"contact_pose", 4},
    {"trigger_inside", 16},
    {"trigger_number", 16},
    {"leg_position", 32},
    {"leg_flags", 32},
};

static unsigned uses_of(const sb_move *row, bool has_dynamics) {
    return ((row->dt != 0 && row->leg_count == 0) ? 1U : 0) | ((!is_all(row->resize, 0)) ? 2U : 0) |
           (has_dynamics ? 4U : 0) | (row->contact_points ? 8U : 0) | (row->triggers ? 16U : 0) |
           ((row->leg_count != 0) || (row->inputs != NULL) ? 32U : 0);
}

#endif
