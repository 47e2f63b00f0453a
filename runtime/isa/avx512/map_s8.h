/* Microkernels on rows of int8 for AVX-512; isa/portable/map_s8.h has the contracts. */
#ifndef TINE_MAP_S8_H
#define TINE_MAP_S8_H

#include "add_s8.h"

TINE_KERNEL void tine_add_s8_row(const tine_add_s8 *add, int32_t count, const int8_t *a, const int8_t *b,
                                 int8_t *output) {
    tine_adder adder;
    tine_prepare_adder(&adder, add);
    tine_add_row_by(&adder, count, a, b, output);
}

/* A permutation serves half of the table, and the sign chooses between the two. */
TINE_KERNEL void tine_lookup_s8_row(const int8_t *table, int32_t count, const int8_t *input, int8_t *output) {
    const __m512i quarters[] = {_mm512_loadu_si512(table), _mm512_loadu_si512(table + 64),
                                _mm512_loadu_si512(table + 128), _mm512_loadu_si512(table + 192)};
    for (int32_t i = 0; i < count; i += 64) {
        const __mmask64 lanes = tine_first_of_64(tine_min(count - i, 64));
        const __m512i x = _mm512_maskz_loadu_epi8(lanes, input + i);
        const __m512i negative = _mm512_permutex2var_epi8(quarters[0], x, quarters[1]);
        const __m512i positive = _mm512_permutex2var_epi8(quarters[2], x, quarters[3]);
        _mm512_mask_storeu_epi8(output + i, lanes,
                                _mm512_mask_blend_epi8(_mm512_movepi8_mask(x), positive, negative));
    }
}

#endif
