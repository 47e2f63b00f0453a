/* Running a subgraph's operators into the graph. */
#ifndef TINE_IMPORT_TFLITE_INTERPRET_H
#define TINE_IMPORT_TFLITE_INTERPRET_H

#include "import/tflite/call.h"

/* Takes and gives held values. An operator that cannot be compiled becomes a problem of the model. */
Values run_subgraph(Importer *importer, int64_t index, Values inputs);

#endif
