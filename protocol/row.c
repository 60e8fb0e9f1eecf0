#include "protocol/row.h"

#include "core/collide/scratch.h"
#include "core/schema/off.h"
#include "protocol/limits.h"

_Static_assert(SB_MAX_OFF_WORK <= SB_WORK_BUDGET, "a worker must never abandon a row");

// Fields

static inline bool store_vector(const msgpack_object *value, const char *name, sb_vec3 *vector,
                                sb_fault *fault) {
    if (value->type != MSGPACK_OBJECT_ARRAY || value->via.array.size != 3) {
        return sb_value_refuse(value, name, "an array of 3 numbers", fault);
    }
    const msgpack_object *items = value->via.array.ptr;
    return (sb_value_as_number(&items[0], &vector->x) &&
            sb_value_as_number(&items[1], &vector->y) &&
            sb_value_as_number(&items[2], &vector->z)) ||
           SB_BAD(fault, "%s must hold nothing but numbers", name);
}

static bool store_choice(const msgpack_object *value, const sb_field_spec *field, unsigned *choice,
                         sb_fault *fault) {
    sb_text text;
    if (!sb_value_as_text(value, &text)) {
        return sb_value_refuse(value, field->name, "text", fault);
    }
    const unsigned count = (unsigned)field->high + 1;
    for (unsigned i = 0; i < 2 * count; i++) {
        if (sb_text_is(text, field->choices[i])) {
            *choice = i < count ? i : i - count;
            return true;
        }
    }
    SB_BAD(fault, "%s cannot be \"%s\"", field->name, sb_text_printable(text).text);
    for (unsigned i = 0; i < count; i++) {
        sb_fault_suggest(fault, i, field->choices[i]);
    }
    return false;
}

// JavaScript writes a large integer as a float.
static bool is_whole(const msgpack_object *value, double low, double past_high, double *number) {
    return sb_value_as_number(value, number) && *number >= low && *number < past_high &&
           *number == (*number < 0 ? (double)(int64_t)*number : (double)(uint64_t)*number);
}

static bool store_seed(const msgpack_object *value, uint64_t *seed, sb_fault *fault) {
    double number = 0;
    if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        *seed = value->via.u64;
    } else if (is_whole(value, 0, 0x1p64, &number)) {
        *seed = (uint64_t)number;
    } else {
        return sb_value_refuse(value, "seed", "a whole number from 0 to 2^64 - 1", fault);
    }
    return true;
}

static bool add_layer(const sb_store *store, const char *field, const msgpack_object *value,
                      uint32_t *mask) {
    const sb_world_info *info = sb_world_describe(store->world);
    sb_text name;
    if (!sb_value_as_text(value, &name)) {
        return SB_BAD(store->fault, "%s must hold nothing but layers' names", field);
    }
    for (size_t i = 0; i < info->layer_count; i++) {
        if (sb_text_is(name, info->layer_names[i])) {
            *mask |= 1U << i;
            return true;
        }
    }
    return SB_BAD(store->fault,
                  "%s lists \"%s\", which is not a layer; info lists those that there are", field,
                  sb_text_printable(name).text);
}

// A negative mask is what `~bits` gives in JavaScript and Python.
static bool store_layers(const sb_store *store, const sb_field_spec *field,
                         const msgpack_object *value, uint32_t *place) {
    uint32_t mask = 0;
    double number = 0;
    if (is_whole(value, -0x1p32, 0x1p32, &number)) {
        mask = (uint32_t)(int64_t)number;
    } else if (value->type != MSGPACK_OBJECT_ARRAY) {
        return sb_value_refuse(value, field->name,
                               "an integer of 32 bits, or an array of layers' names", store->fault);
    }
    for (size_t i = 0; value->type == MSGPACK_OBJECT_ARRAY && i < value->via.array.size; i++) {
        if (!add_layer(store, field->name, &value->via.array.ptr[i], &mask)) {
            return false;
        }
    }
    *place = field->type == SB_FIELD_MASK ? ~mask : mask;
    return field->type == SB_FIELD_MASK || mask || value->type != MSGPACK_OBJECT_ARRAY ||
           SB_BAD(store->fault, "%s is empty; it must name at least one layer", field->name);
}

// What a column has for none, and -1, are none here too.
static bool store_ref(const msgpack_object *value, const char *name, sb_ref *ref, sb_fault *fault) {
    double number = 0;
    if (!is_whole(value, -1, 0x1p32, &number)) {
        return sb_value_refuse(value, name, "a body's index", fault);
    }
    const uint32_t index = (uint32_t)(int64_t)number;
    *ref = index == SB_NO_INDEX ? (sb_ref){0} : (sb_ref){SB_REF_BODY, index};
    return true;
}

static bool store_quaternion(const msgpack_object *value, const char *name, sb_quaternion *q,
                             sb_fault *fault) {
    if (value->type != MSGPACK_OBJECT_ARRAY || value->via.array.size != 4) {
        return sb_value_refuse(value, name, "an array of 4 numbers: x, y, z, w", fault);
    }
    const msgpack_object *items = value->via.array.ptr;
    return (sb_value_as_number(&items[0], &q->x) && sb_value_as_number(&items[1], &q->y) &&
            sb_value_as_number(&items[2], &q->z) && sb_value_as_number(&items[3], &q->w)) ||
           SB_BAD(fault, "%s must hold nothing but numbers", name);
}

