#ifndef SB_COLLIDE_FAST_RAYCAST_H
#define SB_COLLIDE_FAST_RAYCAST_H

#include "core/collide/fast/parts.h"

/// Makes a triangle of the mesh the hit, if it comes first and counts. The normal is not set.
SB_INLINE void test_slot(const sb_search *search, const sheared_ray *ray, sb_slot slot,
                         uint32_t *first_triangle, sb_kernel_hit *hit) {
    const sb_bvh *tree = &search->world->bvh;
    const double fraction = fraction_to_slot(tree, slot, ray);
    const uint32_t triangle = sb_bvh_index(tree, slot);
    const bool is_tie = fraction == hit->fraction && triangle < *first_triangle;
    if (fraction >= 0 && (fraction < hit->fraction || is_tie) && sb_search_admits(search, slot)) {
        *first_triangle = triangle;
        hit->fraction = fraction;
        hit->id = slot;
    }
}

static inline void set_normal(const sb_bvh *tree, sb_vec3 motion, sb_kernel_hit *hit) {
    const sb_triangle triangle = sb_bvh_triangle(tree, (sb_slot)hit->id);
    hit->normal = sb_facing(sb_triangle_normal(&triangle), motion);
}

typedef struct ray_cast {
    const sb_search *search;
    rough_rays *rough;
    const sheared_ray *ray;
    uint32_t triangle;
    sb_kernel_hit *hit;
} ray_cast;

SB_INLINE float test_leaf_with_ray(void *context, uint32_t child, const path *way, float limit) {
    (void)way;
    ray_cast *state = context;
    const sb_search *search = state->search;
    const sb_leaf *leaf = leaf_of(&search->world->bvh, child);
    unsigned bits = cull_leaf(leaf, state->rough, 0) & used_lanes(child);
    if (!bits) {
        return limit;
    }
    while (bits) {
        test_slot(search, state->ray, first_slot(child) + take_lane(&bits), &state->triangle,
                  state->hit);
        search->scratch->work++;
    }
    limit = (float)state->hit->fraction;
    shorten_ray(state->rough, 0, limit);
    return search->any_hit && state->triangle != SB_NO_TRIANGLE ? -1 : limit;
}

static bool cast_at_mesh(const sb_search *search, const sb_vec3 *start, const sb_vec3 *motion,
                         sb_kernel_hit *hit) {
    const sb_bvh *tree = &search->world->bvh;
    rough_rays rough;
    set_rough_ray(&rough, *start, *motion, 0);
    sheared_ray ray;
    set_sheared_ray(&ray, *start, *motion);
    ray_cast state = {search, &rough, &ray, SB_NO_TRIANGLE, hit};
    hit->fraction = 1;
    walk_path(search, tree, &(sb_box){*start}, *motion, 1, test_leaf_with_ray, &state);
    if (state.triangle != SB_NO_TRIANGLE && !search->any_hit) {
        set_normal(tree, *motion, hit);
    }
    return state.triangle != SB_NO_TRIANGLE;
}

/// The search among parts and poses, which goes on from the mesh's hit.
typedef struct part_cast {
    sheared_ray ray;
    double fraction;
    uint64_t rank; ///< Of the hit, or UINT64_MAX. Any of the mesh's is taken as 0.
    sb_vec3 front;
} part_cast;

static void test_faces_with_ray(part_query *query) {
    part_cast *state = query->context;
    for (const face *next = query->faces; next < query->faces + query->count; next++) {
        const double fraction = fraction_to_triangle(&next->triangle, &state->ray);
        if (fraction >= 0 && (fraction < state->fraction ||
                              (fraction == state->fraction && next->id < state->rank))) {
            state->fraction = fraction;
            state->rank = next->id;
            state->front = sb_triangle_normal(&next->triangle);
            query->limit = query->search->any_hit ? -1 : (float)fraction;
        }
    }
}

static bool cast_at_parts(const sb_search *search, const sb_vec3 *start, const sb_vec3 *motion,
                          bool hits_mesh, sb_kernel_hit *hit) {
    if (hits_mesh && search->any_hit) {
        return true;
    }
    part_cast state;
    set_sheared_ray(&state.ray, *start, *motion);
    state.fraction = hits_mesh ? hit->fraction : 1;
    state.rank = hits_mesh ? 0 : UINT64_MAX;
    face faces[FACE_ROOM(1)];
    part_query query = {search,        test_faces_with_ray, &state,
                        faces,         .batch = 1,          .limit = (float)state.fraction,
                        .is_ray = true};
    walk_parts(&query, &(sb_box){*start}, *motion);
    if (state.rank != 0 && state.rank != UINT64_MAX && !search->any_hit) {
        *hit = (sb_kernel_hit){state.fraction, sb_facing(state.front, *motion), state.rank};
    }
    return state.rank != UINT64_MAX;
}

static bool fast_raycast(const sb_search *search, const sb_vec3 *start, const sb_vec3 *motion,
                         sb_kernel_hit *hit) {
    const bool hits_mesh =
        search->world->mesh_triangles > 0 && cast_at_mesh(search, start, motion, hit);
    return sb_has_parts(search->world, search->poses)
               ? cast_at_parts(search, start, motion, hits_mesh, hit)
               : hits_mesh;
}

#endif
