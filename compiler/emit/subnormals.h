/* Which models run with subnormal floats taken for zero; runtime/kernels/subnormals.h says why. */
#ifndef TINE_EMIT_SUBNORMALS_H
#define TINE_EMIT_SUBNORMALS_H

#include "program/program.h"

/* Whether floats are computed from what earlier calls, or the earlier steps of a sequence, left behind. */
bool floats_can_decay(const Program *program);

#endif
