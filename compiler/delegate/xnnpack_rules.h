/* Tine's operators in terms of XNNPACK's subgraph interface of February 2022, which Debian 12 has. */
#ifndef TINE_DELEGATE_XNNPACK_RULES_H
#define TINE_DELEGATE_XNNPACK_RULES_H

#include "delegate/builder.h"
#include "ops/window.h"

typedef struct XnnpackRule {
    const Operator *op;
    /* Adds the node's operations, or returns why it cannot. So what is accepted is what gets built. */
    const char *(*translate)(Builder *builder, const Node *node, const struct XnnpackRule *rule);
    const char *text; /* for rules that share a function: XNNPACK's name, or the refusal */
} XnnpackRule;

/* Each ends with a row without an operator. */
extern const XnnpackRule xnnpack_linear[], xnnpack_layers[], xnnpack_elementwise[];

/* An operation is a call of xnn_define_NAME, whose arguments are its settings, inputs and output. */
Operation *define_operation(Builder *builder, const char *name, const int *inputs, int input_count,
                            int output);
#define DEFINE(builder, name, output, ...)                                                            \
    define_operation((builder), (name), (const int[]){__VA_ARGS__}, COUNT_OF(((int[]){__VA_ARGS__})), \
                     (output))

void set_integer_setting(const Builder *builder, Operation *operation, const char *name, int64_t number);
/* The last two settings of most operations. */
void set_bounds(const Builder *builder, Operation *operation, float low, float high);
/* Why XNNPACK cannot keep a result of that type within them; NULL if it can. */
const char *bounds_refusal(Type result, float low, float high);

void define_silu(Builder *builder, int x, int result);

/* Copies the tensor's elements into another of the same count. */
void define_copy(Builder *builder, int from, int to);
/* The value's own tensor if it has that shape. Else a copy, or a tensor for `deliver` to copy from. */
int input_as(Builder *builder, Value *value, Shape shape);
int output_as(Builder *builder, Value *value, Shape shape);
/* Makes the tensor's elements the value's. */
void deliver(Builder *builder, int tensor, Value *value);

/* XNNPACK's images are channels-last too. A signal or a list of rows becomes one that is a pixel wide. */
int input_image(Builder *builder, const Node *node, const Geometry *geometry);
Shape output_image_shape(const Node *node, const Geometry *geometry);
bool reaches_padding(const Geometry *geometry);
/* The first settings of an operation with a window. */
void set_window(const Builder *builder, Operation *operation, const Geometry *geometry, bool dilates);

/* Whether the number is at least 2^least and below 256, as XNNPACK needs of a ratio of scales. */
bool is_usable_ratio(float ratio, int least_exponent);
#define UNUSABLE_SCALES "its scales are too far apart for XNNPACK's int8 arithmetic"

#endif
