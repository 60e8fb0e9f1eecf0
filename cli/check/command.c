#include "cli/check/report.h"
#include "common/log.h"
#include "core/math/error.h"
#include "core/schema/field.h"

#include <stdlib.h>
#include <string.h>

// Any reader of JSON keeps a count exact up to here.
#define MAX_COUNT (SIZE_MAX >> 11)
// Spots are numbered in 32 bits, and each can lead to many that are not explored.
#define MAX_SPOTS 100000000
// More than any game lists, and some 100 MB of JSON.
#define MAX_SPAWNS 1000000

static sb_status add_start(void *options, const char *value, sb_error *error) {
    sb_check_options *check = options;
    if (check->start_count == SB_MAX_STARTS) {
        return sb_fail(error, SB_BAD_REQUEST, "at most %d may be given", SB_MAX_STARTS);
    }
    sb_vec3 *at = &check->starts[check->start_count++];
    int used = 0;
    sscanf(value, "%lf ,%lf ,%lf%n", &at->x, &at->y, &at->z, &used);
    return used && !value[used] && isfinite(sb_sum(*at))
               ? SB_OK
               : sb_fail(error, SB_BAD_REQUEST, "\"%s\" is not a position such as 4,0,-2.5", value);
}

static sb_status add_pattern(sb_check_patterns *to, const char *value) {
    to->list = (const char **)sb_must_grow((void *)to->list, to->count, sizeof value);
    to->list[to->count++] = value;
    return SB_OK;
}

static sb_status add_off(void *options, const char *value, sb_error *error) {
    (void)error;
    return add_pattern(&((sb_check_options *)options)->off, value);
}

static sb_status add_exit(void *options, const char *value, sb_error *error) {
    (void)error;
    return add_pattern(&((sb_check_options *)options)->exits, value);
}

static sb_status add_skip(void *options, const char *value, sb_error *error) {
    static const char *const parts[] = {[SB_CHECK_PART_PROMISES] = "promises",
                                        [SB_CHECK_PART_FALLS] = "falls",
                                        [SB_CHECK_PART_PITS] = "pits"};
    for (size_t i = 0; i < SB_COUNT(parts); i++) {
        if (strcmp(value, parts[i]) == 0) {
            ((sb_check_options *)options)->skips[i] = true;
            return SB_OK;
        }
    }
    return sb_fail(error, SB_BAD_REQUEST, "\"%s\" is not falls, pits or promises", value);
}

static sb_status set_shape(void *options, const char *value, sb_error *error) {
    for (sb_shape shape = SB_SHAPE_BOX; shape <= SB_SHAPE_ELLIPSOID; shape++) {
        if (strcmp(value, sb_shape_name(shape)) == 0) {
            ((sb_check_options *)options)->shape = shape;
            return SB_OK;
        }
    }
    return sb_fail(error, SB_BAD_REQUEST, "\"%s\" is not box, cylinder, capsule or ellipsoid",
                   value);
}

#define OPTION(member) SB_MEMBER(sb_check_options, member)

// The ranges keep every move of a test walk within the mover's limits.
static const sb_flag flags[] = {
    {"width", "M", "The character's width, in metres (default 0.6)", OPTION(width), 0.01, 100},
    {"height", "M", "Its height (default 1.8)", OPTION(height), 0.01, 100},
    {"shape", "NAME", "box, cylinder, capsule or ellipsoid (default box)", set_shape},
    {"step-height", "M", "The highest step that it walks up (default 0.45)", OPTION(step_height), 0,
     100},
    {"max-slope", "DEG", "The steepest slope that it walks up (default 50)", OPTION(max_slope), 0,
     89},
    {"jump-height", "M", "How high it jumps; 0 if it cannot (default 1.25)", OPTION(jump_height), 0,
     100},
    {"speed", "M/S", "How fast it runs, and so how far it jumps (default 5)", OPTION(speed), 0.01,
     100},
    {"start", "X,Y,Z", "Where players' feet start; may be repeated (default: a guess)", add_start},
    {"off", "PATTERN", "Objects that are switched off; may be repeated", add_off},
    {"exit", "PATTERN", "Triggers that lead out of a pit, as water does; may be repeated",
     add_exit},
    {"mask", "LAYERS", "The layers that count, with commas (default: all)", OPTION(mask)},
    {"spawns", "N", "Lists this many places to spawn that walks lead to", OPTION(spawns), 1,
     MAX_SPAWNS},
    {"pit-area", "M2", "Larger ground is never called a pit (default 100)", OPTION(pit_area), 0,
     1e9},
    {"max-spots", "N", "The most spots of ground to explore (default 1000000)", OPTION(max_spots),
     1, MAX_SPOTS},
    {"skip", "PART", "Leaves out falls, pits or promises; may be repeated", add_skip},
    {"moves", "N", "The moves of the rough crowd (default 500000)", OPTION(moves), 1, MAX_COUNT},
    {"seed", "N", "Another seed tries other moves (default 1)", OPTION(seed), 0, MAX_COUNT},
    {"kernel", "NAME", "The kernel under test (default: the fastest)", OPTION(load.kernel)},
    {"threads", "N", "The report is the same for any (default: one a core)", OPTION(threads), 1,
     SB_MAX_CHECK_THREADS},
    {"json", NULL, "Prints the report as JSON", OPTION(json)},
    SB_LEVEL_FLAGS};

static int print(const sb_check_report *report) {
    (report->subject->options->json ? sb_check_report_print_json
                                    : sb_check_report_print_text)(report, stdout);
    return sb_flush_output() ? sb_check_report_status(report) : SB_CHECK_FAILED;
}

static int check_level(const char *path, const sb_check_options *options) {
    sb_subject subject;
    sb_check_report report = {0};
    sb_error error;
    int status = SB_CHECK_FAILED;
    if (sb_subject_load(path, options, &subject, &error) != SB_OK) {
        sb_log("%s", error.message);
    } else if (sb_check_report_make(&subject, &report, &error) != SB_OK) {
        sb_log("%s: %s", subject.name, error.message);
    } else {
        status = print(&report);
    }
    sb_check_report_free(&report);
    sb_subject_free(&subject);
    return status;
}

static int check(int argc, char **argv) {
    sb_check_options options = sb_default_check_options();
    sb_operands levels = sb_command_parse(&sb_check_command, argc, argv, &options);
    if (options.shape == SB_SHAPE_CAPSULE && options.height < options.width) {
        sb_usage_error(&sb_check_command, "a capsule's --height must be at least its --width");
    }
    // With no default, an unset variable in a CI script cannot pass for a clean level.
    if (levels.count != 1) {
        sb_usage_error(&sb_check_command, "check takes one level");
    }
    int status = check_level(sb_level_operand(levels.list[0]), &options);
    free((void *)options.off.list);
    free((void *)options.exits.list);
    return status;
}

const sb_command sb_check_command = {
    .name = "check",
    .operands = "LEVEL",
    .summary = "Finds a level's holes and pits, and audits moves on it",
    .details =
        "LEVEL is a file, or \"playground\" for the built-in level. The exit status is 0 if\n"
        "it is clean, 1 on findings, 2 if the check could not run, and 3 if nothing was\n"
        "found but much of the ground was not reached.\n",
    .flags = flags,
    .flag_count = SB_COUNT(flags),
    .run = check,
};
