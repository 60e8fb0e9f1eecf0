// The phases that come before a call's rows are answered, if it has bodies, poses or `collide`.
#include "protocol/call.h"

#include "core/collide/scratch.h"
#include "protocol/row.h"

// From this many rows, planning a crowd for several threads gains more than it costs.
#define MIN_ROWS_FOR_THREADS 4096

static void enter(sb_call *call, sb_call_phase phase, sb_span turns, bool is_parallel) {
    call->phase = phase;
    call->turns = turns;
    call->is_parallel = is_parallel;
}

// Goes on to the first section from this one that collides, or else to the answers.
static void seek_colliding(sb_call *call, size_t first) {
    for (call->phase_section = first; call->phase_section < call->section_count;
         call->phase_section++) {
        const sb_section *section = &call->sections[call->phase_section];
        if (section->row_count > 0 && !section->refused && section->batch.colliding) {
            enter(call, SB_PHASE_KEEP, (sb_span){0, section->row_count}, true);
            return;
        }
    }
    enter(call, SB_PHASE_ANSWER, (sb_span){0, call->row_count}, true);
}

// The call's own lists are prepared first, and then in a multi those of each batch.
static sb_section *section_to_prepare(sb_call *call, size_t turn) {
    return turn == 0 ? &call->own : &call->sections[turn - 1];
}

void sb_call_plan(sb_call *call) {
    const size_t turns = call->kind == SB_CALL_MULTI ? 1 + call->section_count : 1;
    call->prepare_work = 0;
    const bool has_lists = call->list_totals[SB_BESIDE_BODIES] + call->list_totals[SB_BESIDE_POSES];
    for (size_t i = 0; has_lists && call->row_count > 0 && i < turns; i++) {
        call->prepare_work += sb_batch_dynamics_work(&section_to_prepare(call, i)->dynamics);
    }
    if (call->prepare_work > 0) {
        enter(call, SB_PHASE_PREPARE, (sb_span){0, turns}, false);
    } else {
        seek_colliding(call, call->row_count > 0 ? 0 : call->section_count);
    }
}

void sb_call_next_phase(sb_call *call, sb_workspace *workspace) {
    if (call->phase == SB_PHASE_PREPARE) {
        call->prepare_work = 0;
        seek_colliding(call, 0);
        return;
    }
    sb_section *section = &call->sections[call->phase_section];
    if (call->phase == SB_PHASE_KEEP) {
        sb_colliding_batch_begin(&section->colliding, section->batch.world,
                                 workspace->has_peers &&
                                     section->row_count >= MIN_ROWS_FOR_THREADS);
    }
    sb_stage stage;
    if (sb_colliding_next_stage(section->colliding.crowd, workspace->scratch, &stage)) {
        enter(call, SB_PHASE_COLLIDE, (sb_span){stage.next, stage.end}, stage.is_parallel);
    } else {
        seek_colliding(call, call->phase_section + 1);
    }
}

// A batch of a multi fails alone, and its rows are passed over.
static void refuse(sb_part *part, sb_call *call, sb_section *section) {
    if (section != &call->own) {
        section->refused = true;
        return;
    }
    call->kind = SB_CALL_REFUSED;
    call->row_count = call->section_count = 0;
    part->rows.next = part->rows.end;
}

static sb_stop prepare(sb_part *part, sb_call *call, sb_scratch *scratch) {
    const size_t turn = part->rows.next++;
    sb_section *section = section_to_prepare(call, turn);
    sb_batch_dynamics *dynamics = &section->dynamics;
    const size_t before = sb_dynamics_memory_bytes(&dynamics->own);
    sb_fault *fault = turn > 0 ? &section->fault : &call->fault;
    const sb_status status = sb_batch_dynamics_prepare(
        dynamics, turn > 0 ? &call->own.dynamics : NULL, call->world->world, &fault->error);
    if (status == SB_BAD_REQUEST) {
        fault->code = SB_CODE_BAD_REQUEST;
        refuse(part, call, section);
    }
    const size_t after = sb_dynamics_memory_bytes(&dynamics->own);
    part->prepared_bytes += after > before ? after - before : 0;
    scratch->work += sb_batch_dynamics_work(dynamics);
    return status == SB_OUT_OF_MEMORY ? SB_STOP_OUT_OF_MEMORY : SB_STOP_AS_ASKED;
}

// A wrong row is read again when it is answered, and gets its error then. False if it is abandoned.
static bool keep_map(sb_part *part, sb_section *section, sb_workspace *workspace) {
    const size_t index = part->rows.next;
    sb_row row;
    sb_row_lists lists;
    sb_fault fault;
    sb_map_row read = {
        .row = &row, .lists = &lists, .lookup.work_limit = workspace->scratch->work_budget};
    const bool is_valid = sb_row_read(section, index, workspace->zone, &read, &fault);
    workspace->scratch->work += read.lookup.work;
    if (read.lookup.is_abandoned) {
        return false;
    }
    part->rows.next++;
    sb_colliding_batch_keep(&section->colliding, index, is_valid ? &row.move : NULL, &lists,
                            &part->keeper);
    part->keeper.failed |= !is_valid && fault.code == SB_CODE_OUT_OF_MEMORY;
    workspace->scratch->work += sb_row_size(section, index) / SB_MAP_BYTES_PER_WORK +
                                (is_valid ? SB_WORK_PER_ROW : SB_WORK_PER_FAULT);
    return true;
}

sb_stop sb_part_take_turns(sb_part *part, sb_call *call, sb_workspace *workspace, uint64_t until) {
    if (call->phase == SB_PHASE_PREPARE) {
        return prepare(part, call, workspace->scratch);
    }
    sb_section *section = &call->sections[call->phase_section];
    if (call->phase == SB_PHASE_COLLIDE) {
        const sb_outcome outcome =
            sb_colliding_batch_run(&section->colliding, &part->rows.next, part->rows.end, until,
                                   workspace->scratch, &part->keeper);
        return outcome == SB_ROW_DONE ? SB_STOP_AS_ASKED : sb_stop_for(outcome);
    }
    if (section->form == SB_AS_COLUMNS) {
        sb_columns_keep(&section->batch, &section->columns, &part->rows, &part->keeper, until,
                        workspace->scratch);
    } else if (!keep_map(part, section, workspace)) {
        return SB_STOP_ABANDONED;
    }
    return part->keeper.failed ? SB_STOP_OUT_OF_MEMORY : SB_STOP_AS_ASKED;
}

bool sb_call_get_ready(sb_call *call, sb_part *part, sb_workspace *workspace, uint64_t until) {
    while (call->phase != SB_PHASE_ANSWER) {
        sb_part_run(part, call, workspace, until);
        if (part->out_of_memory || !sb_part_is_finished(part)) {
            return false;
        }
        sb_call_next_phase(call, workspace);
        part->rows = call->turns;
    }
    return true;
}
