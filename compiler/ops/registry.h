/* The operators that a text graph may use, by name. */
#ifndef TINE_OPS_REGISTRY_H
#define TINE_OPS_REGISTRY_H

#include "ir/operator.h"

/* NULL if there is none. */
const Operator *find_operator(const char *name);

#endif
