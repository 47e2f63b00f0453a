/* A row's sums on HVX; isa/portable/moments.h has the contract. A step is 2^8 high + low, and the three
 * products that make its square are summed apart, in blocks short enough for 32 bits. */
#ifndef TINE_MOMENTS_H
#define TINE_MOMENTS_H

#include "folds.h"
#include "halves.h"

enum { TINE_HIGH_HIGH, TINE_HIGH_LOW, TINE_LOW_LOW, TINE_STEPS };

TINE_INLINE void tine_add_moments(tine_vw *sums, tine_halves x) {
    const tine_halves high = Q6_Vh_vasr_VhR(x, 8), low = Q6_V_vand_VV(x, Q6_Vh_vsplat_R(0xff));
    sums[TINE_HIGH_HIGH] = Q6_Vw_vdmpyacc_VwVhVh_sat(sums[TINE_HIGH_HIGH], high, high);
    sums[TINE_HIGH_LOW] = Q6_Vw_vdmpyacc_VwVhVh_sat(sums[TINE_HIGH_LOW], high, low);
    sums[TINE_LOW_LOW] = Q6_Vuw_vrmpyacc_VuwVubVub(sums[TINE_LOW_LOW], low, low);
    sums[TINE_STEPS] = Q6_Vw_vdmpyacc_VwVhRb(sums[TINE_STEPS], x, 0x01010101);
}

TINE_INLINE void tine_add_block_moments(tine_vw *sums, tine_format format, const int bytes,
                                        const void *tensor, int32_t at, int32_t count) {
    format.bytes = bytes;
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count / TINE_HALVES; i++)
        tine_add_moments(sums, tine_read_halves(format, tensor, at + i * TINE_HALVES, TINE_HALVES));
    const int32_t rest = count % TINE_HALVES;
    if (rest > 0)
        tine_add_moments(sums, Q6_V_vand_QV(Q6_Q_vsetq2_R(2 * rest),
                                            tine_read_halves(format, tensor, at + count - rest, rest)));
}

TINE_INLINE int64_t tine_sum_squares(tine_format format, const void *tensor, int32_t first, int32_t count,
                                     int64_t *sum) {
    enum { BLOCK = 1 << 15 };
    int64_t steps = 0, squares = 0, pairs[2];
    for (int32_t length; count > 0; count -= length, first += length) {
        tine_vw sums[4] = {Q6_V_vzero(), Q6_V_vzero(), Q6_V_vzero(), Q6_V_vzero()};
        length = tine_min(count, BLOCK);
        if (format.bytes == 1)
            tine_add_block_moments(sums, format, 1, tensor, first, length);
        else
            tine_add_block_moments(sums, format, 2, tensor, first, length);
        tine_hvx_fold_four(sums, pairs);
        steps += tine_hvx_total(pairs, TINE_STEPS);
        squares += (int64_t)tine_hvx_total(pairs, TINE_HIGH_HIGH) * 0x10000 +
                   (int64_t)tine_hvx_total(pairs, TINE_HIGH_LOW) * 0x200 +
                   tine_hvx_total(pairs, TINE_LOW_LOW);
    }
    if (sum) *sum = steps;
    return squares;
}

#endif
