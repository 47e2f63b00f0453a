/* One TFLite operator on its way into the graph: what handlers read and give.
 *
 * A tensor is held in the form that kernels compute on: floats as F32, uint8 as the I8 of the same real
 * numbers, and what has no integer form (asymmetric int16, constants with a scale per channel) as real
 * numbers in F32. */
#ifndef TINE_IMPORT_TFLITE_CALL_H
#define TINE_IMPORT_TFLITE_CALL_H

#include "import/model.h"
#include "import/tflite/file.h"

typedef struct Call Call;

/* A row of a family's table, which ends with {0}. */
typedef struct {
    const char *name;
    /* Returns the last result, or NULL if it has given them all. */
    Value *(*import)(Call *call);
    const Operator *op;                        /* for handlers that serve several rows */
    Value *(*formula)(Graph *graph, Value *x); /* likewise */
} Builtin;

/* What SPACE_TO_BATCH_ND made, so that BATCH_TO_SPACE_ND can see a dilated convolution. */
typedef struct {
    Value *source, *result;
    Shape block, before, after;
} Blocking;

enum { NO_STATE = -1 };

/* variables.h works on these. */
typedef struct {
    const FileTensor *tensor; /* NULL for a resource */
    const char *container, *name;
    Value *initial;
    int state; /* in the graph, from its first use outside an initialiser */
} FileVariable;

/* One file's import. */
typedef struct {
    Model *model;
    const ImportOptions *options;
    TfliteFile file;
    Vector(Blocking) blockings;
    Vector(FileVariable) variables;
    bool is_initialising;      /* inside CALL_ONCE */
    int depth, operator_count; /* of subgraphs that are running, and of operators that have run */
    int rerounded_layers;      /* whose asymmetric weights did not fit int8 */
} Importer;

/* One run of a subgraph. */
typedef struct {
    Importer *importer;
    const Subgraph *subgraph;
    Value **values; /* by tensor; NULL until it is written, or first read if it is a constant */
} Scope;

struct Call {
    Context *cx;
    Graph *graph;
    Scope *scope;
    const FileOperator *source;
    const Builtin *row;
    Values results;
};

/* Fails with "Tine does not support WHAT". */
_Noreturn void refuse_builtin(const Call *call, const char *what);
/* Fails unless the file holds what TFLite itself demands: "`needs`". */
static inline void expect_builtin(const Call *call, bool holds, const char *needs) {
    if (!holds) fail(call->cx, "it needs %s, so the file is damaged; convert it again", needs);
}

/* Tensors */

/* The type in which a tensor is held. */
Type held_type(const FileTensor *tensor);
/* From the type that a port has in the file to the held one, and back. */
Value *held_form(Graph *graph, Value *port);
Value *port_form(Graph *graph, Value *held, Type port);
Value *scope_value(Scope *scope, int tensor);
void set_scope_value(Scope *scope, int tensor, Value *value);
/* The value as that tensor holds it. Floats are quantized. Integers keep their bytes, as in TFLite. */
Value *conform_to(Graph *graph, Value *value, const FileTensor *tensor);

bool has_operand(const Call *call, int index);
const FileTensor *operand_record(const Call *call, int index);
const FileTensor *result_record(const Call *call, int index);
Value *operand_at(const Call *call, int index);
/* Dequantized. */
Value *real_operand(const Call *call, int index);
/* Of the first result, as it is held. */
Encoding result_encoding(const Call *call);
/* Whether the first operand and the first result are both held as quantized integers. */
bool is_integer_call(const Call *call);
void give_result(Call *call, Value *result);

/* An operand that must be known now, with its elements as I64. */
Tensor known_integers(const Call *call, int index);
/* The same for a short list, and for one number. */
Shape known_list(const Call *call, int index);
int64_t known_integer(const Call *call, int index);
/* Counts a negative one from the end. */
int checked_axis(const Call *call, int64_t axis, int rank);

/* Options, by their position in the operator's table. Enumerations and flags have a byte. */
static inline int64_t int_option(const Call *call, int field, int64_t fallback) {
    return flat_integer(call->source->options, field, 4, fallback);
}
static inline int byte_option(const Call *call, int field) {
    return (int)flat_integer(call->source->options, field, 1, 0);
}
static inline float float_option(const Call *call, int field) {
    return flat_float(call->source->options, field, 0);
}

#endif
