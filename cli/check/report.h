// Runs the parts of a check, and prints what they found.
#ifndef SB_CLI_CHECK_REPORT_H
#define SB_CLI_CHECK_REPORT_H

#include "cli/check/findings.h"
#include "verify/audit/audit.h"

// promises.c: runs the rough crowd, and audits each of its moves

/// The most breaching rows that are kept, which is enough for a bug report.
#define SB_MAX_BREACH_ROWS 5

typedef struct sb_breach_row {
    sb_breach breach;
    sb_move move;
} sb_breach_row;

typedef struct sb_promises {
    uint64_t moves, breaches;
    uint64_t counts[SB_BREACH_COUNT];
    sb_breach_row rows[SB_MAX_BREACH_ROWS]; ///< The first of each character that has one.
    size_t row_count;
} sb_promises;

sb_status sb_check_promises(const sb_subject *subject, const sb_oracle *oracle,
                            sb_thread_pool *pool, sb_promises *promises, sb_error *error);

// The report

/// The exit statuses.
enum {
    SB_CHECK_CLEAN = 0,
    SB_CHECK_FINDINGS = 1,
    SB_CHECK_FAILED = SB_EXIT_USAGE,
    SB_CHECK_INCOMPLETE = 3, ///< Nothing was found, but part of the level was not explored.
};

typedef struct sb_check_report {
    const sb_subject *subject;
    sb_promises promises;
    bool is_explored;
    bool is_cut_short;                 ///< The search reached `max_spots`.
    double played_area, unplayed_area; ///< In square metres.
    sb_check_places starts, unplayed, falls, pits;
    sb_check_spawns spawns;
} sb_check_report;

/// Either way, `sb_check_report_free` follows.
sb_status sb_check_report_make(const sb_subject *subject, sb_check_report *report, sb_error *error);
void sb_check_report_free(sb_check_report *report);

/// The share of the ground that no start leads to, from 0 to 1.
double sb_check_report_unplayed_share(const sb_check_report *report);

/// Tells whether enough of the ground was reached for the level to be called clean.
bool sb_check_report_is_complete(const sb_check_report *report);

/// The program's exit status.
int sb_check_report_status(const sb_check_report *report);

void sb_check_report_print_text(const sb_check_report *report, FILE *stream);
void sb_check_report_print_json(const sb_check_report *report, FILE *stream);

/// Prints a row of `move` as JSON on one line, with every bit of its numbers.
void sb_check_report_print_row(const sb_move *move, FILE *stream);

#endif
