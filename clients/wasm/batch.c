// A batch, as the host runs it:
//
//     start, the shared fields, share, and then either
//     want_rows, and for each row: start_row, its own fields, run_row
//     give_column for each column, want_columns, and run_columns until it is done
//
// With `collide`, start_colliding and collide come after the outputs are wanted, and in rows the
// host goes through them all once more between those two.
#include "clients/wasm/instance.h"
#include "core/collide/scratch.h"
#include "core/math/error.h"

static sb_batch *const batch = &sb_self.batch;

// The fields beside the rows are numbered after a row's own.
static bool is_beside(size_t index) {
    return index >= batch->method->fields->count;
}

static const sb_field_spec *field_at(size_t index) {
    const sb_fields *fields = batch->method->fields;
    return is_beside(index) ? &sb_beside_fields.list[index - fields->count] : &fields->list[index];
}

static void *holder_of(size_t index) {
    return is_beside(index) ? (void *)&sb_self.dynamics.fields : &sb_self.row;
}

static bool is_complete(sb_set given) {
    return sb_fields_complete(batch->method->fields, given, &sb_self.error);
}

static sb_status out_of_memory(void) {
    return sb_fail(&sb_self.error, SB_OUT_OF_MEMORY, "out of memory");
}

SB_EXPORT(void, start, (size_t method)) {
    sb_batch_start(batch, sb_self.world, sb_method_at(method));
    sb_self.row = batch->shared;
    sb_self.lists = &sb_self.shared_lists;
    sb_self.written = sb_self.listed = 0;
    sb_self.is_keeping = false;
    sb_batch_dynamics_clear(&sb_self.dynamics);
    sb_self.columns.fields = sb_self.columns.lists = sb_self.columns.parts = 0;
}

// Where the host writes a list's items, up to their limit.
SB_EXPORT(void *, list_room, (size_t field)) {
    return sb_list_storage(field_at(field), sb_self.lists);
}

SB_EXPORT(void, take_list, (size_t field, void *items, uint32_t count)) {
    sb_list_take(field_at(field), holder_of(field), items, count);
}

SB_EXPORT(void, start_off, (void)) {
    sb_self.off = (sb_off_list){sb_self.lists->off, 0, SB_MAX_OFF};
}

// Adds a name, or for NULL the object with this number. Returns why it cannot, or NULL.
SB_EXPORT(const char *, add_off, (const char *name, size_t length_or_number)) {
    const sb_off_outcome outcome =
        name ? sb_off_add_name(&sb_self.off, sb_self.world, name, length_or_number, SB_MAX_OFF_WORK)
             : sb_off_add_number(&sb_self.off, length_or_number);
    return outcome == SB_OFF_ADDED ? NULL : sb_off_reason(outcome);
}

SB_EXPORT(uint32_t, off_count, (void)) {
    return sb_self.off.count;
}

SB_EXPORT(void, give_part, (size_t part, const uint8_t *data)) {
    sb_self.parts[part] = data;
}

// Gives a list's maps their defaults, and then the columns of the fields `given`, if any.
SB_EXPORT(void, load_items, (size_t field, void *items, uint32_t count, uint32_t given)) {
    const sb_list_spec *list = field_at(field)->list;
    sb_items_load(list->item, sb_self.parts, given, (sb_span){0, count}, batch->units_per_metre,
                  items);
}

// Checks that a map of a list lacks none of its required fields, and completes it if it is `at` an
// address.
SB_EXPORT(sb_status, check_item, (size_t field, uint32_t given, void *at)) {
    const sb_fields *item = field_at(field)->list->item;
    if (at) {
        sb_fields_copy_defaults(item, given, at);
    }
    return sb_fields_complete(item, given, &sb_self.error) ? SB_OK : SB_BAD_REQUEST;
}

SB_EXPORT(sb_status, share, (void)) {
    sb_set fields = sb_self.written;
    const size_t count = batch->method->fields->count;
    batch->shared = sb_self.row;
    batch->shared_fields = fields & (SB_BIT(count) - 1);
    sb_self.dynamics.given = fields >> count;
    sb_self.lists = &sb_self.own_lists;
    while (fields) {
        const size_t index = sb_set_take(&fields);
        if (!sb_field_check(field_at(index), holder_of(index), batch->world, batch->units_per_metre,
                            &sb_self.error)) {
            return SB_BAD_REQUEST;
        }
    }
    const sb_batch_dynamics *outer = sb_self.is_in_multi ? &sb_self.outer : NULL;
    sb_batch_dynamics_attach(&sb_self.dynamics, outer, batch);
    return sb_batch_dynamics_prepare(&sb_self.dynamics, outer, batch->world, &sb_self.error);
}

