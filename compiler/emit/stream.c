/* What a streamed model adds to its header and source. */
#include "emit/emitter.h"

#include <inttypes.h>

static void append_pace(const Emitter *emitter, Text *text, Pace pace, const char *prefix) {
    if (is_signal(pace)) append(text, "%s_TIME_AXIS %d\n", prefix, pace.axis);
    append(text, "%s_FRAMES %" PRId64 " /* of one call */\n", prefix, pace.frames);
    append(text, "%s_DELAY %" PRId64 " /* frames to drop at the start */\n", prefix, pace.delay);
    /* No operand of the division is negative, since C would round that up. */
    Growth growth = pace.growth;
    int64_t shift = growth.offset - emitter->program->timing->length,
            steps = divide_down(shift, growth.divisor);
    append(text,
           "%s_LENGTH(n) (((n) + %" PRId64 ") / %" PRId64 " * %" PRId64 " + (%" PRId64
           ")) /* frames after those, for n of the input */\n",
           prefix, shift - steps * growth.divisor, growth.divisor, growth.unit,
           pace.length + steps * growth.unit);
}

void append_stream_constants(const Emitter *emitter, Text *text) {
    const Timing *timing = emitter->program->timing;
    const char *macro = emitter->macro;
    append(text, "#define %s_HOP %" PRId64 " /* the input's frames in one call */\n", macro, timing->hop);
    append(text, "#define %s_FLUSH_CALLS %" PRId64 " /* bring out all that is delayed */\n", macro,
           timing->flush_calls);
    append(text, "#define %s_SHORTEST %" PRId64 " /* pad a shorter signal to so many frames */\n", macro,
           timing->shortest);
    for (int i = 0; i < emitter->program->inputs.count; i++)
        if (is_signal(timing->inputs[i]))
            append(text, "#define %s_INPUT_%d_TIME_AXIS %d\n", macro, i, timing->inputs[i].axis);
    for (int i = 0; i < emitter->program->outputs.count; i++)
        if (timing->outputs[i].frames)
            append_pace(emitter, text, timing->outputs[i],
                        format(emitter->cx, "#define %s_OUTPUT_%d", macro, i));
    append(text, "\n");
}

static void append_flush_signature(const Emitter *emitter, Text *text, const char *closing) {
    const Program *program = emitter->program;
    Strings all = run_parameters(emitter), kept = {0};
    for (int i = 0; i < all.count; i++)
        if (i == 0 || i > program->inputs.count || !is_signal(program->timing->inputs[i - 1]))
            push(emitter->cx, &kept, all.items[i]);
    append_wrapped(text, format(emitter->cx, "tine_status %s_flush(", emitter->name), kept, closing);
}

void append_stream_declarations(const Emitter *emitter, Text *text) {
    const char *name = emitter->name, *macro = emitter->macro;
    append(text,
           "/* Says that the signal ends after so many frames of the next call, from 0 to %s_HOP. */\n"
           "tine_status %s_finish(%s_state *state, int32_t frames);\n\n"
           "/* A call after the signal's end. Make %s_FLUSH_CALLS of them, and reset before the next signal. "
           "*/\n",
           macro, name, name, macro);
    append_flush_signature(emitter, text, ");\n\n");
}

static void append_finish(const Emitter *emitter, Text *text) {
    const Buffer *clock = emitter->program->clock;
    append(text,
           "\ntine_status %s_finish(%s_state *state, int32_t frames) {\n"
           "    if (!state) return TINE_ERROR_NULL;\n"
           "    if (!%s) return TINE_ERROR_NOT_INITIALISED;\n"
           "    if (frames < 0 || frames > %s_HOP) return TINE_ERROR_FRAMES;\n",
           emitter->name, emitter->name, pool_pointer(emitter, 0), emitter->macro);
    if (clock)
        append(text, "    tine_end_stream(TINE_STATE(int32_t, %zu), %s_HOP, frames);\n", clock->offset,
               emitter->macro);
    append(text, "    return TINE_OK;\n}\n\n");
}

void append_stream_functions(const Emitter *emitter, Text *text) {
    Context *cx = emitter->cx;
    const Program *program = emitter->program;
    append_finish(emitter, text);
    append_flush_signature(emitter, text, ") {\n");
    Strings arguments = {0};
    push(cx, &arguments, "state");
    for (int i = 0; i < program->inputs.count; i++) {
        const char *port = format(cx, "%s_INPUT_%d", emitter->macro, i);
        if (is_signal(program->timing->inputs[i]))
            append(text, "    TINE_ALIGNED(%s_ALIGNMENT) static const %s %s[%s_ELEMENTS] = {0};\n", port,
                   dtype_info(program->inputs.items[i].type.dtype)->c_type, emitter->inputs.items[i], port);
        push(cx, &arguments, emitter->inputs.items[i]);
    }
    for (int i = 0; i < program->outputs.count; i++) push(cx, &arguments, emitter->outputs.items[i]);
    append(text,
           "    const tine_status status = %s_finish(state, 0);\n    if (status != TINE_OK) return status;\n",
           emitter->name);
    append_wrapped(text, format(cx, "    return %s_run(", emitter->name), arguments, ");\n}\n");
}
