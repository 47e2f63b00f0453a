/* NAME_descriptor.c: the generic interface. It is a file of its own, so that only its users link it. */
#include "emit/delegates.h"
#include "program/literal.h"

#include <inttypes.h>

static void append_shapes(const Emitter *emitter, Text *text, const Terminals *terminals, const char *kind) {
    for (int i = 0; i < terminals->count; i++)
        append(text, "static const int32_t %s_%d_shape[] = %s_%s_%d_SHAPE;\n", kind, i, emitter->macro,
               upper_case(emitter->cx, kind), i);
}

static void append_tensors(const Emitter *emitter, Text *text, const Terminals *terminals, const Pace *paces,
                           const char *kind) {
    Context *cx = emitter->cx;
    for (int i = 0; i < terminals->count; i++) {
        const Terminal *terminal = &terminals->items[i];
        Type type = terminal->type;
        Quantization quantization = has_weights_file(emitter) ? (Quantization){0} : type.quantization;
        Pace pace = paces ? paces[i] : (Pace){.axis = NO_AXIS};
        append(text,
               "    {\"%s\", %s_%d_shape, TINE_ELEMENT_%s, %d, %zu, %d, {%s, %d}, %d, %" PRId64 ", %" PRId64
               "},\n",
               comment_text(cx, terminal->name), kind, i, upper_case(cx, dtype_info(type.dtype)->name),
               type.shape.rank, type_bytes(type), terminal_alignment(emitter->program, terminal),
               float_literal(cx, quantization.scale), quantization.zero_point, pace.axis, pace.frames,
               pace.delay);
    }
}

static bool holds_weights(const Program *program, int pool) {
    for (int i = 0; i < program->buffers.count; i++)
        if (is_resident(program->buffers.items[i]) && program->buffers.items[i]->pool == pool) return true;
    return false;
}

static void append_tables(const Emitter *emitter, Text *text) {
    const Program *program = emitter->program;
    const Timing *timing = program->timing;
    append_shapes(emitter, text, &program->inputs, "input");
    append_shapes(emitter, text, &program->outputs, "output");
    append(text, "\nstatic const tine_tensor_info tensors[] = {\n");
    append_tensors(emitter, text, &program->inputs, timing ? timing->inputs : NULL, "input");
    append_tensors(emitter, text, &program->outputs, timing ? timing->outputs : NULL, "output");
    append(text, "};\n\nstatic const tine_pool_need needs[] = {\n");
    for (int i = 0; i < program->pools.count && has_pools(program); i++) {
        const MemoryPool *pool = &program->pools.items[i];
        append(text, "    {\"%s\", %zu, %d, %d},\n", pool->name, pool->bytes, pool->alignment,
               holds_weights(program, i));
    }
    if (!has_pools(program))
        append(text, "    {\"arena\", %s_ARENA_BYTES, %s_ALIGNMENT, 0},\n", emitter->macro, emitter->macro);
    append(text, "};\n\n");
}

static void append_init(const Emitter *emitter, Text *text) {
    const Program *program = emitter->program;
    append(text,
           "static tine_status init(void *state, const tine_setup *setup) {\n"
           "    if (!setup || !setup->pools) return TINE_ERROR_NULL;\n    %s_config config = {0};\n",
           emitter->name);
    for (int i = 0; i < program->pools.count; i++) {
        const char *name = program->pools.items[i].name;
        append(text, "    config.%s%s = setup->pools[%d];\n", name ? name : "arena", name ? "_pool" : "", i);
    }
    if (has_weights_file(emitter))
        append(text,
               "    config.weights = setup->weights;\n    config.weights_bytes = setup->weights_bytes;\n");
    if (program->stage) append(text, "    if (setup->dma) config.dma = *(const tine_dma *)setup->dma;\n");
    if (program->threads)
        append(text, "    if (setup->parallel) config.parallel = *(const tine_parallel *)setup->parallel;\n");
    if (program->delegate == DELEGATE_EXTERNAL)
        append(text, "    if (setup->external) config.external = *(const tine_external *)setup->external;\n");
    if (program->delegate == DELEGATE_XNNPACK) append(text, "    config.threadpool = setup->threadpool;\n");
    append(text, "    return %s_init(state, &config);\n}\n\n", emitter->name);
}

