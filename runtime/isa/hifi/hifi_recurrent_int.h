/* Integer LSTM, GRU and plain RNN, with their products in the library. Its cell updates keep fewer bits than
 * Tine's, so those stay. */
#ifndef TINE_HIFI_RECURRENT_INT_H
#define TINE_HIFI_RECURRENT_INT_H

#include "hifi_patches.h"
#include "recurrent_int.h"

typedef struct {
    tine_recurrent_int_layer own; /* of whose products only the columns of the recurrence count */
    tine_hifi_patches_layer recurrence, projection;
} tine_hifi_recurrent_int_layer;

/* As tine_recurrent_int. Each product's weights are followed by its other operands. */
TINE_KERNEL int32_t tine_hifi_recurrent_int(const tine_hifi_recurrent_int_layer *layer, const void *inputs,
                                            const void *hidden, const int16_t *first_cells, void *output,
                                            int16_t *cells, int16_t *shares, int16_t *unprojected,
                                            const int8_t *weights, const int64_t *bias, const int32_t *scales,
                                            int16_t *patches, const int8_t *projection,
                                            const int64_t *projection_bias, const int32_t *projection_scales,
                                            int16_t *projection_patches) {
    const tine_recurrent_int_layer *own = &layer->own;
    const tine_rows rows = {0, own->batch};
    const ptrdiff_t input_bytes = own->batch * own->recurrence.columns * own->arithmetic.input.bytes;
    const ptrdiff_t output_bytes =
        own->batch * layer->recurrence.patches.channels * layer->recurrence.input_bytes;
    int32_t status = 0;
    for (int32_t step = 0; step < own->steps; step++) {
        const int32_t time = own->is_reversed ? own->steps - 1 - step : step;
        void *next = (char *)output + time * output_bytes;
        status |=
            tine_hifi_patches_wide(&layer->recurrence, rows, hidden, weights, bias, scales, shares, patches);
        tine_step_cells_int(own, (const char *)inputs + time * input_bytes, shares,
                            own->cell != TINE_LSTM ? hidden
                            : step                 ? cells
                                                   : first_cells,
                            cells, projection ? unprojected : next);
        if (projection)
            status |= tine_hifi_patches_wide(&layer->projection, rows, unprojected, projection,
                                             projection_bias, projection_scales, next, projection_patches);
        hidden = next;
    }
    return status;
}

#endif
