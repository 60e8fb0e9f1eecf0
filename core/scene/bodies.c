#include "core/scene/bodies.h"

#include <stdlib.h>

#include "core/scene/dynamics.h"
#include "core/shape/pair.h"

// In the id of a body: it is a colliding row. The lowest 32 bits are the index.
#define HIT_ROW ((sb_hit_id)1 << 32)

// A sweep that starts too near a body is blocked once it would get this many skins nearer, or this
// share of its length. That is more than the rounding of a motion that was meant to go along.
#define GIVE_SKINS SB_ROUNDING_SKINS
#define GIVE_SHARE 4e-10

// What a search among bodies costs, and each body whose bounds it meets. Among rows that collide,
// what else the trees visit depends on the threads, so that must not count towards a row's budget,
// and a body that is met pays for its own visit.
#define WORK_PER_SEARCH 1
#define WORK_PER_BODY 5
#define WORK_PER_VISIT 7

// A round side is taken for the same wall until it has fallen away by this many skins.
#define SAME_SIDE_SKINS 2

sb_placed_body sb_place_body(const sb_world *world, const sb_body *body) {
    const sb_vec3 half = sb_to_core_axes(world, body->half_extents);
    const sb_vec3 centre =
        sb_local_position(world, body->position, sb_origin_lift(body->origin, half));
    return (sb_placed_body){{centre, half, body->shape}, body->layers ? body->layers : 1};
}

bool sb_bodies_prepare(sb_bodies *bodies, const sb_world *world, const sb_body *items,
                       size_t count) {
    bodies->count = 0;
    bodies->tree = (sb_body_tree){0};
    if (count == 0) {
        return true;
    }
    const size_t bytes = sb_body_tree_bytes(count);
    if (bytes > bodies->memory_bytes) {
        sb_bodies_free(bodies);
        bodies->memory = malloc(bytes);
        if (!bodies->memory) {
            return false;
        }
        bodies->memory_bytes = bytes;
    }
    bodies->count = count;
    bodies->tree = sb_body_tree_in(bodies->memory, count);
    for (size_t i = 0; i < count; i++) {
        bodies->tree.items[i] = sb_place_body(world, &items[i]);
    }
    sb_body_tree_build(&bodies->tree);
    return true;
}

void sb_bodies_free(sb_bodies *bodies) {
    free(bodies->memory);
    *bodies = (sb_bodies){0};
}

sb_ref sb_body_ref(sb_hit_id id) {
    return (sb_ref){id & HIT_ROW ? SB_REF_ROW : SB_REF_BODY, (uint32_t)id};
}

static inline const sb_placed_body *body_of(const sb_scene *scene, sb_hit_id id) {
    const sb_bodies *bodies = &scene->bodies.filter->dynamics->bodies;
    return &(id & HIT_ROW ? bodies->rows : &bodies->tree)->items[(uint32_t)id];
}

// Finding the bodies in the way

typedef struct finder {
    sb_body_search search; ///< First, so that the tree's visitor can find the rest.
    const sb_scene *scene;
    void (*on_body)(struct finder *finder, sb_hit_id id, const sb_collider *body);
    sb_hit_id kind, ignored; ///< In the tree that is being searched.
    uint64_t *tree_work;     ///< Where that search is charged.
} finder;

static void visit(sb_body_search *search, uint32_t index) {
    finder *it = (finder *)search;
    const sb_hit_id id = it->kind | index;
    const sb_placed_body *body = body_of(it->scene, id);
    *it->tree_work += WORK_PER_VISIT;
    if (sb_search_abandoned(&it->scene->search)) {
        search->fraction = -1;
    }
    if (id != it->ignored && (body->layers & search->layers) && search->fraction >= 0) {
        it->on_body(it, id, &body->collider);
    }
}

