#include "loadtest/bench/costly/scenes.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/program.h"
#include "core/math/hash.h"
#include "core/math/vec.h"

// Lengths are in metres.
enum { SHARDS = 40000, TRIGGERS = 500, TRIGGER_SHARDS = 12, CRATE_SHARDS = 12 };
#define THICKET_REACH 10.0
#define FLOOR_REACH 1500.0

enum { GRAVEL_SIDE = 2049 };
#define GRAVEL_CELL 0.02
#define GRAVEL_HEIGHT 0.015

static sb_vec3 random_offset(sb_random *random, double reach) {
    sb_vec3 offset;
    offset.x = sb_random_between(random, -reach, reach);
    offset.y = sb_random_between(random, -reach, reach);
    offset.z = sb_random_between(random, -reach, reach);
    return offset;
}

// Most are small, and a few cross the whole heap.
static sb_vec3 *add_shards(sb_vec3 *corners, size_t count, double reach, sb_random *random) {
    for (size_t i = 0; i < count; i++) {
        const sb_vec3 middle = random_offset(random, reach);
        const double size = reach * pow(sb_random_between(random, 0.3, 1), 4);
        for (int corner = 0; corner < 3; corner++) {
            *corners++ = sb_add(middle, random_offset(random, size));
        }
    }
    return corners;
}

sb_bench_scene sb_bench_scene_thicket(void) {
    static char names[TRIGGERS][sizeof "trigger 1000"];
    static sb_surface surfaces[2 + TRIGGERS] = {{"crate", ""}, {"level", "", CRATE_SHARDS}};
    const size_t count = CRATE_SHARDS + 1 + SHARDS + TRIGGERS * TRIGGER_SHARDS;
    sb_vec3 *corners = sb_must_allocate(3 * count, sizeof *corners);
    sb_random random = {1};
    sb_vec3 *next = add_shards(corners, CRATE_SHARDS, 1, &random);
    *next++ = sb_vec(-FLOOR_REACH, -THICKET_REACH, -FLOOR_REACH);
    *next++ = sb_vec(0, -THICKET_REACH, FLOOR_REACH);
    *next++ = sb_vec(FLOOR_REACH, -THICKET_REACH, -FLOOR_REACH);
    next = add_shards(next, SHARDS, THICKET_REACH, &random);
    for (size_t i = 0; i < TRIGGERS; i++) {
        snprintf(names[i], sizeof names[i], "trigger %zu", i);
        surfaces[2 + i] =
            (sb_surface){names[i], "", (uint32_t)(next - corners) / 3, .trigger = true};
        next = add_shards(next, TRIGGER_SHARDS, 10 * THICKET_REACH, &random);
    }
    uint32_t *indices = sb_must_allocate(3 * count, sizeof *indices);
    for (uint32_t i = 0; i < 3 * count; i++) {
        indices[i] = i;
    }
    return sb_bench_scene_finish(
        (sb_bench_scene){"thicket", {corners, 3 * count, indices, count, surfaces, 2 + TRIGGERS}});
}

sb_bench_scene sb_bench_scene_gravel(void) {
    const size_t count = (size_t)GRAVEL_SIDE * GRAVEL_SIDE;
    uint16_t *samples = sb_must_allocate(count, sizeof *samples);
    sb_random random = {1};
    for (size_t i = 0; i < count; i++) {
        samples[i] = (uint16_t)sb_random_between(&random, 0, UINT16_MAX);
    }
    const double width = (GRAVEL_SIDE - 1) * GRAVEL_CELL;
    const sb_terrain terrain = {GRAVEL_SIDE, GRAVEL_SIDE, samples,
                                .size = {width, GRAVEL_HEIGHT, width}, .surface = {"level", ""}};
    sb_bench_scene scene = sb_bench_scene_finish(
        (sb_bench_scene){"gravel", {.terrains = &terrain, .terrain_count = 1}});
    scene.mesh = (sb_mesh){0};
    free(samples);
    return scene;
}
