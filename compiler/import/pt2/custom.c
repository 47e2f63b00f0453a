#include "import/pt2/custom.h"

#include "import/handover.h"

bool is_custom_operator(const char *name) {
    static const char *const own[] = {"aten.",    "prims.",     "higher_order.",  "quantized_decomposed.",
                                      "torchao.", "_operator.", "dim_order_ops.", "torch."};
    for (int i = 0; i < COUNT_OF(own); i++)
        if (starts_with(name, own[i])) return false;
    return true;
}

static Setting numbers_setting(const Call *call, const Argument *argument) {
    Json value = argument->value;
    bool is_list = !is_number(value);
    int count = is_list ? json_count(value) : 1;
    bool is_real = ends_with(value.key, is_list ? "floats" : "float");
    Tensor numbers = new_tensor(call->cx, plain_type(is_real ? F32 : I64, SHAPE(count)));
    for (int i = 0; i < count; i++) {
        Json item = is_list ? list_item(value, i) : value;
        if (is_real)
            set_real(&numbers, i, real_number(call->scope, item));
        else
            set_integer(&numbers, i, integer_number(call->scope, item));
    }
    return (Setting){argument->name, .numbers = numbers};
}

static Setting setting_of(const Call *call, const Argument *argument) {
    static const char *const lists[] = {"as_ints",     "as_floats",     "as_bools",
                                        "as_sym_ints", "as_sym_floats", "as_sym_bools"};
    Json value = argument->value;
    if (is_kind(value, "as_string")) return (Setting){argument->name, .text = json_string(value)};
    bool has_numbers = is_number(value);
    for (int i = 0; i < COUNT_OF(lists); i++) has_numbers |= is_kind(value, lists[i]);
    if (!has_numbers)
        fail(call->cx,
             "its argument `%s` cannot be described to your function; pass tensors, numbers or a string",
             argument->name);
    return numbers_setting(call, argument);
}

static Values read_arguments(Call *call, CustomCall *custom) {
    Values inputs = {0};
    for (int i = 0; i < call->arguments.count; i++) {
        const Argument *argument = &call->arguments.items[i];
        Strings names = tensor_names(argument->value);
        if (names.count == 0 && !is_kind(argument->value, "as_none") &&
            !ends_with(argument->value.key, "tensors"))
            push(call->cx, &custom->settings, setting_of(call, argument));
        for (int j = 0; j < names.count; j++) {
            if (!names.items[j]) refuse(call, "handing over a list of tensors with a None in it");
            push(call->cx, &inputs, read_variable(call->graph, find_variable(call->scope, names.items[j])));
            push(call->cx, &custom->input_names, argument->name);
        }
    }
    return inputs;
}

/* The file holds no schemas, so this goes by PyTorch's customs: add_, __iand__, add.out and sum.IntList_out.
 */
static bool is_named_as_writing(const char *name, const char *overload) {
    return (ends_with(name, "_") && !ends_with(name, "__")) || starts_with(name, "aten.__i") ||
           same_string(overload, "out") || ends_with(overload, "_out");
}

void import_custom_call(Call *call, const char *name) {
    Context *cx = call->cx;
    Vector(Layout) layouts = {0};
    CustomCall custom = {.name = name};
    for (int i = 0; i < call->result_names.count; i++) {
        if (!call->result_names.items[i]) continue;
        Layout layout =
            recorded_layout(call->scope->symbols, tensor_record(call->scope, call->result_names.items[i]));
        push(cx, &layouts, layout);
        push(cx, &custom.results, computed_type(cx, &layout));
    }
    if (is_named_as_writing(name, call->overload) || layouts.count == 0)
        fail(cx, "your function may not change its arguments; make the operator return new tensors");
    Values inputs = read_arguments(call, &custom);
    Values results = hand_over(call->graph, custom, inputs);
    for (int i = 0, given = 0; i < call->result_names.count; i++) {
        if (!call->result_names.items[i]) continue;
        table_set(&call->scope->variables, call->result_names.items[i],
                  new_variable(cx, results.items[given], layouts.items[given]));
        given++;
    }
}
