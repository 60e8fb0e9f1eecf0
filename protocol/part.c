#include "core/schema/group.h"
#include "protocol/call.h"
#include "protocol/pack.h"
#include "protocol/row.h"

#include <assert.h>

// Columns are given room for this many rows at a time, as if their lists were full.
#define ROWS_PER_RESERVATION (2 * SB_GROUP_ROWS)

void sb_part_start(sb_part *part, sb_span rows) {
    part->next = NULL;
    part->rows = rows;
    part->out_of_memory = false;
    part->error_count = 0;
    part->section = 0;
    part->keeper = (sb_keeper){0};
    part->prepared_bytes = 0;
    sb_buffer_clear(&part->marks);
    sb_buffer_clear(&part->maps);
    sb_names_free(&part->names);
    for (sb_set rest = part->used_columns; rest;) {
        sb_buffer_clear(&part->columns[sb_set_take(&rest)]);
    }
}

// The section's next few rows that are the part's, as the section numbers them.
static sb_span next_rows(const sb_part *part, const sb_section *section, size_t most) {
    sb_span rows = {part->rows.next - section->first_row, part->rows.end - section->first_row};
    if (rows.end > section->row_count) {
        rows.end = section->row_count;
    }
    if (rows.end - rows.next > most) {
        rows.end = rows.next + most;
    }
    return rows;
}

// Reads a group, up to a row that is wrong. If that is the first, the fault is its own.
static void read_maps(const sb_section *section, sb_span rows, sb_workspace *workspace,
                      sb_row_group *group, sb_map_row *read, sb_fault *fault) {
    assert(rows.next < rows.end);
    bool has_lists = false;
    group->first = rows.next;
    for (group->count = 0; !has_lists && rows.next < rows.end; group->count++, read++) {
        *read = (sb_map_row){.row = &group->rows[group->count],
                             .lists = &group->lists,
                             .lookup.work_limit = workspace->scratch->work_budget};
        if (!sb_row_read(section, rows.next++, workspace->zone, read, fault)) {
            return;
        }
        has_lists = read->has_lists;
    }
}

static void end_map(sb_part *part, const sb_section *section, size_t size_before,
                    sb_scratch *scratch) {
    size_t bytes = sb_row_size(section, part->rows.next++ - section->first_row);
    scratch->work += (bytes + part->maps.size - size_before) / SB_MAP_BYTES_PER_WORK;
}

static void refuse_map(sb_part *part, const sb_section *section, const msgpack_object *id,
                       const sb_fault *fault, sb_scratch *scratch) {
    size_t size_before = part->maps.size;
    sb_result_pack_fault(&part->maps, id, fault);
    scratch->work += SB_WORK_PER_FAULT;
    scratch->failures.invalid++;
    end_map(part, section, size_before, scratch);
}

static sb_stop run_maps(sb_part *part, const sb_section *section, sb_workspace *workspace,
                        uint64_t until) {
    const sb_batch *batch = &section->batch;
    sb_scratch *scratch = workspace->scratch;
    sb_row_group group;
    sb_map_row read[SB_GROUP_ROWS];
    sb_fault fault;
    read_maps(section, next_rows(part, section, sb_group_rows(batch)), workspace, &group, read,
              &fault);
    if (group.count == 0) {
        scratch->work += read->lookup.work;
        if (read->lookup.is_abandoned) {
            return SB_STOP_ABANDONED;
        }
        refuse_map(part, section, &read->id, &fault, scratch);
        return SB_STOP_AS_ASKED;
    }
    sb_row_group_prepare(&group, batch, scratch);
    for (size_t i = 0; i < group.count && (i == 0 || sb_row_group_goes_on(scratch, until)); i++) {
        sb_result result;
        scratch->work += read[i].lookup.work;
        workspace->id = &read[i].id;
        sb_outcome outcome = sb_row_group_run(&group, i, batch, scratch, &result);
        workspace->id = NULL;
        if (outcome == SB_ROW_OVER_BUDGET) {
            fault = (sb_fault){SB_CODE_BAD_REQUEST, scratch->error};
            sb_fault_place_in_row(&fault, group.first + i);
            refuse_map(part, section, &read[i].id, &fault, scratch);
            continue;
        }
        if (outcome != SB_ROW_DONE) {
            return sb_stop_for(outcome);
        }
        size_t size_before = part->maps.size;
        sb_result_pack(&part->maps, batch, sb_batch_outputs(batch, read[i].given), &read[i].id,
                       &result);
        end_map(part, section, size_before, scratch);
    }
    return SB_STOP_AS_ASKED;
}

