// The one source of the fast kernels. Each file beside it compiles it for one instruction set.
#ifndef SB_COLLIDE_FAST_KERNEL_H
#define SB_COLLIDE_FAST_KERNEL_H

#include "core/collide/fast/prepass.h"
#include "core/collide/fast/ray_prepass.h"

/// The members of an sb_kernel that they have in common.
#define SB_FAST_KERNEL                                                                             \
    .serves_parts = true, .prepass = fast_prepass, .gather = fast_gather, .visit = fast_visit,     \
    .sweep = fast_sweep, .round_shapes = SB_ALL_ROUND_SHAPES, .raycast = fast_raycast,             \
    .ray_prepass = fast_ray_prepass, .raycast_parts = cast_at_parts

#endif
