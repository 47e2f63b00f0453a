/* Checks of the magnitude and the log spectrum. */
#include "checks.h"
#include "log_spectrum_f32.h"
#include "log_spectrum_int.h"
#include "magnitude_int.h"
#include "values_f32.h"
#include "values_int.h"

/* More than two of the widest vectors. */
enum { LONGEST = 70, MOST_FLOAT_LANES = 16 };

static TINE_ISA_ATTRIBUTES void check_magnitude(Trial *trial) {
    const int32_t length = choose_length(trial, "length", LONGEST), step = choose(trial, "step", 0, 2);
    tine_magnitude_int_layer layer = {
        .shape = {{1, 1, 1, length}, {0, 0, 0, 1}, {0, 0, 0, step}, {0, 0, 0, 1}}};
    layer.formats.a = choose_format(trial, "first bytes");
    layer.formats.b = choose_format(trial, "second bytes");
    layer.formats.out = choose_format(trial, "output bytes");
    layer.scales.a = any_scale(trial, 0, 14);
    layer.scales.b = any_scale(trial, 0, 14);
    layer.scales.out = any_scale(trial, -16, -4);
    const void *a = new_steps(trial, layer.formats.a, length);
    const void *b = new_steps(trial, layer.formats.b, extent(length, step, 1));
    tine_magnitude_int(&layer, (tine_rows){0, 1}, a, b,
                       new_output(trial, length, (size_t)layer.formats.out.bytes));
}

enum { MOST_IN_A_BAND = 5, SPECTRUM_ROWS = 11 };

typedef struct {
    tine_spectrum spectrum;
    int32_t *spans; /* NULL without a bank */
    int32_t inputs, outputs;
} Bands;

static TINE_ISA_ATTRIBUTES Bands choose_bands(Trial *trial) {
    const int32_t bins = choose_length(trial, "bins", LONGEST), has_bank = choose(trial, "bank", 0, 1);
    const int32_t count = has_bank ? choose(trial, "bands", 1, LONGEST) : bins;
    Bands bands = {.spectrum = {.bins = bins, .bands = count}};
    bands.spectrum.input_stride = choose_stride(trial, "input stride", 2 * bins);
    bands.spectrum.output_stride = choose_stride(trial, "output stride", count);
    bands.spectrum.of_magnitude = choose(trial, "magnitude", 0, 1);
    bands.spectrum.without_log = choose(trial, "without log", 0, 1);
    bands.inputs = extent(SPECTRUM_ROWS, bands.spectrum.input_stride, 2 * bins);
    bands.outputs = extent(SPECTRUM_ROWS, bands.spectrum.output_stride, count);
    if (has_bank) bands.spans = new_operand(trial, 2 * count, sizeof(int32_t), ALIGNED);
    for (int32_t i = 0; has_bank && i < count; i++) {
        bands.spans[2 * i + 1] = draw(trial, 0, tine_min(bins, MOST_IN_A_BAND));
        bands.spans[2 * i] = draw(trial, 0, bins - bands.spans[2 * i + 1]);
    }
    return bands;
}

static TINE_ISA_ATTRIBUTES void check_log_spectrum_int(Trial *trial) {
    const Bands bands = choose_bands(trial);
    tine_log_spectrum_int_layer layer = {.spectrum = bands.spectrum, .offset = -40 * (1 << 22)};
    layer.input = choose_format(trial, "input bytes");
    layer.output = choose_format(trial, "output bytes");
    layer.epsilon.high = choose(trial, "epsilon", 0, 1);
    layer.scale = any_scale(trial, -20, -11);
    if (bands.spectrum.without_log) layer.offset = choose(trial, "offset", 0, 60);
    int32_t *weights = new_operand(trial, MOST_IN_A_BAND * bands.spectrum.bands, sizeof *weights, ALIGNED);
    for (int32_t i = 0; i < MOST_IN_A_BAND * bands.spectrum.bands; i++) weights[i] = draw(trial, 0, 1 << 27);
    const void *input = new_steps(trial, layer.input, bands.inputs);
    void *output = new_output(trial, bands.outputs, (size_t)layer.output.bytes);
    int32_t *scratch =
        new_operand(trial, bands.spectrum.bins + 2 * bands.spectrum.bands, sizeof *scratch, ALIGNED);
    tine_log_spectrum_int(&layer, choose_rows(trial, SPECTRUM_ROWS), input, bands.spans, weights, output,
                          scratch);
}

static TINE_ISA_ATTRIBUTES void check_log_spectrum_f32(Trial *trial) {
    const Bands bands = choose_bands(trial);
    const tine_log_spectrum_f32_layer layer = {
        bands.spectrum, 0.5F, 0.25F, 0.3F, 2, 0.5F * (float)choose(trial, "root epsilon", 0, 1)};
    float *weights = new_floats(trial, MOST_IN_A_BAND * bands.spectrum.bands, 1);
    for (int32_t i = 0; i < MOST_IN_A_BAND * bands.spectrum.bands; i++) weights[i] *= weights[i];
    const float *input = spoil(trial, new_floats(trial, bands.inputs, 1), bands.inputs);
    float *output = new_float_output(trial, bands.outputs);
    float *scratch = new_operand(trial, MOST_FLOAT_LANES * bands.spectrum.bins, sizeof *scratch, ALIGNED);
    tine_log_spectrum_f32(&layer, choose_rows(trial, SPECTRUM_ROWS), input, bands.spans, weights, output,
                          scratch);
}

const Check ON_THIS_SIDE(spectra)[] = {
    {"magnitude_int", check_magnitude, 4 * LONGEST, SAME_BYTES},
    {"log_spectrum_int", check_log_spectrum_int, 2 * LONGEST, SAME_BYTES},
    {"log_spectrum_f32", check_log_spectrum_f32, 2 * LONGEST, CLOSE_FLOATS},
    {0},
};
