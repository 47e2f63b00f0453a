/* sqrt(a * a + b * b) of two quantized tensors, with nothing rounded to their width on the way. */
#ifndef TINE_MAGNITUDE_INT_H
#define TINE_MAGNITUDE_INT_H

#include "batch.h"
#include "strided.h"
#include "vector_fixed_math.h"

typedef struct {
    tine_strided shape;
    struct {
        tine_format a, b, out;
    } formats;
    struct {
        tine_scale a, b; /* to one unit, within 2^29 */
        tine_scale out;  /* from that unit times sqrt(2) */
    } scales;
} tine_magnitude_int_layer;

TINE_INLINE tine_vi tine_vi_leg(tine_vi steps, tine_scale scale) {
    return tine_vi_rescale(tine_vi_max(steps, tine_vi_sub(tine_vi_splat(0), steps)), scale);
}

/* Over sqrt(2). The legs are raised to 30 bits first, so that short ones keep their precision. */
TINE_INLINE tine_vi tine_vi_length(tine_vi a, tine_vi b) {
    const tine_vi room = tine_vi_sub(tine_vi_splat(30), tine_vi_bit_length(tine_vi_max(a, b)));
    a = tine_vi_shift_left(a, room);
    b = tine_vi_shift_left(b, room);
    return tine_vi_shift_right(
        tine_vi_root(tine_vi_add(tine_vi_multiply_high(a, a), tine_vi_multiply_high(b, b))), room);
}

TINE_KERNEL void tine_magnitude_int(const tine_magnitude_int_layer *layer, tine_rows rows, const void *a,
                                    const void *b, void *out) {
    const tine_strided *shape = &layer->shape;
    for (tine_row row = tine_before_rows(rows); tine_next_row(shape, &row);) {
        for (int32_t i = 0; i < shape->sizes[3]; i += TINE_WORDS) {
            const int32_t lanes = tine_min(TINE_WORDS, shape->sizes[3] - i);
            tine_vi x, y;
            tine_read_batch(layer->formats.a, a, row.a + i * shape->a[3], shape->a[3], lanes, 1, &x);
            tine_read_batch(layer->formats.b, b, row.b + i * shape->b[3], shape->b[3], lanes, 1, &y);
            const tine_vi length =
                tine_vi_length(tine_vi_leg(x, layer->scales.a), tine_vi_leg(y, layer->scales.b));
            const tine_vi steps = tine_vi_rescale(length, layer->scales.out);
            tine_write_batch(layer->formats.out, out, row.out + i * shape->out[3], shape->out[3], lanes, 1,
                             &steps);
        }
    }
}

#endif
