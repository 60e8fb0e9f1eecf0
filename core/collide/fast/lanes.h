// Vectors as wide as the target's registers: float32 for the tree, float64 for the triangles.
//
// The file that includes this defines SB_VECTOR_BYTES as 32, 16 or, for one lane, 0. It may define
// the macros below with its own instructions, where those give the same bits as the plain forms.
#ifndef SB_COLLIDE_FAST_LANES_H
#define SB_COLLIDE_FAST_LANES_H

#include <math.h>
#include <stdint.h>
#include <string.h>

enum {
    FLOAT_LANES = SB_VECTOR_BYTES ? SB_VECTOR_BYTES / 4 : 1,
    DOUBLE_LANES = SB_VECTOR_BYTES ? SB_VECTOR_BYTES / 8 : 1,
};

typedef float floats __attribute__((vector_size(4 * FLOAT_LANES)));
typedef double doubles __attribute__((vector_size(8 * DOUBLE_LANES)));

/// What a comparison gives: each lane all ones or all zeros.
typedef int32_t float_mask __attribute__((vector_size(4 * FLOAT_LANES)));
typedef int64_t double_mask __attribute__((vector_size(8 * DOUBLE_LANES)));

typedef float_mask words;

/// Four lanes, at every width.
typedef float four_floats __attribute__((vector_size(16)));
typedef int32_t four_words __attribute__((vector_size(16)));

/// Unrolls a loop that gcc would not, except where size matters more, as in WebAssembly.
#ifdef __OPTIMIZE_SIZE__
#define SB_UNROLL
#else
#define SB_UNROLL _Pragma("GCC unroll 4")
#endif

/// For the small functions that must melt into their callers for the lanes to stay in registers.
#ifndef SB_INLINE
#define SB_INLINE static inline __attribute__((always_inline))
#endif

/// With memcpy in place of this, gcc takes some loads by way of the stack.
typedef float floats_in_memory __attribute__((vector_size(4 * FLOAT_LANES), aligned(4), may_alias));

SB_INLINE floats load_floats(const void *from) {
    return *(const floats_in_memory *)from;
}

SB_INLINE void store_floats(void *to, floats values) {
    *(floats_in_memory *)to = values;
}

SB_INLINE words load_words(const uint32_t *from) {
    return (words)load_floats(from);
}

SB_INLINE void store_words(uint32_t *to, words values) {
    store_floats(to, (floats)values);
}

SB_INLINE floats all_floats(float value) {
    return value - (floats){0};
}

SB_INLINE doubles all_doubles(double value) {
    return value - (doubles){0};
}

SB_INLINE floats abs_floats(floats v) {
    return (floats)((float_mask)v & INT32_MAX);
}

SB_INLINE doubles abs_doubles(doubles v) {
    return (doubles)((double_mask)v & INT64_MAX);
}

/// `size` is not negative.
SB_INLINE doubles with_sign_of(doubles size, doubles sign) {
    return (doubles)((double_mask)size | ((double_mask)sign & INT64_MIN));
}

SB_INLINE floats floats_with_sign_of(floats size, floats sign) {
    return (floats)((words)size | ((words)sign & INT32_MIN));
}

/// As many narrow values as there are float64 lanes.
typedef float few_floats __attribute__((vector_size(4 * DOUBLE_LANES)));
typedef uint32_t few_words __attribute__((vector_size(4 * DOUBLE_LANES), aligned(4), may_alias));

#ifndef widen_floats
#define widen_floats(values) __builtin_convertvector(values, doubles)
#define widen_words(values) __builtin_convertvector(values, double_mask)
#endif

/// `v`, or zero outside the mask.
SB_INLINE doubles only_in(double_mask mask, doubles v) {
    return (doubles)(mask & (double_mask)v);
}

/// `v`, negated where `sign` is negative.
SB_INLINE doubles flip_by(doubles v, doubles sign) {
    return (doubles)((double_mask)v ^ ((double_mask)sign & INT64_MIN));
}

#ifndef choose_doubles
SB_INLINE doubles choose_doubles(double_mask mask, doubles yes, doubles no) {
    return (doubles)((mask & (double_mask)yes) | (~mask & (double_mask)no));
}

/// `sign` is not zero.
#define choose_by_sign(sign, negative, positive) choose_doubles((sign) < 0, negative, positive)
#endif

SB_INLINE floats choose_floats(float_mask mask, floats yes, floats no) {
    return (floats)((mask & (float_mask)yes) | (~mask & (float_mask)no));
}

// Minimum and maximum are compare-and-select, as on x86: the second value wins a tie.
#ifndef min_floats
#define min_floats(a, b) choose_floats((a) < (b), a, b)
#define max_floats(a, b) choose_floats((a) > (b), a, b)
#define min_doubles(a, b) choose_doubles((a) < (b), a, b)
#define max_doubles(a, b) choose_doubles((a) > (b), a, b)
#endif

// A bit for each lane of a mask.
#ifndef float_bits
SB_INLINE unsigned float_bits(float_mask mask) {
    unsigned bits = 0;
    for (int lane = 0; lane < FLOAT_LANES; lane++) {
        bits |= (unsigned)mask[lane] & 1U << lane;
    }
    return bits;
}

SB_INLINE unsigned double_bits(double_mask mask) {
    unsigned bits = 0;
    for (int lane = 0; lane < DOUBLE_LANES; lane++) {
        bits |= (unsigned)mask[lane] & 1U << lane;
    }
    return bits;
}
#endif

SB_INLINE floats lesser_floats(floats a, floats b) {
    return min_floats(a, b);
}

SB_INLINE floats greater_floats(floats a, floats b) {
    return max_floats(a, b);
}

SB_INLINE doubles least_of(doubles a, doubles b, doubles c) {
    doubles first = min_doubles(a, b);
    return min_doubles(first, c);
}

SB_INLINE doubles greatest_of(doubles a, doubles b, doubles c) {
    doubles first = max_doubles(a, b);
    return max_doubles(first, c);
}

SB_INLINE doubles sqrt_doubles(doubles v) {
    for (int lane = 0; lane < DOUBLE_LANES; lane++) {
        v[lane] = sqrt(v[lane]);
    }
    return v;
}

#ifndef least_in_all
/// The least of the lanes, in all of them.
SB_INLINE doubles least_in_all(doubles values) {
    double least = values[0];
    for (int lane = 1; lane < DOUBLE_LANES; lane++) {
        least = least < values[lane] ? least : values[lane];
    }
    return all_doubles(least);
}
#endif

/// Removes the lowest bit that is set, and returns its place.
SB_INLINE unsigned take_lane(unsigned *bits) {
    unsigned lane = (unsigned)__builtin_ctz(*bits);
    *bits &= *bits - 1;
    return lane;
}

#ifndef append_lanes
/// Writes those of the eight values whose bit is set, plus `base`, to the end of a list, and
/// returns the new end. It may write all eight, since a loop over the bits would be mispredicted.
SB_INLINE uint32_t *append_lanes(uint32_t *end, unsigned bits, const uint32_t values[8],
                                 uint32_t base) {
#pragma GCC unroll 8
    for (int lane = 0; lane < 8; lane++) {
        *end = values[lane] + base;
        end += bits >> lane & 1;
    }
    return end;
}
#endif

/// A bit for each of the eight values whose highest is set.
SB_INLINE unsigned high_bits(const uint32_t values[8]) {
    unsigned bits = 0;
    for (int first = 0; first < 8; first += FLOAT_LANES) {
        bits |= float_bits((float_mask)load_floats(&values[first]) < 0) << first;
    }
    return bits;
}

#endif
