#include "core/schema/columns.h"

#include "core/schema/group.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "columns are copied as they are");

#define PLANE_BYTES (sizeof(sb_vec3) + sizeof(double))
_Static_assert(offsetof(sb_contact, distance) == offsetof(sb_contact, normal) + sizeof(sb_vec3),
               "a plane is copied in one piece");

// A result is large, so no more than this many wait on the stack to be stored.
#define RESULTS_A_STORE 16

size_t sb_field_bytes(const sb_field_spec *field) {
    static const size_t bytes[] = {
        [SB_FIELD_NUMBER] = sizeof(double),
        [SB_FIELD_VECTOR] = sizeof(sb_vec3),
        [SB_FIELD_CHOICE] = 1,
        [SB_FIELD_SEED] = sizeof(uint64_t),
        [SB_FIELD_MASK] = sizeof(uint32_t),
        [SB_FIELD_LAYERS] = sizeof(uint32_t),
        [SB_FIELD_OBJECT] = sizeof(uint32_t),
        [SB_FIELD_REF] = sizeof(uint32_t),
        [SB_FIELD_QUATERNION] = sizeof(sb_quaternion),
        [SB_FIELD_BOOL] = 1,
        [SB_FIELD_OFF] = sizeof(uint32_t),
        [SB_FIELD_LEGS] = sizeof(sb_vec3),
        [SB_FIELD_MAPS] = 0,
    };
    return field->list && field->list->item ? field->list->item->bytes : bytes[field->type];
}

size_t sb_field_counter_bytes(const sb_field_spec *field) {
    return field->list->capacity > UINT8_MAX ? sizeof(uint16_t) : 1;
}

static size_t item_bytes(const sb_output *output) {
    static const size_t bytes[] = {
        [SB_OUTPUT_FLAGS] = sizeof(uint16_t),
        [SB_OUTPUT_FACT] = 1,
        [SB_OUTPUT_BITS] = sizeof(uint16_t),
        [SB_OUTPUT_BIT] = 1,
        [SB_OUTPUT_BOOL] = 1,
        [SB_OUTPUT_COUNT] = 1,
        [SB_OUTPUT_INDEX] = sizeof(uint32_t),
        [SB_OUTPUT_REF] = sizeof(uint32_t),
        [SB_OUTPUT_NUMBER] = sizeof(double),
        [SB_OUTPUT_VECTOR] = sizeof(sb_vec3),
        [SB_OUTPUT_PLANE] = PLANE_BYTES,
        [SB_OUTPUT_CHOICE] = 1,
        [SB_OUTPUT_GROUND] = 1,
        [SB_OUTPUT_OBJECT] = sizeof(uint32_t),
        [SB_OUTPUT_MATERIAL] = sizeof(uint32_t),
        [SB_OUTPUT_NAME] = sizeof(uint32_t),
    };
    return bytes[output->type];
}

size_t sb_output_bytes(const sb_output *output) {
    return item_bytes(output) * (output->list ? output->list->capacity : 1);
}

// Rows are loaded and stored a column at a time, so that a table is consulted once for a group.

// Tells whether a column is of numbers that are all within the field's range. False proves nothing.
static bool are_in_range(const sb_field_spec *field, const uint8_t *values, size_t bytes,
                         double units_per_metre) {
    if (field->type != SB_FIELD_VECTOR && field->type != SB_FIELD_NUMBER) {
        return false;
    }
    const double low = field->low * sb_field_scale(field, units_per_metre);
    const double high = field->high * sb_field_scale(field, units_per_metre);
    // Two at a time. The last pair may overlap the one before it.
    typedef double pair __attribute__((vector_size(2 * sizeof(double))));
    typedef int32_t pair_mask __attribute__((vector_size(2 * sizeof(double))));
    if (bytes < sizeof(pair)) {
        return false;
    }
    pair_mask all = {-1, -1, -1, -1};
    for (size_t at = 0; at < bytes; at += sizeof(pair)) {
        pair two;
        memcpy(&two, values + (at + sizeof two < bytes ? at : bytes - sizeof two), sizeof two);
        all &= (pair_mask)(two >= low) & (pair_mask)(two <= high);
    }
    return all[0] & all[2];
}

