#include "protocol/call.h"

#include "core/collide/scratch.h"
#include "protocol/arguments.h"
#include "protocol/scan.h"
#include "protocol/value.h"

#include <math.h>

// What opening a call and framing its reply cost, in the scratch's units.
#define WORK_PER_CALL 40
// Finding the ends of packed values goes at about this pace.
#define BYTES_PER_WORK 32

bool sb_workspace_open(sb_workspace *workspace) {
    *workspace = (sb_workspace){0};
    workspace->scratch = sb_scratch_create();
    workspace->zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    return workspace->scratch && workspace->zone;
}

void sb_workspace_close(sb_workspace *workspace) {
    if (workspace->scratch) {
        sb_scratch_destroy(workspace->scratch);
    }
    msgpack_zone_free(workspace->zone);
    *workspace = (sb_workspace){0};
}

static bool is_empty_array(sb_token token) {
    return token.type == SB_TOKEN_ARRAY && token.children == 0;
}

// The last item of a call is `[arguments]`, or `[]` for none. Lua and PHP write `{}` as `[]`.
static bool find_entries(const uint8_t *at, sb_entries *entries, sb_fault *fault) {
    *entries = (sb_entries){0};
    sb_token list = sb_token_at(at);
    if (sb_packed_is_absent(at) || is_empty_array(list)) {
        return true;
    }
    if (list.type == SB_TOKEN_ARRAY && list.children == 1) {
        at += list.bytes;
        sb_token map = sb_token_at(at);
        if (map.type == SB_TOKEN_MAP || is_empty_array(map) || sb_packed_is_absent(at)) {
            *entries = (sb_entries){at + map.bytes, map.children / 2};
            return true;
        }
    }
    return SB_BAD(fault, "the arguments must be one map in an array: [0, msgid, method, [{...}]]");
}

// As sb_entries_next, but reads and passes `deadline_ms`, which every method takes.
static bool next_own_entry(sb_call *call, sb_entries *entries, sb_text *key, msgpack_zone *zone) {
    while (sb_entries_next(entries, key, &call->fault)) {
        if (!sb_text_is(*key, "deadline_ms")) {
            return true;
        }
        if (isfinite(call->deadline_ms)) {
            return SB_BAD(&call->fault, "deadline_ms is given twice");
        }
        sb_packed value = sb_packed_at(entries->at);
        entries->at += value.size;
        if (!sb_deadline_read(call, value, zone)) {
            return false;
        }
    }
    return false;
}

static bool open_info(sb_call *call, sb_entries entries, msgpack_zone *zone) {
    sb_text key = {0};
    return next_own_entry(call, &entries, &key, zone) &&
           (!key.data ||
            SB_BAD(&call->fault, "%s is not a field of info, which takes only deadline_ms",
                   sb_text_printable(key).text));
}

static bool open_auth(sb_call *call, sb_entries entries, msgpack_zone *zone) {
    call->token = (sb_text){0};
    sb_text key = {0};
    while (next_own_entry(call, &entries, &key, zone)) {
        if (!key.data) {
            return call->token.data || SB_BAD(&call->fault, "token is missing");
        }
        // The key is not repeated, since it may be a token in the wrong place.
        sb_token value = sb_token_at(entries.at);
        if (!sb_text_is(key, "token") || call->token.data || value.type != SB_TOKEN_TEXT) {
            return SB_BAD(&call->fault, "auth takes one field, token, which is text");
        }
        call->token = sb_token_text(entries.at, value);
        entries.at += value.bytes;
    }
    return false;
}

static bool open_objects(sb_call *call, sb_entries entries, msgpack_zone *zone) {
    static const sb_fields none;
    static const sb_method objects = {.name = "objects", .fields = &none};
    return sb_arguments_read_outer(call, &objects, entries, zone, NULL);
}

// The methods that are not one batch.
static const struct other_method {
    const char *name;
    sb_call_kind kind;
    bool (*open)(sb_call *call, sb_entries entries, msgpack_zone *zone);
} other_methods[] = {
    {SB_INFO, SB_CALL_INFO, open_info},
    {SB_AUTH, SB_CALL_AUTH, open_auth},
    {"objects", SB_CALL_OBJECTS, open_objects},
    {"multi", SB_CALL_MULTI, sb_multi_read},
};

