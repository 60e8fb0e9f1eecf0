// A kernel answers "what does this body or ray hit first". It knows nothing of skins or walking.
//
// Coordinates here are local. Shapes are closed, so touching counts as meeting. Ties go to the
// triangle with the lower index.
#ifndef SB_COLLIDE_KERNEL_H
#define SB_COLLIDE_KERNEL_H

#include "core/collide/faces.h"

typedef void sb_visitor(void *context, sb_hit_id id);

struct sb_kernel {
    const char *name;

    /// Tells whether this processor can run it. NULL means that all can.
    bool (*runs_here)(void);

    /// Whether it meets terrains, placed models and poses. A kernel that does not is given none.
    bool serves_parts;

    /// Optional. Sets the world's `kernel_tree` and adds to its `memory_bytes`, or returns false
    /// when out of memory.
    bool (*build_tree)(sb_world *world);
    void (*free_tree)(void *tree);

    /// Optional. How much of the scratch's `kernel_memory` a row needs.
    size_t (*scratch_bytes)(const sb_world *world);

    /// Optional. Answers up to SB_PREPASS_ROWS prepasses, and gathers their regions into as many
    /// `buffers`.
    void (*prepass)(const sb_world *world, sb_prepass *prepasses, size_t count,
                    sb_packet_buffer *buffers);

    /// Optional. Says that the next sweeps are likely to stay in this region, so that one walk of
    /// the tree can serve them all. It never changes an answer.
    void (*gather)(const sb_search *search, const sb_bounds *region);

    /// Visits at least the triangles that meet the region, each once.
    void (*visit)(const sb_search *search, const sb_bounds *region, sb_visitor *visitor,
                  void *context);

    /// The normal is that of a plane that separates the body from the triangle at the hit. With no
    /// motion this is the test for overlap.
    sb_sweep_status (*sweep)(const sb_search *search, const sb_collider *body,
                             const sb_vec3 *motion, sb_kernel_hit *hit);

    /// A bit for each round shape that it can sweep, along with that shape's footprint.
    unsigned round_shapes;

    /// The motion is not zero. A ray that starts on a triangle hits it at fraction 0.
    bool (*raycast)(const sb_search *search, const sb_vec3 *start, const sb_vec3 *motion,
                    sb_kernel_hit *hit);

    /// Optional. Answers up to SB_PREPASS_RAYS prepasses, but for those that cost too much.
    void (*ray_prepass)(const sb_world *world, sb_ray_prepass *prepasses, size_t count);

    /// Goes on among the parts and poses from an answered prepass, whose `hit` it is given.
    bool (*raycast_parts)(const sb_search *search, const sb_vec3 *start, const sb_vec3 *motion,
                          bool hits_mesh, sb_kernel_hit *hit);
};

#define SB_ALL_ROUND_SHAPES                                                                        \
    (1U << SB_SHAPE_CYLINDER | 1U << SB_SHAPE_CAPSULE | 1U << SB_SHAPE_ELLIPSOID)

static inline sb_sweep_status sb_kernel_sweep(const sb_search *search, const sb_collider *body,
                                              const sb_vec3 *motion, sb_kernel_hit *hit) {
    return search->world->kernel->sweep(search, body, motion, hit);
}

/// The unit vector along `axis` that faces `motion`. An axis of no length gives straight back.
static inline sb_vec3 sb_facing(sb_vec3 axis, sb_vec3 motion) {
    double rate = sb_dot(axis, motion);
    return sb_normalise(rate == 0 ? sb_scale(motion, -1) : sb_scale(axis, rate > 0 ? -1 : 1));
}

/// On x86-64 only.
bool sb_has_avx2(void);

/// The kernel of this name, or the fastest for NULL. Returns NULL and a message if there is none.
const sb_kernel *sb_kernel_find(const char *name, sb_error *error);

#endif
