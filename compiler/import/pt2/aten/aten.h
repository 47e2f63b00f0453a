/* PyTorch's operators. Each has one row, for all its overloads and its in-place form, in its family's file.
 */
#ifndef TINE_IMPORT_PT2_ATEN_ATEN_H
#define TINE_IMPORT_PT2_ATEN_ATEN_H

#include "base/arithmetic.h"
#include "import/formulas.h"
#include "import/pt2/promotion.h"
#include "ops/concat.h"

enum {
    VIEW = 1,             /* the results share the first argument's memory */
    VIEW_IF_POSSIBLE = 2, /* they do if the strides allow it */
    SHAPED_BY_RECORD = 4, /* the arguments that the handler leaves alone show in the results' records */
    TAKES_COMPLEX = 8,    /* the handler knows about a complex tensor's last axis */
    LINEAR = 16,          /* real and imaginary parts can go through the handler separately */
};

typedef struct AtenOperator {
    const char *name;
    /* Returns the last result, or NULL after giving them all. Results are cast to their recorded types. */
    Value *(*import)(Call *call);
    unsigned traits;
    /* For handlers that serve several rows: */
    int variant;
    const Operator *op;
    Value *(*formula)(Graph *graph, Value *x);
    Value *(*combine)(Graph *graph, Value *a, Value *b);
} AtenOperator;

#define ATEN(aten_name, ...) \
    { .name = "aten." aten_name, .import = __VA_ARGS__ }

/* Each ends with a row without a name. */
extern const AtenOperator aten_activations[], aten_arithmetic[], aten_complex_makers[], aten_convolutions[],
    aten_creation[], aten_fourier[], aten_indexing[], aten_joining[], aten_logic[], aten_norms[],
    aten_pooling[], aten_products[], aten_quantization[], aten_ranking[], aten_reductions[], aten_resizing[],
    aten_sequences[], aten_slices[], aten_views[];

/* These replace the rows of the same names when complex numbers are involved. */
extern const AtenOperator aten_complex_forms[];

/* Rows by name. */
Table index_operators(Context *cx);
Table index_complex_operators(Context *cx);

/* Why an operator has no row, and what to do. */
const char *reason_for_refusal(const char *name);

/* Handlers that several families use: the row's `formula` of self, and its `combine` of self and other. */
Value *import_formula(Call *call);
Value *import_combination(Call *call);
/* The positions of a constant's true elements, as one list per axis. */
Value *import_nonzero_lists(Call *call);

/* x times an argument whose default is 1. */
Value *scaled_by(Call *call, Value *x, const char *name);
/* A list with an entry per channel, shaped to broadcast along axis 1 of a tensor of that rank. */
Value *per_channel(Call *call, Value *list, int rank);
/* A tensor or a number, made complex if it is not. */
Value *complex_operand(Call *call, const char *name);
/* The result of an einsum that only rearranges one tensor, and so shares its memory. Else NULL. */
Value *einsum_view(Call *call, const char *equation);
PadMode pad_mode_or(Call *call, const char *name, PadMode fallback);
/* Reduces x as the arguments `dim` and `keepdim` say. */
Value *reduce_as_asked(Call *call, const Operator *op, Value *x);

#endif
