// Writes the result of one row as a map.
#include "protocol/pack.h"
#include "protocol/row.h"

static void begin_map(sb_buffer *out, const msgpack_object *id, size_t other_entries) {
    if (id->type == MSGPACK_OBJECT_NIL) {
        sb_pack_map(out, other_entries);
        return;
    }
    sb_pack_map(out, other_entries + 1);
    sb_pack_string(out, "id");
    if (id->type == MSGPACK_OBJECT_FLOAT32) {
        sb_pack_number(out, id->via.f64);
    } else {
        msgpack_pack_object(SB_PACKER(out), *id);
    }
}

// More than any key takes, with a value that is neither a name nor an item.
#define MAX_ENTRY_BYTES (UINT8_MAX + 64)

static inline uint8_t *put_plane(uint8_t *at, const sb_contact *contact) {
    at = sb_put_vector(sb_put_key(at, sb_text_of("normal")), contact->normal);
    return sb_put_number(sb_put_key(at, sb_text_of("distance")), contact->distance);
}

SB_PACK_INLINE uint8_t *put_bool(uint8_t *at, bool value) {
    if (value) {
        msgpack_pack_true(SB_PUTTER(at));
    } else {
        msgpack_pack_false(SB_PUTTER(at));
    }
    return at;
}

SB_PACK_INLINE uint8_t *put_integer(uint8_t *at, uint32_t value) {
    msgpack_pack_uint32(SB_PUTTER(at), value);
    return at;
}

// Puts the value of an output, unless it is a plane, a name or the ground.
__attribute__((always_inline)) static inline uint8_t *
put_value(uint8_t *at, const sb_output *output, const void *value, uint32_t facts) {
    switch (output->type) {
    case SB_OUTPUT_FLAGS:
        return put_integer(at, (uint16_t)facts);
    case SB_OUTPUT_FACT:
        return put_bool(at, facts & output->fact);
    case SB_OUTPUT_BITS:
        return put_integer(at, *(const uint16_t *)value);
    case SB_OUTPUT_BIT:
        return put_bool(at, *(const uint16_t *)value & output->fact);
    case SB_OUTPUT_BOOL:
        return put_bool(at, *(const bool *)value);
    case SB_OUTPUT_COUNT:
        return put_integer(at, *(const uint8_t *)value);
    case SB_OUTPUT_INDEX:
        return put_integer(at, *(const uint32_t *)value);
    case SB_OUTPUT_REF:
        return put_integer(at, ((const sb_ref *)value)->index);
    case SB_OUTPUT_NUMBER:
        return sb_put_number(at, *(const double *)value);
    case SB_OUTPUT_VECTOR:
        return sb_put_vector(at, *(const sb_vec3 *)value);
    case SB_OUTPUT_CHOICE:
        return sb_put_key(at, sb_text_of(output->choices[*(const unsigned *)value]));
    case SB_OUTPUT_OBJECT:
    case SB_OUTPUT_MATERIAL:
    case SB_OUTPUT_NAME:
    case SB_OUTPUT_PLANE:
    case SB_OUTPUT_GROUND:
        break;
    }
    return at;
}

// Packs an output's key, less `prefix` bytes, and its value unless that is the ground.
__attribute__((always_inline)) static inline void pack_entry(sb_buffer *out, const sb_batch *batch,
                                                             const sb_output *output, size_t prefix,
                                                             const void *record, uint32_t facts) {
    if (!sb_buffer_reserve(out, MAX_ENTRY_BYTES)) {
        return;
    }
    const void *value = (const char *)record + output->offset;
    const sb_text key = {output->name + prefix, output->name_length - prefix};
    uint8_t *at = out->data + out->size;
    at = output->type == SB_OUTPUT_PLANE ? put_plane(at, record)
                                         : put_value(sb_put_key(at, key), output, value, facts);
    out->size = (size_t)(at - out->data);
    if (sb_output_is_name(output)) {
        sb_pack_name(out, sb_text_of(sb_output_name(output, batch->world, value)));
    }
}

