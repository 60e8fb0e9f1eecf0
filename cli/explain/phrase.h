// Lengths, vectors and names as words, in the world's axes and units.
#ifndef SB_CLI_EXPLAIN_PHRASE_H
#define SB_CLI_EXPLAIN_PHRASE_H

#include "cli/explain/measure.h"

#include <slidebox.h>

typedef struct sb_phrase {
    char text[256];
} sb_phrase;

__attribute__((format(printf, 1, 2))) sb_phrase sb_say(const char *format, ...);

/// A length without its unit.
sb_phrase sb_say_number(const sb_world *world, double length);
sb_phrase sb_say_length(const sb_world *world, double length);
sb_phrase sb_say_vector(const sb_world *world, sb_vec3 vector);

/// What kind of surface has this normal, with its slope unless it is level or upright.
sb_phrase sb_say_plane(const sb_world *world, sb_vec3 normal, double max_slope);

/// Names a triangle with its object and pose, a body or a row.
sb_phrase sb_say_met(const sb_traced_move *traced, sb_met met);

#endif
