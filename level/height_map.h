// The files of a terrain's heights and holes, which docs/world-settings.md describes.
#ifndef SB_LEVEL_HEIGHT_MAP_H
#define SB_LEVEL_HEIGHT_MAP_H

#include "level/settings.h"

/// What a file without a header cannot say of itself. Zero is "not given".
typedef struct sb_raw_layout {
    size_t columns, bits;
    sb_choice big_endian;
} sb_raw_layout;

/// Samples, row after row. The caller frees them.
typedef struct sb_height_map {
    size_t columns, rows;
    void *samples; ///< NULL if the level has failed.
    bool is_float; ///< Floats with 1 at the top, and not uint16_t with 65,535 there.
} sb_height_map;

bool sb_is_png_name(const char *path);

/// Reads a file by its extension. One of more than `most` samples is refused before it is decoded.
sb_height_map sb_height_map_read(sb_level *level, const char *path, sb_raw_layout layout,
                                 size_t most);

/// The same for a file's bytes.
sb_height_map sb_height_map_of_png(sb_level *level, const uint8_t *bytes, size_t size, size_t most);
sb_height_map sb_height_map_of_raw(sb_level *level, const uint8_t *bytes, size_t size,
                                   sb_raw_layout layout, size_t most);

/// Puts the last row first.
void sb_height_map_flip(sb_height_map *map);

#endif
