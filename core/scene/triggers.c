#include "core/scene/triggers.h"

#include <stdlib.h>

#include "core/collide/kernel.h"
#include "core/scene/dynamics.h"
#include "core/scene/solid.h"

// What it costs to turn to a piece of the route, and to a volume, before any triangle is tested.
#define WORK_PER_PASSAGE 10
#define WORK_PER_VOLUME 12

/// One straight piece of the route, in the local coordinates.
typedef struct passage {
    sb_trigger_set *set;
    sb_collider body;
    sb_vec3 motion;
    bool may_start_inside; ///< Otherwise it can get into a volume only through its shell.
} passage;

static sb_search search_in(sb_trigger_set *set, const sb_world *world) {
    const uint64_t work = set->scratch->work;
    return (sb_search){world, &set->own, set->work_end > work ? set->work_end - work : 0};
}

static void charge_row(sb_trigger_set *set) {
    set->scratch->work += set->own.work;
    set->own.work = 0;
}

/// The bounds are those of the volume, and the place is the body's centre as they see it.
static bool meets_in(const passage *pass, const sb_search *search, sb_bounds bounds,
                     sb_vec3 place) {
    sb_kernel_hit first;
    return !sb_search_abandoned(search) &&
           (sb_kernel_sweep(search, &pass->body, &pass->motion, &first) ||
            (pass->may_start_inside && sb_bounds_hold(&bounds, &(sb_bounds){place, place}) &&
             sb_is_in_volume(search, pass->body.centre) && !sb_search_abandoned(search)));
}

/// A shell serves only where it was built. Any other volume is sought in the world's own trees.
static bool meets(const passage *pass, const sb_volume *volume, uint32_t pose) {
    sb_trigger_set *set = pass->set;
    sb_vec3 place = pass->body.centre;
    if (volume->shell && pose == SB_NO_POSE) {
        const sb_search search = search_in(set, volume->shell);
        const sb_world_info *shell = &volume->shell->info;
        return meets_in(pass, &search, (sb_bounds){shell->low, shell->high}, place);
    }
    sb_search search = search_in(set, set->world);
    search.filter = set->filter;
    search.volume = volume;
    sb_poses one;
    if (pose != SB_NO_POSE) {
        one = (sb_poses){sb_filter_poses(set->filter)->set, .time = 1, .only = pose + 1};
        search.poses = &one;
        place = sb_transform_point_back(&one.set->items[pose].now, place);
    }
    return meets_in(pass, &search, set->world->objects.extents[volume->object].bounds, place);
}

static void consider(const passage *pass, const sb_volume *volume, uint32_t pose) {
    sb_trigger_set *set = pass->set;
    set->own.work += WORK_PER_VOLUME;
    for (size_t i = 0; i < set->count; i++) {
        if (set->met[i] == volume) {
            return;
        }
    }
    if (set->count <= SB_MAX_TRIGGERS &&
        sb_filter_admits(set->filter, volume->object, volume->layers) &&
        meets(pass, volume, pose)) {
        set->met[set->count++] = volume;
    }
}

static bool is_posed(const sb_trigger_set *set, const sb_volume *volume) {
    const sb_poses *poses = sb_filter_poses(set->filter);
    return poses && sb_is_posed(poses->set, volume->object);
}

static void consider_built(void *context, sb_hit_id id) {
    const passage *pass = context;
    const sb_volumes *volumes = &pass->set->world->volumes;
    const sb_volume *volume = &volumes->items[sb_face_number(volumes->index, id)];
    if (!is_posed(pass->set, volume)) {
        consider(pass, volume, SB_NO_POSE);
    }
}

static int against_volume(const void *key, const void *item) {
    const uint32_t object = *(const uint32_t *)key;
    const sb_volume *volume = item;
    return (object > volume->object) - (object < volume->object);
}

