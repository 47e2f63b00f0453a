/* What the kernels in vector_*_s8.h build on. An instruction set's vector_s8.h brings:
 *
 *   tine_vb      TINE_S8_LANES int8 lanes
 *   tine_vh      the same lanes as int16, in an order of its own
 *   tine_vsums   the same lanes as int32, in TINE_S8_PARTS registers of type tine_vw, dealt into
 *                TINE_S8_INTERLEAVE runs
 *   tine_vscale  a tine_scale for each lane of a tine_vw, ready for tine_vw_rescale
 *
 * A part of a tine_vb is its first 1 to TINE_S8_LANES - 1 lanes. The others load as anything. */
#ifndef TINE_VECTOR_LANES_S8_H
#define TINE_VECTOR_LANES_S8_H

#include "vector_s8.h"

/* Kernels treat whole vectors and the rest in separate loops, so these tests cost nothing. */
TINE_INLINE tine_vb tine_vb_load_lanes(const int8_t *from, int32_t lanes) {
    return lanes == TINE_S8_LANES ? tine_vb_load(from) : tine_vb_load_part(from, lanes);
}

TINE_INLINE void tine_vb_store_lanes(int8_t *to, tine_vb x, int32_t lanes) {
    if (lanes == TINE_S8_LANES)
        tine_vb_store(to, x);
    else
        tine_vb_store_part(to, x, lanes);
}

TINE_INLINE tine_vsums tine_vsums_splat(int32_t x) {
    tine_vsums sums;
    TINE_UNROLL
    for (int j = 0; j < TINE_S8_PARTS; j++) sums.part[j] = tine_vw_splat(x);
    return sums;
}

/* From aligned memory that holds the lanes in the same order. */
TINE_INLINE tine_vsums tine_vsums_load(const int32_t *from) {
    tine_vsums sums;
    TINE_UNROLL
    for (int j = 0; j < TINE_S8_PARTS; j++)
        sums.part[j] = tine_vw_load(from + j * TINE_S8_LANES / TINE_S8_PARTS);
    return sums;
}

TINE_INLINE tine_vscale tine_vscale_splat(tine_scale scale) {
    return tine_vscale_of(tine_vw_splat(scale.multiplier), tine_vw_splat(scale.shift));
}

/* Rescales a few rows by the lanes' multipliers, which their shifts follow in memory. */
TINE_INLINE void tine_vsums_rescale(tine_vsums *sums, const int rows, const int32_t *scales) {
    const tine_vsums multipliers = tine_vsums_load(scales), shifts = tine_vsums_load(scales + TINE_S8_LANES);
    TINE_UNROLL
    for (int j = 0; j < TINE_S8_PARTS; j++) {
        const tine_vscale scale = tine_vscale_of(multipliers.part[j], shifts.part[j]);
        TINE_UNROLL
        for (int i = 0; i < rows; i++) sums[i].part[j] = tine_vw_rescale(sums[i].part[j], scale);
    }
}

/* Narrows a few rows, and stores their first lanes `stride` apart. */
TINE_INLINE void tine_vsums_store(const tine_vsums *sums, const int rows, tine_output_s8 output, int8_t *to,
                                  int32_t stride, int32_t lanes) {
    tine_vb bytes[4];
    TINE_UNROLL
    for (int i = 0; i < rows; i++) bytes[i] = tine_vsums_narrow(sums[i], output);
    if (lanes == TINE_S8_LANES) {
        TINE_UNROLL
        for (int i = 0; i < rows; i++) tine_vb_store(to + i * stride, bytes[i]);
    } else {
        TINE_UNROLL
        for (int i = 0; i < rows; i++) tine_vb_store_part(to + i * stride, bytes[i], lanes);
    }
}

#endif
