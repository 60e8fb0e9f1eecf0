// The walk of a query over a height field: cell by cell where it covers few, and otherwise down the
// pyramid, sixteen children at a time and from near to far. It measures X and Z in cells.
#ifndef SB_COLLIDE_FAST_TERRAIN_H
#define SB_COLLIDE_FAST_TERRAIN_H

#include "core/collide/fast/part_query.h"
#include "core/collide/fast/path.h"
#include "core/collide/fast/ray_test.h"

// A query over no more cells than this has no use for the pyramid.
enum { MOST_SCANNED_CELLS = 4, MOST_SCANNED_CELLS_AT_REST = 16 };

typedef struct terrain_walk {
    const query_space *space;
    const sb_height_field *field;
    uint32_t first_triangle;
    uint32_t low[2], high[2]; ///< The first and the last column and row that it can meet.
    double bottom, top;       ///< The heights between which it can meet anything.
    bool falls[2];            ///< It goes towards lower columns, and lower rows.
    path way;
} terrain_walk;

static void take_cell(const terrain_walk *walk, uint32_t column, uint32_t row) {
    const query_space *space = walk->space;
    const sb_height_field *field = walk->field;
    const uint32_t number = sb_cell_number(field, column, row);
    const sb_quad cell = sb_field_cell(field, column, row);
    const sb_vec3 *at = cell.corners;
    space->query->search->scratch->work++;
    if (sb_is_hole(field, number) ||
        sb_min(sb_min(at[0].y, at[1].y), sb_min(at[2].y, at[3].y)) > walk->top ||
        sb_max(sb_max(at[0].y, at[1].y), sb_max(at[2].y, at[3].y)) < walk->bottom) {
        return;
    }
    const sb_hit_id id = SB_ID_IN_PART | (walk->first_triangle + 2 * number);
    add_face(space, sb_cell_triangle(field, &cell, false), id, true);
    add_face(space, sb_cell_triangle(field, &cell, true), id + 1, true);
    pass_on_faces(space->query);
}

SB_INLINE four_floats four_samples(const sb_height_field *field, size_t place) {
    if (field->samples) {
        const uint16_t *at = &field->samples[place];
        return __builtin_convertvector(((four_words){at[0], at[1], at[2], at[3]}), four_floats);
    }
    four_floats heights;
    memcpy(&heights, &field->heights[place], sizeof heights);
    return heights;
}

/// Makes a node of level 0. Its children past the field's edge are nonsense.
SB_INLINE void measure_cells(const sb_height_field *field, uint32_t column, uint32_t row,
                             sb_height_node *node) {
    four_floats sides[2][SB_PYRAMID_SIDE + 1];
    for (uint32_t i = 0; i <= SB_PYRAMID_SIDE; i++) {
        const size_t place = sb_sample_place(field, column, row + i);
        sides[0][i] = four_samples(field, place);
        sides[1][i] = four_samples(field, place + 1);
    }
    const float *left = (const float *)sides[0];
    const float *right = (const float *)sides[1];
    for (int first = 0; first < SB_PYRAMID_LANES; first += FLOAT_LANES) {
        const floats a = load_floats(left + first);
        const floats b = load_floats(right + first);
        const floats c = load_floats(left + first + SB_PYRAMID_SIDE);
        const floats d = load_floats(right + first + SB_PYRAMID_SIDE);
        const floats low =
            lesser_floats(lesser_floats(a, b), lesser_floats(c, d)) * (float)field->scale;
        const floats high =
            greater_floats(greater_floats(a, b), greater_floats(c, d)) * (float)field->scale;
        memcpy(&node->low[first], &low, sizeof low);
        memcpy(&node->high[first], &high, sizeof high);
    }
}

/// Which of a node's children, `size` cells wide, the query enters, and where.
SB_INLINE unsigned children_on_path(const terrain_walk *walk, const sb_height_node *node,
                                    uint32_t column, uint32_t row, float size, float limit,
                                    float *entries) {
    static const float COLUMNS[] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
    static const float ROWS[] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    unsigned bits = 0;
    for (int first = 0; first < SB_PYRAMID_LANES; first += FLOAT_LANES) {
        const floats x = (load_floats(&COLUMNS[first]) + (float)column) * size;
        const floats z = (load_floats(&ROWS[first]) + (float)row) * size;
        const lane_bounds bounds = {{x, load_floats(&node->low[first]), z},
                                    {x + size, load_floats(&node->high[first]), z + size}};
        bits |= bounds_on_path(&bounds, &walk->way, limit, &entries[first]) << first;
    }
    return bits;
}

/// Exchanges each bit of the mask with the one `distance` above it.
SB_INLINE unsigned swap_bits(unsigned bits, unsigned mask, int distance) {
    return (bits & mask) << distance | (bits >> distance & mask);
}

