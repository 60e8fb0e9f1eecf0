// Writes a baked file in two passes: the first only counts its bytes.
#include <stdlib.h>

#include "core/baked/format.h"
#include "core/load/build.h"
#include "core/math/error.h"
#include "core/math/hash.h"
#include "core/world/world.h"

/// The same triangles, with each vertex that they use listed once, in the order of first use.
typedef struct welded_mesh {
    sb_vec3 *vertices;
    size_t vertex_count;
    uint32_t *indices;
} welded_mesh;

static bool same_bits(const sb_vec3 *a, const sb_vec3 *b) {
    return memcmp((const char *)a, (const char *)b, sizeof *a) == 0;
}

// Each slot of the hash table holds a vertex's number plus one, or zero.
static uint32_t find_or_add(sb_vec3 vertex, welded_mesh *welded, uint32_t *slots,
                            size_t slot_count) {
    uint64_t hash = sb_hash_number(sb_hash_number(sb_hash_number(0, vertex.x), vertex.y), vertex.z);
    size_t slot = (size_t)(hash % slot_count);
    while (slots[slot] && !same_bits(&welded->vertices[slots[slot] - 1], &vertex)) {
        slot = (slot + 1) % slot_count;
    }
    if (!slots[slot]) {
        welded->vertices[welded->vertex_count++] = vertex;
        slots[slot] = (uint32_t)welded->vertex_count;
    }
    return slots[slot] - 1;
}

// Joins vertices that have the same bits. Returns false when out of memory.
static bool weld(const sb_mesh *mesh, welded_mesh *welded) {
    size_t corners = 3 * mesh->triangle_count;
    size_t most = (mesh->vertex_count < corners ? mesh->vertex_count : corners) + 1;
    *welded =
        (welded_mesh){calloc(most, sizeof(sb_vec3)), 0, calloc(corners + 1, sizeof(uint32_t))};
    uint32_t *slots = calloc(2 * most, sizeof *slots);
    bool has_room = slots && welded->vertices && welded->indices;
    for (size_t i = 0; has_room && i < corners; i++) {
        welded->indices[i] = find_or_add(mesh->vertices[mesh->indices[i]], welded, slots, 2 * most);
    }
    free(slots);
    return has_room;
}

static void free_welded(welded_mesh *welded) {
    free(welded->vertices);
    free(welded->indices);
}

typedef struct writer {
    const sb_world *world;
    bool is_out_of_memory;

    // Whose sections are being written: the file's own mesh, or a model's.
    const sb_model *model;
    const sb_mesh *mesh;
    const sb_bvh *tree; ///< NULL for a model that is nowhere.
    welded_mesh welded;

    uint8_t *bytes; ///< NULL in the first pass.
    uint64_t size;
} writer;

static void patch(writer *out, uint64_t place, uint64_t number, int size) {
    for (int i = 0; out->bytes && i < size; i++) {
        out->bytes[place + (uint64_t)i] = (uint8_t)(number >> (8 * i));
    }
}

static void put(writer *out, uint64_t number, int size) {
    patch(out, out->size, number, size);
    out->size += (uint64_t)size;
}

static void put_f64(writer *out, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    put(out, bits, 8);
}

static void put_vector(writer *out, sb_vec3 v) {
    put_f64(out, v.x);
    put_f64(out, v.y);
    put_f64(out, v.z);
}

static void put_text(writer *out, const char *text) {
    for (; text && *text; text++) {
        put(out, (uint8_t)*text, 1);
    }
}

static void put_name(writer *out, const char *name) {
    put_text(out, name);
    put(out, 0, 1);
}

static void write_axes(writer *out) {
    put(out, out->world->info.up, 4);
    put(out, out->world->info.left_handed, 4);
    put_f64(out, out->world->info.units_per_metre);
}

static void write_vertices(writer *out) {
    for (size_t i = 0; i < out->welded.vertex_count; i++) {
        put_vector(out, out->welded.vertices[i]);
    }
}

static void write_triangles(writer *out) {
    for (size_t i = 0; i < 3 * out->mesh->triangle_count; i++) {
        put(out, out->welded.indices[i], 4);
    }
}

static void write_layers(writer *out) {
    for (size_t i = 0; i < out->mesh->layer_count; i++) {
        put_name(out, out->mesh->layer_names[i]);
    }
}

