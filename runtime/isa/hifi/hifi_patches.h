/* Convolutions that the library's own would refuse or run slowly, as its matrix products of gathered
 * patches: those with groups, dilation, channels that fill no register, float rows of padding, or a mix of
 * int8 and int16. */
#ifndef TINE_HIFI_PATCHES_H
#define TINE_HIFI_PATCHES_H

#include "hifi_dense.h"
#include "patches.h"

/* NOLINTBEGIN(readability-non-const-parameter): they are written through a struct */

/* An integer product's depth may exceed a patch's, with weights of zero. */
typedef struct {
    tine_patches patches;
    tine_hifi_product product;
    int32_t input_bytes;
} tine_hifi_patches_layer, tine_hifi_patches_s8_layer, tine_hifi_patches_wide_layer,
    tine_hifi_patches_f32_layer;

#define TINE_HIFI_PATCH_MOVERS(suffix, From, To)                                                           \
    TINE_INLINE void tine_hifi_copy_##suffix(void *patches, const void *input, tine_pieces pieces) {       \
        for (int32_t i = 0; i < pieces.count; i++) {                                                       \
            const int32_t to = pieces.to + i * pieces.to_step, from = pieces.from + i * pieces.from_step;  \
            if (sizeof(From) == sizeof(To))                                                                \
                tine_memcpy((To *)patches + to, (const From *)input + from,                                \
                            (size_t)pieces.length * sizeof(To));                                           \
            else                                                                                           \
                for (int32_t k = 0; k < pieces.length; k++)                                                \
                    ((To *)patches)[to + k] = (To)((const From *)input)[from + k];                         \
        }                                                                                                  \
    }                                                                                                      \
    TINE_INLINE void tine_hifi_fill_##suffix(void *patches, int32_t to, int32_t padding, int32_t count) {  \
        for (int32_t i = 0; i < count; i++) ((To *)patches)[to + i] = (To)padding;                         \
    }                                                                                                      \
    TINE_KERNEL void tine_hifi_gather_##suffix(const tine_hifi_patches_layer *layer, tine_pixel *next,     \
                                               int32_t count, const void *image, void *patches) {          \
        tine_gather_patches(&layer->patches, next, count, image, layer->product.input_zero_point, patches, \
                            layer->product.depth, tine_hifi_copy_##suffix, tine_hifi_fill_##suffix);       \
    }

TINE_HIFI_PATCH_MOVERS(s8, int8_t, int8_t)
TINE_HIFI_PATCH_MOVERS(widened, int8_t, int16_t)
TINE_HIFI_PATCH_MOVERS(s16, int16_t, int16_t)
TINE_HIFI_PATCH_MOVERS(f32, float, float)

typedef void tine_hifi_gatherer(const tine_hifi_patches_layer *layer, tine_pixel *next, int32_t count,
                                const void *image, void *patches);

TINE_KERNEL int32_t tine_hifi_multiply_patches(const tine_hifi_patches_layer *layer, tine_rows rows,
                                               const void *input, const tine_hifi_operands *operands,
                                               void *scratch, tine_hifi_gatherer *gather,
                                               tine_hifi_multiplier *multiply) {
    const tine_patches *patches = &layer->patches;
    const tine_window *window = &patches->window;
    const int32_t end = rows.end * window->x.output, columns = layer->product.columns;
    int32_t status = 0;
    for (int32_t image = 0; image < window->batch; image++) {
        for (int32_t group = 0; group < patches->groups; group++) {
            const int32_t from =
                image * window->y.input * window->x.input * window->in_stride + group * patches->channels;
            tine_pixel pixel = {rows.begin, 0};
            for (int32_t first = rows.begin * window->x.output; first < end; first += patches->block) {
                const tine_hifi_part part = {image * window->y.output * window->x.output + first,
                                             tine_min(patches->block, end - first), group * columns, columns};
                gather(layer, &pixel, part.rows, (const char *)input + from * layer->input_bytes, scratch);
                status |= multiply(&layer->product, operands, part, scratch);
            }
        }
    }
    return status;
}

TINE_KERNEL int32_t tine_hifi_patches_s8(const tine_hifi_patches_s8_layer *layer, tine_rows rows,
                                         const int8_t *input, const int8_t *weights, const int32_t *bias,
                                         const int32_t *scales, int8_t *output, int8_t *scratch) {
    const tine_hifi_operands operands = {weights, bias, scales, NULL, output};
    return tine_hifi_multiply_patches(layer, rows, input, &operands, scratch, tine_hifi_gather_s8,
                                      tine_hifi_multiply_s8);
}

/* The int16 results go behind the patches first. */
TINE_KERNEL int32_t tine_hifi_multiply_and_narrow(const tine_hifi_product *product,
                                                  const tine_hifi_operands *operands, tine_hifi_part part,
                                                  const void *a) {
    const tine_hifi_result result = product->result;
    int16_t *steps = TINE_HIFI_POINTER(int16_t, a) + part.rows * product->depth;
    const int32_t status = tine_hifi_products_s16(product, operands, part, a, steps, part.columns);
    for (int32_t i = 0; i < part.rows; i++) {
        int8_t *c = (int8_t *)operands->output + (part.row + i) * result.stride + part.column;
        for (int32_t j = 0; j < part.columns; j++) c[j] = (int8_t)tine_narrow(*steps++, result.format);
    }
    return status;
}

/* From int8 or int16 to either. The input's zero point is in the bias. */
TINE_KERNEL int32_t tine_hifi_patches_wide(const tine_hifi_patches_wide_layer *layer, tine_rows rows,
                                           const void *input, const int8_t *weights, const int64_t *bias,
                                           const int32_t *scales, void *output, int16_t *scratch) {
    const tine_hifi_operands operands = {weights, bias, scales, NULL, output};
    return tine_hifi_multiply_patches(
        layer, rows, input, &operands, scratch,
        layer->input_bytes == 1 ? tine_hifi_gather_widened : tine_hifi_gather_s16,
        layer->product.result.format.bytes == 1 ? tine_hifi_multiply_and_narrow : tine_hifi_multiply_s16);
}

TINE_KERNEL int32_t tine_hifi_patches_f32(const tine_hifi_patches_f32_layer *layer, tine_rows rows,
                                          const float *input, const float *weights, const float *bias,
                                          const float *residual, float *output, float *scratch) {
    const tine_hifi_operands operands = {weights, bias, NULL, residual, output};
    return tine_hifi_multiply_patches(layer, rows, input, &operands, scratch, tine_hifi_gather_f32,
                                      tine_hifi_multiply_f32);
}

/* NOLINTEND(readability-non-const-parameter) */

#endif
