// Generated levels that are hard on a mover.
#include <stdlib.h>

#include "common/program.h"
#include "core/math/hash.h"
#include "core/math/vec.h"
#include "loadtest/bench/scene.h"
#include "verify/crowd/crowd.h"

// Lengths are in metres.
#define WALL_HEIGHT 5.0

#define WELLS_A_SIDE 16
#define WELL_SPACING 12.0
#define WELL_WIDTH 1.6
#define WELL_SKEW 0.5 // Two of its corners are sharper than square, and two blunter.
#define LANDING_DEPTH 1.0
#define STAIRS 5
#define STEP_DEPTH 0.28
#define STEP_RISE 0.18

#define TRIANGLES_UNDER_A_BOX 1000
#define YARD_CELLS 400
#define SWELL_HEIGHT 0.1
#define SWELL_RADIANS_A_METRE 1.5

typedef struct quads {
    sb_vec3 *corners;
    uint32_t *indices;
    size_t count;
} quads;

static quads make_room(size_t count) {
    return (quads){sb_must_allocate(4 * count, sizeof(sb_vec3)),
                   sb_must_allocate(6 * count, sizeof(uint32_t))};
}

static void add_quad(quads *all, sb_vec3 a, sb_vec3 b, sb_vec3 c, sb_vec3 d) {
    static const uint32_t order[] = {0, 1, 2, 0, 2, 3};
    const sb_vec3 corners[] = {a, b, c, d};
    for (size_t i = 0; i < 6; i++) {
        all->corners[4 * all->count + order[i]] = corners[order[i]];
        all->indices[6 * all->count + i] = (uint32_t)(4 * all->count) + order[i];
    }
    all->count++;
}

static void add_walls(quads *all, sb_vec3 corner, sb_vec3 along, sb_vec3 across) {
    const sb_vec3 sides[] = {across, along, sb_scale(across, -1), sb_scale(along, -1)};
    const sb_vec3 up = {0, WALL_HEIGHT, 0};
    for (size_t i = 0; i < 4; i++) {
        sb_vec3 next = sb_add(corner, sides[i]);
        add_quad(all, corner, next, sb_add(next, up), sb_add(corner, up));
        corner = next;
    }
}

static sb_bench_scene scene_of(const char *name, quads all) {
    static const sb_surface whole = {"level", ""}; // So that a row can switch it off.
    return sb_bench_scene_finish((sb_bench_scene){
        name, {all.corners, 4 * all.count, all.indices, 2 * all.count, &whole, 1}});
}

// Draws a tread or a riser on from the edge at `corner`, and returns the corner of its far edge.
static sb_vec3 add_strip(quads *all, sb_vec3 corner, sb_vec3 across, sb_vec3 onward) {
    sb_vec3 far = sb_add(corner, onward);
    add_quad(all, corner, sb_add(corner, across), sb_add(far, across), far);
    return far;
}

static void add_stairwell(quads *all, sb_vec3 corner, double radians) {
    sb_vec3 along = {cos(radians), 0, sin(radians)};
    sb_vec3 across = sb_scale(sb_along(sb_vec(-along.z, 0, along.x), along, WELL_SKEW), WELL_WIDTH);
    add_walls(all, corner, sb_scale(along, 2 * LANDING_DEPTH + (STAIRS - 1) * STEP_DEPTH), across);
    corner = add_strip(all, corner, across, sb_scale(along, LANDING_DEPTH));
    for (int step = 1; step <= STAIRS; step++) {
        double depth = step < STAIRS ? STEP_DEPTH : LANDING_DEPTH;
        corner = add_strip(all, corner, across, sb_vec(0, STEP_RISE, 0));
        corner = add_strip(all, corner, across, sb_scale(along, depth));
    }
}

sb_bench_scene sb_bench_scene_stairwells(void) {
    quads all = make_room(WELLS_A_SIDE * WELLS_A_SIDE * (4 + 1 + 2 * STAIRS));
    for (int x = 0; x < WELLS_A_SIDE; x++) {
        for (int z = 0; z < WELLS_A_SIDE; z++) {
            add_stairwell(&all, sb_scale(sb_vec(x, 0, z), WELL_SPACING), x * WELLS_A_SIDE + z);
        }
    }
    return scene_of("stairwells", all);
}