static bool store_bool(const msgpack_object *value, const char *name, bool *place,
                       sb_fault *fault) {
    *place = value->type == MSGPACK_OBJECT_BOOLEAN && value->via.boolean;
    return value->type == MSGPACK_OBJECT_BOOLEAN ||
           sb_value_refuse(value, name, "true or false", fault);
}

static bool find_object(const sb_store *store, const sb_field_spec *field,
                        const msgpack_object *value, uint32_t *object) {
    sb_text name;
    double number = 0;
    if (is_whole(value, 0, 0x1p32, &number)) {
        *object = (uint32_t)number;
        return true;
    }
    if (!sb_value_as_text(value, &name)) {
        return sb_value_refuse(value, field->name, "an object's name or number", store->fault);
    }
    *object = sb_world_find_object(store->world, name.data, name.size);
    return *object != SB_NO_OBJECT ||
           SB_BAD(store->fault, "%s is \"%s\", which is not an object in this world", field->name,
                  sb_text_printable(name).text);
}

static bool add_to_off(const sb_store *store, const msgpack_object *value, sb_off_list *list) {
    sb_lookup *lookup = store->lookup;
    sb_text name = SB_TEXT("a number");
    double number = 0;
    sb_off_outcome outcome;
    if (is_whole(value, 0, 0x1p32, &number)) {
        outcome = sb_off_add_number(list, (uint32_t)number);
    } else if (sb_value_as_text(value, &name)) {
        const bool is_hurried = lookup->work_limit > 0 && lookup->work_limit < SB_MAX_OFF_WORK;
        outcome = sb_off_add_name(list, store->world, name.data, name.size,
                                  is_hurried ? lookup->work_limit : SB_MAX_OFF_WORK);
        lookup->is_abandoned |= is_hurried && outcome == SB_OFF_COSTLY;
    } else {
        return sb_value_refuse(value, "off's item", "an object's name or number", store->fault);
    }
    lookup->work = list->work;
    return outcome == SB_OFF_ADDED || SB_BAD(store->fault, "off lists \"%s\", %s",
                                             sb_text_printable(name).text, sb_off_reason(outcome));
}

// Like any list, one that is too long keeps its length, for the check to refuse.
static bool store_off(const sb_store *store, const sb_field_spec *field,
                      const msgpack_object *value) {
    if (value->type != MSGPACK_OBJECT_ARRAY) {
        return sb_value_refuse(value, field->name, "an array of objects' names", store->fault);
    }
    const uint32_t length = value->via.array.size;
    sb_off_list list = {sb_list_storage(field, store->lists), 0, SB_MAX_OFF, store->lookup->work};
    for (size_t i = 0; i < length && length <= SB_MAX_OFF; i++) {
        if (!add_to_off(store, &value->via.array.ptr[i], &list)) {
            return false;
        }
    }
    sb_list_take(field, store->row, list.items, length <= SB_MAX_OFF ? list.count : length);
    return true;
}

// Puts the item's place before the message, as in "legs[3]". Returns false.
static bool blame_item(const sb_field_spec *field, size_t index, const char *joint,
                       sb_fault *fault) {
    sb_error detail = fault->error;
    return SB_BAD(fault, "%s[%zu]%s%s", field->name, index, joint, detail.message);
}

bool sb_store_item(const sb_store *store, const sb_field_spec *field, const msgpack_object *value,
                   void *items, size_t index) {
    if (value->type != MSGPACK_OBJECT_MAP) {
        return SB_BAD(store->fault, "%s[%zu] must be a map", field->name, index);
    }
    const sb_fields *fields = field->list->item;
    const sb_store item = {(char *)items + index * fields->bytes, NULL, store->world, store->fault,
                           store->lookup};
    sb_fields_preset(fields, item.row, sb_world_describe(item.world)->units_per_metre);
    sb_set given = 0;
    bool fine = true;
    for (size_t i = 0; fine && i < value->via.map.size; i++) {
        const msgpack_object_kv *entry = &value->via.map.ptr[i];
        size_t part = 0;
        fine = sb_value_is_absent(&entry->val) ||
               (sb_value_find_key(fields, field->name, &entry->key, &given, &part, item.fault) &&
                sb_store_field(&item, &fields->list[part], &entry->val));
    }
    sb_fields_copy_defaults(fields, given, item.row);
    return (fine && sb_fields_complete(fields, given, &item.fault->error)) ||
           blame_item(field, index, ".", item.fault);
}

static bool store_entry(const sb_store *store, const sb_field_spec *field,
                        const msgpack_object *value, void *items, size_t index) {
    if (field->type == SB_FIELD_LEGS) {
        return store_vector(value, "", (sb_vec3 *)items + index, store->fault) ||
               blame_item(field, index, "", store->fault);
    }
    return sb_store_item(store, field, value, items, index);
}

