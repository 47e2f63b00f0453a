/* The families of TFLite's operators. */
#ifndef TINE_IMPORT_TFLITE_BUILTINS_BUILTINS_H
#define TINE_IMPORT_TFLITE_BUILTINS_BUILTINS_H

#include "import/tflite/call.h"

extern const Builtin tflite_activations[], tflite_arithmetic[], tflite_blocks[], tflite_control[],
    tflite_indexing[], tflite_layers[], tflite_recurrent[], tflite_reductions[], tflite_resizing[],
    tflite_views[];

/* Fails with the reason if there is none. */
const Builtin *find_builtin(Context *cx, const FileOperator *source);

#endif
