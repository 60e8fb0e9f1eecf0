// An instance of the module holds one world, and runs one batch at a time. Its host is
// clients/typescript/src/wasm/instance.ts, which frees it all by dropping the instance.
#ifndef SB_CLIENTS_WASM_INSTANCE_H
#define SB_CLIENTS_WASM_INSTANCE_H

#include "core/schema/beside.h"
#include "core/schema/columns.h"
#include "core/schema/off.h"

/// Declares a function that the host calls, and begins its definition.
#define SB_EXPORT(type, name, parameters)                                                          \
    __attribute__((export_name(#name))) type sb_wasm_##name parameters;                            \
    type sb_wasm_##name parameters

#define SB_IMPORT(name) __attribute__((import_module("host"), import_name(#name)))

// These fill a JavaScript object. Each adds to it, or with a key of NULL to the innermost open
// array.
SB_IMPORT(open_array) void sb_host_open_array(const char *key);
SB_IMPORT(open_object) void sb_host_open_object(const char *key);
SB_IMPORT(close) void sb_host_close(void);
SB_IMPORT(number) void sb_host_number(const char *key, double value);
SB_IMPORT(address) void sb_host_address(const char *key, const void *address);
SB_IMPORT(text) void sb_host_text(const char *key, const char *text); ///< NULL adds nothing.

typedef struct sb_instance {
    sb_world *world;
    sb_scratch *scratch;
    sb_error error; ///< Why an export last failed.

    sb_batch batch;
    sb_row row;     ///< The host writes fields here: first the shared ones, then each row's own.
    sb_set written; ///< The host adds each field that it writes.
    sb_set listed;  ///< The host adds each output that the call lists.
    sb_row_lists shared_lists, own_lists;
    sb_row_lists *lists; ///< The lists that the host is writing.
    sb_off_list off;     ///< Likewise, their `off`.

    sb_batch_dynamics dynamics, outer; ///< The batch's, and the multi's.
    bool is_in_multi;
    const uint8_t *parts[SB_MAX_COLUMNS]; ///< The columns of a list beside the rows.
    sb_colliding_batch colliding;
    sb_keeper keeper;
    bool is_keeping; ///< The host is on its first pass over rows that collide.

    sb_result result; ///< In rows, the last row's.
    sb_set outputs;   ///< The outputs wanted of that result.

    sb_columns columns;
    sb_span span;
    sb_sink sink;
    sb_names names;
} sb_instance;

extern sb_instance sb_self;

#endif
