#include "delegate/builder.h"

#include "base/text.h"
#include "ir/evaluate.h"

static const char *key_of(const Builder *builder, const Value *value) {
    return format(builder->cx, "%d", value->id);
}

int new_tensor_number(Builder *builder, Type type) {
    if (builder->widens_half && type.dtype == F16) type.dtype = F32;
    push(builder->cx, &builder->subgraph->tensors, (DelegatedTensor){.type = type});
    return builder->subgraph->tensors.count - 1;
}

const void *elements_of(const Builder *builder, Value *value) {
    Tensor tensor = constant_tensor(builder->cx, value);
    if (!builder->widens_half || dtype_of(value) != F16) return tensor.data;
    const char *key = key_of(builder, value);
    if (!table_get(builder->widened, key))
        table_set(builder->widened, key, convert_tensor(builder->cx, &tensor, F32).data);
    return table_get(builder->widened, key);
}

bool has_tensor(const Builder *builder, const Value *value) {
    return table_get(&builder->numbers, key_of(builder, value)) != NULL;
}

void set_tensor_of(Builder *builder, const Value *value, int number) {
    table_set(&builder->numbers, key_of(builder, value), duplicate(builder->cx, &number, 1, sizeof number));
}

int tensor_of(Builder *builder, Value *value) {
    if (!value) return NO_TENSOR;
    const int *known = table_get(&builder->numbers, key_of(builder, value));
    if (known) return *known;
    int number = new_tensor_number(builder, value->type);
    if (value->is_constant) tensor_at(builder, number)->constant = elements_of(builder, value);
    set_tensor_of(builder, value, number);
    return number;
}

Operation *new_operation(Builder *builder, const char *name) {
    DelegatedGraph *subgraph = builder->subgraph;
    push(builder->cx, &subgraph->operations, (Operation){.name = name, .origin = builder->origin});
    return &subgraph->operations.items[subgraph->operations.count - 1];
}