/// Shows the finder at least the bodies whose bounds its box meets, in no fixed order.
static void search_trees(finder *it) {
    const sb_filter *filter = it->scene->bodies.filter;
    const sb_bodies *bodies = &filter->dynamics->bodies;
    sb_scratch *scratch = it->scene->search.scratch;
    uint64_t *work = it->tree_work = bodies->rows ? &scratch->unbudgeted_work : &scratch->work;
    it->search.layers = ~filter->ignored_layers;
    it->search.visit = visit;
    if (bodies->count > 0) {
        it->kind = SB_HIT_BODY;
        it->ignored = filter->ignore_body.kind ? it->kind | filter->ignore_body.index : 0;
        const uint64_t walked = sb_body_tree_search(&bodies->tree, &it->search);
        *work += walked;
    }
    if (bodies->rows) {
        it->kind = SB_HIT_BODY | HIT_ROW;
        it->ignored = it->kind | bodies->own_row;
        const uint64_t walked = sb_body_tree_search(bodies->rows, &it->search);
        *work += walked;
    }
}

static void keep_near(finder *it, sb_hit_id id, const sb_collider *body) {
    (void)body;
    sb_near_bodies *near = &it->scene->search.scratch->near_bodies;
    if (near->count == SB_NEAR_BODIES_CAPACITY) {
        near->region = sb_no_bounds();
        it->search.fraction = -1;
    } else {
        near->ids[near->count++] = id;
    }
}

void sb_bodies_gather(const sb_scene *scene, const sb_bounds *local_region) {
    sb_near_bodies *near = &scene->search.scratch->near_bodies;
    if (!sb_bounds_hold(&near->region, local_region)) {
        near->region = *local_region;
        near->count = 0;
        search_trees(&(finder){{sb_bounds_box(*local_region), .fraction = 1}, scene, keep_near});
    }
}

/// Shows the finder the gathered bodies if they cover its way, and searches the trees if not.
static inline void find(finder *it) {
    sb_scratch *scratch = it->scene->search.scratch;
    const sb_near_bodies *near = &scratch->near_bodies;
    const sb_bounds region = sb_swept_bounds(it->search.box, it->search.motion);
    scratch->work += WORK_PER_SEARCH;
    if (!sb_bounds_hold(&near->region, &region)) {
        search_trees(it);
        return;
    }
    for (unsigned i = 0; i < near->count && it->search.fraction >= 0; i++) {
        it->on_body(it, near->ids[i], &body_of(it->scene, near->ids[i])->collider);
    }
}

/// The exact test of which bodies count, whatever found them: those within the row's reach whose
/// bounds the box meets on its way. It charges for each.
static inline bool counts(const finder *it, const sb_collider *body) {
    const sb_body_rules *rules = &it->scene->bodies;
    const sb_vec3 way = sb_scale(it->search.motion, it->search.fraction / 2);
    const sb_vec3 run = sb_abs(way);
    const sb_vec3 half = sb_add(it->search.box.half, body->half);
    const sb_vec3 offset = sb_sub(sb_add(it->search.box.centre, way), body->centre);
    if (sb_largest(sb_sub(sb_abs(offset), sb_add(half, run))) > 0) {
        return false;
    }
    const sb_vec3 swing = {half.y * run.z + half.z * run.y, half.z * run.x + half.x * run.z,
                           half.x * run.y + half.y * run.x};
    const sb_vec3 beyond = sb_sub(sb_abs(sb_sub(body->centre, rules->start.centre)),
                                  sb_add(body->half, rules->start.half));
    if (sb_largest(sb_sub(sb_abs(sb_cross(offset, way)), swing)) > 0 ||
        (rules->reach > 0 && sb_max(beyond.x, beyond.z) > rules->reach)) {
        return false;
    }
    const bool collides = rules->filter->dynamics->bodies.rows;
    it->scene->search.scratch->work += collides ? WORK_PER_BODY + WORK_PER_VISIT : WORK_PER_BODY;
    return true;
}

static sb_collider local(const sb_scene *scene, sb_collider collider) {
    return sb_collider_at(collider, sb_add(scene->start, collider.centre));
}

/// Holds all that is within `clearance` of a collider, and a little more against rounding.
static sb_box box_around(const sb_scene *scene, const sb_collider *collider, double clearance) {
    const double growth = sb_max(clearance, 0) + SB_TOUCH_SKINS * scene->skin;
    return (sb_box){collider->centre, sb_add(collider->half, sb_splat(growth))};
}

