/* A model as pure values of static shape. Nodes are in an order in which they can run. */
#ifndef TINE_IR_GRAPH_H
#define TINE_IR_GRAPH_H

#include "ir/operator.h"

struct Value {
    Type type;
    Node *producer;     /* NULL for inputs, state and stored constants */
    int id;             /* below Graph.value_count: an index for side tables */
    int uses;           /* by live nodes, outputs and state; see graph_sweep */
    bool is_constant;   /* depends on no input or state */
    void *data;         /* a constant's elements; those of a computed one appear when first asked for */
    Value *replacement; /* set by a rewrite, until its users have been redirected */
};

/* Where in the user's model a node came from. Either may be NULL. */
typedef struct {
    const char *module; /* "layer1.0.conv1" */
    const char *source; /* "resnet.py:92" */
} Origin;

struct Node {
    const Operator *op;
    const void *attributes;
    Value **inputs; /* at least op->max_inputs slots unless that is ANY_INPUT_COUNT; absent ones are NULL */
    int input_count;
    Value *outputs[MAX_OUTPUTS];
    int output_count;
    Origin origin;
    bool is_dead;
};

typedef struct {
    const char *name;
    Value *value;
    DType file_dtype; /* as the author had it: an F64 or BF16 port computes as F32 */
    int position;     /* among the author's inputs or outputs, of which options may have removed some */
} Port;

typedef struct {
    const char *name;
    Value *current, *next; /* before and after a call */
    Tensor initial;
} State;

typedef Vector(Value *) Values;
typedef Vector(Node *) Nodes;
typedef Vector(Port) Ports;

struct Graph {
    Context *cx;
    Nodes nodes;
    Ports inputs, outputs;
    Vector(State) states;
    int value_count;
    Origin origin;       /* given to new nodes */
    bool is_retrainable; /* its weights may be replaced, so its structure must not rest on their values */
};

Graph *new_graph(Context *cx);

Value *add_input(Graph *graph, const char *name, Type type);
void add_output(Graph *graph, const char *name, Value *value);
/* Returns the state's index. It keeps its value until `set_next_state` says otherwise. */
int add_state(Graph *graph, const char *name, Tensor initial);
void set_next_state(Graph *graph, int state, Value *next);

/* The graph takes the tensor's data over. */
Value *constant(Graph *graph, Tensor tensor);
/* Rank 0. */
Value *scalar(Graph *graph, DType dtype, double number);
Value *integer_scalar(Graph *graph, DType dtype, int64_t number);
Value *float_list(Graph *graph, const float *numbers, int64_t count);
Value *integer_list(Graph *graph, const int64_t *numbers, int64_t count);

/* Appends a node, with copies of `inputs` and `attributes`. Fails if the operator rejects them. */
Node *add_node(Graph *graph, const Operator *op, Value *const *inputs, int input_count,
               const void *attributes);
/* The same operator and attributes on other inputs. */
Node *rebuild_node(Graph *graph, const Node *node, Value *const *inputs);

/* The first output of a new node: APPLY(graph, &op_add, NULL, a, b). */
#define APPLY(graph, op, attributes, ...)                                              \
    (add_node((graph), (op), (Value *[]){__VA_ARGS__},                                 \
              (int)(sizeof((Value *[]){__VA_ARGS__}) / sizeof(Value *)), (attributes)) \
         ->outputs[0])

/* Drops one use, and with the last one the node that made the value, and so on upwards. */
void drop_use(Graph *graph, Value *value);
/* Removes the nodes that no output or state depends on, which makes every `uses` exact. */
void graph_sweep(Graph *graph);
/* Whether any node's first input or first result is quantized. */
bool has_quantized_values(const Graph *graph);
/* Whether any is F16. */
bool has_half_values(const Graph *graph);
/* Asserts the order of the nodes, the use counts and the types. */
void graph_verify(Graph *graph);

static inline Shape shape_of(const Value *value) { return value->type.shape; }
static inline int rank_of(const Value *value) { return value->type.shape.rank; }
static inline DType dtype_of(const Value *value) { return value->type.dtype; }
static inline int64_t count_of(const Value *value) { return shape_count(value->type.shape); }

/* A negative axis counts from the end. */
static inline int64_t size_of(const Value *value, int axis) {
    return value->type.shape.dims[axis < 0 ? axis + rank_of(value) : axis];
}

/* The node that made the value if it is an `op`, else NULL. */
static inline Node *made_by(const Value *value, const Operator *op) {
    return value && value->producer && value->producer->op == op ? value->producer : NULL;
}

#endif
