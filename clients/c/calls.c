#include "clients/c/calls.h"

#include <stdlib.h>

static void free_call(sb_pending_call *call) {
    if (call) {
        free(call->packed.data);
        free(call);
    }
}

sb_pending_call *sb_calls_prepare(sb_calls *calls) {
    if (!calls->spare) {
        calls->spare = calloc(1, sizeof *calls->spare);
    }
    return calls->spare;
}

void sb_calls_push(sb_calls *calls) {
    sb_pending_call *call = calls->spare;
    calls->spare = NULL;
    call->next = NULL;
    call->resends = 0;
    *(calls->last ? &calls->last->next : &calls->first) = call;
    calls->last = call;
    calls->unsent = calls->unsent ? calls->unsent : call;
    calls->count++;
}

/// Ends the call that follows `previous`, or the first one.
static void end_call(sb_calls *calls, sb_pending_call *previous, const sb_value *result,
                     const sb_client_error *error) {
    sb_pending_call **link = previous ? &previous->next : &calls->first;
    sb_pending_call *call = *link;
    *link = call->next;
    calls->last = call->next ? calls->last : previous;
    if (calls->unsent == call) {
        calls->unsent = call->next;
        calls->sent_bytes = 0;
    }
    calls->count--;
    free_call(calls->spare);
    calls->spare = call;
    call->on_reply(call->context, result, error);
}

size_t sb_calls_unsent(const sb_calls *calls, sb_piece *pieces, size_t capacity) {
    size_t count = 0;
    for (const sb_pending_call *call = calls->unsent; call && count < capacity; call = call->next) {
        size_t sent = count == 0 ? calls->sent_bytes : 0;
        pieces[count++] = (sb_piece){call->packed.data + sent, call->packed.size - sent};
    }
    return count;
}

size_t sb_calls_sent(sb_calls *calls, size_t bytes) {
    size_t completed = 0;
    calls->sent_bytes += bytes;
    while (calls->unsent && calls->sent_bytes >= calls->unsent->packed.size) {
        calls->sent_bytes -= calls->unsent->packed.size;
        calls->unsent = calls->unsent->next;
        completed++;
    }
    return completed;
}

bool sb_calls_stop_sending(sb_calls *calls, uint32_t id) {
    bool half_written = calls->sent_bytes > 0 && calls->unsent->id == id;
    if (half_written) {
        sb_calls_sent(calls, calls->unsent->packed.size - calls->sent_bytes);
    }
    return half_written;
}

void sb_calls_answer(sb_calls *calls, uint32_t id, const sb_value *result,
                     const sb_client_error *error) {
    sb_pending_call *previous = NULL;
    for (sb_pending_call *call = calls->first; call && call != calls->unsent; call = call->next) {
        if (call->id == id) {
            end_call(calls, previous, result, error);
            return;
        }
        previous = call;
    }
}

void sb_calls_fail(sb_calls *calls, size_t count, const sb_client_error *error) {
    for (size_t i = 0; i < count && calls->first; i++) {
        end_call(calls, NULL, NULL, error);
    }
}

size_t sb_calls_count_resend(sb_calls *calls, uint32_t max_resends) {
    const sb_pending_call *untouched = calls->sent_bytes ? calls->unsent->next : calls->unsent;
    // A call is written whenever a later one is, so the exhausted ones are the oldest.
    size_t exhausted = 0;
    for (sb_pending_call *call = calls->first; call != untouched; call = call->next) {
        exhausted += call->resends++ >= max_resends;
    }
    return exhausted;
}

void sb_calls_rewind(sb_calls *calls) {
    calls->unsent = calls->first;
    calls->sent_bytes = 0;
}

void sb_calls_destroy(sb_calls *calls) {
    free_call(calls->spare);
}
