/* What an operator is: one definition with its attributes, shape rule, evaluator, integer form and lowering.
 * The definitions are in ops/. */
#ifndef TINE_IR_OPERATOR_H
#define TINE_IR_OPERATOR_H

#include "base/tensor.h"

typedef struct Graph Graph;
typedef struct Node Node;
typedef struct Value Value;
typedef struct Lowering Lowering;
typedef struct View View;

typedef enum {
    ATTRIBUTE_INT,      /* int64_t */
    ATTRIBUTE_FLOAT,    /* float */
    ATTRIBUTE_BOOL,     /* bool */
    ATTRIBUTE_INTS,     /* Shape, used as a short list */
    ATTRIBUTE_DTYPE,    /* DType */
    ATTRIBUTE_ENCODING, /* Encoding */
    ATTRIBUTE_OPERATOR, /* const Operator *, which may be NULL */
} AttributeKind;

/* Describes a field of an operator's attribute struct, so that it can be printed, parsed and compared. */
typedef struct {
    const char *name;
    AttributeKind kind;
    size_t offset;
} Attribute;

#define ATTRIBUTE(Struct, field, kind) \
    { #field, ATTRIBUTE_##kind, offsetof(Struct, field) }

/* Sets an Operator's attribute members from the struct and its fields. */
#define ATTRIBUTES(Struct, ...)                                            \
    .attributes_size = sizeof(Struct), .attributes = (const Attribute[]) { \
        __VA_ARGS__, { NULL, 0, 0 }                                        \
    }

/* How a node relates to integer data. */
typedef enum {
    INTEGER_NEVER,
    INTEGER_SAME_SCALE, /* its input's numbers pass through unchanged, so it follows its input */
    INTEGER_OWN_SCALE,  /* the result has a range of its own; between float neighbours it stays float */
    INTEGER_ALWAYS,     /* worth converting its input for */
} IntegerUse;

/* How a node relates to F16 data. Its F16 form is itself, with all its float inputs in F16. */
typedef enum {
    HALF_NEVER,
    HALF_MOVES,   /* it only copies elements, so it follows its inputs */
    HALF_FOLLOWS, /* between float32 neighbours it stays float32 */
    HALF_ALWAYS,  /* worth converting its inputs for */
} HalfUse;

enum { MAX_OUTPUTS = 2 };

/* Numbers at or below this stand for "masked" where they lead to a softmax. The mildest usual mask is
 * -10000, and a score is added to it. */
#define MASKED_LOGIT (-9e3F)

/* A layer's weights, each a whole number of its output channel's step. */
typedef struct {
    const float *weights, *steps;
} RoundedWeights;

/* What the quantizer asks of an operator. */
typedef struct {
    /* The node's inputs in the new graph. Float values that are not constant have been quantized, each to I8
     * or I16 in any mix. Constants are as they were, and may be broadcasts. */
    Value *const *inputs;
    Encoding outputs[MAX_OUTPUTS];
    float least_output;                    /* in calibration, without any headroom */
    const float *input_means;              /* of input 0, per channel, for bias correction; may be NULL */
    const RoundedWeights *rounded_weights; /* better than the nearest ones; may be NULL */
    bool weights_only; /* instead: the inputs are still float, and only the weights become int8 */
} IntegerRequest;

/* A function of single elements, applied with broadcasting. */
typedef struct {
    int arity;
    bool is_predicate;                           /* gives BOOL */
    double (*real)(const double *operands);      /* NULL if it takes no floats */
    int64_t (*integer)(const int64_t *operands); /* NULL if it takes no integers */
} Elementwise;

typedef struct Operator {
    const char *name;
    size_t attributes_size;
    const Attribute *attributes; /* ends with a NULL name; NULL if there are none */
    const void *defaults;        /* attributes that the text form leaves out; NULL means zeros */

    /* The first `required_inputs` are there; the rest, up to `max_inputs`, may be NULL. */
    int required_inputs, max_inputs;
    int extra_outputs;

    bool is_view; /* shows its input's memory in another way, and computes nothing */
    const Elementwise *elementwise;

    /* Checks inputs and attributes, and sets the types of the outputs. */
    void (*infer)(Context *cx, Node *node);
    /* The plainest possible computation, into zeroed outputs. It shares no code with the kernels.
     * Unless it only moves elements, it sees F16 tensors as F32. */
    void (*evaluate)(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs);
    /* How many terms that takes for each element of the result; NULL if a few. */
    double (*terms)(const Node *node);
    void (*lower)(Lowering *lowering, const Node *node);
    /* If the result contains an input unchanged: where, so that its producer can write it there. */
    bool (*locate)(const Node *node, int input, const View *result, View *part);

    HalfUse half_use;
    bool (*suits_half)(const Node *node); /* NULL if every node does */

    IntegerUse integer_use;
    bool has_weights;      /* so it is asked for `weights_only` too */
    unsigned wide_inputs;  /* a bit per input that should be I16 even in an int8 model */
    unsigned wide_outputs; /* likewise; these always are */
    unsigned logit_inputs; /* in these, the least stored number stands for a masked position */
    /* Builds the integer form, or returns NULL if this node has none. A second output is the producer's.
     * Without this hook, the node is rebuilt on the request's inputs. */
    Value *(*quantize)(Graph *graph, const Node *node, const IntegerRequest *request);
    /* For calibration: the largest magnitude that the last output took on the way to its final value. */
    float (*peak_inside)(Context *cx, const Node *node, const Tensor *inputs);
} Operator;

enum { ANY_INPUT_COUNT = 1 << 20 };

bool same_attribute(const Attribute *attribute, const void *attributes_a, const void *attributes_b);

#endif
