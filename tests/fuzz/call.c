// Any bytes must scan alike however they are cut up, and each call in them must get one sound
// reply.
#include "protocol/call.h"
#include "core/collide/scratch.h"
#include "protocol/scan.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static sb_named_world yard = {{"yard", 4}, NULL};
static const sb_catalog catalog = {&yard, 1};
static sb_workspace workspace;

// Unlike assert, this holds in optimised builds.
static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static void open_yard(void) {
    static const sb_vec3 vertices[] = {{-9, 0, -9}, {9, 0, -9}, {0, 0, 9}, {0, 9, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 1, 3, 0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0};
    static const sb_surface surfaces[] = {
        {"a", "ice", 0, 1, false}, {"b", "\xff", 1, 2, false}, {"c", "", 2, 1, true}};
    static const char *const layers[] = {"default", "a"};
    sb_mesh mesh = {vertices, 4, indices, 6, surfaces, 3, layers, 2};
    require(sb_world_create(&mesh, NULL, &yard.world, NULL) == SB_OK);
    require(sb_workspace_open(&workspace));
}

static void check_reply(const sb_buffer *reply) {
    msgpack_object value;
    require(msgpack_unpack((const char *)reply->data, reply->size, NULL, workspace.zone, &value) ==
            MSGPACK_UNPACK_SUCCESS);
    require(value.type == MSGPACK_OBJECT_ARRAY && value.via.array.size == 4);
    const msgpack_object *error = &value.via.array.ptr[2];
    require((error->type == MSGPACK_OBJECT_NIL) != (error[1].type == MSGPACK_OBJECT_NIL));
    if (error->type != MSGPACK_OBJECT_NIL) {
        msgpack_object_str message = error->via.map.ptr[1].val.via.str;
        require(sb_text_is_utf8((sb_text){message.ptr, message.size}));
    }
}

// A few bytes can ask for many long moves, which would teach nothing about the protocol.
#define MAX_WORK 100000

static void answer(const uint8_t *bytes, size_t size) {
    sb_call call = {0};
    sb_part part = {0};
    sb_buffer reply = {0};
    sb_buffer alone = {0}; // Of its exact size, so that a read past its end is caught.
    sb_buffer_append(&alone, bytes, size);
    sb_buffer_trim(&alone);
    sb_call_open(&call, alone.data, size, &catalog, &workspace);
    sb_part_start(&part, call.turns);
    workspace.scratch->work_budget = MAX_WORK;
    const uint64_t until = workspace.scratch->work + MAX_WORK;
    const bool is_ready = sb_call_get_ready(&call, &part, &workspace, until);
    if (is_ready) {
        sb_part_run(&part, &call, &workspace, until);
    }
    require(!part.out_of_memory);
    if (is_ready && sb_part_is_finished(&part)) {
        sb_call_reply(&call, &part, &reply, workspace.scratch);
        check_reply(&reply);
    }
    sb_buffer_free(&alone);
    sb_buffer_free(&reply);
    sb_part_free(&part);
    sb_call_free(&call);
}

static sb_scan_status scan_bytewise(sb_scanner *scanner, const uint8_t *bytes, size_t size,
                                    size_t *message_size) {
    sb_scan_status status = SB_SCAN_MORE;
    for (size_t arrived = 0; arrived <= size && status == SB_SCAN_MORE; arrived++) {
        status = sb_scan(scanner, bytes, arrived, message_size);
    }
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!yard.world) {
        open_yard();
    }
    sb_scanner whole = {0};
    sb_scanner bytewise = {0};
    for (size_t taken = 1; taken > 0; data += taken, size -= taken) {
        size_t taken_bytewise = taken = 0;
        sb_scan_status status = sb_scan(&whole, data, size, &taken);
        require(scan_bytewise(&bytewise, data, size, &taken_bytewise) == status);
        require(taken == taken_bytewise && taken <= size);
        if (status == SB_SCAN_MESSAGE && whole.is_call) {
            answer(data, taken);
        }
    }
    return 0;
}
