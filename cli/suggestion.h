/* What a mistyped word may have meant. */
#ifndef TINE_CLI_SUGGESTION_H
#define TINE_CLI_SUGGESTION_H

#include "base/vector.h"

/* "; did you mean --target?", or "" if none is close. */
const char *suggestion(Context *cx, const char *word, Strings choices);

#endif
