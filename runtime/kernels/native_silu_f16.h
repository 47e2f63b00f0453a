/* SiLU in FP16 arithmetic, for the instruction sets that have it. Their vector_f16.h includes this last. */
#ifndef TINE_NATIVE_SILU_F16_H
#define TINE_NATIVE_SILU_F16_H

/* Exponentials are this many times too large, which keeps them normal for as long as they matter. */
enum { TINE_SILU_SCALE_BITS = 10, TINE_SILU_SCALE = 1 << TINE_SILU_SCALE_BITS };

/* e^-size, for a size from 0 to 17.5, where it gives 0. */
TINE_INLINE tine_vf16 tine_vf16_scaled_decay(tine_vf16 size) {
    /* Adding this rounds to a whole number, and leaves the biased exponent in the lowest bits. */
    const tine_vf16 rounder = tine_vf16_splat(1536 + 15 + TINE_SILU_SCALE_BITS);
    const tine_vf16 biased = tine_vf16_fma(size, tine_vf16_splat(-1.442695F), rounder);
    const tine_vf16 power = tine_vf16_sub(biased, rounder), scale = tine_vf16_shift_to_exponent(biased);
    const tine_vf16 rest = tine_vf16_fma(power, tine_vf16_splat(-0.000212194F),
                                         tine_vf16_fma(power, tine_vf16_splat(0.693359375F), size));
    const tine_vf16 curve = tine_vf16_fma(rest, tine_vf16_splat(-0.1677F), tine_vf16_splat(0.5039F));
    return tine_vf16_fma(tine_vf16_mul(rest, scale), tine_vf16_fma(rest, curve, tine_vf16_splat(-1)), scale);
}

TINE_INLINE tine_vf16 tine_vf16_silu(tine_vf16 x) {
    const tine_vf16 one = tine_vf16_splat(TINE_SILU_SCALE);
    const tine_vf16 decay = tine_vf16_scaled_decay(tine_vf16_bounded_size(x, 17.5F));
    return tine_vf16_mul(x, tine_vf16_share(tine_vf16_by_sign(x, decay, one), tine_vf16_add(one, decay)));
}

#endif
