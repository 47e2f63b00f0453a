#include "import/pt2/results.h"

#include "import/problems.h"
#include "import/pt2/aten/aten.h"
#include "import/pt2/halves.h"
#include "ops/views.h"

static Value *conform(const Call *call, Value *value, Json record) {
    const ScalarType *scalar = recorded_scalar_type(record);
    Shape shape = shape_of(value);
    if (scalar->is_complex && shape.rank > 0) shape.rank--;
    if (json_count(json_field(record, "sizes")) == 0 && shape_count(shape) == 1) shape.rank = 0;
    bool fits = unify_shape(call->scope->symbols, record, shape);
    Layout layout = recorded_layout(call->scope->symbols, record);
    if (!fits)
        fail(call->cx,
             "Tine computes the shape %s where PyTorch has %s; check the input shapes, or report this as a "
             "fault",
             shape_text(call->cx, shape), shape_text(call->cx, layout.shape));
    Type type = computed_type(call->cx, &layout);
    return cast(call->graph, reshape(call->graph, value, type.shape), type.dtype);
}

/* PyTorch copies exactly when the result's recorded strides are not a view of the argument's. */
static bool can_share_memory(const Layout *source, const Layout *result) {
    Strides strides;
    return source->scalar == result->scalar && shape_count(source->shape) == shape_count(result->shape) &&
           reshape_strides(source->shape, source->strides, result->shape, &strides) &&
           has_strides(result, strides);
}

Variable *result_variable(Call *call, int index, Value *value) {
    Json record = tensor_record(call->scope, call->result_names.items[index]);
    value = conform(call, value, record); /* first, since it may settle the record's sizes */
    Layout layout = recorded_layout(call->scope->symbols, record);
    if (layout.scalar->dtype == F16) value = as_half_result(call, value);
    if (call->viewed) return new_view(call->cx, call->viewed, value, layout);
    unsigned traits = call->row->traits;
    if (traits & (VIEW | VIEW_IF_POSSIBLE) && !call->is_copy) {
        Variables sources = variables_argument(call, "self");
        const Variable *source = sources.items[index % sources.count];
        if (traits & VIEW || can_share_memory(&source->layout, &layout))
            return new_view(call->cx, source, value, layout);
    }
    if (!call->is_in_place && !has_argument(call, "out")) return new_variable(call->cx, value, layout);
    Variable *target = variable_argument(call, call->is_in_place ? "self" : "out");
    if (!same_shape(target->layout.shape, layout.shape)) refuse(call, "resizing a tensor in place");
    write_variable(call->graph, target, value);
    return target;
}

Variable *new_stand_in(const Call *call, const char *name) {
    Layout layout = recorded_layout(call->scope->symbols, tensor_record(call->scope, name));
    Type type = computed_type(call->cx, &layout);
    if (shape_count(type.shape) == 0)
        return new_variable(call->cx, constant(call->graph, new_tensor(call->cx, type)), layout);
    return new_variable(call->cx, stand_in(call->cx, type), layout);
}

static void define_from_records(void *argument) {
    const Call *call = argument;
    for (int i = 0; i < call->result_names.count; i++) {
        const char *name = call->result_names.items[i];
        if (name) table_set(&call->scope->variables, name, new_stand_in(call, name));
    }
}

void define_stand_ins(Call *call) {
    for (int i = 0; i < call->result_names.count; i++)
        if (call->result_names.items[i])
            table_set(&call->scope->variables, call->result_names.items[i], NEW(call->cx, Variable));
    attempt(call->cx, define_from_records, call);
}
