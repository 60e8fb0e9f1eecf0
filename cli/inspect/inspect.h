// The parts of `inspect`, which docs/levels.md describes.
#ifndef SB_CLI_INSPECT_INSPECT_H
#define SB_CLI_INSPECT_INSPECT_H

#include "verify/crowd/triangles.h"

#include <jansson.h>
#include <slidebox_level.h>

// geometry.c: what a level's triangles say about it, apart from their names

/// The cosine of the default `max_slope`, 50 degrees.
#define SB_WALKABLE_COSINE 0.6427876096865394

/// Lengths are in the world's units.
typedef struct sb_geometry {
    const sb_world *world;
    sb_mesh mesh;
    sb_triangle_sample sample; ///< What the figures below are taken from.
    double walkable_area;
    double facing;       ///< 1 or -1: turns a triangle's normal outward, as most floors are wound.
    double flat_area[3]; ///< Of the triangles that are square to each axis.
    double median_edge;
    sb_bounds detail; ///< Holds all but a vast ground plane or sky.
} sb_geometry;

sb_geometry sb_geometry_measure(const sb_world *world, sb_mesh mesh);

/// Each writes a warning and returns true, if the level looks wrong in that way.
bool sb_geometry_has_odd_size(const sb_geometry *geometry, sb_error *warning);
bool sb_geometry_lies_on_its_side(const sb_geometry *geometry, sb_error *warning);

// plan.c: a picture of the level from above

/// What the picture shows, in the world's axes and units.
typedef struct sb_floor_plan {
    const char *path;
    double cut;                      ///< Nothing higher is drawn.
    sb_axis across, down;            ///< The axes along its rows and its columns.
    double left, right, top, bottom; ///< The coordinates of its edges.
    double grid;                     ///< From one line to the next. Lines pass through the origin.
    int width, height;               ///< In pixels.
} sb_floor_plan;

/// Writes a PNG, given the plan's path and cut, and fills in the rest.
sb_status sb_floor_plan_draw(const sb_geometry *geometry, sb_floor_plan *plan, sb_error *error);

// report.c and text.c: the report is made as JSON, and the text is printed from that

/// `plan` may be NULL. Returns NULL when out of memory.
json_t *sb_inspect_report(const char *name, const sb_level *level, const sb_geometry *geometry,
                          const sb_floor_plan *plan);

/// Long lists are cut short, unless `all` is set.
void sb_inspect_print(const json_t *report, bool all);

#endif
