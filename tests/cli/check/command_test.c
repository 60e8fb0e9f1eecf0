#include "core/schema/field.h"
#include "tests/cli/check/site.h"
#include "tests/support/process.h"

#include <stdlib.h>
#include <string.h>

TestSuite(command, .init = site_open, .fini = site_close);

static void expect_output(const char *text) {
    cr_expect_not_null(strstr(site_output, text), "no \"%s\" in\n%s", text, site_output);
}

Test(command, finds_the_playground_clean) {
    cr_expect_eq(site_run("playground", "--moves 80000"), SB_CHECK_CLEAN, "%s", site_output);
    expect_output("broken in 0 of 80000 moves\n\nClean");
    cr_expect_null(strchr(site_output, '\r'), "a pipe gets no progress bar");
}

Test(command, reports_the_same_on_any_number_of_threads) {
    site_yard_around((area){1, 4, 1, 4});
    site_shaft("well", (area){1, 2.5, 1, 4}, 3);
    cr_assert_eq(site_run(site_path, "--json --moves 1000 --threads 1"), SB_CHECK_FINDINGS);
    json_t *alone = json_incref(site_json(""));
    site_run(site_path, "--json --moves 1000 --threads 7");
    cr_expect(json_equal(alone, site_json("")));
    json_decref(alone);
}

Test(command, uses_the_kernel_given) {
    site_yard();
    site_expect("--kernel scalar", 0, 0);
    cr_expect_str_eq(json_string_value(site_json("kernel")), "scalar");
}

Test(command, speaks_the_levels_own_coordinates) {
    const area well = {1, 4, -4, -1};
    site_is_z_up_in_cm = true;
    site_yard_around(well);
    site_shaft("well", well, 3);
    site_expect("--up z --unit cm --start 300,-300,50", 0, 1);
    site_expect("--up z --unit cm", 0, 1);
    cr_expect_float_eq(json_number_value(site_json("pits.0.position.0")), -250, 150);
    cr_expect_float_eq(json_number_value(site_json("pits.0.position.1")), 250, 150);
    cr_expect_float_eq(json_number_value(site_json("pits.0.position.2")), -300, 1);
    cr_expect_float_eq(json_number_value(site_json("survey.played_area")), 144, 20);
    cr_expect_eq(site_run(site_path, "--up z --unit cm --skip pits --moves 20000"), SB_CHECK_CLEAN,
                 "%s", site_output);
}

Test(command, skips_parts) {
    site_floor("island", yard, 0);
    cr_expect_eq(site_run(site_path, "--json --moves 100 --skip falls"), SB_CHECK_CLEAN);
    cr_expect(json_is_null(site_json("falls")) && json_is_array(site_json("pits")));
}

Test(command, does_not_call_a_partial_survey_clean) {
    site_yard();
    cr_expect_eq(site_run(site_path, "--moves 1 --start 0,0,0 --max-spots 5"), SB_CHECK_INCOMPLETE);
    expect_output("see --max-spots");
}

Test(command, keeps_names_as_text) {
    site_floor("x\x1b[2J\"caf\xe9\\", yard, 0);
    cr_expect_eq(site_run(site_path, "--skip promises"), SB_CHECK_FINDINGS);
    expect_output("x\\x1b[2J\"caf\\xe9\\");
    site_expect("", 1, 0);
    cr_expect_str_eq(json_string_value(site_json("falls.0.objects.0")), "x\\x1b[2J\"caf\\xe9\\");
}

Test(command, keeps_a_name_in_utf8_as_it_is) {
    site_floor("caf\xc3\xa9", yard, 0);
    site_expect("", 1, 0);
    cr_expect_str_eq(json_string_value(site_json("falls.0.objects.0")), "caf\xc3\xa9");
}

Test(command, escapes_the_controls_past_ascii) {
    site_floor("x\xc2\x9bJ\xc2\xb0", yard, 0);
    site_run(site_path, "--skip promises");
    expect_output("\"x\\xc2\\x9bJ\xc2\xb0\"");
}

Test(command, says_why_it_cannot_run) {
    static const struct {
        const char *flags, *message;
    } cases[] = {
        {"another.obj", "takes one level"},
        {"--moves 0", "--moves"},
        {"--width nan", "--width"},
        {"--shape cone", "--shape"},
        {"--shape capsule --height 0.5", "--height must be at least its --width"},
        {"--shape cylinder --kernel tubes",
         "shape is cylinder, which the kernel tubes cannot move"},
        {"--max-slope 90", "--max-slope"},
        {"--skip all", "falls, pits or promises"},
        {"--kernel warp", "warp"},
        {"--start 1,2", "not a position"},
        {"--start 50,0,0", "no ground below"},
        {"--off 'door*'", "\"door*\", which matches no object"},
        {"--mask default,glass", "\"glass\", which is not a layer"},
        {"--width 30", "nowhere to stand"},
    };
    site_yard();
    site_floor("lid", (area){6, -6, -6, 6}, YARD_WALL_HEIGHT);
    for (size_t i = 0; i < SB_COUNT(cases); i++) {
        cr_expect_eq(site_run(site_path, cases[i].flags), SB_CHECK_FAILED, "%s", cases[i].flags);
        expect_output(cases[i].message);
    }
    cr_expect_eq(site_run("missing.obj", ""), SB_CHECK_FAILED);
    expect_output("missing.obj");
}

