/* What generated float loops use to read and write other types. A BOOL is 0 or 1 in a lane. */
#ifndef TINE_LOOP_F32_H
#define TINE_LOOP_F32_H

#include "floats.h"

/* Towards zero, saturating; NaN gives the least number. A plain cast would be undefined there. */
TINE_INLINE int64_t tine_truncate(float x) {
    if (x > -0x1p31F && x < 0x1p31F) return (int32_t)x;
    if (!(x > -0x1p63F)) return INT64_MIN;
    return x < 0x1p63F ? (int64_t)x : INT64_MAX;
}

#define TINE_LANE_CONVERSIONS(name, type)                                                                    \
    TINE_INLINE tine_vf tine_read_##name(const type *from, int32_t stride, int32_t lanes) {                  \
        float converted[TINE_LANES] = {0};                                                                   \
        for (int32_t lane = 0; lane < lanes; lane++) converted[lane] = (float)from[lane * stride];           \
        return tine_vf_load(converted);                                                                      \
    }                                                                                                        \
    TINE_INLINE void tine_write_##name(type to[], int32_t stride, tine_vf x, int32_t lanes) {                \
        TINE_GIVEN(lanes <= TINE_LANES);                                                                     \
        float spilled[TINE_LANES] = {0};                                                                     \
        tine_vf_store(spilled, x);                                                                           \
        for (int32_t lane = 0; lane < lanes; lane++) to[lane * stride] = (type)tine_truncate(spilled[lane]); \
    }

TINE_LANE_CONVERSIONS(bool, uint8_t)
TINE_LANE_CONVERSIONS(u8, uint8_t)
TINE_LANE_CONVERSIONS(i8, int8_t)
TINE_LANE_CONVERSIONS(i16, int16_t)
TINE_LANE_CONVERSIONS(i32, int32_t)
TINE_LANE_CONVERSIONS(i64, int64_t)

/* Reading and writing do the converting. */
TINE_INLINE tine_vf tine_vf_cast(tine_vf x) { return x; }

#endif
