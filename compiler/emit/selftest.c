/* NAME_selftest.c: samples with their expected results, and what run needs for checksums of its layers. */
#include "../../runtime/selftest.h"

#include "emit/emitter.h"
#include "program/literal.h"

#include <inttypes.h>
#include <math.h>

bool has_layer_checks(const Emitter *emitter) {
    return emitter->options->bundle && emitter->options->bundle->sums.count;
}

static const char *list_text(Context *cx, const int64_t *numbers, int count) {
    Text text = {.cx = cx};
    for (int i = 0; i < count; i++) append(&text, "%s%" PRId64, i ? ", " : "", numbers[i]);
    return count ? text.data : "0";
}

void append_layer_check(const Emitter *emitter, Text *text, int layer) {
    Context *cx = emitter->cx;
    const Step *step = emitter->program->steps.items[layer];
    if (!can_check(step)) return;
    Type type = step->result.type;
    append(text,
           "    if (state->checks) {\n        static const tine_layout layout = {TINE_ELEMENT_%s, %d, %d, "
           "{%s}, {%s}};\n"
           "        tine_check_layer(state->checks, %d, &layout, %s);\n    }\n",
           upper_case(cx, dtype_info(type.dtype)->name), dtype_size(type.dtype), type.shape.rank,
           list_text(cx, type.shape.dims, type.shape.rank),
           list_text(cx, step->result.strides.of, type.shape.rank), layer,
           operand_text(emitter, NULL, step->result));
}

/* Floats go as their bits, which keeps every NaN. */
static void append_tensor(const Emitter *emitter, Text *text, const char *name, const Terminal *port,
                          const Tensor *tensor) {
    enum { PER_LINE = 24 };
    size_t size = type_bytes(tensor->type);
    append(text, "TINE_ALIGNED(%d) static const uint8_t %s[] = {", terminal_alignment(emitter->program, port),
           name);
    for (size_t i = 0; i < size; i++)
        append(text, "%s%d,", i % PER_LINE ? "" : "\n", ((const uint8_t *)tensor->data)[i]);
    append(text, "%s};\n", size ? "" : "0");
}

/* Returns the name of the list of them. */
static const char *append_tensors(const Emitter *emitter, Text *text, const char *list,
                                  const Terminals *ports, const Tensor *tensors) {
    Strings names = {0};
    for (int i = 0; i < ports->count; i++) {
        push(emitter->cx, &names, format(emitter->cx, "%s_%d", list, i));
        append_tensor(emitter, text, names.items[i], &ports->items[i], &tensors[i]);
    }
    if (names.count == 0) return "NULL";
    append_wrapped(text, format(emitter->cx, "static const void *const %s[] = {", list), names, "};\n");
    return list;
}

static void append_calls(const Emitter *emitter, Text *text) {
    Context *cx = emitter->cx;
    const Bundle *bundle = emitter->options->bundle;
    Text table = {.cx = cx};
    for (int i = 0; i < bundle->calls.count; i++) {
        const BundledCall *call = &bundle->calls.items[i];
        const char *inputs = append_tensors(emitter, text, format(cx, "inputs_%d", i),
                                            &emitter->program->inputs, call->inputs);
        const char *expected = append_tensors(emitter, text, format(cx, "expected_%d", i),
                                              &emitter->program->outputs, call->expected);
        append(&table, "    {%s, %s, %d, %" PRId64 "},\n", inputs, expected, call->cue.starts,
               call->cue.ending);
    }
    append(text, "\nstatic const tine_test_call calls[] = {\n%s};\n\n", table.data);
}

static float unit_of(const Bundle *bundle, int output) {
    double greatest = 0x1p-100;
    for (int i = 0; i < bundle->calls.count; i++) {
        const Tensor *expected = &bundle->calls.items[i].expected[output];
        for (int64_t j = 0; j < tensor_count(expected); j++) {
            double size = fabs(get_real(expected, j) - expected->type.quantization.zero_point);
            if (isfinite(size)) greatest = fmax(greatest, size);
        }
    }
    return (float)(1 / fmin(greatest, 0x1p100));
}

static void append_outputs(const Emitter *emitter, Text *text) {
    Context *cx = emitter->cx;
    const Program *program = emitter->program;
    const Bundle *bundle = emitter->options->bundle;
    Strings tolerances = {0}, buffers = {0};
    for (int i = 0; i < program->outputs.count; i++) {
        float decibels = isinf(bundle->min_decibels[i]) ? TINE_EXACT_DB : (float)bundle->min_decibels[i];
        push(cx, &tolerances,
             format(cx, "{%s, %s}", float_literal(cx, unit_of(bundle, i)), float_literal(cx, decibels)));
        push(cx, &buffers,
             program->io_in_arena ? format(cx, "%s_output_%d(state)", emitter->name, i)
                                  : format(cx, "output_%d", i));
        if (!program->io_in_arena)
            append(text, "    TINE_ALIGNED(%s_OUTPUT_%d_ALIGNMENT) static uint8_t output_%d[%zu];\n",
                   emitter->macro, i, i,
                   (size_t)max_of((int64_t)type_bytes(program->outputs.items[i].type), 1));
    }
    append_wrapped(text, "    static const tine_tolerance tolerances[] = {", tolerances, "};\n");
    append_wrapped(text, "    void *const outputs[] = {", buffers, "};\n");
}

Text emit_selftest(const Emitter *emitter) {
    /* A signed sum's error is about as long as the layer's, and by chance a few times that. */
    const double spread = 4;
    Context *cx = emitter->cx;
    const char *name = emitter->name;
    const Bundle *bundle = emitter->options->bundle;
    bool has_checks = has_layer_checks(emitter);
    Text text = {.cx = cx};
    append(&text, "#include \"%s.h\"\n\n#include \"%s_kernels/selftest_run.h\"\n\n", name, name);
    append_calls(emitter, &text);
    if (has_checks) append(&text, "static const tine_layer_sum sums[] = {\n");
    for (const LayerSum *sum = bundle->sums.items;
         has_checks && sum < bundle->sums.items + bundle->sums.count; sum++)
        append(&text, "    {0x%08" PRIx32 "U, %s, %s},\n", sum->checksum, float_literal(cx, sum->unit),
               float_literal(cx, sum->signed_sum));
    if (has_checks) append(&text, "};\n\n");
    append(&text,
           "tine_status %s_selftest(%s_state *state, tine_selftest_report *report) {\n    if (!state) return "
           "TINE_ERROR_NULL;\n",
           name, name);
    append_outputs(emitter, &text);
    append(&text,
           "    const tine_test_suite suite = {&%s_descriptor, calls, %d, %d, tolerances, %s, %s, outputs};\n"
           "    tine_tally tallies[%s_OUTPUT_COUNT] = {{0}};\n"
           "    return tine_selftest(&suite, state, %s, tallies, report);\n}\n",
           name, bundle->calls.count, bundle->checked_calls, has_checks ? "sums" : "NULL",
           float_literal(cx, (float)(spread * pow(10, -bundle->layer_decibels / 20))), emitter->macro,
           has_checks ? "&state->checks" : "NULL");
    return text;
}
