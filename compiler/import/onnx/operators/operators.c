/* The list of the families, and advice on the operators that are in none. */
#include "import/onnx/operators/operators.h"

#include "import/onnx/onnx.h"

static const OnnxOperator *const families[] = {
    onnx_fourier,     onnx_layers,     onnx_quantization, onnx_recurrent, onnx_slices,   onnx_views,
    onnx_activations, onnx_arithmetic, onnx_attention,    onnx_casts,     onnx_creation, onnx_indices,
    onnx_norms,       onnx_pooling,    onnx_reductions,   onnx_resizing,
};

const OnnxOperator *find_onnx_operator(const char *name) {
    for (int i = 0; i < COUNT_OF(families); i++)
        for (const OnnxOperator *row = families[i]; row->name; row++)
            if (same_string(row->name, name)) return row;
    return NULL;
}

void list_onnx_operators(Context *cx, Strings *names) {
    push(cx, names, "onnx.If");
    for (int i = 0; i < COUNT_OF(families); i++)
        for (const OnnxOperator *row = families[i]; row->name; row++)
            push(cx, names, format(cx, "onnx.%s", row->name));
}

#define RANDOM "it draws random numbers; pass the noise in as an input"
#define LOOP                                                                                            \
    "Tine has no loops; unroll it when exporting, or make one step the model and carry its state with " \
    "--state IN=OUT"
#define DATA_SHAPED "the shape of its result depends on the data; end the model before this step"

static const struct {
    const char *prefix, *reason;
} refusals[] = {
    {"Bernoulli", RANDOM},   {"Multinomial", RANDOM},
    {"Random", RANDOM},      {"Loop", LOOP},
    {"Scan", LOOP},          {"SequenceMap", LOOP},
    {"Unique", DATA_SHAPED}, {"NonMaxSuppression", DATA_SHAPED},
};

const char *reason_for_onnx_refusal(const OnnxNode *node) {
    if (*node->domain)
        return "it is a custom operator, which Tine does not have; export the model with standard ones only, "
               "or supply it in C with --delegate external";
    for (int i = 0; i < COUNT_OF(refusals); i++)
        if (starts_with(node->type, refusals[i].prefix)) return refusals[i].reason;
    return "Tine does not have this operator; rewrite it with those that `tine inspect --operators` lists";
}
