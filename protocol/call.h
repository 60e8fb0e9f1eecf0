// One call, from its bytes to its reply:
//
//     sb_call_open     checks all but the rows
//     sb_part_run      decodes, runs and encodes some rows; threads may each run a part
//     sb_call_reply    joins the parts
//
// With bodies, poses or `collide`, other phases come before the rows are answered. Parts run each
// phase's *turns* as they do rows, and when all are done, sb_call_next_phase begins the next.
//
// Calls and parts start as zeros, and keep their memory from one use to the next.
#ifndef SB_PROTOCOL_CALL_H
#define SB_PROTOCOL_CALL_H

#include "protocol/catalog.h"
#include "protocol/section.h"

/// What each thread needs of its own. All work is counted in the scratch.
typedef struct sb_workspace {
    sb_scratch *scratch;
    msgpack_zone *zone;
    const msgpack_object *id;  ///< Of the row that is being run, for the scratch's failure hook.
    const sb_section *section; ///< The one that is being answered, for the same hook.
    bool has_peers;            ///< Other threads may share a call with this one.
    bool may_leave_unopened;   ///< The scratch's `work_budget` holds for opening a call too.
} sb_workspace;

/// Whether or not this succeeds, the workspace is to be closed.
bool sb_workspace_open(sb_workspace *workspace);
void sb_workspace_close(sb_workspace *workspace);

/// The first byte of every reply: the head of an array of four.
#define SB_REPLY_OPENER "\x94"

#define SB_INFO "info"
#define SB_AUTH "auth"

typedef enum sb_call_kind {
    SB_CALL_REFUSED,
    SB_CALL_INFO,
    SB_CALL_AUTH,
    SB_CALL_OBJECTS,
    SB_CALL_BATCH,
    SB_CALL_MULTI,
} sb_call_kind;

typedef enum sb_call_phase {
    SB_PHASE_ANSWER,  ///< The last, whose turns are the call's rows.
    SB_PHASE_PREPARE, ///< A turn prepares one batch's bodies and poses, or the multi's.
    SB_PHASE_KEEP,    ///< A turn reads one row of a section that collides.
    SB_PHASE_COLLIDE, ///< One stage of moving those rows.
} sb_call_phase;

typedef struct sb_call {
    sb_call_kind kind;
    sb_packed msgid;
    const char *method; ///< A constant, or NULL if there is no such method.
    const sb_catalog *catalog;
    const sb_named_world *world; ///< NULL unless it names one that there is.
    double deadline_ms;          ///< From its arrival. Infinite if it gave none.
    sb_text token;               ///< That of `auth`, for the server to judge.
    size_t row_count;            ///< In all its sections.
    sb_section *sections;        ///< Its batches.
    size_t section_count;
    sb_section own; ///< Its one batch, or the fields that hold for all of them.
    sb_buffer multi_sections;
    size_t list_totals[SB_MAX_CALL_LISTS]; ///< All its bodies, and all its poses.
    sb_lookup lookup; ///< If this is abandoned, the call is to be opened again.

    sb_call_phase phase;
    sb_span turns;
    bool is_parallel;      ///< The turns may be shared out among parts.
    size_t phase_section;  ///< The one that is being kept or moved.
    uint64_t prepare_work; ///< Until the bodies and poses have been prepared.

    sb_fault fault; ///< Why it was refused.
} sb_call;

/// What a part counts as it goes: the bytes of each column, by its index, and these.
enum { SB_TALLY_MAPS = SB_MAX_OUTPUTS, SB_TALLY_ERRORS, SB_TALLY_COUNT };

/// A run of a call's rows, and their results so far.
typedef struct sb_part {
    struct sb_part *next; ///< The part with the rows that follow.
    sb_span rows;         ///< Or before the last phase, turns.
    sb_keeper keeper;
    size_t prepared_bytes; ///< What its bodies and poses took.
    bool out_of_memory;
    size_t error_count;
    sb_buffer maps;      ///< Packed: the results of rows, or the errors of columns.
    size_t section;      ///< The one that it has reached.
    sb_buffer marks;     ///< Its tallies at the end of each section before that one.
    sb_names names;      ///< Those in its columns.
    sb_set used_columns; ///< Those that may hold memory.
    sb_buffer columns[SB_MAX_OUTPUTS];
} sb_part;

/// Takes a call that the scanner has passed. The bytes and the catalog must last until the reply.
void sb_call_open(sb_call *call, const uint8_t *bytes, size_t size, const sb_catalog *catalog,
                  sb_workspace *workspace);

/// Reads only the msgid and the method, from a call of which at least the msgid has arrived. The
/// call is left refused, and the caller fills in its fault.
void sb_call_open_head(sb_call *call, const uint8_t *bytes, size_t size);

/// Sets an opened call's first phase.
void sb_call_plan(sb_call *call);

/// Begins the next phase, once every turn of one that is not the last has been run.
void sb_call_next_phase(sb_call *call, sb_workspace *workspace);

/// Runs all the phases but the last in one part, which was started with the call's `turns`, and
/// leaves it all the rows. Returns false if memory ran out or the scratch's work reached `until`.
bool sb_call_get_ready(sb_call *call, sb_part *part, sb_workspace *workspace, uint64_t until);

/// Appends the reply. The parts, if the call has rows, must have run them all or have failed.
sb_code sb_call_reply(const sb_call *call, const sb_part *parts, sb_buffer *out,
                      sb_scratch *scratch);

/// At least the bytes that the reply will hold beyond the results in its parts. This is the whole
/// reply of `info` or `objects`. It takes about as long as packing them would.
size_t sb_reply_overhead_bytes(const sb_call *call, const sb_part *parts);

/// The work of packing the reply, beyond that of its rows.
uint64_t sb_reply_work(const sb_call *call);

/// Appends the result of the section with this index, joined from the parts.
void sb_join_section(const sb_call *call, size_t index, const sb_part *parts, sb_buffer *out);

/// Appends the notification that a connection is refused.
void sb_notify_refusal(const sb_fault *fault, sb_buffer *out);

/// The bytes that a call has allocated.
size_t sb_call_capacity(const sb_call *call);

void sb_call_free(sb_call *call);

void sb_part_start(sb_part *part, sb_span rows);

/// Runs rows until they are done, the scratch's work reaches `until`, or a row is abandoned.
void sb_part_run(sb_part *part, sb_call *call, sb_workspace *workspace, uint64_t until);

/// One step of sb_part_run, in a phase before the last.
sb_stop sb_part_take_turns(sb_part *part, sb_call *call, sb_workspace *workspace, uint64_t until);

/// The memory that a part has added to its call.
static inline size_t sb_part_call_bytes(const sb_part *part) {
    return part->keeper.allocated_bytes + part->prepared_bytes;
}

static inline bool sb_part_is_finished(const sb_part *part) {
    return part->rows.next == part->rows.end || part->out_of_memory;
}

/// A tally as it stood, or will stand, when the part reaches a section.
static inline size_t sb_part_tally(const sb_part *part, size_t section, size_t tally) {
    if (section == 0) {
        return 0;
    }
    if (section <= part->section) {
        return ((const size_t *)part->marks.data)[(section - 1) * SB_TALLY_COUNT + tally];
    }
    if (tally < SB_MAX_OUTPUTS) {
        return part->columns[tally].size;
    }
    return tally == SB_TALLY_MAPS ? part->maps.size : part->error_count;
}

/// The bytes of a part's results.
size_t sb_part_size(const sb_part *part);

/// The bytes that a part has allocated.
size_t sb_part_capacity(const sb_part *part);

void sb_part_free(sb_part *part);

#endif
