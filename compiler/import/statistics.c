/* Variances and norms. */
#include "import/statistics.h"

#include "import/formulas.h"
#include "ops/views.h"

#include <math.h>

int64_t axis_bits(Shape axes) {
    int64_t bits = 0;
    for (int i = 0; i < axes.rank; i++) bits |= (int64_t)1 << axes.dims[i];
    return bits;
}

int64_t reduced_count(const Value *x, int64_t axes) {
    int64_t count = 1;
    for (int axis = 0; axis < rank_of(x); axis++)
        if (axes >> axis & 1) count *= size_of(x, axis);
    return count;
}

Value *drop_axes(Graph *graph, Value *x, int64_t axes) {
    Shape shape = shape_of(x);
    for (int axis = shape.rank - 1; axis >= 0; axis--)
        if (axes >> axis & 1) shape = shape_remove(shape, axis);
    return reshape(graph, x, shape);
}

Value *total(Graph *graph, const Operator *op, Value *x, int64_t axes) {
    if (count_of(x) > 0) return reduce(graph, op, x, axes);
    Shape shape = shape_of(x);
    for (int axis = 0; axis < shape.rank; axis++)
        if (axes >> axis & 1) shape.dims[axis] = 1;
    return filled(graph, dtype_of(x), shape, op == &op_mean ? NAN : (double)(op == &op_product));
}

Value *variance(Graph *graph, Value *x, int64_t axes, double correction) {
    double count = (double)reduced_count(x, axes);
    Value *deviation = subtract(graph, x, total(graph, &op_mean, x, axes));
    return times(graph, total(graph, &op_mean, square(graph, deviation), axes),
                 count / fmax(count - correction, 0));
}

Value *log_sum_exp(Graph *graph, Value *x, int64_t axes) {
    if (count_of(x) == 0) return logarithm(graph, total(graph, &op_sum, x, axes));
    Value *largest = reduce(graph, &op_reduce_max, x, axes);
    Value *shift = replace_with(graph, is_infinite(graph, largest), largest, 0);
    return add(graph,
               logarithm(graph, total(graph, &op_sum, exponential(graph, subtract(graph, x, shift)), axes)),
               shift);
}

Value *vector_norm(Graph *graph, Value *x, int64_t axes, double order) {
    if (order == 0) return total(graph, &op_sum, cast(graph, cast(graph, x, BOOL), F32), axes);
    if (order != 2) x = absolute(graph, x);
    if (isinf(order)) return reduce(graph, order > 0 ? &op_reduce_max : &op_reduce_min, x, axes);
    return power(graph, total(graph, &op_sum, power(graph, x, order), axes), 1 / order);
}

Value *extreme_position(Graph *graph, Value *x, int axis, bool smallest) {
    if (smallest && is_float(dtype_of(x))) return top_k(graph, negate(graph, x), axis, (TopK){1, false});
    return top_k(graph, x, axis, (TopK){1, smallest});
}

Value *reciprocal_deviation(Graph *graph, Value *variances, double epsilon) {
    return unary(graph, &op_rsqrt, plus(graph, variances, epsilon));
}

Affine standardising_affine(Graph *graph, Value *means, Value *variances, double epsilon, Affine learned) {
    Value *gain = reciprocal_deviation(graph, variances, epsilon);
    if (learned.gain) gain = multiply(graph, gain, learned.gain);
    Value *centre = multiply(graph, means, gain);
    return (Affine){gain, learned.bias ? subtract(graph, learned.bias, centre) : negate(graph, centre)};
}
