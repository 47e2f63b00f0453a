/* The first lanes of a vector of four. Here a count above four means them all. */
#ifndef TINE_PREDICATES_H
#define TINE_PREDICATES_H

#include "base.h"

TINE_INLINE mve_pred16_t tine_first_lanes(int32_t lanes) { return vctp32q((uint32_t)lanes); }

/* Only where the compiler knows it, since a predicate is cheaper than a branch. */
TINE_INLINE int tine_is_whole(int32_t lanes) { return __builtin_constant_p(lanes) && lanes == 4; }

#endif
