/* Microkernels on rows of int8 for AVX2; isa/portable/map_s8.h has the contracts. */
#ifndef TINE_MAP_S8_H
#define TINE_MAP_S8_H

#include "vector_add_s8.h"

/* Each vpshufb serves one sixteenth of the table, and gives 0 where the index has its top bit set. */
TINE_INLINE __m256i tine_lookup_s8_lanes(const int8_t *table, __m256i x) {
    __m256i result = _mm256_setzero_si256(), index = _mm256_xor_si256(x, _mm256_set1_epi8(INT8_MIN));
    TINE_UNROLL
    for (int first = 0; first < 256; first += 16) {
        const __m256i entries = _mm256_broadcastsi128_si256(tine_vb_load_aligned(table + first));
        result = _mm256_or_si256(
            result, _mm256_shuffle_epi8(entries, _mm256_adds_epu8(index, _mm256_set1_epi8(0x70))));
        index = _mm256_sub_epi8(index, _mm256_set1_epi8(16));
    }
    return result;
}

TINE_KERNEL void tine_lookup_s8_row(const int8_t *table, int32_t count, const int8_t *input, int8_t *output) {
    int32_t i = 0;
    for (; count - i >= 32; i += 32)
        _mm256_storeu_si256((__m256i *)(output + i),
                            tine_lookup_s8_lanes(table, _mm256_loadu_si256((const __m256i *)(input + i))));
    for (; i < count; i++) output[i] = table[input[i] + 128];
}

#endif