static sb_pair_separation separation(const sb_collider *collider, const sb_collider *body) {
    const sb_rounded_box sum = sb_minkowski_sum(collider, body);
    return sb_separation_of(&sum, sb_sub(collider->centre, body->centre));
}

// The start of a move

typedef struct census {
    finder finder;
    unsigned count, enough;
} census;

static void count_body(finder *it, sb_hit_id id, const sb_collider *body) {
    (void)id;
    census *so_far = (census *)it;
    if (counts(it, body) && ++so_far->count == so_far->enough) {
        it->search.fraction = -1;
    }
}

static bool meets_at_least(const sb_scene *scene, sb_box local_box, unsigned count) {
    census it = {{{local_box, .fraction = 1}, scene, count_body}, 0, count};
    find(&it.finder);
    return it.count == count;
}

sb_company sb_scene_begin_move(sb_scene *scene, sb_collider collider, double reach,
                               const sb_bounds *region) {
    scene->bodies.start = local(scene, collider);
    scene->bodies.reach = reach;
    const sb_near_bodies *near = &scene->search.scratch->near_bodies;
    const sb_bounds wider = sb_bounds_grown(*region, SB_NEAR_SKINS * scene->skin);
    sb_bodies_gather(scene, &wider);
    if (near->count == 0) {
        scene->search.scratch->work += WORK_PER_SEARCH;
        return SB_COMPANY_NONE;
    }
    if (!meets_at_least(scene, sb_bounds_box(*region), 1)) {
        return SB_COMPANY_NONE;
    }
    if (near->count < SB_NEAR_BODIES_CAPACITY) {
        return SB_COMPANY_NEAR;
    }
    // So that only a row that is in a heap pays for this count, it is charged to no budget.
    sb_scratch *scratch = scene->search.scratch;
    const uint64_t work = scratch->work;
    sb_scene apart = *scene;
    apart.search.work_end = UINT64_MAX;
    const bool is_heap =
        meets_at_least(&apart, sb_collider_box(scene->bodies.start), SB_MAX_OVERLAPS + 1);
    scratch->unbudgeted_work += scratch->work - work;
    scratch->work = work;
    if (is_heap) {
        sb_scene_drop_bodies(scene);
    }
    return is_heap ? SB_COMPANY_HEAP : SB_COMPANY_NEAR;
}

// Sweeps and rays

typedef struct sweeper {
    finder finder;
    sb_collider collider;
    double give;
    sb_sweep_status status;
    sb_kernel_hit *first;
} sweeper;

/// Ties go to the level, then to the lower id.
static inline bool keep_first(sweeper *it, sb_kernel_hit hit) {
    const bool is_first = hit.fraction < it->first->fraction ||
                          (it->status == SB_SWEEP_HIT && hit.id < it->first->id);
    if (is_first) {
        *it->first = hit;
        it->status = SB_SWEEP_HIT;
    }
    return is_first;
}

static void sweep_body(finder *found, sb_hit_id id, const sb_collider *body) {
    sweeper *it = (sweeper *)found;
    if (!counts(found, body) || it->status == SB_SWEEP_OVERLAP) {
        return;
    }
    const sb_scene *scene = found->scene;
    const sb_rounded_box sum = sb_minkowski_sum(&it->collider, body);
    const sb_approach approach = {sb_sub(it->collider.centre, body->centre), found->search.motion,
                                  scene->margin, it->give};
    sb_kernel_hit hit = {it->first->fraction, .id = id};
    if (scene->bodies.reach == 0 && sb_separation_of(&sum, approach.start).distance <
                                        scene->margin - SB_ROUNDING_SKINS * scene->skin) {
        it->status = SB_SWEEP_OVERLAP;
    } else if (sb_advance(&sum, &approach, &hit.fraction, &hit.normal)) {
        keep_first(it, hit);
    }
}

