/// The slidebox core: an immutable world of triangles, and boxes that move through it.
///
/// It has no I/O, threads, clock or global state. A result depends on the world and the row alone,
/// and has the same bits on every machine. Lengths are in the world's units, metres by default.
#ifndef SLIDEBOX_H
#define SLIDEBOX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Changes whenever the same row in the same world can give other bits.
#define SB_MOVEMENT_VERSION 7

/// That of the library which is running, for a program that loads it.
int sb_movement_version(void);

/// The most triangles that one world holds: those of its mesh, and of each model once.
#define SB_MAX_TRIANGLES 30000000

/// The most samples along one side of a terrain.
#define SB_MAX_TERRAIN_SIDE 65537

/// The most terrains, samples, models and placements in one world.
#define SB_MAX_TERRAINS 65536
#define SB_MAX_SAMPLES 300000000
#define SB_MAX_MODELS 65536
#define SB_MAX_PLACEMENTS 2000000

/// The most triangles that one world stands for, with two for each cell and a model's for each
/// placement. It lets 32 bits number them all.
#define SB_MAX_PLACED_TRIANGLES 4000000000U

/// The most surfaces of models, each counted once for each placement.
#define SB_MAX_PLACED_SURFACES 100000000

/// The most layers in one world.
#define SB_MAX_LAYERS 32

/// For `snap` and `max_push`: derive the value from the row's other fields.
#define SB_AUTO (-1.0)

typedef enum sb_status {
    SB_OK,
    SB_BAD_REQUEST, ///< A row or an option is out of range.
    SB_BAD_LEVEL,   ///< The triangles, or the file that holds them, cannot make a world.
    SB_OUT_OF_MEMORY,
} sb_status;

/// What went wrong, in words that name the value at fault.
typedef struct sb_error {
    char message[512];
} sb_error;

typedef struct sb_vec3 {
    double x, y, z;
} sb_vec3;

typedef struct sb_quaternion {
    double x, y, z, w;
} sb_quaternion;

// Worlds

typedef struct sb_world sb_world;

/// Names the triangles from `first_triangle` up to the next surface's first.
typedef struct sb_surface {
    const char *object;
    const char *material;
    uint32_t first_triangle;
    uint32_t layers; ///< A bit for each layer that it is in. 0 is taken as 1, the first layer.
    bool trigger;    ///< It blocks nothing. An object's trigger surfaces enclose one volume.
} sb_surface;

/// A height field. Its columns run along the first horizontal axis and its rows along the second:
/// X and Z with Y up, X and Y with Z up. A cell is split from (i, j) to (i + 1, j + 1). Tiles join
/// with no seam where they repeat one another's edge.
typedef struct sb_terrain {
    uint32_t columns, rows;  ///< Of samples, at least 2 each.
    const uint16_t *samples; ///< Row by row. 0 is at `position`, and 65,535 a whole `size` above.
    const float *heights;    ///< In place of `samples`. 0 is at `position`, and 1 a `size` above.
    const uint8_t *holes;    ///< Optional. A byte for each cell, row by row: 0 where it is solid.
    sb_vec3 position;        ///< Its low corner.
    sb_vec3 size;            ///< Its extent. The height may be 0, and a cell is 1 mm at least.
    sb_surface surface;      ///< Its `first_triangle` is not read.
} sb_terrain;

/// A copy of a model: scaled, then turned, then moved. A mirrored solid keeps its outside.
typedef struct sb_placement {
    sb_vec3 position;
    double rotation[4];            ///< A quaternion x, y, z, w, which is normalised.
    sb_vec3 scale;                 ///< Each is between 1e-6 and 1e6, or the negative of that.
    const char *object, *material; ///< Unless NULL, they replace those of the model's surfaces.
    uint32_t layers;               ///< Likewise, unless 0.
    bool trigger;                  ///< Makes all of the model's surfaces triggers.
} sb_placement;

