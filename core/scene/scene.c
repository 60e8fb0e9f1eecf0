#include "core/scene/scene.h"

#include <assert.h>

#include "core/collide/kernel.h"
#include "core/math/error.h"
#include "core/scene/dynamics.h"
#include "core/shape/pair.h"

// What a sweep and a gather cost beyond the kernel's count, with what is done about their answers.
#define WORK_PER_SWEEP 12
#define WORK_PER_GATHER 4

bool sb_dynamics_have_bodies(const sb_dynamics *dynamics) {
    return dynamics->bodies.count > 0 || dynamics->bodies.rows;
}

bool sb_scene_begin(sb_scene *scene, const sb_world *world, sb_scratch *scratch,
                    const sb_filter *filter, sb_vec3 start) {
    const sb_poses *poses = sb_filter_poses(filter);
    const uint64_t end = scratch->work + scratch->work_budget;
    scene->search = (sb_search){world, scratch, end, poses ? filter : sb_filter_for(world, filter),
                                .poses = poses};
    scene->start = start;
    scene->skin = world->info.skin;
    scene->margin = SB_MARGIN_SKINS * world->info.skin;
    scene->bodies.filter = NULL;
    scene->bodies.reach = 0;
    if (sb_filter_has_bodies(filter)) {
        scene->bodies = (sb_body_rules){filter};
        scratch->near_bodies.region = sb_no_bounds();
    }
    scratch->nearby.region = sb_no_bounds();
    return !world->kernel->scratch_bytes ||
           sb_scratch_reserve(scratch, world->kernel->scratch_bytes(world));
}

sb_outcome sb_refuse_over_budget(sb_scratch *scratch) {
    sb_fail(&scratch->error, SB_BAD_REQUEST,
            "position has more triangles or bodies in reach than the work budget of a row "
            "allows; use a smaller body or a shorter path");
    return scratch->work_budget < SB_WORK_BUDGET ? SB_ROW_ABANDONED : SB_ROW_OVER_BUDGET;
}

static inline sb_collider thinned(const sb_scene *scene, sb_collider grown) {
    return sb_collider_grown(grown, -SB_ROUNDING_SKINS * scene->skin);
}

static inline bool is_borderline(const sb_scene *scene, sb_sweep_status status,
                                 const sb_kernel_hit *first, sb_vec3 motion) {
    if (status != SB_SWEEP_HIT) {
        return status == SB_SWEEP_OVERLAP;
    }
    double gap = -sb_dot(first->normal, motion) * first->fraction;
    return gap < SB_ROUNDING_SKINS * scene->skin / 2;
}

/// The share of the motion by which a body must stop short of its hit to keep a whole skin.
static inline double back_off(const sb_scene *scene, const sb_collider *grown, sb_vec3 normal,
                              sb_vec3 motion) {
    double gap = (scene->skin - scene->margin) * sb_collider_growth(grown, normal);
    double longest = SB_MAX_BACK_OFF_SKINS * scene->skin;
    double rate = -sb_dot(normal, motion);
    double size = sb_largest(sb_abs(motion));
    return gap * size < longest * rate ? gap / rate : longest / size;
}

/// Lets a body come before what the kernel found. The grown collider takes the shape that met it.
static sb_sweep_status meet_bodies(const sb_scene *scene, sb_collider collider, sb_vec3 motion,
                                   sb_sweep_status status, sb_kernel_hit *first, sb_shape *shape) {
    if (status == SB_SWEEP_OVERLAP) {
        return status;
    }
    first->fraction = status == SB_SWEEP_HIT ? first->fraction : 1;
    const sb_sweep_status met = sb_bodies_sweep(scene, collider, motion, first);
    *shape = met == SB_SWEEP_HIT ? sb_paired_shape(&collider) : *shape;
    return met == SB_SWEEP_MISS ? status : met;
}

sb_sweep_hit sb_scene_sweep(const sb_scene *scene, sb_collider collider, sb_vec3 motion) {
    assert(isfinite(sb_sum(collider.centre)) && isfinite(sb_sum(motion)));
    sb_kernel_hit first;
    sb_collider grown = sb_scene_grown(scene, collider);
    sb_sweep_status status = sb_kernel_sweep(&scene->search, &grown, &motion, &first);
    scene->search.scratch->work += WORK_PER_SWEEP;
    if (is_borderline(scene, status, &first, motion)) {
        grown = thinned(scene, grown);
        status = sb_kernel_sweep(&scene->search, &grown, &motion, &first);
    }
    if (sb_scene_has_bodies(scene)) {
        sb_shape shape = grown.shape;
        status = meet_bodies(scene, collider, motion, status, &first, &shape);
        grown.shape = shape;
    }
    status = sb_search_abandoned(&scene->search) ? SB_SWEEP_OVERLAP : status;
    if (status != SB_SWEEP_HIT) {
        return status == SB_SWEEP_OVERLAP ? (sb_sweep_hit){.blocked = true, .inside = true}
                                          : SB_NO_HIT;
    }
    assert(first.fraction >= 0 && first.fraction <= 1);
    assert(fabs(sb_dot(first.normal, first.normal) - 1) < 1e-9);
    return (sb_sweep_hit){
        .blocked = true,
        .fraction = sb_max(first.fraction - back_off(scene, &grown, first.normal, motion), 0),
        .reached = first.fraction,
        .normal = first.normal,
        .collider = sb_collider_at(grown, sb_along(collider.centre, motion, first.fraction)),
        .id = first.id};
}

