// Test walks: what a player can do from a standstill, played out with the mover until it stands
// again.
#ifndef SB_CLI_CHECK_WALK_H
#define SB_CLI_CHECK_WALK_H

#include "cli/check/grid.h"
#include "cli/check/subject.h"

// The ground is divided into tiles, each of which is one spot of the graph. Most are one cell, as
// wide as the character. On a flat triangle with nothing on it they are as large as will fit, so
// that a ground plane kilometres wide costs only as much as its edges.

/// Two positions in one tile have no wall between them, and little more than a step.
typedef struct sb_tile {
    sb_grid_cell key;
    uint8_t doublings; ///< Of its side, from one cell.
} sb_tile;

sb_grid_cell sb_cell_underfoot(const sb_subject *subject, sb_vec3 feet);

/// The tile of a character that stands on `triangle`.
sb_tile sb_tile_at(const sb_subject *subject, sb_vec3 feet, uint32_t triangle, sb_scratch *scratch);

/// The square of the tile around the feet, at their height.
sb_box sb_tile_square(const sb_subject *subject, sb_vec3 feet, int doublings);

/// In square metres.
double sb_tile_area(const sb_subject *subject, int doublings);

// Walks

typedef enum sb_gait {
    SB_GAIT_ON_FOOT, ///< Into the next cell, and straight down if it has no floor.
    SB_GAIT_HOP,     ///< A jump that lets go after one cell, to land on something narrow.
    SB_GAIT_LEAP,    ///< A jump at full speed all the way.
    SB_GAIT_COUNT,
} sb_gait;

typedef enum sb_walk_end {
    SB_ENDS_NOWHERE, ///< It was stuck, or never came to rest.
    SB_ENDS_STANDING,
    SB_ENDS_FALLEN, ///< Out of the world.
} sb_walk_end;

typedef struct sb_test_walk {
    sb_vec3 feet;
    sb_tile tile;      ///< When standing.
    uint32_t triangle; ///< Underfoot, likewise.
    sb_walk_end ending;
    bool was_hindered; ///< By a wall or a drop, so a jump might lead somewhere else.
} sb_test_walk;

/// How far a leap goes on level ground.
double sb_leap_length(const sb_subject *subject);

/// Lets the character fall from rest.
sb_test_walk sb_walk_drop(const sb_subject *subject, sb_vec3 feet, sb_scratch *scratch);

/// `heading` is in turns. From a tile with `doublings`, the walk begins at its edge.
sb_test_walk sb_walk_try(const sb_subject *subject, sb_vec3 feet, int doublings, sb_gait gait,
                         double heading, sb_scratch *scratch);

#endif
