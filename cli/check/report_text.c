#include "cli/check/report.h"
#include "protocol/text.h"

#include <inttypes.h>

// The places that are listed of each kind. More would scroll the worst ones away.
#define MAX_LISTED_PLACES 20

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

// Rounds to two decimals, and never as -0.00.
static double rounded(double value) {
    return round(value * 100) / 100 + 0.0;
}

// A point is printed in the form that --start takes.
static void print_point(const char *label, sb_vec3 point, FILE *stream) {
    fprintf(stream, "%s%.2f,%.2f,%.2f", label, rounded(point.x), rounded(point.y),
            rounded(point.z));
}

static void print_place(const sb_check_place *place, FILE *stream) {
    print_point("at ", place->position, stream);
    for (size_t i = 0; i < place->object_count; i++) {
        fputs(i ? ", \"" : " on \"", stream);
        fputs(sb_text_printable(sb_text_of(place->objects[i])).text, stream);
        fputc('"', stream);
    }
    if (place->object_count == 0) {
        fprintf(stream, " on triangle %" PRIu32, place->triangle);
    }
    if (sb_largest(sb_sub(place->bounds.high, place->bounds.low)) > 0) {
        print_point(" (from ", place->bounds.low, stream);
        print_point(" to ", place->bounds.high, stream);
        fputc(')', stream);
    }
    fputc('\n', stream);
}

static void print_list(const sb_check_places *places, FILE *stream) {
    for (size_t i = 0; i < places->count && i < MAX_LISTED_PLACES; i++) {
        const sb_check_place *place = &places->list[i];
        if (place->walks) {
            fprintf(stream, "  %6" PRIu64 " trip%-1s ", place->walks, plural(place->walks));
        } else {
            fprintf(stream, "  %6.0f m2    ", place->area);
        }
        print_place(place, stream);
    }
    if (places->count > MAX_LISTED_PLACES) {
        fprintf(stream, "  and %zu more, which --json lists\n", places->count - MAX_LISTED_PLACES);
    }
}

static void print_ground(const sb_check_report *report, FILE *stream) {
    fprintf(stream, "\nGround: %.0f square metres can be reached from %zu start%s%s\n",
            report->played_area, report->starts.count, plural(report->starts.count),
            report->subject->options->start_count ? "" : " (guessed; see --start)");
    print_list(&report->starts, stream);
    if (report->unplayed_area > 0) {
        fprintf(stream, "\nNot reached, and so not checked: %.0f square metres\n",
                ceil(report->unplayed_area));
        print_list(&report->unplayed, stream);
    }
    if (report->is_cut_short) {
        fputs("  The check stopped at its limit, with ground left over; see --max-spots.\n",
              stream);
    }
}

static void print_places(const char *title, const sb_check_places *places, FILE *stream) {
    if (places->count == 0) {
        fprintf(stream, "\n%s: none\n", title);
        return;
    }
    fprintf(stream, "\n%s: %zu place%s\n", title, places->count, plural(places->count));
    print_list(places, stream);
}

static void print_spawns(const sb_check_report *report, FILE *stream) {
    fprintf(stream, "\nSpawns: %zu of %zu, which --json gives exactly\n", report->spawns.count,
            report->subject->options->spawns);
    for (size_t i = 0; i < report->spawns.count && i < MAX_LISTED_PLACES; i++) {
        print_point("  ", report->spawns.list[i], stream);
        fputc('\n', stream);
    }
}

static void print_breaches(const sb_promises *promises, FILE *stream) {
    for (sb_breach breach = SB_BREACH_NONE + 1; breach < SB_BREACH_COUNT; breach++) {
        if (promises->counts[breach]) {
            fprintf(stream, "  %6" PRIu64 " %s\n", promises->counts[breach],
                    sb_breach_text(breach));
        }
    }
    fputs("  The fault is in slidebox. Please report it, with the level and these rows:\n", stream);
    for (size_t i = 0; i < promises->row_count; i++) {
        fprintf(stream, "  %s: ", sb_breach_text(promises->rows[i].breach));
        sb_check_report_print_row(&promises->rows[i].move, stream);
    }
}

static void print_promises(const sb_promises *promises, FILE *stream) {
    fprintf(stream, "\nPromises: broken in %" PRIu64 " of %" PRIu64 " move%s\n", promises->breaches,
            promises->moves, plural(promises->moves));
    if (promises->breaches) {
        print_breaches(promises, stream);
    }
}

static void print_verdict(const sb_check_report *report, FILE *stream) {
    double unplayed_percent = 100 * sb_check_report_unplayed_share(report);
    if (sb_check_report_status(report) == SB_CHECK_FINDINGS) {
        fputs("\nNot clean.\n", stream);
    } else if (report->is_cut_short) {
        fputs("\nIncomplete: nothing was found before the limit of --max-spots.\n", stream);
    } else if (!sb_check_report_is_complete(report)) {
        fprintf(stream,
                "\nIncomplete: nothing was found, but %.0f%% of the ground was not reached.\n"
                "Give a --start for each place where players begin or are taken.\n",
                unplayed_percent);
    } else if (unplayed_percent > 0) {
        fprintf(stream, "\nClean on the %.0f%% of the ground that was reached.\n",
                floor(100 - unplayed_percent));
    } else {
        bool has_starts = report->is_explored && report->subject->options->start_count > 0;
        fputs(has_starts ? "\nClean as far as the starts lead.\n" : "\nClean.\n", stream);
    }
}

void sb_check_report_print_text(const sb_check_report *report, FILE *stream) {
    const sb_world_info *info = sb_world_describe(report->subject->world);
    const sb_check_options *options = report->subject->options;
    fputs(sb_text_printable(sb_text_of(report->subject->name)).text, stream);
    fprintf(stream, ": %zu triangle%s, hash %s, kernel %s, movement version %d, seed %zu\n",
            info->triangles, plural(info->triangles), info->hash, info->kernel, SB_MOVEMENT_VERSION,
            options->seed);
    if (report->is_explored) {
        print_ground(report, stream);
    }
    if (options->spawns) {
        print_spawns(report, stream);
    }
    if (!options->skips[SB_CHECK_PART_FALLS]) {
        print_places("Falls out of the world", &report->falls, stream);
    }
    if (!options->skips[SB_CHECK_PART_PITS]) {
        print_places("Pits with no way out", &report->pits, stream);
        if (report->pits.count) {
            fputs("  If water, a ladder or a teleporter leads out, name its trigger with --exit.\n",
                  stream);
        }
    }
    if (!options->skips[SB_CHECK_PART_PROMISES]) {
        print_promises(&report->promises, stream);
    }
    print_verdict(report, stream);
}
