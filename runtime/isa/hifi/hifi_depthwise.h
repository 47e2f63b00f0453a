/* The library's depthwise convolutions, with weights [height][width][outputs]. These come before the input.
 */
#ifndef TINE_HIFI_DEPTHWISE_H
#define TINE_HIFI_DEPTHWISE_H

#include "hifi_bands.h"

/* NOLINTBEGIN(readability-non-const-parameter): they are written through a struct */

#define TINE_HIFI_FILTERS(window, band) \
    TINE_HIFI_IMAGE(window, band), TINE_HIFI_TAPS(window), (window)->out_stride / (window)->in_stride

TINE_KERNEL WORD32 tine_hifi_depthwise_bytes(const tine_window *window, const tine_hifi_band *band,
                                             WORD32 precision) {
    return xa_nn_conv2d_depthwise_getsize(TINE_HIFI_FILTERS(window, band), TINE_HIFI_STEPS(window, band),
                                          precision, TINE_HIFI_HWC);
}

TINE_KERNEL WORD32 tine_hifi_dilated_bytes(const tine_window *window, const tine_hifi_band *band,
                                           WORD32 precision) {
    return xa_nn_dilated_conv2d_depthwise_getsize(TINE_HIFI_FILTERS(window, band), window->y.dilation,
                                                  window->x.dilation, TINE_HIFI_STEPS(window, band),
                                                  precision, TINE_HIFI_HWC);
}

TINE_HIFI_WINDOW_LAYER(depthwise_s8, tine_hifi_depthwise_bytes, TINE_HIFI_ASYM8S)
TINE_HIFI_WINDOW_LAYER(depthwise_s16, tine_hifi_depthwise_bytes, TINE_HIFI_SYM16S)
TINE_HIFI_WINDOW_LAYER(depthwise_f32, tine_hifi_depthwise_bytes, TINE_HIFI_F32)
TINE_HIFI_WINDOW_LAYER(dilated_depthwise_s8, tine_hifi_dilated_bytes, TINE_HIFI_ASYM8S)
TINE_HIFI_WINDOW_LAYER(dilated_depthwise_f32, tine_hifi_dilated_bytes, TINE_HIFI_F32)

TINE_KERNEL int32_t tine_hifi_depthwise_s8_band(const tine_hifi_window_layer *layer,
                                                const tine_hifi_band *band, const void *input,
                                                const tine_hifi_operands *operands, void *scratch) {
    const tine_window *window = &layer->window;
    WORD32 *scales = TINE_HIFI_POINTER(WORD32, operands->scales);
    int8_t *output = (int8_t *)operands->output + band->output;
    const int32_t status = xa_nn_conv2d_depthwise_per_chan_sym8sxasym8s(
        output, (const WORD8 *)operands->weights, (const WORD8 *)input + band->input,
        (const WORD32 *)operands->bias, TINE_HIFI_FILTERS(window, band), TINE_HIFI_STEPS(window, band),
        -layer->input_zero_point, scales, scales + window->out_stride, layer->result.format.zero_point,
        TINE_HIFI_HWC, TINE_HIFI_HWC, scratch);
    return status | tine_hifi_finish_s8(&layer->result, band->part, output);
}

TINE_KERNEL int32_t tine_hifi_dilated_depthwise_s8_band(const tine_hifi_window_layer *layer,
                                                        const tine_hifi_band *band, const void *input,
                                                        const tine_hifi_operands *operands, void *scratch) {
    const tine_window *window = &layer->window;
    WORD32 *scales = TINE_HIFI_POINTER(WORD32, operands->scales);
    int8_t *output = (int8_t *)operands->output + band->output;
    const int32_t status = xa_nn_dilated_conv2d_depthwise_per_chan_sym8sxasym8s(
        output, (const WORD8 *)operands->weights, (const WORD8 *)input + band->input,
        (const WORD32 *)operands->bias, TINE_HIFI_FILTERS(window, band), window->y.dilation,
        window->x.dilation, TINE_HIFI_STEPS(window, band), -layer->input_zero_point, scales,
        scales + window->out_stride, layer->result.format.zero_point, TINE_HIFI_HWC, TINE_HIFI_HWC, scratch);
    return status | tine_hifi_finish_s8(&layer->result, band->part, output);
}

TINE_KERNEL int32_t tine_hifi_depthwise_s16_band(const tine_hifi_window_layer *layer,
                                                 const tine_hifi_band *band, const void *input,
                                                 const tine_hifi_operands *operands, void *scratch) {
    const tine_window *window = &layer->window;
    WORD32 *scales = TINE_HIFI_POINTER(WORD32, operands->scales);
    int16_t *output = (int16_t *)operands->output + band->output;
    const int32_t status = xa_nn_conv2d_depthwise_per_chan_sym8sxsym16s(
        output, (const WORD8 *)operands->weights, (const WORD16 *)input + band->input,
        (const WORD64 *)operands->bias, TINE_HIFI_FILTERS(window, band), TINE_HIFI_STEPS(window, band), 0,
        scales, scales + window->out_stride, 0, TINE_HIFI_HWC, TINE_HIFI_HWC, scratch);
    return status | tine_hifi_finish_s16(&layer->result, band->part, output);
}

TINE_KERNEL int32_t tine_hifi_depthwise_f32_band(const tine_hifi_window_layer *layer,
                                                 const tine_hifi_band *band, const void *input,
                                                 const tine_hifi_operands *operands, void *scratch) {
    const tine_window *window = &layer->window;
    float *output = (float *)operands->output + band->output;
    const int32_t status = xa_nn_conv2d_depthwise_f32(
        output, (const float *)operands->weights, (const float *)input + band->input,
        (const float *)operands->bias, TINE_HIFI_FILTERS(window, band), TINE_HIFI_STEPS(window, band),
        TINE_HIFI_HWC, TINE_HIFI_HWC, scratch);
    return status | tine_hifi_finish_f32(&layer->result, band->part, output, operands->residual);
}

TINE_KERNEL int32_t tine_hifi_dilated_depthwise_f32_band(const tine_hifi_window_layer *layer,
                                                         const tine_hifi_band *band, const void *input,
                                                         const tine_hifi_operands *operands, void *scratch) {
    const tine_window *window = &layer->window;
    float *output = (float *)operands->output + band->output;
    const int32_t status = xa_nn_dilated_conv2d_depthwise_f32(
        output, (const float *)operands->weights, (const float *)input + band->input,
        (const float *)operands->bias, TINE_HIFI_FILTERS(window, band), window->y.dilation,
        window->x.dilation, TINE_HIFI_STEPS(window, band), TINE_HIFI_HWC, TINE_HIFI_HWC, scratch);
    return status | tine_hifi_finish_f32(&layer->result, band->part, output, operands->residual);
}

TINE_HIFI_INTEGER_FILTER(depthwise_s8, int8_t, int32_t)
TINE_HIFI_INTEGER_FILTER(dilated_depthwise_s8, int8_t, int32_t)
TINE_HIFI_INTEGER_FILTER(depthwise_s16, int16_t, int64_t)
TINE_HIFI_FLOAT_FILTER(depthwise_f32)
TINE_HIFI_FLOAT_FILTER(dilated_depthwise_f32)

/* NOLINTEND(readability-non-const-parameter) */

#endif
