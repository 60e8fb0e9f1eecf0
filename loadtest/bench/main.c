// slidebox-bench: what moves, rays and calls cost, beside peers and targets.
#include "common/command.h"
#include "common/program.h"
#include "core/math/error.h"
#include "loadtest/bench/sections/sections.h"

#include <stdlib.h>
#include <string.h>

// A mistyped number past these would run for days or exhaust memory.
#define MAX_TICKS 1000000
#define MAX_CHARACTERS 100000
#define MAX_SEARCH_MS 3600000

typedef struct sb_bench_section {
    const char *name, *summary;
    void (*run)(sb_bench *bench);
} sb_bench_section;

/// In the order that they run, up to one without a name.
static const sb_bench_section sections[] = {
    {"moves", "a move of each shape in the core, against Bullet", sb_bench_moves},
    {"dynamics", "collide, bodies and poses, against the same rows without", sb_bench_dynamics},
    {"wire", "the server's CPU time a move, against the core's", sb_bench_wire},
    {"rays", "raycast and sight, against Embree", sb_bench_rays},
    {"workers", "one large batch on two workers, against one", sb_bench_workers},
    {"scale", "the town's build, and a town ten times the size", sb_bench_scale},
    {"zones", "terrain with placed models, and a start from a baked file", sb_bench_zones},
    {"kernels", "a move in each kernel", sb_bench_kernels},
    {"crowds", "the rough crowd, corners and stairs, and a dense mesh", sb_bench_crowds},
    {"costliest", "a search for the costliest single rows", sb_bench_costliest},
    {"round-trip", "a one-row call, against a bare echo", sb_bench_round_trip},
    {0},
};

/// Gives NULL past the last.
typedef const char *name_fn(size_t index);

static const char *section_name(size_t index) {
    return sections[index].name;
}

/// Sets the bit of a name's index, or with "all" every bit.
static sb_status choose(unsigned *set, const char *name, name_fn *name_at, sb_error *error) {
    unsigned found = 0;
    for (size_t i = 0; name_at(i); i++) {
        found |= strcmp(name, "all") == 0 || strcmp(name, name_at(i)) == 0 ? 1U << i : 0;
    }
    *set |= found;
    return found ? SB_OK : sb_fail(error, SB_BAD_REQUEST, "there is no \"%s\" here", name);
}

static sb_status choose_section(void *set, const char *name, sb_error *error) {
    return choose(set, name, section_name, error);
}

static sb_status choose_kernel(void *set, const char *name, sb_error *error) {
    return choose(set, name, sb_kernel_name, error);
}

static sb_status add_sections(void *options, const char *names, sb_error *error) {
    return sb_each_item(names, choose_section, &((sb_bench_options *)options)->sections, error);
}

static sb_status skip_sections(void *options, const char *names, sb_error *error) {
    return sb_each_item(names, choose_section, &((sb_bench_options *)options)->skipped, error);
}

static sb_status add_kernels(void *options, const char *names, sb_error *error) {
    return sb_each_item(names, choose_kernel, &((sb_bench_options *)options)->kernels, error);
}

#define OPTION(member) SB_MEMBER(sb_bench_options, member)

static const sb_flag flags[] = {
    {"only", "SECTIONS", "Runs just these, with commas between them", add_sections},
    {"skip", "SECTIONS", "Leaves these out", skip_sections},
    {"kernel", "NAMES", "Compares just these kernels; alone, it means --only kernels", add_kernels},
    {"ticks", "N", "Runs crowds for N ticks (default 300)", OPTION(workload.ticks), 1, MAX_TICKS},
    {"characters", "N", "Moves N characters (default 2000)", OPTION(workload.crowd.characters), 1,
     MAX_CHARACTERS},
    {"town", "TRIANGLES", "The size of the town (default 1000000)", OPTION(town_triangles), 1,
     SB_MAX_TRIANGLES},
    {"search-ms", "N", "Looks this long for each kind of costly row (default 3000)",
     OPTION(search_ms), 1, MAX_SEARCH_MS},
    {"no-town", NULL, "Leaves out the town and the offices", OPTION(no_town)},
    {"no-bullet", NULL, "Leaves out Bullet's character controller", OPTION(no_bullet)},
    {"no-embree", NULL, "Leaves out Embree's rays", OPTION(no_embree)},
    {"json", NULL, "Prints JSON, and the tables on standard error", OPTION(json)},
};

static void print_choices(void) {
    puts("\nSections:");
    for (const sb_bench_section *section = sections; section->name; section++) {
        printf("  %-17s %s\n", section->name, section->summary);
    }
    fputs("\nKernels on this processor: ", stdout);
    for (size_t i = 0; sb_kernel_name(i); i++) {
        printf("%s, ", sb_kernel_name(i));
    }
    puts("or all");
#ifndef SB_HAVE_BULLET
    puts("This build has no Bullet. Install libbullet-dev and g++, then build again.");
#endif
#ifndef SB_HAVE_EMBREE
    puts("This build has no Embree. Install libembree-dev, then build again.");
#endif
}

static const sb_command command = {
    .operands = "[LEVEL]...",
    .summary = "Measures slidebox on each level, and on generated offices and a hilly town",
    .details = "Levels have Y up and are in metres. It prints Markdown tables that end with the\n"
               "targets. A whole run takes minutes.\n",
    .print_more_help = print_choices,
    .flags = flags,
    .flag_count = sizeof flags / sizeof *flags,
};

/// Ends the program after the help, the version or a mistake.
static sb_bench_options parse_options(int argc, char **argv) {
    sb_bench_options options = {.town_triangles = SB_TOWN_TRIANGLES,
                                .workload = {sb_default_crowd_options(), SB_CROWD_TICKS},
                                .search_ms = 3000};
    options.levels = sb_command_parse(&command, argc, argv, &options);
    if (options.no_town && options.levels.count == 0) {
        sb_usage_error(&command, "with --no-town, name a level to measure");
    }
    if (!options.sections) {
        choose_section(&options.sections, options.kernels ? "kernels" : "all", NULL);
    }
    if (!options.kernels) {
        choose_kernel(&options.kernels, "all", NULL);
    }
    return options;
}

// All levels are loaded first, so that a mistyped name does not wait for minutes of measuring.
static void load_scenes(sb_bench *bench) {
    const sb_bench_options *options = bench->options;
    bench->scenes = sb_must_allocate(options->levels.count + 2, sizeof(sb_bench_scene));
    for (size_t i = 0; i < options->levels.count; i++) {
        bench->scenes[bench->scene_count++] = sb_bench_scene_read(options->levels.list[i]);
    }
    if (!options->no_town) {
        bench->scenes[bench->scene_count++] = sb_bench_scene_offices();
        bench->scenes[bench->scene_count++] = sb_bench_scene_town(options->town_triangles);
    }
}

int main(int argc, char **argv) {
    // A figure that cannot be trusted is worse than none, so any failure ends the program.
    sb_program = (struct sb_program){"slidebox-bench", EXIT_FAILURE};
    sb_bench_options options = parse_options(argc, argv);
    sb_bench bench = {&options};
    load_scenes(&bench);
    bench.report = sb_report_begin(&options);
    for (size_t i = 0; sections[i].name; i++) {
        if ((options.sections & ~options.skipped) >> i & 1) {
            sections[i].run(&bench);
        }
    }
    sb_report_end(&bench.report, &options);
    for (size_t i = 0; i < bench.scene_count; i++) {
        sb_bench_scene_free(&bench.scenes[i]);
    }
    free(bench.scenes);
    return sb_flush_output() ? EXIT_SUCCESS : EXIT_FAILURE;
}