/// `column` and `row` are those of the node's first child, among its own level's.
static void walk_height_node(const terrain_walk *walk, int level, uint32_t column, uint32_t row) {
    const sb_height_field *field = walk->field;
    sb_height_node cells;
    const sb_height_node *node = &cells;
    if (level == 0) {
        measure_cells(field, column, row, &cells);
    } else {
        node = &field->levels[level][row / SB_PYRAMID_SIDE * sb_pyramid_width(field, level, 0) +
                                     column / SB_PYRAMID_SIDE];
    }
    float entries[SB_PYRAMID_LANES];
    float limit = limit_in(walk->space);
    unsigned bits = children_on_path(walk, node, column, row, (float)(1 << SB_PYRAMID_BITS * level),
                                     limit, entries);
    walk->space->query->search->scratch->work += 3;
    bits = walk->falls[0] ? swap_bits(swap_bits(bits, 0x5555, 1), 0x3333, 2) : bits;
    bits = walk->falls[1] ? swap_bits(swap_bits(bits, 0x0f0f, 4), 0x00ff, 8) : bits;
    while (bits) {
        const unsigned lane = take_lane(&bits) ^ (walk->falls[0] * 3U | walk->falls[1] * 12U);
        const uint32_t i = column + lane % SB_PYRAMID_SIDE;
        const uint32_t j = row + lane / SB_PYRAMID_SIDE;
        if (entries[lane] > limit) {
            continue;
        }
        if (level > 0) {
            walk_height_node(walk, level - 1, i * SB_PYRAMID_SIDE, j * SB_PYRAMID_SIDE);
        } else if (i < field->cells[0] && j < field->cells[1]) {
            take_cell(walk, i, j);
        }
        limit = limit_in(walk->space);
    }
}

/// Begins at the lowest level at which the query covers no more than two nodes each way.
static void walk_pyramid(terrain_walk *walk, sb_box box, sb_vec3 motion) {
    const sb_height_field *field = walk->field;
    box.half.y += (field->tallest + fabs(field->base) * 0x1p-28) * 2 * FLOAT_PADDING;
    set_path(&walk->way, &box, motion);
    walk->falls[0] = motion.x < 0;
    walk->falls[1] = motion.z < 0;
    int level = 0;
    int shift = SB_PYRAMID_BITS;
    while ((walk->high[0] >> shift) - (walk->low[0] >> shift) > 1 ||
           (walk->high[1] >> shift) - (walk->low[1] >> shift) > 1) {
        level++;
        shift += SB_PYRAMID_BITS;
    }
    const uint32_t low[] = {walk->low[0] >> shift, walk->low[1] >> shift};
    const uint32_t high[] = {walk->high[0] >> shift, walk->high[1] >> shift};
    for (uint32_t j = 0; j <= high[1] - low[1]; j++) {
        for (uint32_t i = 0; i <= high[0] - low[0] && limit_in(walk->space) >= 0; i++) {
            walk_height_node(walk, level,
                             (walk->falls[0] ? high[0] - i : low[0] + i) * SB_PYRAMID_SIDE,
                             (walk->falls[1] ? high[1] - j : low[1] + j) * SB_PYRAMID_SIDE);
        }
    }
}

static void walk_terrain(const query_space *space, const sb_part_source *source) {
    const sb_height_field *field = source->field;
    const sb_vec3 corner = {field->corner[0], field->base, field->corner[1]};
    const sb_vec3 factors = {field->per_step[0], 1, field->per_step[1]};
    const sb_vec3 half = sb_add(sb_field_axes(field, space->box.half), sb_splat(field->quantum));
    const sb_box box = {
        sb_multiply(sb_sub(sb_field_axes(field, space->box.centre), corner), factors),
        sb_multiply(half, factors)};
    const sb_vec3 motion = sb_multiply(sb_field_axes(field, space->motion), factors);
    const sb_bounds swept = sb_swept_bounds(box, sb_scale(motion, limit_in(space)));
    terrain_walk walk;
    walk.space = space;
    walk.field = field;
    walk.bottom = field->base + swept.low.y;
    walk.top = field->base + swept.high.y;
    walk.first_triangle = source->first_triangle;
    for (int way = 0; way < 2; way++) {
        const double low = sb_component(swept.low, 2 * way);
        const double high = sb_component(swept.high, 2 * way);
        if (high < 0 || low > field->cells[way]) {
            return;
        }
        walk.low[way] = (uint32_t)sb_clamp(low, 0, field->cells[way] - 1);
        walk.high[way] = (uint32_t)sb_min(high, field->cells[way] - 1);
    }
    if ((uint64_t)(walk.high[0] - walk.low[0] + 1) * (walk.high[1] - walk.low[1] + 1) >
        (space->query->moves ? MOST_SCANNED_CELLS : MOST_SCANNED_CELLS_AT_REST)) {
        walk_pyramid(&walk, box, motion);
        return;
    }
    for (uint32_t row = walk.low[1]; row <= walk.high[1]; row++) {
        for (uint32_t column = walk.low[0]; column <= walk.high[0]; column++) {
            take_cell(&walk, column, row);
        }
    }
}

#endif
