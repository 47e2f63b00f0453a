#include "driver/pcm_options.h"

#include "base/text.h"

#include <inttypes.h>

static bool can_be_pcm(const Port *port) { return dtype_of(port->value) == F32; }

static bool *choose_side(Context *cx, const Ports *ports, const char *kind, bool takes_all) {
    bool *chosen = NEW_ARRAY(cx, bool, ports->count), found = false;
    for (int i = 0; i < ports->count; i++) found |= chosen[i] = takes_all && can_be_pcm(&ports->items[i]);
    if (takes_all && !found)
        fail(cx, "--io makes PCM of float %ss, and the model has none; leave that side out", kind);
    return chosen;
}

static bool choose_named(Context *cx, const Ports *ports, const char *kind, const char *name, bool *chosen) {
    for (int i = 0; i < ports->count; i++) {
        const Port *port = &ports->items[i];
        if (!same_string(port->name, name) && !same_string(format(cx, "%s_%d", kind, port->position), name))
            continue;
        if (!can_be_pcm(port))
            fail(cx, "--io pcm=%s needs a float %s, not %s", name, kind, type_text(cx, port->value->type));
        return chosen[i] = true;
    }
    return false;
}

/* Scores would saturate at 1 without a word. */
static void doubt_outputs(const Graph *graph, PcmPorts chosen) {
    for (int i = 0; i < graph->outputs.count; i++) {
        const Port *output = &graph->outputs.items[i];
        bool is_like_input = false;
        for (int j = 0; j < graph->inputs.count; j++)
            is_like_input |= count_of(graph->inputs.items[j].value) == count_of(output->value);
        if (chosen.outputs[i] && !is_like_input)
            note(graph->cx,
                 "warning: %s becomes PCM, which saturates at 1, but its %" PRId64
                 " numbers are not as many as an input's; if it is not audio, use --io pcm-in",
                 output->name, count_of(output->value));
    }
}

PcmPorts choose_pcm_ports(const Graph *graph, const PcmOptions *options) {
    Context *cx = graph->cx;
    PcmPorts chosen = {choose_side(cx, &graph->inputs, "input", options->inputs),
                       choose_side(cx, &graph->outputs, "output", options->outputs)};
    for (int i = 0; i < options->names.count; i++) {
        const char *name = options->names.items[i];
        bool is_input = choose_named(cx, &graph->inputs, "input", name, chosen.inputs);
        if (!choose_named(cx, &graph->outputs, "output", name, chosen.outputs) && !is_input)
            fail(cx, "--io pcm=%s names no input or output; `tine inspect` lists them", name);
    }
    if (options->inputs && options->outputs) doubt_outputs(graph, chosen);
    return chosen;
}
