/* What every importer does to go on past an operator that it refuses, so that one message lists them all. */
#ifndef TINE_IMPORT_PROBLEMS_H
#define TINE_IMPORT_PROBLEMS_H

#include "import/model.h"

void count_operator(Model *model, const char *name);

/* Runs `work`. If that fails, it returns false, and the model has a problem at the graph's current origin. */
bool attempt_operator(Model *model, const char *name, void (*work)(void *), void *argument);

/* For a refused operator's result: a value that belongs to no graph. */
Value *stand_in(Context *cx, Type type);

#endif
