// Whatever bytes come, the client neither crashes nor reserves more than has arrived.
#include "clients/c/inbox.h"
#include "clients/c/pack.h"
#include "clients/c/value.h"

#include <criterion/criterion.h>

static sb_scan_status feed(sb_inbox *inbox, const void *bytes, size_t size) {
    cr_assert(sb_inbox_reserve(inbox) && inbox->capacity - inbox->end >= size);
    memcpy(inbox->data + inbox->end, bytes, size);
    inbox->end += size;
    return sb_inbox_take(inbox, SIZE_MAX);
}

Test(inbox, declared_sizes_reserve_nothing) {
    static const char *const headers[] = {"\x91\xdd\xff\xff\xff\xff", "\x91\xdf\xff\xff\xff\xff",
                                          "\x91\xc6\xff\xff\xff\xff", "\x91\xdb\xff\xff\xff\xff"};
    for (size_t i = 0; i < SB_COUNT_OF(headers); i++) {
        sb_inbox inbox = {0};
        for (int repeat = 0; repeat < SB_MAX_DEPTH / 2; repeat++) {
            cr_assert(feed(&inbox, headers[i], 6) == SB_SCAN_MORE);
        }
        cr_assert(inbox.capacity <= 128 * 1024 && inbox.message.type == MSGPACK_OBJECT_NIL);
        sb_inbox_destroy(&inbox);
    }
}

/// A message whose one argument looks like a result, with more contacts than a move can hold.
static sb_call_bytes sample(void) {
    const sb_vec3 up = {0, 1, 0};
    const sb_field parts[] = {sb_text_field("kind", "wall"), sb_vec3_field("normal", up),
                              sb_number_field("triangle", -1e30)};
    sb_field contacts[SB_MAX_CONTACTS + 4];
    for (size_t i = 0; i < SB_COUNT_OF(contacts); i++) {
        contacts[i] = sb_map_field("ground", parts, i % 8 ? 1 : 3);
    }
    const sb_field fields[] = {sb_vec3_field("position", up), sb_bool_field("grounded", true),
                               contacts[0],
                               sb_list_field("contacts", contacts, SB_COUNT_OF(contacts))};
    const sb_field row = sb_map_field(NULL, fields, SB_COUNT_OF(fields));
    const sb_field column = sb_column_field("position", &up, sizeof up);
    const sb_field result[] = {sb_list_field("rows", &row, 1), sb_map_field("columns", &column, 1),
                               sb_list_field("errors", contacts, 3)};
    sb_call_bytes bytes = {0};
    cr_assert(sb_pack_call(&bytes, 1, "result", result, SB_COUNT_OF(result), NULL));
    return bytes;
}

static bool read_every_way(const sb_value *message) {
    const sb_value *result = sb_value_at(sb_value_at(message, 3), 0);
    sb_client_error error;
    sb_move_result move = {0};
    sb_hit hit;
    sb_read_hits(result, &hit, 1, &error);
    sb_read_overlaps(result, &hit.hit, 1, &error);
    sb_read_column(result, "position", &hit.position, sizeof hit.position, &error);
    sb_row_failed(result, 0, &error);
    bool read = sb_read_moves(result, &move, 1, &error);
    return read && move.contact_count == SB_MAX_CONTACTS && move.ground < SB_MAX_CONTACTS;
}

Test(inbox, damaged_results_are_read_safely) {
    sb_call_bytes whole = sample();
    char *damaged = malloc(whole.size);
    sb_inbox inbox = {0};
    int readable = 0;
    srand48(1);
    for (int round = 0; round < 20000; round++) {
        memcpy(damaged, whole.data, whole.size);
        for (int i = 0; i < round % 4; i++) {
            damaged[(size_t)lrand48() % whole.size] = (char)lrand48();
        }
        sb_inbox_clear(&inbox);
        bool read = feed(&inbox, damaged, whole.size) == SB_SCAN_MESSAGE &&
                    read_every_way(sb_value_of(&inbox.message));
        cr_assert(read || round % 4, "round %d", round);
        readable += read;
    }
    cr_assert(readable > 5000 && readable < 20000);
    sb_inbox_destroy(&inbox);
    free(damaged);
    free(whole.data);
}

Test(inbox, a_crowds_values_fit_the_chunk_that_is_kept) {
    enum { ROWS = 500 };
    static sb_move moves[ROWS];
    const sb_field rows = sb_move_rows(moves, ROWS);
    sb_call_bytes bytes = {0};
    cr_assert(sb_pack_call(&bytes, 1, "move", &rows, 1, NULL));
    sb_inbox inbox = {0};
    sb_scan_status status = SB_SCAN_MORE;
    for (size_t i = 0; i < bytes.size; i++) {
        status = feed(&inbox, &bytes.data[i], 1);
    }
    cr_assert(status == SB_SCAN_MESSAGE && bytes.size > MSGPACK_ZONE_CHUNK_SIZE);
    const void *newest_chunk = inbox.zone->chunk_list.head;
    msgpack_zone_clear(inbox.zone);
    cr_assert(newest_chunk == inbox.zone->chunk_list.head);
    sb_inbox_destroy(&inbox);
    free(bytes.data);
}
