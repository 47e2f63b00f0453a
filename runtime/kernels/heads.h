/* The operands of attention: [batch, heads, rows, columns], with any strides. */
#ifndef TINE_HEADS_H
#define TINE_HEADS_H

#include "base.h"

typedef struct {
    int32_t batch, key_heads, heads_per_key, keys, depth, value_depth;
} tine_attention_sizes;

typedef struct {
    int32_t batch, head, row, column;
} tine_head_strides;

TINE_INLINE int32_t tine_head_offset(tine_head_strides strides, int32_t batch, int32_t head) {
    return batch * strides.batch + head * strides.head;
}

#endif
