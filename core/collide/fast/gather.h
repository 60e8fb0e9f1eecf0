// Gathers the triangles of a region into packets: the mesh's, and those of parts and poses.
#ifndef SB_COLLIDE_FAST_GATHER_H
#define SB_COLLIDE_FAST_GATHER_H

#include "core/collide/fast/listing.h"
#include "core/collide/fast/parts.h"

_Static_assert(sizeof(packet) * SB_NEARBY_CAPACITY / DOUBLE_LANES == sizeof(sb_packet_buffer),
               "a buffer must hold its packets");

// A region whose parts and poses take more work than this to list is not gathered.
enum { MOST_PART_WORK = 4 * (MOST_VISITS + SB_NEARBY_CAPACITY) };

/// Puts the lanes that pad the last packet out of every sweep's way, so that all widths count the
/// same work.
SB_INLINE packet *end_packets(packet *end, unsigned count) {
    if (DOUBLE_LANES > 1 && count > 0) {
        doubles lanes;
        for (int lane = 0; lane < DOUBLE_LANES; lane++) {
            lanes[lane] = lane;
        }
        doubles *low = &end[-1].bounds[0][0];
        *low = choose_doubles(lanes > (count - 1) % DOUBLE_LANES, all_doubles(0x1p100), *low);
    }
    return end;
}

/// Returns the end of the packets.
static packet *prepare_packets(packet *packets, const sb_bvh *tree, sb_slot *slots,
                               unsigned count) {
    if (count > 0) {
        pad_slots(slots, count);
    }
    for (unsigned i = 0; i < count; i += DOUBLE_LANES) {
        load_triangles(&packets->triangles, tree, &slots[i]);
        prepare_packet(packets++);
    }
    return end_packets(packets, count);
}

static packet *prepare_face_packets(packet *packets, const sb_world *world, face *faces,
                                    unsigned count) {
    for (unsigned i = count; i % DOUBLE_LANES > 0; i++) {
        faces[i] = faces[count - 1];
    }
    for (unsigned i = 0; i < count; i += DOUBLE_LANES) {
        load_faces(&packets->triangles, world, &faces[i]);
        prepare_packet(packets++);
    }
    return end_packets(packets, count);
}

/// Drops a listing's triangles if it is not whole, or they do not count. Returns the work of
/// listing them.
SB_INLINE uint64_t admit_listing(const sb_world *world, sb_prepass *prepass, listing *list) {
    sb_nearby *nearby = &prepass->nearby;
    nearby->region = is_whole(list) ? prepass->region : sb_no_bounds();
    nearby->count = is_whole(list) ? list->count : 0;
    if (prepass->filter) {
        const sb_search search = {world, .filter = prepass->filter, .poses = prepass->poses};
        nearby->count = sb_filter_slots(&search, NULL, list->slots, nearby->count);
    }
    return list->visits + nearby->count;
}

static void overflow(part_query *query) {
    query->limit = -1;
}

/// Adds the triangles of the listed parts and poses to the mesh's. With no listing of the poses, it
/// searches for them. Returns the end of the packets.
static packet *gather_with_parts(const sb_world *world, sb_prepass *prepass, listing *mesh,
                                 const listing *parts, const listing *poses, packet *room) {
    sb_nearby *nearby = &prepass->nearby;
    sb_scratch meter;
    meter.work = parts->visits + (poses ? poses->visits : 0);
    const sb_search search = {world, &meter, MOST_PART_WORK, prepass->filter,
                              .poses = prepass->poses};
    face faces[FACE_ROOM(SB_NEARBY_CAPACITY)];
    part_query query = {&search,
                        overflow,
                        NULL,
                        faces,
                        nearby->count,
                        SB_NEARBY_CAPACITY + 1,
                        is_whole(mesh) && is_whole(parts) ? 1 : -1};
    const sb_box box = box_around(&prepass->region);
    const query_space space = local_space(&query, &box, sb_splat(0));
    for (unsigned i = 0; i < parts->count && limit_in(&space) >= 0; i++) {
        walk_part(&space, &world->parts.items[sb_bvh_index(&world->parts.bvh, parts->slots[i])]);
    }
    for (unsigned i = 0; poses && i < poses->count && limit_in(&space) >= 0; i++) {
        walk_pose(&space, sb_bvh_index(&prepass->poses->set->bvh, poses->slots[i]));
    }
    if (!poses) {
        walk_poses(&space);
    }
    prepass->work += meter.work;
    if (limit_in(&space) < 0) {
        *nearby = (sb_nearby){sb_no_bounds(), 0, room};
        return room;
    }
    if (query.count == nearby->count) {
        return prepare_packets(room, &world->bvh, mesh->slots, nearby->count);
    }
    for (unsigned i = 0; i < nearby->count; i++) {
        faces[i] = (face){sb_bvh_triangle(&world->bvh, mesh->slots[i]), mesh->slots[i]};
    }
    nearby->count = query.count;
    return prepare_face_packets(room, world, faces, query.count);
}

