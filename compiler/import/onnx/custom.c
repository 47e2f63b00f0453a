#include "import/onnx/custom.h"

#include "import/handover.h"

static Setting numbers_setting(Context *cx, const char *name, DType dtype, const void *numbers, int count) {
    void *copy = duplicate(cx, numbers, (size_t)count, (size_t)dtype_size(dtype));
    return (Setting){name, .numbers = {plain_type(dtype, SHAPE(count)), copy}};
}

static Setting setting_of(Context *cx, const OnnxAttribute *attribute) {
    const char *name = attribute->name;
    switch (attribute->kind) {
    case ONNX_FLOAT:
    case ONNX_FLOATS: return numbers_setting(cx, name, F32, attribute->floats.items, attribute->floats.count);
    case ONNX_INT:
    case ONNX_INTS:
        return numbers_setting(cx, name, I64, attribute->integers.items, attribute->integers.count);
    case ONNX_STRING: return (Setting){name, .text = attribute->strings.items[0]};
    default:
        fail(cx, "its attribute `%s` cannot be described to your function; use an input, numbers or a string",
             name);
    }
}

/* NULL unless every size is fixed. */
static const OnnxDeclaration *full_declaration(const Table *declarations, const char *name) {
    const OnnxDeclaration *declared = table_get(declarations, name);
    if (!declared || !declared->has_shape) return NULL;
    for (int axis = 0; axis < declared->axes.count; axis++)
        if (declared->axes.items[axis].size < 0) return NULL;
    return declared;
}

void onnx_hand_over(OnnxCall *call, const char *name, const Table *declarations) {
    Context *cx = call->cx;
    CustomCall custom = {.name = name};
    bool *is_half = NEW_ARRAY(cx, bool, call->output_names.count);
    for (int i = 0; i < call->output_names.count; i++) {
        const OnnxDeclaration *declared = full_declaration(declarations, call->output_names.items[i]);
        if (!declared)
            fail(cx,
                 "the file does not give the type and the fixed shape of its output %d; add them to the "
                 "graph's value_info",
                 i);
        const OnnxElementType *element = onnx_element_type(cx, declared->element_type);
        Type type = {.dtype = onnx_computed_dtype(cx, element)};
        for (int axis = 0; axis < declared->axes.count; axis++)
            type.shape = shape_append(cx, type.shape, declared->axes.items[axis].size);
        push(cx, &custom.results, type);
        is_half[i] = element->dtype == F16;
    }
    for (int i = 0; i < call->attributes.count; i++)
        push(cx, &custom.settings, setting_of(cx, &call->attributes.items[i]));
    Values inputs = {0};
    for (int i = 0; i < call->inputs.count; i++) push(cx, &inputs, onnx_optional_input(call, i));
    inputs = present_inputs(cx, &custom, inputs);
    Values results = hand_over(call->graph, custom, inputs);
    for (int i = 0; i < results.count; i++)
        push(cx, &call->results, (OnnxBinding){results.items[i], .is_half = is_half[i]});
}
