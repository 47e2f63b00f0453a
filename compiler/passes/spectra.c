/* Recovers the magnitude of complex bins, and the logarithm of their power or magnitude in bands. */
#include "ops/elementwise.h"
#include "ops/filter_bank.h"
#include "ops/linear.h"
#include "ops/reduce.h"
#include "ops/spectrum.h"
#include "ops/views.h"
#include "passes/match.h"
#include "passes/pipeline.h"
#include "passes/product.h"

#include <math.h>

enum { MOST_VIEWS = 8 };

typedef struct {
    Value *real, *imaginary;
} Parts;

static Value *squared_operand(const Value *value) {
    const Node *product = made_by(value, &op_mul);
    return product && product->inputs[0] == product->inputs[1] ? product->inputs[0] : NULL;
}

/* The one axis of size 2 that a sum removes, or -1. */
static int paired_axis(const Node *sum) {
    const Value *terms = sum->inputs[0], *total = sum->outputs[0];
    for (int axis = 0; axis < rank_of(terms); axis++)
        if (size_of(terms, axis) == 2 && same_shape(shape_with(shape_of(terms), axis, 1), shape_of(total)))
            return axis;
    return -1;
}

/* Whether the value is a sum of two squares of floats. */
static bool as_power(Graph *graph, const Value *value, Parts *parts) {
    const Node *node = value->producer;
    if (!node || dtype_of(value) != F32) return false;
    if (node->op == &op_add) {
        *parts = (Parts){squared_operand(node->inputs[0]), squared_operand(node->inputs[1])};
        return parts->real && parts->imaginary;
    }
    if (node->op == &op_reshape) {
        if (!made_by(node->inputs[0], &op_sum) || !as_power(graph, node->inputs[0], parts)) return false;
        parts->real = reshape(graph, parts->real, shape_of(value));
        parts->imaginary = reshape(graph, parts->imaginary, shape_of(value));
        return true;
    }
    Value *pairs = node->op == &op_sum ? squared_operand(node->inputs[0]) : NULL;
    int axis = pairs ? paired_axis(node) : -1;
    if (axis < 0) return false;
    parts->real = narrow(graph, pairs, axis, 0, 1);
    parts->imaginary = narrow(graph, pairs, axis, 1, 1);
    return true;
}

static bool as_offset(Graph *graph, const Node *node, double *number) {
    return has_constant_operand(node, &op_add) && as_number(graph, node->inputs[1], number) &&
           isfinite(*number) && *number >= 0;
}

static bool as_floor(Graph *graph, const Node *node, double *floor) {
    Bounds bounds;
    if (!as_clamp(graph, node, &bounds)) return false;
    *floor = bounds.low;
    return bounds.high == INFINITY && isfinite(bounds.low) && bounds.low >= 0;
}

static bool as_gain(Graph *graph, const Node *node, double *gain) {
    return as_scaling(graph, node, gain) && *gain > 0;
}

/* An epsilon under the root is the square of a third leg, and a floor there the square of one outside. */
static Value *root_is_magnitude(Graph *graph, Node *node) {
    const Node *guard = node->inputs[0]->producer;
    const Operator *outer = NULL;
    double number = 0;
    if (as_offset(graph, guard, &number)) outer = &op_hypot;
    if (!outer && as_floor(graph, guard, &number)) outer = &op_maximum;
    Parts parts;
    if (!as_power(graph, outer ? guard->inputs[0] : node->inputs[0], &parts)) return NULL;
    Value *magnitude = binary(graph, &op_hypot, parts.real, parts.imaginary);
    return outer ? with_number(graph, outer, magnitude, sqrt(number)) : magnitude;
}

/* A place on the way up from a logarithm, and the views passed since it or its filters. */
typedef struct {
    Value *value;
    const Node *views[MOST_VIEWS];
    int view_count;
} Trail;

/* Takes an operand's scaling, offset or floor into the attributes. Only the first commutes with filters. */
static bool absorb(Graph *graph, const Node *node, bool is_filtered, LogSpectrum *spectrum) {
    double number;
    if (as_gain(graph, node, &number) && isnormal((float)(spectrum->factor * number))) {
        spectrum->factor = (float)(spectrum->factor * number);
        return true;
    }
    bool is_offset = as_offset(graph, node, &number);
    if (is_filtered || (!is_offset && !as_floor(graph, node, &number))) return false;
    float raised = (float)(spectrum->factor * number + spectrum->epsilon);
    if (!isfinite(raised)) return false;
    if (is_offset)
        spectrum->epsilon = raised;
    else
        spectrum->floor = fmaxf(spectrum->floor, raised);
    return true;
}

