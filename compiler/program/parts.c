#include "program/parts.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "program/literal.h"

#include <math.h>

/* In multiply-accumulates. A part takes a few microseconds at least, which repays handing it over. */
enum { LEAST_WORK = 256 * 1024, WORK_PER_BYTE = 3, CACHE_LINE = 64 };

static double bytes_of(View view) { return view.buffer ? (double)type_bytes(view.type) : 0; }

static double work_of(const Step *step) {
    double work = (double)step->macs;
    for (int i = 0; i < step->operands.count; i++) work += WORK_PER_BYTE * bytes_of(step->operands.items[i]);
    return work;
}

/* The work of a thread that does this share of the step, and reads one operand whole whatever its share. */
static double work_at_share(const Step *step, double share, int whole_operand) {
    double repeated = WORK_PER_BYTE * bytes_of(step->operands.items[whole_operand]);
    return share * (work_of(step) - repeated) + repeated;
}

static int64_t *row_bounds(Context *cx, const Step *step, int count) {
    int64_t granule = step->division.row_granule, *bounds = NEW_ARRAY(cx, int64_t, count + 1);
    for (int i = 1; i < count; i++)
        bounds[i] = min_of((i * step->rows / count + granule / 2) / granule * granule, step->rows);
    bounds[count] = step->rows;
    return bounds;
}

/* The same bound may come twice; then the part between is dropped. */
static StepParts by_rows(Context *cx, const Step *step, int threads, double *largest_share) {
    StepParts parts = {0, row_bounds(cx, step, threads), NEW_ARRAY(cx, int64_t, step->operands.count)};
    *largest_share = 0;
    for (int i = 1; i <= threads; i++) {
        int64_t rows = parts.bounds[i] - parts.bounds[parts.count];
        *largest_share = fmax(*largest_share, (double)rows / (double)step->rows);
        if (rows > 0) parts.bounds[++parts.count] = parts.bounds[i];
    }
    return parts;
}

/* The parts share one layer struct, so they are equally wide. There may be more of them than threads. */
static int best_column_parts(const Division *division, int threads, double *largest_share) {
    int best = 1;
    *largest_share = 1;
    for (int count = 2; count <= 3 * threads; count++) {
        double share = (double)divide_up(count, threads) / count;
        if (division->columns % (count * division->panel) == 0 && share < *largest_share)
            best = count, *largest_share = share;
    }
    return best;
}

static StepParts by_columns(Context *cx, Step *step, int count) {
    int64_t width = step->division.columns / count;
    StepParts parts = {count, NULL, NEW_ARRAY(cx, int64_t, step->operands.count)};
    for (int i = 0; i < step->operands.count; i++)
        parts.strides[i] = width * step->division.column_strides.of[i];
    for (Field *field = step->fields.items; field < step->fields.items + step->fields.count; field++) {
        if (!same_string(field->path, "gemm.columns")) continue;
        field->value = integer_literal(cx, width);
        field->number.integer = (int32_t)width;
    }
    return parts;
}

/* Scratch that several steps use carries data between them, and so is shared like any tensor. */
static void multiply_scratch(Step *step, StepParts *parts) {
    for (int i = 0; i < step->operands.count; i++) {
        View *view = &step->operands.items[i];
        if (!view->buffer || !view->buffer->is_scratch || view->buffer->users > 1) continue;
        parts->strides[i] = round_up((int64_t)view->buffer->bytes, CACHE_LINE) / dtype_size(view->type.dtype);
        Type all = plain_type(view->type.dtype, SHAPE(parts->count * parts->strides[i]));
        view->buffer->bytes = type_bytes(all);
        *view = whole_buffer(view->buffer, all);
    }
}

static void divide_step(Context *cx, Step *step, int threads) {
    enum { INPUT, WEIGHTS };
    double row_share, column_share;
    StepParts parts = by_rows(cx, step, threads, &row_share);
    int column_parts =
        step->division.columns ? best_column_parts(&step->division, threads, &column_share) : 1;
    if (column_parts > 1 &&
        work_at_share(step, column_share, INPUT) < work_at_share(step, row_share, WEIGHTS))
        parts = by_columns(cx, step, column_parts);
    if (parts.count < 2) return;
    multiply_scratch(step, &parts);
    step->parts = NEW(cx, StepParts);
    *step->parts = parts;
}

static void count_users(const Program *program) {
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        for (int j = 0; j < step->operands.count; j++)
            if (step->operands.items[j].buffer) step->operands.items[j].buffer->users++;
    }
}

void divide_steps(Program *program, int threads) {
    count_users(program);
    program->threads = threads;
    for (int i = 0; i < program->steps.count; i++) {
        Step *step = program->steps.items[i];
        int worthwhile = (int)fmin(threads, work_of(step) / LEAST_WORK);
        if (step->division.row_granule && worthwhile > 1) divide_step(program->cx, step, worthwhile);
    }
}
