/* Partitions as XNNPACK's subgraphs: a table of tensors and a function that defines the nodes. */
#include "emit/delegates.h"
#include "program/literal.h"

static const char *datatype_name(const DelegatedTensor *tensor) {
    if (tensor->scales) return tensor->type.dtype == I8 ? "qcint8" : "qcint32";
    return tensor->type.dtype == I8 ? "qint8" : "fp32";
}

static void append_tensor(Text *text, const DelegatedGraph *subgraph, int number) {
    Context *cx = text->cx;
    const DelegatedTensor *tensor = &subgraph->tensors.items[number];
    Type type = tensor->type;
    Strings members = {0};
    push(cx, &members, format(cx, ".datatype = xnn_datatype_%s", datatype_name(tensor)));
    push(cx, &members, format(cx, ".rank = %d", type.shape.rank));
    if (type.shape.rank) push(cx, &members, format(cx, ".shape = {%s}", sizes_text(cx, type.shape)));
    if (is_quantized(type)) {
        push(cx, &members, format(cx, ".scale = %s", float_literal(cx, type.quantization.scale)));
        push(cx, &members, format(cx, ".zero_point = %d", type.quantization.zero_point));
    }
    if (tensor->scales)
        push(cx, &members, format(cx, ".scales = %s", weights_address(cx, tensor->stored_scales, "float")));
    if (tensor->constant)
        push(cx, &members, format(cx, ".constant = %s", weights_address(cx, tensor->stored, "void")));
    if (number < subgraph->input_count + subgraph->output_count)
        push(cx, &members,
             format(cx, ".flags = XNN_VALUE_FLAG_EXTERNAL_%s",
                    number < subgraph->input_count ? "INPUT" : "OUTPUT"));
    append_wrapped(text, format(cx, "    [%d] = {", number), members, "},\n");
}

static const char *setting_text(Context *cx, const Setting *setting) {
    const char *numbers = numbers_text(cx, setting->numbers);
    if (setting->numbers.type.shape.rank == 0) return numbers;
    return format(cx, "(const size_t[]){%s}", *numbers ? numbers : "0");
}

static void append_operation(Text *text, const Operation *operation) {
    Context *cx = text->cx;
    Strings arguments = {0};
    push(cx, &arguments, "subgraph");
    for (int i = 0; i < operation->settings.count; i++)
        push(cx, &arguments, setting_text(cx, &operation->settings.items[i]));
    for (int i = 0; i < operation->inputs.count; i++) {
        int input = operation->inputs.items[i];
        push(cx, &arguments, input == NO_TENSOR ? "XNN_INVALID_VALUE_ID" : format(cx, "%d", input));
    }
    push(cx, &arguments, format(cx, "%d", operation->outputs.items[0]));
    if (operation->origin.module) append(text, "    /* %s */\n", comment_text(cx, operation->origin.module));
    append_wrapped(text, format(cx, "    TINE_XNNPACK_TRY(xnn_define_%s(", operation->name), arguments,
                   ", 0));\n");
}

static const char *prepare_call(const Emitter *emitter, const Step *step, Text *text, Strings *arguments) {
    const DelegatedGraph *subgraph = step->subgraph;
    const char *name = format(emitter->cx, "partition_%d", subgraph->number);
    append(text, "static const tine_xnnpack_tensor %s_tensors[] = {\n", name);
    for (int i = 0; i < subgraph->tensors.count; i++) append_tensor(text, subgraph, i);
    append(text, "};\n\nstatic enum xnn_status %s_nodes(xnn_subgraph_t subgraph) {\n", name);
    for (int i = 0; i < subgraph->operations.count; i++)
        append_operation(text, &subgraph->operations.items[i]);
    append(text,
           "    return xnn_status_success;\n}\n\n"
           "static const tine_xnnpack_partition %s = {\n    %s_tensors, %d, %d, %s_nodes, %s};\n\n",
           name, name, subgraph->tensors.count, step->operands.count, name,
           subgraph->computes_in_half ? "XNN_FLAG_FORCE_FP16_INFERENCE" : "0");
    push(emitter->cx, arguments, format(emitter->cx, "state->runtimes[%d]", subgraph->number));
    return "tine_xnnpack_run";
}

