/* Lowering to Cadence's HiFi NN library. docs/hifi.md lists what it takes. */
#ifndef TINE_HIFI_HIFI_H
#define TINE_HIFI_HIFI_H

#include "lower/library.h"

/* NULL for an instruction set that has none. */
const Library *library_for(const Isa *isa);

#endif
