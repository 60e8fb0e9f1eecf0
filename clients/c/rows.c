// Sends the core's row structs as fields, and makes the blocking calls that take them.
#include "clients/c/pack.h"

#include <math.h>

/// Lists the fields that the struct at `index` is sent as, and counts them.
typedef size_t row_lister(const void *rows, size_t index, sb_field *fields);

static bool is_all(sb_vec3 v, double value) {
    return v.x == value && v.y == value && v.z == value;
}

/// A value that is no choice is sent as a number, for the server to refuse.
static sb_field choice_field(const char *name, unsigned value, const char *const *choices,
                             unsigned count) {
    return value < count ? sb_text_field(name, choices[value]) : sb_number_field(name, (int)value);
}

static sb_field mask_field(const char *name, uint32_t ignored_layers) {
    return sb_integer_field(name, (uint32_t)~ignored_layers);
}

static sb_field ref_field(const char *name, sb_ref ref) {
    return sb_integer_field(name, ref.index);
}

static sb_field dynamics_field(void) {
    return (sb_field){.name = "filter.dynamics",
                      .kind = SB_PACK_REFUSED,
                      .data = "cannot be sent; give sb_body_rows and sb_pose_rows beside the rows"};
}

static sb_field off_field(const char *name, const uint32_t *objects, size_t count) {
    return (sb_field){.name = name, .kind = SB_PACK_OBJECTS, .data = objects, .count = count};
}

static sb_field rows_field(const char *name, unsigned lister, const void *rows, size_t count) {
    return (sb_field){
        .name = name, .kind = SB_PACK_ROWS, .data = rows, .count = count, .integer = lister};
}

static const sb_value *call_rows(sb_client *client, const char *method, const char *world,
                                 sb_field rows, sb_client_error *error) {
    const sb_field fields[] = {sb_text_field("world", world), rows};
    return sb_client_call(client, method, fields, SB_COUNT_OF(fields), error);
}

#include "clients/c/generated/rows.h"

size_t sb_list_row(const sb_field *rows, size_t index, sb_field fields[SB_MAX_ROW_FIELDS]) {
    return listers[rows->integer](rows->data, index, fields);
}

sb_field sb_move_outputs(const sb_move *rows, size_t count, bool has_dynamics,
                         sb_output_names *storage) {
    _Static_assert(SB_COUNT_OF(move_outputs) <= SB_COUNT_OF(storage->names), "they fit");
    unsigned uses = 0;
    for (size_t i = 0; rows && i < count; i++) {
        uses |= uses_of(&rows[i], has_dynamics);
    }
    size_t listed = 0;
    for (size_t i = 0; i < SB_COUNT_OF(move_outputs); i++) {
        if ((move_outputs[i].only_for & ~uses) == 0) {
            storage->names[listed++] = move_outputs[i].name;
        }
    }
    return sb_texts_field("outputs", storage->names, listed);
}

/// Adds what the core would give and the wire does not say.
static void match_core(const sb_move *move, sb_move_result *result) {
    if (result->flags & SB_INVALID) {
        result->position = move->position;
        return;
    }
    result->half_extents = result->flags & SB_RESIZED ? move->resize : move->half_extents;
    if (!move->triggers) {
        result->trigger_count = 0;
        result->flags &= (uint16_t)~SB_MORE_TRIGGERS;
    }
    for (int i = 0; !move->contact_points && i < result->contact_count; i++) {
        result->contacts[i].point = result->contacts[i].surface_normal = (sb_vec3){0};
    }
}

bool sb_read_moves_of(const sb_value *result, const sb_move *rows, sb_move_result *results,
                      size_t count, sb_client_error *error) {
    sb_client_error unwanted;
    error = error ? error : &unwanted;
    bool served = sb_read_moves(result, results, count, error);
    for (size_t i = 0; (served || error->bad_rows) && i < count; i++) {
        match_core(&rows[i], &results[i]);
    }
    return served;
}

bool sb_client_move(sb_client *client, const char *world, const sb_move *rows, size_t count,
                    sb_move_result *results, sb_client_error *error) {
    sb_output_names outputs;
    const sb_field fields[] = {sb_text_field("world", world), sb_move_rows(rows, count),
                               sb_move_outputs(rows, count, false, &outputs)};
    const sb_value *result = sb_client_call(client, "move", fields, SB_COUNT_OF(fields), error);
    return result && sb_read_moves_of(result, rows, results, count, error);
}
