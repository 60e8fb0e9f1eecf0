#include "core/schema/off.h"

#include "core/math/error.h"
#include "core/schema/batch.h"
#include "core/world/pattern.h"
#include "core/world/world.h"

#include <string.h>

// The matcher's steps in one unit of work.
#define STEPS_PER_WORK 4

sb_off_outcome sb_off_add_number(sb_off_list *list, uint32_t object) {
    uint32_t place = 0;
    for (uint32_t end = list->count; place < end;) {
        const uint32_t middle = place + (end - place) / 2;
        if (list->items[middle] < object) {
            place = middle + 1;
        } else {
            end = middle;
        }
    }
    list->work += SB_WORK_PER_ITEM;
    if (place < list->count && list->items[place] == object) {
        return SB_OFF_ADDED;
    }
    if (list->count >= list->capacity) {
        return SB_OFF_FULL;
    }
    memmove(&list->items[place + 1], &list->items[place], (list->count++ - place) * sizeof object);
    list->items[place] = object;
    return SB_OFF_ADDED;
}

/// The number of names that sort before the prefix, or with `past` 1, before or within it.
static uint32_t count_before(const sb_objects *objects, const char *prefix, size_t length,
                             int past) {
    uint32_t first = 0;
    for (uint32_t end = objects->count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        if (strncmp(objects->names[middle], prefix, length) < past) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

// The names are sorted, so only those that share the pattern's plain beginning are tried.
static sb_off_outcome add_matches(sb_off_list *list, const sb_objects *objects, sb_pattern pattern,
                                  uint64_t work_limit) {
    const size_t prefix = sb_pattern_prefix(pattern);
    if (pattern.at + prefix == pattern.end) {
        return SB_OFF_UNKNOWN;
    }
    const uint32_t end = count_before(objects, pattern.at, prefix, 1);
    sb_off_outcome outcome = SB_OFF_UNKNOWN;
    for (uint32_t object = count_before(objects, pattern.at, prefix, 0);
         object < end && outcome != SB_OFF_FULL && list->work <= work_limit; object++) {
        const int64_t allowed = (int64_t)(work_limit - list->work) * STEPS_PER_WORK;
        int64_t left = allowed;
        if (sb_pattern_matches((sb_pattern){pattern.at + prefix, pattern.end},
                               objects->names[object] + prefix, &left)) {
            outcome = sb_off_add_number(list, object);
        }
        list->work += 1 + (uint64_t)(allowed - left) / STEPS_PER_WORK;
    }
    return list->work > work_limit ? SB_OFF_COSTLY : outcome;
}

sb_off_outcome sb_off_add_name(sb_off_list *list, const sb_world *world, const char *name,
                               size_t length, uint64_t work_limit) {
    const uint32_t object = sb_world_find_object(world, name, length);
    if (object != SB_NO_OBJECT) {
        return sb_off_add_number(list, object);
    }
    return length == 0
               ? SB_OFF_UNKNOWN
               : add_matches(list, &world->objects, (sb_pattern){name, name + length}, work_limit);
}

const char *sb_off_reason(sb_off_outcome outcome) {
    static const char *const reasons[] = {
        [SB_OFF_ADDED] = "",
        [SB_OFF_UNKNOWN] = "which matches no object in this world",
        [SB_OFF_FULL] =
            "which takes it past its limit of objects; give so many a layer, and use mask",
        [SB_OFF_COSTLY] = "which takes too long to match; begin each pattern with plain text"};
    return reasons[outcome];
}

// NOLINTNEXTLINE(readability-non-const-parameter): the list writes to `off`.
sb_status sb_world_match_objects(const sb_world *world, const char *pattern, uint32_t *off,
                                 uint32_t capacity, uint32_t *off_count, sb_error *error) {
    sb_off_list list = {off, *off_count, capacity};
    const sb_off_outcome outcome =
        sb_off_add_name(&list, world, pattern, strlen(pattern), SB_MAX_OFF_WORK);
    *off_count = list.count;
    return outcome == SB_OFF_ADDED ? SB_OK
                                   : sb_fail(error, SB_BAD_REQUEST, "off lists \"%.95s\", %s",
                                             pattern, sb_off_reason(outcome));
}
