/* For an instruction set that does some layers better than the batches of binary_int.h. */
#ifndef TINE_TUNED_BINARY_H
#define TINE_TUNED_BINARY_H

#include "binary_layer.h"

/* Returns whether it has computed the layer. */
TINE_INLINE int tine_tuned_binary(const tine_binary_int_layer *layer, tine_rows rows, const void *a,
                                  const void *b, const void *output) {
    (void)layer, (void)rows, (void)a, (void)b, (void)output;
    return 0;
}

#endif
