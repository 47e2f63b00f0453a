/* The list of the families, and advice on the operators that are in none. */
#include "import/pt2/aten/aten.h"

#include "import/pt2/custom.h"
#include "import/pt2/pt2.h"
#include "ops/views.h"

static const AtenOperator *const families[] = {
    aten_activations, aten_arithmetic, aten_complex_makers, aten_convolutions, aten_creation,
    aten_fourier,     aten_indexing,   aten_joining,        aten_logic,        aten_norms,
    aten_pooling,     aten_products,   aten_quantization,   aten_ranking,      aten_reductions,
    aten_resizing,    aten_sequences,  aten_slices,         aten_views,
};

static void add_rows(Table *table, const AtenOperator *rows) {
    for (; rows->name; rows++) table_set(table, rows->name, (void *)rows);
}

Table index_operators(Context *cx) {
    Table table = {.cx = cx};
    for (int i = 0; i < COUNT_OF(families); i++) add_rows(&table, families[i]);
    return table;
}

Table index_complex_operators(Context *cx) {
    Table table = {.cx = cx};
    add_rows(&table, aten_complex_forms);
    return table;
}

Strings pt2_operators(Context *cx) {
    Strings names = {0};
    for (int i = 0; i < COUNT_OF(families); i++)
        for (const AtenOperator *row = families[i]; row->name; row++) push(cx, &names, row->name);
    return names;
}

#define RANDOM                                                                                              \
    "it draws random numbers; call .eval() if the model is in training mode, or else pass the noise in as " \
    "an input"

#define LOOP                                                                                                 \
    "Tine has no loops; write a Python loop of fixed length, or make one step the model and keep its state " \
    "in buffers"

#define UNCONVERTED "the model is still prepared for training; call convert_pt2e before exporting it"

#define STATIC_ONLY                                                                                      \
    "Tine reads only fixed scales, per tensor or per channel; quantize statically, or export the float " \
    "model and pass --precision"

#define MUTATES                                                                                           \
    "it wraps a custom operator that changes its arguments (mutates_args), which your function may not; " \
    "make the operator return new tensors, and store them with copy_()"

static const struct {
    const char *prefix, *reason;
} refusals[] = {
    {"aten.bernoulli", RANDOM},
    {"aten.multinomial", RANDOM},
    {"aten.normal", RANDOM},
    {"aten.rand", RANDOM},
    {"aten.uniform", RANDOM},
    {"aten.unique", DEPENDS_ON_DATA},
    {"aten._unique", DEPENDS_ON_DATA},
    {"aten.bincount", DEPENDS_ON_DATA},
    {"aten._pack_padded_sequence", DEPENDS_ON_DATA},
    {"torchvision.nms", DEPENDS_ON_DATA},
    {"higher_order.auto_functionalized", MUTATES},
    {"higher_order.cond", "Tine has no branches; compute both, and select with torch.where"},
    {"higher_order.while_loop", LOOP},
    {"higher_order.map", LOOP},
    {"higher_order.scan", LOOP},
    {"aten.fused_moving_avg_obs_fake_quant", UNCONVERTED},
    {"aten._fused_moving_avg_obs_fq_helper", UNCONVERTED},
    {"aten.fake_quantize", UNCONVERTED},
    {"quantized_decomposed.", STATIC_ONLY},
    {"torchao.", STATIC_ONLY},
};

const char *reason_for_refusal(const char *name) {
    for (int i = 0; i < COUNT_OF(refusals); i++)
        if (starts_with(name, refusals[i].prefix)) return refusals[i].reason;
    if (is_custom_operator(name))
        return "Tine does not have this custom operator; supply it in C with --delegate external, or rewrite "
               "it "
               "with those that `tine inspect --operators` lists";
    return "Tine does not have this operator; rewrite it with those that `tine inspect --operators` lists, "
           "or try run_decompositions()";
}

Value *import_formula(Call *call) { return call->row->formula(call->graph, promoted(call, "self")); }

Value *import_combination(Call *call) {
    Value *a = promoted(call, "self"), *b = promoted(call, "other");
    return call->row->combine(call->graph, a, b);
}

Value *scaled_by(Call *call, Value *x, const char *name) {
    double factor = real_or(call, name, 1);
    if (factor == 1 || is_float(dtype_of(x))) return times(call->graph, x, factor);
    return multiply(call->graph, x, operand(call, name, dtype_of(x)));
}

Value *per_channel(Call *call, Value *list, int rank) {
    Shape shape = rank > 0 ? SHAPE(count_of(list)) : (Shape){0};
    while (shape.rank < rank - 1) shape = shape_append(call->cx, shape, 1);
    return reshape(call->graph, list, shape);
}