sb_sweep_status sb_bodies_sweep(const sb_scene *scene, sb_collider collider, sb_vec3 motion,
                                sb_kernel_hit *hit) {
    collider = local(scene, collider);
    sweeper it = {
        {{box_around(scene, &collider, scene->margin), motion, hit->fraction}, scene, sweep_body},
        collider,
        GIVE_SKINS * scene->skin + GIVE_SHARE * sb_sum(sb_abs(motion)),
        SB_SWEEP_MISS,
        hit};
    find(&it.finder);
    return it.status;
}

static void cast_at_body(finder *found, sb_hit_id id, const sb_collider *body) {
    sweeper *it = (sweeper *)found;
    const sb_rounded_box shape = sb_rounded_box_of(body);
    const sb_approach ray = {sb_sub(it->collider.centre, body->centre), found->search.motion, 0,
                             it->give};
    sb_kernel_hit hit = {it->first->fraction, .id = id};
    const sb_pair_separation at_start = sb_separation_of(&shape, ray.start);
    found->scene->search.scratch->work += WORK_PER_BODY;
    if (at_start.distance < -it->give) {
        hit = (sb_kernel_hit){0, sb_normalise(sb_scale(ray.motion, -1)), id};
    } else if (!sb_advance(&shape, &ray, &hit.fraction, &hit.normal)) {
        return;
    }
    if (keep_first(it, hit)) {
        found->search.fraction = found->scene->search.any_hit ? -1 : hit.fraction;
    }
}

bool sb_bodies_raycast(const sb_scene *scene, sb_vec3 start, sb_vec3 motion, sb_kernel_hit *hit) {
    const sb_collider point = {start};
    sweeper it = {{{box_around(scene, &point, 0), motion, hit->fraction}, scene, cast_at_body},
                  point,
                  GIVE_SKINS * scene->skin,
                  SB_SWEEP_MISS,
                  hit};
    search_trees(&it.finder);
    return it.status == SB_SWEEP_HIT;
}

// Overlaps

/// A move need not get any clearer of a body than it was at its start.
static double clearance_from(const sb_scene *scene, const sb_collider *body, double wanted) {
    return scene->bodies.reach > 0 ? sb_min(wanted, separation(&scene->bodies.start, body).distance)
                                   : wanted;
}

typedef struct sounder {
    finder finder;
    sb_collider collider;
    double clearance, depth;
    sb_hit_id id;
} sounder;

static void sound_body(finder *found, sb_hit_id id, const sb_collider *body) {
    sounder *it = (sounder *)found;
    if (!counts(found, body)) {
        return;
    }
    const double give = GIVE_SKINS * found->scene->skin;
    const double depth = clearance_from(found->scene, body, it->clearance + give) - give -
                         separation(&it->collider, body).distance;
    if (depth > it->depth || (depth == it->depth && id < it->id)) {
        it->depth = depth;
        it->id = id;
    }
}

bool sb_bodies_overlap(const sb_scene *scene, sb_collider collider, double clearance,
                       sb_hit_id *id) {
    collider = local(scene, collider);
    sounder it = {{{box_around(scene, &collider, clearance), .fraction = 1}, scene, sound_body},
                  collider,
                  clearance};
    find(&it.finder);
    *id = it.id;
    return it.id != 0;
}

bool sb_bodies_find_exits(const sb_scene *scene, sb_collider collider, double gap,
                          sb_exits *exits) {
    if (!sb_bodies_overlap(scene, collider, scene->margin + SB_TOUCH_SKINS * scene->skin / 4,
                           &exits->id)) {
        return false;
    }
    const sb_collider *body = &body_of(scene, exits->id)->collider;
    collider = local(scene, collider);
    const double clearance = clearance_from(scene, body, gap);
    const sb_pair_separation nearest = separation(&collider, body);
    exits->planes[0] = (sb_plane){nearest.normal, clearance - nearest.distance};
    exits->count = 1;
    for (int i = 0; i < 6; i++) {
        const sb_vec3 normal = sb_scale(sb_unit_axis(i / 2), i % 2 ? -1 : 1);
        if (sb_dot(normal, nearest.normal) < 1) {
            const double distance = sb_box_reach(sb_add(collider.half, body->half), normal) +
                                    sb_dot(normal, sb_sub(body->centre, collider.centre));
            exits->planes[exits->count++] = (sb_plane){normal, distance + clearance};
        }
    }
    return true;
}