// Tells whether an output stands for a triangle or a ref that is not there.
static inline bool is_void(const sb_output *output, const void *record) {
    const void *value = (const char *)record + output->offset;
    const sb_set of_triangles = SB_BIT(SB_OUTPUT_INDEX) | SB_NAME_TYPES;
    return output->type == SB_OUTPUT_REF ? ((const sb_ref *)value)->kind != output->ref_kind
                                         : (SB_BIT(output->type) & of_triangles) &&
                                               *(const uint32_t *)value == SB_NO_TRIANGLE;
}

static void pack_item(sb_buffer *out, const sb_batch *batch, sb_set parts, const void *item) {
    const sb_output *outputs = batch->method->outputs;
    size_t entries = 0;
    for (sb_set rest = parts; rest;) {
        const size_t index = sb_set_take(&rest);
        if (batch->may_be_void && is_void(&outputs[index], item)) {
            parts &= ~SB_BIT(index);
        } else {
            entries += outputs[index].type == SB_OUTPUT_PLANE ? 2 : 1;
        }
    }
    sb_pack_map(out, entries);
    while (parts) {
        const sb_output *output = &outputs[sb_set_take(&parts)];
        pack_entry(out, batch, output, output->list->prefix_length, item, 0);
    }
}

/// An item that has been packed, and need only be copied when it comes again.
typedef struct packed_item {
    const void *item;
    size_t start, size;
} packed_item;

static void pack_list(sb_buffer *out, const sb_batch *batch, const sb_item_list *list, sb_set parts,
                      const sb_result *result, packed_item known) {
    sb_pack_text(out, (sb_text){list->name, list->name_length});
    sb_pack_array(out, sb_item_list_length(list, result));
    for (size_t i = 0; i < sb_item_list_length(list, result); i++) {
        const void *item = sb_item_list_at(list, result, i);
        if (item == known.item && !out->failed && sb_buffer_reserve(out, known.size)) {
            sb_buffer_append(out, out->data + known.start, known.size);
        } else {
            pack_item(out, batch, parts, item);
        }
    }
}

static bool is_present(const sb_output *output, uint32_t facts) {
    return !output->fact || (facts & output->fact) || output->type == SB_OUTPUT_FACT;
}

void sb_result_pack(sb_buffer *out, const sb_batch *batch, sb_set wanted, const msgpack_object *id,
                    const sb_result *result) {
    const sb_output *outputs = batch->method->outputs;
    sb_set plain = wanted & ~batch->all_parts;
    sb_set present = 0;
    size_t entries = 0;
    for (size_t i = 0; wanted != plain && i < SB_LIST_COUNT; i++) {
        entries += (wanted & batch->parts[i]) != 0;
    }
    for (sb_set rest = plain; rest;) {
        size_t index = sb_set_take(&rest);
        if (is_present(&outputs[index], result->facts) &&
            !(batch->may_be_void && is_void(&outputs[index], result))) {
            present |= SB_BIT(index);
            entries++;
        }
    }
    begin_map(out, id, entries);
    packed_item ground = {0};
    while (present) {
        const sb_output *output = &outputs[sb_set_take(&present)];
        pack_entry(out, batch, output, 0, result, result->facts);
        if (output->type == SB_OUTPUT_GROUND) {
            ground = (packed_item){&result->move.contacts[result->move.ground], out->size};
            pack_item(out, batch, batch->parts[SB_CONTACT_LIST], ground.item);
            ground.size = out->size - ground.start;
        }
    }
    for (size_t i = 0; wanted != plain && i < SB_LIST_COUNT; i++) {
        if (wanted & batch->parts[i]) {
            pack_list(out, batch, &sb_item_lists[i], wanted & batch->parts[i], result, ground);
        }
    }
}

void sb_result_pack_fault(sb_buffer *out, const msgpack_object *id, const sb_fault *fault) {
    begin_map(out, id, 1);
    sb_pack_string(out, "error");
    sb_pack_fault(out, fault);
}
