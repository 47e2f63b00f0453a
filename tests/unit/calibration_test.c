/* Ranges, channel means, equalisation, and the encodings that a model brings. */
#include "base/text.h"
#include "ir/parse.h"
#include "ops/linear.h"
#include "ops/quantized.h"
#include "ops/registry.h"
#include "quantize/equalise.h"
#include "quantize/given.h"
#include "quantize/histogram.h"
#include "support.h"

#include <math.h>

enum { MANY = 100000 };

#define WINDOW "stride=[1] dilation=[1] before=[0] after=[0]"

static Graph *graph_of(Context *cx, const char *text) { return parse_graph(cx, text, "test", find_operator); }
static const Value *input_of(const Graph *graph) { return graph->inputs.items[0].value; }
static const Value *output_of(const Graph *graph) { return graph->outputs.items[0].value; }

/* Samples of the graph's one input, which follow each other in `numbers`. */
static Dataset dataset_of(const Graph *graph, const float *numbers, int count) {
    const Tensor **inputs = NEW_ARRAY(graph->cx, const Tensor *, count);
    for (int i = 0; i < count; i++) {
        Type type = input_of(graph)->type;
        Tensor input = {type,
                        duplicate(graph->cx, numbers + i * count_of(input_of(graph)), type_bytes(type), 1)};
        inputs[i] = duplicate(graph->cx, &input, 1, sizeof input);
    }
    return (Dataset){inputs, count};
}

/* The quantiles of an exponential distribution, which grow to 12.2. */
static float *exponential_numbers(Context *cx) {
    float *numbers = NEW_ARRAY(cx, float, MANY);
    for (int i = 0; i < MANY; i++) numbers[i] = (float)-log1p(-(i + 0.5) / MANY);
    return numbers;
}

static Histogram *histogram_of(Context *cx, const float *numbers, int count, int at_a_time) {
    Histogram *histogram = NEW(cx, Histogram);
    for (const float *part = numbers; part < numbers + count; part += at_a_time) {
        Range extent = {0};
        for (int i = 0; i < at_a_time; i++) extent = join_ranges(extent, (Range){part[i], part[i]});
        add_to_histogram(histogram, part, at_a_time, extent);
    }
    return histogram;
}

static void a_histogram_loses_nothing_by_growing(Context *cx) {
    const float *numbers = exponential_numbers(cx);
    assert_memory_equal(histogram_of(cx, numbers, MANY, 10), histogram_of(cx, numbers, MANY, MANY),
                        sizeof(Histogram));
}

static void the_percentile_cuts_one_in_ten_thousand(Context *cx) {
    float *numbers = exponential_numbers(cx);
    for (int i = 0; i < MANY; i++) numbers[i] *= -1;
    Range range = choose_range(histogram_of(cx, numbers, MANY, 100), RANGES_PERCENTILE);
    assert_float_equal(range.low, logf(1e-4F), 0.25);
    assert_true(range.high == 0);
}

static double squared_error(const float *numbers, int count, Range range) {
    Encoding encoding = range_encoding(range.low, range.high, I8);
    double error = 0;
    for (int i = 0; i < count; i++)
        error += pow(
            dequantize_number(quantize_number(numbers[i], encoding), encoding.quantization) - numbers[i], 2);
    return error;
}

static void the_widest_stored_numbers_do_not_overflow(Context *cx) {
    (void)cx;
    assert_true(dequantize_number(INT64_MAX, (Quantization){1, -13}) == 0x1p63F);
    assert_true(dequantize_number(INT64_MIN, (Quantization){1, 13}) == -0x1p63F);
}

static void least_error_beats_the_other_methods(Context *cx) {
    const float *numbers = exponential_numbers(cx);
    const Histogram *histogram = histogram_of(cx, numbers, MANY, MANY);
    double least = squared_error(numbers, MANY, choose_range(histogram, RANGES_LEAST_ERROR));
    assert_true(least < squared_error(numbers, MANY, choose_range(histogram, RANGES_MIN_MAX)));
    assert_true(least < squared_error(numbers, MANY, choose_range(histogram, RANGES_PERCENTILE)));
}

static void few_numbers_are_never_clipped(Context *cx) {
    static const float cases[][4] = {
        {-3, 0.1F, 0.2F, 70}, {0, 0, 0, 0}, {-3e38F, 0, 1, 3e38F}, {-1e-44F, 0, 0, 1e-42F}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const Histogram *histogram = histogram_of(cx, cases[i], 4, 1);
        Range by_error = choose_range(histogram, RANGES_LEAST_ERROR),
              by_count = choose_range(histogram, RANGES_PERCENTILE);
        assert_true(by_error.low == cases[i][0] && by_error.high == cases[i][3]);
        assert_true(by_count.low == cases[i][0] && by_count.high == cases[i][3]);
    }
}

