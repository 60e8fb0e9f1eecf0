// msgpack-c's packer, writing to a buffer. The packer is made afresh for each value so that the
// compiler sees its callback and inlines it.
#ifndef SB_PROTOCOL_PACK_H
#define SB_PROTOCOL_PACK_H

#include "protocol/buffer.h"
#include "protocol/fault.h"
#include "protocol/token.h"

#include <msgpack.h>

static inline int sb_pack_write(void *buffer, const char *bytes, size_t size) {
    sb_buffer_append(buffer, bytes, size);
    return 0;
}

#define SB_PACKER(buffer) (&(msgpack_packer){(buffer), sb_pack_write})
#define SB_PACK_INLINE __attribute__((flatten)) static inline

SB_PACK_INLINE void sb_pack_map(sb_buffer *out, size_t entries) {
    msgpack_pack_map(SB_PACKER(out), entries);
}

SB_PACK_INLINE void sb_pack_array(sb_buffer *out, size_t length) {
    msgpack_pack_array(SB_PACKER(out), length);
}

SB_PACK_INLINE void sb_pack_bool(sb_buffer *out, bool value) {
    if (value) {
        msgpack_pack_true(SB_PACKER(out));
    } else {
        msgpack_pack_false(SB_PACKER(out));
    }
}

SB_PACK_INLINE void sb_pack_integer(sb_buffer *out, uint64_t value) {
    msgpack_pack_uint64(SB_PACKER(out), value);
}

SB_PACK_INLINE void sb_pack_number(sb_buffer *out, double value) {
    msgpack_pack_double(SB_PACKER(out), value);
}

// Most of a reply of maps is short keys and numbers. These write them where room has been made, and
// return the place after.

static inline int sb_pack_write_unchecked(void *cursor, const char *bytes, size_t size) {
    memcpy(*(uint8_t **)cursor, bytes, size);
    *(uint8_t **)cursor += size;
    return 0;
}

#define SB_PUTTER(at) (&(msgpack_packer){(void *)&(at), sb_pack_write_unchecked})

/// msgpack-c would put the nine bytes together on the stack, and stall as it copied them.
static inline uint8_t *sb_put_number(uint8_t *at, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = __builtin_bswap64(bits);
    *at = SB_FLOAT64_BYTE;
    memcpy(at + 1, &bits, sizeof bits);
    return at + 1 + sizeof bits;
}

SB_PACK_INLINE uint8_t *sb_put_vector(uint8_t *at, sb_vec3 vector) {
    msgpack_pack_array(SB_PUTTER(at), 3);
    return sb_put_number(sb_put_number(sb_put_number(at, vector.x), vector.y), vector.z);
}

/// Copies a word at a time, since a call of memcpy would cost more than the copy.
SB_PACK_INLINE uint8_t *sb_put_key(uint8_t *at, sb_text key) {
    enum { WORD = 4 };
    msgpack_pack_str(SB_PUTTER(at), key.size);
    if (key.size < WORD) {
        return (uint8_t *)memcpy(at, key.data, key.size) + key.size;
    }
    for (size_t i = 0; i + WORD < key.size; i += WORD) {
        memcpy(at + i, key.data + i, WORD);
    }
    memcpy(at + key.size - WORD, key.data + key.size - WORD, WORD);
    return at + key.size;
}

static inline void sb_pack_vector(sb_buffer *out, sb_vec3 vector) {
    if (sb_buffer_reserve(out, 1 + 3 * (1 + sizeof(double)))) {
        out->size = (size_t)(sb_put_vector(out->data + out->size, vector) - out->data);
    }
}

/// The text must be UTF-8.
SB_PACK_INLINE void sb_pack_text(sb_buffer *out, sb_text text) {
    msgpack_pack_str(SB_PACKER(out), text.size);
    sb_buffer_append(out, text.data, text.size);
}

SB_PACK_INLINE void sb_pack_string(sb_buffer *out, const char *string) {
    sb_pack_text(out, sb_text_of(string));
}

/// A name from a file can be any bytes, and a client would fail on a str that is not UTF-8.
static inline void sb_pack_name(sb_buffer *out, sb_text name) {
    if (sb_text_is_utf8(name)) {
        sb_pack_text(out, name);
    } else {
        msgpack_pack_bin(SB_PACKER(out), name.size);
        sb_buffer_append(out, name.data, name.size);
    }
}

/// Packs the two entries of an error, into a map that the caller has begun.
static inline void sb_pack_fault_entries(sb_buffer *out, const sb_fault *fault) {
    sb_pack_string(out, "code");
    sb_pack_string(out, sb_code_name(fault->code));
    sb_pack_string(out, "message");
    sb_pack_string(out, fault->error.message);
}

static inline void sb_pack_fault(sb_buffer *out, const sb_fault *fault) {
    sb_pack_map(out, 2);
    sb_pack_fault_entries(out, fault);
}

#endif
