#include "ops/table_softmax.h"

#include "../../runtime/kernels/shares.h"
#include "base/arithmetic.h"
#include "ops/checks.h"
#include "ops/normalizer.h"

#include <math.h>

enum { DISTANCES = 256, EXPONENT_BITS = 26 };

static const Encoding probabilities = {I8, {0x1p-8F, INT8_MIN}};

static int32_t q31(double x) { return (int32_t)round(ldexp(x, 31)); }

/* Of x in [-1/4, 0), both in Q31: the series round -1/8, to the fourth power. */
static int32_t small_exponential(int32_t x) {
    int32_t centre = q31(exp(-0.125)), t = x + q31(0.125), t2 = tine_multiply_high(t, t);
    int32_t higher = tine_round_shift(tine_multiply_high(t2, t2), 2) + tine_multiply_high(t2, t);
    int32_t series = t + tine_round_shift(tine_multiply_high(higher, q31(1.0 / 3)) + t2, 1);
    return (int32_t)min_of((int64_t)centre + tine_multiply_high(centre, series), INT32_MAX);
}

/* From Q26, which is not positive, to Q31. Each bit of the whole quarters brings a factor. */
static int32_t exponential(int32_t x) {
    enum { QUARTER = 1 << (EXPONENT_BITS - 2) };
    if (x == 0) return INT32_MAX;
    int32_t fraction = (x & (QUARTER - 1)) - QUARTER, whole = fraction - x;
    int32_t result = small_exponential(fraction * (1 << (31 - EXPONENT_BITS)));
    for (int bit = EXPONENT_BITS - 2; bit < 31; bit++)
        if (whole >> bit & 1) result = tine_multiply_high(result, q31(exp(-ldexp(1, bit - EXPONENT_BITS))));
    return result;
}

static double exponent_per_step(const Value *x, float beta) {
    return ldexp((double)beta * x->type.quantization.scale, EXPONENT_BITS);
}

tine_scale exponent_scale(const Node *node) {
    return fixed_scale(exponent_per_step(node->inputs[0], ((const TableSoftmax *)node->attributes)->beta));
}

int64_t exponent_reach(const Node *node) {
    return ((int64_t)31 << EXPONENT_BITS) >> exponent_scale(node).shift;
}

/* By distance below the peak. Returns how many entries it takes to reach the first 0. */
static int fill_table(const Node *node, int32_t table[DISTANCES]) {
    tine_scale scale = exponent_scale(node);
    int64_t reach = exponent_reach(node);
    int count = DISTANCES;
    for (int distance = DISTANCES - 1; distance >= 0; distance--) {
        table[distance] =
            distance > reach
                ? 0
                : exponential(tine_multiply_high(-distance * (1 << scale.shift), scale.multiplier));
        if (table[distance] == 0) count = distance + 1;
    }
    return count;
}

static bool is_possible(const Value *x, float beta) {
    return is_integer_data(x->type) && dtype_of(x) == I8 && rank_of(x) > 0 && size_of(x, -1) > 0 &&
           size_of(x, -1) < 1 << TINE_SHARE_HEADROOM && exponent_per_step(x, beta) > 1;
}

static void infer_softmax(Context *cx, Node *node) {
    require(cx, node, is_possible(node->inputs[0], ((const TableSoftmax *)node->attributes)->beta),
            "int8 rows of 1 to 4095 elements, and a positive beta");
    node->outputs[0]->type = encoded_type(probabilities, shape_of(node->inputs[0]));
}

static void evaluate_softmax(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    int32_t table[DISTANCES];
    fill_table(node, table);
    int64_t size = size_of(node->inputs[0], -1);
    for (int64_t first = 0, count = tensor_count(outputs); first < count; first += size) {
        int64_t peak = INT8_MIN;
        int32_t total = 0;
        for (int64_t i = first; i < first + size; i++) peak = max_of(peak, get_integer(inputs, i));
        for (int64_t i = first; i < first + size; i++)
            total += tine_share_term(table[peak - get_integer(inputs, i)]);
        for (int64_t i = first; i < first + size; i++)
            set_integer(outputs, i,
                        tine_share(table[peak - get_integer(inputs, i)], tine_share_inverse(total)));
    }
}

static void lower_softmax(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"table_softmax_s8", "table_softmax_s8.h", "share_row.h", false};
    int32_t entries[DISTANCES] = {0};
    int count = fill_table(node, entries);
    if (lowering->program->is_retrainable) count = DISTANCES;
    View table = stored(lowering, (Tensor){plain_type(I32, SHAPE(count)),
                                           duplicate(lowering->cx, entries, (size_t)count, sizeof *entries)});
    set_field(lowering, call_normalizer(lowering, node, &kernel, &table, 1), "last_entry", count - 1);
}

const Operator op_table_softmax = {
    .name = "table_softmax",
    ATTRIBUTES(TableSoftmax, ATTRIBUTE(TableSoftmax, beta, FLOAT)),
    .defaults = &(const TableSoftmax){1},
    .required_inputs = 1,
    .max_inputs = 1,
    .infer = infer_softmax,
    .evaluate = evaluate_softmax,
    .lower = lower_softmax,
};

Value *table_softmax(Graph *graph, Value *x, float beta, Encoding output) {
    if (!is_possible(x, beta) || !same_encoding(output, probabilities)) return NULL;
    return APPLY(graph, &op_table_softmax, &(TableSoftmax){beta}, x);
}