/// NULL if the pose's object has no triggers.
static const sb_volume *volume_of_pose(const sb_trigger_set *set, uint32_t pose) {
    const sb_volumes *volumes = &set->world->volumes;
    return bsearch(&sb_filter_poses(set->filter)->set->items[pose].object, volumes->items,
                   volumes->count, sizeof(sb_volume), against_volume);
}

static void consider_posed(void *context, uint32_t pose) {
    const passage *pass = context;
    const sb_volume *volume = volume_of_pose(pass->set, pose);
    if (volume) {
        consider(pass, volume, pose);
    }
}

static void visit_poses(const passage *pass, sb_pose_visitor *visitor, void *context) {
    const sb_poses *poses = sb_filter_poses(pass->set->filter);
    if (poses) {
        const sb_bounds region = sb_swept_bounds(sb_collider_box(pass->body), pass->motion);
        const sb_search search = search_in(pass->set, pass->set->world);
        const uint64_t work =
            sb_poses_visit(poses, region, sb_search_work_left(&search), visitor, context);
        pass->set->own.work += work;
    }
}

static void follow(passage pass) {
    const sb_world *index = pass.set->world->volumes.index;
    const sb_search search = search_in(pass.set, index);
    const sb_bounds region = sb_swept_bounds(sb_collider_box(pass.body), pass.motion);
    index->kernel->visit(&search, &region, consider_built, &pass);
    visit_poses(&pass, consider_posed, &pass);
    pass.set->own.work += WORK_PER_PASSAGE;
    charge_row(pass.set);
}

typedef struct copy_search {
    const passage *pass;
    const sb_volume *volume;
    bool is_met;
} copy_search;

static void try_copy(void *context, uint32_t pose) {
    copy_search *it = context;
    it->is_met = it->is_met || (volume_of_pose(it->pass->set, pose) == it->volume &&
                                meets(it->pass, it->volume, pose));
}

static bool meets_anywhere(const passage *pass, const sb_volume *volume) {
    if (!is_posed(pass->set, volume)) {
        return meets(pass, volume, SB_NO_POSE);
    }
    copy_search search = {pass, volume, false};
    visit_poses(pass, try_copy, &search);
    return search.is_met;
}

/// Merely touching a volume is not being in it, so the body is shrunk by a hair.
static passage passage_of(sb_trigger_set *set, sb_collider body, sb_vec3 motion, bool stands) {
    body = sb_collider_grown(body, -SB_TOUCH_SKINS * set->world->info.skin);
    return (passage){set, body, motion, stands};
}

bool sb_world_has_triggers(const sb_world *world) {
    return world->volumes.index != NULL;
}

void sb_triggers_begin(sb_trigger_set *set, const sb_world *world, const sb_filter *filter,
                       sb_scratch *scratch, uint64_t work_end, sb_collider body) {
    set->world = world;
    set->filter = filter;
    set->scratch = scratch;
    set->work_end = work_end;
    set->own = (sb_scratch){.nearby.region = sb_no_bounds()};
    set->count = 0;
    follow(passage_of(set, body, sb_splat(0), true));
}

void sb_triggers_follow(sb_trigger_set *set, sb_collider body, sb_vec3 motion) {
    follow(passage_of(set, body, motion, false));
}

void sb_triggers_end(sb_trigger_set *set, sb_collider body, sb_move_result *result) {
    const passage end = passage_of(set, body, sb_splat(0), true);
    follow(end);
    result->flags |= set->count > SB_MAX_TRIGGERS ? SB_MORE_TRIGGERS : 0;
    result->trigger_count = (uint8_t)(set->count - (set->count > SB_MAX_TRIGGERS));
    for (size_t i = 0; i < result->trigger_count; i++) {
        sb_trigger *place = &result->triggers[i];
        for (; place > result->triggers && place[-1].object > set->met[i]->object; place--) {
            *place = place[-1];
        }
        *place = (sb_trigger){set->met[i]->object, meets_anywhere(&end, set->met[i])};
    }
    charge_row(set);
}
