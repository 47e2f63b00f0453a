/* The library's copies: of runs, which slices and concatenations are, and of transposed tensors. */
#ifndef TINE_HIFI_COPY_H
#define TINE_HIFI_COPY_H

#include "hifi_library.h"
#include "strided.h"

/* The sizes and strides count bytes. */
typedef struct {
    tine_strided shape;
} tine_hifi_copy_layer;

TINE_KERNEL int32_t tine_hifi_copy(const tine_hifi_copy_layer *layer, tine_rows rows, const void *from,
                                   void *to) {
    int32_t status = 0;
    for (tine_row row = tine_before_rows(rows); tine_next_row(&layer->shape, &row);)
        status |= xa_nn_memmove_8_8((char *)to + row.out, (const char *)from + row.a, layer->shape.sizes[3]);
    return status;
}

typedef struct {
    WORD32 rank, in_shape[5], out_shape[5], order[5];
} tine_hifi_transpose_layer;

#define TINE_HIFI_TRANSPOSE(bits)                                                                            \
    typedef tine_hifi_transpose_layer tine_hifi_transpose_##bits##_layer;                                    \
    TINE_KERNEL int32_t tine_hifi_transpose_##bits(const tine_hifi_transpose_layer *layer, const void *from, \
                                                   void *to) {                                               \
        return xa_nn_transpose_##bits##_##bits(to, layer->out_shape, from, layer->in_shape, layer->order,    \
                                               layer->rank, layer->rank);                                    \
    }

TINE_HIFI_TRANSPOSE(8)
TINE_HIFI_TRANSPOSE(16)

#endif
