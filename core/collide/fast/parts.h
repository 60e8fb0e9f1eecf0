// The walk of a query through the parts and the poses, which finds triangles for the usual tests.
//
// The BVH of poses leads to the world's own trees, and the BVH of parts to a model's tree or a
// height field. At each step the query is taken into the space of what it has met, and grown by
// what that can round away. Triangles come back in local coordinates, and a corner lands on the
// same bits for all that share it.
#ifndef SB_COLLIDE_FAST_PARTS_H
#define SB_COLLIDE_FAST_PARTS_H

#include "core/collide/fast/terrain.h"

// What it costs to take a query into another space, and to find where a pose is at a time.
enum { WORK_PER_SPACE = 6, WORK_PER_POSE = 10 };

/// Takes those of a leaf's triangles whose bits are set. Others than triangles have `entries`.
typedef void leaf_taker(const query_space *space, uint32_t child, unsigned bits,
                        const float *entries);

typedef struct tree_walk {
    const query_space *space;
    const sb_bvh *tree;
    leaf_taker *take;
    rough_rays *ray; ///< Set for a ray among triangles.
} tree_walk;

SB_INLINE float take_leaf_on_path(void *context, uint32_t child, const path *way, float limit) {
    const tree_walk *walk = context;
    float entries[SB_BVH_WIDTH];
    unsigned bits = used_lanes(child);
    if (walk->ray) {
        shorten_ray(walk->ray, 0, limit);
        bits &= cull_leaf(leaf_of(walk->tree, child), walk->ray, 0);
    } else {
        bits &= lanes_on_path(walk->tree, child, way, limit, entries);
    }
    if (!bits) {
        return limit;
    }
    walk->take(walk->space, child, bits, entries);
    return limit_in(walk->space);
}

SB_INLINE bool take_leaf_in_region(void *context, uint32_t child, unsigned bits) {
    static const float AT_START[SB_BVH_WIDTH] = {0};
    const tree_walk *walk = context;
    if (bits & used_lanes(child)) {
        walk->take(walk->space, child, bits & used_lanes(child), AT_START);
    }
    return walk->space->query->limit >= 0;
}

static void walk_tree(const query_space *space, const sb_bvh *tree, leaf_taker *take,
                      bool has_triangles) {
    const part_query *query = space->query;
    tree_walk walk = {space, tree, take, NULL};
    if (!query->moves) {
        const sb_bounds region = sb_box_bounds(space->box);
        walk_region(query->search, tree, &region, take_leaf_in_region, &walk);
        return;
    }
    rough_rays ray;
    if (query->is_ray && has_triangles) {
        set_rough_ray(&ray, space->box.centre, space->motion, (float)(4 * sb_sum(space->box.half)));
        walk.ray = &ray;
    }
    walk_path(query->search, tree, &space->box, space->motion, limit_in(space), take_leaf_on_path,
              &walk);
}

/// The query as seen from inside a transform. `factors` undo the transform's scale, after its
/// transposed matrix.
SB_INLINE query_space space_behind(const query_space *outer, const sb_transform *by,
                                   sb_vec3 factors) {
    const sb_box *box = &outer->box;
    const sb_transform sizes = sb_transform_abs(by);
    const double error =
        SB_TRANSFORM_ERROR * sb_sum(sb_add(sb_add(sb_abs(box->centre), box->half),
                                           sb_add(sb_abs(outer->motion), sb_abs(by->shift))));
    query_space inner = *outer;
    inner.box.centre = sb_multiply(sb_transform_point_back(by, box->centre), factors);
    inner.box.half =
        sb_multiply(sb_transform_vector_back(&sizes, sb_add(box->half, sb_splat(error))), factors);
    inner.motion = sb_multiply(sb_transform_vector_back(by, outer->motion), factors);
    outer->query->search->scratch->work += WORK_PER_SPACE;
    return inner;
}