static Trail climb(Graph *graph, Value *value, bool is_filtered, LogSpectrum *spectrum) {
    Trail trail = {.value = value};
    for (; trail.value->uses == 1 && trail.value->producer; trail.value = trail.value->producer->inputs[0]) {
        const Node *node = trail.value->producer;
        bool is_view =
            node->op == &op_reshape || node->op == &op_transpose || (is_filtered && node->op == &op_slice);
        if (is_view && trail.view_count < MOST_VIEWS)
            trail.views[trail.view_count++] = node;
        else if (!absorb(graph, node, is_filtered, spectrum))
            break;
    }
    return trail;
}

static Value *descend(Graph *graph, const Trail *trail, Value *value) {
    for (int i = trail->view_count - 1; i >= 0; i--) value = with_input(graph, trail->views[i], 0, value);
    return value;
}

/* The same for a tensor with a last axis of pairs. */
static Value *descend_in_pairs(Graph *graph, const Trail *trail, Value *pairs) {
    for (int i = trail->view_count - 1; i >= 0; i--) {
        const Node *view = trail->views[i];
        Shape shape = shape_of(view->outputs[0]);
        if (view->op == &op_reshape)
            pairs = reshape(graph, pairs, shape_append(graph->cx, shape, 2));
        else if (view->op == &op_transpose)
            pairs = transpose(graph, pairs,
                              shape_append(graph->cx, ATTRIBUTES_OF(Transpose, view).order, shape.rank));
        else
            pairs = with_input(graph, view, 0, pairs);
    }
    return pairs;
}

static bool has_room_for_pairs(const Trail *trail) {
    for (int i = 0; i < trail->view_count; i++)
        if (rank_of(trail->views[i]->outputs[0]) == MAX_RANK) return false;
    return rank_of(trail->value) > 0 && rank_of(trail->value) < MAX_RANK &&
           count_of(trail->value) <= MAX_ELEMENTS / 2;
}

/* The complex tensor whose power or magnitude the value is, or NULL. */
static Value *bins_of(Graph *graph, const Value *value, LogSpectrum *spectrum) {
    const Node *magnitude = made_by(value, &op_hypot);
    double leg;
    if (has_constant_operand(magnitude, &op_hypot) && made_by(magnitude->inputs[0], &op_hypot) &&
        as_number(graph, magnitude->inputs[1], &leg) && isnormal((float)(leg * leg))) {
        spectrum->root_epsilon = (float)(leg * leg);
        magnitude = magnitude->inputs[0]->producer;
    }
    Parts parts = {0};
    if (magnitude) parts = (Parts){magnitude->inputs[0], magnitude->inputs[1]};
    if (!magnitude && !as_power(graph, value, &parts)) return NULL;
    if (!parts.real || !parts.imaginary || !same_shape(shape_of(parts.real), shape_of(parts.imaginary)))
        return NULL;
    spectrum->magnitude = magnitude != NULL;
    int last = rank_of(value);
    Value *columns[2];
    columns[0] = insert_axis(graph, parts.real, last);
    columns[1] = insert_axis(graph, parts.imaginary, last);
    return concat(graph, columns, 2, last);
}

static bool is_weight(double number) { return isfinite(number) && number >= 0; }

static bool is_filter_bank(Graph *graph, const Node *node) {
    if (!node || node->inputs[LINEAR_BIAS] || node->inputs[LINEAR_RESIDUAL]) return false;
    Linear layer = ATTRIBUTES_OF(Linear, node);
    return layer.low <= 0 && layer.high == INFINITY &&
           all_elements(graph, node->inputs[LINEAR_WEIGHTS], is_weight);
}

