/* The names in one graph of the file. A "value" here is an argument or an output of a node, whose JSON key
 * gives its kind: "as_tensor", "as_ints", "as_sym_int", ... */
#ifndef TINE_IMPORT_PT2_SCOPE_H
#define TINE_IMPORT_PT2_SCOPE_H

#include "base/text.h"
#include "import/pt2/symbols.h"
#include "import/pt2/variable.h"

typedef struct {
    Graph *graph;
    Symbols *symbols;
    Json json;
    Table variables; /* a variable without a storage is the result of a refused node, of unknown shape */
} Scope;

static inline bool is_kind(Json value, const char *kind) { return same_string(value.key, kind); }
Json list_item(Json list, int index);

/* The tensors that a value names. NULL stands for a None in a list. */
Strings tensor_names(Json value);
Json tensor_record(const Scope *scope, const char *name);
Variable *find_variable(const Scope *scope, const char *name);

/* Bools count as integers. */
bool is_integer_number(Json value);
bool is_number(Json value);
/* What the file says that a named symbolic number equals; null for any other value. */
Json symbolic_definition(const Scope *scope, Json value);
int64_t integer_number(const Scope *scope, Json value);
double real_number(const Scope *scope, Json value);

#endif
