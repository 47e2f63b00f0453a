/* A dense layer that is a filter bank, such as a mel bank with no FFT in front, is stored without its zeros.
 */
#include "ir/evaluate.h"
#include "ops/filter_bank.h"
#include "ops/linear_lower.h"

/* Below these, whole weights cost little and the tuned kernels are much faster. */
enum { LEAST_BINS = 64, LEAST_SAVING = 8 };

bool is_banded(const Lowering *lowering, const Node *node) {
    if (lowering->program->is_retrainable) return false;
    Value *filters = node->inputs[LINEAR_WEIGHTS];
    if (!lowering->optimise || node->op != &op_dense || !filters->is_constant || dtype_of(filters) == F16 ||
        size_of(filters, 1) < LEAST_BINS)
        return false;
    Tensor weights = constant_tensor(lowering->cx, filters);
    int64_t bins = size_of(filters, 1), kept = 0;
    for (int64_t band = 0; band < size_of(filters, 0); band++) {
        for (int64_t bin = 0, last = -1; bin < bins; bin++) {
            double weight = get_real(&weights, band * bins + bin);
            if (weight == 0) continue;
            kept += last < 0 ? 1 : bin - last;
            last = bin;
            if (!(weight > 0) || LEAST_SAVING * kept > count_of(filters)) return false;
        }
    }
    return kept > 0;
}

static StoredBank stored_filters(const Job *job) {
    Context *cx = job->lowering->cx;
    Value *filters = job->node->inputs[LINEAR_WEIGHTS];
    Tensor weights = constant_tensor(cx, filters), reals = new_tensor(cx, plain_type(F32, shape_of(filters)));
    for (int64_t i = 0; i < count_of(filters); i++) set_real(&reals, i, get_real(&weights, i));
    Bank bank = {reals.data, size_of(filters, 0), size_of(filters, 1)};
    StoredBank result = store_bank(job->lowering, bank, dtype_of(filters), 1);
    release_tensor(cx, &reals);
    return result;
}

static Step *call_for_floats(const Job *job, int64_t rows, StoredBank filters) {
    static const Kernel kernel = {"banded_dense_f32", "banded_dense.h", NULL, false};
    Lowering *lowering = job->lowering;
    View scales = input_rows(lowering, job->node->inputs[LINEAR_SCALES], DENSE);
    View bias = input_rows(lowering, job->node->inputs[LINEAR_BIAS], DENSE);
    Step *step = CALL(lowering, &kernel, rows, job->x, filters.spans, filters.weights, scales, bias,
                      job->residual, job->output);
    set_float_field(lowering, step, "low", job->linear->low);
    set_float_field(lowering, step, "high", job->linear->high);
    return step;
}

static Step *call_for_integers(const Job *job, int64_t rows, StoredBank filters) {
    static const Kernel kernel = {"banded_dense_int", "banded_dense.h", NULL, false};
    Lowering *lowering = job->lowering;
    const float *steps = constant_tensor(lowering->cx, job->node->inputs[LINEAR_SCALES]).data;
    int64_t columns = job->layer.matrix.columns;
    Tensor scales = new_tensor(lowering->cx, plain_type(I32, SHAPE(columns, 2)));
    Tensor biases = new_tensor(lowering->cx, plain_type(I64, SHAPE(columns)));
    for (int64_t column = 0; column < columns; column++) {
        tine_scale scale = channel_scale(job->node, steps[column]);
        set_integer(&scales, 2 * column, scale.multiplier);
        set_integer(&scales, 2 * column + 1, scale.shift);
        set_integer(&biases, column, folded_bias(job, column, 0));
    }
    View first = stored(lowering, scales), second = stored(lowering, biases);
    Step *step =
        CALL(lowering, &kernel, rows, job->x, filters.spans, filters.weights, first, second, job->output);
    set_format_field(lowering, step, "input", format_of(job->x.type));
    set_format_field(lowering, step, "output", linear_format(job->node));
    set_field(lowering, step, "is_wide", linear_form(job->node) == LINEAR_WIDE);
    return step;
}

void lower_banded_dense(const Job *job) {
    int64_t rows = output_pixels(&job->layer.geometry);
    StoredBank filters = stored_filters(job);
    Step *step =
        (is_integer_form(linear_form(job->node)) ? call_for_integers : call_for_floats)(job, rows, filters);
    set_struct_field(job->lowering, step, "bands", "columns input_stride output_stride residual_stride",
                     SHAPE(job->layer.matrix.columns, pixel_stride(job->x), pixel_stride(job->output),
                           pixel_stride(job->residual)));
    use_window_rows(job->lowering, step, &job->layer.geometry, job->residual, job->output);
    step->macs = rows * filters.weight_count;
}
