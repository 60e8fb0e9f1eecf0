// Runs the real program. What it did is checked, and never how fast.
#include "tests/support/process.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <slidebox.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SMALL "--town 2000 --characters 30 --ticks 60 "

static char output[65536];
static json_t *tables;

static void free_tables(void) {
    json_decref(tables);
}

TestSuite(bench, .fini = free_tables);

static int run_with(const char *arguments, const char *redirection) {
    char command[1024];
    snprintf(command, sizeof command, "'%s' %s %s", SB_BENCH, arguments, redirection);
    return sb_shell_run(command, output, sizeof output);
}

static int run(const char *arguments) {
    return run_with(arguments, "2>&1");
}

static void measure(const char *arguments) {
    cr_assert_eq(run_with(arguments, "--json 2>/dev/null"), 0, "failed: %s", arguments);
    tables = json_loads(output, 0, NULL);
    cr_assert_not_null(tables, "%s", output);
}

static json_t *rows_of(const char *table) {
    return json_object_get(json_object_get(tables, table), "rows");
}

static double figure(const char *table, size_t row, const char *key) {
    json_t *value = json_object_get(json_array_get(rows_of(table), row), key);
    cr_assert(json_is_number(value), "no %s[%zu].%s in\n%s", table, row, key, output);
    return json_number_value(value);
}

static const char *verdict(const char *key) {
    size_t index;
    json_t *row;
    json_array_foreach(rows_of("targets"), index, row) {
        if (strcmp(json_string_value(json_object_get(row, "key")), key) == 0) {
            return json_string_value(json_object_get(row, "verdict"));
        }
    }
    return "no such target";
}

static void skip_if_help_says(const char *words) {
    cr_assert_eq(run("--help"), 0);
    if (strstr(output, words)) {
        cr_skip_test("this build %s", words);
    }
}

Test(bench, has_bullet_do_the_same_job) {
    skip_if_help_says("has no Bullet");
    measure("--only moves --town 20000 --characters 100");
    // Bullet snaps down the drop that each character starts with, so it is grounded a little more.
    for (size_t level = 0; level < 2; level++) {
        cr_expect_float_eq(figure("jobs", level, "grounded_percent"),
                           figure("jobs", level, "bullet_grounded_percent"), 10);
        cr_expect_float_eq(figure("jobs", level, "speed"), figure("jobs", level, "bullet_speed"),
                           0.5);
    }
    double ratio = figure("moves", 2, "bullet_us") / figure("moves", 2, "core_us");
    cr_expect_float_eq(figure("targets", 0, "figure"), ratio, ratio / 1000);
}

Test(bench, has_a_third_of_the_moves_in_the_offices_touch_a_wall) {
    measure("--only moves --town 1000 --characters 200 --no-bullet");
    cr_expect_float_eq(figure("jobs", 0, "wall_percent"), 33, 7);
}

Test(bench, moves_each_round_shape_beside_the_box) {
    measure(SMALL "--only moves --no-bullet");
    cr_expect_neq(figure("jobs", 1, "capsule_speed"), figure("jobs", 1, "speed"));
    cr_expect_float_eq(figure("jobs", 1, "capsule_speed"), figure("jobs", 1, "speed"), 0.5);
    cr_expect_str_eq(verdict("capsule_over_box"),
                     figure("moves", 2, "capsule_over_box") <= 2 ? "met" : "missed");
}

Test(bench, has_crowds_touch_and_ride) {
    measure(SMALL "--only dynamics --characters 120");
    cr_expect_float_eq(figure("dynamics", 0, "percent"), 33, 20);
    cr_expect_float_eq(figure("dynamics", 1, "percent"), 33, 10);
    cr_expect_gt(figure("dynamics", 3, "percent"), 0);
    cr_expect_str_eq(verdict("collide"), figure("dynamics", 0, "ratio") <= 1.8 ? "met" : "missed");
}

Test(bench, has_embree_find_the_same_hits) {
    skip_if_help_says("has no Embree");
    measure(SMALL "--only rays");
    cr_expect_gt(figure("rays", 0, "same_percent"), 99.5);
    cr_expect_float_eq(figure("rays", 1, "hit_percent"), 50, 30);
}

Test(bench, judges_each_target_by_its_side_of_the_bound) {
    measure(SMALL "--only moves,workers,scale --no-bullet");
    cr_expect_str_eq(verdict("bullet"), "not measured");
    cr_expect_str_eq(verdict("workers"), figure("workers", 0, "ratio") >= 1.7 ? "met" : "missed");
    cr_expect_str_eq(verdict("scale"), figure("scale", 1, "ratio") <= 1.3 ? "met" : "missed");
    cr_expect_str_eq(verdict("build_mb"), "met", "a small town is well under 60 MB");
    cr_expect_float_eq(figure("scale", 1, "triangles") / figure("scale", 0, "triangles"), 10, 2);
}

