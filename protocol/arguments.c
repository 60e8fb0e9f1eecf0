#include "protocol/arguments.h"

#include "protocol/limits.h"
#include "protocol/row.h"

enum { WORLD, HASH, DEADLINE, OUTPUTS, ROWS, COLUMNS, BATCHES, ENVELOPE_COUNT };
static const sb_text envelope_names[] = {
    SB_TEXT("world"), SB_TEXT("hash"),    SB_TEXT("deadline_ms"), SB_TEXT("outputs"),
    SB_TEXT("rows"),  SB_TEXT("columns"), SB_TEXT("batches")};

#define OF_CALL (SB_BIT(WORLD) | SB_BIT(HASH) | SB_BIT(DEADLINE))
#define OF_BATCH (SB_BIT(OUTPUTS) | SB_BIT(ROWS) | SB_BIT(COLUMNS))

// The arguments are found first and read after, since fields are checked in the world's units.
typedef struct reader {
    sb_call *call;
    sb_section *section;
    const sb_method *method;
    msgpack_zone *zone;
    sb_fault *fault;
    sb_set allowed; ///< Of the envelope.
    sb_packed envelope[ENVELOPE_COUNT];
    sb_set shared;
    sb_packed *fields;
    sb_set beside;
    sb_packed beside_fields[SB_BESIDE_COLLIDE + 1];
} reader;

bool sb_entries_next(sb_entries *entries, sb_text *key, sb_fault *fault) {
    while (entries->left > 0) {
        sb_token token = sb_token_at(entries->at);
        if (token.type != SB_TOKEN_TEXT) {
            return SB_BAD(fault, "the name of every argument must be text");
        }
        *key = sb_token_text(entries->at, token);
        entries->at += token.bytes;
        entries->left--;
        if (!sb_packed_is_absent(entries->at)) {
            return true;
        }
        entries->at += sb_token_at(entries->at).bytes;
    }
    *key = (sb_text){0};
    return true;
}

// Where an argument is kept until it is read, or NULL if it is refused.
static sb_packed *slot_for(reader *r, sb_text key) {
    for (size_t i = 0; i < ENVELOPE_COUNT; i++) {
        if (!sb_text_equal(key, envelope_names[i])) {
            continue;
        }
        if (r->allowed & SB_BIT(i)) {
            bool fresh = !r->envelope[i].data ||
                         SB_BAD(r->fault, "%s is given twice", envelope_names[i].data);
            return fresh ? &r->envelope[i] : NULL;
        }
        if (OF_CALL & SB_BIT(i)) {
            SB_BAD(r->fault, "%s holds for the whole call; give it beside batches",
                   envelope_names[i].data);
            return NULL;
        }
    }
    size_t index = 0;
    if (sb_value_is_beside(r->method->fields, key)) {
        return sb_value_find_field(&sb_beside_fields, "", key, &r->beside, &index, r->fault)
                   ? &r->beside_fields[index]
                   : NULL;
    }
    return sb_value_find_field(r->method->fields, r->method->name, key, &r->shared, &index,
                               r->fault)
               ? &r->fields[index]
               : NULL;
}

static bool find_arguments(reader *r, sb_entries entries) {
    sb_text key = {0};
    while (sb_entries_next(&entries, &key, r->fault)) {
        if (!key.data) {
            return true;
        }
        sb_packed *slot = slot_for(r, key);
        if (!slot || (slot == &r->envelope[ROWS] &&
                      !sb_section_take_rows(r->section, entries.at, slot, r->fault))) {
            return false;
        }
        if (slot != &r->envelope[ROWS]) {
            *slot = sb_packed_at(entries.at);
        }
        entries.at += slot->size;
    }
    return false;
}

static bool unpack(reader *r, size_t argument, msgpack_object *value) {
    return sb_value_unpack(r->envelope[argument], envelope_names[argument].data, r->zone, value,
                           r->fault);
}

static bool read_text(reader *r, size_t argument, sb_text *text) {
    msgpack_object value;
    return unpack(r, argument, &value) &&
           (sb_value_as_text(&value, text) ||
            sb_value_refuse(&value, envelope_names[argument].data, "text", r->fault));
}

