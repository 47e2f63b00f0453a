/* Random float32 operands. */
#include "values_f32.h"

#include "scalar_math.h"

float *new_floats(Trial *trial, int32_t count, float limit) {
    float *data = new_operand(trial, count, sizeof *data, ANYWHERE);
    for (int32_t i = 0; i < count; i++) data[i] = (float)(int32_t)draw_bits(trial) * (0x1p-31F * limit);
    return data;
}

float *new_optional_floats(Trial *trial, const char *name, int32_t count) {
    return choose(trial, name, 0, 1) ? new_floats(trial, count, 1) : NULL;
}

float *spoil(Trial *trial, float *data, int32_t count) {
    static const float special[] = {TINE_NAN, TINE_INFINITY, -TINE_INFINITY};
    const int32_t kind = choose(trial, "special", 0, 4 * COUNT_OF(special));
    if (kind < COUNT_OF(special)) data[draw(trial, 0, count - 1)] = special[kind];
    return data;
}

/* Guard bytes read as a float near 0, which a stray zero would pass for. */
float *new_float_output(Trial *trial, int32_t count) {
    return reuse_as_output(trial, new_floats(trial, count, 1));
}
