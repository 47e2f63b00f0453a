#include "program/rows.h"

#include "base/arithmetic.h"

void allow_bands(Context *cx, Step *step, int64_t lines) {
    step->row_uses = NEW_ARRAY(cx, RowUse, step->operands.count);
    step->lines = lines;
}

void add_whole_operand(Context *cx, Step *step, View operand) {
    const RowUse *uses = step->row_uses;
    push(cx, &step->operands, operand);
    allow_bands(cx, step, step->lines);
    for (int i = 0; i < step->operands.count - 1; i++) step->row_uses[i] = uses[i];
}

static ByteRange whole_range(View view) {
    int64_t first, last, size = dtype_size(view.type.dtype);
    view_extent(view, &first, &last);
    return (ByteRange){first * size, (last + 1) * size};
}

void use_rows_of_first_axis(Context *cx, Step *step) {
    int last = step->operands.count - 1;
    Shape shape = step->operands.items[last].type.shape;
    allow_bands(cx, step, step->rows);
    for (int i = 0; i <= last; i++) {
        View view = step->operands.items[i];
        if (!same_shape(view.type.shape, shape) || view.strides.of[0] <= 0) continue;
        ByteRange row = whole_range(narrow_view(view, 0, 0, 1));
        step->row_uses[i] = (RowUse){row.begin,           view.strides.of[0] * dtype_size(view.type.dtype),
                                     row.end - row.begin, .count = step->rows,
                                     .stride = 1,         .reach = 1};
    }
    step->row_uses[last].writes = true;
    step->division.row_granule = 1;
}

ByteRange touched_bytes(const Step *step, int operand, int64_t begin, int64_t end) {
    const RowUse *use = &step->row_uses[operand];
    if (use->count == 0) return whole_range(step->operands.items[operand]);
    int64_t first = clamp_to(begin * use->stride - use->before, 0, use->count);
    int64_t stop = clamp_to((end - 1) * use->stride - use->before + use->reach, 0, use->count);
    int64_t start = use->start + first * use->pitch;
    return (ByteRange){start, stop > first ? use->start + (stop - 1) * use->pitch + use->length : start};
}

int64_t first_row_beyond(const Step *step, int operand, int64_t byte) {
    const RowUse *use = &step->row_uses[operand];
    if (touched_bytes(step, operand, 0, 1).begin >= byte) return 0;
    int64_t line = use->count ? divide_up(byte - use->start, use->pitch) : 0;
    if (use->count == 0 || line > use->count) return step->rows;
    return min_of(divide_up(line + use->before, use->stride), step->rows);
}

StepNumbers finishing_order(const Program *program) {
    StepNumbers order = {0};
    for (int i = 0; i < program->steps.count; i++) {
        const Chain *chain = program->steps.items[i]->chain;
        if (!chain) push(program->cx, &order, i);
        for (int j = 0; chain && chain->first_step == i && j < chain->events.count; j++)
            if (!chain->events.items[j].slid) push(program->cx, &order, chain->events.items[j].step);
    }
    return order;
}
