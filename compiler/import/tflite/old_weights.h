/* Before TFLite had int8, converters stored a hybrid layer's signed weights under the type uint8. */
#ifndef TINE_IMPORT_TFLITE_OLD_WEIGHTS_H
#define TINE_IMPORT_TFLITE_OLD_WEIGHTS_H

#include "import/tflite/file.h"

/* Gives such layers int8 tensors of the same bytes. Other readers, such as DEQUANTIZE, keep the uint8 ones.
 */
void retype_old_weights(Context *cx, Subgraph *subgraph);

#endif
