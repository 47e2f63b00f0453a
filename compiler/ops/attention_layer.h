/* What the float and the integer form of attention share. */
#ifndef TINE_OPS_ATTENTION_LAYER_H
#define TINE_OPS_ATTENTION_LAYER_H

#include "lower/lowering.h"
#include "ops/attention.h"

typedef struct {
    int64_t batch, heads, key_heads, queries, keys, depth, value_depth;
} AttentionSizes;

AttentionSizes attention_sizes(const Node *node);

static inline int given_inputs(const Node *node) {
    return node->inputs[ATTENTION_MASK] ? ATTENTION_INPUT_COUNT : ATTENTION_MASK;
}

/* Checks the inputs' shapes, and returns the result's. */
Shape attention_shape(Context *cx, const Node *node);

/* What one query sees: its first keys, and where its row of the mask lies. */
typedef struct {
    int64_t keys, first_mask, mask_stride;
} Sight;

/* How an evaluator gets from scores to results. */
typedef struct Softmax Softmax;
struct Softmax {
    const Node *node;
    bool is_causal;
    const Tensor *mask;
    Tensor *output;
    /* Sets the weights of the keys in sight, and returns their total. It may overwrite the scores. */
    double (*weigh)(const Softmax *softmax, Sight sight, double *scores, float *weights);
    /* Writes the output's row from the weighted sums of the values. */
    void (*divide)(const Softmax *softmax, const double *sums, double total, int64_t row);
};

/* `operands` are the query, the key and the value as F32. */
void evaluate_heads(Context *cx, const Softmax *softmax, const Tensor *operands);

View attention_result(Lowering *lowering, const Node *node);
/* Sets the sizes and strides of a call whose operands start with the inputs and the result. */
void describe_attention(Lowering *lowering, Step *step, const Node *node, bool is_causal);
/* The same for the integer form, whose rows of scratch are so wide. */
void describe_integer_attention(Lowering *lowering, Step *step, const Node *node, int64_t width);

Value *quantize_attention(Graph *graph, const Node *node, const IntegerRequest *request);

#endif
