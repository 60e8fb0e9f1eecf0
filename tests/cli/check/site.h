// Writes a level piece by piece, and runs the real program on it. Each test has its own.
#ifndef SB_TESTS_CLI_CHECK_SITE_H
#define SB_TESTS_CLI_CHECK_SITE_H

#include "cli/check/report.h"

#include <criterion/criterion.h>
#include <jansson.h>

typedef struct area {
    double west, east, north, south;
} area;

/// Walled, with its floor at height 0.
static const area yard = {-6, 6, -6, 6};
#define YARD_WALL_HEIGHT 4

/// Set it before building, to write the level with Z up and in centimetres.
extern bool site_is_z_up_in_cm;
/// Set it where the guessed starts leave much ground unreached, so that no findings is not clean.
extern bool site_is_partly_reached;
extern char site_path[];
/// What the last run printed, on both streams.
extern char site_output[];

void site_open(void);
void site_close(void);

void site_floor(const char *name, area at, double height);
void site_floor_around(const char *name, area at, area gap, double height);
void site_walls(area at, double bottom, double top);
/// Walls and a floor below height 0.
void site_shaft(const char *name, area at, double depth);
/// A closed box, which the site's settings file makes a trigger.
void site_trigger(const char *name, area at, double bottom, double top);
void site_yard(void);
void site_yard_around(area gap);

/// Returns the exit status.
int site_run(const char *level, const char *flags);

/// Checks the site, and expects these numbers of places and the exit status that goes with them.
void site_expect(const char *flags, size_t falls, size_t pits);

/// A member of the last run's JSON, by a path such as "falls.0.trips".
json_t *site_json(const char *path);

/// Expects all of a place to lie at a height and within an area grown by `margin`.
void site_expect_place(const char *path, const char *object, area at, double margin, double height);

#endif
