/* Partitions as the constant descriptions of runtime/external.h. */
#include "emit/delegates.h"
#include "program/literal.h"

#include <string.h>

/* Any bytes, exactly. A question mark could start a trigraph. */
static const char *string_literal(Context *cx, const char *string) {
    Text text = {.cx = cx};
    for (const char *c = string ? string : ""; *c; c++) {
        bool is_plain = *c >= ' ' && *c <= '~' && !strchr("\\\"?", *c);
        append(&text, is_plain ? "%c" : "\\%03o", (unsigned char)*c);
    }
    return format(cx, "\"%s\"", text_string(&text));
}

static const char *array_literal(Context *cx, const char *type, const char *items) {
    return *items ? format(cx, "(const %s[]){%s}", type, items) : "NULL";
}

static void append_tensor(Text *text, const DelegatedTensor *tensor, int number) {
    Context *cx = text->cx;
    Type type = tensor->type;
    Strings members = {0};
    push(cx, &members,
         format(cx, ".element = TINE_ELEMENT_%s", upper_case(cx, dtype_info(type.dtype)->name)));
    push(cx, &members, format(cx, ".rank = %d", type.shape.rank));
    push(cx, &members, format(cx, ".shape = %s", array_literal(cx, "int32_t", sizes_text(cx, type.shape))));
    push(cx, &members, format(cx, ".bytes = %zu", type_bytes(type)));
    if (is_quantized(type)) {
        push(cx, &members, format(cx, ".scale = %s", float_literal(cx, type.quantization.scale)));
        push(cx, &members, format(cx, ".zero_point = %d", type.quantization.zero_point));
    }
    if (tensor->constant)
        push(cx, &members, format(cx, ".constant = %s", weights_address(cx, tensor->stored, "void")));
    append_wrapped(text, format(cx, "    [%d] = {", number), members, "},\n");
}

static void append_attribute(Text *text, const Setting *setting) {
    Context *cx = text->cx;
    append(text, "            {.name = %s, ", string_literal(cx, setting->name));
    if (setting->text) {
        append(text, ".text = %s},\n", string_literal(cx, setting->text));
        return;
    }
    bool is_real = setting->numbers.type.dtype == F32;
    append(text, ".count = %d, .%s = %s},\n", (int)tensor_count(&setting->numbers),
           is_real ? "reals" : "integers",
           array_literal(cx, is_real ? "float" : "int64_t", numbers_text(cx, setting->numbers)));
}

static void append_tensor_numbers(Text *text, const char *kind, const TensorNumbers *numbers) {
    append(text, "        .%s_count = %d,\n        .%ss = (const int32_t[]){", kind, numbers->count, kind);
    for (int i = 0; i < numbers->count; i++) {
        int number = numbers->items[i];
        append(text, "%s%s", i ? ", " : "",
               number == NO_TENSOR ? "TINE_NO_TENSOR" : format(text->cx, "%d", number));
    }
    append(text, "},\n");
}

static void append_operation(Text *text, const Operation *operation) {
    Context *cx = text->cx;
    append(text, "    {\n        .name = %s,\n        .module = %s,\n", string_literal(cx, operation->name),
           string_literal(cx, operation->origin.module));
    append_tensor_numbers(text, "input", &operation->inputs);
    append_tensor_numbers(text, "output", &operation->outputs);
    Strings names = {0};
    for (int i = 0; i < operation->input_names.count; i++)
        push(cx, &names, string_literal(cx, operation->input_names.items[i]));
    if (names.count) append_wrapped(text, "        .input_names = (const char *const[]){", names, "},\n");
    if (operation->settings.count) {
        append(text, "        .attribute_count = %d,\n        .attributes = (const tine_attribute[]){\n",
               operation->settings.count);
        for (int i = 0; i < operation->settings.count; i++)
            append_attribute(text, &operation->settings.items[i]);
        append(text, "        },\n");
    }
    append(text, "    },\n");
}

static void append_description(Text *text, const DelegatedGraph *subgraph) {
    const char *name = format(text->cx, "partition_%d", subgraph->number);
    append(text, "static const tine_tensor %s_tensors[] = {\n", name);
    for (int i = 0; i < subgraph->tensors.count; i++) append_tensor(text, &subgraph->tensors.items[i], i);
    append(text, "};\n\nstatic const tine_operation %s_operations[] = {\n", name);
    for (int i = 0; i < subgraph->operations.count; i++)
        append_operation(text, &subgraph->operations.items[i]);
    append(text,
           "};\n\nstatic const tine_call %s = {\n    .number = %d,\n    .name = %s,\n"
           "    .input_count = %d,\n    .output_count = %d,\n    .tensor_count = %d,\n    .operation_count = "
           "%d,\n"
           "    .tensors = %s_tensors,\n    .operations = %s_operations,\n};\n\n",
           name, subgraph->number, string_literal(text->cx, subgraph->name), subgraph->input_count,
           subgraph->output_count, subgraph->tensors.count, subgraph->operations.count, name, name);
}

static const char *prepare_call(const Emitter *emitter, const Step *step, Text *text, Strings *arguments) {
    Context *cx = emitter->cx;
    int inputs = step->subgraph->input_count, count = step->operands.count;
    append_description(text, step->subgraph);
    push(cx, arguments, "&state->external");
    push(cx, arguments, format(cx, "&partition_%d", step->subgraph->number));
    for (int i = 0; i < count; i++) {
        const char *opening = i == 0 ? "(const void *const[]){" : i == inputs ? "(void *const[]){" : "";
        push(cx, arguments,
             format(cx, "%s%s%s", opening, operand_text(emitter, NULL, step->operands.items[i]),
                    i + 1 == inputs || i + 1 == count ? "}" : ""));
    }
    return "tine_external_run";
}

static void append_start(const Emitter *emitter, Text *text) {
    const Program *program = emitter->program;
    append(text,
           "static tine_status start_delegate(%s_state *state, const %s_config *config) {\n"
           "    state->external = config->external;\n"
           "    tine_status status = state->external.run ? TINE_OK : TINE_ERROR_NULL;\n",
           emitter->name, emitter->name);
    for (int i = 0; i < program->steps.count; i++)
        if (program->steps.items[i]->subgraph)
            append(text,
                   "    if (status == TINE_OK) status = tine_external_prepare(&state->external, "
                   "&partition_%d);\n",
                   program->steps.items[i]->subgraph->number);
    append(text, "    if (status != TINE_OK) %s = NULL;\n    return status;\n}\n\n",
           pool_pointer(emitter, 0));
}

static void append_state_members(const Emitter *emitter, Text *text) {
    (void)emitter;
    append(text, "    tine_external external;\n");
}

const DelegateEmitter external_emitter = {
    .header = "external_calls.h",
    .public_header = "external.h",
    .config_members = "    tine_external external; /* your functions; `run` is required */\n",
    .append_state_members = append_state_members,
    .prepare_call = prepare_call,
    .append_start = append_start,
};
