// A zone is a settings file that is itself a level, because it has terrains or models.
// docs/world-settings.md describes it.
#ifndef SB_LEVEL_ZONE_H
#define SB_LEVEL_ZONE_H

#include "level/settings.h"

/// Adds the terrains and the models of the file at `path`, ready for the rules.
void sb_zone_fill(sb_level *level, const char *path, const sb_outline *outline,
                  sb_settings settings);

static inline bool sb_outline_is_zone(const sb_outline *outline) {
    return json_object_get(outline->root, "terrains") || json_object_get(outline->root, "models");
}

typedef enum sb_zone_verdict { SB_ZONE_NO, SB_ZONE_YES, SB_ZONE_UNREADABLE } sb_zone_verdict;

/// Tells whether a file is a zone, and calls `visit` with the path of each file that it names.
sb_zone_verdict sb_zone_list_files(const char *path, void (*visit)(void *context, const char *path),
                                   void *context);

#endif
