/* From the products of a wide layer whose depth is one chunk to its output. */
#ifndef TINE_WIDE_FINISH_H
#define TINE_WIDE_FINISH_H

#include "wide_sums.h"

/* How many channels' products are kept on the stack, to be finished together. */
enum { TINE_WIDE_RUN = 32 };

TINE_KERNEL int32_t tine_rescale_any_sum(int32_t products, const int32_t *own, int32_t channels) {
    const int64_t bias = (int64_t)own[TINE_BIAS_HIGH * channels] * 0x10000 + own[TINE_BIAS_LOW * channels];
    return tine_rescale_wide(bias + products, own[TINE_MULTIPLIER * channels], own[TINE_SHIFT * channels]);
}

/* Usually the sum fits a word and the scale shrinks it, so that the result lies in one product's upper word.
 */
TINE_INLINE int32_t tine_rescale_sum(int32_t products, const int32_t *own, int32_t channels) {
    const int32_t high = own[TINE_BIAS_HIGH * channels], right = -2 - own[TINE_SHIFT * channels];
    int32_t sum;
    if (high != (int16_t)high || right < 0 ||
        __builtin_add_overflow(high * 0x10000 + own[TINE_BIAS_LOW * channels], products, &sum))
        return tine_rescale_any_sum(products, own, channels);
    const int32_t reduced = __qadd(own[TINE_MULTIPLIER * channels], 0x8000); /* in its upper half */
    return ((__smlawt(sum, reduced, 0) >> right) + 1) >> 1;
}

TINE_INLINE void tine_finish_run(tine_format format, const int32_t *products, int32_t count,
                                 const int32_t *parameters, int32_t channels, void *output, const int bytes) {
    format.bytes = bytes;
    if (bytes == 2) format.zero_point = 0;
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i++)
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): assembly wrote the products */
        tine_write_step(format, output, i, tine_rescale_sum(products[i], parameters + i, channels));
}

/* `count` channels that follow each other, of the layer's `channels`. */
TINE_KERNEL void tine_finish_wide(const tine_format *format, const int32_t *products, int32_t count,
                                  const int32_t *parameters, int32_t channels, void *output, int32_t at) {
    if (format->bytes == 1)
        tine_finish_run(*format, products, count, parameters, channels, (int8_t *)output + at, 1);
    else
        tine_finish_run(*format, products, count, parameters, channels, (int16_t *)output + at, 2);
}

#endif