// Describing hits

/// Along one axis of the body's inner box: the end that faces the normal, or else the middle of the
/// stretch that lies beside the other's.
static double touched(double half, double normal, double other, double other_half) {
    if (normal != 0) {
        return copysign(half, normal);
    }
    const double low = sb_clamp(other - other_half, -half, half);
    return (low + sb_clamp(other + other_half, -half, half)) / 2;
}

/// From the body's centre.
static sb_vec3 point_on(const sb_scene *scene, const sb_collider *body, const sb_sweep_hit *hit) {
    const sb_rounded_box shape = sb_rounded_box_of(body);
    const sb_vec3 other_half = sb_rounded_box_of(&hit->collider).half;
    const sb_vec3 other = sb_sub(sb_add(scene->start, hit->collider.centre), body->centre);
    const sb_vec3 normal = hit->normal;
    sb_vec3 outward = sb_normalise(sb_flat(normal));
    double radius = shape.disc;
    if (normal.x == 0 && normal.z == 0) {
        // On a cylinder's end: the other's axis if that is over it, or else its nearest part.
        const sb_vec3 inner = sb_lowest(sb_highest(other, sb_scale(other_half, -1)), other_half);
        outward = sb_flat(sb_length(sb_flat(other)) < radius ? other : sb_sub(other, inner));
        radius = sb_min(radius, sb_length(outward));
        outward = sb_normalise(outward);
    }
    const sb_vec3 inner = {touched(shape.half.x, normal.x, other.x, other_half.x),
                           touched(shape.half.y, normal.y, other.y, other_half.y),
                           touched(shape.half.z, normal.z, other.z, other_half.z)};
    return sb_along(sb_along(inner, outward, radius), normal, shape.sphere);
}

sb_vec3 sb_body_hit_offset(const sb_scene *scene, const sb_sweep_hit *hit) {
    const sb_collider *body = &body_of(scene, hit->id)->collider;
    return sb_add(sb_sub(body->centre, scene->start), point_on(scene, body, hit));
}

sb_vec3 sb_body_surface_normal(const sb_scene *scene, sb_hit_id id, sb_vec3 normal) {
    const sb_rounded_box shape = sb_rounded_box_of(&body_of(scene, id)->collider);
    if (shape.sphere > 0) {
        return normal;
    }
    if (normal.y != 0) {
        return sb_vec(0, copysign(1, normal.y), 0);
    }
    const sb_vec3 side = sb_unit_axis(sb_wall_axis(normal));
    return shape.disc > 0 ? normal : sb_scale(side, copysign(1, sb_dot(side, normal)));
}

double sb_body_reach(const sb_scene *scene, sb_hit_id id, sb_vec3 normal) {
    const sb_collider *body = &body_of(scene, id)->collider;
    const sb_rounded_box shape = sb_rounded_box_of(body);
    return sb_dot(normal, body->centre) + sb_rounded_box_reach(&shape, normal);
}

bool sb_body_still_faces(const sb_scene *scene, const sb_sweep_hit *hit, sb_collider collider) {
    const sb_collider *body = &body_of(scene, hit->id)->collider;
    const sb_rounded_box sum = sb_minkowski_sum(&collider, body);
    const sb_vec3 offset = sb_sub(local(scene, collider).centre, body->centre);
    const sb_vec3 normal = hit->normal;
    if (normal.y != 0) {
        return fabs(normal.y) == 1 && sb_separation_across(&sum, offset).distance < 0;
    }
    const double gap = sb_dot(normal, offset) - sb_rounded_box_reach(&sum, normal);
    const double skins = sum.disc + sum.sphere > 0 ? SAME_SIDE_SKINS : SB_ROUNDING_SKINS;
    return fabs(offset.y) < sum.half.y &&
           sb_separation_across(&sum, sb_along(offset, normal, -gap)).distance - sum.sphere <
               skins * scene->skin;
}