// A list that is too long keeps its length, for the check to refuse.
static bool store_list(const sb_store *store, const sb_field_spec *field,
                       const msgpack_object *value, const char *wanted) {
    if (value->type != MSGPACK_OBJECT_ARRAY) {
        return sb_value_refuse(value, field->name, wanted, store->fault);
    }
    void *items = sb_list_storage(field, store->lists);
    for (size_t i = 0; i < value->via.array.size && i < field->list->capacity; i++) {
        if (!store_entry(store, field, &value->via.array.ptr[i], items, i)) {
            return false;
        }
    }
    sb_list_take(field, store->row, items, value->via.array.size);
    return true;
}

bool sb_store_field(const sb_store *store, const sb_field_spec *field,
                    const msgpack_object *value) {
    void *place = sb_field_place(field, store->row);
    switch (field->type) {
    case SB_FIELD_VECTOR:
        return store_vector(value, field->name, place, store->fault);
    case SB_FIELD_CHOICE:
        return store_choice(value, field, place, store->fault);
    case SB_FIELD_SEED:
        return store_seed(value, place, store->fault);
    case SB_FIELD_MASK:
    case SB_FIELD_LAYERS:
        return store_layers(store, field, value, place);
    case SB_FIELD_OBJECT:
        return find_object(store, field, value, place);
    case SB_FIELD_REF:
        return store_ref(value, field->name, place, store->fault);
    case SB_FIELD_QUATERNION:
        return store_quaternion(value, field->name, place, store->fault);
    case SB_FIELD_BOOL:
        return store_bool(value, field->name, place, store->fault);
    case SB_FIELD_OFF:
        return store_off(store, field, value);
    case SB_FIELD_LEGS:
        return store_list(store, field, value, "an array of vectors");
    case SB_FIELD_MAPS:
        return store_list(store, field, value, "an array of maps");
    case SB_FIELD_NUMBER:
        break;
    }
    return sb_value_as_number(value, place) ||
           sb_value_refuse(value, field->name, "a number", store->fault);
}

// Rows

static sb_packed find_row(const sb_section *section, size_t index) {
    size_t size = sb_row_size(section, index);
    size_t start = ((const uint32_t *)section->ends.data)[index] - size;
    // A value takes at least a byte, so only those of a long row need counting.
    return size > SB_MAX_VALUES ? sb_packed_at(section->rows + start)
                                : (sb_packed){section->rows + start, size, size};
}

static bool is_id(const msgpack_object *key) {
    sb_text name;
    return sb_value_as_text(key, &name) && sb_text_is(name, "id");
}

// The id is read before the other fields, so that their errors carry it.
static bool read_id(const msgpack_object_map *map, msgpack_object *id, sb_fault *fault) {
    for (size_t i = 0; i < map->size; i++) {
        const msgpack_object_kv *entry = &map->ptr[i];
        if (!is_id(&entry->key) || sb_value_is_absent(&entry->val)) {
            continue;
        }
        double number = 0;
        sb_text text;
        if (id->type != MSGPACK_OBJECT_NIL) {
            return SB_BAD(fault, "id is given twice");
        }
        if (!sb_value_as_number(&entry->val, &number) && !sb_value_as_text(&entry->val, &text)) {
            return sb_value_refuse(&entry->val, "id", "a number or text", fault);
        }
        *id = entry->val;
    }
    return true;
}

static bool read_fields(const sb_batch *batch, const msgpack_object_map *map, sb_map_row *read,
                        sb_fault *fault) {
    const sb_method *method = batch->method;
    sb_row *row = read->row;
    sb_store store = {row, read->lists, batch->world, fault, &read->lookup};
    sb_set own = 0;
    sb_batch_preset_row(batch, row);
    for (size_t i = 0; i < map->size; i++) {
        const msgpack_object_kv *entry = &map->ptr[i];
        size_t index = 0;
        if (!sb_value_is_absent(&entry->val) && !is_id(&entry->key) &&
            !(sb_value_find_key(method->fields, method->name, &entry->key, &own, &index, fault) &&
              sb_store_field(&store, &method->fields->list[index], &entry->val))) {
            return false;
        }
    }
    for (sb_set rest = own; rest;) {
        read->has_lists |= method->fields->list[sb_set_take(&rest)].counter != NULL;
    }
    fault->code = SB_CODE_BAD_REQUEST;
    read->given = sb_batch_merge(batch, own, row);
    return sb_fields_complete(method->fields, read->given, &fault->error) &&
           sb_batch_check(batch, own, row, &fault->error);
}

bool sb_row_read(const sb_section *section, size_t index, msgpack_zone *zone, sb_map_row *read,
                 sb_fault *fault) {
    read->id.type = MSGPACK_OBJECT_NIL;
    msgpack_object value;
    if (!sb_value_unpack(find_row(section, index), "the row", zone, &value, fault)) {
        return false;
    }
    if (value.type != MSGPACK_OBJECT_MAP) {
        return SB_BAD(fault, "rows[%zu] must be a map", index);
    }
    const msgpack_object_map *map = &value.via.map;
    return (read_id(map, &read->id, fault) && read_fields(&section->batch, map, read, fault)) ||
           sb_fault_place_in_row(fault, index);
}
