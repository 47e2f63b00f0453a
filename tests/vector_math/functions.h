/* Every function of the vector layer, with what it must equal and how closely. */
#ifndef TINE_TESTS_VECTOR_MATH_FUNCTIONS_H
#define TINE_TESTS_VECTOR_MATH_FUNCTIONS_H

/* X(name, operands, right value in doubles, most error in units in the last place, error that always passes)
 *
 * The last column serves far negative tails: PyTorch's own sigmoid and silu drop to 0 there, and its gelu
 * keeps no relative accuracy. */
#define VECTOR_FUNCTIONS(X)                                                                             \
    X(neg, (a), -a, 0, 0)                                                                               \
    X(abs, (a), fabs(a), 0, 0)                                                                          \
    X(sign, (a), (a > 0) - (a < 0), 0, 0)                                                               \
    X(copysign, (a, b), copysign(a, b), 0, 0)                                                           \
    X(floor, (a), floor(a), 0, 0)                                                                       \
    X(ceil, (a), ceil(a), 0, 0)                                                                         \
    X(round, (a), rint(a), 0, 0)                                                                        \
    X(trunc, (a), trunc(a), 0, 0)                                                                       \
    X(add, (a, b), a + b, 0, 0)                                                                         \
    X(sub, (a, b), a - b, 0, 0)                                                                         \
    X(mul, (a, b), (a * b), 0, 0)                                                                       \
    X(div, (a, b), a / b, 0, 0)                                                                         \
    X(fmod, (a, b), fmod(a, b), 0, 0)                                                                   \
    X(remainder, (a, b), python_remainder(a, b), 0, 0)                                                  \
    X(floor_div, (a, b), python_floor_div((float)a, (float)b), 0, 0)                                    \
    X(equal, (a, b), a == b, 0, 0)                                                                      \
    X(not_equal, (a, b), a != b, 0, 0)                                                                  \
    X(less, (a, b), a < b, 0, 0)                                                                        \
    X(less_equal, (a, b), a <= b, 0, 0)                                                                 \
    X(where, (a, b, c), a != 0 ? b : c, 0, 0)                                                           \
    X(minimum, (a, b), smaller(a, b), 0, EITHER_ZERO)                                                   \
    X(maximum, (a, b), larger(a, b), 0, EITHER_ZERO)                                                    \
    X(clamp, (a, b, c), smaller(larger(a, b), c), 0, EITHER_ZERO)                                       \
    X(sqrt, (a), sqrt(a), 0, 0)                                                                         \
    X(rsqrt, (a), 1 / sqrt(a), 1.5, 0)                                                                  \
    X(exp, (a), exp(a), 1.5, 0)                                                                         \
    X(sinh, (a), sinh(a), 6, 0)                                                                         \
    X(cosh, (a), cosh(a), 6, 0)                                                                         \
    X(expm1, (a), expm1(a), 3, 0)                                                                       \
    X(tanh, (a), tanh(a), 4, 0)                                                                         \
    X(sigmoid, (a), 1 / (1 + exp(-a)), 3, 1e-38)                                                        \
    X(silu, (a), a / (1 + exp(-a)), 4, 1e-36)                                                           \
    X(gelu, (a), a / 2 * erfc(-a / sqrt(2)), 4, a < 0 ? 1e-7 : 0)                                       \
    X(gelu_tanh, (a), a / (1 + exp(-sqrt(8 / M_PI) * (a + 0.044715 * a * a * a))), 4, a < 0 ? 1e-7 : 0) \
    X(erf, (a), erf(a), 4, 0)                                                                           \
    X(erfc, (a), erfc(a), 7, 0)                                                                         \
    X(log, (a), log(a), 1.5, 0)                                                                         \
    X(log1p, (a), log1p(a), 2, 0)                                                                       \
    X(pow, (a, b), pow(a, b), 8, 0)                                                                     \
    X(sin, (a), sin(a), 3, 0)                                                                           \
    X(cos, (a), cos(a), 3, 0)                                                                           \
    X(hypot, (a, b), hypot(a, b), 2, 0)                                                                 \
    X(atan2, (a, b), atan2(a, b), 3, 0)

/* Less than any float, so it forgives only the sign of a zero. */
#define EITHER_ZERO 1e-300

#endif
