#include "tests/core/scene_builder.h"

SCENE_SUITE(filter);

enum { SOLID = 1, FENCE = 2 };

static void add_corridor(void) {
    add_floor(0);
    begin_surface((sb_surface){"fence", "wire", .layers = FENCE});
    add_wall(2, -9, 2, 9);
    begin_surface((sb_surface){"door", "oak"});
    add_wall(4, -9, 4, 9);
    begin_surface((sb_surface){"mist", .trigger = true});
    add_wall(5, -9, 5, 9);
    begin_surface((sb_surface){"door", "iron"});
    add_wall(6, -9, 6, 9);
    begin_surface((sb_surface){"end", .layers = SOLID | FENCE});
    add_wall(8, -9, 8, 9);
}

static uint32_t object(const char *name) {
    return sb_world_find_object(scene_world(), name, strlen(name));
}

/// Every method on every kernel must be stopped by the wall at `x`.
static void assert_stopped_at(double x, sb_filter filter) {
    const sb_vec3 start = {0, 1, 0};
    const sb_vec3 way = {10, 0, 0};
    const sb_vec3 half = {0.5, 0.5, 0.5};
    for (size_t i = 0; sb_kernel_name(i); i++) {
        sb_mesh mesh = scene_mesh();
        sb_world *world;
        sb_world_create(&mesh, &(sb_world_options){sb_kernel_name(i), SB_AXIS_Y, false, 1}, &world,
                        NULL);
        sb_move move = character_at(0, 0, 0);
        move.delta = way;
        move.filter = filter;
        sb_move_result moved;
        sb_hit swept;
        sb_hit cast;
        bool overlaps;
        sb_run_move(world, &move, NULL, scene_scratch(), &moved);
        sb_run_sweep(world, &(sb_sweep){start, half, way, .filter = filter}, scene_scratch(),
                     &swept);
        sb_world_raycast(world, &(sb_ray){start, way, filter}, scene_scratch(), &cast);
        sb_run_overlap(world, &(sb_overlap){{2, 1, 0}, half, .filter = filter}, scene_scratch(),
                       &overlaps);
        assert_near(moved.position.x, x - HALF_WIDTH, CLOSE);
        assert_near(swept.position.x, x - half.x, CLOSE);
        assert_near(cast.point.x, x, 1e-6);
        cr_assert_eq(overlaps, x == 2);
        sb_world_destroy(world);
    }
}

Test(filter, a_mask_lets_a_row_through_a_layer) {
    add_corridor();
    assert_stopped_at(2, (sb_filter){0});
    assert_stopped_at(4, (sb_filter){.ignored_layers = FENCE});
}

Test(filter, an_object_that_is_off_is_gone_in_all_its_materials_and_triggers_never_block) {
    add_corridor();
    const uint32_t off[] = {object("door"), object("fence")};
    assert_stopped_at(2, (sb_filter){.off = off, .off_count = 1});
    assert_stopped_at(8, (sb_filter){.off = off, .off_count = 2});
    assert_stopped_at(8, (sb_filter){.ignored_layers = FENCE, .off = off, .off_count = 1});
}

Test(filter, objects_are_found_by_their_whole_name) {
    add_corridor();
    cr_assert_str_eq(sb_world_object_name(scene_world(), object("mist")), "mist");
    cr_assert_eq(object("doo"), SB_NO_OBJECT);
    cr_assert_eq(object("doors"), SB_NO_OBJECT);
    cr_assert_eq(sb_world_find_object(scene_world(), "door\0", 5), SB_NO_OBJECT);
    cr_assert_null(sb_world_object_name(scene_world(), 5));
}