static void outputs_are_not_clipped(Context *cx) {
    Graph *graph = graph_of(cx, "input x: f32[1000,1]\nconst w: f32[1,1] = 1\ny = dense(x, w)\n"
                                "z = reshape(y) shape=[1000]\noutput z = z");
    float *numbers = exponential_numbers(cx), largest = numbers[MANY - 1];
    const Statistics *statistics = calibrate(graph, dataset_of(graph, numbers, MANY / 1000),
                                             (CalibrationOptions){.ranges = RANGES_PERCENTILE});
    assert_true(statistics[input_of(graph)->id].for_int8.high < 0.8 * largest);
    assert_true(statistics[input_of(graph)->id].for_int16.high > largest);
    assert_true(statistics[output_of(graph)->producer->inputs[0]->id].for_int8.high == largest);
}

static void layer_inputs_have_channel_means(Context *cx) {
    Graph *graph =
        graph_of(cx, "input x: f32[2,2]\nconst w: f32[3,2] = random(1)\ny = dense(x, w)\noutput y = y");
    Dataset samples = dataset_of(graph, (float[]){1, -10, 2, -20, 3, -30, 6, -60}, 2);
    int id = input_of(graph)->id;
    assert_memory_equal(calibrate(graph, samples, (CalibrationOptions){0})[id].channel_means,
                        ((float[]){3, -30}), 2 * sizeof(float));
    assert_null(
        calibrate(graph, samples, (CalibrationOptions){.skips_bias_correction = true})[id].channel_means);
}

static void count_reports(void *reports, const char *task, int done, int total) {
    assert_string_equal(task, "Calibrating");
    assert_int_equal(done, (*(int *)reports)++);
    assert_int_equal(total, 3);
}

static void progress_is_reported(Context *cx) {
    Graph *graph = graph_of(cx, "input x: f32[1]\ny = tanh(x)\noutput y = y");
    int reports = 0;
    set_progress_sink(cx, count_reports, &reports);
    calibrate(graph, dataset_of(graph, (float[]){1, 2, 3}, 3), (CalibrationOptions){0});
    assert_int_equal(reports, 4);
}

static Tensor answer(Graph *graph, Dataset samples) {
    Evaluator evaluator = new_evaluator(graph);
    return evaluate_graph(&evaluator, samples.inputs[0])[0];
}

/* Returns the bias of the first layer afterwards. Its channels peak at 32, 2, 0 and 8. */
static const float *equalise_and_compare(Context *cx, const char *bounds, int groups) {
    Graph *graph = graph_of(
        cx, format(cx,
                   "input x: f32[1,2,1]\nconst w: f32[4,1,1] = [31, 1, -5, 7]\nconst b: f32[4] = 1\n"
                   "const v: f32[8,2,%d] = random(1)\n"
                   "h = conv(x, w, b) " WINDOW " %s\ny = conv(h, v) " WINDOW " groups=%d\noutput y = y",
                   4 / groups, bounds, groups));
    Dataset seen = dataset_of(graph, (float[]){1, 0.5F}, 1), unseen = dataset_of(graph, (float[]){-2, 3}, 1);
    Tensor before = answer(graph, unseen);
    equalise_channels(graph, seen);
    graph_verify(graph);
    Tensor after = answer(graph, unseen);
    for (int i = 0; i < tensor_count(&after); i++)
        assert_float_equal(get_real(&after, i), get_real(&before, i), 1e-4);
    return graph->nodes.items[0]->inputs[LINEAR_BIAS]->data;
}

static void equalising_levels_channels_and_keeps_results(Context *cx) {
    const float levelled[] = {1, 4, 1, 2}, unchanged[] = {1, 1, 1, 1};
    assert_memory_equal(equalise_and_compare(cx, "low=0", 4), levelled, sizeof levelled);
    assert_memory_equal(equalise_and_compare(cx, "low=0", 2), levelled, sizeof levelled);
    assert_memory_equal(equalise_and_compare(cx, "low=0 high=60", 4), unchanged, sizeof unchanged);
}

static void a_rounding_after_a_clamp_serves_the_add_before_it(Context *cx) {
    Graph *graph = graph_of(cx, "input x: f32[4]\na = add(x, x)\nb = maximum(a, 0)\n"
                                "c = fake_quantize(b) output=(0.5,-128)\noutput c = c");
    const Statistics *statistics = take_given_encodings(graph);
    assert_false(has_given_encodings(graph));
    assert_false(statistics[input_of(graph)->id].is_known);
    for (int i = 0; i < graph->nodes.count; i++)
        assert_true(same_encoding(statistics[graph->nodes.items[i]->outputs[0]->id].given,
                                  (Encoding){I8, {0.5F, -128}}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_histogram_loses_nothing_by_growing),
        TEST(the_percentile_cuts_one_in_ten_thousand),
        TEST(the_widest_stored_numbers_do_not_overflow),
        TEST(least_error_beats_the_other_methods),
        TEST(few_numbers_are_never_clipped),
        TEST(outputs_are_not_clipped),
        TEST(layer_inputs_have_channel_means),
        TEST(progress_is_reported),
        TEST(equalising_levels_channels_and_keeps_results),
        TEST(a_rounding_after_a_clamp_serves_the_add_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
