/* Nodes that become calls of the user's function. */
#ifndef TINE_IMPORT_PT2_CUSTOM_H
#define TINE_IMPORT_PT2_CUSTOM_H

#include "import/pt2/call.h"

/* Whether the operator is not one of PyTorch's own. */
bool is_custom_operator(const char *name);

/* Defines the call's results, with the types that the file records. */
void import_custom_call(Call *call, const char *name);

#endif
