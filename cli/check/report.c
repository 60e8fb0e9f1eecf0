#include "cli/check/report.h"

#include <stdlib.h>

// Any level has ledges and tops of furniture that nobody reaches. Past this share of the ground,
// the guessed starts may have missed where the game is played.
#define MAX_UNPLAYED_SHARE 0.1

// In square metres. Smaller pieces of unreached ground are counted, and not listed.
#define MIN_LISTED_AREA 4

static sb_status run_crowd(sb_check_report *report, sb_thread_pool *pool, sb_error *error) {
    sb_oracle *oracle = sb_must_have(sb_oracle_create(report->subject->world));
    sb_status status = sb_check_promises(report->subject, oracle, pool, &report->promises, error);
    sb_oracle_destroy(oracle);
    return status;
}

static void add_place(sb_check_places *places, const sb_regions *regions, const sb_region *region) {
    const uint32_t *spots = regions->members + region->first;
    sb_places_add(places, regions->graph, spots, region->count, NULL)->area = region->area;
}

static void describe_ground(sb_check_report *report, const sb_regions *regions) {
    for (const sb_region *region = regions->list; region < regions->list + regions->count;
         region++) {
        if (region->is_start) {
            add_place(&report->starts, regions, region);
        }
        if (region->is_played) {
            report->played_area += region->area;
        } else if (!region->is_in_solid) {
            report->unplayed_area += region->area;
            if (region->area >= MIN_LISTED_AREA) {
                add_place(&report->unplayed, regions, region);
            }
        }
    }
    sb_places_sort(&report->starts);
    sb_places_sort(&report->unplayed);
}

static void read_graph(sb_check_report *report, const sb_graph *graph, sb_thread_pool *pool) {
    const bool *skips = report->subject->options->skips;
    sb_regions regions = sb_regions_find(graph);
    sb_mark_played(&regions, pool->scratches[0]);
    report->is_explored = true;
    report->is_cut_short = graph->explored < graph->count;
    describe_ground(report, &regions);
    if (!skips[SB_CHECK_PART_FALLS]) {
        report->falls = sb_find_falls(&regions);
    }
    if (!skips[SB_CHECK_PART_PITS]) {
        report->pits = sb_find_pits(&regions, pool);
    }
    report->spawns = sb_find_spawns(&regions, pool->scratches[0]);
    sb_regions_free(&regions);
}

static sb_status explore_level(sb_check_report *report, sb_thread_pool *pool, sb_error *error) {
    sb_graph graph;
    sb_status status = sb_graph_explore(report->subject, pool, &graph, error);
    if (status == SB_OK) {
        read_graph(report, &graph, pool);
    }
    sb_graph_free(&graph);
    return status;
}

sb_status sb_check_report_make(const sb_subject *subject, sb_check_report *report,
                               sb_error *error) {
    const bool *skips = subject->options->skips;
    *report = (sb_check_report){.subject = subject};
    sb_thread_pool pool = sb_thread_pool_create(subject->options->threads);
    sb_status status = SB_OK;
    if (!skips[SB_CHECK_PART_FALLS] || !skips[SB_CHECK_PART_PITS] || subject->options->spawns) {
        status = explore_level(report, &pool, error);
    }
    if (status == SB_OK && !skips[SB_CHECK_PART_PROMISES]) {
        status = run_crowd(report, &pool, error);
    }
    sb_thread_pool_destroy(&pool);
    return status;
}

void sb_check_report_free(sb_check_report *report) {
    free(report->starts.list);
    free(report->unplayed.list);
    free(report->falls.list);
    free(report->pits.list);
    free(report->spawns.list);
}

double sb_check_report_unplayed_share(const sb_check_report *report) {
    return report->is_explored
               ? report->unplayed_area / (report->played_area + report->unplayed_area)
               : 0;
}

bool sb_check_report_is_complete(const sb_check_report *report) {
    return !report->is_cut_short && sb_check_report_unplayed_share(report) <= MAX_UNPLAYED_SHARE;
}

int sb_check_report_status(const sb_check_report *report) {
    if (report->promises.breaches || report->falls.count || report->pits.count) {
        return SB_CHECK_FINDINGS;
    }
    return sb_check_report_is_complete(report) ? SB_CHECK_CLEAN : SB_CHECK_INCOMPLETE;
}
