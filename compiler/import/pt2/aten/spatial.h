/* PyTorch puts channels first and may leave the batch out; the core operators want [batch, ..., channels]. */
#ifndef TINE_IMPORT_PT2_ATEN_SPATIAL_H
#define TINE_IMPORT_PT2_ATEN_SPATIAL_H

#include "import/pt2/aten/aten.h"
#include "ops/views.h"

/* The first argument, which has `spatial_rank` axes after its channels. */
static inline Value *channels_last(Call *call, int spatial_rank) {
    Value *x = self(call);
    expect(call, rank_of(x) == spatial_rank + 1 || rank_of(x) == spatial_rank + 2);
    return move_axis(call->graph, raise_rank(call->graph, x, spatial_rank + 2), 1, spatial_rank + 1);
}

/* Back to the first argument's arrangement. */
static inline Value *channels_first(Call *call, Value *y) {
    y = move_axis(call->graph, y, rank_of(y) - 1, 1);
    return rank_of(y) > self_rank(call) ? remove_axis(call->graph, y, 0) : y;
}

/* The result's size along one of its `spatial_rank` last axes. */
static inline int64_t result_extent(const Call *call, int spatial_rank, int axis) {
    Shape shape = result_shape(call);
    expect(call, shape.rank > spatial_rank && shape_count(shape) > 0);
    return shape.dims[shape.rank - spatial_rank + axis];
}

#endif
