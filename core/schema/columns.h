// Runs a batch from packed columns into packed columns. All are little-endian and unaligned.
#ifndef SB_SCHEMA_COLUMNS_H
#define SB_SCHEMA_COLUMNS_H

#include "core/schema/batch.h"
#include "core/schema/names.h"

/// The `ground` of a row that stands on nothing.
#define SB_NO_GROUND 255

typedef struct sb_columns {
    sb_set fields; ///< Those that are given as columns.
    sb_set lists;  ///< Those of them that are lists.
    sb_set parts;  ///< The columns given for the fields of lists of maps, by their numbers.
    const uint8_t *data[SB_MAX_COLUMNS];  ///< By field, and then by those numbers.
    const uint32_t *ends[SB_MAX_COLUMNS]; ///< For a list, the items up to the end of each row.
} sb_columns;

/// Where results go.
typedef struct sb_sink {
    uint8_t *cursors[SB_MAX_OUTPUTS]; ///< By output. Each advances as it is written.
    sb_names *names;                  ///< A name is written as its number in these.
} sb_sink;

/// The rows that are left to run.
typedef struct sb_span {
    size_t next, end;
} sb_span;

/// Why a run of rows stopped.
typedef enum sb_stop {
    SB_STOP_AS_ASKED,  ///< At the end of the span, or of the work allowed.
    SB_STOP_INVALID,   ///< Just after an invalid row. The scratch's error says why.
    SB_STOP_ABANDONED, ///< Before a row that ran out of a lowered work budget.
    SB_STOP_OUT_OF_MEMORY,
} sb_stop;

/// Brings bytes into the cache ahead of their use. A small call's were last touched by another
/// core.
static inline void sb_prefetch(const uint8_t *bytes, size_t size) {
    enum { LINE_BYTES = 64 };
    for (size_t offset = 0; offset < size; offset += LINE_BYTES) {
        __builtin_prefetch(bytes + offset);
    }
}

/// The bytes of one row in a field's column, or of one item in a list's.
size_t sb_field_bytes(const sb_field_spec *field);

/// The bytes of one row in the column that counts a list's items.
size_t sb_field_counter_bytes(const sb_field_spec *field);

/// The most bytes that one row adds to an output's column.
size_t sb_output_bytes(const sb_output *output);

/// Which fields of a list's maps are given as columns.
static inline sb_set sb_columns_parts(const sb_columns *columns, const sb_list_spec *list) {
    return columns->parts >> list->first_column & (SB_BIT(list->item->count) - 1);
}

/// Fills structs with their defaults and with a span of the columns of the fields `given`.
void sb_items_load(const sb_fields *fields, const uint8_t *const *columns, sb_set given,
                   sb_span span, double units_per_metre, void *items);

/// Runs rows until the scratch's work reaches `until`. The batch's `shared` must have been merged
/// with the columns' fields.
sb_stop sb_columns_run(const sb_batch *batch, const sb_columns *columns, sb_span *span,
                       sb_sink *sink, uint64_t until, sb_scratch *scratch);

/// As sb_columns_run, for the first pass over rows that collide, which only keeps them.
void sb_columns_keep(const sb_batch *batch, const sb_columns *columns, sb_span *span,
                     sb_keeper *keeper, uint64_t until, sb_scratch *scratch);

static inline sb_stop sb_stop_for(sb_outcome outcome) {
    return outcome == SB_ROW_ABANDONED ? SB_STOP_ABANDONED : SB_STOP_OUT_OF_MEMORY;
}

#endif
