#include "core/scene/poses.h"

#include <stdlib.h>

#include "core/collide/kernel.h"
#include "core/math/error.h"
#include "core/scene/float_boxes.h"

static sb_rotation local_rotation(const sb_world *world, sb_quaternion q) {
    return sb_rotation_normalised(
        (sb_rotation){sb_to_core_axes(world, sb_vec(q.x, q.y, q.z)), q.w});
}

/// The axis of a pose's turn during the tick, as long as the sine of half its angle.
static sb_vec3 turn_of(const sb_posed *pose) {
    const sb_rotation from = pose->rotations[0];
    const sb_rotation to = pose->rotations[1];
    return sb_add(sb_sub(sb_scale(to.axis, from.w), sb_scale(from.axis, to.w)),
                  sb_cross(from.axis, to.axis));
}

/// The greatest distance of the bounds from an axis through zero, in lengths of that axis.
static double radius_about(sb_vec3 axis, sb_bounds bounds) {
    const sb_box box = sb_bounds_box(bounds);
    const sb_vec3 size = sb_abs(axis);
    const sb_vec3 spread = {size.y * box.half.z + size.z * box.half.y,
                            size.z * box.half.x + size.x * box.half.z,
                            size.x * box.half.y + size.y * box.half.x};
    return sb_length(sb_add(sb_abs(sb_cross(axis, box.centre)), spread));
}

/// The offsets that lead from a pose's pivot, wherever that is during the tick, to the bounds.
static sb_bounds seen_from_pivot(const sb_posed *pose, sb_bounds bounds) {
    const sb_vec3 *ends = pose->translations;
    return (sb_bounds){sb_sub(bounds.low, sb_add(pose->pivot, sb_highest(ends[0], ends[1]))),
                       sb_sub(bounds.high, sb_add(pose->pivot, sb_lowest(ends[0], ends[1])))};
}

/// A point turns along an arc, which leaves its chord by no more than its sagitta.
static sb_bounds swept_bounds(const sb_posed *pose, sb_bounds built) {
    const sb_bounds about_pivot = {sb_sub(built.low, pose->pivot), sb_sub(built.high, pose->pivot)};
    const sb_transform from = sb_transform_of(pose->rotations[0]);
    const sb_bounds last = sb_transform_bounds(
        &(sb_transform){{pose->now.rows[0], pose->now.rows[1], pose->now.rows[2]}}, about_pivot);
    const sb_bounds chords = sb_bounds_joined(sb_transform_bounds(&from, about_pivot), last);
    const sb_vec3 axis = sb_normalise(turn_of(pose));
    const double cosine = sb_min(sb_rotation_dot(pose->rotations[0], pose->rotations[1]), 1);
    const double sagitta = radius_about(axis, last) * (1 - cosine);
    const sb_vec3 square = sb_multiply(axis, axis);
    const sb_vec3 bulge = sb_scale(
        sb_vec(sqrt(square.y + square.z), sqrt(square.z + square.x), sqrt(square.x + square.y)),
        sagitta);
    const sb_bounds pivots = seen_from_pivot(pose, (sb_bounds){{0}, {0}});
    const sb_bounds swept = {sb_sub(sb_sub(chords.low, bulge), pivots.high),
                             sb_sub(sb_add(chords.high, bulge), pivots.low)};
    const double size = sb_sum(sb_add(sb_add(sb_abs(swept.low), sb_abs(swept.high)),
                                      sb_add(sb_abs(pose->pivot), sb_abs(pivots.low))));
    return sb_bounds_grown(swept, size * SB_TRANSFORM_ERROR);
}

