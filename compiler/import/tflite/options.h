/* Which table of options each builtin operator has, and how much of it Tine knows. */
#ifndef TINE_IMPORT_TFLITE_OPTIONS_H
#define TINE_IMPORT_TFLITE_OPTIONS_H

#include "formats/flatbuffer.h"

/* `kind` is the table's code in the union BuiltinOptions. TFLite takes another operator's table for none. */
bool options_belong_to(const char *name, int kind);

/* Whether the table sets a field that a later schema added. A new version of an operator differs in such
 * fields or in its tensors' types, so the version's number adds nothing. */
bool has_later_fields(FlatTable options, int kind);

#endif
