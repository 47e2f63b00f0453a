/* The parts of a model that options name. */
#ifndef TINE_IR_MODULES_H
#define TINE_IR_MODULES_H

#include "ir/graph.h"

/* Whether it is that module or one inside it: layer1.0.conv1 is in layer1. */
bool is_in_module(Origin origin, const char *module);

#endif
