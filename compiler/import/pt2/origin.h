/* Where in the author's Python a node came from. */
#ifndef TINE_IMPORT_PT2_ORIGIN_H
#define TINE_IMPORT_PT2_ORIGIN_H

#include "formats/json.h"
#include "ir/graph.h"

Origin node_origin(Json node);

#endif
