// A few rows of a batch that are run together, so that their moves or rays can take their prepass
// side by side.
#ifndef SB_SCHEMA_GROUP_H
#define SB_SCHEMA_GROUP_H

#include "core/mover/move.h"
#include "core/schema/batch.h"

#define SB_GROUP_ROWS (SB_PREPASS_RAYS > SB_PREPASS_ROWS ? SB_PREPASS_RAYS : SB_PREPASS_ROWS)

typedef struct sb_row_group {
    size_t first, count; ///< Among the batch's rows.
    sb_row rows[SB_GROUP_ROWS];
    sb_row_lists lists; ///< For the last row. One with lists of its own ends its group.
    union {
        sb_prepass prepasses[SB_PREPASS_ROWS];
        sb_ray_prepass rays[SB_PREPASS_RAYS];
    };
} sb_row_group;

/// The most rows in a group of this batch.
static inline size_t sb_group_rows(const sb_batch *batch) {
    return batch->method->ask_ray ? SB_PREPASS_RAYS : SB_PREPASS_ROWS;
}

/// Tells whether a group's next row is run. Its prepass would be wasted, so ordinary rows go on to
/// the end of their group even when the work has reached `until`.
static inline bool sb_row_group_goes_on(const sb_scratch *scratch, uint64_t until) {
    enum { ORDINARY_GROUP_WORK = 128 * SB_PREPASS_ROWS };
    return scratch->work < until || scratch->work - until < ORDINARY_GROUP_WORK;
}

/// Takes the prepass, once all the rows have passed their checks and before any is run.
static inline void sb_row_group_prepare(sb_row_group *group, const sb_batch *batch,
                                        sb_scratch *scratch) {
    if (sb_batch_has_moves(batch) && !batch->colliding) {
        for (size_t i = 0; i < group->count; i++) {
            sb_prepass_ask(batch->world, &group->rows[i].move, &group->prepasses[i]);
        }
        sb_scene_prepass(batch->world, group->prepasses, group->count, true, scratch);
    } else if (batch->method->ask_ray) {
        for (size_t i = 0; i < group->count; i++) {
            batch->method->ask_ray(batch->world, &group->rows[i], &group->rays[i]);
        }
        sb_scene_ray_prepass(batch->world, group->rays, group->count);
    }
}

static inline sb_outcome sb_row_group_run(const sb_row_group *group, size_t index,
                                          const sb_batch *batch, sb_scratch *scratch,
                                          sb_result *result) {
    const sb_row *row = &group->rows[index];
    scratch->work += SB_WORK_PER_ROW;
    sb_scratch_settle(scratch);
    if (batch->method->ask_ray) {
        return sb_batch_run_query(batch, row, &group->rays[index], scratch, result);
    }
    return sb_batch_run(batch, group->first + index, row, &group->prepasses[index], scratch,
                        result);
}

#endif
