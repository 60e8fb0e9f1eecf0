// One thread's working memory.
#ifndef SB_COLLIDE_SCRATCH_H
#define SB_COLLIDE_SCRATCH_H

#include "core/math/geometry.h"

/// With more triangles than this around the body, walking the tree for each sweep costs less than
/// testing them all, so they are not kept. It bounds memory, and never what is hit.
#define SB_NEARBY_CAPACITY 160

/// Holds the triangles of one gather, in the kernel's own form.
typedef struct sb_packet_buffer {
    _Alignas(32) double numbers[SB_NEARBY_CAPACITY * 22];
} sb_packet_buffer;

/// The triangles that a kernel has gathered, ready for the next few sweeps.
typedef struct sb_nearby {
    sb_bounds region; ///< Every triangle that meets it is here.
    unsigned count;
    const void *triangles;
} sb_nearby;

/// With more bodies than this in a gathered region, they are not kept either.
#define SB_NEAR_BODIES_CAPACITY 32

typedef struct sb_near_bodies {
    sb_bounds region; ///< Every body that meets it is here.
    unsigned count;
    uint64_t ids[SB_NEAR_BODIES_CAPACITY];
} sb_near_bodies;

#define SB_PUSH_MEMORY_BYTES (144 * 1024)

/// The work that one row may take, some 10 ms. Past it, a move stops at the next place where it
/// can, and any other row is refused.
#define SB_WORK_BUDGET (1 << 19)

typedef struct sb_trace sb_trace;

/// The rows that did not go as asked.
typedef struct sb_row_failures {
    uint64_t invalid, stuck, cut_short;
} sb_row_failures;

/// Is shown each move of a batch that is stuck or cut short, with its result's flags.
typedef struct sb_failure_hook {
    void (*on_failure)(void *context, const sb_move *move, unsigned flags);
    void *context;
} sb_failure_hook;

struct sb_scratch {
    /// All the work done with this scratch. A unit is one node of a BVH, or about 20 ns; a plain
    /// move takes about 50. Every fast kernel counts alike.
    uint64_t work;

    /// SB_WORK_BUDGET, unless a caller who cannot wait that long has lowered it. A row that runs
    /// out of a lower one is abandoned, to be run again elsewhere, so it never alters a result.
    uint64_t work_budget;

    /// Work that depends on how a tree of bodies was built, and so must not end a row. It joins
    /// `work` between rows.
    uint64_t unbudgeted_work;

    sb_row_failures failures; ///< In all the batches run with this scratch.
    sb_error error;
    const sb_trace *trace;               ///< Hears each sweep and decision of a move, unless NULL.
    const sb_failure_hook *failure_hook; ///< Optional.
    sb_nearby nearby;
    sb_packet_buffer *buffers; ///< One for the row under way, then one for each prepass of a batch.
    void *push_memory;         ///< SB_PUSH_MEMORY_BYTES, for depenetration.
    void *kernel_memory;       ///< See sb_scratch_reserve.
    size_t kernel_memory_bytes;
    void *colliding_memory; ///< For sb_world_move_colliding.
    size_t colliding_memory_bytes;
    sb_near_bodies near_bodies;
};

/// What a row may take beyond its budget: a move to come to a stop, and another row to describe
/// what it found.
static inline uint64_t sb_work_reserve(const sb_scratch *scratch) {
    return scratch->work_budget / 8;
}

/// Adds the unbudgeted work to `work`, and returns it.
static inline uint64_t sb_scratch_settle(sb_scratch *scratch) {
    const uint64_t work = scratch->unbudgeted_work;
    scratch->work += work;
    scratch->unbudgeted_work = 0;
    return work;
}

/// Makes `kernel_memory` at least this large. It starts as zeros, and a kernel leaves it so.
bool sb_scratch_reserve(sb_scratch *scratch, size_t bytes);

#endif
