/* One node of the file, as its handler sees it. Arguments go by their names in the operator's schema, and the
 * file leaves out those that have their default. "a|b" accepts either name, and "self" also finds a first
 * argument of any name. An argument that the handler never asks for gets the node refused. */
#ifndef TINE_IMPORT_PT2_CALL_H
#define TINE_IMPORT_PT2_CALL_H

#include "import/pt2/scope.h"

typedef struct {
    const char *name;
    Json value; /* its key is its kind: "as_tensor", "as_ints", ... */
    bool was_read;
} Argument;

/* A linear operator on complex tensors is imported once for each part. */
typedef enum { WHOLE, REAL_PART, IMAGINARY_PART } Part;

typedef struct {
    Context *cx;
    Graph *graph;
    Scope *scope;
    const struct AtenOperator *row;
    const char *overload; /* "default", "Tensor", ... */
    Vector(Argument) arguments;
    Strings result_names; /* of the tensors */
    Json outputs;
    Values results;
    Part part;
    bool widens_halves;        /* since float32 takes part */
    bool is_in_place, is_copy; /* a copy never shares its argument's storage */
    const Variable *viewed;    /* set by a handler whose result is a view only for some arguments */
} Call;

typedef Vector(int64_t) Integers;
typedef Vector(Variable *) Variables;

/* False for None too. */
bool has_argument(Call *call, const char *name);
/* For an argument that cannot change the result. */
static inline void skip_argument(Call *call, const char *name) { has_argument(call, name); }
bool is_tensor_argument(Call *call, const char *name);
bool is_complex_argument(Call *call, const char *name);
bool is_string_argument(Call *call, const char *name);
/* As the file has it. */
Json required_argument(Call *call, const char *name);

Variables variables_argument(Call *call, const char *name);
Variable *variable_argument(Call *call, const char *name);
Value *tensor_argument(Call *call, const char *name);
Value *optional_tensor(Call *call, const char *name);
/* With NULL for each None. */
Values tensor_list(Call *call, const char *name);
/* Fails unless the list has `count` tensors, or at least one if `count` is 0. */
Values full_tensor_list(Call *call, const char *name, int count);

/* Data, as opposed to indices and masks: a tensor or a number, converted. */
Value *operand(Call *call, const char *name, DType dtype);
Values operand_list(Call *call, const char *name, DType dtype);

int64_t integer_argument(Call *call, const char *name);
int64_t integer_or(Call *call, const char *name, int64_t fallback);
/* Fails outside [least, MAX_ELEMENTS]. Without a default, pass one below `least`. */
int64_t size_or(Call *call, const char *name, int64_t fallback, int64_t least);
double real_argument(Call *call, const char *name);
double real_or(Call *call, const char *name, double fallback);
bool flag_or(Call *call, const char *name, bool fallback);
const char *string_or(Call *call, const char *name, const char *fallback);
/* The position of the argument among `choices`, which end with NULL. The first is the default. */
int choice_argument(Call *call, const char *name, const char *const *choices);

/* Empty if absent. One number counts as a list. */
Integers integer_list_argument(Call *call, const char *name);
double real_item_or(Call *call, const char *name, int index, double fallback);
/* `count` sizes of at least `least`, given one by one, once for all, or not at all. */
Shape sizes_or(Call *call, const char *name, int count, int64_t fallback, int64_t least);

/* Resolves a negative axis. As in PyTorch, a scalar has an axis 0. */
int resolve_axis(const Call *call, int64_t axis, int rank);
int axis_or(Call *call, const char *name, int fallback, int rank);
/* Distinct axes, in the order given. */
Shape axis_list(Call *call, const char *name, int rank);

/* The first result, as the file records it. The shape includes a complex tensor's last axis. */
Layout result_layout(const Call *call);
DType result_dtype(const Call *call);
Shape nth_result_shape(const Call *call, int index);
static inline Shape result_shape(const Call *call) { return nth_result_shape(call, 0); }

/* Adds a result. What a handler returns comes after these. */
static inline void give(Call *call, Value *result) { push(call->cx, &call->results, result); }

static inline Value *self(Call *call) { return tensor_argument(call, "self"); }
/* Not counting a complex tensor's last axis. */
static inline int self_rank(Call *call) { return variable_argument(call, "self")->layout.shape.rank; }
/* Converted to the result's type. */
static inline Value *promoted(Call *call, const char *name) {
    return operand(call, name, result_dtype(call));
}

/* Fails, saying that the arguments contradict each other, unless the condition holds. */
void expect(const Call *call, bool condition);
/* Fails, saying that this use of the operator is not supported. */
_Noreturn void refuse(const Call *call, const char *what);
_Noreturn void refuse_training(const Call *call);
/* The elements of a value that decides a shape. Fails unless they are constant. */
Tensor known_tensor(const Call *call, Value *value);

#endif
