/* torch.fft, the primitives that it decomposes into, and the short-time transforms. */
#include "import/pt2/aten/aten.h"

#include "import/complex_numbers.h"
#include "import/indexing.h"
#include "import/spectral.h"

#include <math.h>

/* A row's variant. The real side, if there is one, concerns the last of the axes. */
enum {
    INVERSE = 1,
    FROM_REAL = 2,
    TO_REAL = 4,
    ONE_AXIS = 8, /* by default; else two, or all */
    TWO_AXES = 16,
};

typedef struct {
    int kind;
    Shape axes, lengths;
    double scale_power; /* the result is divided by the number of points to this power */
} Transform;

/* The real transforms of the core go one way each. The other way is their conjugate. */
static Value *run_transform(Call *call, const Transform *transform) {
    Graph *graph = call->graph;
    bool inverse = transform->kind & INVERSE;
    int count = transform->axes.rank;
    if (count == 0) return complex_operand(call, "self");
    int last = (int)transform->axes.dims[count - 1];
    int64_t length = transform->lengths.dims[count - 1];
    Value *z = transform->kind & FROM_REAL ? real_fft_along(graph, operand(call, "self", F32), last, length)
                                           : complex_operand(call, "self");
    if (transform->kind & FROM_REAL && inverse) z = conjugate(graph, z);
    for (int i = 0; i < (transform->kind & (FROM_REAL | TO_REAL) ? count - 1 : count); i++)
        z = complex_fft_along(graph, z, (int)transform->axes.dims[i], transform->lengths.dims[i], inverse);
    if (transform->kind & TO_REAL)
        z = inverse_real_fft_along(graph, inverse ? z : conjugate(graph, z), last, length);
    return times(graph, z, pow((double)shape_count(transform->lengths), -transform->scale_power));
}

/* The result has the transforms' lengths, except along a halved axis. */
static Transform plan_transform(Call *call, int kind, Shape axes, int64_t real_length) {
    Transform transform = {.kind = kind, .axes = axes, .lengths = axes};
    expect(call, self_rank(call) > 0 && result_layout(call).shape.rank == self_rank(call));
    for (int i = 0; i < axes.rank; i++) transform.lengths.dims[i] = result_shape(call).dims[axes.dims[i]];
    if (kind & FROM_REAL && axes.rank > 0)
        transform.lengths.dims[axes.rank - 1] =
            real_length > 0 ? real_length : size_of(self(call), (int)axes.dims[axes.rank - 1]);
    check_shape(call->cx, transform.lengths);
    return transform;
}

static Shape axes_or_last(Call *call, int count) {
    int rank = self_rank(call);
    if (has_argument(call, "dim")) return axis_list(call, "dim", rank);
    expect(call, count <= rank);
    Shape axes = {.rank = count};
    for (int i = 0; i < count; i++) axes.dims[i] = rank - count + i;
    return axes;
}

static Value *import_fft(Call *call) {
    int kind = call->row->variant;
    Integers lengths = integer_list_argument(call, "n|s");
    int count = kind & ONE_AXIS ? 1 : kind & TWO_AXES ? 2 : lengths.count ? lengths.count : self_rank(call);
    Transform transform = plan_transform(call, kind, axes_or_last(call, count),
                                         lengths.count ? lengths.items[lengths.count - 1] : -1);
    double forward_power =
        choice_argument(call, "norm", (const char *[]){"backward", "ortho", "forward", NULL}) / 2.0;
    transform.scale_power = kind & INVERSE ? 1 - forward_power : forward_power;
    return run_transform(call, &transform);
}

static Value *import_fft_primitive(Call *call) {
    int kind = call->row->variant;
    if (!flag_or(call, "forward", true)) kind = INVERSE;
    if (!flag_or(call, "onesided", true)) kind = 0;
    skip_argument(call, "last_dim_size"); /* the record has it too */
    Transform transform = plan_transform(call, kind, axis_list(call, "dim", self_rank(call)), -1);
    transform.scale_power = real_argument(call, "normalization") / 2;
    return run_transform(call, &transform);
}

static Value *import_fftshift(Call *call) {
    Value *x = at_least_1d(call->graph, self(call));
    Shape axes = axes_or_last(call, self_rank(call));
    for (int i = 0; i < axes.rank; i++) {
        int64_t half = size_of(x, (int)axes.dims[i]) / 2;
        x = roll_axis(call->graph, x, (int)axes.dims[i], call->row->variant & INVERSE ? -half : half);
    }
    return x;
}

