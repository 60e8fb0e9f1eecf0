// The calls that have not yet ended, oldest first. All share one timeout, so that is also the order
// of their deadlines.
#ifndef SB_CLIENTS_C_CALLS_H
#define SB_CLIENTS_C_CALLS_H

#include "clients/c/pack.h"
#include "clients/c/system/system.h"

typedef struct sb_pending_call {
    struct sb_pending_call *next;
    uint32_t id;
    uint32_t resends;
    int64_t start_ms;
    sb_call_bytes packed; ///< Kept until the call ends, to be sent again.
    sb_reply_fn *on_reply;
    void *context;
} sb_pending_call;

typedef struct sb_calls {
    sb_pending_call *first, *last;
    sb_pending_call *unsent; ///< The first call that is not wholly written to this connection.
    size_t sent_bytes;       ///< How much of `unsent` is written.
    sb_pending_call *spare;  ///< The call that ended last, whose memory serves the next.
    size_t count;
} sb_calls;

/// The call to fill in before `sb_calls_push`, or NULL when out of memory.
sb_pending_call *sb_calls_prepare(sb_calls *calls);
void sb_calls_push(sb_calls *calls);

/// Lists what is left to write, in at most `capacity` pieces, and counts them.
size_t sb_calls_unsent(const sb_calls *calls, sb_piece *pieces, size_t capacity);
/// Returns how many calls these bytes completed.
size_t sb_calls_sent(sb_calls *calls, size_t bytes);

/// If the call with this id is half written, counts it as sent and returns true.
bool sb_calls_stop_sending(sb_calls *calls, uint32_t id);

/// Ends the sent call with this id. A reply to a call that has timed out finds none.
void sb_calls_answer(sb_calls *calls, uint32_t id, const sb_value *result,
                     const sb_client_error *error);

/// Ends the oldest `count` calls.
void sb_calls_fail(sb_calls *calls, size_t count, const sb_client_error *error);

/// Charges a resend to each call that was written. Returns how many had none left: the oldest.
size_t sb_calls_count_resend(sb_calls *calls, uint32_t max_resends);

/// Makes every call unsent.
void sb_calls_rewind(sb_calls *calls);

void sb_calls_destroy(sb_calls *calls);

#endif
