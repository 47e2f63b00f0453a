/* For kernels that compute in float32 on tensors of floats or of halves. `half` says which, and is constant.
 */
#ifndef TINE_FLOATS_H
#define TINE_FLOATS_H

#include "convert_f16.h"
#include "lanes.h"

TINE_INLINE ptrdiff_t tine_float_bytes(int32_t count, const int half) {
    return count * (ptrdiff_t)(half ? sizeof(tine_f16) : sizeof(float));
}

TINE_INLINE tine_vf tine_read_floats(const void *tensor, int32_t at, int32_t lanes, const int half) {
    return half ? tine_vf_load_f16((const tine_f16 *)tensor + at, lanes)
                : tine_read((const float *)tensor + at, lanes);
}

TINE_INLINE void tine_write_floats(void *tensor, int32_t at, tine_vf x, int32_t lanes, const int half) {
    if (half)
        tine_vf_store_f16((tine_f16 *)tensor + at, x, lanes);
    else
        tine_write((float *)tensor + at, x, lanes);
}

TINE_INLINE float tine_read_float(const void *tensor, int32_t at, const int half) {
    return half ? tine_vf_first(tine_vf_load_f16((const tine_f16 *)tensor + at, 1))
                : ((const float *)tensor)[at];
}

/* Halves any distance apart. */
TINE_INLINE tine_vf tine_read_f16(const tine_f16 *from, int32_t stride, int32_t lanes) {
    if (stride == 0) return tine_vf_splat(tine_read_float(from, 0, 1));
    if (stride == 1) return tine_vf_load_f16(from, lanes);
    tine_f16 gathered[TINE_LANES] = {0};
    for (int32_t lane = 0; lane < lanes; lane++) gathered[lane] = from[lane * stride];
    return tine_vf_load_f16(gathered, TINE_LANES);
}

TINE_INLINE void tine_write_f16(tine_f16 *to, int32_t stride, tine_vf x, int32_t lanes) {
    if (stride == 1) {
        tine_vf_store_f16(to, x, lanes);
        return;
    }
    TINE_GIVEN(lanes <= TINE_LANES);
    tine_f16 spilled[TINE_LANES];
    tine_vf_store_f16(spilled, x, TINE_LANES);
    for (int32_t lane = 0; lane < lanes; lane++) to[lane * stride] = spilled[lane];
}

/* Between rows of halves, `stride` apart, and dense rows of floats. */
TINE_KERNEL void tine_widen_rows(float *to, const tine_f16 *from, int32_t stride, int32_t rows,
                                 int32_t columns) {
    for (int32_t row = 0; row < rows; row++)
        for (int32_t i = 0; i < columns; i += TINE_LANES) {
            const int32_t lanes = tine_min(TINE_LANES, columns - i);
            tine_write(to + row * columns + i, tine_vf_load_f16(from + row * stride + i, lanes), lanes);
        }
}

TINE_KERNEL void tine_narrow_rows(tine_f16 *to, const float *from, int32_t stride, int32_t rows,
                                  int32_t columns) {
    for (int32_t row = 0; row < rows; row++)
        for (int32_t i = 0; i < columns; i += TINE_LANES) {
            const int32_t lanes = tine_min(TINE_LANES, columns - i);
            tine_vf_store_f16(to + row * stride + i, tine_read(from + row * columns + i, lanes), lanes);
        }
}

/* To the nearest half. */
TINE_INLINE tine_vf tine_vf_to_half(tine_vf x) {
    tine_f16 halves[TINE_LANES];
    tine_vf_store_f16(halves, x, TINE_LANES);
    return tine_vf_load_f16(halves, TINE_LANES);
}

#endif
