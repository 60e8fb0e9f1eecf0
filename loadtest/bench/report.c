#include "loadtest/bench/report.h"

#include "common/json.h"

#include <math.h>
#include <stdlib.h>
#include <uv.h>

// In place of a row's number: the geometric mean of a column, or its worst figure.
enum { MEAN = -1, WORST = -2 };

/// Each is judged by a column of one of the tables.
static const struct target {
    const char *key, *what;
    enum { AT_LEAST, AT_MOST } side;
    double bound;
    const char *table, *column;
    long row;
} targets[] = {
    {"bullet", "A box's move in the core: times Bullet's rate", AT_LEAST, 100, "moves", "ratio",
     MEAN},
    {"bullet_worst", "The same, on the worst level", AT_LEAST, 70, "moves", "ratio", WORST},
    {"capsule", "A capsule's", AT_LEAST, 60, "moves", "capsule", MEAN},
    {"capsule_worst", "The same, on the worst level", AT_LEAST, 40, "moves", "capsule", WORST},
    {"cylinder", "A cylinder's", AT_LEAST, 30, "moves", "cylinder", MEAN},
    {"ellipsoid", "An ellipsoid's", AT_LEAST, 30, "moves", "ellipsoid", MEAN},
    {"capsule_over_box", "A capsule's move: times a box's", AT_MOST, 2, "moves", "capsule_over_box",
     MEAN},
    {"round_over_box", "The slower of the other two", AT_MOST, 4, "moves", "round_over_box", MEAN},
    {"columns", "Server CPU a move, in columns: times the core's", AT_MOST, 1.2, "wire", "columns",
     MEAN},
    {"rooms", "The same, 16 rows a call, pipelined", AT_MOST, 2, "wire", "rooms", MEAN},
    {"maps", "The same, as maps with contacts", AT_MOST, 3.5, "wire", "maps", MEAN},
    {"rays", "Random rays, in batches: times Embree's rate", AT_LEAST, 1.2, "rays", "ratio", MEAN},
    {"sight", "The same for sight", AT_LEAST, 1.2, "rays", "sight_ratio", MEAN},
    {"workers", "One large batch on two workers: times the rate on one", AT_LEAST, 1.7, "workers",
     "ratio", MEAN},
    {"scale", "A move in a town ten times the size: times the time", AT_MOST, 1.3, "scale", "ratio",
     1},
    {"build_seconds", "The town's build: seconds", AT_MOST, 1, "scale", "build_seconds", 0},
    {"build_mb", "The town's memory: MB", AT_MOST, 60, "scale", "megabytes", 0},
    {"collide", "A move with collide: times one without", AT_MOST, 1.8, "dynamics", "ratio", 0},
    {"collide_scale", "The same among 50 times the rows: times the time", AT_MOST, 1.3, "dynamics",
     "ratio", 1},
    {"poses", "A move among posed objects: times one without", AT_MOST, 1.5, "dynamics", "ratio",
     2},
    {"body_rays", "A ray among bodies: times one among none", AT_MOST, 2, "dynamics", "ratio", 3},
    {"zone_move", "A move on terrain with placements: times plain triangles'", AT_MOST, 1.2,
     "zone_twins", "move_ratio", WORST},
    {"zone_ray", "A ray, likewise", AT_MOST, 1.2, "zone_twins", "ray_ratio", WORST},
    {"zone_scale", "A move in a zone ten times as wide: times the time", AT_MOST, 1.3, "zone_sizes",
     "ratio", 1},
    {"zone_file", "That zone's baked file: MB", AT_MOST, 80, "starts", "file_mb", 0},
    {"zone_held", "The memory of its server: MB", AT_MOST, 100, "starts", "held_mb", 0},
    {"zone_start", "From that file to serving: seconds", AT_MOST, 1, "starts", "seconds", 0},
    {"load_peak", "The peak while the baked town loads: times what is then held", AT_MOST, 1.5,
     "starts", "peak_ratio", 1},
    {"costliest", "The costliest row found: ms", AT_MOST, 20, "costliest", "ms", WORST},
};

void sb_report_table(sb_report *report, sb_table *table) {
    if (!table->rows) {
        return;
    }
    sb_table_add_means(table);
    char *markdown = sb_table_markdown(table);
    fprintf(report->stream, "## %s\n\n%s\n", table->title, markdown);
    if (!sb_flush_output()) {
        exit(EXIT_FAILURE); // Minutes of measuring would be lost.
    }
    json_t *entry =
        json_pack("{ss so ss}", "title", table->title, "rows", table->rows, "markdown", markdown);
    json_object_set_new(report->tables, table->key, sb_must_have(entry));
    free(markdown);
}

static void report_setup(sb_report *report, const sb_bench_options *options) {
    sb_table table = {"setup", "Setup"};
    uv_cpu_info_t *cores = NULL;
    int count = 0;
    bool is_known = uv_cpu_info(&cores, &count) == 0 && count > 0;
    double load[3];
    uv_loadavg(load);
    SB_TABLE_ADD(&table, {"version", "slidebox", SB_WORDS, .words = SB_VERSION},
                 {"processor", "processor", SB_WORDS, .words = is_known ? cores->model : NULL},
                 {"cores", "cores", 0, is_known ? (double)count : NAN},
                 {"load", "load before", 1, load[0]},
                 {"kernel", "kernel", SB_WORDS, .words = sb_kernel_name(0)},
                 {"compiler", "compiler", SB_WORDS, .words = SB_COMPILER},
                 {"characters", "boxes", 0, (double)options->workload.crowd.characters},
                 {"ticks", "ticks", 0, (double)options->workload.ticks});
    uv_free_cpu_info(cores, count);
    sb_report_table(report, &table);
}

sb_report sb_report_begin(const sb_bench_options *options) {
    sb_report report = {options->json ? stderr : stdout, sb_must_have(json_object())};
    report_setup(&report, options);
    return report;
}

static void add_target(sb_table *table, const struct target *target, const json_t *tables) {
    const json_t *rows = json_object_get(json_object_get(tables, target->table), "rows");
    const json_t *cell = json_object_get(json_array_get(rows, (size_t)target->row), target->column);
    sb_spread spread = sb_column_spread(rows, target->column);
    bool is_floor = target->side == AT_LEAST;
    double worst = is_floor ? spread.least : spread.most;
    double of_all = target->row == WORST ? worst : spread.mean;
    double figure = target->row < 0 ? of_all : json_is_real(cell) ? json_real_value(cell) : NAN;
    bool is_met = is_floor ? figure >= target->bound : figure <= target->bound;
    char bound[32];
    snprintf(bound, sizeof bound, "at %s %g", is_floor ? "least" : "most", target->bound);
    const char *verdict = is_met ? "met" : "missed";
    SB_TABLE_ADD(
        table, {"what", "what", SB_WORDS, .words = target->what}, {"figure", "figure", 2, figure},
        {"target", "target", SB_WORDS, .words = bound},
        {"verdict", "verdict", SB_WORDS, .words = isnan(figure) ? "not measured" : verdict},
        {"worst", "worst level", 2, target->row == MEAN && spread.count > 1 ? worst : NAN},
        {"key", NULL, SB_WORDS, .words = target->key}, {"bound", NULL, 0, target->bound});
}

void sb_report_end(sb_report *report, const sb_bench_options *options) {
    sb_table table = {"targets", "Targets"};
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
        add_target(&table, &targets[i], report->tables);
    }
    sb_report_table(report, &table);
    if (options->json) {
        sb_json_print(report->tables, JSON_INDENT(2) | JSON_REAL_PRECISION(6), stdout);
    }
    json_decref(report->tables);
}
