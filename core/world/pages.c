#include "core/world/pages.h"

#include <stdint.h>
#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif
#ifdef _WIN32
#include <malloc.h>
#endif

#define HUGE_PAGE_BYTES ((size_t)2 << 20)

// A multiple of the ordinary page on every processor.
#define PAGE_BYTES ((size_t)64 << 10)

#ifdef _WIN32

void *sb_allocate_lines(size_t bytes) {
    return _aligned_malloc(bytes + 1, SB_CACHE_LINE_BYTES);
}

void sb_free_lines(void *memory) {
    _aligned_free(memory);
}

#else

void *sb_allocate_lines(size_t bytes) {
#ifdef MADV_HUGEPAGE
    // A crowd reads a large tree all over, and with small pages waits mostly for the page tables.
    if (bytes >= 2 * HUGE_PAGE_BYTES) {
        void *memory =
            aligned_alloc(HUGE_PAGE_BYTES, (bytes / HUGE_PAGE_BYTES + 1) * HUGE_PAGE_BYTES);
        if (memory) {
            madvise(memory, bytes - bytes % HUGE_PAGE_BYTES, MADV_HUGEPAGE);
        }
        return memory;
    }
#endif
    return aligned_alloc(SB_CACHE_LINE_BYTES,
                         (bytes / SB_CACHE_LINE_BYTES + 1) * SB_CACHE_LINE_BYTES);
}

void sb_free_lines(void *memory) {
    free(memory);
}

#endif

void sb_discard(const void *bytes, size_t size) {
    const size_t skipped = (PAGE_BYTES - (uintptr_t)bytes % PAGE_BYTES) % PAGE_BYTES;
    if (size >= skipped + PAGE_BYTES) {
#ifdef MADV_DONTNEED
        madvise((char *)bytes + skipped, (size - skipped) / PAGE_BYTES * PAGE_BYTES, MADV_DONTNEED);
#endif
    }
}
