// Answers prepasses. Each stage is taken for all the moves before the next, so that the processor
// has the others to work on while one waits for a load, a root or a quotient.
#ifndef SB_COLLIDE_FAST_PREPASS_H
#define SB_COLLIDE_FAST_PREPASS_H

#include "core/collide/fast/face_test.h"
#include "core/collide/fast/sweep.h"

// A triangle that stands this many skins out of a face's plane is level with it but for rounding.
#define IN_PLANE_SKINS (1.0 / 64)

// A run is tested this many times as far down as its floor, so that an equally near one is met.
#define OVERREACH (1 + 1.0 / 256)

// A wall is looked for this many skins below the top of the body's upright side.
#define TOP_SKINS 2

enum { MOST_PACKETS = SB_NEARBY_CAPACITY / DOUBLE_LANES };

/// Turns the run along the walls that it presses on. Returns false if there are two, and they do
/// not make a corner that holds the body still.
SB_INLINE bool follow_walls(const sb_world *world, sb_prepass *prepass, const near_planes *list,
                            unsigned count) {
    const sb_collider *body = &prepass->collider;
    const double stem = body->half.y - sb_collider_bulge(body);
    // The part of the body's upright side that is above any step. The floor is not known yet, so
    // this allows for the steepest. Where `high` is below `low`, a wall must cover all between.
    const double climb = sb_sum(sb_abs(prepass->run)) / sb_max(prepass->floor_cosine, 0x1p-10);
    const double low = body->centre.y - stem + prepass->step_height + climb;
    const double high = body->centre.y + stem - TOP_SKINS * world->info.skin - climb;
    while (prepass->wall_count < SB_PREPASS_WALLS) {
        lane_faces walls = {no_hits()};
        for (unsigned i = 0; i < count; i++) {
            test_walls(&walls, list, i, prepass, low, high);
        }
        if (!has_hit(&walls.hits)) {
            break;
        }
        const chosen_face wall = choose_face(&walls, list);
        prepass->walls[prepass->wall_count] = describe_face(&wall);
        const sb_vec3 normal = sb_flat(prepass->walls[prepass->wall_count++].normal);
        prepass->run = sb_along(sb_flat(prepass->motion), normal, -sb_dot(normal, prepass->motion));
    }
    if (prepass->wall_count < SB_PREPASS_WALLS) {
        return true;
    }
    const sb_face first = prepass->walls[0];
    const sb_face second = prepass->walls[1];
    const bool is_cornered = sb_dot(prepass->run, first.normal) < 0;
    prepass->run = sb_splat(0);
    // The first search skips a wall that ends within the run, so the second may be the nearer.
    if (second.gap * sb_dot(first.normal, prepass->motion) >
        first.gap * sb_dot(second.normal, prepass->motion)) {
        prepass->walls[0] = second;
        prepass->walls[1] = first;
    }
    return is_cornered;
}

SB_INLINE void forget_walls(sb_prepass *prepass) {
    prepass->wall_count = 0;
    prepass->run = sb_flat(prepass->motion);
}

/// Sets the walls, the horizontal run, and as `result` whether that run ends over the floor.
/// Returns false if there is no floor.
SB_INLINE bool find_faces(const sb_world *world, sb_prepass *prepass, chosen_face *floor) {
    near_planes list[MOST_PACKETS];
    unsigned count = 0;
    double_mask walls = {0};
    const packet *packets = prepass->nearby.triangles;
    for (unsigned i = 0; i < prepass->nearby.count; i += DOUBLE_LANES) {
        near_planes *near = &list[count];
        test_planes(near, packets++, prepass);
        walls |= near->walls;
        count += double_bits(near->floors | near->walls) != 0;
    }
    forget_walls(prepass);
    if (double_bits(walls) && !follow_walls(world, prepass, list, count)) {
        forget_walls(prepass);
    }
    lane_faces floors = {no_hits()};
    for (unsigned i = 0; i < count; i++) {
        if (double_bits(list[i].floors)) {
            test_floors(&floors, list, i, prepass);
        }
    }
    if (!has_hit(&floors.hits)) {
        return false;
    }
    *floor = choose_face(&floors, list);
    prepass->result =
        double_bits(floors.hits.fractions < 0) ? SB_PREPASS_FREE_RUN : SB_PREPASS_ON_FLOOR;
    return true;
}

/// The lanes whose triangles stand out of a face's plane. Its neighbours across a crest do not, and
/// their own planes could not dismiss them.
SB_INLINE double_mask stand_out(const sb_world *world, const packet *with, const sb_face *plane,
                                double gap) {
    const double normal[] = {plane->normal.x, plane->normal.y, plane->normal.z};
    const doubles(*corners)[3] = with->triangles.corners;
    return greatest_of(dot_with(corners[0], normal), dot_with(corners[1], normal),
                       dot_with(corners[2], normal)) >=
           plane->level + sb_min(IN_PLANE_SKINS * world->info.skin, gap / 2);
}