/// Removes the lane that is entered first, and returns it.
SB_INLINE unsigned take_nearest_lane(unsigned *bits, const float *entries) {
    // An entry is not negative, so its bits are in its order. The last three make room for the
    // lane.
    uint32_t least = UINT32_MAX;
    for (unsigned rest = *bits; rest;) {
        const unsigned lane = take_lane(&rest);
        uint32_t key;
        memcpy(&key, &entries[lane], sizeof key);
        key = key - key % SB_BVH_WIDTH + lane;
        least = key < least ? key : least;
    }
    *bits ^= 1U << least % SB_BVH_WIDTH;
    return least % SB_BVH_WIDTH;
}

// Parts

static void take_model_leaf(const query_space *space, uint32_t child, unsigned bits,
                            const float *entries) {
    (void)entries;
    const sb_search *search = space->query->search;
    const sb_world_part *part = space->part;
    const sb_part_source *source = &search->world->parts.sources[part->source];
    const sb_bvh *tree = &source->model->bvh;
    while (bits) {
        const sb_slot slot = first_slot(child) + take_lane(&bits);
        const uint32_t number = part->first_triangle + sb_bvh_index(tree, slot);
        if (!search->filter || source->surface_count == 1 ||
            sb_label_counts(search,
                            sb_surface_label(search->world, part,
                                             sb_surface_place(search->world, part, number)),
                            space->pose)) {
            add_face(space, sb_placed_triangle(part, tree, slot), SB_ID_IN_PART | number, false);
        }
    }
    pass_on_faces(space->query);
}

/// False if none of a part's triangles count. That is exact for a part of one surface. Any other is
/// ruled out only by not being the posed object.
SB_INLINE bool may_count(const query_space *space, const sb_world_part *part,
                         const sb_part_source *source) {
    const sb_search *search = space->query->search;
    const sb_label label = sb_surface_label(search->world, part, source->first_surface);
    return source->surface_count == 1
               ? sb_label_counts(search, label, space->pose)
               : !space->pose || !part->has_object || label.object == space->pose->object;
}

static void walk_part(const query_space *space, const sb_world_part *part) {
    const sb_search *search = space->query->search;
    const sb_part_source *source = &search->world->parts.sources[part->source];
    search->scratch->work++;
    if (search->filter && !may_count(space, part, source)) {
        return;
    }
    if (source->field) {
        walk_terrain(space, source);
        return;
    }
    query_space inner = space_behind(space, &part->transform, part->inverse_squares);
    inner.part = part;
    walk_tree(&inner, &source->model->bvh, take_model_leaf, true);
}

static void take_parts(const query_space *space, uint32_t child, unsigned bits,
                       const float *entries) {
    const sb_parts *parts = &space->query->search->world->parts;
    while (bits) {
        const unsigned lane = take_nearest_lane(&bits, entries);
        if (entries[lane] <= limit_in(space)) {
            walk_part(space, &parts->items[leaf_of(&parts->bvh, child)->triangles[lane]]);
        }
    }
}

// Poses

static void take_mesh_leaf(const query_space *space, uint32_t child, unsigned bits,
                           const float *entries) {
    (void)entries;
    const sb_search *search = space->query->search;
    sb_slot slots[SB_BVH_WIDTH];
    unsigned count = (unsigned)(append_slots(slots, child, bits) - slots);
    search->scratch->work += count;
    count = sb_filter_slots(search, space->pose, slots, count);
    for (unsigned i = 0; i < count; i++) {
        add_face(space, sb_bvh_triangle(&search->world->bvh, slots[i]), slots[i], false);
    }
    pass_on_faces(space->query);
}

/// Cuts the query down to where it is within an object's bounds, since the world's trees hold much
/// else. Returns false if that is nowhere.
SB_INLINE bool clip_space(query_space *space, sb_bounds bounds) {
    const sb_bounds start = sb_box_bounds(space->box);
    const double slack =
        SB_TRANSFORM_ERROR * sb_sum(sb_add(sb_abs(bounds.low), sb_abs(bounds.high)));
    bounds = sb_bounds_grown(bounds, slack);
    if (!space->query->moves) {
        space->box = sb_bounds_box(sb_bounds_shared(start, bounds));
        return sb_bounds_meet(start, bounds);
    }
    double enter = 0;
    double leave = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double rate = sb_component(space->motion, axis);
        const double low = sb_component(sb_sub(bounds.low, start.high), axis);
        const double high = sb_component(sb_sub(bounds.high, start.low), axis);
        if (rate != 0) {
            enter = sb_max(enter, sb_min(low / rate, high / rate));
            leave = sb_min(leave, sb_max(low / rate, high / rate));
        } else if (low > 0 || high < 0) {
            return false;
        }
    }
    if (enter > leave) {
        return false;
    }
    space->box.centre = sb_along(space->box.centre, space->motion, enter);
    space->first = (float)enter;
    space->last = (float)leave;
    return true;
}

