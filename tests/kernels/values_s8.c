/* Random int8 operands and requantization parameters. */
#include "values_s8.h"

Values choose_values(Trial *trial, const char *name) {
    static const Values kinds[] = {{-128, 127, 0}, {-128, 127, 0},  {-128, 127, 0},
                                   {-128, 127, 1}, {-128, -128, 0}, {127, 127, 0}};
    return kinds[choose(trial, name, 0, COUNT_OF(kinds) - 1)];
}

Values small_values(int32_t centre) {
    return (Values){tine_max(centre - 2, -128), tine_min(centre + 2, 127), 0};
}

int32_t largest_distance(Values values, int32_t from) {
    return tine_max(from - values.low, values.high - from);
}

int8_t *new_values(Trial *trial, int32_t count, Values values, Placement placement) {
    int8_t *data = new_operand(trial, count, 1, placement);
    uint32_t bits = draw_bits(trial);
    for (int32_t i = 0; i < count; i++) {
        bits = bits * 1664525U + 1013904223U; /* cheaper than a draw, which counts under an emulator */
        const int32_t end = bits >> 31 ? values.low : values.high;
        const int32_t any = values.low + (int32_t)(bits >> 16) * (values.high - values.low + 1) / 65536;
        data[i] = (int8_t)(values.only_ends ? end : any);
    }
    return data;
}

int32_t choose_zero_point(Trial *trial, const char *name) {
    return note(trial, name, tine_min(tine_max(draw(trial, -200, 200), INT8_MIN), INT8_MAX));
}

tine_output_s8 choose_output(Trial *trial) {
    tine_output_s8 output = {choose_zero_point(trial, "output zero point"), INT8_MIN, INT8_MAX};
    const int32_t bounds = choose(trial, "bounds", 0, 3);
    if (bounds == 1) output.min = output.zero_point;
    if (bounds == 2) {
        output.min = draw(trial, INT8_MIN, 0);
        output.max = draw(trial, 0, INT8_MAX);
    }
    return output;
}

static int32_t bit_length(int32_t x) { return tine_bit_length((uint32_t)x | 1); }

tine_scale draw_scale(Trial *trial, int32_t typical, int32_t bound) {
    static const int32_t special[] = {0, 1 << 30, 1 << 30, 1 << 30, 3 << 29, INT32_MAX};
    const int32_t kind = draw(trial, 0, 2 * COUNT_OF(special));
    const int32_t multiplier = kind < COUNT_OF(special) ? special[kind] : draw(trial, 1 << 30, INT32_MAX);
    const int32_t shift = draw(trial, 0, 9) ? draw(trial, 5, 8) - bit_length(typical) : draw(trial, -30, 30);
    return (tine_scale){multiplier, tine_min(shift, 30 - bit_length(bound))};
}

Channel draw_channel(Trial *trial, int32_t terms, int32_t largest_term) {
    const int32_t largest_sum = terms * largest_term;
    int32_t typical = draw(trial, 0, 3) ? largest_sum >> (bit_length(terms) / 2 + 1) : largest_sum;
    if (draw(trial, 0, 19) == 0) typical = (1 << 30) - 1 - largest_sum; /* the largest bias allowed */
    const int32_t bias = draw(trial, -typical, typical);
    return (Channel){bias, draw_scale(trial, typical, largest_sum + typical)};
}
