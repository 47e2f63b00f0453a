/* Marks where a model passes between FP16 and float32, by a cast or by PyTorch's promotion of types. */
#ifndef TINE_IMPORT_PT2_HALVES_H
#define TINE_IMPORT_PT2_HALVES_H

#include "import/pt2/call.h"

/* Whether its result, or an operand that is not constant, is a wider float than FP16. */
bool computes_in_single(const Call *call);

/* A result that is recorded as FP16, rounded if it was computed from wider floats. */
Value *as_half_result(const Call *call, Value *result);

#endif
