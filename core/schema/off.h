// Turns the names, patterns and numbers of an `off` into the objects' numbers.
#ifndef SB_SCHEMA_OFF_H
#define SB_SCHEMA_OFF_H

#include <slidebox.h>

/// The most work that one row, or one call's shared fields, may spend on this: half a row's budget.
#define SB_MAX_OFF_WORK (1 << 18)

/// Starts as zeros, but for `items` and `capacity`.
typedef struct sb_off_list {
    uint32_t *items; ///< In rising order, each once.
    uint32_t count, capacity;
    uint64_t work; ///< In the scratch's units.
} sb_off_list;

typedef enum sb_off_outcome {
    SB_OFF_ADDED,
    SB_OFF_UNKNOWN,
    SB_OFF_FULL,
    SB_OFF_COSTLY, ///< The list's `work` has passed `work_limit`.
} sb_off_outcome;

sb_off_outcome sb_off_add_number(sb_off_list *list, uint32_t object);

/// Adds the object of this name or, if there is none, all that it matches as a pattern.
sb_off_outcome sb_off_add_name(sb_off_list *list, const sb_world *world, const char *name,
                               size_t length, uint64_t work_limit);

/// Says why a name was not added. It reads on from the name in a message.
const char *sb_off_reason(sb_off_outcome outcome);

#endif
