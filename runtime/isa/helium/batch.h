/* Four vectors of steps, which share the tests of the format. The portable file of this name states the
 * contracts. */
#ifndef TINE_BATCH_H
#define TINE_BATCH_H

#include "words.h"

#ifdef TINE_SMALL_CODE
enum { TINE_BATCH_PARTS = 1, TINE_BATCH = TINE_WORDS };
#else
enum { TINE_BATCH_PARTS = 4, TINE_BATCH = TINE_BATCH_PARTS * TINE_WORDS };
#endif

/* A gather or a scatter makes the same accesses as a scalar loop would, and saves the trip through the stack.
 */
TINE_INLINE uint32x4_t tine_lane_offsets(int32_t stride) {
    return (uint32x4_t){0, 1, 2, 3} * (uint32_t)stride;
}

TINE_INLINE tine_vi tine_gather_stored(int32_t bytes, const void *from, uint32x4_t offsets, int32_t lanes) {
    return bytes == 1 ? vldrbq_gather_offset_z_s32(from, offsets, tine_first_lanes(lanes))
                      : vldrhq_gather_shifted_offset_z_s32(from, offsets, tine_first_lanes(lanes));
}

TINE_INLINE void tine_read_batch(tine_format format, const void *tensor, int32_t at, int32_t stride,
                                 int32_t lanes, const int parts, tine_vi *steps) {
    if (parts > 1) lanes = TINE_WORDS;
    if (stride == 1 && format.bytes == 2) {
        TINE_UNROLL
        for (int i = 0; i < parts; i++)
            steps[i] = tine_vi_load_s16((const int16_t *)tensor + at + i * TINE_WORDS, lanes);
    } else if (stride == 1) {
        TINE_UNROLL
        for (int i = 0; i < parts; i++)
            steps[i] = vsubq_n_s32(tine_vi_load_s8((const int8_t *)tensor + at + i * TINE_WORDS, lanes),
                                   format.zero_point);
    } else if (stride == 0) {
        TINE_UNROLL
        for (int i = 0; i < parts; i++) steps[i] = tine_vi_splat(tine_read_step(format, tensor, at));
    } else {
        TINE_UNROLL
        for (int i = 0; i < parts; i++) {
            const void *from = (const char *)tensor + (at + i * TINE_WORDS * stride) * format.bytes;
            steps[i] = vsubq_n_s32(tine_gather_stored(format.bytes, from, tine_lane_offsets(stride), lanes),
                                   format.zero_point);
        }
    }
}

TINE_INLINE void tine_write_batch(tine_format format, void *tensor, int32_t at, int32_t stride, int32_t lanes,
                                  const int parts, const tine_vi *steps) {
    if (parts > 1) lanes = TINE_WORDS, stride = 1;
    tine_vi x[TINE_BATCH_PARTS];
    TINE_UNROLL
    for (int i = 0; i < parts; i++)
        x[i] = tine_vi_min(tine_vi_max(vaddq_n_s32(steps[i], format.zero_point), tine_vi_splat(format.min)),
                           tine_vi_splat(format.max));
    if (stride == 1 && format.bytes == 2) {
        TINE_UNROLL
        for (int i = 0; i < parts; i++)
            tine_vi_store_s16((int16_t *)tensor + at + i * TINE_WORDS, x[i], lanes);
    } else if (stride == 1) {
        TINE_UNROLL
        for (int i = 0; i < parts; i++) tine_vi_store_s8((int8_t *)tensor + at + i * TINE_WORDS, x[i], lanes);
    } else if (format.bytes == 2) {
        vstrhq_scatter_shifted_offset_p_s32((int16_t *)tensor + at, tine_lane_offsets(stride), x[0],
                                            tine_first_lanes(lanes));
    } else {
        vstrbq_scatter_offset_p_s32((int8_t *)tensor + at, tine_lane_offsets(stride), x[0],
                                    tine_first_lanes(lanes));
    }
}

#endif
