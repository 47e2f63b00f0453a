/* What the files that lower to the library share. A rule takes a node only if the library's documented
 * arithmetic gives the evaluator's integers, and its checks pass. */
#ifndef TINE_HIFI_RULES_H
#define TINE_HIFI_RULES_H

#include "lower/lowering.h"

typedef struct {
    const char *(*obstacle)(const Lowering *lowering, const Node *node); /* NULL if it takes every node */
    Step *(*lower)(Lowering *lowering, const Node *node); /* gives NULL if it came here again for its parts */
} Rule;

extern const Rule linear_rule, pool_rule;
extern const Rule float_function_rule, float_arithmetic_rule, float_bound_rule, integer_arithmetic_rule,
    integer_extreme_rule;
extern const Rule quantize_rule, dequantize_rule, requantize_rule;
extern const Rule reduction_rule, float_softmax_rule, table_softmax_rule;
extern const Rule float_matmul_rule, integer_matmul_rule, float_attention_rule, integer_attention_rule;
extern const Rule recurrent_rule, lstm_q15_rule;

void adopt_copy(Lowering *lowering, Step *step);

bool is_hifi5(const Lowering *lowering);

/* The kernel hifi_NAME in that header of runtime/isa/. */
const Kernel *named_kernel(const Lowering *lowering, const char *header, const char *name);
/* The same with _s8, _s16 or _f32 after the name. */
const Kernel *typed_kernel(const Lowering *lowering, const char *header, const char *name, DType dtype);

/* Appends scratch to the step's operands, and has init confirm its size with the library. */
void add_checked_scratch(Lowering *lowering, Step *step, int64_t bytes);
/* For a bias that the library demands. */
View zeros(Lowering *lowering, DType dtype, int64_t count);

#endif