static void append_creation(const Emitter *emitter, Text *text, const Step *step) {
    Context *cx = emitter->cx;
    int number = step->subgraph->number;
    Strings externals = {0};
    for (int i = 0; i < step->operands.count; i++)
        push(cx, &externals, format(cx, "{%d, %s}", i, operand_text(emitter, NULL, step->operands.items[i])));
    append_wrapped(text, format(cx, "    const struct xnn_external_value externals_%d[] = {", number),
                   externals, "};\n");
    append(text,
           "    TINE_XNNPACK_TRY(tine_xnnpack_create(&state->runtimes[%d], &partition_%d, threadpool, "
           "externals_%d));\n",
           number, number, number);
}

static void append_release(const Emitter *emitter, Text *text) {
    append(text,
           "tine_status %s_release(%s_state *state) {\n"
           "    if (!state) return TINE_ERROR_NULL;\n"
           "    for (int i = 0; i < %s_PARTITION_COUNT; i++) {\n"
           "        xnn_delete_runtime(state->runtimes[i]);\n"
           "        state->runtimes[i] = NULL;\n"
           "    }\n"
           "    state->arena = NULL;\n"
           "    return TINE_OK;\n}\n\n",
           emitter->name, emitter->name, emitter->macro);
}

static void append_start(const Emitter *emitter, Text *text) {
    const Program *program = emitter->program;
    const char *name = emitter->name;
    append_release(emitter, text);
    append(text, "static enum xnn_status create_runtimes(%s_state *state, pthreadpool_t threadpool) {\n",
           name);
    append(text, program_totals(program).partitions ? "    uint8_t *const arena = state->arena;\n"
                                                    : "    (void)state, (void)threadpool;\n");
    append(text, "    TINE_XNNPACK_TRY(xnn_initialize(NULL));\n");
    for (int i = 0; i < program->steps.count; i++)
        if (program->steps.items[i]->subgraph) append_creation(emitter, text, program->steps.items[i]);
    append(text,
           "    return xnn_status_success;\n}\n\n"
           "static tine_status start_delegate(%s_state *state, const %s_config *config) {\n"
           "    for (int i = 0; i < %s_PARTITION_COUNT; i++) state->runtimes[i] = NULL;\n"
           "    if (create_runtimes(state, config->threadpool) == xnn_status_success) return TINE_OK;\n"
           "    %s_release(state);\n"
           "    return TINE_ERROR_DELEGATE;\n}\n\n",
           name, name, emitter->macro, name);
}

static void append_state_members(const Emitter *emitter, Text *text) {
    int partitions = program_totals(emitter->program).partitions;
    append(text, "    struct xnn_runtime *runtimes[%d];\n", partitions ? partitions : 1);
}

const DelegateEmitter xnnpack_emitter = {
    .header = "xnnpack_partitions.h",
    .config_members =
        "    struct pthreadpool *threadpool; /* for XNNPACK; if NULL, it uses the caller's thread */\n",
    .cmake =
        "if(NOT TARGET XNNPACK)\n"
        "  find_library(XNNPACK_LIBRARY XNNPACK)\n"
        "  find_path(XNNPACK_INCLUDE_DIR xnnpack.h)\n"
        "  if(NOT XNNPACK_LIBRARY OR NOT XNNPACK_INCLUDE_DIR)\n"
        "    message(FATAL_ERROR \"This model needs XNNPACK; on Debian: apt-get install " XNNPACK_PACKAGES
        "\")\n"
        "  endif()\n"
        "  target_include_directories(${PROJECT_NAME} SYSTEM PRIVATE ${XNNPACK_INCLUDE_DIR})\n"
        "  target_link_libraries(${PROJECT_NAME} PRIVATE ${XNNPACK_LIBRARY})\n"
        "else()\n"
        "  target_link_libraries(${PROJECT_NAME} PRIVATE XNNPACK)\n"
        "endif()\n",
    .append_state_members = append_state_members,
    .prepare_call = prepare_call,
    .append_start = append_start,
    .has_release = true,
};
