/* Staging a matrix whose columns are dense, as the keys of attention are. */
#ifndef TINE_TRANSPOSE_H
#define TINE_TRANSPOSE_H

#include "pair_strips.h"

/* One strip. Its lanes past `lanes`, and the partner of an odd depth's last number, may be any steps. */
TINE_INLINE void tine_stage_by_columns(tine_matrix matrix, const void *from, int32_t at, int32_t depth,
                                       int32_t lanes, int32_t *strip) {
    tine_stage_singly(matrix, from, at, depth, lanes, strip);
}

#endif
