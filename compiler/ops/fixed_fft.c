#include "ops/fixed_fft.h"

#include "base/arithmetic.h"
#include "ir/evaluate.h"
#include "ops/checks.h"
#include "ops/fourier.h"
#include "ops/rounding.h"

#include <math.h>

bool has_fixed_fft(int64_t length) {
    if (length < 64 || length > 16384 || length % 8 != 0) return false;
    while (length > 1 && next_radix(length) <= 5) length /= next_radix(length);
    return length == 1;
}

void require_fixed_fft(Context *cx, const Node *node, const Value *x, const Value *window) {
    require_integer_data(cx, node, x);
    require(cx, node, dtype_of(x) == I16 && rank_of(x) > 0 && has_fixed_fft(size_of(x, -1)),
            "int16 rows of 64 to 16384 samples, a multiple of 8 with no prime factor above 5");
    require(cx, node, is_window_for(window, x), "a constant window as long as a row");
}

static double window_at(const FixedFft *fft, int64_t i) { return fft->window ? fft->window[i] : 1; }

static int32_t window_steps(const FixedFft *fft, int64_t i) {
    return (int32_t)lround(window_at(fft, i) / fft->window_peak * INT16_MAX);
}

/* A product of a sample and the window has 30 bits. The points must end with at most 29, so that the
 * difference of two is still below 2^30. */
FixedFft plan_fixed_fft(Context *cx, const Value *x, Value *window) {
    FixedFft fft = {.length = size_of(x, -1), .points = size_of(x, -1) / 2};
    if (window) fft.window = constant_tensor(cx, window).data;
    for (int64_t i = 0; i < fft.length; i++) {
        if (!isfinite(window_at(&fft, i))) return fft;
        fft.window_peak = fmax(fft.window_peak, fabs(window_at(&fft, i)));
    }
    int halvings = pass_count(fft.points) - 1;
    while ((int64_t)2 << (fft.window_drop + halvings) < 6 * fft.points) fft.window_drop++;
    fft.unit = ldexp(x->type.quantization.scale * fft.window_peak / INT16_MAX, fft.window_drop + halvings);
    return fft;
}

double window_energy(const FixedFft *fft) {
    double energy = 0;
    for (int64_t i = 0; i < fft->length; i++) energy += window_at(fft, i) * window_at(fft, i);
    return energy;
}

typedef struct {
    int32_t re, im;
} Point;

static Point plus(Point a, Point b) { return (Point){a.re + b.re, a.im + b.im}; }
static Point minus(Point a, Point b) { return (Point){a.re - b.re, a.im - b.im}; }
static Point times_i(Point a) { return (Point){-a.im, a.re}; }
static Point conjugated(Point a) { return (Point){a.re, -a.im}; }

static Point scaled(Point a, double real) {
    int32_t factor = (int32_t)ldexp(real, 31);
    return (Point){tine_multiply_high(a.re, factor), tine_multiply_high(a.im, factor)};
}

static Point turn_of(double complex z) { return (Point){fixed_turn(creal(z)), fixed_turn(cimag(z))}; }

static Point half_product(Point a, Point turn) {
    return (Point){tine_multiply_high(a.re, turn.re / 2) - tine_multiply_high(a.im, turn.im / 2),
                   tine_multiply_high(a.re, turn.im / 2) + tine_multiply_high(a.im, turn.re / 2)};
}

/* Results k and radix - k of a butterfly. */
static void set_opposites(Point *x, int64_t radix, int k, Point even, Point odd) {
    x[k] = minus(even, times_i(odd));
    x[radix - k] = plus(even, times_i(odd));
}

static void five_point_butterfly(Point *x) {
    const double sin1 = 0.9510565162951535, sin2 = 0.5877852522924731, half_cosine_gap = 0.5590169943749474;
    Point outer = plus(x[1], x[4]), inner = plus(x[2], x[3]), far = minus(x[1], x[4]),
          near = minus(x[2], x[3]);
    Point middle = plus(x[0], scaled(plus(outer, inner), -0.25));
    Point gap = scaled(minus(outer, inner), half_cosine_gap);
    x[0] = plus(x[0], plus(outer, inner));
    set_opposites(x, 5, 1, plus(middle, gap), plus(scaled(far, sin1), scaled(near, sin2)));
    set_opposites(x, 5, 2, minus(middle, gap), plus(scaled(far, sin2), scaled(near, -sin1)));
}

