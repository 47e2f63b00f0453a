/* The tensors that the model's caller passes, and the choice of their dynamic sizes. */
#ifndef TINE_IMPORT_PT2_INPUTS_H
#define TINE_IMPORT_PT2_INPUTS_H

#include "import/model.h"
#include "import/pt2/symbols.h"

typedef struct {
    const char *name;     /* of the port */
    const char *variable; /* in the file's graph */
    Json record;
    int leaf; /* its position among all the arguments, flattened */
} Input;

typedef Vector(Input) Inputs;

Inputs list_inputs(Json program);

/* Values for the symbols: from the options where those give one, else from the example inputs. */
Symbols choose_sizes(Json program, const Inputs *inputs, const ImportOptions *options);

#endif
