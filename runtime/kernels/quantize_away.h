/* From float32 to int8 or int16 as TFLite has it: the quotient, with ties away from zero. */
#ifndef TINE_QUANTIZE_AWAY_H
#define TINE_QUANTIZE_AWAY_H

#include "convert_s16.h"
#include "convert_s8.h"
#include "fixed_point.h"
#include "vector_math_basic.h"

typedef struct {
    int32_t columns, a_stride, out_stride;
    float scale;
    tine_format output;
} tine_quantize_away_layer;

TINE_INLINE tine_vf tine_vf_whole_steps(tine_vf x, float scale) {
    const tine_vf steps = tine_vf_div(x, tine_vf_splat(scale));
    return tine_vf_trunc(tine_vf_add(steps, tine_vf_copysign(tine_vf_splat(0x1.fffffep-2F), steps)));
}

TINE_KERNEL void tine_quantize_away(const tine_quantize_away_layer *layer, tine_rows rows, const float *input,
                                    void *output) {
    enum { RUN = 64 };
    for (int32_t row = rows.begin; row < rows.end; row++) {
        for (int32_t first = 0; first < layer->columns; first += RUN) {
            const int32_t count = tine_min(RUN, layer->columns - first),
                          out = row * layer->out_stride + first;
            const float *x = input + row * layer->a_stride + first;
            float steps[RUN];
            int32_t i = 0;
            for (; i + TINE_LANES <= count; i += TINE_LANES)
                tine_vf_store(steps + i, tine_vf_whole_steps(tine_vf_load(x + i), layer->scale));
            if (i < count)
                tine_vf_store(steps + i,
                              tine_vf_whole_steps(tine_vf_load_part(x + i, count - i), layer->scale));
            if (layer->output.bytes == 1)
                tine_quantize_s8_row(1, layer->output.zero_point, count, steps, (int8_t *)output + out);
            else
                tine_quantize_s16_row(1, count, steps, (int16_t *)output + out);
        }
    }
}

#endif
