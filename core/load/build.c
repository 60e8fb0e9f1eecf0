#include "core/load/build.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/collide/kernel.h"
#include "core/math/error.h"
#include "core/math/hash.h"
#include "core/world/pages.h"

// Within half of this from the origin, the walks' float32 is good to a few millimetres.
#define ORIGIN_STEP_METRES 32768

sb_world_options sb_default_world_options(void) {
    return (sb_world_options){.kernel = NULL, .up = SB_AXIS_Y, .units_per_metre = 1};
}

static sb_vec3 corner_of(const sb_mesh *mesh, size_t place) {
    return mesh->vertices[mesh->indices[place]];
}

static void measure(sb_world_info *info, const sb_mesh *mesh) {
    sb_vec3 first = mesh->triangle_count > 0 ? corner_of(mesh, 0) : sb_splat(0);
    sb_bounds bounds = {first, first};
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        sb_triangle triangle;
        for (size_t k = 0; k < 3; k++) {
            triangle.corners[k] = corner_of(mesh, 3 * i + k);
            bounds = sb_bounds_with(bounds, triangle.corners[k]);
        }
        info->area += sb_length(sb_triangle_normal(&triangle)) / 2;
    }
    info->triangles = mesh->triangle_count;
    info->low = bounds.low;
    info->high = bounds.high;
}

static double rounding_error(double offset) {
    return fabs((double)(float)offset - offset);
}

/// C's `round`. That of mingw-w64 takes the last number below a half to 1.
static double nearest(double x) {
    return trunc(x + copysign(0x1.fffffffffffffp-2, x));
}

/// The level's middle keeps the offsets small. Zero is better where the vertices began as float32,
/// which it keeps exact, or where the detail lies near zero and only a backdrop far off.
static double choose_origin(const sb_mesh *mesh, const sb_world_info *info, int axis) {
    double middle = (sb_component(info->low, axis) + sb_component(info->high, axis)) / 2;
    double error_about_zero = 0;
    double error_about_middle = 0;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        double value = sb_component(corner_of(mesh, i), axis);
        error_about_zero += rounding_error(value) * rounding_error(value);
        error_about_middle += rounding_error(value - middle) * rounding_error(value - middle);
    }
    return error_about_zero <= error_about_middle ? 0 : middle;
}

/// For a world with no triangles of its own: near the middle of its parts, and zero for most.
static sb_vec3 origin_among_parts(const sb_mesh *mesh, double units_per_metre) {
    sb_bounds places = sb_no_bounds();
    for (size_t i = 0; i < mesh->terrain_count; i++) {
        places = sb_bounds_with(places, mesh->terrains[i].position);
    }
    for (size_t i = 0; i < mesh->model_count; i++) {
        for (size_t k = 0; k < mesh->models[i].placement_count; k++) {
            places = sb_bounds_with(places, mesh->models[i].placements[k].position);
        }
    }
    if (places.low.x > places.high.x) {
        return sb_splat(0);
    }
    const double step = ORIGIN_STEP_METRES * units_per_metre;
    const sb_vec3 steps = sb_scale(sb_bounds_box(places).centre, 1 / step);
    return sb_add(sb_scale(sb_vec(nearest(steps.x), nearest(steps.y), nearest(steps.z)), step),
                  sb_splat(0));
}

static sb_point *place_points(sb_world *world, const sb_mesh *mesh) {
    sb_point *points = malloc((mesh->vertex_count + 1) * sizeof *points);
    if (!points) {
        return NULL;
    }
    sb_vec3 origin = {choose_origin(mesh, &world->info, 0), choose_origin(mesh, &world->info, 1),
                      choose_origin(mesh, &world->info, 2)};
    if (mesh->triangle_count == 0) {
        origin = origin_among_parts(mesh, world->info.units_per_metre);
    }
    world->origin = sb_to_core_axes(world, origin);
    // Vertices that no triangle uses were not checked, and are not touched.
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        sb_vec3 offset = sb_to_core_axes(world, sb_sub(corner_of(mesh, i), origin));
        points[mesh->indices[i]] = (sb_point){{(float)offset.x, (float)offset.y, (float)offset.z}};
    }
    return points;
}