/* Centred within `length`. */
static Value *read_window(Call *call, int64_t length) {
    if (is_complex_argument(call, "window")) refuse(call, "a complex window");
    int64_t size = size_or(call, "win_length", length, 1), before = (length - size) / 2;
    Value *window = has_argument(call, "window") ? operand(call, "window", F32)
                                                 : filled(call->graph, F32, SHAPE(size), 1);
    expect(call, size <= length && same_shape(shape_of(window), SHAPE(size)));
    return pad_axis(call->graph, window, 0, before, length - size - before, PAD_ZEROS);
}

static Value *import_stft(Call *call) {
    Graph *graph = call->graph;
    int time = self_rank(call) - 1;
    expect(call, time >= 0);
    int64_t length = size_or(call, "n_fft", 0, 1), hop = size_or(call, "hop_length", length / 4, 1);
    bool is_complex = is_complex_argument(call, "self");
    skip_argument(call, "return_complex"); /* either way the parts are on a last axis */
    if (flag_or(call, "align_to_window", false)) refuse(call, "align_to_window");
    Value *signal = self(call), *window = read_window(call, length);
    PadMode mode = pad_mode_or(call, "pad_mode", PAD_REFLECT);
    if (flag_or(call, "center", same_string(call->overload, "center")))
        signal = pad_axis(graph, signal, time, length / 2, length / 2, mode);
    if (flag_or(call, "normalized", false)) window = times(graph, window, 1 / sqrt((double)length));
    Value *spectrum = short_time_fft(graph, signal, is_complex, window, hop);
    return flag_or(call, "onesided", !is_complex) ? spectrum
                                                  : two_sided_spectrum(graph, spectrum, time, length);
}

static Value *import_istft(Call *call) {
    expect(call, is_complex_argument(call, "self") && self_rank(call) >= 2);
    if (flag_or(call, "return_complex", false)) refuse(call, "a complex signal as its result");
    int64_t length = size_or(call, "n_fft", 0, 1), hop = size_or(call, "hop_length", length / 4, 1);
    skip_argument(call, "onesided"); /* a real signal needs only the first half */
    skip_argument(call, "length");   /* the record has it too */
    int64_t first = flag_or(call, "center", true) ? length / 2 : 0,
            count = result_shape(call).dims[self_rank(call) - 2];
    Value *window = read_window(call, length);
    Value *signal = inverse_short_time_fft(call->graph, self(call), window, hop, first, count);
    return times(call->graph, signal, pow((double)length, flag_or(call, "normalized", false) ? -0.5 : -1));
}

#define FFT(name, kind) ATEN(name, import_fft, TAKES_COMPLEX, .variant = (kind))

const AtenOperator aten_fourier[] = {
    FFT("fft_fft", ONE_AXIS),
    FFT("fft_fft2", TWO_AXES),
    FFT("fft_fftn", 0),
    FFT("fft_ifft", INVERSE | ONE_AXIS),
    FFT("fft_ifft2", INVERSE | TWO_AXES),
    FFT("fft_ifftn", INVERSE),
    FFT("fft_rfft", FROM_REAL | ONE_AXIS),
    FFT("fft_rfft2", FROM_REAL | TWO_AXES),
    FFT("fft_rfftn", FROM_REAL),
    FFT("fft_irfft", INVERSE | TO_REAL | ONE_AXIS),
    FFT("fft_irfft2", INVERSE | TO_REAL | TWO_AXES),
    FFT("fft_irfftn", INVERSE | TO_REAL),
    FFT("fft_hfft", TO_REAL | ONE_AXIS),
    FFT("fft_hfft2", TO_REAL | TWO_AXES),
    FFT("fft_hfftn", TO_REAL),
    FFT("fft_ihfft", INVERSE | FROM_REAL | ONE_AXIS),
    FFT("fft_ihfft2", INVERSE | FROM_REAL | TWO_AXES),
    FFT("fft_ihfftn", INVERSE | FROM_REAL),
    ATEN("_fft_c2c", import_fft_primitive, TAKES_COMPLEX),
    ATEN("_fft_r2c", import_fft_primitive, TAKES_COMPLEX, .variant = FROM_REAL),
    ATEN("_fft_c2r", import_fft_primitive, TAKES_COMPLEX, .variant = INVERSE | TO_REAL),
    ATEN("fft_fftshift", import_fftshift, LINEAR),
    ATEN("fft_ifftshift", import_fftshift, LINEAR, .variant = INVERSE),
    ATEN("stft", import_stft, TAKES_COMPLEX),
    ATEN("istft", import_istft, TAKES_COMPLEX),
    {0},
};
