/* Which rule streams which operator. */
#include "ops/attention.h"
#include "ops/concat.h"
#include "ops/fourier.h"
#include "ops/index.h"
#include "ops/integer_binary.h"
#include "ops/integer_reduce.h"
#include "ops/linear.h"
#include "ops/lstm_q15.h"
#include "ops/matmul.h"
#include "ops/normalize.h"
#include "ops/pool.h"
#include "ops/recurrent.h"
#include "ops/reduce.h"
#include "ops/resample.h"
#include "ops/spectrum.h"
#include "ops/table_softmax.h"
#include "ops/views.h"
#include "stream/signal.h"

static Signal on_last_axis(Streamer *streamer) { return stream_rows(streamer, 1); }
static Signal on_complex_rows(Streamer *streamer) { return stream_rows(streamer, 2); }

typedef Signal Rule(Streamer *streamer);

static const struct {
    Rule *rule;
    const Operator *ops[16];
} rules[] = {
    {stream_pointwise,
     {&op_quantize, &op_quantize_away, &op_dequantize, &op_requantize, &op_reinterpret, &op_lookup,
      &op_integer_add, &op_integer_sub, &op_integer_minimum, &op_integer_maximum, &op_integer_mul,
      &op_integer_div, &op_integer_hypot}},
    {on_last_axis,
     {&op_softmax, &op_log_softmax, &op_layer_norm, &op_rms_norm, &op_integer_softmax,
      &op_integer_log_softmax, &op_table_softmax, &op_integer_layer_norm, &op_integer_rms_norm, &op_rfft,
      &op_top_k, &op_running_sum, &op_running_product, &op_running_max, &op_running_min}},
    {on_last_axis, {&op_integer_rfft, &op_integer_spectrogram}},
    {on_complex_rows, {&op_fft, &op_irfft, &op_log_spectrum}},
    {stream_reduction,
     {&op_sum, &op_product, &op_mean, &op_reduce_max, &op_reduce_min, &op_integer_sum, &op_integer_mean,
      &op_integer_max, &op_integer_min}},
    {stream_dense, {&op_dense}},
    {stream_matmul, {&op_matmul, &op_integer_matmul}},
    {stream_attention, {&op_attention, &op_integer_attention}},
    {stream_conv, {&op_conv}},
    {stream_pool, {&op_max_pool, &op_average_pool}},
    {stream_frames, {&op_frames}},
    {stream_recurrent, {&op_lstm, &op_gru, &op_rnn, &op_lstm_q15}},
    {stream_reshape, {&op_reshape}},
    {stream_transpose, {&op_transpose}},
    {stream_broadcast, {&op_broadcast}},
    {stream_slice, {&op_slice}},
    {stream_pad, {&op_pad}},
    {stream_concat, {&op_concat}},
    {stream_take, {&op_take}},
    {stream_resample, {&op_resample}},
};

static Rule *rule_for(const Operator *op) {
    for (int i = 0; i < COUNT_OF(rules); i++)
        for (int j = 0; j < COUNT_OF(rules[i].ops); j++)
            if (rules[i].ops[j] == op) return rules[i].rule;
    return op->elementwise ? stream_pointwise : NULL;
}

/* A concatenation along time pads its signal with parts that cannot stream themselves. */
bool pads_in_time(const Streamer *streamer, const Node *node) {
    for (int i = 0; node->op == &op_concat && i < node->input_count; i++)
        if (signal_of(streamer, node->inputs[i]).pace.axis == ((const Concat *)node->attributes)->axis)
            return true;
    return false;
}

bool is_recurrent(const Node *node) { return rule_for(node->op) == stream_recurrent; }

static bool is_cheap(Rule *rule) {
    return rule == stream_pointwise || rule == on_last_axis || rule == stream_reshape ||
           rule == stream_transpose || rule == stream_broadcast;
}

static Signal pending(Streamer *streamer, const char *fault, int64_t length) {
    Signal window = over_all_time(streamer);
    window.pending_fault = fault, window.pending_length = length;
    for (int i = 1; i < streamer->node->output_count; i++) {
        Signal *further = &streamer->signals[streamer->node->outputs[i]->id];
        further->pending_fault = fault, further->pending_length = length;
    }
    return window;
}

/* A deviation and attention pooling look at all of time before they sum it up. Any other layer would have to
 * compute the whole window again at each call. */
static Signal in_head(Streamer *streamer, Rule *rule, const Value *input) {
    Signal x = signal_of(streamer, input);
    const Node *node = streamer->node;
    int64_t summed = rule == stream_reduction ? count_of(input) / max_of(count_of(node->outputs[0]), 1)
                     : rule == stream_matmul  ? size_of(node->inputs[0], -1)
                                              : 1;
    if (summed % x.pending_length == 0) return over_all_time(streamer);
    if (is_cheap(rule) || rule == stream_reduction)
        return pending(streamer, x.pending_fault, x.pending_length);
    return (Signal){.pace.axis = NO_AXIS, .fault = x.pending_fault};
}

Signal stream_node(Streamer *streamer) {
    const Node *node = streamer->node;
    if (pads_in_time(streamer, node)) return stream_concat(streamer);
    const Value *pending_input = NULL;
    int64_t length = 0;
    bool has_window = false;
    for (int i = 0; i < node->input_count; i++) {
        Signal x = signal_of(streamer, node->inputs[i]);
        if (x.fault) return x;
        if (x.pending_fault) pending_input = node->inputs[i];
        if (is_signal(x.pace)) length = padded_length(x);
        has_window |= is_windowed(x.pace);
    }
    Rule *rule = rule_for(node->op);
    if (pending_input) return in_head(streamer, rule, pending_input);
    if (length == 0) return over_all_time(streamer);
    Signal result =
        has_window ? refusal(streamer,
                             "it combines each frame with a result over all time, as a norm over time does")
        : rule     ? rule(streamer)
                   : refusal(streamer, "Tine cannot follow time through it");
    return result.fault && is_cheap(rule) && length > 1 ? pending(streamer, result.fault, length) : result;
}