static Value *recover_log_spectrum(Graph *graph, Node *node) {
    LogSpectrum spectrum = {.factor = 1, .gain = 1, .epsilon = node->op == &op_log1p};
    Trail bands = climb(graph, node->inputs[0], false, &spectrum), bins = {.value = bands.value};
    const Node *bank = solely_made_by(bands.value, &op_dense);
    if (is_filter_bank(graph, bank)) bins = climb(graph, bank->inputs[LINEAR_X], true, &spectrum);
    Value *pairs = has_room_for_pairs(&bins) ? bins_of(graph, bins.value, &spectrum) : NULL;
    if (!pairs) return NULL;
    pairs = descend_in_pairs(graph, &bins, pairs);
    return descend(
        graph, &bands,
        APPLY(graph, &op_log_spectrum, &spectrum, pairs, bank ? bank->inputs[LINEAR_WEIGHTS] : NULL));
}

/* Filters without a logarithm. Only those that are mostly zeros gain by leaving the dense kernels. */
static Value *recover_bands(Graph *graph, Node *node) {
    enum { LEAST_SAVING = 4 };
    if (!is_filter_bank(graph, node)) return NULL;
    LogSpectrum spectrum = {.factor = 1, .gain = 1, .without_log = true};
    Trail bins = climb(graph, node->inputs[LINEAR_X], true, &spectrum);
    Value *pairs = has_room_for_pairs(&bins) ? bins_of(graph, bins.value, &spectrum) : NULL;
    Value *filters = node->inputs[LINEAR_WEIGHTS];
    if (!pairs || LEAST_SAVING * stored_weight_count(bank_of(graph->cx, filters, size_of(filters, 1))) >
                      count_of(filters))
        return NULL;
    return APPLY(graph, &op_log_spectrum, &spectrum, descend_in_pairs(graph, &bins, pairs), filters);
}

/* Another base, or decibels. */
static Value *absorb_gain(Graph *graph, Node *node) {
    double gain;
    if (!as_gain(graph, node, &gain)) return NULL;
    Trail trail = {.value = node->inputs[0]};
    while (trail.view_count < MOST_VIEWS &&
           (solely_made_by(trail.value, &op_reshape) || solely_made_by(trail.value, &op_transpose))) {
        trail.views[trail.view_count++] = trail.value->producer;
        trail.value = trail.value->producer->inputs[0];
    }
    const Node *inner = solely_made_by(trail.value, &op_log_spectrum);
    if (!inner) return NULL;
    LogSpectrum spectrum = ATTRIBUTES_OF(LogSpectrum, inner);
    spectrum.gain = (float)(spectrum.gain * gain);
    if (!isnormal(spectrum.gain)) return NULL;
    return descend(graph, &trail,
                   add_node(graph, inner->op, inner->inputs, inner->input_count, &spectrum)->outputs[0]);
}

/* So that the node follows the FFT directly. Without filters any axis will do for the bins, so they are read
 * as they lie, and in rows of more than one. */
static Value *move_view_after(Graph *graph, Node *node) {
    const Node *view = node->inputs[SPECTRUM_BINS]->producer;
    if (!view) return NULL;
    const Value *result = node->outputs[0];
    bool has_filters = node->inputs[SPECTRUM_FILTERS] != NULL;
    int64_t bins = size_of(view->outputs[0], -2);
    if (view->op == &op_reshape && rank_of(view->inputs[0]) >= 2 && size_of(view->inputs[0], -1) == 2 &&
        (size_of(view->inputs[0], -2) == bins || (bins == 1 && !has_filters)))
        return reshape(graph, with_input(graph, node, SPECTRUM_BINS, view->inputs[0]), shape_of(result));
    if (view->op != &op_transpose || has_filters) return NULL;
    Shape order = ATTRIBUTES_OF(Transpose, view).order;
    if (order.dims[rank_of(result)] != rank_of(result)) return NULL;
    return transpose(graph, with_input(graph, node, SPECTRUM_BINS, view->inputs[0]),
                     shape_remove(order, rank_of(result)));
}

const Rule spectrum_rules[] = {{&op_log_spectrum, move_view_after}, {0}};

static const Rule rules[] = {
    {&op_sqrt, root_is_magnitude},
    {&op_log, recover_log_spectrum},
    {&op_log1p, recover_log_spectrum},
    {&op_mul, absorb_gain},
    {0},
};

/* These come second, so that they take no filters from a logarithm. */
static const Rule band_rules[] = {{&op_dense, recover_bands}, {&op_mul, absorb_gain}, {0}};

void recover_spectra(Graph *graph) {
    REWRITE(graph, rules, SIMPLE_RULES);
    REWRITE(graph, band_rules, SIMPLE_RULES);
}
