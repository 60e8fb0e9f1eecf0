#include "loadtest/bench/scene.h"

#include <stdlib.h>
#include <string.h>

#include "common/program.h"

sb_world *sb_bench_scene_build(const sb_bench_scene *scene, const char *kernel) {
    sb_world_options options = sb_default_world_options();
    options.kernel = kernel;
    sb_world *world = NULL;
    sb_error error;
    if (sb_world_create(&scene->mesh, &options, &world, &error) != SB_OK) {
        sb_exit_with_error("%s: %s", scene->name, error.message);
    }
    return world;
}

sb_bench_scene sb_bench_scene_finish(sb_bench_scene scene) {
    double start = sb_thread_seconds();
    scene.world = sb_bench_scene_build(&scene, NULL);
    scene.build_seconds = sb_thread_seconds() - start;
    return scene;
}

sb_bench_scene sb_bench_scene_read(const char *path) {
    const char *slash = strrchr(path, '/');
    sb_bench_scene scene = {.name = slash ? slash + 1 : path};
    sb_error error;
    sb_exit_unless_ok(sb_level_read(path, &scene.level, &error), &error);
    scene.mesh = sb_level_mesh(scene.level);
    return sb_bench_scene_finish(scene);
}

sb_bench_scene sb_bench_scene_town(size_t triangles) {
    sb_bench_scene scene = {.name = "town"};
    sb_error error;
    sb_exit_unless_ok(sb_town_create(triangles, &scene.town, &error), &error);
    scene.mesh = sb_town_mesh(scene.town);
    return sb_bench_scene_finish(scene);
}

void sb_bench_scene_free(sb_bench_scene *scene) {
    if (!scene->level && !scene->town) {
        free((void *)scene->mesh.vertices);
        free((void *)scene->mesh.indices);
    }
    sb_world_destroy(scene->world);
    sb_level_destroy(scene->level);
    sb_town_destroy(scene->town);
}
