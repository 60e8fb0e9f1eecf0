// Tries random places until one is good, so that a world needs no table of its floors.
#include "core/math/hash.h"
#include "core/query/run.h"
#include "core/scene/solid.h"

// Enough to find, nineteen times in twenty, ground that fills a thousandth of the region's plan.
#define MAX_TRIES 3000

// After this many places that may be in a solid, or this much work, and none that is free, they are
// taken for a room.
#define MAX_DOUBTS 256
#define MAX_DOUBTING_WORK (SB_WORK_BUDGET / 4 * 3)

typedef struct spawner {
    sb_scene scene; ///< Starts at the world's origin, so places are local coordinates.
    sb_bounds region;
    sb_collider body;
    double floor_cosine;
    uint64_t random;
} spawner;

static double draw(spawner *it, double low, double high) {
    it->random = sb_hash_word(it->random, 1);
    return low + (high - low) * ((double)(it->random >> 11) * 0x1p-53);
}

/// Lowers the body onto the floor at `point`, from this far above where a flat slope would hold it.
static bool set_down(const spawner *it, sb_vec3 point, sb_vec3 normal, double spare,
                     sb_sweep_hit *hit, sb_vec3 *centre) {
    const sb_collider grown = sb_collider_grown(it->body, it->scene.skin);
    double lift = sb_collider_reach(&grown, normal) / normal.y;
    sb_collider body = sb_collider_at(it->body, sb_vec(point.x, point.y + lift + spare, point.z));
    sb_vec3 motion = {0, -(lift - it->body.half.y) - spare - it->scene.skin, 0};
    *hit = sb_scene_sweep(&it->scene, body, motion);
    *centre = sb_along(body.centre, motion, hit->fraction);
    return hit->normal.y >= it->floor_cosine && sb_hit_other(hit->id).kind != SB_REF_BODY;
}

static bool try_place(spawner *it, sb_sweep_hit *hit, sb_vec3 *centre) {
    double slack = SB_NEAR_SKINS * it->scene.skin;
    sb_vec3 start;
    start.x = draw(it, it->region.low.x, it->region.high.x);
    start.z = draw(it, it->region.low.z, it->region.high.z);
    start.y = draw(it, it->region.low.y, it->region.high.y + 2 * it->body.half.y);
    sb_vec3 motion = {0, it->region.low.y - slack - start.y, 0};
    sb_kernel_hit floor;
    if (!sb_scene_raycast(&it->scene, start, motion, &floor) || floor.normal.y < it->floor_cosine) {
        return false;
    }
    // The first height fits under a low ceiling, and the second clears rough ground.
    sb_vec3 point = sb_along(start, motion, floor.fraction);
    return (set_down(it, point, floor.normal, 0, hit, centre) ||
            set_down(it, point, floor.normal, sb_min(it->body.half.x, it->body.half.z), hit,
                     centre)) &&
           centre->y - it->body.half.y <= it->region.high.y + slack;
}

static bool find_place(spawner *it, sb_sweep_hit *hit, sb_vec3 *centre) {
    const sb_search *search = &it->scene.search;
    uint64_t end = search->scratch->work + MAX_DOUBTING_WORK;
    if (sb_largest(sb_sub(it->region.low, it->region.high)) > 0) {
        return false;
    }
    int doubts = 0;
    for (int i = 0; i < MAX_TRIES && doubts < MAX_DOUBTS &&
                    (doubts == 0 || search->scratch->work < end) && !sb_search_abandoned(search);
         i++) {
        sb_sweep_hit ground;
        sb_vec3 place;
        sb_space space =
            try_place(it, &ground, &place) ? sb_space_at(search, place) : SB_SPACE_SOLID;
        if (space == SB_SPACE_SOLID) {
            continue;
        }
        *hit = ground;
        *centre = place;
        if (space == SB_SPACE_FREE) {
            return true;
        }
        doubts++;
    }
    return doubts > 0;
}

sb_outcome sb_run_spawn(const sb_world *world, const sb_spawn *spawn, sb_scratch *scratch,
                        sb_hit *result) {
    const sb_world_info *info = &sb_frame_of(world)->info;
    spawner it = {.region = {sb_local_position(world, sb_highest(spawn->low, info->low), 0),
                             sb_local_position(world, sb_lowest(spawn->high, info->high), 0)},
                  .body = SB_ROW_COLLIDER(world, spawn),
                  .floor_cosine = sb_floor_cosine(spawn->max_slope),
                  .random = spawn->seed};
    sb_vec3 origin = sb_to_world_axes(world, sb_frame_of(world)->origin);
    if (!sb_scene_begin(&it.scene, world, scratch, &spawn->filter, sb_splat(0))) {
        return SB_ROW_OUT_OF_MEMORY;
    }
    sb_sweep_hit hit;
    sb_vec3 centre;
    bool found = find_place(&it, &hit, &centre);
    *result = (sb_hit){.hit = found};
    if (found) {
        centre.y -= sb_origin_lift(spawn->origin, it.body.half);
        result->walkable = true;
        result->position = sb_add(origin, sb_to_world_axes(world, centre));
        sb_hit_describe(&it.scene, &hit, result);
    }
    return sb_scene_end(&it.scene);
}
