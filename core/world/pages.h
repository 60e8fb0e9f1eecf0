// Large blocks of memory, and what Linux is told about their pages.
#ifndef SB_WORLD_PAGES_H
#define SB_WORLD_PAGES_H

#include <stddef.h>

#define SB_CACHE_LINE_BYTES 64

/// Aligned to a cache line. Windows cannot give such memory to `free`.
void *sb_allocate_lines(size_t bytes);
void sb_free_lines(void *memory);

/// Gives back the pages of bytes that nobody will read again. Their block is still to be freed.
void sb_discard(const void *bytes, size_t size);

#endif