// Makes the last batch's bodies and poses those of a multi, or ends the multi.
SB_EXPORT(void, hand_down, (bool is_in_multi)) {
    const sb_batch_dynamics last = sb_self.dynamics;
    sb_self.dynamics = sb_self.outer;
    sb_self.outer = last;
    sb_self.is_in_multi = is_in_multi;
}

SB_EXPORT(void, list_usual_parts, (size_t list)) {
    sb_self.listed |= sb_method_usual_parts(batch->method, &sb_item_lists[list], batch->beside);
}

// Rows that collide

SB_EXPORT(sb_status, start_colliding, (size_t count)) {
    if (!sb_colliding_batch_start(&sb_self.colliding, count)) {
        return out_of_memory();
    }
    batch->colliding = &sb_self.colliding;
    sb_self.keeper = (sb_keeper){0};
    sb_self.is_keeping = true;
    for (size_t i = 0; i < count; i++) {
        sb_colliding_batch_keep(batch->colliding, i, NULL, NULL, NULL);
    }
    return SB_OK;
}

SB_EXPORT(sb_status, collide, (void)) {
    sb_colliding_batch *rows = batch->colliding;
    sb_scratch *scratch = sb_self.scratch;
    if (sb_self.columns.fields) {
        sb_columns_keep(batch, &sb_self.columns, &(sb_span){0, rows->count}, &sb_self.keeper,
                        UINT64_MAX, scratch);
    }
    sb_self.is_keeping = false;
    sb_colliding_batch_begin(rows, batch->world, false);
    bool fine = !sb_self.keeper.failed;
    for (sb_stage stage; fine && sb_colliding_next_stage(rows->crowd, scratch, &stage);) {
        fine = sb_colliding_batch_run(rows, &stage.next, stage.end, UINT64_MAX, scratch,
                                      &sb_self.keeper) == SB_ROW_DONE;
    }
    return fine ? SB_OK : out_of_memory();
}

// Rows

SB_EXPORT(void, want_rows, (bool defaults)) {
    sb_batch_want(batch, SB_AS_ROWS, sb_self.listed, defaults, 0);
}

SB_EXPORT(void, start_row, (void)) {
    sb_self.written = 0;
    sb_self.row = batch->shared;
}

SB_EXPORT(sb_status, run_row, (size_t index)) {
    const sb_set own = sb_self.written;
    sb_set given = sb_batch_merge(batch, own, &sb_self.row);
    if (!is_complete(given) || !sb_batch_check(batch, own, &sb_self.row, &sb_self.error)) {
        return SB_BAD_REQUEST;
    }
    sb_self.outputs = sb_batch_outputs(batch, given);
    if (sb_self.is_keeping) {
        sb_colliding_batch_keep(batch->colliding, index, &sb_self.row.move, &sb_self.own_lists,
                                &sb_self.keeper);
        return SB_OK;
    }
    sb_outcome outcome =
        sb_batch_run(batch, index, &sb_self.row, NULL, sb_self.scratch, &sb_self.result);
    return outcome == SB_ROW_DONE ? SB_OK : out_of_memory();
}

SB_EXPORT(const char *, output_name, (size_t output, const void *value)) {
    return sb_output_name(&batch->method->outputs[output], batch->world, value);
}

// Columns

// Columns are numbered by field, and then come those of the fields of lists' maps.
SB_EXPORT(void, give_column, (size_t number, const uint8_t *data, const uint32_t *ends)) {
    sb_columns *columns = &sb_self.columns;
    *(number < batch->method->fields->count ? &columns->fields : &columns->parts) |= SB_BIT(number);
    columns->lists |= ends ? SB_BIT(number) : 0;
    columns->data[number] = data;
    columns->ends[number] = ends;
}

SB_EXPORT(sb_status, want_columns, (bool defaults)) {
    sb_set given = sb_batch_merge(batch, sb_self.columns.fields, &batch->shared);
    sb_batch_want(batch, SB_AS_COLUMNS, sb_self.listed, defaults, given);
    sb_self.outputs = batch->outputs;
    sb_names_free(&sb_self.names);
    sb_self.sink.names = &sb_self.names;
    sb_self.span.next = 0;
    return is_complete(given) ? SB_OK : SB_BAD_REQUEST;
}

// Runs up to a row, or to just after an invalid one.
SB_EXPORT(sb_status, run_columns, (size_t end)) {
    sb_self.span.end = end;
    sb_stop stop = sb_columns_run(batch, &sb_self.columns, &sb_self.span, &sb_self.sink, UINT64_MAX,
                                  sb_self.scratch);
    if (stop == SB_STOP_INVALID) {
        sb_self.error = sb_self.scratch->error;
        return SB_BAD_REQUEST;
    }
    return stop == SB_STOP_AS_ASKED && !sb_self.names.failed ? SB_OK : out_of_memory();
}

SB_EXPORT(const char *, column_name, (uint32_t number)) {
    return sb_names_at(&sb_self.names, number);
}
