#include "import/overlap_add.h"

#include "base/arithmetic.h"
#include "ops/concat.h"
#include "ops/elementwise.h"
#include "ops/views.h"

/* Each frame is cut into pieces of one hop. Piece p of every frame forms a row that must move p hops to the
 * right; reading padded rows back with a length that is one hop shorter does that to all of them. */
Value *overlap_add(Graph *graph, Value *x, int64_t hop) {
    if (rank_of(x) < 2 || count_of(x) == 0 || hop < 1 || hop > MAX_ELEMENTS)
        fail(graph->cx, "overlap-add needs frames and a positive hop");
    int last = rank_of(x) - 1;
    int64_t count = size_of(x, -2), size = size_of(x, -1), pieces = divide_up(size, hop);
    int64_t batch = count_of(x) / (count * size), length = (count - 1) * hop + size;
    Value *rows = reshape(graph, pad_axis(graph, x, last, 0, pieces * hop - size, PAD_ZEROS),
                          SHAPE(batch, count, pieces, hop));
    /* Each round adds neighbouring pieces, the second one later in time. All of that can stream. */
    for (int64_t shift = 1; pieces > 1; shift *= 2) {
        rows = pad_axis(graph, rows, 2, 0, pieces % 2, PAD_ZEROS);
        pieces = divide_up(pieces, 2);
        Value *early = pad_axis(graph, slice(graph, rows, (Slice){2, 0, pieces, 2}), 1, 0, shift, PAD_ZEROS);
        Value *late = pad_axis(graph, slice(graph, rows, (Slice){2, 1, pieces, 2}), 1, shift, 0, PAD_ZEROS);
        rows = add(graph, early, late);
    }
    Value *sum = reshape(graph, rows, SHAPE(batch, count_of(rows) / batch));
    return reshape(graph, narrow(graph, sum, 1, 0, length),
                   shape_with(shape_remove(shape_of(x), last), last - 1, length));
}
