/* Scaled dot-product attention. */
#ifndef TINE_OPS_ATTENTION_H
#define TINE_OPS_ATTENTION_H

#include "ir/graph.h"

/* softmax(scale * query * key' + mask) * value, with
 *     query [batch, heads, queries, depth]        key  [batch, key heads, keys, depth]
 *     value [batch, key heads, keys, value depth] mask [batch, heads, queries, keys], optional
 * Consecutive heads share a key head. The mask is F32, and broadcasts along axes of size 1. A query whose
 * keys are all masked with -inf gives zeros. */
enum { ATTENTION_QUERY, ATTENTION_KEY, ATTENTION_VALUE, ATTENTION_MASK, ATTENTION_INPUT_COUNT };

typedef struct {
    float scale;
    bool causal; /* query i sees keys 0 to i */
} Attention;

extern const Operator op_attention;

/* Every input is quantized, and the mask's least stored number stands for -inf. */
typedef struct {
    float scale;
    bool causal;
    Encoding output;
} IntegerAttention;

extern const Operator op_integer_attention;

Value *attention(Graph *graph, Value *query, Value *key, Value *value, Value *mask, Attention attributes);

#endif
