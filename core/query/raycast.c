// The methods that are rays: raycast, sight and ground.
#include "core/query/run.h"

// A ray shorter than this is a point, and hits nothing.
#define SHORTEST_RAY 1e-30

static inline void ask(sb_ray_prepass *prepass, const sb_filter *filter, sb_vec3 start,
                       sb_vec3 motion) {
    prepass->filter = filter;
    prepass->start = start;
    prepass->motion = motion;
    prepass->is_answered = prepass->is_complete = false;
    prepass->work = 0;
}

void sb_ask_raycast(const sb_world *world, const sb_ray *ray, sb_ray_prepass *prepass) {
    const sb_vec3 motion = sb_to_core_axes(world, ray->delta);
    ask(prepass, &ray->filter, sb_local_position(world, ray->position, 0),
        sb_largest(sb_abs(motion)) >= SHORTEST_RAY ? motion : sb_splat(0));
    prepass->any_hit = false;
}

/// A ray that starts on a surface came from neither side, so the winding says which is the open
/// one.
static sb_vec3 open_side(const sb_scene *scene, const sb_kernel_hit *first) {
    bool is_back = sb_dot(sb_hit_front(scene, first->id, first->normal), first->normal) < 0;
    return sb_to_world_axes(scene->search.world, sb_scale(first->normal, is_back ? -1 : 1));
}

static inline void report_miss(const sb_ray *ray, sb_hit *result) {
    result->hit = result->started_inside = result->walkable = false;
    result->triangle = 0;
    result->fraction = 1;
    result->position = sb_add(ray->position, ray->delta);
    result->normal = result->point = sb_splat(0);
    result->other = (sb_ref){0};
}

/// Sets all but the result's `triangle` and `other`. Returns false if the ray starts on what it
/// hit, so that its `position` is not yet clear. Otherwise it can back off the way that it came.
static inline bool report_hit(const sb_world *world, const sb_ray *ray, sb_vec3 motion,
                              const sb_kernel_hit *first, sb_hit *result) {
    const double skin = sb_frame_of(world)->info.skin;
    const double approach = -sb_dot(first->normal, motion);
    const double gap_at_start = first->fraction * approach;
    result->hit = true;
    result->started_inside = result->walkable = false;
    result->fraction = first->fraction;
    result->normal = sb_report_vector(world, first->normal);
    result->point = sb_along(ray->position, ray->delta, first->fraction);
    result->position = gap_at_start > skin
                           ? sb_along(ray->position, ray->delta, first->fraction - skin / approach)
                           : ray->position;
    return gap_at_start >= SB_TOUCH_SKINS * skin;
}

__attribute__((noinline)) static sb_outcome cast_in_scene(const sb_world *world, const sb_ray *ray,
                                                          const sb_ray_prepass *prepass,
                                                          sb_scratch *scratch, sb_hit *result) {
    sb_scene scene;
    if (!sb_scene_begin(&scene, world, scratch, &ray->filter, prepass->start)) {
        return SB_ROW_OUT_OF_MEMORY;
    }
    sb_kernel_hit first;
    if (!sb_scene_finish_ray(&scene, prepass, &first)) {
        report_miss(ray, result);
        return sb_scene_end(&scene);
    }
    if (!report_hit(world, ray, prepass->motion, &first, result)) {
        result->position = sb_along(ray->position, open_side(&scene, &first), scene.skin);
    }
    result->triangle = sb_hit_triangle(&scene, first.id);
    result->other = sb_hit_other(first.id);
    return sb_scene_end(&scene);
}

sb_outcome sb_finish_raycast(const sb_world *world, const sb_ray *ray,
                             const sb_ray_prepass *prepass, sb_scratch *scratch, sb_hit *result) {
    if (prepass->is_complete && prepass->triangle == SB_NO_TRIANGLE) {
        report_miss(ray, result);
    } else if (prepass->is_complete &&
               report_hit(world, ray, prepass->motion, &prepass->hit, result)) {
        result->triangle = prepass->triangle;
        result->other = (sb_ref){0};
    } else {
        return cast_in_scene(world, ray, prepass, scratch, result);
    }
    scratch->work += prepass->work;
    return SB_ROW_DONE;
}

void sb_ask_sight(const sb_world *world, const sb_ray *ray, sb_ray_prepass *prepass) {
    const sb_vec3 start = sb_local_position(world, ray->position, 0);
    const sb_vec3 motion = sb_to_core_axes(world, ray->delta);
    const double skin = sb_frame_of(world)->info.skin;
    const double length = sb_length(motion);
    if (length <= 2 * skin) {
        ask(prepass, &ray->filter, start, sb_splat(0));
    } else {
        ask(prepass, &ray->filter, sb_along(start, motion, skin / length),
            sb_scale(motion, 1 - 2 * (skin / length)));
    }
    prepass->any_hit = true;
}

sb_outcome sb_finish_sight(const sb_world *world, const sb_ray *ray, const sb_ray_prepass *prepass,
                           sb_scratch *scratch, bool *visible) {
    if (prepass->is_complete) {
        *visible = prepass->triangle == SB_NO_TRIANGLE;
        scratch->work += prepass->work;
        return SB_ROW_DONE;
    }
    sb_scene scene;
    if (!sb_scene_begin(&scene, world, scratch, &ray->filter, prepass->start)) {
        return SB_ROW_OUT_OF_MEMORY;
    }
    sb_kernel_hit unused;
    *visible = !sb_scene_finish_ray(&scene, prepass, &unused);
    return sb_scene_end(&scene);
}

static sb_vec3 up_in(const sb_world *world) {
    return sb_unit_axis((int)sb_frame_of(world)->info.up);
}

static sb_ray ray_to_ground(const sb_world *world, const sb_ground *ground) {
    const double skin = sb_frame_of(world)->info.skin;
    return (sb_ray){sb_along(ground->position, up_in(world), skin),
                    sb_scale(up_in(world), -(ground->max_drop + skin)), ground->filter};
}

void sb_ask_ground(const sb_world *world, const sb_ground *ground, sb_ray_prepass *prepass) {
    const sb_ray ray = ray_to_ground(world, ground);
    sb_ask_raycast(world, &ray, prepass);
    prepass->filter = &ground->filter;
}

sb_outcome sb_finish_ground(const sb_world *world, const sb_ground *ground,
                            const sb_ray_prepass *prepass, sb_scratch *scratch, sb_hit *result) {
    const double skin = sb_frame_of(world)->info.skin;
    const sb_ray ray = ray_to_ground(world, ground);
    sb_outcome outcome = sb_finish_raycast(world, &ray, prepass, scratch, result);
    if (outcome == SB_ROW_DONE && result->hit) {
        double drop = result->fraction * (ground->max_drop + skin) - skin;
        result->fraction = drop > 0 ? sb_min(drop / ground->max_drop, 1) : 0;
        result->walkable =
            sb_dot(result->normal, up_in(world)) >= sb_floor_cosine(ground->max_slope);
    }
    return outcome;
}
