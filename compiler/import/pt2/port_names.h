/* Names for the inputs and outputs, from the nesting of the Python values that they were flattened from. */
#ifndef TINE_IMPORT_PT2_PORT_NAMES_H
#define TINE_IMPORT_PT2_PORT_NAMES_H

#include "formats/json.h"

/* One per flattened value, tensor or not: "x", "cache_0", "batch_mask". NULL where the author gave none. */
Strings argument_names(Json graph_module);
Strings return_names(Json graph_module);

#endif