// NULL past the last.
static const char *method_name_at(size_t index) {
    if (index < SB_COUNT(other_methods)) {
        return other_methods[index].name;
    }
    const sb_method *method = sb_method_at(index - SB_COUNT(other_methods));
    return method ? method->name : NULL;
}

static const struct other_method *find_other(sb_text name) {
    for (size_t i = 0; i < SB_COUNT(other_methods); i++) {
        if (sb_text_is(name, other_methods[i].name)) {
            return &other_methods[i];
        }
    }
    return NULL;
}

static const char *known_name(sb_text name) {
    const sb_method *method = sb_method_named(name);
    const struct other_method *other = method ? NULL : find_other(name);
    return method ? method->name : other ? other->name : NULL;
}

static void refuse_method(sb_text name, sb_fault *fault) {
    sb_refuse(fault, SB_CODE_UNKNOWN_METHOD, "there is no method \"%s\"",
              sb_text_printable(name).text);
    for (size_t i = 0; method_name_at(i); i++) {
        sb_fault_suggest(fault, i, method_name_at(i));
    }
}

static sb_call_kind open_method(sb_call *call, const uint8_t *at, msgpack_zone *zone) {
    sb_fault *fault = &call->fault;
    sb_token token = sb_token_at(at);
    if (token.type != SB_TOKEN_TEXT) {
        SB_BAD(fault, "the method must be text");
        return SB_CALL_REFUSED;
    }
    sb_text name = sb_token_text(at, token);
    if (!call->method) {
        refuse_method(name, fault);
        return SB_CALL_REFUSED;
    }
    sb_entries entries;
    if (!find_entries(at + token.bytes, &entries, fault)) {
        return SB_CALL_REFUSED;
    }
    const sb_method *method = sb_method_named(name);
    if (method) {
        return sb_arguments_read(call, method, entries, zone) ? SB_CALL_BATCH : SB_CALL_REFUSED;
    }
    const struct other_method *other = find_other(name);
    return other->open(call, entries, zone) ? other->kind : SB_CALL_REFUSED;
}

void sb_call_open_head(sb_call *call, const uint8_t *bytes, size_t size) {
    call->kind = SB_CALL_REFUSED;
    call->msgid = sb_scan_msgid(bytes, size);
    call->world = NULL;
    call->deadline_ms = INFINITY;
    call->row_count = call->section_count = 0;
    call->phase = SB_PHASE_ANSWER;
    memset(call->list_totals, 0, sizeof call->list_totals);
    const uint8_t *at = call->msgid.data + call->msgid.size;
    size_t left = size - (size_t)(at - bytes);
    sb_token token;
    bool is_named = left > 0 && sb_token_read(at, left, &token) && token.type == SB_TOKEN_TEXT &&
                    token.bytes <= left;
    call->method = is_named ? known_name(sb_token_text(at, token)) : NULL;
}

void sb_call_open(sb_call *call, const uint8_t *bytes, size_t size, const sb_catalog *catalog,
                  sb_workspace *workspace) {
    sb_call_open_head(call, bytes, size);
    call->catalog = catalog;
    call->lookup = (sb_lookup){
        .work_limit = workspace->may_leave_unopened ? workspace->scratch->work_budget : 0};
    call->kind = open_method(call, call->msgid.data + call->msgid.size, workspace->zone);
    if (call->kind == SB_CALL_REFUSED) {
        call->row_count = 0;
    }
    sb_call_plan(call);
    workspace->scratch->work +=
        WORK_PER_CALL * (call->kind == SB_CALL_MULTI ? 1 + call->section_count : 1) +
        size / BYTES_PER_WORK + call->lookup.work;
}

size_t sb_call_capacity(const sb_call *call) {
    const sb_buffer *memory = &call->multi_sections;
    size_t bytes = sb_section_capacity(&call->own) + memory->capacity;
    for (size_t i = 0; i < memory->size / sizeof(sb_section); i++) {
        bytes += sb_section_capacity((const sb_section *)memory->data + i);
    }
    return bytes;
}

void sb_call_free(sb_call *call) {
    sb_buffer *memory = &call->multi_sections;
    for (size_t i = 0; i < memory->size / sizeof(sb_section); i++) {
        sb_section_free((sb_section *)memory->data + i);
    }
    sb_buffer_free(memory);
    sb_section_free(&call->own);
}
