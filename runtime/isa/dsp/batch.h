/* Four steps at a time, which share the tests of a layer's formats and scales. The portable file of this name
 * has the contracts. */
#ifndef TINE_BATCH_H
#define TINE_BATCH_H

#include "words.h"

#ifdef TINE_SMALL_CODE
enum { TINE_BATCH_PARTS = 1, TINE_BATCH = 1 };
#else
enum { TINE_BATCH_PARTS = 4, TINE_BATCH = 4 };
#endif

TINE_INLINE void tine_read_batch(tine_format format, const void *tensor, int32_t at, int32_t stride,
                                 int32_t lanes, const int parts, tine_vi *steps) {
    (void)lanes;
    if (format.bytes == 2) {
        TINE_UNROLL
        for (int i = 0; i < parts; i++) steps[i] = ((const int16_t *)tensor)[at + i * stride];
    } else {
        TINE_UNROLL
        for (int i = 0; i < parts; i++)
            steps[i] = ((const int8_t *)tensor)[at + i * stride] - format.zero_point;
    }
}

/* Bounds that are those of the type take one instruction. */
TINE_INLINE void tine_write_batch(tine_format format, void *tensor, int32_t at, int32_t stride, int32_t lanes,
                                  const int parts, const tine_vi *steps) {
    (void)stride, (void)lanes;
    const int32_t range = format.max - format.min;
    if (parts > 1 && range == UINT16_MAX) {
        TINE_UNROLL
        for (int i = 0; i < parts; i++) ((int16_t *)tensor)[at + i] = (int16_t)__ssat(steps[i], 16);
    } else if (parts > 1 && range == UINT8_MAX && format.bytes == 1) {
        TINE_UNROLL
        for (int i = 0; i < parts; i++)
            ((int8_t *)tensor)[at + i] = (int8_t)__ssat(steps[i] + format.zero_point, 8);
    } else {
        TINE_UNROLL
        for (int i = 0; i < parts; i++) tine_write_step(format, tensor, at + i, steps[i]);
    }
}

#endif
