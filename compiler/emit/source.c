/* NAME.c: each layer's parameters, and one call per layer. */
#include "base/table.h"
#include "emit/delegates.h"
#include "emit/subnormals.h"
#include "program/parts.h"
#include "program/tiling.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Emitter *emitter;
    Text definitions, calls, checks;
    bool calls_library, flushes_subnormals;
    int learned;       /* members of layers that are read from a weights file, so far */
    const char *local; /* defines the current layer, if it has such members; else NULL */
    Table names;       /* of what is defined, by its text, so that equal layers share one definition */
} Source;

void need_header(Emitter *emitter, const char *header) {
    for (int i = 0; i < emitter->headers.count; i++)
        if (same_string(emitter->headers.items[i], header)) return;
    push(emitter->cx, &emitter->headers, header);
}

const char *operand_text(const Emitter *emitter, const Chain *chain, View view) {
    static const char *const bases[] = {[IN_STATE] = "STATE", [IN_WEIGHTS] = "WEIGHTS"};
    Context *cx = emitter->cx;
    const Buffer *buffer = view.buffer;
    if (!buffer) return "NULL";
    if (buffer->storage == IN_INPUT || buffer->storage == IN_OUTPUT) {
        const char *name =
            (buffer->storage == IN_INPUT ? emitter->inputs : emitter->outputs).items[buffer->port];
        return view.offset ? format(cx, "%s + %" PRId64, name, view.offset) : name;
    }
    const char *type = dtype_info(view.type.dtype)->c_type;
    size_t offset = (size_t)(view.offset * dtype_size(view.type.dtype));
    if (buffer->unrolled_bytes)
        return format(cx, "TINE_ROLLED(%s, %s, dropped[%d])%s", type,
                      arena_address(emitter, buffer, "uint8_t", 0), rolling_index(chain, buffer),
                      view.offset ? format(cx, " + %" PRId64, view.offset) : "");
    if (buffer->storage == IN_ARENA) return arena_address(emitter, buffer, type, offset);
    return format(cx, "TINE_%s(%s, %zu)", bases[buffer->storage], type, buffer->offset + offset);
}

/* Defines `before` NAME `after` unless the same exists, and returns the name. */
static const char *define(Source *source, const char *before, const char *kind, int layer,
                          const char *after) {
    Context *cx = source->emitter->cx;
    const char *key = format(cx, "%s %s", before, after);
    char *name = table_get(&source->names, key);
    if (name) return name;
    name = format(cx, "%s_%d", kind, layer);
    table_set(&source->names, key, name);
    append(&source->definitions, "%s %s%s\n", before, name, after);
    return name;
}

/* Init makes each check once. */
static void demand(Source *source, const char *check, const char *argument, const char *error) {
    if (!check) return;
    const char *line = format(source->emitter->cx, "    if (!%s(%s)) return %s;\n", check, argument, error);
    if (!strstr(text_string(&source->checks), line)) append(&source->checks, "%s", line);
}

/* Returns its address. */
static const char *define_layer(Source *source, const Step *step, int layer, Fields fields) {
    Context *cx = source->emitter->cx;
    const char *type = format(cx, "static const tine_%s_layer", step->kernel->name);
    const char *braces = initialiser_text(cx, fields, strlen(type) + strlen(" layer_1000 = "));
    return format(
        cx, "&%s",
        define(source, type, source->local ? "sizes" : "layer", layer, format(cx, " = %s;\n", braces)));
}

static void append_indented(Text *text, const char *margin, const char *lines) {
    for (const char *line = lines; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        append(text, "%s%.*s\n", margin, length, line);
        line += length;
    }
}

/* Returns the function to call, after pushing the arguments that go before the operands. */
static const char *prepare_call(Source *source, const Step *step, int layer, Strings *arguments) {
    Emitter *emitter = source->emitter;
    Context *cx = emitter->cx;
    if (!step->kernel) {
        const char *kind = step->loop.kind == LOOP_COPY ? "copy" : "loop";
        return define(source, "TINE_KERNEL void", kind, layer, emit_loop(emitter, step).data);
    }

    need_header(emitter, step->kernel->header);
    int learned_before = source->learned;
    Fields fields =
        has_weights_file(emitter) ? fields_from_file(emitter, step, &source->learned) : step->fields;
    if (source->learned > learned_before) {
        source->local = format(cx, "const tine_%s_layer layer_%d = %s;", step->kernel->name, layer,
                               initialiser_text(cx, fields, LINE_WIDTH));
        fields = fixed_fields(cx, step);
    }
    const char *address =
        !source->local || step->library.scratch_check ? define_layer(source, step, layer, fields) : NULL;
    push(cx, arguments, source->local ? format(cx, "&layer_%d", layer) : address);
    demand(source, step->library.rounding_check, "", "TINE_ERROR_LIBRARY_ROUNDING");
    demand(source, step->library.scratch_check, address, "TINE_ERROR_LIBRARY_SCRATCH");
    source->calls_library |= step->library.is_called;
    return format(cx, "tine_%s", step->kernel->name);
}

