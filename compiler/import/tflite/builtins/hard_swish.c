#include "import/tflite/builtins/hard_swish.h"

#include "base/arithmetic.h"
#include "ops/quantized.h"
#include "ops/rounding.h"

enum { GAIN = 128, ONE = 1 << 15 };

static int32_t saturated(int64_t x) { return (int32_t)clamp_to(x, INT16_MIN, INT16_MAX); }

/* With the multiplier rounded to 15 bits, and without the shift. */
static int32_t times_fraction(int32_t x, tine_scale scale) {
    return (x * saturated(((int64_t)scale.multiplier + ONE) >> 16) + ONE / 2) >> 15;
}

/* relu6(x + 3) / 6 in 15 bits, given the scale that takes 3 to ONE. */
static int32_t gate(int32_t x, tine_scale scale) {
    int32_t ramp =
        scale.shift > 0
            ? saturated(2 * (int64_t)times_fraction(saturated(x * ((int64_t)1 << (scale.shift - 1))), scale))
            : tine_round_shift(times_fraction(x, scale), -scale.shift);
    return (ramp + ONE) / 2;
}

Value *hard_swish_table(Graph *graph, Encoding input, Encoding output) {
    float fine_step = input.quantization.scale / GAIN;
    tine_scale to_output = fixed_scale(fine_step / output.quantization.scale),
               to_gate = fixed_scale(fine_step / (3.0F / ONE));
    if (input.dtype != I8 || output.dtype != I8 || to_output.shift > 0) return NULL;
    Tensor table = new_tensor(graph->cx, encoded_type(output, SHAPE(table_size(I8))));
    for (int i = 0; i < table_size(I8); i++) {
        int32_t x = (table_point(I8, i) - input.quantization.zero_point) * GAIN;
        set_steps(&table, i,
                  tine_round_shift(gate(x, to_gate) * times_fraction(x, to_output) / ONE, -to_output.shift));
    }
    return constant(graph, table);
}
