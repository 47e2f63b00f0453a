/* Reading and checking a node's inputs and attributes. */
#include "import/onnx/call.h"

#include "base/text.h"
#include "ir/evaluate.h"
#include "ops/views.h"

#include <inttypes.h>

OnnxBinding onnx_stored_binding(Graph *graph, Cursor tensor) {
    OnnxTensor stored = load_onnx_tensor(tensor);
    return (OnnxBinding){.value = constant(graph, stored.tensor),
                         .borrowed_type = stored.type->is_borrowed ? stored.type : NULL,
                         .is_half = stored.type->dtype == F16};
}

void onnx_contradict(const OnnxCall *call) {
    fail(call->cx, "its inputs and attributes do not fit each other; check the input shapes, or export "
                   "the model again");
}

void onnx_refuse(const OnnxCall *call, const char *what) {
    fail(call->cx, "Tine does not support %s; rewrite this step without it", what);
}

bool onnx_has_input(OnnxCall *call, int index) {
    if (index >= call->inputs.count) return false;
    call->input_was_read[index] = true;
    return call->inputs.items[index] != NULL;
}

OnnxBinding onnx_binding(OnnxCall *call, int index) {
    if (!onnx_has_input(call, index)) fail(call->cx, "it lacks input %d; export the model again", index);
    return *call->inputs.items[index];
}

Value *onnx_input(OnnxCall *call, int index) {
    OnnxBinding binding = onnx_binding(call, index);
    if (binding.sequence) onnx_refuse(call, "a sequence in place of a tensor");
    if (binding.borrowed_type) onnx_computed_dtype(call->cx, binding.borrowed_type);
    return binding.value;
}

Value *onnx_optional_input(OnnxCall *call, int index) {
    return onnx_has_input(call, index) ? onnx_input(call, index) : NULL;
}

Values onnx_inputs(OnnxCall *call) {
    Values values = {0};
    for (int i = 0; i == 0 || i < call->inputs.count; i++) push(call->cx, &values, onnx_input(call, i));
    return values;
}

Tensor onnx_known(OnnxCall *call, Value *value) {
    if (value->is_constant) return constant_tensor(call->cx, value);
    call->unknown = value;
    fail(call->cx, "something that Tine must know when compiling depends on the inputs");
}

static Tensor known_number(OnnxCall *call, int index) {
    Tensor tensor = onnx_known(call, onnx_input(call, index));
    onnx_expect(call, tensor_count(&tensor) == 1);
    return tensor;
}

int64_t onnx_known_integer(OnnxCall *call, int index, int64_t fallback) {
    if (!onnx_has_input(call, index)) return fallback;
    Tensor tensor = known_number(call, index);
    return get_integer(&tensor, 0);
}

double onnx_known_real(OnnxCall *call, int index, double fallback) {
    if (!onnx_has_input(call, index)) return fallback;
    Tensor tensor = known_number(call, index);
    return get_real(&tensor, 0);
}

OnnxIntegers onnx_known_integers(OnnxCall *call, int index) {
    OnnxIntegers list = {0};
    if (!onnx_has_input(call, index)) return list;
    Tensor tensor = onnx_known(call, onnx_input(call, index));
    for (int64_t i = 0; i < tensor_count(&tensor); i++) push(call->cx, &list, get_integer(&tensor, i));
    return list;
}

Shape onnx_known_shape(OnnxCall *call, int index) {
    onnx_expect(call, onnx_has_input(call, index));
    OnnxIntegers sizes = onnx_known_integers(call, index);
    Shape shape = {0};
    for (int i = 0; i < sizes.count; i++) shape = shape_append(call->cx, shape, sizes.items[i]);
    check_shape(call->cx, shape);
    return shape;
}

static const OnnxAttribute *find_attribute(OnnxCall *call, const char *name) {
    for (int i = 0; i < call->attributes.count; i++) {
        if (!same_string(call->attributes.items[i].name, name)) continue;
        call->attribute_was_read[i] = true;
        return &call->attributes.items[i];
    }
    return NULL;
}

bool onnx_has(OnnxCall *call, const char *name) { return find_attribute(call, name) != NULL; }

const OnnxAttribute *onnx_attribute(OnnxCall *call, const char *name, OnnxAttributeKind kind) {
    const OnnxAttribute *attribute = find_attribute(call, name);
    if (attribute && attribute->kind != kind)
        fail(call->cx, "its attribute `%s` is of the wrong kind; export the model again", name);
    return attribute;
}

