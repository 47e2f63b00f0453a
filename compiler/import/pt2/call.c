/* Reading and checking a node's arguments. */
#include "import/pt2/call.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "import/complex_numbers.h"
#include "ir/evaluate.h"
#include "ops/elementwise.h"
#include "ops/views.h"

#include <inttypes.h>
#include <string.h>

void expect(const Call *call, bool condition) {
    if (!condition)
        fail(call->cx,
             "its arguments do not fit each other; check the input shapes, or export the model again");
}

void refuse(const Call *call, const char *what) {
    fail(call->cx, "Tine does not support %s; rewrite this step without it", what);
}

void refuse_training(const Call *call) {
    fail(call->cx, "the model was exported in training mode; call .eval() on it before torch.export.export");
}

Tensor known_tensor(const Call *call, Value *value) {
    if (!value->is_constant) fail(call->cx, DEPENDS_ON_DATA);
    return constant_tensor(call->cx, value);
}

static bool is_named(const char *names, const char *name) {
    size_t length = strcspn(names, "|");
    if (length == strlen(name) && starts_with(names, name)) return true;
    return names[length] && is_named(names + length + 1, name);
}

/* Null for None. */
static Json find_argument(Call *call, const char *name) {
    Argument *found = same_string(name, "self") && call->arguments.count ? call->arguments.items : NULL;
    for (int i = 0; i < call->arguments.count; i++)
        if (is_named(name, call->arguments.items[i].name)) found = &call->arguments.items[i];
    if (found) found->was_read = true;
    return found && !is_kind(found->value, "as_none") ? found->value : (Json){.key = "as_none"};
}

Json required_argument(Call *call, const char *name) {
    Json value = find_argument(call, name);
    if (is_null(value))
        refuse(call, format(call->cx, "the overload .%s, which has no `%s`", call->overload, name));
    return value;
}

bool has_argument(Call *call, const char *name) { return !is_null(find_argument(call, name)); }
bool is_tensor_argument(Call *call, const char *name) {
    return is_kind(find_argument(call, name), "as_tensor");
}
bool is_string_argument(Call *call, const char *name) {
    return is_kind(find_argument(call, name), "as_string");
}

bool is_complex_argument(Call *call, const char *name) {
    if (is_tensor_argument(call, name)) return variable_argument(call, name)->layout.scalar->is_complex;
    return is_kind(find_argument(call, name), "as_complex");
}

Variables variables_argument(Call *call, const char *name) {
    Strings names = tensor_names(required_argument(call, name));
    Variables variables = {0};
    for (int i = 0; i < names.count; i++)
        push(call->cx, &variables, names.items[i] ? find_variable(call->scope, names.items[i]) : NULL);
    return variables;
}

Variable *variable_argument(Call *call, const char *name) {
    Variables variables = variables_argument(call, name);
    expect(call, variables.count == 1 && variables.items[0]);
    return variables.items[0];
}

static Value *chosen_part(const Call *call, Value *z) {
    return call->part == WHOLE ? z : (call->part == REAL_PART ? real_part : imaginary_part)(call->graph, z);
}

static Value *read_part(const Call *call, Variable *variable) {
    Value *value = read_variable(call->graph, variable);
    if (call->widens_halves && variable->layout.scalar->dtype == F16 && !value->is_constant)
        value = unary(call->graph, &op_to_single, value);
    return variable->layout.scalar->is_complex ? chosen_part(call, value) : value;
}

Value *tensor_argument(Call *call, const char *name) {
    return read_part(call, variable_argument(call, name));
}

Value *optional_tensor(Call *call, const char *name) {
    return has_argument(call, name) ? tensor_argument(call, name) : NULL;
}

Values tensor_list(Call *call, const char *name) {
    Variables variables = variables_argument(call, name);
    Values values = {0};
    for (int i = 0; i < variables.count; i++)
        push(call->cx, &values, variables.items[i] ? read_part(call, variables.items[i]) : NULL);
    return values;
}

Values full_tensor_list(Call *call, const char *name, int count) {
    Values values = tensor_list(call, name);
    expect(call, count ? values.count == count : values.count > 0);
    for (int i = 0; i < values.count; i++) expect(call, values.items[i]);
    return values;
}

static Value *as_operand(const Call *call, Value *value, bool is_complex, DType dtype) {
    if (call->part == IMAGINARY_PART && !is_complex) return filled(call->graph, dtype, shape_of(value), 0);
    return cast(call->graph, value, dtype);
}

static Value *complex_constant(const Call *call, Json number) {
    float parts[] = {(float)json_real(json_field(number, "real")),
                     (float)json_real(json_field(number, "imag"))};
    return chosen_part(call, float_list(call->graph, parts, 2));
}

Value *operand(Call *call, const char *name, DType dtype) {
    Json value = required_argument(call, name);
    if (is_kind(value, "as_tensor"))
        return as_operand(call, tensor_argument(call, name), is_complex_argument(call, name), dtype);
    if (is_kind(value, "as_complex")) return complex_constant(call, value);
    if (call->part == IMAGINARY_PART) return scalar(call->graph, dtype, 0);
    if (is_integer_number(value))
        return integer_scalar(call->graph, dtype, integer_number(call->scope, value));
    return scalar(call->graph, dtype, real_number(call->scope, value));
}

