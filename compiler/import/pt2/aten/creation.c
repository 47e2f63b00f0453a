/* Tensors that are made from numbers. Sequences are computed here in double, and rounded once. */
#include "import/pt2/aten/aten.h"

#include "import/indexing.h"

#include <math.h>

/* The variant is the number. */
static Value *import_uniform(Call *call) {
    return filled(call->graph, result_dtype(call), result_shape(call),
                  call->part == IMAGINARY_PART ? 0 : call->row->variant);
}

static Value *import_full(Call *call) {
    return broadcast(call->graph, promoted(call, "fill_value|s"), result_shape(call));
}

static Value *import_eye(Call *call) {
    Shape shape = result_shape(call);
    expect(call, shape.rank == 2);
    Value *rows = iota_along(call->graph, shape.dims[0], 0, 2);
    return binary(call->graph, &op_equal, rows, iota(call->graph, shape.dims[1]));
}

static Tensor new_result(const Call *call) {
    return new_tensor(call->cx, plain_type(result_dtype(call), result_shape(call)));
}

static Value *import_arange(Call *call) {
    Graph *graph = call->graph;
    skip_argument(call, "end"); /* the record has the count */
    if (result_dtype(call) == I64) {
        Value *steps = scaled_by(call, iota(graph, shape_count(result_shape(call))), "step");
        return has_argument(call, "start") ? add(graph, steps, promoted(call, "start")) : steps;
    }
    Tensor result = new_result(call);
    double start = real_or(call, "start", 0), step = real_or(call, "step", 1);
    if (!is_float(result.type.dtype)) start = trunc(start), step = trunc(step);
    for (int64_t i = 0; i < tensor_count(&result); i++) set_real(&result, i, start + step * (double)i);
    return constant(graph, result);
}

/* The second half counts back from the end, which makes both ends exact. The variant makes them exponents. */
static Value *import_linspace(Call *call) {
    Tensor result = new_result(call);
    int64_t count = tensor_count(&result);
    expect(call, integer_argument(call, "steps") == count);
    double start = real_argument(call, "start"), end = real_argument(call, "end"),
           base = real_or(call, "base", 10);
    if (!is_float(result.type.dtype)) start = trunc(start), end = trunc(end);
    double step = (end - start) / (double)max_of(count - 1, 1);
    for (int64_t i = 0; i < count; i++) {
        double x = i < max_of(count / 2, 1) ? start + step * (double)i : end - step * (double)(count - 1 - i);
        set_real(&result, i, call->row->variant ? pow(base, x) : x);
    }
    return constant(call->graph, result);
}

/* The variant leaves out the negative ones. */
static Value *import_fftfreq(Call *call) {
    Tensor result = new_result(call);
    int64_t length = size_or(call, "n", 0, 1);
    double duration = (double)length * real_or(call, "d", 1);
    for (int64_t i = 0; i < tensor_count(&result); i++)
        set_real(&result, i, (double)(call->row->variant || 2 * i < length ? i : i - length) / duration);
    return constant(call->graph, result);
}

/* The variant is true for the upper triangle. */
static Value *import_triangle_indices(Call *call) {
    Shape matrix = SHAPE(size_or(call, "row", -1, 0), size_or(call, "col", -1, 0));
    check_shape(call->cx, matrix);
    int64_t offset = integer_or(call, "offset", 0), index[MAX_RANK] = {0};
    Integers pairs = {0};
    do {
        int64_t diagonal = index[1] - index[0];
        if (call->row->variant ? diagonal < offset : diagonal > offset) continue;
        push(call->cx, &pairs, index[0]);
        push(call->cx, &pairs, index[1]);
    } while (next_index(matrix, index));
    Value *list = integer_list(call->graph, pairs.items, pairs.count);
    return swap_axes(call->graph, reshape(call->graph, list, SHAPE(pairs.count / 2, 2)), 0, 1);
}

static double bessel_i0(double x) {
    double sum = 1, term = 1;
    for (int k = 1; term > sum * 1e-17; k++) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

enum { HANN, HAMMING, BLACKMAN, BARTLETT, KAISER };

/* `position` runs from -1 to 1. */
static double window_height(Call *call, double position) {
    double wave = cos(M_PI * position);
    switch (call->row->variant) {
    case HANN: return 0.5 + 0.5 * wave;
    case HAMMING: return real_or(call, "alpha", 0.54) + real_or(call, "beta", 0.46) * wave;
    case BLACKMAN: return 0.42 + 0.5 * wave + 0.08 * cos(2 * M_PI * position);
    case BARTLETT: return 1 - fabs(position);
    default:
        return bessel_i0(real_or(call, "beta", 12) * sqrt(1 - position * position)) /
               bessel_i0(real_or(call, "beta", 12));
    }
}

static Value *import_window(Call *call) {
    Tensor result = new_result(call);
    int64_t count = tensor_count(&result), period = flag_or(call, "periodic", true) ? count : count - 1;
    for (int64_t i = 0; i < count; i++)
        set_real(&result, i, count == 1 ? 1 : window_height(call, 2 * (double)i / (double)period - 1));
    return constant(call->graph, result);
}

enum { FILLS = SHAPED_BY_RECORD | LINEAR };

/* Memory that PyTorch leaves as it finds it is zero here. */
const AtenOperator aten_creation[] = {
    ATEN("empty", import_uniform, FILLS),
    ATEN("empty_like", import_uniform, FILLS),
    ATEN("empty_strided", import_uniform, FILLS),
    ATEN("empty_permuted", import_uniform, FILLS),
    ATEN("new_empty", import_uniform, FILLS),
    ATEN("zero", import_uniform, FILLS),
    ATEN("zeros", import_uniform, FILLS),
    ATEN("zeros_like", import_uniform, FILLS),
    ATEN("new_zeros", import_uniform, FILLS),
    ATEN("ones", import_uniform, FILLS, .variant = 1),
    ATEN("ones_like", import_uniform, FILLS, .variant = 1),
    ATEN("new_ones", import_uniform, FILLS, .variant = 1),
    ATEN("full", import_full, FILLS),
    ATEN("full_like", import_full, FILLS),
    ATEN("new_full", import_full, FILLS),
    ATEN("scalar_tensor", import_full, FILLS),
    ATEN("eye", import_eye, SHAPED_BY_RECORD),
    ATEN("arange", import_arange),
    ATEN("linspace", import_linspace),
    ATEN("logspace", import_linspace, .variant = true),
    ATEN("tril_indices", import_triangle_indices),
    ATEN("triu_indices", import_triangle_indices, .variant = true),
    ATEN("fft_fftfreq", import_fftfreq),
    ATEN("fft_rfftfreq", import_fftfreq, .variant = true),
    ATEN("hann_window", import_window, SHAPED_BY_RECORD, .variant = HANN),
    ATEN("hamming_window", import_window, SHAPED_BY_RECORD, .variant = HAMMING),
    ATEN("blackman_window", import_window, SHAPED_BY_RECORD, .variant = BLACKMAN),
    ATEN("bartlett_window", import_window, SHAPED_BY_RECORD, .variant = BARTLETT),
    ATEN("kaiser_window", import_window, SHAPED_BY_RECORD, .variant = KAISER),
    {0},
};
