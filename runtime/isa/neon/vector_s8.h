/* Integer vectors on NEON; vector_lanes_s8.h describes them. All lanes are in their natural order. */
#ifndef TINE_VECTOR_S8_H
#define TINE_VECTOR_S8_H

#include "layers_s8.h"
#include "short_bytes.h"

enum { TINE_S8_LANES = 16, TINE_S8_PARTS = 4, TINE_S8_INTERLEAVE = 1 };

typedef int8x16_t tine_vb;
typedef struct {
    int16x8_t low, high;
} tine_vh;
typedef int32x4_t tine_vw;
typedef struct {
    tine_vw part[TINE_S8_PARTS];
} tine_vsums;

TINE_INLINE tine_vb tine_vb_splat(int32_t x) { return vdupq_n_s8((int8_t)x); }
TINE_INLINE tine_vb tine_vb_max(tine_vb a, tine_vb b) { return vmaxq_s8(a, b); }
TINE_INLINE tine_vb tine_vb_load(const int8_t *from) { return vld1q_s8(from); }
TINE_INLINE tine_vb tine_vb_load_aligned(const int8_t *from) { return vld1q_s8(from); }
TINE_INLINE void tine_vb_store(int8_t *to, tine_vb x) { vst1q_s8(to, x); }

TINE_INLINE tine_vb tine_vb_load_part(const int8_t *from, int32_t lanes) {
    const tine_short_bytes bytes = tine_load_short_bytes(from, lanes);
    return vcombine_s8(vcreate_s8(bytes.low), vcreate_s8(bytes.high));
}

TINE_INLINE void tine_vb_store_part(int8_t *to, tine_vb x, int32_t lanes) {
    const uint64x2_t words = vreinterpretq_u64_s8(x);
    tine_store_short_bytes(to, (tine_short_bytes){vgetq_lane_u64(words, 0), vgetq_lane_u64(words, 1)}, lanes);
}

TINE_INLINE tine_vh tine_vh_widen(tine_vb x) { return (tine_vh){vmovl_s8(vget_low_s8(x)), vmovl_high_s8(x)}; }
TINE_INLINE tine_vh tine_vh_difference(tine_vb a, tine_vb b) {
    return (tine_vh){vsubl_s8(vget_low_s8(a), vget_low_s8(b)), vsubl_high_s8(a, b)};
}

TINE_INLINE tine_vw tine_vw_splat(int32_t x) { return vdupq_n_s32(x); }
TINE_INLINE tine_vw tine_vw_load(const int32_t *from) { return vld1q_s32(from); }
TINE_INLINE tine_vw tine_vw_add(tine_vw a, tine_vw b) { return vaddq_s32(a, b); }

/* Both shifts count to the left, so `right` is never positive. */
typedef struct {
    tine_vw multiplier, left, right;
} tine_vscale;

TINE_INLINE tine_vscale tine_vscale_of(tine_vw multiplier, tine_vw shift) {
    return (tine_vscale){multiplier, vmaxq_s32(shift, tine_vw_splat(0)), vminq_s32(shift, tine_vw_splat(0))};
}

/* The two roundings of tine_rescale. */
TINE_INLINE tine_vw tine_vw_multiply_high(tine_vw x, tine_vw multiplier) {
    return vqrdmulhq_s32(x, multiplier);
}

/* srshl takes ties upwards, so a negative number that is shifted at all loses 1 first. */
TINE_INLINE tine_vw tine_vw_round_shift(tine_vw x, tine_vscale scale) {
    return vrshlq_s32(vsraq_n_s32(x, vandq_s32(x, scale.right), 31), scale.right);
}

TINE_INLINE tine_vw tine_vw_rescale(tine_vw x, tine_vscale scale) {
    return tine_vw_round_shift(tine_vw_multiply_high(vshlq_s32(x, scale.left), scale.multiplier), scale);
}

TINE_INLINE tine_vsums tine_vsums_multiply_add(tine_vsums sums, tine_vh a, tine_vh b) {
    return (tine_vsums){{vmlal_s16(sums.part[0], vget_low_s16(a.low), vget_low_s16(b.low)),
                         vmlal_high_s16(sums.part[1], a.low, b.low),
                         vmlal_s16(sums.part[2], vget_low_s16(a.high), vget_low_s16(b.high)),
                         vmlal_high_s16(sums.part[3], a.high, b.high)}};
}

TINE_INLINE tine_vsums tine_add_multiple(tine_vsums sums, int16_t factor, tine_vb x) {
    return tine_vsums_multiply_add(sums, tine_vh_widen(x),
                                   (tine_vh){vdupq_n_s16(factor), vdupq_n_s16(factor)});
}

TINE_INLINE tine_vsums tine_neon_words(tine_vh x) {
    return (tine_vsums){{vmovl_s16(vget_low_s16(x.low)), vmovl_high_s16(x.low),
                         vmovl_s16(vget_low_s16(x.high)), vmovl_high_s16(x.high)}};
}

/* The high multiply of x * 2^TINE_ADD_S8_HEADROOM. */
TINE_INLINE tine_vsums tine_vsums_scale_up(tine_vh x, int32_t multiplier) {
    tine_vsums sums = tine_neon_words(x);
    TINE_UNROLL
    for (int j = 0; j < TINE_S8_PARTS; j++)
        sums.part[j] = vqrdmulhq_n_s32(vshlq_n_s32(sums.part[j], TINE_ADD_S8_HEADROOM), multiplier);
    return sums;
}

TINE_INLINE tine_vb tine_vsums_narrow(tine_vsums sums, tine_output_s8 output) {
    const int16x8_t zero_point = vdupq_n_s16((int16_t)output.zero_point);
    const int16x8_t low = vqaddq_s16(vqmovn_high_s32(vqmovn_s32(sums.part[0]), sums.part[1]), zero_point);
    const int16x8_t high = vqaddq_s16(vqmovn_high_s32(vqmovn_s32(sums.part[2]), sums.part[3]), zero_point);
    const tine_vb bytes = vqmovn_high_s16(vqmovn_s16(low), high);
    return vminq_s8(tine_vb_max(bytes, tine_vb_splat(output.min)), tine_vb_splat(output.max));
}

#endif
