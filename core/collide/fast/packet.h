// Triangles side by side in the lanes.
#ifndef SB_COLLIDE_FAST_PACKET_H
#define SB_COLLIDE_FAST_PACKET_H

#include "core/collide/fast/walk.h"

typedef struct lane_triangles {
    doubles corners[3][3]; ///< By corner, then axis.
    doubles tags;
} lane_triangles;

// A tag is the bits of a triangle's index, then its slot, then an axis. Read as a float64 it is a
// small positive number, so the lanes' own minimum finds the lowest index.
enum { TAG_SLOT_SHIFT = 4, TAG_INDEX_SHIFT = 32 };
#define TAG_EXPONENT ((int64_t)1 << 61)

// A triangle of a part or a pose has this bit, above any index, and its id in place of both.
#define TAG_HAS_ID ((int64_t)1 << 57)

_Static_assert((int64_t)SB_MAX_TRIANGLES *SB_BVH_WIDTH << TAG_SLOT_SHIFT <= UINT32_MAX,
               "a slot must fit its tag");

SB_INLINE int64_t tag_of_slot(const sb_bvh *tree, sb_slot slot) {
    return (int64_t)sb_bvh_index(tree, slot) << TAG_INDEX_SHIFT | slot << TAG_SLOT_SHIFT;
}

SB_INLINE uint64_t bits_of_tag(double tag) {
    uint64_t bits;
    memcpy(&bits, &tag, sizeof bits);
    return bits;
}

SB_INLINE sb_hit_id id_of_tag(double tag) {
    const uint64_t bits = bits_of_tag(tag);
    return (bits & TAG_HAS_ID ? bits % TAG_HAS_ID : (uint32_t)bits) >> TAG_SLOT_SHIFT;
}

/// Repeats the last slot to fill its packet.
SB_INLINE void pad_slots(sb_slot *slots, unsigned count) {
    for (unsigned i = 0; i + 1 < DOUBLE_LANES; i++) {
        slots[count + i] = slots[count - 1];
    }
}

SB_INLINE void load_triangles(lane_triangles *loaded, const sb_bvh *tree, const sb_slot *slots) {
    const few_words places = *(const few_words *)slots;
    // Each triangle as the first of a leaf that begins at its lane.
    const sb_leaf *leaves[DOUBLE_LANES];
    few_words indices;
    for (int lane = 0; lane < DOUBLE_LANES; lane++) {
        leaves[lane] = (const sb_leaf *)((const float *)&tree->leaves[slots[lane] / SB_BVH_WIDTH] +
                                         slots[lane] % SB_BVH_WIDTH);
        indices[lane] = leaves[lane]->triangles[0];
    }
    for (int i = 0; i < 9; i++) {
        few_floats values;
        for (int lane = 0; lane < DOUBLE_LANES; lane++) {
            values[lane] = leaves[lane]->corners[i / 3][i % 3][0];
        }
        loaded->corners[i / 3][i % 3] = widen_floats(values);
    }
    loaded->tags = (doubles)(widen_words(indices) << TAG_INDEX_SHIFT |
                             widen_words(places) << TAG_SLOT_SHIFT | TAG_EXPONENT);
}

/// A triangle that is not, or not only, in a leaf.
typedef struct face {
    sb_triangle triangle;
    sb_hit_id id;
} face;

SB_INLINE void load_faces(lane_triangles *loaded, const sb_world *world, const face *faces) {
    double_mask tags = {0};
    for (int corner = 0; corner < 3; corner++) {
        for (int axis = 0; axis < 3; axis++) {
            doubles values = {0};
            for (int lane = 0; lane < DOUBLE_LANES; lane++) {
                values[lane] = sb_component(faces[lane].triangle.corners[corner], axis);
            }
            loaded->corners[corner][axis] = values;
        }
    }
    for (int lane = 0; lane < DOUBLE_LANES; lane++) {
        const sb_hit_id id = faces[lane].id;
        tags[lane] = id < SB_ID_IN_PART ? tag_of_slot(&world->bvh, (sb_slot)id)
                                        : TAG_HAS_ID | (int64_t)id << TAG_SLOT_SHIFT;
    }
    loaded->tags = (doubles)(tags | TAG_EXPONENT);
}

SB_INLINE sb_triangle triangle_in_lane(const lane_triangles *with, unsigned lane) {
    sb_triangle triangle;
    for (int i = 0; i < 3; i++) {
        triangle.corners[i] =
            sb_vec(with->corners[i][0][lane], with->corners[i][1][lane], with->corners[i][2][lane]);
    }
    return triangle;
}

// Rounding puts a normal out by less than this share of the square of its triangle's size.
#define NORMAL_ERROR 0x1p-49

/// Triangles with all that does not depend on the body worked out.
typedef struct packet {
    lane_triangles triangles;
    doubles bounds[2][3]; ///< Low, then high.
    doubles normal[3];
    doubles normal_error;
    doubles plane_low, plane_high; ///< The two differ in a sliver, whose normal is inexact.
} packet;

/// Those of a packet's triangles that are still in question. The others must stay out of it, or an
/// answer could depend on which triangles share a packet, and so on the width of the lanes.
typedef struct culled_packet {
    double_mask lanes;
    const packet *whole;
} culled_packet;

/// Adds to a list, unless no lane is left. Returns its new length.
SB_INLINE unsigned keep_lanes(culled_packet *list, unsigned count, const packet *whole,
                              double_mask lanes) {
    list[count].lanes = lanes;
    list[count].whole = whole;
    return count + (double_bits(lanes) != 0);
}

SB_INLINE doubles dot_lanes(const doubles a[3], const doubles b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

SB_INLINE doubles dot_with(const doubles a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// The normal of a sliver is the small difference of large products.
static void refine_normals(packet *made, unsigned bits) {
    while (bits) {
        unsigned lane = take_lane(&bits);
        sb_triangle sliver = triangle_in_lane(&made->triangles, lane);
        for (int axis = 0; axis < 3; axis++) {
            made->normal[axis][lane] = sb_component(sb_triangle_normal(&sliver), axis);
        }
    }
}

/// Works out the rest of a packet whose triangles have been loaded.
SB_INLINE void prepare_packet(packet *made) {
    const doubles *a = made->triangles.corners[0];
    const doubles *b = made->triangles.corners[1];
    const doubles *c = made->triangles.corners[2];
    doubles size = all_doubles(0);
    doubles area = all_doubles(0);
    for (int x = 0; x < 3; x++) {
        int y = (x + 1) % 3;
        int z = (x + 2) % 3;
        made->bounds[0][x] = least_of(a[x], b[x], c[x]);
        made->bounds[1][x] = greatest_of(a[x], b[x], c[x]);
        made->normal[x] = (b[y] - a[y]) * (c[z] - b[z]) - (b[z] - a[z]) * (c[y] - b[y]);
        size += made->bounds[1][x] - made->bounds[0][x];
        area += abs_doubles(made->normal[x]);
    }
    made->normal_error = size * size * NORMAL_ERROR;
    unsigned slivers = double_bits(area < size * size * SB_CANCELLED);
    if (__builtin_expect(slivers != 0, 0)) {
        refine_normals(made, slivers);
    }
    doubles at_a = dot_lanes(made->normal, a);
    doubles at_b = dot_lanes(made->normal, b);
    doubles at_c = dot_lanes(made->normal, c);
    made->plane_low = least_of(at_a, at_b, at_c);
    made->plane_high = greatest_of(at_a, at_b, at_c);
}

#endif