static void butterfly(Point *x, int64_t radix) {
    Point first = x[0], sum = plus(x[1], x[radix - 1]), difference = minus(x[1], x[radix - 1]);
    if (radix == 2) {
        x[0] = plus(first, x[1]);
        x[1] = minus(first, x[1]);
    } else if (radix == 3) {
        x[0] = plus(first, sum);
        set_opposites(x, 3, 1, plus(first, scaled(sum, -0.5)), scaled(difference, 0.8660254037844386));
    } else if (radix == 4) {
        set_opposites(x, 4, 1, minus(first, x[2]), difference);
        x[0] = plus(plus(first, x[2]), sum);
        x[2] = minus(plus(first, x[2]), sum);
    } else {
        five_point_butterfly(x);
    }
}

/* `width` interleaved transforms of `points` become `radix` times as many shorter ones. */
static void run_pass(const Point *from, Point *to, int64_t points, int64_t width) {
    int64_t radix = next_radix(points), count = points / radix;
    for (int64_t p = 0; p < count; p++) {
        Point x[5] = {0}, turns[5] = {0};
        for (int64_t k = 1; k < radix; k++) turns[k] = turn_of(root_of_unity(k * p, points));
        for (int64_t q = 0; q < width; q++) {
            for (int64_t k = 0; k < radix; k++) x[k] = from[(k * count + p) * width + q];
            butterfly(x, radix);
            for (int64_t k = 0; k < radix && count > 1; k++)
                x[k] = k ? half_product(x[k], turns[k]) : (Point){x[0].re >> 1, x[0].im >> 1};
            for (int64_t k = 0; k < radix; k++) to[(p * radix + k) * width + q] = x[k];
        }
    }
}

/* From [points, rows] to the bins of the real signals, [rows, points + 1]. */
static void mirror(const Point *from, Point *bins, int64_t points, int64_t rows) {
    for (int64_t row = 0; row < rows; row++) {
        bins[row * (points + 1)] = (Point){from[row].re + from[row].im, 0};
        bins[row * (points + 1) + points] = (Point){from[row].re - from[row].im, 0};
    }
    for (int64_t k = 1; k <= points / 2; k++) {
        Point turn = turn_of(2 * mirror_turn(k, points));
        for (int64_t row = 0; row < rows; row++) {
            Point a = from[k * rows + row], b = conjugated(from[(points - k) * rows + row]);
            Point share = half_product(minus(a, b), turn);
            bins[row * (points + 1) + k] = plus(b, share);
            bins[row * (points + 1) + points - k] = conjugated(minus(a, share));
        }
    }
}

Tensor fixed_fft_bins(Context *cx, const FixedFft *fft, const Tensor *x) {
    int64_t rows = tensor_count(x) / fft->length;
    Type type = plain_type(I32, SHAPE(rows, fft->points + 1, 2));
    Tensor from = new_tensor(cx, type), to = new_tensor(cx, type);
    for (int64_t i = 0; i < fft->length; i++) {
        int32_t weight = window_steps(fft, i);
        for (int64_t row = 0; row < rows; row++)
            set_integer(&from, (i / 2 * rows + row) * 2 + i % 2,
                        get_steps(x, row * fft->length + i) * weight >> fft->window_drop);
    }
    for (int64_t points = fft->points; points > 1; points /= next_radix(points)) {
        run_pass(from.data, to.data, points, rows * (fft->points / points));
        Tensor spent = from;
        from = to, to = spent;
    }
    mirror(from.data, to.data, fft->points, rows);
    release_tensor(cx, &from);
    return to;
}

FixedFftOperands fixed_fft_operands(Lowering *lowering, const FixedFft *fft, Value *x, int64_t least_half) {
    Tensor window = new_tensor(lowering->cx, plain_type(I16, SHAPE(fft->length)));
    for (int64_t i = 0; i < fft->length; i++) set_integer(&window, i, window_steps(fft, i));
    int64_t words = 2 * most_pairs(lowering->isa);
    FixedFftOperands operands = {.rows = count_of(x) / fft->length,
                                 .half_scratch =
                                     divide_up(max_of(fft->length + 4 * words, least_half), words) * words};
    operands.x = input_rows(lowering, x, rank_of(x) - 1);
    operands.window = stored(lowering, window);
    operands.tables = fourier_tables(lowering, I32, fft->points, true);
    operands.work = scratch(lowering, I32, 2 * operands.half_scratch);
    return operands;
}

void set_fixed_fft_field(Lowering *lowering, Step *step, const FixedFft *fft,
                         const FixedFftOperands *operands) {
    int64_t stride = row_stride(operands->x, operands->x.type.shape.rank - 1);
    set_struct_field(
        lowering, step, "fft", "points passes half_scratch in_stride window_drop",
        SHAPE(fft->points, pass_count(fft->points), operands->half_scratch, stride, fft->window_drop));
}
