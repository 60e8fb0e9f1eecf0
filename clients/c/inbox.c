// msgpack-c allocates as soon as it sees a header, so it is shown only messages that are all here.
#include "clients/c/inbox.h"

// The least room for a read. It holds the replies of many small rooms.
#define MIN_ROOM_BYTES (32 * 1024)

// The values of a reply in rows take about four times its bytes. A zone is twice what it must be.
#define ZONE_BYTES_PER_BYTE 6
#define MAX_ZONE_BYTES (16 * 1024 * 1024)

/// A cleared zone keeps only its first chunk. That chunk grows to hold a whole message's values, so
/// that the next tick's allocate nothing.
static void clear_zone(sb_inbox *inbox, size_t message_bytes) {
    size_t needed = message_bytes * ZONE_BYTES_PER_BYTE;
    bool grows = needed > inbox->zone->chunk_size && needed <= MAX_ZONE_BYTES / 2;
    msgpack_zone *larger = grows ? msgpack_zone_new(2 * needed) : NULL;
    if (larger) {
        msgpack_zone_free(inbox->zone);
        inbox->zone = larger;
    }
    msgpack_zone_clear(inbox->zone);
}

sb_scan_status sb_inbox_take(sb_inbox *inbox, size_t max_bytes) {
    if (inbox->start == inbox->end) {
        return SB_SCAN_MORE;
    }
    const char *bytes = inbox->data + inbox->start;
    size_t size = inbox->end - inbox->start;
    sb_scan_status status =
        sb_framer_scan(&inbox->framer, (sb_text){bytes, size}, max_bytes, &size);
    if (status != SB_SCAN_MESSAGE) {
        return status;
    }
    inbox->start += size;
    clear_zone(inbox, size);
    bool unpacked =
        msgpack_unpack(bytes, size, NULL, inbox->zone, &inbox->message) == MSGPACK_UNPACK_SUCCESS;
    return unpacked ? SB_SCAN_MESSAGE : SB_SCAN_NOT_RPC;
}

bool sb_inbox_reserve(sb_inbox *inbox) {
    if (!inbox->zone) {
        inbox->zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    }
    if (inbox->start > 0) {
        inbox->end -= inbox->start;
        memmove(inbox->data, inbox->data + inbox->start, inbox->end);
        inbox->start = 0;
    }
    if (inbox->capacity - inbox->end < MIN_ROOM_BYTES) {
        size_t capacity = 2 * (inbox->end + MIN_ROOM_BYTES);
        char *data = realloc(inbox->data, capacity);
        if (!data) {
            return false;
        }
        inbox->data = data;
        inbox->capacity = capacity;
    }
    return inbox->zone != NULL;
}

void sb_inbox_clear(sb_inbox *inbox) {
    inbox->start = inbox->end = 0;
    inbox->framer.depth = 0;
}

void sb_inbox_destroy(sb_inbox *inbox) {
    free(inbox->data);
    msgpack_zone_free(inbox->zone);
}
