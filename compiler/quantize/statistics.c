#include "quantize/statistics.h"

#include "ops/linear.h"
#include "ops/normalize.h"
#include "ops/reduce.h"
#include "quantize/histogram.h"
#include "quantize/nans.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* 16 bits can spare one for data that is louder than the samples. */
static const float INT16_HEADROOM = 2;

/* What has been seen of one value. */
typedef struct {
    Range finite, unmasked;
    bool is_seen, has_masked, has_minus_infinity, has_nan_or_infinity, is_beyond_pcm;
    Histogram *histogram; /* NULL if it must not be clipped */
    double *channel_sums; /* if a layer reads it */
    int64_t rows, channels;
    void *latest; /* its elements, if a node needs them for `peak_inside` */
} Tally;

typedef struct {
    Context *cx;
    Tally *tallies;
    Survey survey;
    NanWatch nans;
} Calibration;

const char *range_method_name(RangeMethod method) {
    static const char *const names[RANGE_METHOD_COUNT] = {"least-error", "percentile", "minmax"};
    return names[method];
}

static void widen(Range *range, float number) {
    range->low = number < range->low ? number : range->low;
    range->high = number > range->high ? number : range->high;
}

static void tally_one_by_one(Tally *tally, const float *numbers, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        if (isfinite(numbers[i])) widen(&tally->finite, numbers[i]);
        if (isfinite(numbers[i]) && numbers[i] > MASKED_LOGIT) widen(&tally->unmasked, numbers[i]);
        tally->has_masked |= numbers[i] <= MASKED_LOGIT;
        tally->has_minus_infinity |= numbers[i] == -INFINITY;
        tally->has_nan_or_infinity |= !(numbers[i] < INFINITY);
    }
}

/* Returns whether there was a NaN. */
static bool tally_numbers(Tally *tally, const float *numbers, int64_t count) {
    Range extent = {0};
    bool has_nan = false;
    for (int64_t i = 0; i < count; i++) widen(&extent, numbers[i]), has_nan |= isnan(numbers[i]);
    bool is_finite = !has_nan && isfinite(extent.low) && isfinite(extent.high);
    if (is_finite && tally->histogram) add_to_histogram(tally->histogram, numbers, count, extent);
    if (is_finite && extent.low > MASKED_LOGIT) {
        tally->finite = join_ranges(tally->finite, extent);
        tally->unmasked = join_ranges(tally->unmasked, extent);
    } else {
        tally_one_by_one(tally, numbers, count);
    }
    return has_nan;
}

static bool are_pcm(const float *numbers, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        float steps = numbers[i] * 0x1p15F;
        if (steps < INT16_MIN || steps > INT16_MAX || steps != rintf(steps)) return false;
    }
    return true;
}

static void add_channel_sums(Tally *tally, const float *numbers, int64_t count, int64_t channels) {
    for (int64_t row = 0; row < count; row += channels, tally->rows++)
        for (int64_t c = 0; c < channels; c++) tally->channel_sums[c] += numbers[row + c];
}

static bool has_inner_peak(const Value *value) {
    const Node *node = value->producer;
    return node && node->op->peak_inside && value == node->outputs[node->output_count - 1];
}

static void add_inner_peak(const Calibration *calibration, const Node *node, Tally *tally) {
    Tensor *inputs = NEW_ARRAY(calibration->cx, Tensor, node->input_count);
    for (int i = 0; i < node->input_count; i++) {
        Value *input = node->inputs[i];
        if (!input) continue;
        inputs[i] = input->is_constant ? constant_tensor(calibration->cx, input)
                                       : (Tensor){input->type, calibration->tallies[input->id].latest};
    }
    float peak = node->op->peak_inside(calibration->cx, node, inputs);
    tally_one_by_one(tally, (float[]){-peak, peak}, 2);
}

static void observe(void *argument, const Value *value, const Tensor *tensor) {
    Calibration *calibration = argument;
    Tally *tally = &calibration->tallies[value->id];
    int64_t count = tensor_count(tensor);
    if (tally->latest) memcpy(tally->latest, tensor->data, type_bytes(tensor->type));
    if (tensor->type.dtype != F32) return;
    tally->is_seen = true;
    tally->is_beyond_pcm = tally->is_beyond_pcm || !are_pcm(tensor->data, count);
    if (tally_numbers(tally, tensor->data, count))
        report_nan(&calibration->nans, value, calibration->survey.sample);
    if (tally->channel_sums) add_channel_sums(tally, tensor->data, count, size_of(value, -1));
    if (count > 0 && has_inner_peak(value)) add_inner_peak(calibration, value->producer, tally);
}

