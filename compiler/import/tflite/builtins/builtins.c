/* The list of the families, and advice on the operators that are in none. */
#include "import/tflite/builtins/builtins.h"

#include "base/text.h"
#include "import/tflite/tflite.h"

static const Builtin *const families[] = {
    tflite_activations, tflite_arithmetic, tflite_blocks,     tflite_control,  tflite_indexing,
    tflite_layers,      tflite_recurrent,  tflite_reductions, tflite_resizing, tflite_views,
};

#define DEPENDS_ON_DATA "the shape of its result depends on the data; do this step in your own code"

static const struct {
    const char *prefix, *reason;
} refusals[] = {
    {"WHILE", "Tine has no loops; unroll it (unroll=True in Keras), or make one step the model and keep its "
              "state in variables"},
    {"Flex", "it is a TensorFlow operator that needs TensorFlow itself; convert with TFLITE_BUILTINS only"},
    {"TFLite_Detection_PostProcess",
     "Tine does not decode boxes; convert the model without it, and do that in your own code"},
    {"edgetpu-custom-op", "the model is compiled for an accelerator; use the file from before that step"},
    {"ethos-u", "the model is compiled for an accelerator; use the file from before that step"},
    {"RANDOM_", "it draws random numbers; pass the noise in as an input"},
    {"NON_MAX_SUPPRESSION", DEPENDS_ON_DATA},
    {"UNIQUE", DEPENDS_ON_DATA},
    {"WHERE", DEPENDS_ON_DATA},
    {"DENSIFY", "Tine does not read sparse weights; convert without EXPERIMENTAL_SPARSITY"},
};

const Builtin *find_builtin(Context *cx, const FileOperator *source) {
    for (int i = 0; i < COUNT_OF(families) && !source->is_custom; i++)
        for (const Builtin *row = families[i]; row->name; row++)
            if (same_string(row->name, source->name)) return row;
    for (int i = 0; i < COUNT_OF(refusals); i++)
        if (starts_with(source->name, refusals[i].prefix)) fail(cx, "%s", refusals[i].reason);
    fail(cx, "%s rewrite it with those that `tine inspect --operators` lists",
         source->is_custom ? "it is a custom operator, which the file does not define; supply it in C with "
                             "--delegate external, or"
                           : "Tine does not have this operator;");
}

void list_tflite_operators(Context *cx, Strings *names) {
    for (int i = 0; i < COUNT_OF(families); i++)
        for (const Builtin *row = families[i]; row->name; row++)
            push(cx, names, format(cx, "tflite.%s", row->name));
}
