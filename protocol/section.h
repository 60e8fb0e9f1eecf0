// One batch of a call. A call of `multi` has several, and numbers its rows through all of them.
#ifndef SB_PROTOCOL_SECTION_H
#define SB_PROTOCOL_SECTION_H

#include "core/schema/beside.h"
#include "core/schema/columns.h"
#include "protocol/buffer.h"
#include "protocol/fault.h"
#include "protocol/token.h"

#include <msgpack.h>

/// The search for the objects in a row's `off`, or in all of a call's shared ones.
typedef struct sb_lookup {
    uint64_t work;
    uint64_t work_limit; ///< As the scratch's, or 0 for none.
    bool is_abandoned;   ///< It failed for that limit alone, and is to be run again elsewhere.
} sb_lookup;

/// Starts as zeros, and keeps its memory from one use to the next.
typedef struct sb_section {
    size_t first_row, row_count;
    sb_batch batch;
    sb_form form;
    sb_columns columns;
    const uint8_t *rows;
    /// Holds uint32_t. In rows, where each ends, from `rows`; in columns, the lists' `ends`.
    sb_buffer ends;
    sb_buffer shared_lists;                  ///< An sb_row_lists, once a shared field needs one.
    sb_buffer call_lists[SB_MAX_CALL_LISTS]; ///< The items of the lists beside the rows.
    sb_batch_dynamics dynamics;
    sb_colliding_batch colliding;
    bool refused;
    sb_fault fault;
} sb_section;

/// Takes a packed array as the section's rows, and gives its extent.
bool sb_section_take_rows(sb_section *section, const uint8_t *at, sb_packed *whole,
                          sb_fault *fault);

/// Takes a map as the columns of a section whose batch has been started.
bool sb_section_take_columns(sb_section *section, const msgpack_object *map, sb_fault *fault);

/// Takes a list that is given beside the rows, as an array of maps or as a map of columns, into the
/// fields of its `dynamics`. Its values are not yet checked. They are added to the call's `*total`.
bool sb_section_take_list(sb_section *section, const sb_field_spec *field, sb_packed list,
                          size_t *total, msgpack_zone *zone, sb_fault *fault);

/// Sets the batch's outputs. `list` is NULL for the defaults. All the rows have the fields `given`.
bool sb_section_take_outputs(sb_section *section, const msgpack_object *list, sb_set given,
                             sb_fault *fault);

size_t sb_section_capacity(const sb_section *section);
void sb_section_free(sb_section *section);

#endif
