// Looks for the costliest row of each kind: at random on every scene, and then by small changes to
// the worst so far. What it finds is a lower bound on the true worst.
#include <math.h>

#include "core/collide/scratch.h"
#include "core/math/hash.h"
#include "core/math/vec.h"
#include "core/schema/field.h"
#include "loadtest/bench/costly/rows.h"
#include "loadtest/bench/costly/scenes.h"
#include "loadtest/bench/sections/sections.h"
#include "loadtest/bench/zone.h"

enum { WOOD_CELLS = 64, WOOD_TREES = 4000 };

#define EXTREME_CHANCE 0.5 // That a random gene is at its costly end.
#define CHANGE_CHANCE 0.3
#define MAX_CHANGE 0.2
#define TIMINGS 3

typedef struct search {
    const sb_row_kind *kind;
    sb_scratch *scratch;
    sb_random random;
    size_t tries;
    // The worst so far.
    double seconds;
    uint64_t work;
    sb_genome genes;
    sb_costly_row row;
} search;

static double draw(search *it) {
    return sb_random_between(&it->random, 0, 1);
}

// A row that is refused before any work is not one that the limits allow.
static double time_row(const search *it, sb_costly_row *row) {
    it->scratch->work = 0;
    const double start = sb_thread_seconds();
    const sb_status status = it->kind->run(row, it->scratch);
    const double seconds = sb_thread_seconds() - start;
    row->outcome = status == SB_OK ? row->outcome : "refused";
    return status == SB_OK || it->scratch->work > 0 ? seconds : 0;
}

// A row that is the costliest so far is timed again, in case a hiccup or a growing scratch slowed
// it.
static void try_genes(search *it, const sb_bench_scene *scene, sb_genome genes) {
    sb_costly_row row = sb_costly_row_make(it->kind, scene, &genes, it->scratch);
    double seconds = INFINITY;
    for (int i = 0; i < TIMINGS && seconds > it->seconds; i++) {
        seconds = fmin(seconds, time_row(it, &row));
    }
    sb_dynamics_destroy(row.dynamics);
    if (seconds > it->seconds) {
        it->seconds = seconds;
        it->work = it->scratch->work;
        it->genes = genes;
        it->row = row;
    }
    it->tries++;
}

static sb_genome random_genes(search *it, double extreme_chance) {
    sb_genome genes;
    for (size_t i = 0; i < SB_GENE_COUNT; i++) {
        genes.of[i] = i >= SB_GENE_SIZE && draw(it) < extreme_chance ? 0 : draw(it);
    }
    return genes;
}

static sb_genome changed_genes(search *it) {
    sb_genome genes = it->genes;
    for (size_t i = 0; i < SB_GENE_COUNT; i++) {
        if (draw(it) < CHANGE_CHANCE) {
            genes.of[i] = sb_clamp(genes.of[i] + MAX_CHANGE * (2 * draw(it) - 1), 0, 1);
        }
    }
    return genes;
}

static void explore(search *it, const sb_bench_scene *scene, double seconds) {
    double end = sb_thread_seconds() + seconds;
    try_genes(it, scene, random_genes(it, 1));
    while (sb_thread_seconds() < end) {
        try_genes(it, scene, random_genes(it, EXTREME_CHANCE));
    }
}

static void climb(search *it, double seconds) {
    for (double end = sb_thread_seconds() + seconds; it->row.scene && sb_thread_seconds() < end;) {
        try_genes(it, it->row.scene, changed_genes(it));
    }
}

// Writes out enough of a row to run it again.
static void spell_out(const sb_move *row, char *text, size_t size) {
    sb_vec3 at = row->position;
    sb_vec3 half = row->half_extents;
    snprintf(text, size,
             "position %.17g %.17g %.17g, half_extents %.17g %.17g %.17g, delta %.17g %.17g %.17g, "
             "step_height %.17g, max_slope %.17g, max_push %.17g",
             at.x, at.y, at.z, half.x, half.y, half.z, row->delta.x, row->delta.y, row->delta.z,
             row->step_height, row->max_slope, row->max_push);
}

static void add_worst(sb_table *table, const search *it) {
    static const char *const shapes[] = {"box", "cylinder", "capsule", "ellipsoid"};
    const sb_costly_row *row = &it->row;
    const sb_vec3 half = row->move.half_extents;
    char body[64];
    snprintf(body, sizeof body, "%s %.2g, %.2g, %.2g", shapes[row->move.shape], half.x, half.y,
             half.z);
    char company[32];
    snprintf(company, sizeof company, "%zu %s", row->bodies + row->poses,
             row->poses ? "poses" : "bodies");
    char fields[512];
    spell_out(&row->move, fields, sizeof fields);
    bool has_body = it->kind->half_from != it->kind->half_to;
    SB_TABLE_ADD(table, {"kind", "row", SB_WORDS, .words = it->kind->name},
                 {"ms", "ms", 2, 1e3 * it->seconds},
                 {"budget_percent", "% of budget", 0, 100.0 * (double)it->work / SB_WORK_BUDGET},
                 SB_LEVEL_CELL(row->scene ? row->scene->name : NULL),
                 {"body", "half extents", SB_WORDS, .words = has_body ? body : NULL},
                 {"company", "among", SB_WORDS, .words = row->bodies + row->poses ? company : NULL},
                 {"outcome", "outcome", SB_WORDS, .words = row->outcome},
                 {"off", NULL, SB_WORDS, .words = row->move.filter.off_count ? "yes" : NULL},
                 {"tries", NULL, 0, (double)it->tries},
                 {"fields", NULL, SB_WORDS, .words = fields});
}

void sb_bench_costliest(sb_bench *bench) {
    sb_table table = {"costliest", "The costliest rows found"};
    sb_bench_scene hard[] = {sb_bench_scene_stairwells(), sb_bench_scene_dense(),
                             sb_bench_scene_thicket(), sb_bench_scene_gravel()};
    sb_bench_zone wood;
    sb_bench_zone_make(&wood, "wood", WOOD_CELLS, WOOD_TREES);
    const double half_the_time = 1e-3 * (double)bench->options->search_ms / 2;
    const size_t scenes = bench->scene_count + SB_COUNT(hard) + 1;
    const double each_scene = half_the_time / (double)scenes;
    sb_scratch *scratch = sb_must_have(sb_scratch_create());
    for (const sb_row_kind *kind = sb_row_kinds; kind->name; kind++) {
        search it = {kind, scratch, {bench->options->workload.crowd.seed}};
        for (size_t i = 0; i < bench->scene_count; i++) {
            explore(&it, &bench->scenes[i], each_scene);
        }
        for (size_t i = 0; i < SB_COUNT(hard); i++) {
            explore(&it, &hard[i], each_scene);
        }
        explore(&it, &wood.scene, each_scene);
        climb(&it, half_the_time);
        add_worst(&table, &it);
    }
    sb_scratch_destroy(scratch);
    sb_report_table(&bench->report, &table);
    sb_bench_zone_free(&wood);
    for (size_t i = 0; i < SB_COUNT(hard); i++) {
        sb_bench_scene_free(&hard[i]);
    }
}
