/* What the options do to a model's inputs and outputs, whatever its format. */
#ifndef TINE_IMPORT_PORTS_H
#define TINE_IMPORT_PORTS_H

#include "import/model.h"

/* What the options say about one input. */
typedef struct {
    const Shape *shape;
    const char *numbers; /* as --const has them */
    bool is_state;
} InputChoice;

/* One for each name. Fails if an option names another input. */
InputChoice *input_choices(Context *cx, const ImportOptions *options, Strings names);

Tensor parse_constant(Context *cx, const char *input, const char *numbers, Type type);

/* Of the last port. */
void set_file_dtype(Ports *ports, DType dtype);

/* Makes the input a constant, before or after nodes have read it. */
void fix_input(Graph *graph, Value *input, Tensor tensor);

/* Applies --const and --state, and removes the ports that they, or the importer, have made constant or state.
 */
void apply_port_choices(Model *model, const ImportOptions *options);

#endif