static const char *step_label(Context *cx, const Step *step) {
    const char *module = step->origin.module;
    return module ? format(cx, "%s: %s", comment_text(cx, module), step->operation) : step->operation;
}

static const char *rows_text(Context *cx, const Step *step) {
    if (step->chain) return "rows";
    return step->tiling ? "TINE_STAGED_ROWS" : format(cx, "(tine_rows){0, %" PRId64 "}", step->rows);
}

static const char *argument_text(const Emitter *emitter, const Step *step, int operand) {
    View view = step->operands.items[operand];
    int route = route_of(step, operand);
    return route < 0 ? operand_text(emitter, step->chain, view)
                     : format(emitter->cx, "TINE_STAGED(%s, %d)", dtype_info(view.type.dtype)->c_type, route);
}

/* Returns the function, after pushing all its arguments. */
static const char *whole_call(Source *source, const Step *step, int layer, Strings *arguments) {
    const Emitter *emitter = source->emitter;
    if (step->subgraph)
        return delegate_emitter(emitter)->prepare_call(emitter, step, &source->definitions, arguments);
    const char *function = prepare_call(source, step, layer, arguments);
    if (step->rows != NO_ROWS) push(emitter->cx, arguments, rows_text(emitter->cx, step));
    for (int i = 0; i < step->operands.count; i++)
        push(emitter->cx, arguments, argument_text(emitter, step, i));
    return function;
}

static bool can_fail(const Step *step) { return step->kernel && step->kernel->can_fail; }

/* The job holds the kernel's pointers, and the task knows the rows. */
static void append_call_in_parts(Source *source, Text *text, const Step *step, int layer) {
    Context *cx = source->emitter->cx;
    Strings job = {0};
    const char *function = prepare_call(source, step, layer, &job);
    for (int i = 0; i < step->operands.count; i++) push(cx, &job, argument_text(source->emitter, step, i));
    const char *task = define(source, "static void", "task", layer,
                              emit_task(cx, step, function, source->flushes_subnormals));
    append(text, "    tine_run_parts(state->parallel, %s, %d,\n", task, step->parts->count);
    append_wrapped(text, "                   (const void *[]){", job, "});\n");
}

static void append_plain_call(Source *source, Text *text, const Step *step, int layer, const char *margin) {
    Context *cx = source->emitter->cx;
    Strings arguments = {0};
    const char *function = whole_call(source, step, layer, &arguments);
    if (step->tiling) append_tile_loop(source->emitter, text, layer);
    const char *receiver = can_fail(step) ? "status = " : step->library.is_called ? "refusals |= " : "";
    append_wrapped(text, format(cx, "%s%s%s(", step->tiling ? "        " : margin, receiver, function),
                   arguments, ");\n");
}

static void append_call(Source *source, int layer) {
    Emitter *emitter = source->emitter;
    Context *cx = emitter->cx;
    const Step *step = emitter->program->steps.items[layer];
    Text *text = &source->calls;
    const char *margin = step->chain ? "            " : "    ";
    if (step->chain) open_chain_case(emitter, &source->definitions, text, layer);
    append(text, "%s/* %s", step->chain ? " " : "\n    ", step_label(cx, step));
    if (step->value) append(text, " to %s", type_comment(emitter, step->value->type));
    if (step->origin.source) append(text, " (%s)", comment_text(cx, step->origin.source));
    append(text, " */\n");

    source->local = NULL;
    Text call = {.cx = cx};
    if (step->parts)
        append_call_in_parts(source, &call, step, layer);
    else
        append_plain_call(source, &call, step, layer, margin);
    if (source->local) { /* in a block, so that all layers share their place on the stack */
        append(text, "%s{\n", margin);
        append_indented(text, format(cx, "%s    ", margin), source->local);
        append_indented(text, "    ", call.data);
        append(text, "%s}\n", margin);
    } else {
        append(text, "%s", call.data);
    }
    if (can_fail(step)) append(text, "    if (status != TINE_OK) return status;\n");
    if (has_layer_checks(emitter)) append_layer_check(emitter, text, layer);
    append(text, "%sTINE_LAYER_DONE(%d);\n", margin, layer);
    if (step->chain) close_chain_case(emitter, text, layer);
}

static void append_ports(const Emitter *emitter, Text *text, const Terminals *terminals, int pool) {
    for (int i = 0; i < terminals->count; i++) {
        const Buffer *buffer = terminals->items[i].buffer;
        append(
            text,
            "        {.bytes = %zu, .alignment = %d, .first_layer = %d, .last_layer = %d, .offset = %s},\n",
            buffer->bytes, terminal_alignment(emitter->program, &terminals->items[i]), buffer->first_step,
            buffer->last_step,
            emitter->program->io_in_arena && buffer->pool == pool ? format(emitter->cx, "%zu", buffer->offset)
                                                                  : "TINE_OUTSIDE");
    }
}

