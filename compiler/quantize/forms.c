#include "quantize/forms.h"

#include "ir/evaluate.h"
#include "ops/elementwise.h"
#include "ops/quantized.h"

#include <math.h>

Value *real_form(const Quantizer *quantizer, const Value *value) {
    if (!value) return NULL;
    Forms *forms = forms_of(quantizer, value);
    if (!forms->real)
        forms->real = value->is_constant ? constant(quantizer->graph, (Tensor){value->type, value->data})
                                         : dequantize(quantizer->graph, forms->integer);
    return forms->real;
}

static float real_point(const Value *source, int index) {
    return dequantize_number(table_point(dtype_of(source), index), source->type.quantization);
}

/* The factor if the table only multiplies by a positive one; else 0. */
static float table_gain(const Forms *forms) {
    int size = table_size(dtype_of(forms->source));
    int far = fabsf(real_point(forms->source, 0)) > fabsf(real_point(forms->source, size - 1)) ? 0 : size - 1;
    float gain = forms->table[far] / real_point(forms->source, far);
    for (int i = 0; i < size; i++)
        if (!(fabsf(forms->table[i] - gain * real_point(forms->source, i)) <=
              1e-6F * fabsf(forms->table[far])))
            return 0;
    return gain > 0 && isnormal(gain * forms->source->type.quantization.scale) ? gain : 0;
}

/* A lookup, unless something cheaper does the same. */
static Value *apply_table(const Quantizer *quantizer, const Value *value) {
    Graph *graph = quantizer->graph;
    const Node *node = value->producer;
    const Forms *forms = forms_of(quantizer, value);
    const Wish *wish = wish_of(quantizer, value);
    Encoding input = encoding_of(forms->source->type);
    Encoding output = wished_encoding(wish, output_dtype(quantizer->recipe, quantizer->wishes, node, 0));

    Tensor reals = {plain_type(F32, SHAPE(table_size(input.dtype))), forms->table};
    Tensor table = quantize_tensor(graph->cx, &reals, output);
    bool is_identity = input.dtype == I8 && same_encoding(input, output) && !graph->is_retrainable;
    for (int i = 0; is_identity && i < table_size(I8); i++)
        is_identity = get_integer(&table, i) == table_point(I8, i);
    if (is_identity) return forms->source;

    input.quantization.scale *= graph->is_retrainable ? 0 : table_gain(forms);
    if (input.quantization.scale != 0 && input.dtype == output.dtype &&
        wish->statistics.given.quantization.scale == 0)
        return reinterpret(graph, forms->source, input);
    if (node->op == &op_clamp && is_activation(node->inputs[0]) &&
        !forms_of(quantizer, node->inputs[0])->table) {
        Value *inputs[] = {forms->source, real_form(quantizer, node->inputs[1]),
                           real_form(quantizer, node->inputs[2])};
        Value *clamped =
            op_clamp.quantize(graph, node, &(IntegerRequest){.inputs = inputs, .outputs = {output}});
        if (clamped) return clamped;
    }
    return lookup(graph, forms->source, constant(graph, table));
}

/* Quantizing before a rearrangement leaves it fewer bytes to move. */
static Value *quantize_early(Graph *graph, Value *real, Encoding output, int depth) {
    enum { MAX_DEPTH = 8 };
    const Node *view = real->producer;
    if (!view || !view->op->is_view || count_of(view->inputs[0]) > count_of(real) || depth == MAX_DEPTH)
        return quantize(graph, real, output);
    Value *input = quantize_early(graph, view->inputs[0], output, depth + 1);
    return rebuild_node(graph, view, &input)->outputs[0];
}

Value *integer_form(const Quantizer *quantizer, const Value *value, DType dtype) {
    Graph *graph = quantizer->graph;
    Forms *forms = forms_of(quantizer, value);
    if (!forms->integer && forms->table) {
        Origin user = graph->origin;
        graph->origin = value->producer->origin;
        forms->integer = apply_table(quantizer, value);
        graph->origin = user;
    }
    if (forms->integer) return forms->integer;
    const Wish *wish = wish_of(quantizer, value);
    if (wish->wants_wide) dtype = I16;
    Value **converted = &forms->converted[dtype == I16];
    if (!*converted) *converted = quantize_early(graph, forms->real, wished_encoding(wish, dtype), 0);
    return *converted;
}

