/* Products of int16 patches with int8 weights on HVX; isa/portable/gemm_s16.h has the contract.
 *
 * The high and low bytes each take the vrmpy of gemm_s8.h, and the weights' offset is taken out as it is
 * there. A prepared depth group is four low bytes, then four high bytes. */
#ifndef TINE_GEMM_S16_H
#define TINE_GEMM_S16_H

#include "bytes.h"
#include "gemm_s8.h"

typedef int64_t tine_split_group __attribute__((may_alias));

TINE_INLINE void tine_copy_patch_s16(void *patches, const void *input, tine_pieces pieces) {
    if (pieces.to_step == pieces.length && pieces.from_step == pieces.length) { /* they adjoin */
        tine_copy_bytes((int16_t *)patches + pieces.to, (const int16_t *)input + pieces.from,
                        sizeof(int16_t) * (size_t)(pieces.count * pieces.length));
        return;
    }
    const tine_pieces bytes = {pieces.count,       2 * pieces.length, 2 * pieces.to,
                               2 * pieces.to_step, 2 * pieces.from,   2 * pieces.from_step};
    tine_copy_patch_s8(patches, input, bytes);
}

TINE_INLINE void tine_fill_patch_s16(void *patches, int32_t to, int32_t padding, int32_t count) {
    TINE_NO_UNROLL
    for (int32_t done = 0; done < count; done += TINE_HVX_BYTES / 2)
        tine_vb_store_part((int16_t *)patches + to + done, Q6_Vh_vsplat_R(padding),
                           tine_min(TINE_HVX_BYTES, 2 * (count - done)));
}

TINE_INLINE void tine_prepare_patches_s16(int16_t *patches, int32_t count) {
    tine_hvx_aligned *vectors = (tine_hvx_aligned *)patches;
    for (int32_t i = 0; i < (2 * count + TINE_HVX_BYTES - 1) / TINE_HVX_BYTES; i++) {
        const tine_vb parted = Q6_Vb_vdeal_Vb((tine_vb)vectors[i]);
        vectors[i] = (tine_hvx_aligned)Q6_V_lo_W(
            Q6_W_vshuff_VVR(Q6_V_vror_VR(parted, TINE_HVX_BYTES / 2), parted, -4));
    }
}

/* Up to eight vectors of products. Their parts may wrap round, since the whole does not. */
TINE_INLINE void tine_products_s16_tile(const int rows, const int vectors, int32_t depth, const int16_t *a,
                                        int32_t a_stride, const int8_t *weights, int32_t *products) {
    tine_vw low[8], high[8];
    int64_t excess[4] = {0, 0, 0,
                         0}; /* of each row: a word for the low bytes less 128, and one for the high */
    TINE_UNROLL
    for (int i = 0; i < rows * vectors; i++) low[i] = high[i] = Q6_V_vzero();
    TINE_NO_UNROLL
    for (int32_t k = 0; k < depth;
         k += TINE_S8_DEPTH_GROUP, a += TINE_S8_DEPTH_GROUP, weights += vectors * TINE_HVX_BYTES) {
        TINE_UNROLL
        for (int i = 0; i < rows; i++) {
            const int64_t group = *(const tine_split_group *)(a + i * a_stride);
            excess[i] = Q6_P_vrmpybsuacc_PP(excess[i], group ^ 0x80808080U, (int64_t)0x8080808080808080U);
            TINE_UNROLL
            for (int j = 0, at = i * vectors; j < vectors; j++, at++) {
                const tine_vb weight = tine_vb_load_aligned(weights + j * TINE_HVX_BYTES);
                low[at] = Q6_Vuw_vrmpyacc_VuwVubRub(low[at], weight, (int32_t)group);
                high[at] = Q6_Vw_vrmpyacc_VwVubRb(high[at], weight, (int32_t)(group >> 32));
            }
        }
    }
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        const uint32_t total = (uint32_t)excess[i] + ((uint32_t)(excess[i] >> 32) << 8) +
                               (uint32_t)depth * 128 * TINE_S8_WEIGHT_OFFSET;
        TINE_UNROLL
        for (int j = 0, at = i * vectors; j < vectors; j++, at++)
            ((tine_hvx_aligned *)products)[at] = (tine_hvx_aligned)Q6_Vw_vsub_VwVw(
                Q6_Vw_vaslacc_VwVwR(low[at], high[at], 8), tine_vw_splat((int32_t)total));
    }
}

TINE_INLINE void tine_products_s16_rows(int32_t rows, const int vectors, int32_t depth, const int16_t *a,
                                        int32_t a_stride, const int8_t *weights, int32_t *products) {
    const int tile = vectors > 2 ? 2 : 4;
    TINE_NO_UNROLL
    for (; rows >= tile; rows -= tile, a += tile * a_stride, products += tile * vectors * TINE_S8_GRANULE)
        tine_products_s16_tile(tile, vectors, depth, a, a_stride, weights, products);
    TINE_NO_UNROLL
    for (; rows > 0; rows--, a += a_stride, products += vectors * TINE_S8_GRANULE)
        tine_products_s16_tile(1, vectors, depth, a, a_stride, weights, products);
}

TINE_KERNEL void tine_products_s16(int32_t rows, int32_t width, int32_t depth, const int16_t *a,
                                   int32_t a_stride, const int8_t *weights, int32_t *products) {
    if (width == 4 * TINE_S8_GRANULE)
        tine_products_s16_rows(rows, 4, depth, a, a_stride, weights, products);
    else if (width == 3 * TINE_S8_GRANULE)
        tine_products_s16_rows(rows, 3, depth, a, a_stride, weights, products);
    else if (width == 2 * TINE_S8_GRANULE)
        tine_products_s16_rows(rows, 2, depth, a, a_stride, weights, products);
    else
        tine_products_s16_rows(rows, 1, depth, a, a_stride, weights, products);
}

#endif
