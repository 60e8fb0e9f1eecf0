// The parts of `explain`, which docs/debugging.md describes.
#ifndef SB_CLI_EXPLAIN_EXPLAIN_H
#define SB_CLI_EXPLAIN_EXPLAIN_H

#include "cli/explain/measure.h"
#include "cli/explain/trace.h"
#include "protocol/call.h"
#include "protocol/row.h"

#include <jansson.h>
#include <slidebox.h>

// input.c: finds a row in what a client, the server's log or `slidebox check` has printed

/// Starts as zeros.
typedef struct sb_row_input {
    json_t *call;     ///< The arguments of the `move` that holds the row, as they were written.
    size_t index;     ///< Of the row, in the call's `rows`.
    size_t row_count; ///< In all the input.
} sb_row_input;

/// `operand` is the text itself, a file, or "-". Rows are counted from 0, through all its calls.
/// Whether or not this succeeds, the caller releases `call`.
sb_status sb_row_input_read(const char *operand, size_t wanted, sb_row_input *input,
                            sb_error *error);

// replay.c: decodes and runs one row just as the server does

/// Starts as zeros.
typedef struct sb_replay {
    const sb_world *world;
    size_t index; ///< Of the row, in its call.
    sb_row row;
    sb_row_lists lists;
    sb_map_row read;
    sb_result result;
    json_t *reply; ///< The row's result, as the server would send it.
    sb_move_trace trace;

    // What the row points into.
    sb_buffer message;
    sb_call call;
    sb_workspace workspace;
} sb_replay;

/// Whichever world and hash the input names, it is run in this world. Whether or not this succeeds,
/// the replay is to be freed.
sb_status sb_replay_run(sb_replay *replay, sb_world *world, const sb_row_input *input,
                        sb_error *error);

void sb_replay_free(sb_replay *replay);

// events.c: prints a line for each event of the trace

void sb_explain_trace(sb_traced_move traced, const sb_move_trace *trace);

// report.c: puts the move into words

/// Names the level and the row, and says if the row comes from another world or mover.
void sb_explain_heading(const char *level, const sb_world *world, const sb_row_input *input,
                        size_t row);

/// Prints the row's body, its trace and its result.
void sb_explain_replay(const sb_replay *replay);

// obj.c: writes the body, its path and what is near it as an OBJ file

/// Also prints what it wrote.
sb_status sb_explain_write_obj(const sb_replay *replay, const char *path, sb_error *error);

#endif
