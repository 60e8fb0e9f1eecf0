// Generated levels that are made to be costly, where those of a game are only hard.
#ifndef SB_LOADTEST_BENCH_COSTLY_SCENES_H
#define SB_LOADTEST_BENCH_COSTLY_SCENES_H

#include "loadtest/bench/scene.h"

/// A crate, a floor and a heap of crossing shards of every size, with triggers among them.
sb_bench_scene sb_bench_scene_thicket(void);

/// A rough terrain with a sample every 2 cm.
sb_bench_scene sb_bench_scene_gravel(void);

#endif
