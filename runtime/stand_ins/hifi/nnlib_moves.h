/* The stand-in's copies. */
#ifndef TINE_STAND_IN_NNLIB_MOVES_H
#define TINE_STAND_IN_NNLIB_MOVES_H

#include "nnlib_common.h"

int xa_nn_memmove_8_8(void *to, const void *from, int count) {
    NN_DEMAND(to && from && count > 0);
    for (int i = 0; i < count; i++) {
        const int at = (uintptr_t)to < (uintptr_t)from ? i : count - 1 - i;
        ((char *)to)[at] = ((const char *)from)[at];
    }
    return 0;
}

/* Axis i of the result is axis order[i] of the input. */
static int nn_transpose(void *out, const int *out_shape, const void *in, const int *shape, const int *order,
                        int rank, int size) {
    NN_DEMAND(nn_is_pointer(out, (size_t)size) && nn_is_pointer(in, (size_t)size) && out_shape && shape &&
              order && nn_within(rank, 1, 5));
    int strides[5] = {0}, bytes = size;
    for (int axis = rank - 1; axis >= 0; bytes *= shape[axis--]) {
        NN_DEMAND(shape[axis] > 0 && nn_within(order[axis], 0, rank - 1) &&
                  out_shape[axis] == shape[order[axis]]);
        strides[axis] = bytes;
    }
    NN_DEMAND(nn_are_apart(out, (size_t)bytes, in, (size_t)bytes));
    for (int at = 0; at < bytes; at++) {
        int from = at % size;
        for (int axis = rank - 1, rest = at / size; axis >= 0; rest /= out_shape[axis--])
            from += rest % out_shape[axis] * strides[order[axis]];
        ((char *)out)[at] = ((const char *)in)[from];
    }
    return 0;
}

#define NN_TRANSPOSE(name, Element)                                              \
    STAND_IN_TRANSPOSE(name, Element) {                                          \
        NN_DEMAND(out_rank == rank);                                             \
        return nn_transpose(out, out_shape, in, shape, order, rank, sizeof *in); \
    }

NN_TRANSPOSE(xa_nn_transpose_8_8, WORD8)
NN_TRANSPOSE(xa_nn_transpose_16_16, WORD16)
#if STAND_IN_HIFI == 5
NN_TRANSPOSE(xa_nn_transpose_32_32, int)
#endif

#endif
