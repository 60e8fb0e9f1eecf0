// The fast kernels are one source at several widths, and agree bit for bit.
#include <criterion/criterion.h>

#include "core/math/hash.h"
#include "core/mover/move.h"
#include "tests/core/collide/panel.h"

static uint64_t hash_vector(uint64_t hash, sb_vec3 v) {
    return sb_hash_number(sb_hash_number(sb_hash_number(hash, v.x), v.y), v.z);
}

static uint64_t hash_hit(uint64_t hash, const sb_hit *hit) {
    hash = sb_hash_word(sb_hash_word(hash, hit->hit), hit->started_inside);
    hash = sb_hash_number(sb_hash_word(hash, hit->triangle), hit->fraction);
    return hash_vector(hash_vector(hash_vector(hash, hit->position), hit->normal), hit->point);
}

static uint64_t hash_move(uint64_t hash, const sb_move_result *moved) {
    hash = sb_hash_number(hash_vector(hash, moved->position), moved->stepped);
    for (const sb_contact *contact = moved->contacts;
         contact < moved->contacts + moved->contact_count; contact++) {
        hash = hash_vector(hash_vector(hash, contact->normal), contact->point);
        hash = hash_vector(hash, contact->surface_normal);
        hash = sb_hash_number(sb_hash_word(hash, contact->triangle), contact->distance);
    }
    return sb_hash_word(hash, moved->flags);
}

/// Covers every method's result, and the work that they took.
static uint64_t hash_results(sb_probe probe, const sb_move *row) {
    sb_sweep sweep = {row->position, row->half_extents, row->delta, row->origin};
    sb_overlap overlap = {row->position, row->half_extents, row->origin};
    sweep.shape = overlap.shape = row->shape;
    sb_move_result moved;
    sb_hit swept;
    sb_hit cast;
    bool overlaps;
    probe.scratch->work = 0;
    sb_run_move(probe.world, row, NULL, probe.scratch, &moved);
    sb_run_sweep(probe.world, &sweep, probe.scratch, &swept);
    sb_world_raycast(probe.world, &(sb_ray){row->position, row->delta}, probe.scratch, &cast);
    sb_run_overlap(probe.world, &overlap, probe.scratch, &overlaps);
    uint64_t hash = sb_hash_word(probe.scratch->work, overlaps);
    return hash_move(hash_hit(hash_hit(hash, &swept), &cast), &moved);
}

static const char *bits_agree(void *context, const sb_test_scene *scene, const sb_move *row) {
    sb_panel *all = sb_panel_for(context, scene);
    uint64_t expected = hash_results(all->probes[SB_SCALAR], row);
    for (int kernel = SB_KINDS; kernel < all->count; kernel++) {
        if (hash_results(all->probes[kernel], row) != expected) {
            return sb_blame(all, kernel, "gives other bits than scalar");
        }
    }
    return NULL;
}

Test(bits, are_the_same_in_every_fast_kernel) {
    sb_panel_seek(bits_agree, 60);
}

Test(bits, of_round_bodies_are_the_same_in_every_fast_kernel) {
    sb_panel_seek_round(bits_agree, 20);
}

// Whether the second half of the slope is hit is a matter of rounding, and the wall shares its
// packet.
Test(bits, do_not_depend_on_which_triangles_share_a_packet) {
    const sb_vec3 near = {-4434, 2929.484375, -4441};
    const sb_vec3 far = {6874, -4535.5625, 6867};
    const sb_test_scene scene = {.count = 3,
                                 .triangles = {{{near, {4886, 459.375, -6083}, far}},
                                               {{near, far, {-7224, 1096.1640625, 3709}}},
                                               {{{3, -4, -6}, {3, 9, 6}, {3, -4, 6}}}}};
    sb_panel all = {.count = 0};
    sb_move row = sb_default_move(sb_panel_for(&all, &scene)->probes[SB_SCALAR].world);
    row.half_extents = sb_vec(0.3, 0.5, 0.3);
    row.position = sb_vec(0x1.9593eea8ff816p+1, 0x1.ec36c671ed0bp-1, -0x1.eb7295ff07716p+1);
    row.delta = sb_vec(-0x1.387c3221b3534p-6, -0.01, 0x1.4ea826c97899ap-5);
    cr_expect_null(bits_agree(&all, &scene, &row), "%s", all.fault);
    sb_panel_dismiss(&all);
}
