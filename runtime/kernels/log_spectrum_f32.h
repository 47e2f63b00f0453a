/* From complex bins to the logarithms of bands, in float32. */
#ifndef TINE_LOG_SPECTRUM_F32_H
#define TINE_LOG_SPECTRUM_F32_H

#include "filter_bank.h"
#include "lanes.h"

typedef struct {
    tine_spectrum spectrum;
    float factor, epsilon, floor, gain, root_epsilon;
} tine_log_spectrum_f32_layer;

TINE_INLINE tine_vf tine_strength_f32(const tine_log_spectrum_f32_layer *layer, const float *bin,
                                      int32_t stride, int32_t lanes) {
    const tine_vf real = tine_read_f32(bin, stride, lanes), imaginary = tine_read_f32(bin + 1, stride, lanes);
    const tine_vf power = tine_vf_fma(real, real, tine_vf_mul(imaginary, imaginary));
    if (!layer->spectrum.of_magnitude) return power;
    return layer->root_epsilon > 0 ? tine_vf_sqrt(tine_vf_plus(power, layer->root_epsilon))
                                   : tine_vf_hypot(real, imaginary);
}

TINE_INLINE tine_vf tine_level_f32(const tine_log_spectrum_f32_layer *layer, tine_vf band) {
    const tine_vf raised = tine_vf_add_times(tine_vf_splat(layer->epsilon), band, layer->factor);
    const tine_vf bounded = tine_vf_at_least(raised, tine_vf_splat(layer->floor));
    return tine_vf_times(layer->spectrum.without_log ? bounded : tine_vf_log(bounded), layer->gain);
}

/* Two sums, so that neither waits for the other. */
TINE_INLINE tine_vf tine_band_f32(const float *strengths, const float *weights, int32_t count) {
    tine_vf even = tine_vf_splat(0), odd = even;
    int32_t i = 0;
    for (; i + 1 < count; i += 2) {
        even = tine_vf_add_times(even, tine_vf_load(strengths + i * TINE_LANES), weights[i]);
        odd = tine_vf_add_times(odd, tine_vf_load(strengths + (i + 1) * TINE_LANES), weights[i + 1]);
    }
    if (i < count) even = tine_vf_add_times(even, tine_vf_load(strengths + i * TINE_LANES), weights[i]);
    return tine_vf_add(even, odd);
}

/* Bands are too short for vectors, so each lane takes a row. */
TINE_INLINE void tine_log_bands_f32(const tine_log_spectrum_f32_layer *layer, int32_t lanes,
                                    const float *input, const int32_t *spans, const float *weights,
                                    float *output, float *strengths) {
    const tine_spectrum spectrum = layer->spectrum;
    for (int32_t i = 0; i < spectrum.bins; i++)
        tine_vf_store(strengths + i * TINE_LANES,
                      tine_strength_f32(layer, input + 2 * i, spectrum.input_stride, lanes));
    for (int32_t i = 0; i < spectrum.bands; i++, weights += spans[1], spans += 2) {
        const tine_vf band = tine_band_f32(strengths + spans[0] * TINE_LANES, weights, spans[1]);
        tine_write_f32(output + i, spectrum.output_stride, tine_level_f32(layer, band), lanes);
    }
}

TINE_INLINE void tine_log_bins_f32(const tine_log_spectrum_f32_layer *layer, const float *input,
                                   float *output) {
    for (int32_t i = 0; i < layer->spectrum.bins; i += TINE_LANES) {
        const int32_t lanes = tine_lanes_at(i, layer->spectrum.bins);
        tine_write(output + i, tine_level_f32(layer, tine_strength_f32(layer, input + 2 * i, 2, lanes)),
                   lanes);
    }
}

/* With a bank, the scratch holds a vector for each bin. */
TINE_KERNEL void tine_log_spectrum_f32(const tine_log_spectrum_f32_layer *layer, tine_rows rows,
                                       const float *input, const int32_t *spans, const float *weights,
                                       float *output, float *scratch) {
    for (int32_t row = rows.begin; row < rows.end; row += spans ? TINE_LANES : 1) {
        const float *from = input + row * layer->spectrum.input_stride;
        float *to = output + row * layer->spectrum.output_stride;
        if (!spans)
            tine_log_bins_f32(layer, from, to);
        else if (rows.end - row >= TINE_LANES)
            tine_log_bands_f32(layer, TINE_LANES, from, spans, weights, to, scratch);
        else
            tine_log_bands_f32(layer, rows.end - row, from, spans, weights, to, scratch);
    }
}

#endif
