/* Attention and rotary embeddings. */
#include "import/onnx/operators/operators.h"

#include "import/indexing.h"
#include "ops/attention.h"
#include "ops/matmul.h"
#include "ops/normalize.h"
#include "ops/reduce.h"

#include <math.h>

enum { QUERY, KEY, VALUE, MASK, PAST_KEY, PAST_VALUE, LENGTHS };

/* [batch, heads, steps, depth]. An input of rank 3 has its heads side by side, and an attribute counts them.
 */
static Value *with_heads(OnnxCall *call, int index, const char *count_name) {
    Value *x = onnx_input(call, index);
    onnx_skip(call, count_name);
    if (rank_of(x) == 4) return x;
    int64_t heads = onnx_size(call, count_name, 0, 1);
    onnx_expect(call, rank_of(x) == 3 && size_of(x, 2) % heads == 0);
    return swap_axes(
        call->graph,
        reshape(call->graph, x, SHAPE(size_of(x, 0), size_of(x, 1), heads, size_of(x, 2) / heads)), 1, 2);
}

static Value *like_first_input(OnnxCall *call, Value *y) {
    return rank_of(onnx_input(call, 0)) == 4 ? y
                                             : merge_axes(call->graph, swap_axes(call->graph, y, 1, 2), 2, 4);
}

static Value *after_cache(OnnxCall *call, int index, int cache_index) {
    Value *fresh = with_heads(call, index, "kv_num_heads"), *cache = onnx_optional_input(call, cache_index);
    onnx_expect(call, !cache || rank_of(cache) == 4);
    return cache ? concat(call->graph, (Value *[]){cache, fresh}, 2, 2) : fresh;
}

/* Masks are added to the scores, have rank 4, and may be NULL. */
static Value *add_condition(Graph *graph, Value *mask, Value *is_allowed) {
    return raise_rank(graph, keep_or(graph, is_allowed, mask ? mask : scalar(graph, F32, 0), -INFINITY), 4);
}

static Value *given_mask(OnnxCall *call, int64_t keys) {
    Graph *graph = call->graph;
    Value *mask = onnx_optional_input(call, MASK);
    if (!mask) return NULL;
    onnx_expect(call, rank_of(mask) <= 4);
    mask = dtype_of(mask) == BOOL ? add_condition(graph, NULL, mask)
                                  : raise_rank(graph, cast(graph, mask, F32), 4);
    onnx_expect(call, size_of(mask, 3) <= keys);
    if (call->opset < 24 && size_of(mask, 3) == 1) return mask; /* it broadcasts; later opsets pad it */
    return pad_or_crop(graph, mask, SHAPE(0, 0, 0, 0), SHAPE(0, 0, 0, keys - size_of(mask, 3)), -INFINITY);
}

/* Each query sees the keys from `behind` before its own position to `ahead` after it. -1 sets no limit. */
typedef struct {
    int64_t behind, ahead;
} Reach;

static Value *full_mask(OnnxCall *call, int64_t queries, int64_t keys, Reach reach) {
    Graph *graph = call->graph;
    Value *mask = given_mask(call, keys), *key_positions = iota(graph, keys);
    Value *cache = onnx_optional_input(call, PAST_KEY), *lengths = onnx_optional_input(call, LENGTHS);
    Value *positions = plus(graph, iota_along(graph, queries, 2, 4), cache ? (double)size_of(cache, 2) : 0);
    if (lengths) {
        onnx_expect(call, !cache);
        lengths = reshape(graph, lengths, SHAPE(count_of(lengths), 1, 1, 1));
        positions = add(graph, plus(graph, positions, (double)-queries), lengths);
        mask = add_condition(graph, mask, binary(graph, &op_less, key_positions, lengths));
    }
    Value *lead = subtract(graph, key_positions, positions);
    if (reach.behind >= 0)
        mask = add_condition(graph, mask, is_above(graph, lead, (double)(-reach.behind - 1)));
    if (reach.ahead >= 0) mask = add_condition(graph, mask, is_below(graph, lead, (double)(reach.ahead + 1)));
    return mask;
}

static Value *repeat_heads(OnnxCall *call, Value *x, const Value *query) {
    onnx_expect(call, size_of(x, 1) > 0 && size_of(query, 1) % size_of(x, 1) == 0);
    return repeat_axis(call->graph, x, 1, size_of(query, 1) / size_of(x, 1), false);
}

/* In the order of the attribute that chooses one as the last output. */
enum { PRODUCTS, CAPPED, MASKED, WEIGHTS, STAGE_COUNT };

