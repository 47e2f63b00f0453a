#include "values_int.h"

#include "words.h"

tine_format choose_format(Trial *trial, const char *name) {
    if (choose(trial, name, 1, 2) == 2) return (tine_format){2, 0, INT16_MIN, INT16_MAX};
    return (tine_format){1, choose_zero_point(trial, "zero point"), INT8_MIN, INT8_MAX};
}

void *new_steps(Trial *trial, tine_format format, int32_t count) {
    const int32_t centre = draw(trial, format.min, format.max),
                  spread = 1 << choose(trial, "spread", 0, 9 * format.bytes);
    void *steps = new_operand(trial, count, (size_t)format.bytes, ANYWHERE);
    for (int32_t i = 0; i < count; i++)
        tine_write_step(format, steps, i, centre + draw(trial, -spread, spread));
    return steps;
}

tine_scale any_scale(Trial *trial, int32_t least_shift, int32_t greatest_shift) {
    const int32_t multiplier = draw(trial, 1 << 30, INT32_MAX);
    return (tine_scale){multiplier, draw(trial, least_shift, greatest_shift)};
}