// The program itself fails if the server's results differ from the core's.
Test(bench, runs_a_server_of_its_own_and_leaves_nothing_behind) {
    char folder[] = "/tmp/slidebox-test-XXXXXX";
    cr_assert_not_null(mkdtemp(folder));
    setenv("TMPDIR", folder, 1);
    setenv("SLIDEBOX_TOKEN", "for another server", 1);
    measure(SMALL "--only wire,round-trip");
    cr_expect_gt(figure("wire", 0, "columns") * figure("wire", 0, "maps"), 0);
    cr_expect_gt(figure("wire", 0, "rooms") * figure("wire", 0, "rooms_apart"), 0);
    cr_expect_leq(figure("round_trip", 1, "call_p50_us"), figure("round_trip", 1, "call_p99_us"));
    cr_expect_eq(rmdir(folder), 0);
}

Test(bench, measures_zones_and_starts_from_baked_files) {
    measure(SMALL "--only zones");
    cr_expect_gt(figure("zone_twins", 0, "move_ratio") * figure("zone_twins", 1, "ray_ratio"), 0);
    cr_expect_eq(figure("zone_sizes", 1, "placements"),
                 100 * figure("zone_sizes", 0, "placements"));
    cr_expect_lt(figure("starts", 0, "file_mb"), 1e-6 * figure("starts", 0, "triangles"));
    cr_expect_geq(figure("starts", 1, "peak_ratio"), 1);
}

Test(bench, compares_the_kernels_that_are_named) {
    measure(SMALL "--kernel scalar,tubes");
    cr_expect_gt(figure("kernels", 0, "scalar") * figure("kernels", 0, "tubes"), 0);
    cr_expect_eq(json_object_size(json_array_get(rows_of("kernels"), 0)), 3);
    cr_expect_null(rows_of("moves"));
}

Test(bench, presses_a_crowd_into_corners_and_stairs) {
    measure("--only crowds --town 2000 --characters 30");
    cr_expect_gt(figure("crowds", 2, "wall_percent"), 70);
    cr_expect_gt(figure("crowds", 2, "stepped_percent"), 1);
    cr_expect_gt(figure("crowds", 2, "grounded_percent"), 80);
}

Test(bench, makes_rows_of_every_kind_that_the_limits_allow) {
    measure(SMALL "--only costliest --search-ms 1");
    cr_assert_gt(json_array_size(rows_of("costliest")), 5);
    for (size_t i = 0; i < json_array_size(rows_of("costliest")); i++) {
        cr_expect_gt(figure("costliest", i, "ms"), 0, "kind %zu was always refused", i);
    }
}

Test(bench, prints_markdown_in_which_a_name_stays_text) {
    char folder[] = "/tmp/slidebox-test-XXXXXX";
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    FILE *level = fopen("a|<b>.obj", "w");
    cr_assert_not_null(level);
    fputs("v 0 0 0\nv 0 0 99\nv 99 0 0\nf 1 2 3\n", level);
    fclose(level);
    cr_expect_eq(run("--only moves --no-town --no-bullet --ticks 2 'a|<b>.obj'"), 0, "%s", output);
    cr_expect(strstr(output, "|\n| a\\|\\<b>.obj    |         1 | "), "%s", output);
    cr_expect(!strstr(output, "| Bullet"), "an empty column is left out:\n%s", output);
    unlink("a|<b>.obj");
    rmdir(folder);
}

Test(bench, publishes_a_whole_run_and_no_less) {
    skip_if_help_says("build has no");
    char folder[] = "/tmp/slidebox-test-XXXXXX";
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    cr_assert_eq(system("mkdir images && cp '" SB_SOURCE "/docs/performance.md' ."), 0);
    const char *publish = "--json 2>/dev/null | '" SB_SOURCE "/loadtest/bench/publish.py' --docs . "
                          "2>&1 && cat performance.md images/performance.svg";
    cr_expect_eq(run_with(SMALL "--only rays", publish), 1);
    cr_expect(strstr(output, "must be whole, and lacks moves"), "%s", output);
    cr_expect_eq(run_with(SMALL "--search-ms 1", publish), 0, "%s", output);
    cr_expect(strstr(output, "| town           |      2480 |") && strstr(output, ">town</text>"),
              "%s", output);
    cr_expect(!strstr(output, "dungeon.obj"), "the former rows are gone:\n%s", output);
    cr_expect_eq(system("rm -r images performance.md") + rmdir(folder), 0);
}

Test(bench, explains_a_mistake) {
    static const struct {
        const char *arguments;
        int status;
        const char *words;
    } mistakes[] = {
        {"--kernel turbo", 2, "--kernel: there is no \"turbo\""},
        {"--only rays,sums", 2, "--only: there is no \"sums\""},
        {"--ticks 0", 2, "--ticks: \"0\" is not"},
        {"--town 1e6", 2, "--town: \"1e6\" is not"},
        {"--fast", 2, "--fast"},
        {"--no-town", 2, "name a level"},
        {"gone.obj", 1, "gone.obj: cannot read"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        cr_expect_eq(run(mistakes[i].arguments), mistakes[i].status, "%s", output);
        cr_expect(strstr(output, mistakes[i].words), "%s", output);
    }
}

Test(bench, fails_on_a_full_disk) {
    const char *const flags[] = {"--help", "--version", SMALL "--skip all",
                                 SMALL "--skip all --json"};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        cr_expect_eq(run_with(flags[i], "2>&1 >/dev/full"), 1, "%s", flags[i]);
        cr_expect(strstr(output, "No space left"), "%s", output);
    }
}