static void spell_out_weights(Graph *graph, Value *products, Value *mask, double cap,
                              Value *stages[STAGE_COUNT]) {
    stages[PRODUCTS] = stages[CAPPED] = products;
    if (cap > 0) stages[CAPPED] = times(graph, unary(graph, &op_tanh, times(graph, products, 1 / cap)), cap);
    stages[MASKED] = mask ? add(graph, stages[CAPPED], mask) : stages[CAPPED];
    stages[WEIGHTS] = softmax(graph, &op_softmax, stages[MASKED], 3);
    if (!mask) return;
    Value *sees_a_key = is_above(graph, reduce(graph, &op_reduce_max, mask, 1 << 3), -INFINITY);
    stages[WEIGHTS] = keep_or(graph, sees_a_key, stages[WEIGHTS], 0);
}

/* The core operator serves unless the scores are capped. What no output needs is swept away. */
static Value *import_attention(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *query = with_heads(call, QUERY, "q_num_heads"), *key = after_cache(call, KEY, PAST_KEY),
          *value = after_cache(call, VALUE, PAST_VALUE);
    onnx_skip(call, "softmax_precision"); /* everything is F32 here */
    float scale = onnx_float(call, "scale", 1 / sqrtf((float)size_of(query, 3))),
          cap = onnx_float(call, "softcap", 0);
    int64_t stage = onnx_size(call, "qk_matmul_output_mode", PRODUCTS, 0);
    onnx_expect(call, stage < STAGE_COUNT);
    Reach reach = {onnx_size(call, "left_window_size", -1, -1), onnx_size(call, "right_window_size", -1, -1)};
    if (onnx_flag(call, "is_causal", false)) reach.ahead = 0;
    bool is_spelled_out = cap > 0 || onnx_wants_output(call, 3);
    bool is_plainly_causal = reach.ahead == 0 && !is_spelled_out && !onnx_has_input(call, PAST_KEY) &&
                             !onnx_has_input(call, LENGTHS);
    if (is_plainly_causal) reach.ahead = -1;
    Value *mask = full_mask(call, size_of(query, 2), size_of(key, 2), reach), *stages[STAGE_COUNT] = {0}, *y;
    if (is_spelled_out) {
        Value *products = matmul(graph, query, swap_axes(graph, repeat_heads(call, key, query), 2, 3));
        spell_out_weights(graph, times(graph, products, scale), mask, cap, stages);
        y = matmul(graph, stages[WEIGHTS], repeat_heads(call, value, query));
    } else {
        y = attention(graph, query, key, value, mask, (Attention){scale, is_plainly_causal});
    }
    onnx_give(call, like_first_input(call, y));
    onnx_give(call, key);
    onnx_give(call, value);
    return stages[stage];
}

/* [batch, 1, steps, pairs] */
static Value *rotation_table(OnnxCall *call, int index) {
    Value *table = onnx_input(call, index), *positions = onnx_optional_input(call, 3);
    onnx_expect(call, rank_of(table) > 0);
    if (positions) table = take(call->graph, table, positions, 0);
    onnx_expect(call, rank_of(table) == 3);
    return insert_axis(call->graph, table, 1);
}

static Value *import_rotary_embedding(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = with_heads(call, 0, "num_heads"), *cosines = rotation_table(call, 1),
          *sines = rotation_table(call, 2);
    int64_t depth = size_of(x, 3), rotated = onnx_size(call, "rotary_embedding_dim", 0, 0);
    int64_t pairs = (rotated ? rotated : depth) / 2;
    bool is_interleaved = onnx_flag(call, "interleaved", false);
    int64_t step = is_interleaved ? 2 : 1;
    Value *a = slice(graph, x, (Slice){3, 0, pairs, step}),
          *b = slice(graph, x, (Slice){3, is_interleaved ? 1 : pairs, pairs, step});
    Value *a_cos = multiply(graph, a, cosines), *a_sin = multiply(graph, a, sines);
    int side_axis = is_interleaved ? 4 : 3;
    Value *first = insert_axis(graph, subtract(graph, a_cos, multiply(graph, b, sines)), side_axis);
    Value *second = insert_axis(graph, add(graph, a_sin, multiply(graph, b, cosines)), side_axis);
    Value *turned = merge_axes(graph, concat(graph, (Value *[]){first, second}, 2, side_axis), 3, 5);
    return like_first_input(call, write_slice(graph, x, (Slice){3, 0, 2 * pairs, 1}, turned));
}

const OnnxOperator onnx_attention[] = {
    ONNX("Attention", import_attention),
    ONNX("RotaryEmbedding", import_rotary_embedding),
    {0},
};
