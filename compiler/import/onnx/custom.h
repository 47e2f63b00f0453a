/* Nodes that become calls of the user's function. */
#ifndef TINE_IMPORT_ONNX_CUSTOM_H
#define TINE_IMPORT_ONNX_CUSTOM_H

#include "base/table.h"
#include "import/onnx/call.h"

/* Gives the call's results, with the types that the file declares for them. */
void onnx_hand_over(OnnxCall *call, const char *name, const Table *declarations);

#endif
