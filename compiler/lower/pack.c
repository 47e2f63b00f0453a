#include "lower/pack.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "ir/evaluate.h"

#include <inttypes.h>
#include <string.h>

Matrix weights_matrix(const Value *weights, int64_t groups) {
    return (Matrix){groups, size_of(weights, 0) / groups,
                    shape_product(shape_of(weights), 1, rank_of(weights))};
}

/* One panel from `columns` rows of the weights. Its padding is zero already. */
static void pack_panel(char *panel, const char *rows, int64_t columns, int64_t depth, const Packing *packing,
                       int size) {
    int64_t width = round_up(columns, packing->granule), group = packing->depth_group;
    for (int64_t k = 0; k < depth; k++) {
        char *to = panel + (k / group * group * width + k % group) * size;
        for (int64_t column = 0; column < columns; column++) {
            if (size == sizeof(float))
                memcpy(to + column * group * size, rows + (column * depth + k) * size, sizeof(float));
            else if (size == sizeof(uint16_t))
                memcpy(to + column * group * size, rows + (column * depth + k) * size, sizeof(uint16_t));
            else
                to[column * group] = rows[column * depth + k];
        }
    }
}

Tensor pack_matrix(Context *cx, Tensor weights, Matrix matrix, const Packing *packing) {
    int size = dtype_size(weights.type.dtype);
    int64_t depth = round_up(matrix.depth, packing->depth_group),
            width = round_up(matrix.columns, packing->granule);
    Tensor packed =
        new_tensor(cx, plain_type(weights.type.dtype, SHAPE(matrix.groups * width * depth + packing->spare)));
    for (int64_t group = 0; group < matrix.groups; group++)
        for (int64_t column = 0; column < matrix.columns; column += packing->panel)
            pack_panel((char *)packed.data + (group * width + column) * depth * size,
                       (char *)weights.data + (group * matrix.columns + column) * matrix.depth * size,
                       min_of(packing->panel, matrix.columns - column), matrix.depth, packing, size);
    size_t bytes = packing->weight_offset ? type_bytes(packed.type) : 0;
    for (size_t i = 0; i < bytes; i++) ((uint8_t *)packed.data)[i] += (uint8_t)packing->weight_offset;
    return packed;
}

static Tensor with_window_turned(Context *cx, const Tensor *filters) {
    const int64_t *dims = filters->type.shape.dims;
    Strides from = dense_strides(filters->type.shape);
    Tensor turned =
        new_tensor(cx, plain_type(filters->type.dtype, SHAPE(dims[0], dims[2], dims[1], dims[3])));
    gather_strided(&turned, filters->data, (Strides){{from.of[0], from.of[2], from.of[1], from.of[3]}});
    return turned;
}

View packed_weights(Lowering *lowering, Value *weights, int64_t groups, const Packing *packing) {
    Context *cx = lowering->cx;
    const char *key =
        format(cx, "%d %" PRId64 " %d %d %d %d %d %d", weights->id, groups, packing->panel, packing->granule,
               packing->depth_group, packing->weight_offset, packing->spare, packing->goes_down_columns);
    View *view = table_get(&lowering->packed, key);
    if (!view) {
        view = NEW(cx, View);
        Tensor filters = constant_tensor(cx, weights);
        bool is_turned = packing->goes_down_columns && rank_of(weights) == 4;
        if (is_turned) filters = with_window_turned(cx, &filters);
        *view = stored(lowering, pack_matrix(cx, filters, weights_matrix(weights, groups), packing));
        if (is_turned) release_tensor(cx, &filters);
        table_set(&lowering->packed, key, view);
    }
    return *view;
}

View packed_for_floats(Lowering *lowering, Value *weights, int64_t groups, Packing packing) {
    enum { MOST_LANES = 16 };
    if (dtype_of(weights) == I8) packing.spare = MOST_LANES;
    return packed_weights(lowering, weights, groups, &packing);
}

View packed_parameters(Lowering *lowering, const Tensor *parameters, int64_t groups, const Packing *packing) {
    int64_t rows = parameters->type.shape.dims[0], channels = parameters->type.shape.dims[1];
    int64_t columns = channels / groups, padded = round_up(columns, packing->granule);
    Tensor packed = new_tensor(lowering->cx, plain_type(parameters->type.dtype, SHAPE(groups, padded, rows)));
    for (int64_t channel = 0; channel < channels; channel++) {
        int64_t column = channel % columns, lane = column % packing->panel;
        int64_t width = min_of(packing->panel, padded - (column - lane));
        int64_t panel = (channel / columns * padded + column - lane) * rows;
        for (int64_t row = 0; row < rows; row++)
            set_integer(&packed, panel + row * width + lane,
                        get_integer(parameters, row * channels + channel));
    }
    return stored(lowering, packed);
}

/* Which channel a lane of a depthwise layer's groups holds, counting through all of them. */
static int64_t depthwise_channel(int64_t slot, int64_t channels, int64_t width) {
    int64_t lane = slot % width;
    return channels < width ? lane % channels : min_of(slot - lane, channels - width) + lane;
}

View depthwise_weights(Lowering *lowering, Value *weights) {
    const char *key = format(lowering->cx, "%d depthwise", weights->id);
    View *view = table_get(&lowering->packed, key);
    if (view) return *view;
    const int8_t *filters = constant_tensor(lowering->cx, weights).data;
    Matrix matrix = weights_matrix(weights, 1);
    int64_t width = lowering->isa->depthwise.group, groups = divide_up(matrix.columns, width),
            taps = matrix.depth;
    Tensor packed = new_tensor(lowering->cx, plain_type(I8, SHAPE(groups, taps, width)));
    for (int64_t slot = 0; slot < groups * width; slot++) {
        const int8_t *filter = filters + depthwise_channel(slot, matrix.columns, width) * taps;
        for (int64_t tap = 0; tap < taps; tap++)
            ((int8_t *)packed.data)[(slot / width * taps + tap) * width + slot % width] = filter[tap];
    }
    view = NEW(lowering->cx, View);
    *view = stored(lowering, packed);
    table_set(&lowering->packed, key, view);
    return *view;
}

View depthwise_parameters(Lowering *lowering, const Tensor *parameters) {
    int64_t rows = parameters->type.shape.dims[0], channels = parameters->type.shape.dims[1];
    int64_t width = lowering->isa->depthwise.group, ways = lowering->isa->depthwise.interleave;
    int64_t groups = divide_up(channels, width);
    Tensor packed = new_tensor(lowering->cx, plain_type(parameters->type.dtype, SHAPE(groups, rows, width)));
    for (int64_t slot = 0; slot < groups * width; slot++) {
        int64_t lane = slot % width, place = lane % ways * (width / ways) + lane / ways;
        for (int64_t row = 0; row < rows; row++)
            set_integer(&packed, (slot / width * rows + row) * width + place,
                        get_integer(parameters, row * channels + depthwise_channel(slot, channels, width)));
    }
    return stored(lowering, packed);
}

FloatWeights float_weights(Lowering *lowering, Value *weights, int64_t groups) {
    Matrix matrix = weights_matrix(weights, groups);
    if (weights->is_constant)
        return (FloatWeights){packed_for_floats(lowering, weights, groups, lowering->isa->f32), matrix, 0};
    View rows;
    reshape_view(input_rows(lowering, weights, DENSE), SHAPE(groups, matrix.columns, matrix.depth), &rows);
    return (FloatWeights){as_rows(lowering, transpose_view(rows, SHAPE(0, 2, 1)), DENSE), matrix,
                          matrix.columns};
}
