/* Fourier transforms, and their windows and filter banks. A signal's last axis has size 1, or 2 if it is
 * complex. */
#include "import/complex_numbers.h"
#include "import/indexing.h"
#include "import/onnx/operators/element_types.h"
#include "import/onnx/operators/operators.h"
#include "import/spectral.h"

#include <math.h>

static int64_t length_input(OnnxCall *call, int index, int64_t fallback) {
    enum { MAX_LENGTH = 1 << 24 };
    int64_t length = onnx_known_integer(call, index, fallback);
    onnx_expect(call, length > 0);
    if (length > MAX_LENGTH) onnx_refuse(call, format(call->cx, "lengths and rates over %d", MAX_LENGTH));
    return length;
}

static bool is_complex(const OnnxCall *call, const Value *signal) {
    onnx_expect(call, rank_of(signal) >= 2 && (size_of(signal, -1) == 1 || size_of(signal, -1) == 2));
    return size_of(signal, -1) == 2;
}

static Value *import_dft(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0);
    bool has_two_parts = is_complex(call, x);
    bool inverse = onnx_flag(call, "inverse", false), is_one_sided = onnx_flag(call, "onesided", false);
    int parts = rank_of(x) - 1;
    int axis = call->opset < 20 ? onnx_axis(call, 1, parts + 1)
                                : onnx_resolve_axis(call, onnx_known_integer(call, 2, -2), parts + 1);
    onnx_expect(call, axis != parts && (!is_one_sided || has_two_parts == inverse));
    int64_t size = size_of(x, axis),
            length = length_input(call, 1, inverse && is_one_sided ? 2 * (size - 1) : size);
    if (!has_two_parts) x = remove_axis(graph, x, parts);
    if (!has_two_parts && !inverse) {
        Value *half = real_fft_along(graph, x, axis, length);
        return is_one_sided ? half : two_sided_spectrum(graph, half, axis, length);
    }
    if (!has_two_parts) x = complex_from_real(graph, x);
    Value *y = is_one_sided ? insert_axis(graph, inverse_real_fft_along(graph, x, axis, length), parts)
                            : complex_fft_along(graph, x, axis, length, inverse);
    return inverse ? times(graph, y, 1 / (double)length) : y;
}

static Value *import_stft(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *signal = onnx_input(call, 0), *window = onnx_optional_input(call, 2);
    onnx_expect(call, rank_of(signal) == 2 || rank_of(signal) == 3); /* PyTorch leaves the last axis out */
    bool has_two_parts = rank_of(signal) == 3 && is_complex(call, signal);
    bool is_one_sided = onnx_flag(call, "onesided", true);
    int64_t hop = length_input(call, 1, 0),
            length = length_input(call, 3, window ? count_of(window) : size_of(signal, 1));
    if (!window) window = filled(graph, F32, SHAPE(length), 1);
    onnx_expect(call, same_shape(shape_of(window), SHAPE(length)) && !(has_two_parts && is_one_sided));
    if (!has_two_parts) signal = merge_axes(graph, signal, 1, rank_of(signal));
    Value *spectra = swap_axes(graph, short_time_fft(graph, signal, has_two_parts, window, hop), 1, 2);
    return is_one_sided ? spectra : two_sided_spectrum(graph, spectra, 2, length);
}

static Value *as_output_type(OnnxCall *call, Tensor numbers) {
    return onnx_as_named_type(call, constant(call->graph, numbers), "output_datatype", F32);
}

enum { HANN, HAMMING, BLACKMAN };

static Value *import_window(OnnxCall *call) {
    double terms[][3] = {
        [HANN] = {0.5, 0.5, 0}, [HAMMING] = {25.0 / 46, 21.0 / 46, 0}, [BLACKMAN] = {0.42, 0.5, 0.08}};
    if (call->row->variant == HAMMING && call->opset >= 29) {
        terms[HAMMING][0] = onnx_float(call, "alpha", 0.54F);
        terms[HAMMING][1] = onnx_float(call, "beta", 0.46F);
    }
    const double *term = terms[call->row->variant];
    int64_t size = length_input(call, 0, 0), period = size - !onnx_flag(call, "periodic", true);
    Tensor window = new_tensor(call->cx, plain_type(F32, SHAPE(size)));
    for (int64_t i = 0; i < size; i++) {
        double angle = 2 * M_PI * (double)i / (double)period;
        set_real(&window, i, term[0] - term[1] * cos(angle) + term[2] * cos(2 * angle));
    }
    return as_output_type(call, window);
}

static double to_mel(double hertz) { return 2595 * log10(1 + hertz / 700); }
static double to_hertz(double mel) { return 700 * (pow(10, mel / 2595) - 1); }

/* Triangles whose corners lie on whole bins. */
static Value *import_mel_weights(OnnxCall *call) {
    int64_t bands = length_input(call, 0, 0), length = length_input(call, 1, 0),
            rate = length_input(call, 2, 0);
    double low = onnx_known_real(call, 3, NAN), high = onnx_known_real(call, 4, NAN);
    onnx_expect(call, 0 <= low && low <= high);
    if (high > (double)rate / 2)
        fail(call->cx, "its upper edge lies above half the sample rate; lower it to %g Hz", (double)rate / 2);
    double spacing = (to_mel(high) - to_mel(low)) / (double)(bands + 2);
    Tensor weights = new_tensor(call->cx, plain_type(F32, SHAPE(length / 2 + 1, bands)));
    for (int64_t band = 0; band < bands; band++) {
        int64_t corners[3];
        for (int i = 0; i < 3; i++) {
            double hertz = to_hertz(to_mel(low) + (double)(band + i) * spacing);
            corners[i] = clamp_to((int64_t)((double)(length + 1) * hertz / (double)rate), 0, length / 2);
        }
        for (int64_t bin = corners[0]; bin <= corners[2]; bin++) {
            int64_t foot = corners[bin < corners[1] ? 0 : 2];
            set_real(&weights, bin * bands + band,
                     bin == corners[1] ? 1 : fabs((double)(bin - foot) / (double)(corners[1] - foot)));
        }
    }
    return as_output_type(call, weights);
}

const OnnxOperator onnx_fourier[] = {
    ONNX("BlackmanWindow", import_window, .variant = BLACKMAN),
    ONNX("DFT", import_dft),
    ONNX("HammingWindow", import_window, .variant = HAMMING),
    ONNX("HannWindow", import_window, .variant = HANN),
    ONNX("MelWeightMatrix", import_mel_weights),
    ONNX("STFT", import_stft),
    {0},
};
