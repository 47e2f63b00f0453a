/* NAME.h: the model's interface. What it declares is released, so it may only grow. */
#include "emit/delegates.h"
#include "program/literal.h"

#include <inttypes.h>

static void append_terminal(const Emitter *emitter, Text *text, const Terminal *terminal, const char *kind) {
    Context *cx = emitter->cx;
    Type type = terminal->type;
    const char *prefix = format(cx, "#define %s_%s_%d", emitter->macro, kind, terminal->buffer->port);
    append(text, "/* %s: %s, row-major */\n", comment_text(cx, terminal->name), type_comment(emitter, type));
    append(text, "%s_RANK %d\n%s_SHAPE {", prefix, type.shape.rank, prefix);
    for (int axis = 0; axis < type.shape.rank; axis++)
        append(text, "%s%" PRId64, axis ? ", " : "", type.shape.dims[axis]);
    append(text, "%s}\n", type.shape.rank ? "" : "1");
    append(text, "%s_ELEMENTS %" PRId64 "\n", prefix, shape_count(type.shape));
    append(text, "%s_BYTES %zu\n", prefix, type_bytes(type));
    append(text, "%s_ALIGNMENT %d\n", prefix, terminal_alignment(emitter->program, terminal));
    if (is_quantized(type) && !has_weights_file(emitter)) {
        append(text, "%s_SCALE %s /* real = scale * (stored - zero point) */\n", prefix,
               float_literal(cx, type.quantization.scale));
        append(text, "%s_ZERO_POINT (%d)\n", prefix, type.quantization.zero_point);
    }
    append(text, "\n");
}

static void append_constants(const Emitter *emitter, Text *text) {
    const Program *program = emitter->program;
    const struct {
        const char *name;
        size_t value;
    } constants[] = {
        {"ARENA_BYTES", program->arena_bytes},
        {"STATE_BYTES", program->state_bytes},
        {"WEIGHT_BYTES", program->weight_bytes},
        {"ALIGNMENT", (size_t)arena_alignment(program)},
        {"LAYER_COUNT", (size_t)program->steps.count},
        {"INPUT_COUNT", (size_t)program->inputs.count},
        {"OUTPUT_COUNT", (size_t)program->outputs.count},
    };
    for (int i = 0; i < COUNT_OF(constants); i++)
        append(text, "#define %s_%s %zu\n", emitter->macro, constants[i].name, constants[i].value);
    if (program->threads) append(text, "#define %s_THREADS %d\n", emitter->macro, program->threads);
    if (has_weights_file(emitter)) append_weights_constants(emitter, text);
    if (delegate_emitter(emitter))
        append(text, "#define %s_PARTITION_COUNT %d\n", emitter->macro, program_totals(program).partitions);
    append(text, "\n");
    for (int i = 0; i < program->inputs.count; i++)
        append_terminal(emitter, text, &program->inputs.items[i], "INPUT");
    for (int i = 0; i < program->outputs.count; i++)
        append_terminal(emitter, text, &program->outputs.items[i], "OUTPUT");
    if (program->timing) append_stream_constants(emitter, text);
}

static void append_types(const Emitter *emitter, Text *text) {
    const char *name = emitter->name, *macro = emitter->macro;
    const DelegateEmitter *delegate = delegate_emitter(emitter);
    const char *bytes = format(emitter->cx, "    TINE_ALIGNED(%s_ALIGNMENT) uint8_t bytes", macro);
    append(text, "/* Scratch for one call. Models that take turns may share it, as members of a union. "
                 "*/\ntypedef struct {\n");
    append(text, "%s[%s];\n} %s_arena;\n\n", bytes,
           emitter->program->arena_bytes ? format(emitter->cx, "%s_ARENA_BYTES", macro) : "1", name);
    append(text, "/* What lasts between calls. Its members are private. */\ntypedef struct {\n");
    if (emitter->program->state_bytes) append(text, "%s[%s_STATE_BYTES];\n", bytes, macro);
    if (has_pools(emitter->program))
        append(text, "    uint8_t *pools[%d];\n", emitter->program->pools.count);
    else
        append(text, "    uint8_t *arena;\n");
    if (emitter->program->stage) append(text, "    tine_dma dma;\n");
    if (emitter->program->threads) append(text, "    tine_parallel parallel;\n");
    if (has_weights_file(emitter)) append(text, "    const uint8_t *weights;\n");
    if (has_layer_checks(emitter)) append(text, "    tine_layer_checks *checks;\n");
    if (delegate) delegate->append_state_members(emitter, text);
    append(text, "} %s_state;\n\n", name);
    append(text,
           "/* Start from zeros: later versions add members. */\ntypedef struct {\n"
           "    void *arena; /* a %s_arena, or as many bytes with its alignment */\n",
           name);
    if (has_pools(emitter->program)) append_pool_members(emitter, text);
    if (emitter->program->stage) append(text, "    tine_dma dma; /* if all zeros, the processor copies */\n");
    if (emitter->program->threads)
        append(text, "    tine_parallel parallel; /* if all zeros, the calling thread does everything */\n");
    if (has_weights_file(emitter))
        append(text,
               "    const void *weights; /* " WEIGHTS_FILE_NAME
               ", which must stay where it is */\n    size_t weights_bytes; /* that may be read there */\n");
    if (delegate) append(text, "%s", delegate->config_members);
    append(text, "} %s_config;\n\n", name);
}

