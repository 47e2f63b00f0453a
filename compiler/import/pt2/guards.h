/* Conditions on the input sizes under which the exported graph is the model, such as the outcome of an `if`
 * on a length. */
#ifndef TINE_IMPORT_PT2_GUARDS_H
#define TINE_IMPORT_PT2_GUARDS_H

#include "import/pt2/inputs.h"

/* Both fail if a condition does not hold. One that cannot be read gets a note. */
void check_guards(Json program, const Inputs *inputs, const Symbols *symbols);
/* For those that the export left in the graph. `condition` is a symbolic bool. */
void check_assertion(const Symbols *symbols, Json condition, const char *text);

#endif