/// Lists the triangles that the body may meet or rest on along its run, besides those in the planes
/// of its faces. Returns false if they may not all have been gathered.
SB_INLINE bool cull_run(const sb_world *world, const sb_prepass *prepass, const sb_collider *body,
                        double depth, culled_packet *met, unsigned *count) {
    const sb_face *floor = &prepass->floor;
    sweep_bounds loose = sweep_bounds_of(world, body, prepass->run);
    deepen(&loose, depth);
    const packet *packets = prepass->nearby.triangles;
    unsigned kept = 0;
    for (unsigned i = 0; i < prepass->nearby.count; i += DOUBLE_LANES, packets++) {
        kept = keep_lanes(met, kept, packets,
                          may_meet(packets, &loose) &
                              stand_out(world, packets, floor, floor->gap * floor->normal.y));
    }
    for (int i = 0; i < prepass->wall_count; i++) {
        const sb_face *wall = &prepass->walls[i];
        const unsigned listed = kept;
        kept = 0;
        for (unsigned j = 0; j < listed; j++) {
            kept = keep_lanes(met, kept, met[j].whole,
                              met[j].lanes & stand_out(world, met[j].whole, wall, wall->gap));
        }
    }
    *count = kept;
    return holds_sweep(&prepass->nearby, &loose);
}

/// A run is free if the body would meet nothing else even when it reached out to its floor and
/// walls. Then the mover would touch those alone.
static bool is_free(const sb_world *world, sb_prepass *prepass) {
    const double depth = prepass->floor.gap * OVERREACH;
    sb_collider body = prepass->collider;
    for (int i = 0; i < prepass->wall_count; i++) {
        if (sb_dot(prepass->walls[i].normal, prepass->run) < -prepass->walls[i].gap / 2) {
            return false; // It climbs so far that the wall's lean tells.
        }
        body.half.x = sb_max(body.half.x, prepass->collider.half.x + prepass->walls[i].gap);
        body.half.z = sb_max(body.half.z, prepass->collider.half.z + prepass->walls[i].gap);
    }
    culled_packet met[MOST_PACKETS];
    unsigned count;
    const bool is_gathered = cull_run(world, prepass, &body, depth, met, &count);
    if (!is_gathered || count == 0) {
        return is_gathered;
    }
    // An ellipsoid must grow all round to hold the true one.
    if (body.shape == SB_SHAPE_ELLIPSOID) {
        body.half.x = body.half.z = body.half.x * (1 + depth / 2 / body.half.y);
    }
    body.centre.y -= depth / 2;
    body.half.y += depth / 2;
    const sb_search search = {world, .poses = prepass->poses};
    sb_kernel_hit unused;
    return sweep_packets(&search, met, count, &body, &prepass->run, &prepass->work, &unused) ==
           SB_SWEEP_MISS;
}

SB_INLINE bool is_in_open_air(const sb_world *world, const sb_prepass *prepass) {
    sweep_bounds loose = sweep_bounds_of(world, &prepass->collider, prepass->motion);
    deepen(&loose, prepass->depth);
    culled_packet met[MOST_PACKETS];
    return holds_sweep(&prepass->nearby, &loose) &&
           cull_packets(prepass->nearby.triangles, prepass->nearby.count, &loose, met) == 0;
}

/// Returns a bit for each body that rests on a floor.
SB_INLINE unsigned find_floors(const sb_world *world, sb_prepass *prepasses, size_t count) {
    chosen_face floors[SB_PREPASS_ROWS];
    unsigned resting = 0;
    for (size_t i = 0; i < count; i++) {
        prepasses[i].work += 2 * prepasses[i].nearby.count + 1; // With the sweep to come.
        resting |= (unsigned)find_faces(world, &prepasses[i], &floors[i]) << i;
    }
    for (unsigned rest = resting; rest;) {
        const unsigned i = take_lane(&rest);
        sb_prepass *prepass = &prepasses[i];
        prepass->floor = describe_face(&floors[i]);
        prepass->floor.gap /= prepass->floor.normal.y;
        prepass->run = sb_lift_onto(prepass->floor.normal, prepass->run);
    }
    return resting;
}

static void fast_prepass(const sb_world *world, sb_prepass *prepasses, size_t count,
                         sb_packet_buffer *buffers) {
    gather_all(world, prepasses, count, (packet *)buffers);
    const unsigned resting = find_floors(world, prepasses, count);
    for (unsigned rest = ~resting & ((1U << count) - 1); rest;) {
        sb_prepass *prepass = &prepasses[take_lane(&rest)];
        prepass->result = is_in_open_air(world, prepass) ? SB_PREPASS_OPEN_AIR : SB_PREPASS_UNKNOWN;
    }
    for (unsigned rest = resting; rest;) {
        sb_prepass *prepass = &prepasses[take_lane(&rest)];
        if (prepass->result != SB_PREPASS_FREE_RUN || !is_free(world, prepass)) {
            // The run is left to the mover, which may still be spared its first probe.
            prepass->wall_count = 0;
            prepass->run = sb_splat(0);
            prepass->result = is_free(world, prepass) ? SB_PREPASS_ON_FLOOR : SB_PREPASS_UNKNOWN;
        }
    }
}

#endif