static sb_vec3 swell_at(double cell, int x, int z) {
    double wave = cell * SWELL_RADIANS_A_METRE;
    return sb_vec(x * cell, SWELL_HEIGHT * (1 + sin(x * wave) * sin(z * wave)), z * cell);
}

sb_bench_scene sb_bench_scene_dense(void) {
    double footprint = 4 * sb_crowd_half_extents.x * sb_crowd_half_extents.z;
    double cell = sqrt(2 * footprint / TRIANGLES_UNDER_A_BOX);
    quads all = make_room(4 + YARD_CELLS * YARD_CELLS);
    add_walls(&all, sb_splat(0), sb_vec(YARD_CELLS * cell, 0, 0), sb_vec(0, 0, YARD_CELLS * cell));
    for (int x = 0; x < YARD_CELLS; x++) {
        for (int z = 0; z < YARD_CELLS; z++) {
            add_quad(&all, swell_at(cell, x, z), swell_at(cell, x, z + 1),
                     swell_at(cell, x + 1, z + 1), swell_at(cell, x + 1, z));
        }
    }
    return scene_of("dense", all);
}

// The offices: wings of rooms on both sides of a corridor. Every other wing stands at an angle.

#define WINGS 16
#define WING_SPACING 450.0
#define ROOMS_A_SIDE 8
#define QUADS_A_ROOM 200 // More than any has.
#define CORRIDOR_WIDTH 4.0
#define ROOM_DEPTH 20.0
#define LEAST_ROOM_WIDTH 12.0
#define MOST_ROOM_WIDTH 26.0
#define CEILING 3.6
#define WALL_THICKNESS 0.2
#define DOOR_WIDTH 1.2
#define DOOR_HEIGHT 2.2
#define TRIM_DEPTH 0.02
#define TRIM_WIDTH 0.1

/// A part of a wing, in which X runs along the corridor and Z away from it.
typedef struct site {
    quads *all;
    sb_vec3 origin, x, z;
} site;

static sb_vec3 point_of(site at, double x, double y, double z) {
    return sb_along(sb_along(sb_add(at.origin, sb_vec(0, y, 0)), at.x, x), at.z, z);
}

static site shifted(site at, double x, double z) {
    at.origin = point_of(at, x, 0, z);
    return at;
}

static site turned(site at) {
    return (site){at.all, at.origin, at.z, sb_scale(at.x, -1)};
}

/// It faces up from `low` to `high`, and down if their X are swapped.
static void add_level_quad(site at, sb_vec3 low, sb_vec3 high, double y) {
    add_quad(at.all, point_of(at, low.x, y, low.z), point_of(at, low.x, y, high.z),
             point_of(at, high.x, y, high.z), point_of(at, high.x, y, low.z));
}

/// Leaves out the faces that lie against the floor or the ceiling.
static void add_block(site at, sb_vec3 low, sb_vec3 high) {
    const double x[] = {low.x, high.x, high.x, low.x, low.x};
    const double z[] = {low.z, low.z, high.z, high.z, low.z};
    for (int i = 0; i < 4; i++) {
        add_quad(at.all, point_of(at, x[i], low.y, z[i]), point_of(at, x[i], high.y, z[i]),
                 point_of(at, x[i + 1], high.y, z[i + 1]), point_of(at, x[i + 1], low.y, z[i + 1]));
    }
    if (high.y < CEILING) {
        add_level_quad(at, low, high, high.y);
    }
    if (low.y > 0) {
        add_level_quad(at, sb_vec(high.x, 0, low.z), sb_vec(low.x, 0, high.z), low.y);
    }
}

/// A wall along X, with skirting boards.
static void add_wall(site at, double from, double to) {
    const double half = WALL_THICKNESS / 2;
    add_block(at, sb_vec(from, 0, -half), sb_vec(to, CEILING, half));
    add_block(at, sb_vec(from, 0, -half - TRIM_DEPTH), sb_vec(to, TRIM_WIDTH, half + TRIM_DEPTH));
}