static void append_run(const Emitter *emitter, Text *text) {
    Context *cx = emitter->cx;
    const Program *program = emitter->program;
    Strings arguments = {0};
    push(cx, &arguments, "state");
    for (int i = 0; i < program->inputs.count; i++) push(cx, &arguments, format(cx, "inputs[%d]", i));
    for (int i = 0; i < program->outputs.count; i++) push(cx, &arguments, format(cx, "outputs[%d]", i));
    append(text,
           "static tine_status run(void *state, const void *const *inputs, void *const *outputs) "
           "{\n%s!outputs) return TINE_ERROR_NULL;\n",
           program->inputs.count ? "    if (!inputs || " : "    (void)inputs;\n    if (");
    append_wrapped(text, format(cx, "    return %s_run(", emitter->name), arguments, ");\n}\n\n");
}

static void append_other_entries(const Emitter *emitter, Text *text) {
    Context *cx = emitter->cx;
    const char *name = emitter->name;
    bool has_release = delegate_emitter(emitter) && delegate_emitter(emitter)->has_release;
    append(text, "static tine_status reset(void *state) { return %s_reset(state); }\n\n", name);
    append(text, "static tine_status finish(void *state, int32_t frames) {\n    %s;\n}\n\n",
           emitter->program->timing ? format(cx, "return %s_finish(state, frames)", name)
                                    : "(void)state, (void)frames;\n    return TINE_ERROR_FRAMES");
    append(text, "static tine_status release(void *state) { return %s; }\n\n",
           has_release ? format(cx, "%s_release(state)", name) : "state ? TINE_OK : TINE_ERROR_NULL");
    append(text, "static tine_quantization quantization(const void *state, uint32_t port) {\n");
    if (has_weights_file(emitter))
        append(text, "    return %s_quantization(state, port);\n}\n\n", name);
    else
        append(text, "    (void)state;\n    return port < sizeof tensors / sizeof *tensors ? "
                     "tensors[port].quantization : (tine_quantization){0, 0};\n}\n\n");
}

Text emit_descriptor(const Emitter *emitter) {
    const Program *program = emitter->program;
    const char *name = emitter->name, *macro = emitter->macro;
    Text text = {.cx = emitter->cx};
    append(&text, "#include \"%s.h\"\n\n", name);
    append_tables(emitter, &text);
    append_init(emitter, &text);
    append_run(emitter, &text);
    append_other_entries(emitter, &text);
    append(&text,
           "const tine_descriptor %s_descriptor = {\n    .version = TINE_DESCRIPTOR_VERSION,\n    .name = "
           "\"%s\",\n    .target = \"%s\",\n"
           "    .input_count = %d,\n    .output_count = %d,\n    .pool_count = %d,\n"
           "    .inputs = tensors,\n    .outputs = tensors + %d,\n    .pools = needs,\n"
           "    .state_bytes = sizeof(%s_state),\n    .state_alignment = %s_ALIGNMENT,\n",
           name, name, emitter->options->target->name, program->inputs.count, program->outputs.count,
           program->pools.count, program->inputs.count, name, macro);
    if (has_weights_file(emitter))
        append(&text,
               "    .weights_bytes = %s_WEIGHTS_FILE_BYTES,\n    .weights_alignment = "
               "%s_WEIGHTS_FILE_ALIGNMENT,\n",
               macro, macro);
    else
        append(&text, "    .weights_alignment = 1,\n");
    if (program->timing)
        append(&text, "    .hop = %s_HOP,\n    .flush_calls = %s_FLUSH_CALLS,\n", macro, macro);
    append(&text, "    .init = init,\n    .reset = reset,\n    .run = run,\n    .finish = finish,\n    "
                  ".release = release,\n    .quantization = quantization,\n};\n");
    return text;
}