Test(command, fails_when_the_report_cannot_be_written) {
    site_yard();
    cr_expect_eq(site_run(site_path, "--moves 1 1</dev/null"), SB_CHECK_FAILED);
    expect_output("cannot write");
}

#define ROW "'{\"position\": [0, 1, 0], \"delta\": [1, 0, 0], \"half_extents\": [1, 1, 1]}'"

Test(command, every_output_of_the_program_fails_on_a_full_disk) {
    static const char *const lines[] = {
        "--help",
        "--version",
        "serve --help",
        "inspect playground",
        "inspect playground --json",
        "check playground --skip falls --skip pits --moves 1 --json",
        ("explain playground " ROW)};
    for (size_t i = 0; i < SB_COUNT(lines); i++) {
        char text[512];
        snprintf(text, sizeof text, "'%s' %s 2>&1 >/dev/full", SB_PROGRAM, lines[i]);
        cr_expect_gt(sb_shell_run(text, site_output, sizeof text), 0, "%s", lines[i]);
        expect_output("No space left");
    }
}

Test(command, does_not_call_a_level_clean_when_much_of_it_was_not_reached) {
    site_yard();
    site_floor("roof", (area){-7, 7, -7, 7}, YARD_WALL_HEIGHT);
    cr_expect_eq(site_run(site_path, "--skip promises"), SB_CHECK_INCOMPLETE);
    expect_output("% of the ground was not reached");
    cr_expect_null(strstr(site_output, "Clean"));
    site_run(site_path, "--skip promises --json");
    cr_expect(json_is_false(site_json("clean")) && json_is_false(site_json("survey.complete")));
    site_expect_place("survey.unplayed.0", "roof", (area){-7, 7, -7, 7}, 1, YARD_WALL_HEIGHT);
    cr_expect_eq(site_run(site_path, "--skip promises --start 0,0,0"), SB_CHECK_CLEAN);
    expect_output("Clean as far as the starts lead.");
}

static char settings[64];

// Writes a settings file of one rule, and returns the flags with those that name it.
static const char *with_rule(const char *rule, const char *flags) {
    static char all[160];
    snprintf(settings, sizeof settings, "%s.json", site_path);
    snprintf(all, sizeof all, "%s --settings %s", flags, settings);
    FILE *file = fopen(settings, "w");
    fprintf(file, "{\"rules\": [%s]}", rule);
    fclose(file);
    return all;
}

Test(command, passes_through_what_is_off_or_outside_the_mask) {
    const char *rule = "{\"object\": \"lid_*\", \"layers\": \"glass\"}";
    site_yard_around((area){1, 4, 1, 4});
    site_shaft("well", (area){1, 4, 1, 4}, 3);
    site_floor("lid_1", (area){1, 4, 1, 4}, 0);
    site_floor("lid_2", (area){1, 4, 1, 4}, -0.1);
    site_expect("--start -3,0,-3 --off lid_1", 0, 0);
    site_expect("--start -3,0,-3 --off lid_1 --off lid_2", 0, 1);
    site_expect("--off 'lid_?' --off well", 1, 0);
    site_expect(with_rule(rule, "--start -3,0,-3 --mask default,glass"), 0, 0);
    site_expect(with_rule(rule, "--start -3,0,-3 --mask default"), 0, 1);
    remove(settings);
    cr_expect_eq(site_run(site_path, "--off 'lid*' --skip pits --moves 20000"), SB_CHECK_CLEAN,
                 "%s", site_output);
}

Test(command, finds_a_level_with_a_trigger_clean) {
    const char *flags = with_rule("{\"object\": \"zone\", \"trigger\": true}", "--moves 20000");
    site_yard();
    site_floor("zone", (area){-2, 2, -2, 2}, 1);
    cr_expect_eq(site_run(site_path, flags), SB_CHECK_CLEAN, "%s", site_output);
    remove(settings);
}

Test(command, prints_a_breaching_row_with_its_filter) {
    const sb_move move = {.filter = {.ignored_layers = ~5U, .off_count = 1, .off = &(uint32_t){7}}};
    FILE *stream = fmemopen(site_output, BUFSIZ, "w");
    sb_check_report_print_row(&move, stream);
    fclose(stream);
    expect_output("\"mask\": 5, \"off\": [7]");
}
