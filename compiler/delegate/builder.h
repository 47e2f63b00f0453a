/* Building a subgraph from nodes. Tensors go by their numbers in it. */
#ifndef TINE_DELEGATE_BUILDER_H
#define TINE_DELEGATE_BUILDER_H

#include "base/table.h"
#include "program/subgraph.h"

typedef struct {
    Context *cx;
    DelegatedGraph *subgraph;
    bool widens_half;
    Table numbers;  /* of the values' tensors */
    Table *widened; /* the F32 elements of F16 constants, which all builders share */
    Origin origin;  /* given to new operations */
} Builder;

int new_tensor_number(Builder *builder, Type type);
/* It is added when first asked for. NO_TENSOR for an absent value. */
int tensor_of(Builder *builder, Value *value);
/* Of a constant, in the type that its tensor would have. */
const void *elements_of(const Builder *builder, Value *value);
bool has_tensor(const Builder *builder, const Value *value);
void set_tensor_of(Builder *builder, const Value *value, int number);

/* These pointers last until the next tensor or operation is added. */
static inline DelegatedTensor *tensor_at(const Builder *builder, int number) {
    return &builder->subgraph->tensors.items[number];
}
Operation *new_operation(Builder *builder, const char *name);

#endif