static void write_hash(sb_world *world, const sb_mesh *mesh, const sb_point *points) {
    uint64_t hash = sb_hash_number(world->info.up, world->info.units_per_metre);
    hash = sb_hash_number(hash, world->info.skin);
    for (int axis = 0; axis < 3; axis++) {
        hash = sb_hash_number(hash, sb_component(world->origin, axis));
    }
    hash = sb_hash_word(hash, mesh->triangle_count);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t bits[3];
        memcpy(bits, &points[mesh->indices[i]], sizeof bits);
        hash = sb_hash_word(sb_hash_word(hash, (uint64_t)bits[0] << 32 | bits[1]), bits[2]);
    }
    for (size_t i = 0; i < world->surfaces.count; i++) {
        const sb_surface *surface = &world->surfaces.items[i];
        hash = sb_hash_word(hash, (uint64_t)surface->layers << 32 | surface->first_triangle);
        hash = sb_hash_word(hash, surface->trigger);
        hash = sb_hash_text(sb_hash_text(hash, surface->object), surface->material);
    }
    for (size_t i = 0; i < world->surfaces.layer_count; i++) {
        hash = sb_hash_text(hash, world->surfaces.layer_names[i]);
    }
    if (world->parts.count > 0) {
        hash = sb_hash_word(hash, world->parts.hash);
    }
    snprintf(world->info.hash, sizeof world->info.hash, "%016" PRIx64, hash);
}

static bool build(sb_world *world, const sb_mesh *mesh, const sb_bvh_guide *guide) {
    measure(&world->info, mesh);
    world->mesh_triangles = (uint32_t)mesh->triangle_count;
    sb_point *points = place_points(world, mesh);
    bool built = points &&
                 (sb_mesh_has_parts(mesh) ? sb_parts_build(world, mesh, guide->model_plans)
                                          : sb_surfaces_copy(&world->surfaces, mesh)) &&
                 sb_objects_list(&world->objects, &world->surfaces) &&
                 sb_extents_measure(world, points, mesh->indices);
    if (built) {
        write_hash(world, mesh, points);
        sb_discard(mesh->vertices, guide->may_discard ? mesh->vertex_count * sizeof(sb_vec3) : 0);
        built = sb_bvh_build(&world->bvh, points, mesh->indices, mesh->triangle_count, guide);
        memcpy(world->info.layer_names, world->surfaces.layer_names,
               sizeof world->info.layer_names);
        world->info.layer_count = world->surfaces.layer_count;
        world->info.memory_bytes +=
            sizeof *world + world->surfaces.memory_bytes + sb_bvh_bytes(&world->bvh);
    }
    free(points);
    return built && sb_volumes_build(world) &&
           (!world->kernel->build_tree || world->kernel->build_tree(world));
}

sb_status sb_world_create(const sb_mesh *mesh, const sb_world_options *options, sb_world **world,
                          sb_error *error) {
    return sb_world_build(mesh, options, &(sb_bvh_guide){0}, world, error);
}

sb_status sb_world_build(const sb_mesh *mesh, const sb_world_options *options,
                         const sb_bvh_guide *guide, sb_world **world, sb_error *error) {
    *world = NULL;
    sb_world_options chosen = options ? *options : sb_default_world_options();
    const sb_kernel *kernel = sb_kernel_find(chosen.kernel, error);
    sb_status status = kernel ? sb_check_mesh(mesh, &chosen, error) : SB_BAD_REQUEST;
    if (status != SB_OK) {
        return status;
    }
    if (sb_mesh_has_parts(mesh) && !kernel->serves_parts) {
        return sb_fail(error, SB_BAD_REQUEST,
                       "the %s kernel does not serve terrains or placed models; use another",
                       kernel->name);
    }
    sb_world *made = calloc(1, sizeof *made);
    if (made) {
        made->kernel = kernel;
        made->info = (sb_world_info){.kernel = kernel->name,
                                     .skin = SB_SKIN_METRES * chosen.units_per_metre,
                                     .up = chosen.up,
                                     .left_handed = chosen.left_handed,
                                     .units_per_metre = chosen.units_per_metre};
    }
    if (!made || !build(made, mesh, guide)) {
        sb_world_destroy(made);
        return sb_fail(error, SB_OUT_OF_MEMORY, "out of memory for a world of %zu triangles",
                       mesh->triangle_count);
    }
    *world = made;
    return SB_OK;
}

void sb_world_destroy(sb_world *world) {
    if (!world) {
        return;
    }
    if (world->kernel_tree) {
        world->kernel->free_tree(world->kernel_tree);
    }
    sb_volumes_free(&world->volumes);
    sb_objects_free(&world->objects);
    sb_bvh_free(&world->bvh);
    sb_parts_free(&world->parts);
    sb_surfaces_free(&world->surfaces);
    free(world);
}

const sb_world_info *sb_world_describe(const sb_world *world) {
    return &world->info;
}