static void push_parameters(Context *cx, Strings *parameters, const Terminals *terminals, Strings names,
                            const char *qualifier) {
    for (int i = 0; i < terminals->count; i++)
        push(cx, parameters,
             format(cx, "%s%s *%s", qualifier, dtype_info(terminals->items[i].type.dtype)->c_type,
                    names.items[i]));
}

Strings run_parameters(const Emitter *emitter) {
    Context *cx = emitter->cx;
    Strings parameters = {0};
    push(cx, &parameters, format(cx, "%s_state *state", emitter->name));
    push_parameters(cx, &parameters, &emitter->program->inputs, emitter->inputs, "const ");
    push_parameters(cx, &parameters, &emitter->program->outputs, emitter->outputs, "");
    return parameters;
}

void append_run_signature(const Emitter *emitter, Text *text, const char *closing) {
    append_wrapped(text, format(emitter->cx, "tine_status %s_run(", emitter->name), run_parameters(emitter),
                   closing);
}

static void append_accessors(const Emitter *emitter, Text *text, const Terminals *terminals,
                             const char *kind) {
    for (int i = 0; i < terminals->count; i++)
        append(text, "%s *%s_%s_%d(const %s_state *state);\n",
               dtype_info(terminals->items[i].type.dtype)->c_type, emitter->name, kind, i, emitter->name);
}

static void append_functions(const Emitter *emitter, Text *text) {
    const char *name = emitter->name;
    append(text,
           "/* Binds the arena and sets the initial state. */\n"
           "tine_status %s_init(%s_state *state, const %s_config *config);\n\n",
           name, name, name);
    append(text, "/* Restores the initial state. */\ntine_status %s_reset(%s_state *state);\n\n", name, name);
    if (delegate_emitter(emitter) && delegate_emitter(emitter)->has_release)
        append(text,
               "/* Frees what init allocated. Call it before another init on this state. */\n"
               "tine_status %s_release(%s_state *state);\n\n",
               name, name);
    append(text, "/* One call of the model. It reads and writes the caller's buffers directly. */\n");
    append_run_signature(emitter, text, ");\n\n");
    if (emitter->program->timing) append_stream_declarations(emitter, text);
    if (has_weights_file(emitter))
        append(text,
               "/* From the weights file. Ports count through the inputs and on through the outputs. */\n"
               "tine_quantization %s_quantization(const %s_state *state, uint32_t port);\n\n",
               name, name);
    if (emitter->options->bundle)
        append(text,
               "/* Runs the embedded samples, and resets the state before and after. The report may be NULL. "
               "*/\n"
               "tine_status %s_selftest(%s_state *state, tine_selftest_report *report);\n\n",
               name, name);
    if (emitter->program->io_in_arena)
        append(text, "/* Buffers inside the arena, which run takes like any others. A call overwrites all of "
                     "them. */\n");
    else
        append(
            text,
            "/* Buffers inside the arena, given --arena-io. This build has none, so these return NULL. */\n");
    append_accessors(emitter, text, &emitter->program->inputs, "input");
    append_accessors(emitter, text, &emitter->program->outputs, "output");
    append(text,
           "\n/* For programs that drive any model. It is in %s_descriptor.c. */\nextern const "
           "tine_descriptor %s_descriptor;\n",
           name, name);
    append(text,
           "\n/* These exist if %s.c is built with -DTINE_PROFILE: each layer's name, and its cycles in the "
           "last call. */\n"
           "extern const char *const %s_layer_names[];\nextern uint32_t %s_layer_cycles[];\n",
           name, name, name);
}

Text emit_header(const Emitter *emitter) {
    Text text = {.cx = emitter->cx};
    append(&text, "/* The model %s, for %s with %s kernels. */\n", emitter->name,
           emitter->options->target->name, emitter->program->isa->name);
    append(&text, "#ifndef TINE_MODEL_%s_H\n#define TINE_MODEL_%s_H\n\n", emitter->macro, emitter->macro);
    if (emitter->program->stage) append(&text, "#include \"%s_kernels/dma.h\"\n", emitter->name);
    if (emitter->program->threads) append(&text, "#include \"%s_kernels/parallel.h\"\n", emitter->name);
    if (has_halves(emitter->program)) append(&text, "#include \"%s_kernels/f16.h\"\n", emitter->name);
    const DelegateEmitter *delegate = delegate_emitter(emitter);
    if (delegate && delegate->public_header)
        append(&text, "#include \"%s_kernels/%s\"\n", emitter->name, delegate->public_header);
    if (emitter->options->bundle) append(&text, "#include \"%s_kernels/selftest.h\"\n", emitter->name);
    append(&text, "#include \"%s_kernels/descriptor.h\"\n\n", emitter->name);
    append_constants(emitter, &text);
    append(&text, "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    if (has_pools(emitter->program)) append_pool_types(emitter, &text);
    append_types(emitter, &text);
    append_functions(emitter, &text);
    append(&text, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
    return text;
}
