/* Operators of a file that become calls of the user's function, under --delegate external. */
#ifndef TINE_IMPORT_HANDOVER_H
#define TINE_IMPORT_HANDOVER_H

#include "import/model.h"
#include "ops/custom.h"

bool is_handed_over(const ImportOptions *options, const char *name, bool is_custom);

/* For formats whose inputs have only positions: those become their names. An absent one is left out. */
Values present_inputs(Context *cx, CustomCall *call, Values inputs);

/* Gives the call's results. Fails if it cannot be a step of the program. */
Values hand_over(Graph *graph, CustomCall call, Values inputs);

#endif
