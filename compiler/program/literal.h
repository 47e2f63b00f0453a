/* Numbers as C source. */
#ifndef TINE_PROGRAM_LITERAL_H
#define TINE_PROGRAM_LITERAL_H

#include "base/context.h"

/* Reads back as exactly this float. */
const char *float_literal(Context *cx, float value);
const char *integer_literal(Context *cx, int64_t value);

#endif