// Copies the values of any field but a list into structs that are `stride` bytes apart.
static inline void load_column(const sb_field_spec *field, const uint8_t *values, size_t count,
                               void *structs, size_t stride) {
    const sb_field_type type = field->type;
    uint8_t *place = sb_field_place(field, structs);
    for (size_t i = 0; i < count; i++, place += stride) {
        if (type == SB_FIELD_VECTOR) {
            memcpy(place, values + i * sizeof(sb_vec3), sizeof(sb_vec3));
        } else if (type == SB_FIELD_CHOICE) {
            *(unsigned *)place = values[i];
        } else if (type == SB_FIELD_NUMBER || type == SB_FIELD_SEED) {
            memcpy(place, values + i * sizeof(uint64_t), sizeof(uint64_t));
        } else if (type == SB_FIELD_QUATERNION) {
            memcpy(place, values + i * sizeof(sb_quaternion), sizeof(sb_quaternion));
        } else {
            uint32_t word = 0;
            memcpy(&word, values + i * sizeof word, sizeof word);
            if (type == SB_FIELD_REF) {
                *(sb_ref *)place = word == SB_NO_INDEX ? (sb_ref){0} : (sb_ref){SB_REF_BODY, word};
            } else {
                *(uint32_t *)place = type == SB_FIELD_MASK ? ~word : word;
            }
        }
    }
}

void sb_items_load(const sb_fields *fields, const uint8_t *const *columns, sb_set given,
                   sb_span span, double units_per_metre, void *items) {
    const size_t count = span.end - span.next;
    for (size_t i = 0; i < count; i++) {
        sb_fields_preset(fields, (char *)items + i * fields->bytes, units_per_metre);
    }
    for (sb_set rest = count > 0 ? given : 0; rest;) {
        size_t index = sb_set_take(&rest);
        const sb_field_spec *field = &fields->list[index];
        load_column(field, columns[index] + span.next * sb_field_bytes(field), count, items,
                    fields->bytes);
    }
    for (size_t i = 0; i < count; i++) {
        sb_fields_copy_defaults(fields, given, (char *)items + i * fields->bytes);
    }
}

// Loads a list of the group's one row, and returns its length. A list that is too long is not
// copied, and its check refuses it.
static uint32_t load_list(const sb_batch *batch, const sb_columns *columns, size_t index,
                          size_t row, sb_row_group *group) {
    const sb_field_spec *field = &batch->method->fields->list[index];
    const sb_list_spec *list = field->list;
    const sb_span span = {row == 0 ? 0 : columns->ends[index][row - 1], columns->ends[index][row]};
    const uint32_t count = (uint32_t)(span.end - span.next);
    void *items = sb_list_storage(field, &group->lists);
    if (count <= list->capacity && list->item) {
        sb_items_load(list->item, &columns->data[list->first_column],
                      sb_columns_parts(columns, list), span, batch->units_per_metre, items);
    } else if (count <= list->capacity) {
        size_t bytes = sb_field_bytes(field);
        memcpy(items, columns->data[index] + span.next * bytes, count * bytes);
    }
    sb_list_take(field, group->rows, items, count);
    return count;
}

// Returns the fields that some row has yet to be checked for.
static sb_set load_group(const sb_batch *batch, const sb_columns *columns, sb_span span,
                         sb_row_group *group, sb_scratch *scratch) {
    const sb_field_spec *fields = batch->method->fields->list;
    size_t most = columns->lists ? 1 : sb_group_rows(batch);
    group->first = span.next;
    group->count = span.end - span.next < most ? span.end - span.next : most;
    sb_set unchecked = columns->lists;
    for (sb_set rest = columns->fields & ~columns->lists; rest;) {
        size_t index = sb_set_take(&rest);
        size_t bytes = sb_field_bytes(&fields[index]);
        const uint8_t *values = columns->data[index] + span.next * bytes;
        load_column(&fields[index], values, group->count, group->rows, sizeof(sb_row));
        if (!are_in_range(&fields[index], values, group->count * bytes, batch->units_per_metre)) {
            unchecked |= SB_BIT(index);
        }
    }
    for (sb_set rest = columns->lists; rest;) {
        uint64_t items = load_list(batch, columns, sb_set_take(&rest), span.next, group);
        scratch->work += items * SB_WORK_PER_ITEM;
    }
    return unchecked;
}

