/* Between rows of float32 and of either integer width, for convert_s8.h and convert_s16.h. */
#ifndef TINE_CONVERT_QUADS_H
#define TINE_CONVERT_QUADS_H

#include "halves.h"
#include "vector.h"

/* Clamped first, so that the conversion meets no NaN and nothing out of its range. */
TINE_INLINE long long tine_quantize_pair(tine_vf x, float inverse_scale) {
    const tine_vf scaled = tine_vf_mul(x, tine_vf_splat(inverse_scale)), low = tine_vf_splat(INT16_MIN);
    const tine_vf above = tine_vf_select(tine_vf_is_less(low, scaled), scaled, low);
    return _dspint(tine_vf_at_most(above, tine_vf_splat(INT16_MAX)));
}

TINE_INLINE void tine_quantize_row(tine_format format, float inverse_scale, int32_t count, const float *input,
                                   void *restrict output) {
    int32_t i = 0;
    for (; i + TINE_QUAD <= count; i += TINE_QUAD) {
        tine_vi steps[TINE_QUAD];
        tine_spill_quad(steps, _llto128(tine_quantize_pair(tine_vf_load(input + i + 2), inverse_scale),
                                        tine_quantize_pair(tine_vf_load(input + i), inverse_scale)));
        tine_write_parts(format, output, i, steps, TINE_QUAD);
    }
    for (; i < count; i++)
        tine_write_step(format, output, i,
                        (int32_t)_loll(tine_quantize_pair(tine_vf_splat(input[i]), inverse_scale)));
}

TINE_INLINE void tine_dequantize_row(tine_format format, float scale, int32_t count, const void *input,
                                     float *restrict output) {
    int32_t i = 0;
    for (; i + TINE_QUAD <= count; i += TINE_QUAD) {
        const tine_halves steps = tine_read_halves(format, input, i, TINE_QUAD);
        tine_vf_store(output + i, tine_vf_mul(_dinthsp(_loll(steps)), tine_vf_splat(scale)));
        tine_vf_store(output + i + 2, tine_vf_mul(_dinthsp(_hill(steps)), tine_vf_splat(scale)));
    }
    for (; i < count; i++) output[i] = (float)tine_read_step(format, input, i) * scale;
}

#endif