/* Each pool has its own table of the ports, in which those of other pools are outside. */
static void append_port_checks(const Emitter *emitter, Text *text) {
    const Program *program = emitter->program;
    int inputs = program->inputs.count, ports = inputs + program->outputs.count;
    if (!has_pools(program)) {
        append(text,
               "    uint8_t *const arena = state->arena;\n"
               "    if (!arena) return TINE_ERROR_NOT_INITIALISED;\n"
               "    tine_status status = tine_check_ports(ports, buffers, %d, %d, arena, %s_ARENA_BYTES);\n"
               "    if (status != TINE_OK) return status;\n",
               inputs, ports, emitter->macro);
        return;
    }
    append(text, "    if (!state->pools[0]) return TINE_ERROR_NOT_INITIALISED;\n");
    for (int i = 0; i < program->pools.count; i++)
        append(text,
               "    %sstatus = tine_check_ports(ports + %d, buffers, %d, %d, state->pools[%d], %zu);\n"
               "    if (status != TINE_OK) return status;\n",
               i ? "" : "tine_status ", i * ports, inputs, ports, i, program->pools.items[i].bytes);
}

static void append_run(const Emitter *emitter, Text *text, const Source *source) {
    const Program *program = emitter->program;
    append_run_signature(emitter, text, ") {\n    static const tine_port ports[] = {\n");
    for (int pool = 0; pool < program->pools.count; pool++) {
        append_ports(emitter, text, &program->inputs, pool);
        append_ports(emitter, text, &program->outputs, pool);
    }
    Strings buffers = {0};
    for (int i = 0; i < emitter->inputs.count; i++) push(emitter->cx, &buffers, emitter->inputs.items[i]);
    for (int i = 0; i < emitter->outputs.count; i++) push(emitter->cx, &buffers, emitter->outputs.items[i]);
    append(text, "    };\n");
    append_wrapped(text, "    const void *const buffers[] = {", buffers, "};\n");
    append(text, "    if (!state) return TINE_ERROR_NULL;\n");
    append_port_checks(emitter, text);
    if (source->flushes_subnormals) append(text, "    TINE_FLUSH_SUBNORMALS();\n");
    if (has_tiles(program)) append_tiler(emitter, text);
    if (source->calls_library) append(text, "    int32_t refusals = 0;\n");
    append(text, "%s%s    return %sTINE_OK;\n}\n", program->steps.count ? "    TINE_LAYERS_BEGIN();\n" : "",
           text_string(&source->calls), source->calls_library ? "refusals ? TINE_ERROR_LIBRARY_CALL : " : "");
}

/* A spare element ends each array, since C has no empty ones. */
static void append_profile(const Emitter *emitter, Text *text) {
    Context *cx = emitter->cx;
    const char *name = emitter->name;
    append(text,
           "#ifdef TINE_PROFILE\n#define TINE_LAYER_CYCLES %s_layer_cycles\n"
           "uint32_t %s_layer_cycles[%s_LAYER_COUNT + 1];\nconst char *const %s_layer_names[] = {\n",
           name, name, emitter->macro, name);
    for (int i = 0; i < emitter->program->steps.count; i++)
        append(text, "    \"%s\",\n", step_label(cx, emitter->program->steps.items[i]));
    append(text, "    NULL,\n};\n#endif\n\n");
}

Text emit_source(Emitter *emitter) {
    Context *cx = emitter->cx;
    const char *name = emitter->name;
    Source source = {emitter, {.cx = cx}, {.cx = cx}, {.cx = cx}, .names = {.cx = cx}};
    source.flushes_subnormals = floats_can_decay(emitter->program);
    need_header(emitter, "model.h");
    if (has_halves(emitter->program)) need_header(emitter, "f16.h");
    if (source.flushes_subnormals) need_header(emitter, "subnormals.h");
    if (has_weights_file(emitter)) need_header(emitter, "weights_file.h");
    if (has_layer_checks(emitter)) need_header(emitter, "layer_checks.h");
    if (has_pools(emitter->program)) need_header(emitter, "pools.h");
    if (emitter->program->stage) need_header(emitter, "tiled.h");
    if (emitter->program->threads) need_header(emitter, "parts.h");
    if (delegate_emitter(emitter)) need_header(emitter, delegate_emitter(emitter)->header);
    for (int i = 0; i < emitter->program->steps.count; i++) append_call(&source, i);

    Text text = {.cx = cx};
    append(&text, "#include \"%s.h\"\n\n", name);
    if (emitter->options->small_code) append(&text, "#define TINE_SMALL_CODE 1\n");
    for (int i = 0; i < emitter->headers.count; i++)
        append(&text, "#include \"%s_kernels/%s\"\n", name, emitter->headers.items[i]);
    if (!has_weights_file(emitter)) append(&text, "\nextern const uint8_t %s_weights[];", name);
    append(&text, "\n#define TINE_WEIGHTS(type, offset) ((const type *)(const void *)(%s + (offset)))\n\n",
           has_weights_file(emitter) ? "state->weights" : format(cx, "%s_weights", name));
    if (has_pools(emitter->program)) append_pool_numbers(emitter, &text);
    append(&text, "%s", text_string(&source.definitions));
    if (has_tiles(emitter->program)) append_tilings(emitter, &text);
    append_profile(emitter, &text);
    append_lifetime_functions(emitter, &text, &source.checks);
    append_run(emitter, &text, &source);
    if (emitter->program->timing) append_stream_functions(emitter, &text);
    return text;
}
