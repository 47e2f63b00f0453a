/* Hexagon's minimum and maximum instructions drop a NaN, and clang is too ready to use them. The exit status
 * is the number of results that lost theirs. */
#include "vector_math.h"

int main(void) {
    static volatile float nan = TINE_NAN, one = 1; /* hidden from constant folding */
    const float results[] = {tine_vf_minimum(nan, one), tine_vf_minimum(one, nan), tine_vf_maximum(nan, one),
                             tine_vf_maximum(one, nan), tine_vf_maximum(nan, 0),   tine_vf_clamp(nan, 0, 6),
                             tine_vf_exp(nan),          tine_vf_tanh(nan),         tine_vf_sigmoid(nan),
                             tine_vf_erf(nan),          tine_vf_pow(2, nan),       tine_vf_atan2(nan, one)};
    int lost = 0;
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) lost += tine_vf_is_number(results[i]);
    return lost;
}
