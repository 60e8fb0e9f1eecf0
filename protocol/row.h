// One row as a map: row.c reads its fields, and result.c writes its result.
#ifndef SB_PROTOCOL_ROW_H
#define SB_PROTOCOL_ROW_H

#include "protocol/section.h"
#include "protocol/value.h"

/// Decoding and encoding maps goes at about this pace, in the scratch's units.
#define SB_MAP_BYTES_PER_WORK 8

/// A row, or an item of a list of maps, that is being filled in.
typedef struct sb_store {
    void *row;
    sb_row_lists *lists;   ///< Needed only for a field that is a list.
    const sb_world *world; ///< Whose layers and objects may be named.
    sb_fault *fault;
    sb_lookup *lookup; ///< Needed only for `off`.
} sb_store;

/// Stores a value in its field. The value's type is checked, but not its range.
bool sb_store_field(const sb_store *store, const sb_field_spec *field, const msgpack_object *value);

/// Stores a map as the item at `index` of a list's `items`, and checks that it lacks no field.
bool sb_store_item(const sb_store *store, const sb_field_spec *field, const msgpack_object *value,
                   void *items, size_t index);

typedef struct sb_map_row {
    sb_row *row; ///< Where it is to go.
    sb_row_lists *lists;
    msgpack_object id; ///< Nil if it has none.
    sb_set given;      ///< Its fields, shared ones included.
    bool has_lists;    ///< It has taken the `lists`.
    sb_lookup lookup;  ///< The caller sets its limit, and counts its work.
} sb_map_row;

/// The size of a row as it was packed in the call.
static inline size_t sb_row_size(const sb_section *section, size_t index) {
    const uint32_t *ends = (const uint32_t *)section->ends.data;
    return ends[index] - (index == 0 ? 0 : ends[index - 1]);
}

/// Gives the checked row, or a fault. Either way it gives the `id`.
bool sb_row_read(const sb_section *section, size_t index, msgpack_zone *zone, sb_map_row *read,
                 sb_fault *fault);

/// Packs the outputs `wanted` of a result. `id` is nil if the row has none.
void sb_result_pack(sb_buffer *out, const sb_batch *batch, sb_set wanted, const msgpack_object *id,
                    const sb_result *result);
void sb_result_pack_fault(sb_buffer *out, const msgpack_object *id, const sb_fault *fault);

#endif
