/* What a TFLite model keeps between calls, as the graph's state: variable tensors, and resource variables,
 * which go by name. */
#ifndef TINE_IMPORT_TFLITE_VARIABLES_H
#define TINE_IMPORT_TFLITE_VARIABLES_H

#include "import/tflite/call.h"

/* These give a position among the importer's variables, which is new the first time. */
int tensor_variable(Importer *importer, const FileTensor *tensor);
int resource_variable(Importer *importer, const char *container, const char *name);

/* Its latest value. Unless it has been initialised, a variable starts as zeros of this type. */
Value *variable_value(Importer *importer, int variable, Type type);
/* While the importer `is_initialising`, this sets the value that the variable starts with. */
void assign_variable(Importer *importer, int variable, Value *value);

#endif
