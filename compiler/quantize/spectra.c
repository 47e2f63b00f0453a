#include "quantize/spectra.h"

#include "ops/elementwise.h"
#include "ops/fixed_fft.h"
#include "ops/fourier.h"
#include "ops/quantized.h"
#include "ops/spectrum.h"
#include "quantize/pcm.h"

typedef struct {
    Graph *graph;
    Encoding encoding;
    Value **made; /* by value id, so that a signal and its reflected ends share one conversion */
} Samples;

static bool only_moves(const Node *node) {
    return node->op != &op_reinterpret && (node->op->is_view || node->op->locate);
}

/* The signal is converted before it is padded and cut into overlapping frames. */
static Value *integer_samples(const Samples *samples, Value *x, int depth) {
    enum { MAX_DEPTH = 16 };
    Value **made = &samples->made[x->id];
    if (*made) return *made;
    const Node *node = x->is_constant || depth >= MAX_DEPTH ? NULL : x->producer;
    if (node && node->op == &op_dequantize)
        return *made = integer_samples(samples, node->inputs[0], depth + 1);
    if (!node || !only_moves(node)) return *made = requantize(samples->graph, x, samples->encoding);
    Value **parts = NEW_ARRAY(samples->graph->cx, Value *, node->input_count);
    for (int i = 0; i < node->input_count; i++)
        parts[i] = integer_samples(samples, node->inputs[i], depth + 1);
    samples->graph->origin = node->origin;
    return *made = rebuild_node(samples->graph, node, parts)->outputs[0];
}

static bool is_pcm(const Quantizer *quantizer, const Node *transform) {
    return wish_of(quantizer, transform->inputs[RFFT_X])->statistics.is_pcm;
}

static Value *integer_frames(const Quantizer *quantizer, const Node *transform) {
    Graph *graph = quantizer->graph;
    const Value *x = transform->inputs[RFFT_X];
    Range range = wish_of(quantizer, x)->statistics.for_int16;
    Value *real = real_form(quantizer, x);
    Samples samples = {
        graph, is_pcm(quantizer, transform) ? PCM_ENCODING : range_encoding(range.low, range.high, I16),
        NEW_ARRAY(graph->cx, Value *, graph->value_count)};
    Origin user = graph->origin;
    graph->origin = transform->origin;
    Value *frames = integer_samples(&samples, real, 0);
    graph->origin = user;
    return frames;
}

static bool can_be_fixed(const Quantizer *quantizer, const Node *transform) {
    if (!transform) return false;
    const Value *x = transform->inputs[RFFT_X], *bins = transform->outputs[0];
    const Statistics *statistics = &wish_of(quantizer, bins)->statistics;
    return is_integer_format(choice_of(quantizer->recipe, transform)->format) && count_of(x) > 0 &&
           has_fixed_fft(size_of(x, -1)) && wish_of(quantizer, x)->statistics.is_known &&
           statistics->is_known && statistics->given.quantization.scale == 0;
}

static bool can_be_integer(const Quantizer *quantizer, const Node *node) {
    return is_integer_format(choice_of(quantizer->recipe, node)->format) &&
           wish_of(quantizer, node->outputs[0])->statistics.is_known;
}

static bool is_integer_magnitude(const Quantizer *quantizer, const Node *node) {
    return node->op == &op_hypot && can_be_integer(quantizer, node) &&
           wish_of(quantizer, node->outputs[0])->wants_integer;
}

/* Directly or through views. */
static bool only_magnitudes_read(const Quantizer *quantizer, const Value *value, int depth) {
    enum { MAX_DEPTH = 8 };
    const Graph *graph = quantizer->recipe->graph;
    int readers = 0;
    for (int i = 0; i < graph->nodes.count && depth < MAX_DEPTH; i++) {
        const Node *node = graph->nodes.items[i];
        for (int j = 0; j < node->input_count; j++)
            if (node->inputs[j] == value)
                readers += node->op->is_view ? only_magnitudes_read(quantizer, node->outputs[0], depth + 1)
                                             : is_integer_magnitude(quantizer, node);
    }
    return readers == value->uses;
}

static Value *try_bins(const Quantizer *quantizer, const Node *node) {
    if (!can_be_fixed(quantizer, node) || !only_magnitudes_read(quantizer, node->outputs[0], 0)) return NULL;
    Encoding wished = wished_encoding(wish_of(quantizer, node->outputs[0]), I16);
    Value *x = integer_frames(quantizer, node);
    return integer_real_fft(quantizer->graph, x, real_form(quantizer, node->inputs[RFFT_WINDOW]),
                            wished.quantization.scale);
}

static Value *try_bands(const Quantizer *quantizer, const Node *node) {
    const Value *bins = node->inputs[SPECTRUM_BINS], *result = node->outputs[0];
    const Node *transform = bins->uses == 1 ? made_by(bins, &op_rfft) : NULL;
    if (!can_be_fixed(quantizer, transform) || !can_be_integer(quantizer, node)) return NULL;
    Value *inputs[SPECTROGRAM_INPUT_COUNT];
    inputs[SPECTROGRAM_X] = integer_frames(quantizer, transform);
    inputs[SPECTRUM_FILTERS] = real_form(quantizer, node->inputs[SPECTRUM_FILTERS]);
    inputs[SPECTROGRAM_WINDOW] = real_form(quantizer, transform->inputs[RFFT_WINDOW]);
    LogSpectrum attributes = *(const LogSpectrum *)node->attributes;
    attributes.output = wished_encoding(wish_of(quantizer, result),
                                        output_dtype(quantizer->recipe, quantizer->wishes, node, 0));
    double step = is_pcm(quantizer, transform) ? 0 : inputs[SPECTROGRAM_X]->type.quantization.scale;
    return integer_spectrogram(quantizer->graph, inputs, attributes, step * step / 12,
                               quantizer->recipe->statistics[result->id].for_int8.low);
}

Value *try_fixed_fft(const Quantizer *quantizer, const Node *node) {
    if (node->op == &op_rfft) return try_bins(quantizer, node);
    return node->op == &op_log_spectrum ? try_bands(quantizer, node) : NULL;
}
