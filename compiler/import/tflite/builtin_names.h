/* What TFLite calls its builtin operators. */
#ifndef TINE_IMPORT_TFLITE_BUILTIN_NAMES_H
#define TINE_IMPORT_TFLITE_BUILTIN_NAMES_H

#include "base/context.h"

/* "CONV_2D" for 3. A code that is newer than Tine gets its number. */
const char *builtin_name(Context *cx, int64_t code);

#endif
