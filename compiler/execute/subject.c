/* Describes a model to the harness; see runtime/platform/subject.h. */
#include "base/text.h"
#include "execute/executable.h"
#include "program/rows.h"

void traced_range(const Step *step, size_t *start, size_t *bytes) {
    *start = *bytes = 0;
    if (!step->value || step->chain || step->result.buffer->storage == IN_WEIGHTS) return;
    int64_t first, last, size = dtype_size(step->result.type.dtype);
    view_extent(step->result, &first, &last);
    *start = (size_t)(first * size);
    *bytes = (size_t)((last - first + 1) * size);
}

static const char *address(const Program *program, const Buffer *buffer) {
    Context *cx = program->cx;
    if (buffer->storage == IN_STATE) return format(cx, "(state.bytes + %zu)", buffer->offset);
    if (buffer->storage == IN_ARENA || program->io_in_arena)
        return format(cx, "(pool_%d.bytes + %zu)", buffer->pool, buffer->offset);
    return format(cx, "%s_%d", buffer->storage == IN_INPUT ? "input" : "output", buffer->port);
}

static void declare_buffers(const Program *program, Text *text, const Terminals *terminals) {
    for (int i = 0; i < terminals->count && !program->io_in_arena; i++) {
        const Buffer *buffer = terminals->items[i].buffer;
        append(text, "TINE_ALIGNED(MODEL_ALIGNMENT) static uint8_t %s[%zu];\n", address(program, buffer),
               buffer->bytes ? buffer->bytes : 1);
    }
}

static void append_regions(const Program *program, Text *text, const Terminals *terminals) {
    for (int i = 0; i < terminals->count; i++)
        append(text, "{%s, %zu}, ", address(program, terminals->items[i].buffer),
               terminals->items[i].buffer->bytes);
}

static void append_arguments(const Program *program, Text *text, const Terminals *terminals) {
    for (int i = 0; i < terminals->count; i++)
        append(text, ", (void *)%s", address(program, terminals->items[i].buffer));
}

static void append_results(const Program *program, Text *text) {
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        size_t start, bytes;
        traced_range(step, &start, &bytes);
        append(text, "{%s + %zu, %zu},\n", bytes ? address(program, step->result.buffer) : "pool_0.bytes",
               start, bytes);
    }
}

/* Each pool is a variable of its own, so that a sanitizer sees an access beyond it. They start dirty, as
 * pools that another model has used would. */
static void append_pools(const Program *program, Text *text) {
    Text members = {.cx = program->cx}, soiling = {.cx = program->cx};
    for (int i = 0; i < program->pools.count; i++) {
        const char *name =
            has_pools(program) ? format(program->cx, "%s_pool", program->pools.items[i].name) : "arena";
        append(text, "static model_%s pool_%d;\n", name, i);
        append(&members, ".%s = &pool_%d, ", name, i);
        append(&soiling, "    for (size_t i = 0; i < sizeof pool_%d; i++) ((uint8_t *)&pool_%d)[i] = 0xff;\n",
               i, i);
    }
    if (program->stage) {
        append(text, "#include \"dma_model.h\"\nstatic tine_transfer transfers[TINE_DMA_CHANNELS];\n");
        append(&members,
               ".dma = {.context = transfers, .start = tine_model_start, .wait = tine_model_wait}, ");
    }
    if (program->threads) {
        append(text, "#include \"thread_model.h\"\n");
        append(&members, ".parallel = tine_harness_threads(MODEL_THREADS), ");
    }
    if (program->is_retrainable) {
        append(text, "extern const uint8_t model_weights[];\n");
        append(&members, ".weights = model_weights, .weights_bytes = MODEL_WEIGHTS_FILE_BYTES, ");
    }
    if (program->delegate == DELEGATE_EXTERNAL) append(&members, ".external = tine_external_port");
    append(text,
           "static tine_status init(void) {\n%s    return model_init(&state, &(model_config){%s});\n}\n",
           soiling.data, members.data);
    append(text, "static void release(void) {%s%s}\n",
           program->threads ? " tine_harness_stop_threads(); " : "",
           program->delegate == DELEGATE_XNNPACK ? " model_release(&state); " : "");
}

static const char preparation[] =
    "#include \"harness.h\"\nstatic tine_cue cue;\nstatic tine_status prepare(void) {\n"
    "    const tine_status status = cue.starts ? model_reset(&state) : TINE_OK;\n"
    "    return status == TINE_OK && cue.ending ? model_finish(&state, (int32_t)cue.ending - 1) : "
    "status;\n}\n";

const char *subject_source(const Program *program) {
    Text text = {.cx = program->cx};
    append(&text, "#include \"model.h\"\n#include \"subject.h\"\n\nstatic model_state state;\n");
    append_pools(program, &text);
    declare_buffers(program, &text, &program->inputs);
    declare_buffers(program, &text, &program->outputs);
    append(&text, "static uint8_t spare[sizeof state + %zu];\nstatic uint64_t times[%d];\n",
           program_totals(program).io_bytes, finishing_order(program).count + 2);

    if (program->timing) append(&text, "%s", preparation);
    append(&text, "static tine_status run(void) { return model_run(&state");
    append_arguments(program, &text, &program->inputs);
    append_arguments(program, &text, &program->outputs);
    append(&text, "); }\nstatic const tine_region inputs[] = {%s",
           program->timing ? "{&cue, sizeof cue}, " : "");
    append_regions(program, &text, &program->inputs);
    append(&text, "{0, 0}};\nstatic const tine_region outputs[] = {");
    append_regions(program, &text, &program->outputs);
    append(&text, "{0, 0}};\nstatic const tine_region start[] = {");
    if (program->io_in_arena) append_regions(program, &text, &program->inputs);
    append(&text, "{&state, sizeof state}, {0, 0}};\nstatic const tine_region results[] = {\n");
    append_results(program, &text);
    append(
        &text,
        "{0, 0}};\nconst tine_subject_description tine_subject = {init, run, release, %s, inputs, outputs, "
        "start, spare, results, times};\n",
        program->timing ? "prepare" : "0");
    return text.data;
}
