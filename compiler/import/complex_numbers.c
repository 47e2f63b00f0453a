/* Complex arithmetic in terms of the parts. */
#include "import/complex_numbers.h"

#include "import/formulas.h"
#include "import/indexing.h"
#include "ops/concat.h"
#include "ops/views.h"

Value *real_part(Graph *graph, Value *z) { return select_index(graph, z, rank_of(z) - 1, 0); }
Value *imaginary_part(Graph *graph, Value *z) { return select_index(graph, z, rank_of(z) - 1, 1); }
Value *conjugate(Graph *graph, Value *z) {
    return multiply(graph, z, float_list(graph, (float[]){1, -1}, 2));
}

Value *make_complex(Graph *graph, Value *real, Value *imaginary) {
    Shape shape = broadcast_shapes(graph->cx, shape_of(real), shape_of(imaginary));
    Value *parts[] = {real, imaginary};
    for (int i = 0; i < 2; i++)
        parts[i] = insert_axis(graph, broadcast(graph, cast(graph, parts[i], F32), shape), shape.rank);
    return concat(graph, parts, 2, shape.rank);
}

Value *complex_from_real(Graph *graph, Value *x) { return make_complex(graph, x, scalar(graph, F32, 0)); }

Value *complex_from_polar(Graph *graph, Value *magnitude, Value *angle) {
    Value *real = multiply(graph, magnitude, unary(graph, &op_cos, angle));
    return make_complex(graph, real, multiply(graph, magnitude, unary(graph, &op_sin, angle)));
}

Value *squared_magnitude(Graph *graph, Value *z) {
    Value *real_share = square(graph, real_part(graph, z));
    return add(graph, real_share, square(graph, imaginary_part(graph, z)));
}

Value *complex_magnitude(Graph *graph, Value *z) {
    Value *real = real_part(graph, z);
    return binary(graph, &op_hypot, real, imaginary_part(graph, z));
}

Value *complex_angle(Graph *graph, Value *z) {
    Value *real = real_part(graph, z);
    return binary(graph, &op_atan2, imaginary_part(graph, z), real);
}

Value *complex_sign(Graph *graph, Value *z) {
    Value *magnitude = complex_magnitude(graph, z);
    return complex_with_real(graph, &op_div, z,
                             replace_with(graph, with_number(graph, &op_equal, magnitude, 0), magnitude, 1));
}

Value *complex_exponential(Graph *graph, Value *z) {
    Value *magnitude = exponential(graph, real_part(graph, z));
    return complex_from_polar(graph, magnitude, imaginary_part(graph, z));
}

Value *complex_logarithm(Graph *graph, Value *z) {
    Value *real = logarithm(graph, complex_magnitude(graph, z));
    return make_complex(graph, real, complex_angle(graph, z));
}

Value *complex_power(Graph *graph, Value *z, double exponent) {
    if (exponent == 2) return complex_product(graph, multiply, z, z);
    Value *magnitude = power(graph, squared_magnitude(graph, z), exponent / 2);
    return complex_from_polar(graph, magnitude, times(graph, complex_angle(graph, z), exponent));
}

Value *complex_with_real(Graph *graph, const Operator *op, Value *z, Value *x) {
    return binary(graph, op, z, insert_axis(graph, x, rank_of(x)));
}

Value *complex_product(Graph *graph, Value *(*product)(Graph *, Value *, Value *), Value *a, Value *b) {
    Value *p = real_part(graph, a), *q = imaginary_part(graph, a), *r = real_part(graph, b),
          *s = imaginary_part(graph, b);
    Value *pr = product(graph, p, r), *qs = product(graph, q, s), *ps = product(graph, p, s),
          *qr = product(graph, q, r);
    Value *real = subtract(graph, pr, qs);
    return make_complex(graph, real, add(graph, ps, qr));
}

Value *complex_quotient(Graph *graph, Value *a, Value *b) {
    Value *numerator = complex_product(graph, multiply, a, conjugate(graph, b));
    return complex_with_real(graph, &op_div, numerator, squared_magnitude(graph, b));
}
