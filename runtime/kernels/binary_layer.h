/* The parameters of binary_int.h. */
#ifndef TINE_BINARY_LAYER_H
#define TINE_BINARY_LAYER_H

#include "fixed_point.h"
#include "strided.h"

enum { TINE_INT_ADD, TINE_INT_SUB, TINE_INT_MINIMUM, TINE_INT_MAXIMUM, TINE_INT_MUL, TINE_INT_DIV };

typedef struct {
    tine_strided shape;
    int32_t operation;
    tine_format a, b, output;
    int32_t headroom;            /* bits that the operands gain first; for a quotient, only the dividend */
    tine_scale a_scale, b_scale; /* down to one scale, for sums and comparisons */
    tine_scale scale;
} tine_binary_int_layer;

#endif
