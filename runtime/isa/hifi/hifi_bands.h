/* The library's windowed functions take a whole image. Here they get a band of rows as if it were one,
 * which also bounds their scratch. */
#ifndef TINE_HIFI_BANDS_H
#define TINE_HIFI_BANDS_H

#include "hifi_finish.h"
#include "window.h"

/* The pixels of the input and the output are dense, and every window touches the input. */
typedef struct {
    tine_window window;
    int32_t block; /* output rows of one call */
    int32_t scratch_bytes, input_zero_point;
    tine_hifi_result result;
} tine_hifi_window_layer;

typedef struct {
    int32_t input, output; /* where it starts */
    int32_t in_height, out_height, before;
    tine_hifi_part part;
} tine_hifi_band;

TINE_KERNEL tine_hifi_band tine_hifi_band_at(const tine_window *window, int32_t image, int32_t row,
                                             int32_t count) {
    const tine_axis *y = &window->y, *x = &window->x;
    const int32_t top = row * y->stride - y->before, first = tine_max(top, 0);
    const int32_t end = tine_min(top + (count - 1) * y->stride + (y->size - 1) * y->dilation + 1, y->input);
    const int32_t pixel = (image * y->output + row) * x->output;
    return (tine_hifi_band){(image * y->input + first) * x->input * window->in_stride,
                            pixel * window->out_stride,
                            end - first,
                            count,
                            first - top,
                            {pixel, count * x->output, 0, window->out_stride}};
}

typedef int32_t tine_hifi_band_kernel(const tine_hifi_window_layer *layer, const tine_hifi_band *band,
                                      const void *input, const tine_hifi_operands *operands, void *scratch);

TINE_KERNEL int32_t tine_hifi_run_bands(const tine_hifi_window_layer *layer, tine_rows rows,
                                        const void *input, const tine_hifi_operands *operands, void *scratch,
                                        tine_hifi_band_kernel *kernel) {
    int32_t status = 0;
    for (int32_t image = 0; image < layer->window.batch; image++) {
        for (int32_t row = rows.begin; row < rows.end; row += layer->block) {
            const tine_hifi_band band =
                tine_hifi_band_at(&layer->window, image, row, tine_min(layer->block, rows.end - row));
            status |= kernel(layer, &band, input, operands, scratch);
        }
    }
    return status;
}

typedef WORD32 tine_hifi_band_sizer(const tine_window *window, const tine_hifi_band *band, WORD32 precision);

/* What a band needs depends on its height alone, though it does not always grow with that. */
TINE_KERNEL int tine_hifi_bands_fit(const tine_hifi_window_layer *layer, tine_hifi_band_sizer *size,
                                    WORD32 precision) {
    for (int32_t count = 1; count <= layer->block; count++) {
        const tine_hifi_band band = tine_hifi_band_at(&layer->window, 0, 0, count);
        if (!tine_hifi_holds(layer->scratch_bytes, size(&layer->window, &band, precision))) return 0;
    }
    return 1;
}

/* Runs of arguments that the library's functions share. */
#define TINE_HIFI_IMAGE(window, band) (band)->in_height, (window)->x.input, (window)->in_stride
#define TINE_HIFI_TAPS(window) (window)->y.size, (window)->x.size
#define TINE_HIFI_STEPS(window, band)                                                               \
    (window)->x.stride, (window)->y.stride, (window)->x.before, (band)->before, (band)->out_height, \
        (window)->x.output

/* Defines a layer's type, and the check of its scratch that init calls. */
#define TINE_HIFI_WINDOW_LAYER(name, size, precision)                              \
    typedef tine_hifi_window_layer tine_hifi_##name##_layer;                       \
    TINE_INLINE int tine_hifi_##name##_fits(const tine_hifi_window_layer *layer) { \
        return tine_hifi_bands_fit(layer, size, precision);                        \
    }

/* Defines tine_hifi_NAME, which runs tine_hifi_NAME_band. */
#define TINE_HIFI_INTEGER_FILTER(name, Element, Bias)                                                   \
    TINE_KERNEL int32_t tine_hifi_##name(const tine_hifi_window_layer *layer, tine_rows rows,           \
                                         const Element *input, const int8_t *weights, const Bias *bias, \
                                         const int32_t *scales, void *output, void *scratch) {          \
        const tine_hifi_operands operands = {weights, bias, scales, NULL, output};                      \
        return tine_hifi_run_bands(layer, rows, input, &operands, scratch, tine_hifi_##name##_band);    \
    }

#define TINE_HIFI_FLOAT_FILTER(name)                                                                  \
    TINE_KERNEL int32_t tine_hifi_##name(const tine_hifi_window_layer *layer, tine_rows rows,         \
                                         const float *input, const float *weights, const float *bias, \
                                         const float *residual, float *output, void *scratch) {       \
        const tine_hifi_operands operands = {weights, bias, NULL, residual, output};                  \
        return tine_hifi_run_bands(layer, rows, input, &operands, scratch, tine_hifi_##name##_band);  \
    }

#endif