static bool read_world_name(reader *r, sb_text *name) {
    const sb_catalog *catalog = r->call->catalog;
    if (r->envelope[WORLD].data) {
        return read_text(r, WORLD, name);
    }
    *name = catalog->worlds[0].name;
    return catalog->count == 1 ||
           SB_BAD(r->fault, "world is missing; this server has %zu, which info lists",
                  catalog->count);
}

static bool refuse_world(reader *r, sb_text name, sb_text hash) {
    r->call->world = sb_catalog_find(r->call->catalog, name);
    if (!r->call->world) {
        return sb_refuse(r->fault, SB_CODE_UNKNOWN_WORLD,
                         "there is no world \"%s\"; info lists those that there are",
                         sb_text_printable(name).text);
    }
    return sb_refuse(r->fault, SB_CODE_WRONG_HASH, "hash is \"%s\", but the world's is \"%s\"",
                     sb_text_printable(hash).text, sb_world_describe(r->call->world->world)->hash);
}

static bool read_world(reader *r) {
    sb_call *call = r->call;
    bool is_pinned = r->envelope[HASH].data;
    sb_text name = {"", 0};
    sb_text hash = {"", 0};
    if (!read_world_name(r, &name) || (is_pinned && !read_text(r, HASH, &hash))) {
        return false;
    }
    call->world = is_pinned ? sb_catalog_find_version(call->catalog, name, hash)
                            : sb_catalog_find(call->catalog, name);
    if (!call->world) {
        return refuse_world(r, name, hash);
    }
    sb_batch_start(&r->section->batch, call->world->world, r->method);
    return true;
}

bool sb_deadline_read(sb_call *call, sb_packed packed, msgpack_zone *zone) {
    const char *name = envelope_names[DEADLINE].data;
    msgpack_object value;
    double ms = 0;
    if (!sb_value_unpack(packed, name, zone, &value, &call->fault)) {
        return false;
    }
    if (!sb_value_as_number(&value, &ms)) {
        return sb_value_refuse(&value, name, "a number", &call->fault);
    }
    call->deadline_ms = ms;
    return (ms >= 0 && ms <= SB_MAX_DEADLINE_MS) ||
           SB_BAD(&call->fault, "deadline_ms is %.12g; it must be between 0 and %d", ms,
                  SB_MAX_DEADLINE_MS);
}

static bool read_deadline(reader *r) {
    return !r->envelope[DEADLINE].data || sb_deadline_read(r->call, r->envelope[DEADLINE], r->zone);
}

static bool store_shared_field(reader *r, const sb_field_spec *field, sb_packed packed) {
    sb_batch *batch = &r->section->batch;
    sb_buffer *lists = &r->section->shared_lists;
    sb_buffer_clear(lists);
    if (field->counter && !sb_buffer_reserve(lists, sizeof(sb_row_lists))) {
        return sb_refuse_for_memory(r->fault);
    }
    sb_store store = {&batch->shared, (sb_row_lists *)lists->data, batch->world, r->fault,
                      &r->call->lookup};
    msgpack_object value;
    return sb_value_unpack(packed, field->name, r->zone, &value, r->fault) &&
           sb_store_field(&store, field, &value);
}

static bool store_beside(reader *r, const sb_field_spec *field, sb_packed packed) {
    if (field->list) {
        return sb_section_take_list(r->section, field, packed,
                                    &r->call->list_totals[field->list->storage], r->zone, r->fault);
    }
    const sb_store store = {.row = &r->section->dynamics.fields, .fault = r->fault};
    msgpack_object value;
    return sb_value_unpack(packed, field->name, r->zone, &value, r->fault) &&
           sb_store_field(&store, field, &value);
}

static bool read_beside(reader *r) {
    sb_batch *batch = &r->section->batch;
    sb_batch_dynamics *dynamics = &r->section->dynamics;
    sb_batch_dynamics_clear(dynamics);
    dynamics->given = r->beside;
    for (sb_set rest = r->beside; rest;) {
        const size_t index = sb_set_take(&rest);
        const sb_field_spec *field = &sb_beside_fields.list[index];
        if (!store_beside(r, field, r->beside_fields[index]) ||
            !sb_field_check(field, &dynamics->fields, batch->world, batch->units_per_metre,
                            &r->fault->error)) {
            return false;
        }
    }
    const sb_batch_dynamics *outer = r->section == &r->call->own ? NULL : &r->call->own.dynamics;
    if (r->beside || outer) {
        sb_batch_dynamics_attach(dynamics, outer, batch);
    }
    return true;
}

