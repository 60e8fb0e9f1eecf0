// The queries about one body: sweep, overlap and place.
#include "core/query/depenetrate.h"
#include "core/query/run.h"

/// For a body that starts inside, the normal is the shortest way out of what it is deepest in.
static bool describe_overlap(const sb_scene *scene, sb_collider body, sb_sweep_hit *hit) {
    sb_exits exits;
    if (!sb_scene_find_exits(scene, body, 0, &exits)) {
        return false;
    }
    hit->normal = exits.planes[0].normal;
    hit->collider = body;
    hit->id = exits.id;
    return true;
}

static sb_outcome sweep_within(const sb_world *world, const sb_sweep *sweep, uint64_t work,
                               sb_scratch *scratch, sb_hit *result) {
    const sb_collider body = SB_ROW_COLLIDER(world, sweep);
    const sb_vec3 motion = sb_to_core_axes(world, sweep->delta);
    sb_scene scene;
    if (!sb_scene_begin(&scene, world, scratch, &sweep->filter, SB_ROW_CENTRE(world, sweep))) {
        return SB_ROW_OUT_OF_MEMORY;
    }
    scene.search.work_end = scratch->work + work;
    sb_sweep_hit hit = sb_scene_sweep(&scene, body, motion);
    if (hit.inside) {
        sb_scene_drop_margin(&scene);
        hit = sb_scene_sweep(&scene, body, motion);
    }
    *result = (sb_hit){.hit = hit.blocked,
                       .started_inside = hit.inside,
                       .fraction = hit.fraction,
                       .position = sb_along(sweep->position, sweep->delta, hit.fraction)};
    if (hit.inside ? describe_overlap(&scene, body, &hit) : hit.blocked) {
        sb_hit_describe(&scene, &hit, result);
    }
    return sb_scene_end(&scene);
}

sb_outcome sb_run_sweep(const sb_world *world, const sb_sweep *sweep, sb_scratch *scratch,
                        sb_hit *result) {
    return sweep_within(world, sweep, scratch->work_budget, scratch, result);
}

sb_outcome sb_run_overlap(const sb_world *world, const sb_overlap *overlap, sb_scratch *scratch,
                          bool *result) {
    sb_scene scene;
    if (!sb_scene_begin(&scene, world, scratch, &overlap->filter, SB_ROW_CENTRE(world, overlap))) {
        return SB_ROW_OUT_OF_MEMORY;
    }
    sb_scene_drop_margin(&scene);
    *result = sb_scene_overlaps(&scene, SB_ROW_COLLIDER(world, overlap));
    return sb_scene_end(&scene);
}

sb_outcome sb_run_obstacle(const sb_world *world, const sb_overlap *overlap, bool overlaps,
                           sb_scratch *scratch, sb_hit *result) {
    *result = (sb_hit){.fraction = 1, .position = overlap->position};
    if (!overlaps) {
        return SB_ROW_DONE;
    }
    const sb_sweep still = {overlap->position, overlap->half_extents, .origin = overlap->origin,
                            .filter = overlap->filter, .shape = overlap->shape};
    const sb_outcome outcome =
        sweep_within(world, &still, sb_work_reserve(scratch), scratch, result);
    result->hit = true;
    return outcome;
}

sb_outcome sb_run_place(const sb_world *world, const sb_place *place, sb_scratch *scratch,
                        sb_hit *result) {
    const sb_collider body = SB_ROW_COLLIDER(world, place);
    sb_scene scene;
    if (!sb_scene_begin(&scene, world, scratch, &place->filter, SB_ROW_CENTRE(world, place))) {
        return SB_ROW_OUT_OF_MEMORY;
    }
    sb_depenetration way_out = {.found = true};
    if (sb_scene_overlaps(&scene, body)) {
        way_out = sb_depenetrate(&scene, body, place->max_push);
    }
    *result = (sb_hit){.hit = way_out.found,
                       .started_inside = way_out.was_inside,
                       .position = sb_add(place->position, sb_to_world_axes(world, way_out.shift))};
    return sb_scene_end(&scene);
}