Values operand_list(Call *call, const char *name, DType dtype) {
    Variables variables = variables_argument(call, name);
    Values values = full_tensor_list(call, name, 0);
    for (int i = 0; i < values.count; i++)
        values.items[i] =
            as_operand(call, values.items[i], variables.items[i]->layout.scalar->is_complex, dtype);
    return values;
}

int64_t integer_argument(Call *call, const char *name) {
    if (!is_tensor_argument(call, name)) return integer_number(call->scope, required_argument(call, name));
    Tensor tensor = known_tensor(call, tensor_argument(call, name));
    expect(call, tensor_count(&tensor) == 1);
    return get_integer(&tensor, 0);
}

int64_t integer_or(Call *call, const char *name, int64_t fallback) {
    return has_argument(call, name) ? integer_argument(call, name) : fallback;
}

static int64_t checked_size(const Call *call, const char *name, int64_t size, int64_t least) {
    if (size < least || size > MAX_ELEMENTS)
        refuse(call, format(call->cx, "%" PRId64 " as its `%s`", size, name));
    return size;
}

int64_t size_or(Call *call, const char *name, int64_t fallback, int64_t least) {
    return checked_size(call, name, integer_or(call, name, fallback), least);
}

double real_argument(Call *call, const char *name) {
    if (is_complex_argument(call, name)) refuse(call, format(call->cx, "a complex number as `%s`", name));
    if (!is_tensor_argument(call, name)) return real_number(call->scope, required_argument(call, name));
    Value *value = tensor_argument(call, name);
    if (!value->is_constant || count_of(value) != 1)
        refuse(call, format(call->cx, "computing `%s` from the inputs", name));
    Tensor tensor = constant_tensor(call->cx, value);
    return get_real(&tensor, 0);
}

double real_or(Call *call, const char *name, double fallback) {
    return has_argument(call, name) ? real_argument(call, name) : fallback;
}

bool flag_or(Call *call, const char *name, bool fallback) { return integer_or(call, name, fallback) != 0; }

const char *string_or(Call *call, const char *name, const char *fallback) {
    return has_argument(call, name) ? json_string(find_argument(call, name)) : fallback;
}

int choice_argument(Call *call, const char *name, const char *const *choices) {
    const char *chosen = string_or(call, name, choices[0]);
    for (int i = 0; choices[i]; i++)
        if (same_string(chosen, choices[i])) return i;
    refuse(call, format(call->cx, "%s=\"%s\"", name, chosen));
}

Integers integer_list_argument(Call *call, const char *name) {
    Json value = find_argument(call, name);
    Integers list = {0};
    if (is_kind(value, "as_tensor")) {
        Tensor tensor = known_tensor(call, tensor_argument(call, name));
        for (int64_t i = 0; i < tensor_count(&tensor); i++) push(call->cx, &list, get_integer(&tensor, i));
    } else if (is_integer_number(value)) {
        push(call->cx, &list, integer_number(call->scope, value));
    } else if (!is_null(value)) {
        for (int i = 0; i < json_count(value); i++)
            push(call->cx, &list, integer_number(call->scope, list_item(value, i)));
    }
    return list;
}

double real_item_or(Call *call, const char *name, int index, double fallback) {
    return has_argument(call, name) ? real_number(call->scope, list_item(find_argument(call, name), index))
                                    : fallback;
}

Shape sizes_or(Call *call, const char *name, int count, int64_t fallback, int64_t least) {
    Integers list = integer_list_argument(call, name);
    expect(call, count <= MAX_RANK && (list.count <= 1 || list.count == count));
    Shape sizes = {.rank = count};
    for (int i = 0; i < count; i++)
        sizes.dims[i] = checked_size(call, name, list.count ? list.items[i % list.count] : fallback, least);
    return sizes;
}

int resolve_axis(const Call *call, int64_t axis, int rank) {
    int64_t count = max_of(rank, 1);
    expect(call, axis >= -count && axis < count);
    return (int)(axis < 0 ? axis + count : axis);
}

int axis_or(Call *call, const char *name, int fallback, int rank) {
    return resolve_axis(call, integer_or(call, name, fallback), rank);
}

Shape axis_list(Call *call, const char *name, int rank) {
    Integers list = integer_list_argument(call, name);
    Shape axes = {0};
    for (int i = 0; i < list.count; i++) {
        axes = shape_append(call->cx, axes, resolve_axis(call, list.items[i], rank));
        for (int j = 0; j < i; j++) expect(call, axes.dims[j] != axes.dims[i]);
    }
    return axes;
}

static Json result_record(const Call *call, int index) {
    expect(call, index < call->result_names.count && call->result_names.items[index]);
    return tensor_record(call->scope, call->result_names.items[index]);
}

Layout result_layout(const Call *call) {
    return recorded_layout(call->scope->symbols, result_record(call, 0));
}
DType result_dtype(const Call *call) { return computed_dtype(recorded_scalar_type(result_record(call, 0))); }

Shape nth_result_shape(const Call *call, int index) {
    Layout layout = recorded_layout(call->scope->symbols, result_record(call, index));
    return call->part == WHOLE ? computed_type(call->cx, &layout).shape : layout.shape;
}
