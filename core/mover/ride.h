// The first stage of a row: the motion of its call's poses carries, pushes or crushes the body.
//
// `sb_run_move` takes both stages. With `collide`, every row rides before any moves.
#ifndef SB_MOVER_RIDE_H
#define SB_MOVER_RIDE_H

#include "core/scene/scene.h"

typedef struct sb_ride {
    sb_vec3 position; ///< Where the row's own move starts.
    sb_vec3 carried;  ///< In the world's axes.
    sb_ref carrier, crusher;
    uint16_t flags;
    bool is_straight;        ///< Its route is the line of `carried`.
    uint64_t work;           ///< What it took of the row's budget.
    const sb_filter *filter; ///< What it met: that of the row that was given.
} sb_ride;

static inline sb_ride sb_no_ride(const sb_move *move) {
    return (sb_ride){.position = move->position, .is_straight = true, .filter = &move->filter};
}

/// False if no pose moves near the row. The row has passed its checks.
bool sb_may_ride(const sb_world *world, const sb_move *move, sb_scratch *scratch);

/// Takes a row that may ride through the poses' motion. The row must outlast the ride.
sb_outcome sb_run_ride(const sb_world *world, const sb_move *move, uint64_t budget_end,
                       sb_scratch *scratch, sb_ride *ride);

/// Runs the rest of a row. `move` is as it rode, `position` included, but its filter may now meet
/// more. `prepass` is that of the move from the ride's `position`, answered, or NULL.
sb_outcome sb_run_move_after(const sb_world *world, const sb_move *move, const sb_ride *ride,
                             const sb_prepass *prepass, sb_scratch *scratch,
                             sb_move_result *result);

#endif
