/* Products of two computed matrices, and attention. */
#ifndef TINE_OPS_MATMUL_H
#define TINE_OPS_MATMUL_H

#include "ir/graph.h"

/* F32 [..., m, k] by [..., k, n], with equal leading axes. */
extern const Operator op_matmul;

typedef struct {
    Encoding output;
} IntegerMatmul;

extern const Operator op_integer_matmul;

/* Both of rank 2 or more; leading axes broadcast. A constant matrix on either side gives a dense layer. */
Value *matmul(Graph *graph, Value *a, Value *b);
Value *integer_matmul(Graph *graph, Value *a, Value *b, Encoding output);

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