static void put_surface(writer *out, const sb_surface *surface) {
    put(out, surface->first_triangle, 4);
    put(out, surface->layers, 4);
    put(out, surface->trigger ? SB_SURFACE_IS_TRIGGER : 0, 4);
    put_name(out, surface->object);
    put_name(out, surface->material);
}

static void write_surfaces(writer *out) {
    for (size_t i = 0; i < out->mesh->surface_count; i++) {
        put_surface(out, &out->mesh->surfaces[i]);
    }
}

// Nodes are stored in the order of a depth-first walk, which is the order of the tree's own array.
static void write_shapes(writer *out, const sb_bvh *tree) {
    for (size_t i = 0; i < tree->node_count * SB_BVH_WIDTH; i++) {
        uint32_t child = tree->nodes[i / SB_BVH_WIDTH].children[i % SB_BVH_WIDTH];
        uint32_t other = child ? SB_PLAN_NODE : SB_PLAN_UNUSED;
        put(out, child & SB_BVH_LEAF ? child % SB_BVH_WIDTH + 1 : other, 1);
    }
}

static void write_order(writer *out, const sb_bvh *tree, uint32_t node) {
    for (int lane = 0; lane < SB_BVH_WIDTH; lane++) {
        uint32_t child = tree->nodes[node].children[lane];
        if (child & SB_BVH_LEAF) {
            sb_slot last = child & ~SB_BVH_LEAF;
            for (sb_slot slot = last - last % SB_BVH_WIDTH; slot <= last; slot++) {
                put(out, sb_bvh_index(tree, slot), 4);
            }
        } else if (child) {
            write_order(out, tree, child);
        }
    }
}

static void write_tree(writer *out) {
    put(out, out->tree->node_count, 8);
    write_shapes(out, out->tree);
    write_order(out, out->tree, 0);
}

static void put_samples(writer *out, const sb_terrain *terrain) {
    const size_t count = (size_t)terrain->columns * terrain->rows;
    for (size_t i = 0; terrain->samples && i < count; i++) {
        put(out, terrain->samples[i], 2);
    }
    for (size_t i = 0; terrain->heights && i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &terrain->heights[i], sizeof bits);
        put(out, bits, 4);
    }
    const size_t cells = (size_t)(terrain->columns - 1) * (terrain->rows - 1);
    for (size_t first = 0; terrain->holes && first < cells; first += 8) {
        uint64_t bits = 0;
        for (size_t i = first; i < first + 8 && i < cells; i++) {
            bits |= (uint64_t)(terrain->holes[i] != 0) << (i - first);
        }
        put(out, bits, 1);
    }
}

static void write_terrains(writer *out) {
    for (size_t i = 0; i < out->mesh->terrain_count; i++) {
        sb_terrain terrain = out->mesh->terrains[i];
        terrain.surface.first_triangle = 0;
        put(out, terrain.columns, 4);
        put(out, terrain.rows, 4);
        put(out,
            (terrain.heights ? SB_TERRAIN_HAS_FLOATS : 0U) |
                (terrain.holes ? SB_TERRAIN_HAS_HOLES : 0U),
            4);
        put_vector(out, terrain.position);
        put_vector(out, terrain.size);
        put_surface(out, &terrain.surface);
        put_samples(out, &terrain);
    }
}

static void write_placements(writer *out) {
    for (size_t i = 0; i < out->model->placement_count; i++) {
        const sb_placement *placement = &out->model->placements[i];
        put_vector(out, placement->position);
        for (int k = 0; k < 4; k++) {
            put_f64(out, placement->rotation[k]);
        }
        put_vector(out, placement->scale);
        put(out, placement->layers, 4);
        put(out,
            (placement->trigger ? SB_PLACEMENT_IS_TRIGGER : 0U) |
                (placement->object ? SB_PLACEMENT_HAS_OBJECT : 0U) |
                (placement->material ? SB_PLACEMENT_HAS_MATERIAL : 0U),
            4);
        if (placement->object) {
            put_name(out, placement->object);
        }
        if (placement->material) {
            put_name(out, placement->material);
        }
    }
}

/// Leaves room for a size, and returns where what it measures begins.
static uint64_t begin_sized(writer *out) {
    put(out, 0, 8);
    return out->size;
}

