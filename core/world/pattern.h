// The shell's patterns, byte by byte, as `fnmatch` has them in the C locale. Rules and `off` share
// this matcher, since not every C library has one, and none bounds its time.
#ifndef SB_WORLD_PATTERN_H
#define SB_WORLD_PATTERN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sb_pattern {
    const char *at, *end;
} sb_pattern;

/// The number of plain bytes that it begins with, as every name that it matches does.
size_t sb_pattern_prefix(sb_pattern pattern);

/// Tells whether the pattern matches the whole name. Each comparison with one of its bytes takes
/// one from `steps`, and once that is negative nothing matches.
bool sb_pattern_matches(sb_pattern pattern, const char *name, int64_t *steps);

#endif
