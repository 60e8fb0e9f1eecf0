#include "core/world/pattern.h"

#include <string.h>

/// What `[:name:]` stands for within brackets, as pairs of a first and a last byte.
static const struct {
    const char *name, *ranges;
} classes[] = {
    {"[:alnum:]", "09AZaz"},   {"[:alpha:]", "AZaz"},
    {"[:blank:]", "  \t\t"},   {"[:cntrl:]", "\1\37\177\177"},
    {"[:digit:]", "09"},       {"[:graph:]", "!~"},
    {"[:lower:]", "az"},       {"[:print:]", " ~"},
    {"[:punct:]", "!/:@[`{~"}, {"[:space:]", "  \t\r"},
    {"[:upper:]", "AZ"},       {"[:xdigit:]", "09AFaf"},
};

static bool is_between(char byte, char first, char last) {
    return (uint8_t)first <= (uint8_t)byte && (uint8_t)byte <= (uint8_t)last;
}

/// Passes `text` if it comes next.
static bool take(sb_pattern *rest, const char *text) {
    const char *at = rest->at;
    for (; *text; text++, at++) {
        if (at == rest->end || *at != *text) {
            return false;
        }
    }
    rest->at = at;
    return true;
}

/// A backslash makes the next byte plain. At the end there is a NUL, which no name holds.
static char take_byte(sb_pattern *rest) {
    take(rest, "\\");
    return rest->at < rest->end ? *rest->at++ : (char)0;
}

/// Passes one byte, range or class within brackets, and tells whether it holds `byte`.
static bool take_member(sb_pattern *rest, char byte) {
    for (size_t i = 0; *rest->at == '[' && i < sizeof classes / sizeof *classes; i++) {
        if (take(rest, classes[i].name)) {
            const char *range = classes[i].ranges;
            while (*range && !is_between(byte, range[0], range[1])) {
                range += 2;
            }
            return *range;
        }
    }
    const char first = take_byte(rest);
    if (rest->end - rest->at > 1 && rest->at[1] != ']' && take(rest, "-")) {
        return is_between(byte, first, take_byte(rest));
    }
    return byte == first;
}

/// Passes the part of the pattern that stands for one byte, and tells whether `byte` will do.
static bool take_element(sb_pattern *rest, char byte, int64_t *steps) {
    if (take(rest, "?")) {
        return true;
    }
    sb_pattern set = *rest;
    if (take(&set, "[")) {
        const bool is_negated = take(&set, "!") || take(&set, "^");
        bool holds = false;
        for (; set.at < set.end && *steps >= 0; --*steps) {
            holds |= take_member(&set, byte);
            if (take(&set, "]")) {
                *rest = set;
                return holds != is_negated;
            }
        }
    }
    return take_byte(rest) == byte; // A bracket that is never closed is plain too.
}

size_t sb_pattern_prefix(sb_pattern pattern) {
    const char *at = pattern.at;
    while (at < pattern.end && !strchr("*?[\\", *at)) {
        at++;
    }
    return (size_t)(at - pattern.at);
}

// On a mismatch, the last star takes one more byte. No earlier star ever needs to.
bool sb_pattern_matches(sb_pattern pattern, const char *name, int64_t *steps) {
    const char *after_star = NULL;
    const char *retry = NULL;
    while (--*steps >= 0) {
        if (take(&pattern, "*")) {
            after_star = pattern.at;
            retry = name;
        } else if (!*name) {
            return pattern.at == pattern.end;
        } else if (take_element(&pattern, *name, steps)) {
            name++;
        } else if (after_star) {
            pattern.at = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return false;
}