/// Fetches what the listed parts will read first, so that the loads of several regions overlap.
SB_INLINE void prefetch_parts(const sb_parts *parts, const listing *list, sb_vec3 low) {
    for (unsigned i = 0; is_whole(list) && i < list->count; i++) {
        const uint32_t index = sb_bvh_index(&parts->bvh, list->slots[i]);
        // Terrains come first, each with one part.
        const sb_height_field *field =
            index < parts->source_count ? parts->sources[index].field : NULL;
        if (!field) {
            prefetch_bytes(&parts->items[index], sizeof(sb_world_part) + 64);
            continue;
        }
        const sb_vec3 at = sb_field_axes(field, low);
        const double column = (at.x - field->corner[0]) * field->per_step[0];
        const double row = (at.z - field->corner[1]) * field->per_step[1];
        for (uint32_t j = 0; j < 3; j++) {
            const size_t place =
                sb_sample_place(field, (uint32_t)sb_clamp(column, 0, field->cells[0]),
                                (uint32_t)sb_clamp(row, 0, field->cells[1]) + j);
            __builtin_prefetch(field->samples ? (const void *)&field->samples[place]
                                              : &field->heights[place]);
        }
    }
}

__attribute__((noinline)) static void gather_all_with_parts(const sb_world *world,
                                                            sb_prepass *prepasses, size_t count,
                                                            listing *lists, packet *room) {
    listing parts[SB_PREPASS_ROWS];
    listing poses[SB_PREPASS_ROWS];
    // A batch's rows mostly have the same poses, so the first row's are listed for all.
    const sb_poses *shared = prepasses->poses && !prepasses->poses->only ? prepasses->poses : NULL;
    for (size_t i = 0; i < count; i++) {
        parts[i].region = poses[i].region = lists[i].region;
        parts[i].visits = parts[i].count = poses[i].count = 0;
        poses[i].visits = 1;
    }
    if (shared) {
        fill_listings(&shared->set->bvh, poses, count);
    }
    if (world->parts.count > 0) {
        fill_listings(&world->parts.bvh, parts, count);
    }
    for (size_t i = 0; i < count; i++) {
        prefetch_parts(&world->parts, &parts[i], prepasses[i].region.low);
    }
    for (size_t i = 0; i < count; i++) {
        sb_prepass *prepass = &prepasses[i];
        prepass->work = admit_listing(world, prepass, &lists[i]);
        prepass->nearby.triangles = room;
        const bool is_listed = shared && prepass->poses == shared && is_whole(&poses[i]);
        const bool is_clear = is_listed && is_whole(&lists[i]) && is_whole(&parts[i]) &&
                              parts[i].count + poses[i].count == 0;
        prepass->work += is_clear ? parts[i].visits + poses[i].visits : 0;
        room = sb_has_parts(world, prepass->poses) && !is_clear
                   ? gather_with_parts(world, prepass, &lists[i], &parts[i],
                                       is_listed ? &poses[i] : NULL, room)
                   : prepare_packets(room, &world->bvh, lists[i].slots, prepass->nearby.count);
    }
}

/// Sets each prepass's `nearby` and `work`, from its region, its filter and its poses.
SB_INLINE void gather_all(const sb_world *world, sb_prepass *prepasses, size_t count,
                          packet *room) {
    listing lists[SB_PREPASS_ROWS];
    bool has_parts = false;
    for (size_t i = 0; i < count; i++) {
        begin_listing(&lists[i], &prepasses[i].region);
        has_parts |= sb_has_parts(world, prepasses[i].poses);
    }
    if (!has_parts || world->mesh_triangles > 0) {
        fill_listings(&world->bvh, lists, count);
    }
    if (has_parts) {
        gather_all_with_parts(world, prepasses, count, lists, room);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        sb_prepass *prepass = &prepasses[i];
        prepass->work = admit_listing(world, prepass, &lists[i]);
        prepass->nearby.triangles = room;
        room = prepare_packets(room, &world->bvh, lists[i].slots, prepass->nearby.count);
    }
}

static void fast_gather(const sb_search *search, const sb_bounds *region) {
    sb_scratch *scratch = search->scratch;
    sb_prepass only;
    only.filter = search->filter;
    only.poses = search->poses;
    only.region = *region;
    gather_all(search->world, &only, 1, (packet *)scratch->buffers);
    scratch->nearby = only.nearby;
    scratch->work += only.work;
}

#endif
