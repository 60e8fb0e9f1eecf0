// A bitonic sorting network for eight keys, which takes no branch.
#ifndef SB_COLLIDE_FAST_SORT_H
#define SB_COLLIDE_FAST_SORT_H

#include "core/collide/fast/lanes.h"

typedef struct eight_words {
    four_words a, b;
} eight_words;

#ifndef max_four_words
#define max_four_words(a, b) ((a) ^ (((a) ^ (b)) & ((a) < (b))))
#define min_four_words(a, b) ((b) ^ (((a) ^ (b)) & ((a) < (b))))

/// Four of the eight values, by the last three bits of each key.
SB_INLINE four_words pick_four_words(const uint32_t values[8], four_words keys) {
    const int32_t *from = (const int32_t *)values;
    return (four_words){from[keys[0] & 7], from[keys[1] & 7], from[keys[2] & 7], from[keys[3] & 7]};
}
#endif

/// Puts the greater of each pair first.
SB_INLINE eight_words order_pairs(four_words a, four_words b) {
    return (eight_words){max_four_words(a, b), min_four_words(a, b)};
}

SB_INLINE eight_words interleaved(eight_words k) {
    return (eight_words){{k.a[0], k.b[0], k.a[1], k.b[1]}, {k.a[2], k.b[2], k.a[3], k.b[3]}};
}

/// Writes the keys, which are not negative, from the greatest down. The last three bits of each
/// are the lane of a value, and the values are written in the same order.
SB_INLINE void sort_lanes(const uint32_t keys[8], const uint32_t values[8], uint32_t sorted_keys[8],
                          uint32_t sorted_values[8]) {
    eight_words k;
    memcpy(&k.a, keys, sizeof k.a);
    memcpy(&k.b, keys + 4, sizeof k.b);
    k = order_pairs(k.a, k.b);
    k = order_pairs((four_words){k.a[0], k.a[2], k.b[0], k.b[2]},
                    (four_words){k.b[1], k.b[3], k.a[1], k.a[3]});
    k = order_pairs((four_words){k.a[0], k.a[1], k.b[0], k.b[1]},
                    (four_words){k.a[2], k.a[3], k.b[2], k.b[3]});
    k = interleaved(order_pairs(k.a, (four_words){k.b[3], k.b[2], k.b[1], k.b[0]}));
    k = interleaved(order_pairs(k.a, k.b));
    k = interleaved(order_pairs(k.a, k.b));
    memcpy(sorted_keys, &k.a, sizeof k.a);
    memcpy(sorted_keys + 4, &k.b, sizeof k.b);
    const four_words first = pick_four_words(values, k.a);
    const four_words last = pick_four_words(values, k.b);
    memcpy(sorted_values, &first, sizeof first);
    memcpy(sorted_values + 4, &last, sizeof last);
}

#endif