static bool open_cursors(sb_part *part, const sb_batch *batch, size_t rows, uint8_t **cursors) {
    part->used_columns |= batch->outputs;
    for (sb_set rest = batch->outputs; rest;) {
        size_t index = sb_set_take(&rest);
        sb_buffer *column = &part->columns[index];
        if (!sb_buffer_reserve(column, rows * sb_output_bytes(&batch->method->outputs[index]))) {
            return false;
        }
        cursors[index] = column->data + column->size;
    }
    return true;
}

static void close_cursors(sb_part *part, const sb_batch *batch, uint8_t *const *cursors) {
    for (sb_set rest = batch->outputs; rest;) {
        size_t index = sb_set_take(&rest);
        part->columns[index].size = (size_t)(cursors[index] - part->columns[index].data);
    }
}

static void list_error(sb_part *part, size_t row, const sb_error *error) {
    sb_fault fault = {SB_CODE_BAD_REQUEST, *error};
    sb_fault_place_in_row(&fault, row);
    sb_pack_map(&part->maps, 3);
    sb_pack_string(&part->maps, "row");
    sb_pack_integer(&part->maps, row);
    sb_pack_fault_entries(&part->maps, &fault);
    part->error_count++;
}

static sb_stop run_columns(sb_part *part, const sb_section *section, sb_scratch *scratch,
                           uint64_t until) {
    const sb_batch *batch = &section->batch;
    sb_span rows = next_rows(part, section, ROWS_PER_RESERVATION);
    sb_sink sink;
    sink.names = &part->names;
    if (!open_cursors(part, batch, rows.end - rows.next, sink.cursors)) {
        return SB_STOP_OUT_OF_MEMORY;
    }
    sb_stop stop = sb_columns_run(batch, &section->columns, &rows, &sink, until, scratch);
    close_cursors(part, batch, sink.cursors);
    part->rows.next = section->first_row + rows.next;
    if (stop == SB_STOP_INVALID) {
        list_error(part, rows.next - 1, &scratch->error);
        scratch->failures.invalid++;
    }
    return part->names.failed ? SB_STOP_OUT_OF_MEMORY : stop;
}

static sb_stop leave_section(sb_part *part) {
    size_t tallies[SB_TALLY_COUNT];
    for (size_t i = 0; i < SB_TALLY_COUNT; i++) {
        tallies[i] = sb_part_tally(part, part->section + 1, i);
    }
    sb_buffer_append(&part->marks, tallies, sizeof tallies);
    part->section++;
    return part->marks.failed ? SB_STOP_OUT_OF_MEMORY : SB_STOP_AS_ASKED;
}

static sb_stop advance(sb_part *part, const sb_section *section, sb_workspace *workspace,
                       uint64_t until) {
    if (part->rows.next >= section->first_row + section->row_count) {
        return leave_section(part);
    }
    if (section->refused) {
        part->rows.next = section->first_row + next_rows(part, section, SIZE_MAX).end;
        return SB_STOP_AS_ASKED;
    }
    workspace->section = section;
    return section->form == SB_AS_ROWS ? run_maps(part, section, workspace, until)
                                       : run_columns(part, section, workspace->scratch, until);
}

void sb_part_run(sb_part *part, sb_call *call, sb_workspace *workspace, uint64_t until) {
    sb_stop stop = SB_STOP_AS_ASKED;
    while (!sb_part_is_finished(part) && workspace->scratch->work < until &&
           stop != SB_STOP_ABANDONED) {
        stop = call->phase == SB_PHASE_ANSWER
                   ? advance(part, &call->sections[part->section], workspace, until)
                   : sb_part_take_turns(part, call, workspace, until);
        part->out_of_memory = stop == SB_STOP_OUT_OF_MEMORY || part->maps.failed;
    }
}

size_t sb_part_size(const sb_part *part) {
    size_t size = part->maps.size;
    for (sb_set rest = part->used_columns; rest;) {
        size += part->columns[sb_set_take(&rest)].size;
    }
    return size;
}

size_t sb_part_capacity(const sb_part *part) {
    size_t capacity = part->maps.capacity + part->marks.capacity + sb_names_bytes(&part->names);
    for (sb_set rest = part->used_columns; rest;) {
        capacity += part->columns[sb_set_take(&rest)].capacity;
    }
    return capacity;
}

void sb_part_free(sb_part *part) {
    sb_buffer_free(&part->maps);
    sb_buffer_free(&part->marks);
    sb_names_free(&part->names);
    for (sb_set rest = part->used_columns; rest;) {
        sb_buffer_free(&part->columns[sb_set_take(&rest)]);
    }
}