static void walk_pose(const query_space *space, uint32_t index) {
    const sb_search *search = space->query->search;
    const sb_world *world = search->world;
    const sb_posed *pose = &search->poses->set->items[index];
    const sb_object_extent *extent = &world->objects.extents[pose->object];
    if (sb_is_hidden(search->poses, index)) {
        return;
    }
    search->scratch->work += WORK_PER_POSE;
    const sb_transform transform = sb_posed_at(pose, search->poses->time);
    query_space inner = space_behind(space, &transform, sb_splat(1));
    inner.pose = pose;
    inner.pose_transform = &transform;
    inner.pose_bits = sb_pose_id_bits(index);
    if (!clip_space(&inner, extent->bounds)) {
        return;
    }
    if (extent->is_in_mesh && limit_in(&inner) >= 0) {
        walk_tree(&inner, &world->bvh, take_mesh_leaf, true);
    }
    if (extent->is_in_parts && limit_in(&inner) >= 0) {
        walk_tree(&inner, &world->parts.bvh, take_parts, false);
    }
}

static void take_poses(const query_space *space, uint32_t child, unsigned bits,
                       const float *entries) {
    const sb_leaf *leaf = leaf_of(&space->query->search->poses->set->bvh, child);
    while (bits) {
        const unsigned lane = take_nearest_lane(&bits, entries);
        if (entries[lane] <= limit_in(space)) {
            walk_pose(space, leaf->triangles[lane]);
        }
    }
}

SB_INLINE void walk_poses(const query_space *space) {
    const sb_poses *poses = space->query->search->poses;
    if (!poses || space->query->limit < 0) {
        return;
    }
    if (poses->only) {
        walk_pose(space, poses->only - 1);
    } else {
        walk_tree(space, &poses->set->bvh, take_poses, false);
    }
}

/// Hands the query every triangle of the parts and poses that the box may meet by its `limit`.
static void walk_parts(part_query *query, const sb_box *box, sb_vec3 motion) {
    const sb_parts *parts = &query->search->world->parts;
    const query_space space = local_space(query, box, motion);
    if (parts->count > 0 && query->limit >= 0) {
        walk_tree(&space, &parts->bvh, take_parts, false);
    }
    walk_poses(&space);
    if (query->count > 0) {
        query->take(query);
    }
}

// Visits

typedef struct visit {
    const sb_search *search;
    sb_visitor *visitor;
    void *context;
} visit;

SB_INLINE bool visit_leaf(void *context, uint32_t child, unsigned bits) {
    const visit *to = context;
    sb_slot slots[SB_BVH_WIDTH];
    for (unsigned i = 0, count = admit_slots(to->search, child, bits, slots); i < count; i++) {
        to->visitor(to->context, slots[i]);
    }
    return true;
}

static void visit_faces(part_query *query) {
    const visit *to = query->context;
    for (unsigned i = 0; i < query->count; i++) {
        to->visitor(to->context, query->faces[i].id);
    }
}

static void fast_visit(const sb_search *search, const sb_bounds *region, sb_visitor *visitor,
                       void *context) {
    visit to = {search, visitor, context};
    walk_region(search, &search->world->bvh, region, visit_leaf, &to);
    if (sb_has_parts(search->world, search->poses)) {
        face faces[FACE_ROOM(1)];
        part_query query = {search, visit_faces, &to, faces, .batch = 1, .limit = 1};
        const sb_box box = box_around(region);
        walk_parts(&query, &box, sb_splat(0));
    }
}

#endif
