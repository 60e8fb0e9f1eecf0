/// A client for a slidebox server, blocking or driven by your own event loop.
///
/// A call is a method's name and a list of named fields, just as docs/protocol.md gives them, and a
/// result is a tree of values. Rows are the core's own structs, so a game can move between
/// embedding the core and calling a server. A client belongs to one thread at a time.
#ifndef SLIDEBOX_CLIENT_H
#define SLIDEBOX_CLIENT_H

#include <slidebox.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SB_DEFAULT_ADDRESS "127.0.0.1:7450"

/// The number of items in an array, such as a call's fields.
#define SB_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// Why something failed. A function that takes one also takes NULL.
typedef struct sb_client_error {
    /// The server's code, or one of the client's: "bad_address", "bad_request", "bad_reply",
    /// "closed", "disconnected", "out_of_memory" or "timeout".
    char code[32];
    char message[512];
    /// When not 0, the call was served but for this many rows, and the error is the first one's.
    size_t bad_rows;
} sb_client_error;

// Connecting

typedef struct sb_client sb_client;

typedef struct sb_client_options {
    const char *const *replicas; ///< More addresses to try in turn, ending with NULL. Optional.
    const char *token;           ///< For a server that asks for one. NULL or "" sends none.
    uint32_t timeout_ms;         ///< For each call, with all its resends.
    uint32_t connect_timeout_ms; ///< For each address, before the next is tried.
    uint32_t max_resends;        ///< How often a call is sent again after a dropped connection.
    size_t max_reply_bytes;      ///< A longer reply counts as a broken connection.
    /// Called just before a socket is closed, for a loop that must stop watching it first.
    void (*before_close)(void *context);
    void *context;
    bool retry_busy; ///< Send a call that gets "busy" again, until its timeout.
} sb_client_options;

/// The token in SLIDEBOX_TOKEN, 5 s a call, 1 s an address, 5 resends, replies of up to 1 GiB,
/// and `retry_busy`.
sb_client_options sb_default_client_options(void);

/// Connects to `HOST:PORT`, `[IPV6]:PORT` or `unix:PATH`, or else to one of the replicas. Returns
/// NULL as soon as each has failed once, unless one was only busy. `address` and `options` may be
/// NULL, for the defaults.
sb_client *sb_client_connect(const char *address, const sb_client_options *options,
                             sb_client_error *error);

/// The same, but the first call connects. It blocks only to look up host names.
sb_client *sb_client_create(const char *address, const sb_client_options *options,
                            sb_client_error *error);

/// Ends each pending call with the error "closed". `client` may be NULL.
void sb_client_destroy(sb_client *client);

// The fields of any call

/// Made by the functions below. It points to your data, which is read only while the call is being
/// made. The name is ignored in a list.
typedef struct sb_field {
    const char *name;
    int kind;
    const void *data;
    size_t count;
    sb_vec3 numbers;
    union {
        uint64_t integer;
        double w;
    };
} sb_field;

sb_field sb_bool_field(const char *name, bool value);
sb_field sb_number_field(const char *name, double value);
sb_field sb_integer_field(const char *name, uint64_t value);
sb_field sb_vec3_field(const char *name, sb_vec3 value);
sb_field sb_quaternion_field(const char *name, sb_quaternion value);
/// A list of vectors, such as `legs`.
sb_field sb_vec3s_field(const char *name, const sb_vec3 *values, size_t count);
/// With a NULL `text`, the field is absent.
sb_field sb_text_field(const char *name, const char *text);
/// A list of names, such as `outputs`, `mask` or `off`.
sb_field sb_texts_field(const char *name, const char *const *texts, size_t count);
/// One field of all rows, such as an array of sb_vec3. Columns go in a map named `columns`.
sb_field sb_column_field(const char *name, const void *data, size_t size_bytes);
sb_field sb_list_field(const char *name, const sb_field *items, size_t count);
sb_field sb_map_field(const char *name, const sb_field *fields, size_t count);
/// An item of the list `batches`, in a call of "multi".
sb_field sb_batch_field(const char *method, const sb_field *fields, size_t count);

// Results

/// A result or a part of one. The functions that read it return zero, NULL or "" when it is NULL or
/// of another type, so they can be nested without checks.
typedef struct sb_value sb_value;

