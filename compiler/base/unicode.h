/* Names from models and paths are bytes, which may or may not be UTF-8. */
#ifndef TINE_BASE_UNICODE_H
#define TINE_BASE_UNICODE_H

#include "base/context.h"

enum { REPLACEMENT_CHARACTER = 0xfffd };

/* Steps over one character, or over one byte that starts none, for which it gives the replacement. */
uint32_t next_character(const char **text);

/* Whether a terminal or a browser might obey it instead of showing it. */
bool is_control_character(uint32_t character);

/* Valid UTF-8 without such characters. */
const char *printable(Context *cx, const char *text);

/* The columns that printable text takes on a terminal. */
int display_width(const char *text);

#endif
