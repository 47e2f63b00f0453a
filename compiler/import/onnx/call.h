/* One node of an ONNX file, as its handler sees it. Inputs go by position and attributes by name. An input or
 * an attribute that the handler never asks for gets the node refused. All floats are F32 here. */
#ifndef TINE_IMPORT_ONNX_CALL_H
#define TINE_IMPORT_ONNX_CALL_H

#include "import/onnx/file.h"
#include "import/onnx/tensors.h"
#include "ir/graph.h"

/* What a name in the file stands for. With neither a value nor a sequence, its node was refused. */
typedef struct {
    Value *value;
    const Values *sequence;
    const OnnxElementType *borrowed_type; /* NULL unless the value's own type only holds the numbers */
    bool is_half;                         /* the value is F32 all the same */
    bool is_absent;                       /* a function's input that its caller left out */
} OnnxBinding;

/* A constant, from a TensorProto. */
OnnxBinding onnx_stored_binding(Graph *graph, Cursor tensor);

typedef struct {
    Context *cx;
    Graph *graph;
    const struct OnnxOperator *row;
    int opset;                    /* the version of the standard operators */
    Vector(OnnxBinding *) inputs; /* NULL for one that is left out */
    Strings output_names;
    OnnxAttributes attributes;
    bool *input_was_read, *attribute_was_read;
    Vector(OnnxBinding) results;
    bool gives_halves; /* as its inputs are, unless its handler says otherwise */
    Value *unknown;    /* what should have been constant, if that is why the node was refused */
} OnnxCall;

/* Inputs. Those past the last count as left out. */
bool onnx_has_input(OnnxCall *call, int index);
Value *onnx_input(OnnxCall *call, int index);
Value *onnx_optional_input(OnnxCall *call, int index);
/* All of them; at least one. */
Values onnx_inputs(OnnxCall *call);
/* For one that may be a sequence, or of a borrowed type. */
OnnxBinding onnx_binding(OnnxCall *call, int index);

/* Inputs that must be known when compiling. These fail, with the remedy, if they depend on the data. */
Tensor onnx_known(OnnxCall *call, Value *value);
int64_t onnx_known_integer(OnnxCall *call, int index, int64_t fallback);
double onnx_known_real(OnnxCall *call, int index, double fallback);
/* Empty if left out. */
OnnxIntegers onnx_known_integers(OnnxCall *call, int index);
/* A checked shape. */
Shape onnx_known_shape(OnnxCall *call, int index);

/* Attributes. Asking whether one is there counts as reading it. */
bool onnx_has(OnnxCall *call, const char *name);
/* For an attribute that cannot change the result. */
static inline void onnx_skip(OnnxCall *call, const char *name) { onnx_has(call, name); }
/* NULL if absent. Fails if it is of another kind. */
const OnnxAttribute *onnx_attribute(OnnxCall *call, const char *name, OnnxAttributeKind kind);
int64_t onnx_required_int(OnnxCall *call, const char *name);
int64_t onnx_int(OnnxCall *call, const char *name, int64_t fallback);
/* Fails outside [least, MAX_ELEMENTS]. Without a default, pass one below `least`. */
int64_t onnx_size(OnnxCall *call, const char *name, int64_t fallback, int64_t least);
bool onnx_flag(OnnxCall *call, const char *name, bool fallback);
float onnx_float(OnnxCall *call, const char *name, float fallback);
const char *onnx_string(OnnxCall *call, const char *name, const char *fallback);
/* The position of the string among `choices`, which end with NULL. The first is the default. */
int onnx_choice(OnnxCall *call, const char *name, const char *const *choices);
/* Lists are empty if absent. */
OnnxIntegers onnx_ints(OnnxCall *call, const char *name);
OnnxFloats onnx_floats(OnnxCall *call, const char *name);
/* `count` sizes of at least `least`; each is `fallback` if the attribute is absent. */
Shape onnx_sizes(OnnxCall *call, const char *name, int count, int64_t fallback, int64_t least);
/* A list that was an attribute until a later opset made it an input. */
OnnxIntegers onnx_ints_or_input(OnnxCall *call, const char *name, int index);

/* Resolves a negative axis, and fails unless it is below `rank`. */
int onnx_resolve_axis(const OnnxCall *call, int64_t axis, int rank);
/* The attribute `axis`, resolved. */
int onnx_axis(OnnxCall *call, int64_t fallback, int rank);
/* Distinct axes, resolved, in the order given. */
Shape onnx_resolve_axes(const OnnxCall *call, OnnxIntegers axes, int rank);
/* The same, but an empty list stands for all. */
Shape onnx_axes_or_all(const OnnxCall *call, OnnxIntegers listed, int rank);

/* Whether the node names this output. Those that a handler does not give are refused only if they are used.
 */
bool onnx_wants_output(const OnnxCall *call, int index);
/* Adds a result, or NULL in place of one. What a handler returns comes after these. */
void onnx_give(OnnxCall *call, Value *result);

/* Fails, saying that the inputs and attributes contradict each other. */
_Noreturn void onnx_contradict(const OnnxCall *call);
static inline void onnx_expect(const OnnxCall *call, bool condition) {
    if (!condition) onnx_contradict(call);
}
/* Fails with "Tine does not support WHAT". */
_Noreturn void onnx_refuse(const OnnxCall *call, const char *what);

#endif