// The number of rows before the first that is invalid. The error says why that one is.
static size_t count_valid(const sb_batch *batch, const sb_row_group *group, sb_set unchecked,
                          sb_error *error) {
    size_t valid = 0;
    while (valid < group->count && sb_batch_check(batch, unchecked, &group->rows[valid], error)) {
        valid++;
    }
    return valid;
}

static inline uint8_t *put(uint8_t *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
    return to + bytes;
}

static inline uint8_t *put_byte(uint8_t *to, uint8_t byte) {
    return put(to, &byte, 1);
}

static uint8_t *put_name(uint8_t *to, const sb_output *output, const void *value, uint32_t facts,
                         const sb_batch *batch, sb_sink *sink) {
    bool present = !output->fact || (facts & output->fact);
    uint32_t number =
        present ? sb_names_add(sink->names, sb_output_name(output, batch->world, value)) : 0;
    return put(to, &number, sizeof number);
}

// Each size is a constant, so that the copies are plain moves.
__attribute__((always_inline)) static inline uint8_t *store(uint8_t *to, const sb_output *output,
                                                            sb_output_type type, const void *record,
                                                            uint32_t facts, const sb_batch *batch,
                                                            sb_sink *sink) {
    const uint8_t *value = (const uint8_t *)record + output->offset;
    switch (type) {
    case SB_OUTPUT_FLAGS:
        return put(to, &facts, sizeof(uint16_t));
    case SB_OUTPUT_FACT:
        return put_byte(to, (facts & output->fact) != 0);
    case SB_OUTPUT_BITS:
        return put(to, value, sizeof(uint16_t));
    case SB_OUTPUT_BIT:
        return put_byte(to, (*(const uint16_t *)value & output->fact) != 0);
    case SB_OUTPUT_GROUND:
        return put_byte(to, facts & output->fact ? *value : SB_NO_GROUND);
    case SB_OUTPUT_BOOL:
    case SB_OUTPUT_COUNT:
    case SB_OUTPUT_CHOICE:
        return put_byte(to, *value);
    case SB_OUTPUT_INDEX:
        return put(to, value, sizeof(uint32_t));
    case SB_OUTPUT_REF:
        return put(to, &(uint32_t){sb_output_ref(output, (const sb_ref *)value)}, sizeof(uint32_t));
    case SB_OUTPUT_NUMBER:
        return put(to, value, sizeof(double));
    case SB_OUTPUT_VECTOR:
        return put(to, value, sizeof(sb_vec3));
    case SB_OUTPUT_PLANE:
        return put(to, value, PLANE_BYTES);
    case SB_OUTPUT_OBJECT:
    case SB_OUTPUT_MATERIAL:
    case SB_OUTPUT_NAME:
        return put_name(to, output, value, facts, batch, sink);
    }
    return to;
}

static inline uint8_t *store_column(uint8_t *to, const sb_output output, sb_output_type type,
                                    const sb_result *results, size_t count, const sb_batch *batch,
                                    sb_sink *sink) {
    if (!output.list) {
        for (size_t i = 0; i < count; i++) {
            to = store(to, &output, type, &results[i], results[i].facts, batch, sink);
        }
        return to;
    }
    const sb_item_list list = *output.list;
    for (const sb_result *result = results; result < results + count; result++) {
        for (size_t i = 0, length = sb_item_list_length(&list, result); i < length; i++) {
            to = store(to, &output, type, sb_item_list_at(&list, result, i), 0, batch, sink);
        }
    }
    return to;
}

static void store_results(const sb_batch *batch, const sb_result *results, size_t count,
                          sb_sink *sink) {
    for (sb_set rest = batch->outputs; rest;) {
        size_t index = sb_set_take(&rest);
        const sb_output *output = &batch->method->outputs[index];
        uint8_t **to = &sink->cursors[index];
        // The usual outputs get loops of their own, with no choice left in them.
#define STORE_AS(type) *to = store_column(*to, *output, type, results, count, batch, sink)
        if (output->type == SB_OUTPUT_VECTOR) {
            STORE_AS(SB_OUTPUT_VECTOR);
        } else if (output->type == SB_OUTPUT_FLAGS) {
            STORE_AS(SB_OUTPUT_FLAGS);
        } else if (output->type == SB_OUTPUT_COUNT) {
            STORE_AS(SB_OUTPUT_COUNT);
        } else if (output->type == SB_OUTPUT_PLANE) {
            STORE_AS(SB_OUTPUT_PLANE);
        } else {
            STORE_AS(output->type);
        }
    }
}