bool sb_scene_overlaps(const sb_scene *scene, sb_collider collider) {
    const sb_collider grown = thinned(scene, sb_scene_grown(scene, collider));
    sb_kernel_hit unused;
    return sb_kernel_sweep(&scene->search, &grown, &(sb_vec3){0}, &unused) != SB_SWEEP_MISS ||
           (sb_scene_has_bodies(scene) &&
            sb_bodies_overlap(scene, collider, scene->margin - SB_ROUNDING_SKINS * scene->skin,
                              &unused.id)) ||
           sb_search_abandoned(&scene->search);
}

bool sb_scene_raycast(const sb_scene *scene, sb_vec3 start, sb_vec3 motion, sb_kernel_hit *hit) {
    return scene->search.world->kernel->raycast(&scene->search, &start, &motion, hit);
}

void sb_scene_ray_prepass(const sb_world *world, sb_ray_prepass *prepasses, size_t count) {
    if (count == 0 || !world->kernel->ray_prepass || world->mesh_triangles == 0) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const sb_filter *filter = prepasses[i].filter;
        prepasses[i].poses = sb_filter_poses(filter);
        prepasses[i].filter = prepasses[i].poses ? filter : sb_filter_for(world, filter);
        prepasses[i].is_complete = !filter->dynamics && world->parts.count == 0;
    }
    world->kernel->ray_prepass(world, prepasses, count);
}

static bool ray_hits_level(const sb_search *search, const sb_ray_prepass *prepass,
                           sb_kernel_hit *hit) {
    const sb_kernel *kernel = search->world->kernel;
    if (!prepass->is_answered) {
        return kernel->raycast(search, &prepass->start, &prepass->motion, hit);
    }
    const bool hits_mesh = prepass->triangle != SB_NO_TRIANGLE;
    *hit = prepass->hit;
    return sb_has_parts(search->world, search->poses)
               ? kernel->raycast_parts(search, &prepass->start, &prepass->motion, hits_mesh, hit)
               : hits_mesh;
}

bool sb_scene_finish_ray(sb_scene *scene, const sb_ray_prepass *prepass, sb_kernel_hit *hit) {
    if (sb_is_zero(prepass->motion)) {
        return false;
    }
    scene->search.any_hit = prepass->any_hit;
    // A ray walks the mesh differently alone, and must not be refused only because it is in a
    // batch.
    scene->search.scratch->work += prepass->work;
    scene->search.work_end += prepass->work;
    // For the same reason a lone ray that runs out is cast again, so each cast has half the budget.
    scene->search.work_end -= scene->search.scratch->work_budget / 2;
    const bool hits_level = ray_hits_level(&scene->search, prepass, hit);
    if (!sb_scene_has_bodies(scene) || (hits_level && scene->search.any_hit)) {
        return hits_level;
    }
    hit->fraction = hits_level ? hit->fraction : 1;
    return sb_bodies_raycast(scene, prepass->start, prepass->motion, hit) || hits_level;
}

void sb_scene_prepass(const sb_world *world, sb_prepass *prepasses, size_t count, bool is_batch,
                      sb_scratch *scratch) {
    assert(count <= (is_batch ? SB_PREPASS_ROWS : 1));
    for (size_t i = 0; i < count; i++) {
        const sb_filter *filter = prepasses[i].filter;
        prepasses[i].poses = sb_filter_poses(filter);
        prepasses[i].filter = prepasses[i].poses ? filter : sb_filter_for(world, filter);
    }
    if (world->kernel->prepass) {
        world->kernel->prepass(world, prepasses, count, scratch->buffers + is_batch);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        prepasses[i].work = 0;
        prepasses[i].nearby = (sb_nearby){.region = sb_no_bounds()};
        prepasses[i].result = SB_PREPASS_UNKNOWN;
    }
}

bool sb_scene_meets_bodies(const sb_scene *scene, sb_collider collider, sb_vec3 motion) {
    return sb_bodies_sweep(scene, collider, motion, &(sb_kernel_hit){.fraction = 1}) !=
           SB_SWEEP_MISS;
}

static sb_bounds local_bounds(const sb_scene *scene, sb_box box) {
    return sb_box_bounds(
        (sb_box){sb_add(scene->start, box.centre), sb_add(box.half, sb_splat(scene->margin))});
}

void sb_scene_gather(const sb_scene *scene, sb_box region) {
    const sb_kernel *kernel = scene->search.world->kernel;
    const sb_bounds bounds = local_bounds(scene, region);
    if (kernel->gather && !sb_bounds_hold(&scene->search.scratch->nearby.region, &bounds)) {
        scene->search.scratch->work += WORK_PER_GATHER;
        kernel->gather(&scene->search, &bounds);
    }
    if (sb_scene_has_bodies(scene)) {
        sb_bodies_gather(scene, &bounds);
    }
}

void sb_scene_gather_more(const sb_scene *scene, sb_bounds bounds) {
    const sb_bounds *gathered = &scene->search.scratch->nearby.region;
    sb_bounds region = local_bounds(scene, sb_bounds_box(bounds));
    if (gathered->low.x <= gathered->high.x && !sb_bounds_hold(gathered, &region)) {
        region = sb_bounds_grown(region, SB_NEAR_SKINS * scene->skin);
        region = sb_bounds_with(sb_bounds_with(region, gathered->low), gathered->high);
        scene->search.world->kernel->gather(&scene->search, &region);
    }
}
