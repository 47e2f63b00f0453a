#include "driver/tolerance.h"

#include "ops/custom.h"

#include <math.h>

static const double FLOAT_DECIBELS = 70, HALF_DECIBELS = 40;

double evaluator_decibels(const Compilation *compilation, double float_decibels) {
    if (!compilation->recipe) return float_decibels;
    Totals totals = program_totals(compilation->program);
    if (totals.float_nodes == 0 && totals.partitions == 0) return INFINITY;
    return compilation->has_integer_layers ? MIXED_DECIBELS : FLOAT_DECIBELS;
}

bool can_evaluate_quantized(const Compilation *compilation) {
    return compilation->recipe && !find_custom_call(compilation->model.graph);
}

/* A file's own float layers between integer ones move numbers across steps too. */
double default_decibels(const Compilation *compilation) {
    if (can_evaluate_quantized(compilation)) return NAN;
    if (compilation->recipe) return MIXED_DECIBELS;
    if (has_half_values(compilation->model.graph)) return HALF_DECIBELS;
    Totals totals = program_totals(compilation->program);
    bool is_mixed = compilation->has_integer_layers && (totals.float_nodes || totals.partitions);
    return is_mixed ? MIXED_DECIBELS : FLOAT_DECIBELS;
}
