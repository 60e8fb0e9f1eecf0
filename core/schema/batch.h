// What the rows of one batch have in common, in either form.
#ifndef SB_SCHEMA_BATCH_H
#define SB_SCHEMA_BATCH_H

#include "core/schema/colliding.h"
#include "core/schema/method.h"

#include <string.h>

/// What checking a row and storing its result cost, in the scratch's units of work.
#define SB_WORK_PER_ROW 2
/// The work of writing an invalid row's error message.
#define SB_WORK_PER_FAULT 50
/// The work of finding, sorting and checking one item of a row's own list.
#define SB_WORK_PER_ITEM 5

typedef struct sb_batch {
    const sb_world *world;
    const sb_method *method;
    double units_per_metre;
    sb_row shared; ///< The defaults, under the shared fields.
    sb_set shared_fields;
    sb_set beside;  ///< Those of `sb_beside_fields` that it has. Set before the outputs.
    sb_set outputs; ///< The results wanted of every row.
    /// In rows, the outputs wanted only where a field that they follow is given.
    sb_set conditional;
    sb_set followed_fields;      ///< The fields that the conditional outputs follow.
    sb_set parts[SB_LIST_COUNT]; ///< The outputs that make up each list's items.
    sb_set all_parts;
    sb_colliding_batch *colliding; ///< NULL unless its rows block one another.
    bool wants_triggers;           ///< Of a query. A move's row says so itself.
    bool wants_obstacle;           ///< Of `overlap`: what it hit.
    bool may_be_void; ///< An output may stand for a triangle or a ref that is not there.
    bool has_names;   ///< One of the outputs is a name.
} sb_batch;

static inline bool sb_batch_has_moves(const sb_batch *batch) {
    return batch->method->fields == &sb_move_fields;
}

/// Starts a batch with the defaults. The caller then adds the shared fields, each checked.
void sb_batch_start(sb_batch *batch, const sb_world *world, const sb_method *method);

/// Sets the outputs: those `listed`, the form's defaults if asked, and those that they cannot be
/// read without. `given` is the fields that all the rows have.
void sb_batch_want(sb_batch *batch, sb_form form, sb_set listed, bool defaults, sb_set given);

/// The outputs of a row that has these fields.
static inline sb_set sb_batch_outputs(const sb_batch *batch, sb_set given) {
    sb_set outputs = batch->outputs;
    for (sb_set rest = given & batch->followed_fields ? batch->conditional : 0; rest;) {
        size_t index = sb_set_take(&rest);
        outputs |= batch->method->outputs[index].follows & given ? SB_BIT(index) : 0;
    }
    return outputs;
}

/// Runs a row that is no move, and then finds the obstacle or the triggers that are wanted. A ray's
/// `prepass` is NULL if it is yet to be taken.
sb_outcome sb_batch_run_query(const sb_batch *batch, const sb_row *row,
                              const sb_ray_prepass *prepass, sb_scratch *scratch,
                              sb_result *result);

/// Gives the result of the checked row with this index. A move's `prepass` is answered, or NULL.
static inline sb_outcome sb_batch_run(const sb_batch *batch, size_t index, const sb_row *row,
                                      const sb_prepass *prepass, sb_scratch *scratch,
                                      sb_result *result) {
    if (batch->colliding) {
        sb_colliding_batch_recall(batch->colliding, index, &result->move);
        sb_finish_move_row(row, scratch, result);
        return SB_ROW_DONE;
    }
    if (sb_batch_has_moves(batch)) {
        return sb_run_move_row(batch->world, row, prepass, scratch, result);
    }
    return sb_batch_run_query(batch, row, NULL, scratch, result);
}

/// Makes a row a copy of `shared`. With a size that it knows, GCC copies by `rep movs`, which is
/// slow to start.
static inline void sb_batch_preset_row(const sb_batch *batch, sb_row *row) {
    memcpy(row, &batch->shared, batch->method->fields->bytes);
}

/// Takes a copy of `shared` in which a row has set its `own` fields, and drops from it the shared
/// fields that those overrule. Returns the fields that the row then has.
sb_set sb_batch_merge(const sb_batch *batch, sb_set own, sb_row *row);

/// Checks the values of a merged row, all but the shared ones.
static inline bool sb_batch_check(const sb_batch *batch, sb_set own, const sb_row *row,
                                  sb_error *error) {
    const sb_fields *fields = batch->method->fields;
    while (own) {
        if (!sb_field_check(&fields->list[sb_set_take(&own)], row, batch->world,
                            batch->units_per_metre, error)) {
            return false;
        }
    }
    return !fields->agree || fields->agree(row, batch->world, error);
}

#endif
