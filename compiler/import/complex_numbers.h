/* Arithmetic on complex tensors, which are F32 with a last axis for the real and imaginary parts. */
#ifndef TINE_IMPORT_COMPLEX_NUMBERS_H
#define TINE_IMPORT_COMPLEX_NUMBERS_H

#include "ir/graph.h"

/* These three are chains of nodes on their first input, and count as views. */
Value *real_part(Graph *graph, Value *z);
Value *imaginary_part(Graph *graph, Value *z);
Value *conjugate(Graph *graph, Value *z);

/* The parts broadcast. */
Value *make_complex(Graph *graph, Value *real, Value *imaginary);
Value *complex_from_real(Graph *graph, Value *x);
Value *complex_from_polar(Graph *graph, Value *magnitude, Value *angle);

Value *squared_magnitude(Graph *graph, Value *z);
Value *complex_magnitude(Graph *graph, Value *z);
Value *complex_angle(Graph *graph, Value *z);
/* z / |z|, and 0 for 0 */
Value *complex_sign(Graph *graph, Value *z);
Value *complex_exponential(Graph *graph, Value *z);
Value *complex_logarithm(Graph *graph, Value *z);
Value *complex_power(Graph *graph, Value *z, double exponent);

/* Applies an elementwise operator to both parts of z, with a real second operand. */
Value *complex_with_real(Graph *graph, const Operator *op, Value *z, Value *x);
/* Extends a product of real tensors, such as `multiply`, to complex ones. */
Value *complex_product(Graph *graph, Value *(*product)(Graph *, Value *, Value *), Value *a, Value *b);
Value *complex_quotient(Graph *graph, Value *a, Value *b);

#endif
