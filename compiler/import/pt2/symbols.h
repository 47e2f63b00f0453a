/* Dynamic sizes. The file gives each as an expression over symbols, which take their values from the inputs'
 * shapes. A "record" is the file's description of one tensor. */
#ifndef TINE_IMPORT_PT2_SYMBOLS_H
#define TINE_IMPORT_PT2_SYMBOLS_H

#include "base/table.h"
#include "formats/json.h"
#include "formats/torch_save.h"

#define DEPENDS_ON_DATA                                                                                      \
    "a shape or a Python number depends on the data, and Tine fixes those ahead of time; keep full shapes, " \
    "and select with torch.where"

typedef struct {
    Context *cx;
    Table values; /* double, by name */
} Symbols;

static inline Symbols new_symbols(Context *cx) { return (Symbols){cx, {.cx = cx}}; }

/* `number` is a plain or a symbolic integer, float or bool of the file. These fail on a symbol without a
 * value. */
double symbolic_real(const Symbols *symbols, Json number);
int64_t symbolic_integer(const Symbols *symbols, Json number);

/* `text` has no symbols. */
double evaluate_expression(const Symbols *symbols, const char *text);

bool is_determined(const Symbols *symbols, Json number);
/* A symbol that it depends on, or NULL. */
const char *any_symbol(Json number);
/* The value that it had for the example inputs. */
int64_t example_integer(Json number);
/* Whether the number can have that value. If that settles a symbol, the symbol keeps it. */
bool unify_number(Symbols *symbols, Json number, double value);
bool unify_shape(Symbols *symbols, Json record, Shape shape);

const ScalarType *recorded_scalar_type(Json record);
bool has_determined_shape(const Symbols *symbols, Json record);
Layout recorded_layout(const Symbols *symbols, Json record);

/* The type that a graph computes it in. */
DType computed_dtype(const ScalarType *scalar);
Type computed_type(Context *cx, const Layout *layout);

#endif
