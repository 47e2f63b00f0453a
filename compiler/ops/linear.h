/* Convolution and dense layers. They share attributes and inputs, so that a rewrite serves both:
 *
 *     result = clamp(activation(x * weights + bias) + residual, low, high)
 *
 * A dense layer maps [..., in] by weights [out, in]. A convolution maps a channels-last tensor by weights
 * [out, window..., in / groups]. */
#ifndef TINE_OPS_LINEAR_H
#define TINE_OPS_LINEAR_H

#include "ops/window.h"

/* The inputs. The bias is [out], and the residual has the result's shape; both are optional.
 * All are F32, or all F16. Three further forms have constant I8 weights and their F32 scales [out]:
 *
 *     w8      all else is float
 *     narrow  I8 to I8, with an I32 bias; sums have 32 bits
 *     wide    I8 or I16 to either, with an I64 bias; sums have 64 bits
 *
 * The last two have no residual, and their bias is in units of x's scale times the channel's. */
enum { LINEAR_X, LINEAR_WEIGHTS, LINEAR_BIAS, LINEAR_RESIDUAL, LINEAR_SCALES, LINEAR_INPUT_COUNT };

typedef struct {
    Window window; /* empty for a dense layer */
    int64_t groups;
    float low, high;            /* real numbers in the integer forms too; infinite for no bound */
    Encoding output;            /* of the integer forms */
    const Operator *activation; /* of the F16 form; may be NULL */
} Linear;

extern const Operator op_conv, op_dense;

static inline bool is_linear(const Node *node) {
    return node && (node->op == &op_conv || node->op == &op_dense);
}

/* Whether runtime/kernels/finish_f16.h has it. */
bool is_layer_activation(const Operator *op);

Value *dense(Graph *graph, Value *x, Value *weights, Value *bias);
Value *conv(Graph *graph, Value *x, Value *weights, Value *bias, Window window, int64_t groups);

/* The gradient of a convolution, built from an ordinary one, with weights [in, window..., out / groups].
 * The window's `before` and `after` are cut from the full result; a negative `after` extends it. */
Value *transposed_conv(Graph *graph, Value *x, Value *weights, Value *bias, Window window, int64_t groups);
/* The same in any form, without a residual. */
Value *transposed_layer(Graph *graph, Value *const inputs[LINEAR_INPUT_COUNT], Linear linear);

/* The node's result, in the wide form if it is narrow and its sums could overflow. Fails if those could too.
 */
Value *with_safe_sums(Graph *graph, const Node *node);

#endif
