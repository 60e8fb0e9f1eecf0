// A level to measure on, and its world.
#ifndef SB_LOADTEST_BENCH_SCENE_H
#define SB_LOADTEST_BENCH_SCENE_H

#include <slidebox_level.h>

#include "verify/crowd/town.h"

typedef struct sb_bench_scene {
    const char *name;
    sb_mesh mesh;
    sb_world *world;
    double build_seconds;
    sb_level *level; ///< This or `town` owns the mesh, or else the scene does.
    sb_town *town;
} sb_bench_scene;

/// The scene is named after the file, and points into `path`.
sb_bench_scene sb_bench_scene_read(const char *path);
sb_bench_scene sb_bench_scene_town(size_t triangles);

/// Rooms, corridors, doorways, stairs and trim, in which a third of the crowd's moves touch a wall.
sb_bench_scene sb_bench_scene_offices(void);

/// Narrow, skewed stairwells, in which a crowd is nearly always against a wall or on the stairs.
sb_bench_scene sb_bench_scene_stairwells(void);

/// A walled yard of rolling ground, with a thousand triangles under each box of the crowd.
sb_bench_scene sb_bench_scene_dense(void);

/// Another world of the same mesh. `kernel` may be NULL, for the fastest.
sb_world *sb_bench_scene_build(const sb_bench_scene *scene, const char *kernel);

/// Gives a scene that has only its name and mesh the rest.
sb_bench_scene sb_bench_scene_finish(sb_bench_scene scene);

void sb_bench_scene_free(sb_bench_scene *scene);

#endif