static bool are_equal(sb_vec3 a, sb_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static sb_posed posed_of(const sb_world *world, const sb_pose *pose) {
    const sb_vec3 from_translation = pose->moving ? pose->from_translation : pose->translation;
    const sb_rotation to = local_rotation(world, pose->rotation);
    sb_rotation from = pose->moving ? local_rotation(world, pose->from_rotation) : to;
    from = sb_rotation_divided(from, sb_rotation_dot(from, to) < 0 ? -1 : 1);
    sb_posed made = {.object = pose->object,
                     .moves = !are_equal(from_translation, pose->translation) ||
                              !are_equal(from.axis, to.axis) || from.w != to.w,
                     .pivot = sb_local_position(world, pose->pivot, 0),
                     .translations = {sb_to_core_axes(world, from_translation),
                                      sb_to_core_axes(world, pose->translation)},
                     .rotations = {from, to}};
    made.before = sb_posed_between(&made, 0);
    made.now = sb_turn_about(made.pivot, to, made.translations[1]);
    made.swept = swept_bounds(&made, world->objects.extents[pose->object].bounds);
    return made;
}

/// Returns how many triangles the poses add to the world, by copying objects.
static uint64_t fill_set(sb_pose_set *set, const sb_world *world, const sb_pose *list) {
    uint64_t copied = 0;
    set->bounds = sb_no_bounds();
    for (uint32_t i = 0; i < set->count; i++) {
        const uint32_t object = list[i].object;
        set->items[i] = posed_of(world, &list[i]);
        set->any_moves |= set->items[i].moves;
        set->bounds = sb_bounds_joined(set->bounds, set->items[i].swept);
        copied += sb_is_posed(set, object) ? world->objects.extents[object].triangles : 0;
        set->posed_objects[object / 8] |= (uint8_t)(1 << object % 8);
    }
    return copied;
}

static sb_bounds bounds_of_pose(const void *set, size_t pose) {
    return ((const sb_pose_set *)set)->items[pose].swept;
}

/// The set, its items and its bits are one allocation.
static sb_pose_set *allocate_set(const sb_world *world, size_t count) {
    const size_t bytes =
        sizeof(sb_pose_set) + count * sizeof(sb_posed) + world->objects.count / 8 + 1;
    sb_pose_set *set = calloc(1, bytes);
    if (set) {
        set->items = (sb_posed *)(set + 1);
        set->count = (uint32_t)count;
        set->posed_objects = (uint8_t *)(set->items + count);
        set->memory_bytes = bytes;
    }
    return set;
}

sb_status sb_poses_prepare(sb_poses *poses, const sb_world *world, const sb_pose *list,
                           size_t count, sb_error *error) {
    sb_poses_free(poses);
    if (count == 0) {
        return SB_OK;
    }
    if (!world->kernel->serves_parts) {
        return sb_fail(error, SB_BAD_REQUEST, "the %s kernel does not serve poses; use another",
                       world->kernel->name);
    }
    sb_pose_set *set = allocate_set(world, count);
    if (set && fill_set(set, world, list) > SB_MAX_TRIANGLES) {
        free(set);
        return sb_fail(error, SB_BAD_REQUEST,
                       "poses that repeat an object add more than %d triangles; pose fewer copies",
                       SB_MAX_TRIANGLES);
    }
    if (!set || !sb_bvh_build_over(&set->bvh, count, bounds_of_pose, set)) {
        free(set);
        return sb_fail(error, SB_OUT_OF_MEMORY, "out of memory for %zu poses", count);
    }
    set->memory_bytes += sb_bvh_bytes(&set->bvh);
    *poses = (sb_poses){set, .time = 1};
    return SB_OK;
}

void sb_poses_free(sb_poses *poses) {
    if (poses->set) {
        sb_bvh_free(&poses->set->bvh);
        free(poses->set);
    }
    *poses = (sb_poses){0};
}

size_t sb_poses_memory_bytes(const sb_poses *poses) {
    return poses->set ? poses->set->memory_bytes : 0;
}

bool sb_poses_any_moves(const sb_poses *poses) {
    return poses->set && poses->set->any_moves;
}

bool sb_pose_moves(const sb_poses *poses, uint32_t pose) {
    return poses->set->items[pose].moves;
}

sb_transform sb_pose_transform(const sb_poses *poses, uint32_t pose, double time) {
    return sb_posed_at(&poses->set->items[pose], time);
}

sb_vec3 sb_pose_carry(const sb_poses *poses, uint32_t pose, sb_vec3 point, double from, double to) {
    const sb_transform before = sb_pose_transform(poses, pose, from);
    const sb_transform after = sb_pose_transform(poses, pose, to);
    return sb_transform_point(&after, sb_transform_point_back(&before, point));
}

double sb_pose_turn(const sb_poses *poses, uint32_t pose, double from, double to) {
    const sb_transform before = sb_pose_transform(poses, pose, from);
    const sb_transform after = sb_pose_transform(poses, pose, to);
    double squares = 0;
    for (int i = 0; i < 3; i++) {
        const sb_vec3 change = sb_sub(after.rows[i], before.rows[i]);
        squares += sb_dot(change, change);
    }
    return sqrt(squares / 2);
}

// What it costs to test a pose and hand it to a visitor.
#define WORK_PER_POSE 4

uint64_t sb_poses_visit(const sb_poses *poses, sb_bounds bounds, uint64_t most_work,
                        sb_pose_visitor *visitor, void *context) {
    // Rounding keeps order, so a float32 box that meets the bounds meets these too.
    const sb_float_bounds rough = {sb_floats_of(bounds.low), sb_floats_of(bounds.high)};
    uint32_t stack[SB_BVH_MAX_DEPTH * SB_BVH_WIDTH];
    stack[0] = 0;
    uint64_t work = 0;
    for (size_t depth = poses->set != NULL; depth > 0 && work <= most_work; work++) {
        const sb_bvh *tree = &poses->set->bvh;
        const uint32_t child = stack[--depth];
        if (!(child & SB_BVH_LEAF)) {
            const sb_node *node = &tree->nodes[child];
            for (unsigned bits = sb_boxes_meeting(node->low, node->high, &rough); bits;
                 bits &= bits - 1) {
                stack[depth++] = node->children[__builtin_ctz(bits)];
            }
            continue;
        }
        const sb_leaf *leaf = &tree->leaves[(child & ~SB_BVH_LEAF) / SB_BVH_WIDTH];
        const unsigned used = (2U << child % SB_BVH_WIDTH) - 1;
        for (unsigned bits = sb_boxes_meeting(leaf->corners[0], leaf->corners[1], &rough) & used;
             bits; bits &= bits - 1) {
            const uint32_t pose = leaf->triangles[__builtin_ctz(bits)];
            work += WORK_PER_POSE;
            if (sb_bounds_meet(bounds, poses->set->items[pose].swept)) {
                visitor(context, pose);
            }
        }
    }
    return work;
}