const sb_value *sb_value_get(const sb_value *map, const char *name);
const sb_value *sb_value_at(const sb_value *list, size_t index);
/// The number of items in a list.
size_t sb_value_count(const sb_value *list);
bool sb_value_bool(const sb_value *value);
double sb_value_number(const sb_value *value);
sb_vec3 sb_value_vec3(const sb_value *value);
/// Text or a column, in place: neither aligned nor ended by a zero.
const void *sb_value_bytes(const sb_value *value, size_t *size_bytes);
/// Tells whether a value is this very text.
bool sb_value_is(const sb_value *value, const char *text);
/// Copies text, cut to fit and ended by a zero, and returns `buffer`.
char *sb_value_text(const sb_value *value, char *buffer, size_t size_bytes);

/// Copies a column of a result, and fails unless it has exactly that size.
bool sb_read_column(const sb_value *result, const char *name, void *data, size_t size_bytes,
                    sb_client_error *error);

/// The result of one batch in the result of "multi", or NULL if that batch failed.
const sb_value *sb_read_batch(const sb_value *result, size_t index, sb_client_error *error);

/// Finds a name in the result of "objects". Gives its number, as in an sb_filter or an sb_trigger,
/// or SB_NO_OBJECT.
uint32_t sb_read_object(const sb_value *result, const char *name);

/// Tells whether a row was refused, in rows or in columns, and why.
bool sb_row_failed(const sb_value *result, size_t row, sb_client_error *error);

// Rows as the core's structs: sb_client_move, sb_move_rows, sb_read_moves and their like

#include "slidebox_client_methods.h"

typedef struct sb_output_names {
    const char *names[64];
} sb_output_names;

/// The field `outputs`, with all that the core would give these moves. It points into `storage`.
/// `has_dynamics` is for a call with `bodies`, `poses` or `collide`.
sb_field sb_move_outputs(const sb_move *rows, size_t count, bool has_dynamics,
                         sb_output_names *storage);

/// As sb_read_moves, for a call with those outputs, whose results are then the core's in every
/// member. It does not follow the rows' pointers.
bool sb_read_moves_of(const sb_value *result, const sb_move *rows, sb_move_result *results,
                      size_t count, sb_client_error *error);

/// Copies the triggers of each row of a raycast or an overlap whose `outputs` has "triggers" and
/// "trigger_number".
bool sb_read_triggers(const sb_value *result, sb_trigger_list *results, size_t count,
                      sb_client_error *error);

// Any call, blocking

/// Returns the result, or NULL on failure. It lasts until the client next reads: in a blocking
/// call, `sb_client_wait` or `sb_client_process`.
const sb_value *sb_client_call(sb_client *client, const char *method, const sb_field *fields,
                               size_t count, sb_client_error *error);

// Any call, pipelined or in your own loop

/// Gets either a result or an error, which lasts until it returns. It may send more calls, but may
/// not wait for one, nor process or destroy the client.
typedef void sb_reply_fn(void *context, const sb_value *result, const sb_client_error *error);

/// Queues a call, which the client writes, with any others, when it next runs. If this returns
/// true, `on_reply` is called exactly once, and never from inside this function.
bool sb_client_send(sb_client *client, const char *method, const sb_field *fields, size_t count,
                    sb_reply_fn *on_reply, void *context, sb_client_error *error);

/// The number of calls that have not yet ended.
size_t sb_client_pending(const sb_client *client);

/// Blocks until every call has ended.
void sb_client_wait(sb_client *client);

/// Connects, reads, calls `on_reply`, times calls out and writes, as far as it can without
/// blocking.
void sb_client_process(sb_client *client);

/// When to call `sb_client_process`. Ask again after each use of the client. Readiness must be
/// level-triggered, as it is in poll, select and libuv.
typedef struct sb_watch {
    int fd;         ///< When this socket is readable, unless it is -1;
    bool write;     ///< or, if this is set, when it is writable;
    int timeout_ms; ///< or after this long, unless it is -1.
} sb_watch;

sb_watch sb_client_watch(const sb_client *client);

#ifdef __cplusplus
}
#endif

#endif
