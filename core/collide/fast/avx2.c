// Compiled with -mavx2, so nothing here may run until the processor is known to have it.
#include <immintrin.h>
#include <stdint.h>

#define SB_VECTOR_BYTES 32
#define min_floats _mm256_min_ps
#define max_floats _mm256_max_ps
#define min_doubles _mm256_min_pd
#define max_doubles _mm256_max_pd
#define choose_doubles(mask, yes, no) _mm256_blendv_pd(no, yes, (__m256d)(mask))
#define choose_by_sign(sign, negative, positive) _mm256_blendv_pd(positive, negative, sign)
#define widen_floats _mm256_cvtps_pd
#define widen_words(values) (double_mask) _mm256_cvtepu32_epi64((__m128i)(values))
#define float_bits(mask) (unsigned)_mm256_movemask_ps((__m256)(mask))
#define double_bits(mask) (unsigned)_mm256_movemask_pd((__m256d)(mask))
#define min_four_words(a, b) (four_words) _mm_min_epi32((__m128i)(a), (__m128i)(b))
#define max_four_words(a, b) (four_words) _mm_max_epi32((__m128i)(a), (__m128i)(b))
#define pick_four_words(values, keys)                                                              \
    (four_words) _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(                               \
        (__m256i)load_floats(values), _mm256_castsi128_si256((__m128i)(keys))))
#define append_lanes permute_lanes
#define least_in_all least_by_halves

static inline __m256d least_by_halves(__m256d values) {
    const __m256d pairs = _mm256_min_pd(values, _mm256_permute_pd(values, 5));
    return _mm256_min_pd(pairs, _mm256_permute2f128_pd(pairs, pairs, 1));
}

// For each set of lanes, their numbers in order, four bits to each.
#define PLACE(bits, lane)                                                                          \
    ((bits) >> (lane)&1 ? (lane) << 4 * __builtin_popcount((bits) % (1 << (lane))) : 0)
#define ORDER(b)                                                                                   \
    (PLACE(b, 1) | PLACE(b, 2) | PLACE(b, 3) | PLACE(b, 4) | PLACE(b, 5) | PLACE(b, 6) |           \
     PLACE(b, 7))
#define ORDERS_4(b) ORDER(b), ORDER((b) + 1), ORDER((b) + 2), ORDER((b) + 3)
#define ORDERS_16(b) ORDERS_4(b), ORDERS_4((b) + 4), ORDERS_4((b) + 8), ORDERS_4((b) + 12)
#define ORDERS_64(b) ORDERS_16(b), ORDERS_16((b) + 16), ORDERS_16((b) + 32), ORDERS_16((b) + 48)
static const int ORDERS[256] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128), ORDERS_64(192)};

static inline uint32_t *permute_lanes(uint32_t *end, unsigned bits, const uint32_t values[8],
                                      uint32_t base) {
    __m256i shifts = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
    __m256i order = _mm256_srlv_epi32(_mm256_set1_epi32(ORDERS[bits]), shifts);
    __m256i packed =
        _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i *)values), order);
    _mm256_storeu_si256((__m256i *)end, _mm256_add_epi32(packed, _mm256_set1_epi32((int)base)));
    return end + __builtin_popcount(bits);
}

#include "core/collide/fast/kernel.h"

const sb_kernel sb_kernel_avx2 = {.name = "avx2", .runs_here = sb_has_avx2, SB_FAST_KERNEL};
