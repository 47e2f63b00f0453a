#include "driver/bundle.h"

#include "../../runtime/checksum.h"
#include "../../runtime/selftest.h"
#include "base/difference.h"
#include "driver/tolerance.h"
#include "execute/signals.h"
#include "ops/custom.h"

#include <math.h>

typedef struct {
    const Program *program;
    bool is_exact;
    LayerSum *sums; /* by step */
} Summing;

/* Whether every target gives the evaluator's bytes. */
static bool is_exact(const Compilation *compilation) {
    Totals totals = program_totals(compilation->program);
    return totals.float_nodes == 0 && totals.partitions == 0;
}

static bool is_plain_integer(Type type) { return !is_float(type.dtype) && !is_quantized(type); }

static LayerSum sum_of(const Tensor *tensor, bool must_be_exact) {
    if (must_be_exact || is_plain_integer(tensor->type))
        return (LayerSum){tine_checksum(0, tensor->data, type_bytes(tensor->type)), 0, 0};
    double power = 0, signed_sum = 0;
    uint32_t not_finite = 0;
    for (int64_t i = 0; i < tensor_count(tensor); i++) {
        double value = get_real(tensor, i);
        not_finite += !isfinite(value);
        if (isfinite(value))
            power += value * value, signed_sum += tine_is_subtracted((uint32_t)i) ? -value : value;
    }
    float unit = power > 0 ? (float)fmax(fmin(1 / sqrt(power), 0x1p100), 0x1p-120) : 1;
    return (LayerSum){not_finite, unit, (float)(signed_sum * unit)};
}

static void sum_layer(void *argument, const Value *value, const Tensor *tensor) {
    const Summing *summing = argument;
    for (int i = 0; i < summing->program->steps.count; i++) {
        const Step *step = summing->program->steps.items[i];
        if (can_check(step) && step->value->id == value->id)
            summing->sums[i] = sum_of(tensor, summing->is_exact);
    }
}

static void evaluate_calls(const Compilation *compilation, Bundle *bundle) {
    const Program *program = compilation->program;
    Summing summing = {program, is_exact(compilation),
                       NEW_ARRAY(program->cx, LayerSum, program->steps.count)};
    Evaluator evaluator = new_evaluator(compilation->graph);
    evaluator.observer_data = &summing;
    for (int i = 0; i < bundle->calls.count; i++) {
        BundledCall *call = &bundle->calls.items[i];
        evaluator.observe = i < bundle->checked_calls ? sum_layer : NULL;
        follow_cue(&evaluator, program->timing, call->cue);
        call->expected = evaluate_graph(&evaluator, call->inputs);
        for (int j = 0; evaluator.observe && j < program->steps.count; j++)
            if (can_check(program->steps.items[j])) push(program->cx, &bundle->sums, summing.sums[j]);
    }
}

static Tensor in_type_of(Context *cx, const Tensor *answer, const Terminal *port) {
    if (!same_shape(answer->type.shape, port->type.shape))
        fail(cx,
             "an answer for %s has the shape %s, but the model gives %s per sample; are they of the same "
             "model?",
             port->name, shape_text(cx, answer->type.shape), shape_text(cx, port->type.shape));
    if (is_quantized(port->type) && is_float(answer->type.dtype)) {
        Tensor reals = convert_tensor(cx, answer, F32);
        return quantize_tensor(cx, &reals, encoding_of(port->type));
    }
    return (Tensor){port->type, convert_tensor(cx, answer, port->type.dtype).data};
}

/* In place of the evaluator's results, if there are any. */
static void take_answers(const Program *program, const Samples *samples, Bundle *bundle) {
    Context *cx = program->cx;
    Difference *differences = NEW_ARRAY(cx, Difference, program->outputs.count);
    for (int i = 0; i < bundle->calls.count; i++) {
        BundledCall *call = &bundle->calls.items[i];
        Tensor *answers = NEW_ARRAY(cx, Tensor, program->outputs.count);
        for (int j = 0; j < program->outputs.count; j++) {
            answers[j] = in_type_of(cx, &samples->calls.items[i].expected[j], &program->outputs.items[j]);
            if (call->expected) add_difference(&differences[j], &call->expected[j], &answers[j]);
        }
        call->expected = answers;
    }
    for (int i = 0; i < program->outputs.count; i++)
        if (differences[i].mismatches && decibels(differences[i]) < bundle->min_decibels[i])
            note(cx,
                 "warning: the self-test will fail, since %s reaches only %.1f dB against the bundle's "
                 "answers; `tine verify` tells why",
                 program->outputs.items[i].name, decibels(differences[i]));
}

static bool has_answers(const Samples *samples) {
    for (int i = 0; i < samples->calls.count; i++)
        if (!samples->calls.items[i].expected) return false;
    return true;
}

const Bundle *make_bundle(const Compilation *compilation, Strings paths, Reading reading, double min_decibels,
                          bool wants_checksums) {
    enum { CHECKED_CALLS = 16 };
    const Program *program = compilation->program;
    Context *cx = program->cx;
    Samples samples =
        choose_samples(compilation, paths, (SampleOptions){program->timing, .reading = reading});
    if (program->timing) samples = cut_into_calls(program, &samples);
    /* As in `verify`, a quantized build answers to its own graph unless an accuracy is demanded. */
    bool uses_answers =
        has_answers(&samples) && (!can_evaluate_quantized(compilation) || !isnan(min_decibels));
    const char *custom = find_custom_call(compilation->graph);
    if (custom && (!uses_answers || wants_checksums))
        fail(
            cx,
            "Tine cannot evaluate %s, so the bundle needs output_N arrays, and cannot have --layer-checksums",
            custom);

    Bundle *bundle = NEW(cx, Bundle);
    double usual = default_decibels(compilation),
           faithful = is_exact(compilation) ? INFINITY : evaluator_decibels(compilation, usual);
    bundle->layer_decibels = faithful;
    bundle->checked_calls = wants_checksums ? (int)min_of(samples.calls.count, CHECKED_CALLS) : 0;
    bundle->min_decibels = NEW_ARRAY(cx, double, program->outputs.count);
    for (int i = 0; i < program->outputs.count; i++)
        bundle->min_decibels[i] = is_plain_integer(program->outputs.items[i].type) ? INFINITY
                                  : uses_answers ? (isnan(min_decibels) ? usual : min_decibels)
                                  : compilation->recipe || isnan(min_decibels) ? faithful
                                                                               : min_decibels;
    for (int i = 0; i < samples.calls.count; i++)
        push(cx, &bundle->calls,
             (BundledCall){samples.calls.items[i].inputs, NULL, samples.calls.items[i].cue});
    if (!custom) evaluate_calls(compilation, bundle);
    if (uses_answers) take_answers(program, &samples, bundle);
    return bundle;
}
