// The `move` method.
#ifndef SB_MOVER_MOVE_H
#define SB_MOVER_MOVE_H

#include "core/query/run.h"

/// How far to any side a body can get, or sweep, in so many moves that ask for this length in all.
/// A slide never lengthens a motion, and the rest is for the ways round lips, and for probes.
static inline double sb_move_reach(double length, uint32_t moves, double skin) {
    return 1.25 * length + (32.0 * moves + 128) * skin;
}

/// As sb_move_reach, for a body that gives way as it widens to these half extents.
static inline double sb_resize_reach(sb_vec3 half, double skin) {
    return 4 * sb_max(half.x, half.z) + sb_move_reach(0, 1, skin);
}

/// Fills in a prepass's questions, for a row that has passed its checks. A batch has the scene
/// answer several at once, which is faster.
void sb_prepass_ask(const sb_world *world, const sb_move *move, sb_prepass *prepass);

/// Runs a row. `prepass` is its own, answered, or NULL.
sb_outcome sb_run_move(const sb_world *world, const sb_move *move, const sb_prepass *prepass,
                       sb_scratch *scratch, sb_move_result *result);

/// As sb_run_move, but leaves aside the row's ride, `resize`, `legs`, `inputs` and `triggers`. The
/// move is cut short once the scratch's work is past `budget_end`.
sb_outcome sb_move_once(const sb_world *world, const sb_move *move, const sb_prepass *prepass,
                        uint64_t budget_end, sb_scratch *scratch, sb_move_result *result);

/// Marks a move, or a part of one, that has gone past its `budget_end`.
static inline sb_outcome sb_end_move(const sb_scratch *scratch, uint64_t budget_end,
                                     uint16_t *flags) {
    if (scratch->work <= budget_end) {
        return SB_ROW_DONE;
    }
    *flags |= SB_CUT_SHORT;
    return scratch->work_budget < SB_WORK_BUDGET ? SB_ROW_ABANDONED : SB_ROW_DONE;
}

#endif