bool is_at_hand(const Quantizer *quantizer, const Value *value) {
    const Forms *forms = forms_of(quantizer, value);
    if (forms->integer) return true;
    return (forms->table || forms->is_free) && wish_of(quantizer, value)->statistics.is_known;
}

/* The integer tensor of which the value is a known function, if any. */
static Value *source_of(const Quantizer *quantizer, const Value *value, Choice choice) {
    const Forms *forms = forms_of(quantizer, value);
    const Statistics *statistics = &wish_of(quantizer, value)->statistics;
    if (forms->table && statistics->given.quantization.scale == 0) return forms->source;
    if (!is_activation(value) ||
        !(is_at_hand(quantizer, value) || (choice.is_pinned && statistics->is_known)))
        return NULL;
    return integer_form(quantizer, value, choice.format == FORMAT_INT16 ? I16 : I8);
}

static double table_entry(const Quantizer *quantizer, Value *value, const Value *source, int index) {
    if (value->is_constant) {
        Tensor number = constant_tensor(quantizer->graph->cx, real_form(quantizer, value));
        return get_real(&number, 0);
    }
    const Forms *forms = forms_of(quantizer, value);
    return forms->table && forms->source == source ? forms->table[index] : real_point(source, index);
}

/* A table for I16 interpolates, which would turn them into slopes. */
static bool has_steps(const Operator *op) {
    return op == &op_floor || op == &op_ceil || op == &op_round || op == &op_trunc || op == &op_floor_div ||
           op == &op_fmod || op == &op_remainder;
}

/* Nor can it follow a wave that turns far between two entries. */
static bool is_fast_wave(const Quantizer *quantizer, const Node *node, const Value *source) {
    const double greatest_turn = 0.25; /* in radians, for an error below 1% */
    if (node->op != &op_sin && node->op != &op_cos) return false;
    if (quantizer->graph->is_retrainable) return true; /* other ranges may make it so */
    for (int i = 1; i < table_size(I16); i++)
        if (table_point(I16, i) - table_point(I16, i - 1) > 1 &&
            fabs(table_entry(quantizer, node->inputs[0], source, i) -
                 table_entry(quantizer, node->inputs[0], source, i - 1)) > greatest_turn)
            return true;
    return false;
}

bool try_table(const Quantizer *quantizer, const Node *node) {
    const Elementwise *function = node->op->elementwise;
    const Value *result = node->outputs[0];
    Choice choice = *choice_of(quantizer->recipe, node);
    if (!function || !function->real || !is_integer_format(choice.format) ||
        (dtype_of(result) != F32 && dtype_of(result) != BOOL))
        return false;
    /* Masks are made by multiplying with huge numbers, which would magnify the rounding of the source. */
    if (wish_of(quantizer, result)->logit_gain > 0 && quantizer->recipe->statistics[result->id].has_masked)
        return false;

    Value *source = NULL;
    for (int i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (input->is_constant && count_of(input) == 1) continue;
        Value *own = input->is_constant ? NULL : source_of(quantizer, input, choice);
        if (!own || (source && source != own)) return false;
        source = own;
    }
    if (!source ||
        (dtype_of(source) == I16 && (has_steps(node->op) || is_fast_wave(quantizer, node, source))))
        return false;
    float *table = NEW_ARRAY(quantizer->graph->cx, float, table_size(dtype_of(source)));
    for (int i = 0; i < table_size(dtype_of(source)); i++) {
        double operands[3];
        for (int j = 0; j < node->input_count; j++)
            operands[j] = table_entry(quantizer, node->inputs[j], source, i);
        table[i] = (float)function->real(operands);
    }
    forms_of(quantizer, result)->source = source;
    forms_of(quantizer, result)->table = table;
    return true;
}
