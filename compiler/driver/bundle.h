/* Makes a self-test's data, with the reference evaluator alone. */
#ifndef TINE_DRIVER_BUNDLE_H
#define TINE_DRIVER_BUNDLE_H

#include "driver/compile.h"

/* `min_decibels` may be NaN. */
const Bundle *make_bundle(const Compilation *compilation, Strings paths, Reading reading, double min_decibels,
                          bool wants_checksums);

#endif