static sb_stop refuse_row(const sb_batch *batch, const sb_row *row, sb_span *span, sb_sink *sink,
                          sb_scratch *scratch) {
    sb_result result;
    memset(&result, 0, sizeof result);
    result.facts = SB_INVALID;
    for (size_t i = 0; i < batch->method->output_count; i++) {
        const sb_output *output = &batch->method->outputs[i];
        if (output->echoes) {
            put((uint8_t *)&result + output->offset, &row->position, sizeof row->position);
        }
    }
    store_results(batch, &result, 1, sink);
    scratch->work += SB_WORK_PER_FAULT;
    span->next++;
    return SB_STOP_INVALID;
}

// Runs a group until the work is used up, and stores the results.
static sb_stop run_group(const sb_batch *batch, sb_row_group *group, sb_span *span, sb_sink *sink,
                         uint64_t until, sb_scratch *scratch) {
    sb_result results[RESULTS_A_STORE];
    sb_outcome outcome = SB_ROW_DONE;
    size_t done = 0;
    size_t held = 0;
    for (sb_set rest = batch->outputs; rest;) {
        const size_t index = sb_set_take(&rest);
        sb_prefetch(sink->cursors[index],
                    group->count * item_bytes(&batch->method->outputs[index]));
    }
    sb_row_group_prepare(group, batch, scratch);
    do {
        if (held == RESULTS_A_STORE) {
            store_results(batch, results, held, sink);
            held = 0;
        }
        outcome = sb_row_group_run(group, done, batch, scratch, &results[held]);
        held += outcome == SB_ROW_DONE;
    } while (outcome == SB_ROW_DONE && ++done < group->count &&
             sb_row_group_goes_on(scratch, until));
    store_results(batch, results, held, sink);
    span->next += done;
    if (outcome == SB_ROW_OVER_BUDGET) {
        return refuse_row(batch, &group->rows[done], span, sink, scratch);
    }
    return outcome == SB_ROW_DONE ? SB_STOP_AS_ASKED : sb_stop_for(outcome);
}

static void start_group(sb_row_group *group, const sb_batch *batch, sb_span span) {
    for (size_t i = 0; i < sb_group_rows(batch) && i < span.end - span.next; i++) {
        sb_batch_preset_row(batch, &group->rows[i]);
    }
}

void sb_columns_keep(const sb_batch *batch, const sb_columns *columns, sb_span *span,
                     sb_keeper *keeper, uint64_t until, sb_scratch *scratch) {
    sb_row_group group;
    start_group(&group, batch, *span);
    while (span->next < span->end && scratch->work < until) {
        const sb_set unchecked = load_group(batch, columns, *span, &group, scratch);
        for (const sb_row *row = group.rows; row < group.rows + group.count; row++) {
            const bool is_valid = sb_batch_check(batch, unchecked, row, &scratch->error);
            sb_colliding_batch_keep(batch->colliding, span->next++, is_valid ? &row->move : NULL,
                                    &group.lists, keeper);
            scratch->work += is_valid ? SB_WORK_PER_ROW : SB_WORK_PER_FAULT;
        }
    }
}

sb_stop sb_columns_run(const sb_batch *batch, const sb_columns *columns, sb_span *span,
                       sb_sink *sink, uint64_t until, sb_scratch *scratch) {
    sb_row_group group;
    start_group(&group, batch, *span);
    const bool can_disagree =
        (columns->fields | batch->shared_fields) & batch->method->fields->can_disagree;
    sb_stop stop = SB_STOP_AS_ASKED;
    while (stop == SB_STOP_AS_ASKED && span->next < span->end && scratch->work < until) {
        sb_set unchecked = load_group(batch, columns, *span, &group, scratch);
        if (unchecked || can_disagree) {
            group.count = count_valid(batch, &group, unchecked, &scratch->error);
        }
        if (group.count == 0) {
            return refuse_row(batch, group.rows, span, sink, scratch);
        }
        stop = run_group(batch, &group, span, sink, until, scratch);
    }
    return stop;
}