static void end_sized(writer *out, uint64_t start) {
    patch(out, start - 8, out->size - start, 8);
}

static void write_sections(writer *out);

static void write_models(writer *out) {
    const sb_part_source *source = &out->world->parts.sources[out->mesh->terrain_count];
    for (size_t i = 0; i < out->mesh->model_count; i++) {
        const sb_model *model = &out->mesh->models[i];
        const uint64_t start = begin_sized(out);
        writer inner = *out;
        inner.model = model;
        inner.mesh = &model->mesh;
        inner.tree = sb_model_is_anywhere(model) ? &source++->model->bvh : NULL;
        if (weld(inner.mesh, &inner.welded)) {
            write_sections(&inner);
        } else {
            out->is_out_of_memory = true;
        }
        free_welded(&inner.welded);
        out->size = inner.size;
        end_sized(out, start);
    }
}

/// A file with no terrains and no models has neither section, so that any release can read it.
static bool has_section(const writer *out, sb_baked_section section) {
    return sb_section_spec_of(section)->places & (out->model ? SB_IN_MODEL : SB_IN_FILE) &&
           (section != SB_SECTION_TREE || out->tree) &&
           (section != SB_SECTION_TERRAINS || out->mesh->terrain_count > 0) &&
           (section != SB_SECTION_MODELS || out->mesh->model_count > 0);
}

static void write_sections(writer *out) {
    static void (*const writers[SB_SECTION_COUNT])(writer *) = {
        write_axes, write_vertices, write_triangles, write_layers,    write_surfaces,
        write_tree, write_terrains, write_models,    write_placements};
    for (sb_baked_section section = 0; section < SB_SECTION_COUNT; section++) {
        if (has_section(out, section)) {
            put_text(out, sb_section_spec_of(section)->tag);
            put(out, sb_section_spec_of(section)->version, 4);
            const uint64_t start = begin_sized(out);
            writers[section](out);
            end_sized(out, start);
            put(out, 0, (int)sb_section_padding(out->size));
        }
    }
}

static void write_file(writer *out) {
    out->size = 0;
    put_text(out, SB_BAKED_MAGIC);
    put(out, SB_BAKED_VERSION, 4);
    out->size = SB_BAKED_HEADER_BYTES;
    write_sections(out);
    patch(out, SB_AT_SIZE, out->size, 8);
}

/// Goes by the counts alone, which is enough for the trees to fit.
static bool is_made_from(const sb_world *world, const sb_mesh *mesh) {
    const sb_parts *parts = &world->parts;
    size_t next = mesh->terrain_count;
    for (size_t i = 0; i < mesh->model_count; i++) {
        if (sb_model_is_anywhere(&mesh->models[i]) &&
            (next++ >= parts->source_count || !parts->sources[next - 1].model ||
             parts->sources[next - 1].triangle_count != mesh->models[i].mesh.triangle_count)) {
            return false;
        }
    }
    return mesh->triangle_count == world->mesh_triangles && next == parts->source_count &&
           (mesh->model_count == 0 || parts->sources);
}

sb_status sb_world_bake(const sb_world *world, const sb_mesh *mesh, void **bytes, size_t *size,
                        sb_error *error) {
    *bytes = NULL;
    if (!is_made_from(world, mesh)) {
        return sb_fail(error, SB_BAD_REQUEST, "the world was not made from this mesh");
    }
    writer out = {.world = world, .mesh = mesh, .tree = &world->bvh};
    if (weld(mesh, &out.welded)) {
        write_file(&out);
        out.bytes = out.size < SIZE_MAX && !out.is_out_of_memory ? malloc((size_t)out.size) : NULL;
    }
    if (out.bytes) {
        write_file(&out);
    }
    free_welded(&out.welded);
    if (!out.bytes || out.is_out_of_memory) {
        free(out.bytes);
        return sb_fail(error, SB_OUT_OF_MEMORY, "out of memory");
    }
    *bytes = out.bytes;
    *size = (size_t)out.size;
    patch(&out, SB_AT_CHECKSUM, sb_crc32(out.bytes + SB_AT_SIZE, *size - SB_AT_SIZE), 4);
    return SB_OK;
}

void sb_free(void *bytes) {
    free(bytes);
}
