/* The functions of NAME.c that prepare a state, and tell where its buffers are. */
#include "emit/delegates.h"

static void append_reset(const Emitter *emitter, Text *text) {
    const Program *program = emitter->program;
    append(text,
           "tine_status %s_reset(%s_state *state) {\n"
           "    if (!state) return TINE_ERROR_NULL;\n"
           "    if (!%s) return TINE_ERROR_NOT_INITIALISED;\n",
           emitter->name, emitter->name, pool_pointer(emitter, 0));
    if (program->state_bytes)
        append(text, "    for (size_t i = 0; i < sizeof state->bytes; i++) state->bytes[i] = 0;\n");
    for (int i = 0; i < program->buffers.count; i++) {
        const Buffer *buffer = program->buffers.items[i];
        if (buffer->storage == IN_STATE && buffer->initial)
            append(text, "    tine_memcpy(TINE_STATE(uint8_t, %zu), TINE_WEIGHTS(uint8_t, %zu), %zu);\n",
                   buffer->offset, buffer->initial->offset, buffer->bytes);
    }
    append(text, "    return TINE_OK;\n}\n\n");
}

static void append_init(const Emitter *emitter, Text *text, const Text *checks) {
    const char *name = emitter->name, *macro = emitter->macro;
    const DelegateEmitter *delegate = delegate_emitter(emitter);
    if (delegate) delegate->append_start(emitter, text);
    append(text, "tine_status %s_init(%s_state *state, const %s_config *config) {\n", name, name, name);
    if (has_pools(emitter->program))
        append(text, "    if (!state || !config) return TINE_ERROR_NULL;\n");
    else
        append(text,
               "    if (!state || !config || !config->arena) return TINE_ERROR_NULL;\n"
               "    if (!tine_is_aligned(config->arena, %s_ALIGNMENT)) return TINE_ERROR_MISALIGNED;\n",
               macro);
    if (emitter->program->state_bytes)
        append(text, "    if (!tine_is_aligned(state, %s_ALIGNMENT)) return TINE_ERROR_MISALIGNED;\n", macro);
    append(text, "%s", text_string(checks));
    if (has_weights_file(emitter)) append_weights_check(emitter, text);
    if (emitter->program->stage)
        append(text, "    if (!config->dma.start != !config->dma.wait) return TINE_ERROR_NULL;\n"
                     "    state->dma = tine_port_or_copies(config->dma);\n");
    if (emitter->program->threads) append(text, "    state->parallel = config->parallel;\n");
    if (has_pools(emitter->program))
        append_pool_binding(emitter, text);
    else
        append(text, "    state->arena = (uint8_t *)config->arena;\n");
    if (has_weights_file(emitter))
        append(text, "    state->weights = (const uint8_t *)config->weights + TINE_WEIGHTS_START;\n");
    if (has_pools(emitter->program)) append_resident_copies(emitter, text);
    if (has_layer_checks(emitter)) append(text, "    state->checks = NULL;\n");
    if (delegate)
        append(text, "    const tine_status started = start_delegate(state, config);\n"
                     "    if (started != TINE_OK) return started;\n");
    append(text, "    return %s_reset(state);\n}\n\n", name);
}

static void append_accessors(const Emitter *emitter, Text *text, const Terminals *terminals,
                             const char *kind) {
    for (int i = 0; i < terminals->count; i++) {
        const char *type = dtype_info(terminals->items[i].type.dtype)->c_type;
        append(text, "%s *%s_%s_%d(const %s_state *state) {\n", type, emitter->name, kind, i, emitter->name);
        if (emitter->program->io_in_arena)
            append(text,
                   "    uint8_t *const arena = state ? %s : NULL;\n    return arena ? "
                   "TINE_ARENA(%s, %zu) : NULL;\n}\n\n",
                   pool_pointer(emitter, terminals->items[i].buffer->pool), type,
                   terminals->items[i].buffer->offset);
        else
            append(text, "    (void)state;\n    return NULL;\n}\n\n");
    }
}

void append_lifetime_functions(const Emitter *emitter, Text *text, const Text *checks) {
    append_reset(emitter, text);
    append_init(emitter, text, checks);
    if (has_weights_file(emitter)) append_quantization_function(emitter, text);
    append_accessors(emitter, text, &emitter->program->inputs, "input");
    append_accessors(emitter, text, &emitter->program->outputs, "output");
}