/// At the origin, as it is.
sb_placement sb_default_placement(void);

typedef struct sb_model sb_model;

/// Triangles collide on both sides. Duplicate and degenerate ones are fine.
///
/// Results number the mesh's own triangles first. Then come two for each cell of each terrain,
/// holes included, and then a model's for each placement of each model.
typedef struct sb_mesh {
    const sb_vec3 *vertices;
    size_t vertex_count;
    const uint32_t *indices; ///< Three for each triangle.
    size_t triangle_count;
    const sb_surface *surfaces; ///< Optional, in rising order of `first_triangle`.
    size_t surface_count;
    const char *const *layer_names; ///< Optional, by bit. Without them the one layer is "default".
    size_t layer_count;
    const sb_terrain *terrains; ///< Optional.
    size_t terrain_count;
    const sb_model *models; ///< Optional.
    size_t model_count;
} sb_mesh;

/// Triangles that are held once, however often they are placed.
struct sb_model {
    sb_mesh mesh; ///< It has no terrains or models, and its layers are the world's.
    const sb_placement *placements;
    size_t placement_count; ///< With none, the model is nowhere.
};

typedef enum sb_axis { SB_AXIS_X, SB_AXIS_Y, SB_AXIS_Z } sb_axis;

typedef struct sb_world_options {
    const char *kernel; ///< One of `sb_kernel_name`'s, or NULL for the fastest.
    sb_axis up;
    bool left_handed;       ///< Only reported, since no result depends on it.
    double units_per_metre; ///< Scales the skin, the defaults and the limits, not the triangles.
} sb_world_options;

typedef struct sb_world_info {
    char hash[17]; ///< Hexadecimal. Covers all in the world that can change a result.
    const char *kernel;
    size_t triangles; ///< With those of every solid cell and every placement.
    size_t memory_bytes;
    sb_vec3 low, high;
    double area;
    double skin; ///< The gap that a box keeps from what stops it.
    sb_axis up;
    bool left_handed;
    double units_per_metre;
    const char *layer_names[SB_MAX_LAYERS];
    size_t layer_count;
} sb_world_info;

/// The kernels that this processor can run, fastest first; NULL past the last.
const char *sb_kernel_name(size_t index);

/// Y up, metres and the fastest kernel.
sb_world_options sb_default_world_options(void);

/// Builds a world from a copy of the mesh. `options` and `error` may be NULL.
sb_status sb_world_create(const sb_mesh *mesh, const sb_world_options *options, sb_world **world,
                          sb_error *error);
void sb_world_destroy(sb_world *world);

/// Valid for as long as the world is.
const sb_world_info *sb_world_describe(const sb_world *world);

/// The surface of a triangle, by its number in a result. Names that were not given are empty.
sb_surface sb_world_surface(const sb_world *world, uint32_t triangle);

// Baked worlds

/// Writes a world, with the mesh that it was made from, as the bytes of a .sbw file. The caller
/// frees them with `sb_free`, which is the core's own `free`: a DLL may have a heap of its own.
sb_status sb_world_bake(const sb_world *world, const sb_mesh *mesh, void **bytes, size_t *size,
                        sb_error *error);
void sb_free(void *bytes);

/// Makes the same world again from such bytes, which it neither trusts nor keeps. `kernel` and
/// `error` may be NULL.
sb_status sb_world_load_baked(const void *bytes, size_t size, const char *kernel, sb_world **world,
                              sb_error *error);

// Objects

#define SB_NO_OBJECT UINT32_MAX

/// The number of the object with this name, or SB_NO_OBJECT. Objects are numbered from 0, in the
/// order of their names' bytes.
uint32_t sb_world_find_object(const sb_world *world, const char *name, size_t length);