static void require_attribute(OnnxCall *call, const char *name) {
    if (!onnx_has(call, name)) fail(call->cx, "it lacks the attribute `%s`; export the model again", name);
}

int64_t onnx_required_int(OnnxCall *call, const char *name) {
    require_attribute(call, name);
    return onnx_int(call, name, 0);
}

int64_t onnx_int(OnnxCall *call, const char *name, int64_t fallback) {
    const OnnxAttribute *attribute = onnx_attribute(call, name, ONNX_INT);
    return attribute ? attribute->integers.items[0] : fallback;
}

static int64_t checked_size(OnnxCall *call, const char *name, int64_t size, int64_t least) {
    if (size >= least && size <= MAX_ELEMENTS) return size;
    require_attribute(call, name);
    onnx_refuse(call, format(call->cx, "%" PRId64 " as its `%s`", size, name));
}

int64_t onnx_size(OnnxCall *call, const char *name, int64_t fallback, int64_t least) {
    return checked_size(call, name, onnx_int(call, name, fallback), least);
}

bool onnx_flag(OnnxCall *call, const char *name, bool fallback) {
    return onnx_int(call, name, fallback) != 0;
}

float onnx_float(OnnxCall *call, const char *name, float fallback) {
    const OnnxAttribute *attribute = onnx_attribute(call, name, ONNX_FLOAT);
    return attribute ? attribute->floats.items[0] : fallback;
}

const char *onnx_string(OnnxCall *call, const char *name, const char *fallback) {
    const OnnxAttribute *attribute = onnx_attribute(call, name, ONNX_STRING);
    return attribute ? attribute->strings.items[0] : fallback;
}

int onnx_choice(OnnxCall *call, const char *name, const char *const *choices) {
    const char *chosen = onnx_string(call, name, choices[0]);
    for (int i = 0; choices[i]; i++)
        if (same_string(chosen, choices[i])) return i;
    onnx_refuse(call, format(call->cx, "%s=\"%s\"", name, chosen));
}

OnnxIntegers onnx_ints(OnnxCall *call, const char *name) {
    const OnnxAttribute *attribute = onnx_attribute(call, name, ONNX_INTS);
    return attribute ? attribute->integers : (OnnxIntegers){0};
}

OnnxFloats onnx_floats(OnnxCall *call, const char *name) {
    const OnnxAttribute *attribute = onnx_attribute(call, name, ONNX_FLOATS);
    return attribute ? attribute->floats : (OnnxFloats){0};
}

Shape onnx_sizes(OnnxCall *call, const char *name, int count, int64_t fallback, int64_t least) {
    OnnxIntegers list = onnx_ints(call, name);
    onnx_expect(call, count >= 0 && count <= MAX_RANK && (list.count == 0 || list.count == count));
    Shape sizes = {.rank = count};
    for (int i = 0; i < count; i++)
        sizes.dims[i] = checked_size(call, name, list.count ? list.items[i] : fallback, least);
    return sizes;
}

OnnxIntegers onnx_ints_or_input(OnnxCall *call, const char *name, int index) {
    return onnx_has(call, name) ? onnx_ints(call, name) : onnx_known_integers(call, index);
}

int onnx_resolve_axis(const OnnxCall *call, int64_t axis, int rank) {
    onnx_expect(call, axis >= -rank && axis < rank);
    return (int)(axis < 0 ? axis + rank : axis);
}

int onnx_axis(OnnxCall *call, int64_t fallback, int rank) {
    return onnx_resolve_axis(call, onnx_int(call, "axis", fallback), rank);
}

Shape onnx_resolve_axes(const OnnxCall *call, OnnxIntegers axes, int rank) {
    Shape resolved = {0};
    for (int i = 0; i < axes.count; i++) {
        resolved = shape_append(call->cx, resolved, onnx_resolve_axis(call, axes.items[i], rank));
        for (int j = 0; j < i; j++) onnx_expect(call, resolved.dims[j] != resolved.dims[i]);
    }
    return resolved;
}

Shape onnx_axes_or_all(const OnnxCall *call, OnnxIntegers listed, int rank) {
    return listed.count ? onnx_resolve_axes(call, listed, rank) : identity_order(rank);
}

bool onnx_wants_output(const OnnxCall *call, int index) {
    return index < call->output_names.count && *call->output_names.items[index];
}

void onnx_give(OnnxCall *call, Value *result) {
    push(call->cx, &call->results, (OnnxBinding){.value = result});
}
