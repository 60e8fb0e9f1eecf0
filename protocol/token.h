// Finds where MessagePack values begin and end, without unpacking them. msgpack-c cannot: it
// allocates as soon as it sees the header of an array.
#ifndef SB_PROTOCOL_TOKEN_H
#define SB_PROTOCOL_TOKEN_H

#include "protocol/text.h"

#include <stdint.h>

#define SB_FLOAT64_BYTE 0xcb

typedef enum sb_token_type {
    SB_TOKEN_RESERVED, ///< The byte that MessagePack never uses.
    SB_TOKEN_NUMBER,
    SB_TOKEN_TEXT,
    SB_TOKEN_ARRAY,
    SB_TOKEN_MAP,
    SB_TOKEN_OTHER,
} sb_token_type;

/// A value without its children.
typedef struct sb_token {
    sb_token_type type;
    size_t header_bytes;
    uint64_t bytes;    ///< The header included.
    uint64_t children; ///< A map's keys and values both count.
} sb_token;

// For the first bytes from 0xc0 to 0xdf.
static inline bool sb_token_read_long(const uint8_t *at, size_t available, sb_token *token) {
    enum { N = SB_TOKEN_NUMBER, T = SB_TOKEN_TEXT, O = SB_TOKEN_OTHER };
    enum { A = SB_TOKEN_ARRAY, M = SB_TOKEN_MAP };
    // clang-format off
    static const struct {
        uint8_t type, length_bytes, fixed_bytes;
    } formats[] = {
        {O, 0, 0}, {SB_TOKEN_RESERVED, 0, 0}, {O, 0, 0}, {O, 0, 0}, // nil, unused, false, true
        {T, 1, 0}, {T, 2, 0}, {T, 4, 0},                            // bin
        {O, 1, 1}, {O, 2, 1}, {O, 4, 1},                            // ext
        {N, 0, 4}, {N, 0, 8},                                       // float
        {N, 0, 1}, {N, 0, 2}, {N, 0, 4}, {N, 0, 8},                 // uint
        {N, 0, 1}, {N, 0, 2}, {N, 0, 4}, {N, 0, 8},                 // int
        {O, 0, 2}, {O, 0, 3}, {O, 0, 5}, {O, 0, 9}, {O, 0, 17},     // fixext
        {T, 1, 0}, {T, 2, 0}, {T, 4, 0},                            // str
        {A, 2, 0}, {A, 4, 0}, {M, 2, 0}, {M, 4, 0},                 // array, map
    };
    // clang-format on
    size_t format = at[0] - 0xc0U;
    size_t header = 1U + formats[format].length_bytes;
    if (available < header) {
        return false;
    }
    uint64_t length = 0;
    for (size_t i = 1; i < header; i++) {
        length = length << 8 | at[i];
    }
    sb_token_type type = formats[format].type;
    uint64_t children = type == SB_TOKEN_MAP ? 2 * length : type == SB_TOKEN_ARRAY ? length : 0;
    uint64_t payload = children ? 0 : length + formats[format].fixed_bytes;
    *token = (sb_token){type, header, header + payload, children};
    return true;
}

/// Reads the token at `at`, of which at least one byte is available. False until its header is.
static inline bool sb_token_read(const uint8_t *at, size_t available, sb_token *token) {
    uint8_t first = at[0];
    if (first == SB_FLOAT64_BYTE) { // By far the most common
        *token = (sb_token){SB_TOKEN_NUMBER, 1, 9, 0};
    } else if (first < 0x80 || first >= 0xe0) {
        *token = (sb_token){SB_TOKEN_NUMBER, 1, 1, 0};
    } else if (first < 0x90) {
        *token = (sb_token){SB_TOKEN_MAP, 1, 1, 2 * (uint64_t)(first & 15)};
    } else if (first < 0xa0) {
        *token = (sb_token){SB_TOKEN_ARRAY, 1, 1, first & 15U};
    } else if (first < 0xc0) {
        *token = (sb_token){SB_TOKEN_TEXT, 1, 1 + (first & 31U), 0};
    } else {
        return sb_token_read_long(at, available, token);
    }
    return true;
}

/// The token at a place in a message that the scanner has passed.
static inline sb_token sb_token_at(const uint8_t *at) {
    sb_token token = {0};
    sb_token_read(at, SIZE_MAX, &token);
    return token;
}

static inline sb_text sb_token_text(const uint8_t *at, sb_token token) {
    return (sb_text){(const char *)at + token.header_bytes, token.bytes - token.header_bytes};
}

/// A whole value, still packed.
typedef struct sb_packed {
    const uint8_t *data;
    size_t size;
    size_t values; ///< Itself and all that it holds.
} sb_packed;

/// The value at a place in a message that the scanner has passed.
static inline sb_packed sb_packed_at(const uint8_t *at) {
    sb_packed packed = {at, 0, 0};
    for (uint64_t owed = 1; owed > 0; owed--, packed.values++) {
        sb_token token = sb_token_at(at + packed.size);
        packed.size += token.bytes;
        owed += token.children;
    }
    return packed;
}

#endif