static void add_wall_with_door(site at, double length, sb_random *random) {
    const double left = sb_random_between(random, 1, length - 1 - DOOR_WIDTH);
    const double right = left + DOOR_WIDTH;
    const double half = WALL_THICKNESS / 2;
    const double frame = half + 1.5 * TRIM_DEPTH;
    add_wall(at, 0, left - TRIM_WIDTH);
    add_wall(at, right + TRIM_WIDTH, length);
    add_block(at, sb_vec(left - TRIM_WIDTH, 0, -frame), sb_vec(left, CEILING, frame));
    add_block(at, sb_vec(right, 0, -frame), sb_vec(right + TRIM_WIDTH, CEILING, frame));
    add_block(at, sb_vec(left, DOOR_HEIGHT, -half), sb_vec(right, CEILING, half));
}

/// Stairs to a stage in the far corner, or else a pillar and a desk.
static void furnish(site room, double width, sb_random *random) {
    if (sb_random_between(random, 0, 1) < 0.4) {
        for (int step = 0; step < STAIRS; step++) {
            add_block(room, sb_vec(width / 3, step * STEP_RISE, ROOM_DEPTH / 2 + step * STEP_DEPTH),
                      sb_vec(width - 1.5, (step + 1) * STEP_RISE, ROOM_DEPTH));
        }
        return;
    }
    add_block(shifted(room, width / 3, ROOM_DEPTH / 2), sb_splat(0), sb_vec(0.5, CEILING, 0.5));
    add_block(shifted(room, width / 2, ROOM_DEPTH - 2.5), sb_splat(0), sb_vec(1.6, 0.75, 0.8));
}

/// Adds the rooms on one side of a corridor, and their half of it.
static void add_rooms(site side, const double widths[ROOMS_A_SIDE], sb_random *random) {
    const double middle = -CORRIDOR_WIDTH / 2;
    add_wall(turned(side), middle, ROOM_DEPTH);
    for (int i = 0; i < ROOMS_A_SIDE; i++) {
        const double width = widths[i];
        add_level_quad(side, sb_vec(0, 0, middle), sb_vec(width, 0, ROOM_DEPTH), 0);
        add_level_quad(side, sb_vec(width, 0, middle), sb_vec(0, 0, ROOM_DEPTH), CEILING);
        add_wall_with_door(side, width, random);
        add_wall(shifted(side, 0, ROOM_DEPTH), 0, width);
        furnish(side, width, random);
        if (i > 0) {
            add_wall_with_door(turned(side), ROOM_DEPTH, random);
        }
        side = shifted(side, width, 0);
    }
    add_wall(turned(side), middle, ROOM_DEPTH);
}

static void add_wing(quads *all, int number) {
    sb_random random = sb_random_stream(0, (uint64_t)number);
    double widths[2][ROOMS_A_SIDE];
    double length = 0;
    for (int i = 0; i < ROOMS_A_SIDE; i++) {
        widths[0][i] = sb_random_between(&random, LEAST_ROOM_WIDTH, MOST_ROOM_WIDTH);
        widths[1][ROOMS_A_SIDE - 1 - i] = widths[0][i];
        length += widths[0][i];
    }
    const double radians = number % 2 ? number : 0;
    const sb_vec3 x = {cos(radians), 0, sin(radians)};
    const div_t plot = div(number, 4);
    const site side = {
        all, {plot.quot * WING_SPACING, 0, plot.rem * WING_SPACING}, x, {-x.z, 0, x.x}};
    add_rooms(side, widths[0], &random);
    add_rooms(turned(turned(shifted(side, length, -CORRIDOR_WIDTH))), widths[1], &random);
}

sb_bench_scene sb_bench_scene_offices(void) {
    quads all = make_room(WINGS * 2 * ROOMS_A_SIDE * QUADS_A_ROOM);
    for (int i = 0; i < WINGS; i++) {
        add_wing(&all, i);
    }
    return scene_of("offices", all);
}