static bool reads_extremes(const Operator *op) {
    return op == &op_softmax || op == &op_log_softmax || op == &op_top_k || op == &op_reduce_max ||
           op == &op_reduce_min;
}

/* Results, state and scores: their rare large numbers are the ones that matter. */
static bool *find_unclipped(const Graph *graph) {
    bool *is_unclipped = NEW_ARRAY(graph->cx, bool, graph->value_count);
    for (int i = 0; i < graph->outputs.count; i++) is_unclipped[graph->outputs.items[i].value->id] = true;
    for (int i = 0; i < graph->states.count; i++) {
        is_unclipped[graph->states.items[i].current->id] = true;
        is_unclipped[graph->states.items[i].next->id] = true;
    }
    for (int i = graph->nodes.count - 1; i >= 0; i--) {
        const Node *node = graph->nodes.items[i];
        const Operator *op = node->op;
        const Value *last = node->outputs[node->output_count - 1];
        is_unclipped[last->id] |= has_inner_peak(last);
        bool passes_on = is_unclipped[last->id] && (op->is_view || op->locate || op->elementwise);
        for (int j = 0; j < node->input_count; j++)
            if (node->inputs[j] && (passes_on || reads_extremes(op)))
                is_unclipped[node->inputs[j]->id] = true;
    }
    return is_unclipped;
}

static void prepare_input(Context *cx, Tally *tally, const Node *reader, int index,
                          CalibrationOptions options) {
    const Value *value = reader->inputs[index];
    if (reader->op->peak_inside && !tally->latest) tally->latest = allocate(cx, type_bytes(value->type), 1);
    if (is_linear(reader) && index == LINEAR_X && !options.skips_bias_correction && !tally->channel_sums)
        tally->channel_sums = NEW_ARRAY(cx, double, size_of(value, -1));
}

static Tally *new_tallies(const Graph *graph, CalibrationOptions options) {
    Tally *tallies = NEW_ARRAY(graph->cx, Tally, graph->value_count);
    const bool *is_unclipped = find_unclipped(graph);
    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        for (int j = 0; j < node->input_count; j++) {
            const Value *input = node->inputs[j];
            if (!input || input->is_constant) continue;
            Tally *tally = &tallies[input->id];
            prepare_input(graph->cx, tally, node, j, options);
            if (options.ranges != RANGES_MIN_MAX && !is_unclipped[input->id] && !tally->histogram)
                tally->histogram = NEW(graph->cx, Histogram);
            tally->channels = rank_of(input) ? size_of(input, -1) : 1;
        }
    }
    return tallies;
}

static const float *channel_means(Context *cx, const Tally *tally) {
    float *means = NEW_ARRAY(cx, float, tally->channels);
    for (int64_t c = 0; c < tally->channels; c++)
        means[c] = (float)(tally->channel_sums[c] / (double)tally->rows);
    return means;
}

static Statistics conclude(Context *cx, const Tally *tally, RangeMethod method) {
    bool is_known = tally->is_seen && !tally->has_minus_infinity && !tally->has_nan_or_infinity;
    return (Statistics){
        .is_known = is_known,
        .for_int8 = is_known && tally->histogram ? choose_range(tally->histogram, method) : tally->finite,
        .for_int16 = {fmaxf(tally->finite.low * INT16_HEADROOM, -FLT_MAX),
                      fminf(tally->finite.high * INT16_HEADROOM, FLT_MAX)},
        .is_pcm = !tally->is_beyond_pcm,
        .has_masked = tally->has_masked && !tally->has_nan_or_infinity,
        .unmasked = tally->unmasked,
        .channel_means = is_known && tally->rows ? channel_means(cx, tally) : NULL,
    };
}

Statistics *calibrate(Graph *graph, Dataset samples, CalibrationOptions options) {
    Context *cx = graph->cx;
    Calibration calibration = {.cx = cx,
                               .nans = new_nan_watch(graph),
                               .tallies = new_tallies(graph, options),
                               .survey = {"Calibrating", observe, &calibration, 0}};
    run_survey(graph, samples, &calibration.survey);
    note_harmless_nans(&calibration.nans);
    Statistics *statistics = NEW_ARRAY(cx, Statistics, graph->value_count);
    for (int id = 0; id < graph->value_count; id++)
        statistics[id] = conclude(cx, &calibration.tallies[id], options.ranges);
    return statistics;
}
