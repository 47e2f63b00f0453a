/* A node's results as variables: checked against the file's records, and sharing memory as in PyTorch. */
#ifndef TINE_IMPORT_PT2_RESULTS_H
#define TINE_IMPORT_PT2_RESULTS_H

#include "import/pt2/call.h"

/* For what the handler built: a new variable, a view, or the argument that the node writes to. */
Variable *result_variable(Call *call, int index, Value *value);

/* A value of the recorded type that belongs to no graph. Without elements, it is the real thing. */
Variable *new_stand_in(const Call *call, const char *name);

/* For all results, so that what follows a refused node is checked too. */
void define_stand_ins(Call *call);

#endif