/// Adds to a filter's `off`, which has room for `capacity`, the object of this name or else all
/// that it matches as a pattern, such as "door_*". The numbers stay in rising order. After a
/// failure some may have been added. `error` may be NULL.
sb_status sb_world_match_objects(const sb_world *world, const char *pattern, uint32_t *off,
                                 uint32_t capacity, uint32_t *off_count, sb_error *error);

/// NULL past the last.
const char *sb_world_object_name(const sb_world *world, uint32_t object);

// Scratch

/// Working memory. Threads may share a world, but each needs its own scratch, which serves any
/// number of worlds and carries nothing from one row's result to the next.
typedef struct sb_scratch sb_scratch;

/// Returns NULL when out of memory.
sb_scratch *sb_scratch_create(void);
void sb_scratch_destroy(sb_scratch *scratch);

/// Why the last row that failed with this scratch did so.
const char *sb_scratch_error(const sb_scratch *scratch);

// What moves

/// A tick's bodies and poses, checked and prepared. A row points to it by `filter.dynamics`.
/// Threads may share it.
typedef struct sb_dynamics sb_dynamics;

typedef enum sb_ref_kind { SB_REF_NONE, SB_REF_BODY, SB_REF_ROW, SB_REF_POSE } sb_ref_kind;

/// One of the bodies, the colliding rows or the poses. All zeros is none.
typedef struct sb_ref {
    sb_ref_kind kind;
    uint32_t index;
} sb_ref;

/// The `triangle` of a contact or a hit on a body or a row.
#define SB_NO_TRIANGLE UINT32_MAX

// Methods: a row's struct, its result's, and the function that runs it

#include "slidebox_methods.h"

/// Moves many boxes, without allocating once the scratch is warm. A row that fails is marked
/// SB_INVALID and the others are served. Returns the status of the last row that failed, if any.
sb_status sb_world_move_batch(const sb_world *world, const sb_move *moves, size_t count,
                              sb_scratch *scratch, sb_move_result *results);

/// Likewise, but the moves block one another. They go in order, each against the others where they
/// are at that time, and one that fails blocks nobody. Past SB_MAX_BODIES moves, all of them fail.
sb_status sb_world_move_colliding(const sb_world *world, const sb_move *moves, size_t count,
                                  sb_scratch *scratch, sb_move_result *results);

/// As sb_world_overlap, and describes what the body is deepest in, as a sweep from there would.
sb_status sb_world_overlap_hit(const sb_world *world, const sb_overlap *row, sb_scratch *scratch,
                               sb_hit *result);

typedef struct sb_trigger_list {
    uint8_t count;
    bool has_more;                     ///< More were met than it can list.
    sb_trigger items[SB_MAX_TRIGGERS]; ///< In order of name.
} sb_trigger_list;

/// As sb_world_raycast, and lists the triggers that the ray is in up to the result's `position`.
sb_status sb_world_raycast_triggers(const sb_world *world, const sb_ray *row, sb_scratch *scratch,
                                    sb_hit *result, sb_trigger_list *triggers);

/// Lists the triggers that the body is in.
sb_status sb_world_overlap_triggers(const sb_world *world, const sb_overlap *row,
                                    sb_scratch *scratch, sb_trigger_list *triggers);

/// Checks and copies the bodies and poses, for rows in this world, which must outlast the result.
/// `error` may be NULL.
sb_status sb_dynamics_create(const sb_world *world, const sb_body *bodies, size_t body_count,
                             const sb_pose *poses, size_t pose_count, sb_dynamics **dynamics,
                             sb_error *error);

/// Replaces them with the next tick's, while no row is using them. Bodies reuse their memory, and
/// poses take new. After a failure there are none.
sb_status sb_dynamics_update(sb_dynamics *dynamics, const sb_body *bodies, size_t body_count,
                             const sb_pose *poses, size_t pose_count, sb_error *error);

size_t sb_dynamics_memory_bytes(const sb_dynamics *dynamics);
void sb_dynamics_destroy(sb_dynamics *dynamics);

#ifdef __cplusplus
}
#endif

#endif