static bool read_shared_fields(reader *r) {
    sb_batch *batch = &r->section->batch;
    batch->shared_fields = r->shared;
    r->fault->code = SB_CODE_BAD_REQUEST; // The core's checks give a message and no code.
    for (sb_set rest = r->shared; rest;) {
        size_t index = sb_set_take(&rest);
        const sb_field_spec *field = &r->method->fields->list[index];
        if (!store_shared_field(r, field, r->fields[index]) ||
            !sb_field_check(field, &batch->shared, batch->world, batch->units_per_metre,
                            &r->fault->error)) {
            return false;
        }
    }
    return read_beside(r);
}

static bool start_colliding(reader *r) {
    sb_section *section = r->section;
    if (!section->dynamics.fields.collide) {
        return true;
    }
    if (section->row_count > SB_MAX_BODIES) {
        return sb_refuse(r->fault, SB_CODE_TOO_LARGE,
                         "the batch has %zu rows that collide; the limit is %d", section->row_count,
                         SB_MAX_BODIES);
    }
    section->batch.colliding = &section->colliding;
    return sb_colliding_batch_start(&section->colliding, section->row_count) ||
           sb_refuse_for_memory(r->fault);
}

// All rows in columns have the same fields, so those are merged and checked once.
static bool read_form(reader *r, sb_set *given) {
    sb_section *section = r->section;
    sb_batch *batch = &section->batch;
    if (!r->envelope[ROWS].data == !r->envelope[COLUMNS].data) {
        return SB_BAD(r->fault, "%s takes either rows or columns", r->method->name);
    }
    section->form = r->envelope[ROWS].data ? SB_AS_ROWS : SB_AS_COLUMNS;
    if (section->form == SB_AS_ROWS) {
        return true;
    }
    msgpack_object map;
    if (!unpack(r, COLUMNS, &map) || !sb_section_take_columns(section, &map, r->fault)) {
        return false;
    }
    *given = sb_batch_merge(batch, section->columns.fields, &batch->shared);
    return sb_fields_complete(r->method->fields, *given, &r->fault->error);
}

static bool read_batch(reader *r) {
    bool lists_outputs = r->envelope[OUTPUTS].data;
    sb_set given = 0;
    msgpack_object outputs;
    return read_shared_fields(r) && read_form(r, &given) &&
           (!lists_outputs || unpack(r, OUTPUTS, &outputs)) &&
           sb_section_take_outputs(r->section, lists_outputs ? &outputs : NULL, given, r->fault) &&
           start_colliding(r);
}

bool sb_arguments_read(sb_call *call, const sb_method *method, sb_entries entries,
                       msgpack_zone *zone) {
    sb_packed fields[SB_MAX_COLUMNS];
    reader r = {call, &call->own, method, zone, &call->fault, OF_CALL | OF_BATCH, .fields = fields};
    if (!find_arguments(&r, entries) || !read_world(&r) || !read_deadline(&r) || !read_batch(&r)) {
        return false;
    }
    call->sections = &call->own;
    call->section_count = 1;
    call->row_count = call->own.row_count;
    return true;
}

bool sb_arguments_read_outer(sb_call *call, const sb_method *method, sb_entries entries,
                             msgpack_zone *zone, const uint8_t **batches) {
    sb_packed fields[SB_MAX_COLUMNS];
    sb_set allowed = OF_CALL | (batches ? SB_BIT(BATCHES) : 0);
    reader r = {call, &call->own, method, zone, &call->fault, allowed, .fields = fields};
    bool fine = find_arguments(&r, entries) && read_world(&r) && read_deadline(&r) &&
                read_shared_fields(&r);
    if (batches) {
        *batches = r.envelope[BATCHES].data;
    }
    return fine;
}

bool sb_arguments_read_section(sb_call *call, sb_section *section, const sb_method *method,
                               sb_entries entries, msgpack_zone *zone) {
    sb_packed fields[SB_MAX_COLUMNS];
    reader r = {call, section, method, zone, &section->fault, OF_BATCH, .fields = fields};
    sb_batch *outer = &call->own.batch;
    sb_batch_start(&section->batch, outer->world, method);
    *sb_row_filter(method->fields, &section->batch.shared) =
        *sb_row_filter(outer->method->fields, &outer->shared);
    return find_arguments(&r, entries) && read_batch(&r);
}
