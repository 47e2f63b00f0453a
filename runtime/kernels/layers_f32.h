/* The parameters of the float32 matrix product. */
#ifndef TINE_LAYERS_F32_H
#define TINE_LAYERS_F32_H

#include "lanes.h"

enum { TINE_F32_PANEL = TINE_F32_TILE_VECTORS * TINE_LANES };

typedef struct {
    int32_t depth, columns;
    /* From row to row. A stride of 0 for b means packed: [depth][width] panels of up to TINE_F32_PANEL
     * columns, one after another. */
    struct {
        int32_t a, b, c, residual;
    } strides;
    float low, high;
} tine_gemm_f32;

/* An operand that may be absent, moved on. */
TINE_INLINE const float *tine_advance(const float *optional, int32_t distance) {
    return optional ? optional + distance : NULL;
}

#endif
