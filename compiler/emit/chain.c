/* A chain is a loop over a table of events, with a case for each layer and for each buffer that slides. */
#include "base/arithmetic.h"
#include "emit/emitter.h"

#include <inttypes.h>

int rolling_index(const Chain *chain, const Buffer *buffer) {
    int index = 0;
    while (chain->rolling.items[index] != buffer) index++;
    return index;
}

static int slide_case(const Chain *chain, int index) { return chain->last_step + 1 + index; }

/* Slides count in units of the alignment, so that 16 bits mostly suffice. */
static void define_events(const Emitter *emitter, Text *text, const Chain *chain) {
    Context *cx = emitter->cx;
    Strings rows = {0};
    int64_t largest = slide_case(chain, chain->rolling.count);
    for (const Event *event = chain->events.items; event < chain->events.items + chain->events.count;
         event++) {
        int64_t unit = event->slid ? emitter->program->isa->alignment : 1;
        push(cx, &rows,
             format(cx, "{%d, %" PRId64 ", %" PRId64 "}",
                    event->slid ? slide_case(chain, rolling_index(chain, event->slid)) : event->step,
                    event->begin / unit, event->end / unit));
        largest = max_of(largest, event->end / unit);
    }
    append(text, "/* Which case runs next, and from where to where. */\nstatic const %s events_%d[][3] = {\n",
           largest > UINT16_MAX ? "int32_t" : "uint16_t", chain->first_step);
    append_wrapped(text, "    ", rows, "};\n\n");
}

void open_chain_case(Emitter *emitter, Text *definitions, Text *calls, int layer) {
    const Chain *chain = emitter->program->steps.items[layer]->chain;
    if (layer == chain->first_step) {
        need_header(emitter, "rolling.h");
        define_events(emitter, definitions, chain);
        append(calls, "\n    /* Layers %d to %d take turns on bands of rows. */\n", layer, chain->last_step);
        append(calls, "    for (size_t i = 0%s; i < %d; i++) {\n",
               chain->rolling.count ? format(emitter->cx, ", dropped[%d] = {0}", chain->rolling.count) : "",
               chain->events.count);
        append(calls,
               "        const tine_rows rows = {events_%d[i][1], events_%d[i][2]};\n        switch "
               "(events_%d[i][0]) {\n",
               layer, layer, layer);
    }
    append(calls, "        case %d:", layer);
}

void close_chain_case(const Emitter *emitter, Text *calls, int layer) {
    const Chain *chain = emitter->program->steps.items[layer]->chain;
    append(calls, "            break;\n");
    if (layer < chain->last_step) return;
    for (int i = 0; i < chain->rolling.count; i++)
        append(calls, "        case %d: tine_slide(%s, &dropped[%d], rows, %d); break;\n",
               slide_case(chain, i), arena_address(emitter, chain->rolling.items[i], "uint8_t", 0), i,
               emitter->program->isa->alignment);
    append(calls, "        }\n    }\n");
}
