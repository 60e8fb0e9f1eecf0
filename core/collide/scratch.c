#include "core/collide/scratch.h"

#include <stdlib.h>

#include "core/collide/search.h"
#include "core/world/pages.h"

_Static_assert(_Alignof(sb_packet_buffer) <= SB_CACHE_LINE_BYTES, "the buffers begin at a line");

sb_scratch *sb_scratch_create(void) {
    sb_scratch *scratch = calloc(1, sizeof *scratch);
    if (!scratch) {
        return NULL;
    }
    scratch->work_budget = SB_WORK_BUDGET;
    scratch->buffers = sb_allocate_lines((1 + SB_PREPASS_ROWS) * sizeof(sb_packet_buffer));
    scratch->push_memory = malloc(SB_PUSH_MEMORY_BYTES);
    if (!scratch->buffers || !scratch->push_memory) {
        sb_scratch_destroy(scratch);
        return NULL;
    }
    return scratch;
}

void sb_scratch_destroy(sb_scratch *scratch) {
    if (scratch) {
        sb_free_lines(scratch->buffers);
        free(scratch->push_memory);
        free(scratch->kernel_memory);
        free(scratch->colliding_memory);
        free(scratch);
    }
}

const char *sb_scratch_error(const sb_scratch *scratch) {
    return scratch->error.message;
}

bool sb_scratch_reserve(sb_scratch *scratch, size_t bytes) {
    if (bytes > scratch->kernel_memory_bytes) {
        free(scratch->kernel_memory);
        scratch->kernel_memory = calloc(bytes, 1);
        scratch->kernel_memory_bytes = scratch->kernel_memory ? bytes : 0;
    }
    return bytes <= scratch->kernel_memory_bytes;
}
