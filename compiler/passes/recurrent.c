/* Recovers recurrent layers from unrolled steps, so that code does not grow with the length of a sequence.
 * Cells that share their weights and read neighbouring slices are linked into chains, and each chain
 * becomes one node. */
#include "ops/recurrent.h"
#include "ops/linear.h"
#include "ops/views.h"
#include "passes/cells.h"
#include "passes/match.h"
#include "passes/pipeline.h"

/* One position along an axis of a tensor. */
typedef struct {
    Value *sequence;
    int64_t axis, index;
} Position;

/* One step. */
typedef struct Link {
    Cell cell;
    Value *projected, *projection; /* a dense layer on an LSTM's result, which may be its projection */
    struct Link *previous, *next;
    bool projects;
    Node *layer;  /* of the whole chain, once it is built */
    int64_t time; /* this step's place in the layer's result */
} Link;

typedef struct {
    Link **link_of; /* by the id of a value that the step gives */
    int value_count;
    Vector(Link *) all;
} Links;

static void find_link(Graph *graph, Links *links, const Node *node) {
    Value *result = node->outputs[0];
    Cell cell;
    if (is_quantized(result->type) || count_of(result) == 0) return;
    if (match_cell(graph, node, &cell)) {
        Link *link = links->link_of[result->id] = NEW(graph->cx, Link);
        link->cell = cell;
        push(graph->cx, &links->all, link);
    } else if (node->op == &op_dense) {
        Share share = as_share(result);
        Link *link = links->link_of[share.x->id];
        if (!link || link->cell.op != &op_lstm || link->projected || !share.weights || share.bias) return;
        if (4 * size_of(share.weights, 1) != link->cell.gate_width) return;
        link->projected = result;
        link->projection = share.weights;
        links->link_of[result->id] = link;
    }
}

static Position position_of(const Value *x) {
    const Node *node = made_by(x, &op_slice);
    if (!node || ATTRIBUTES_OF(Slice, node).count != 1) return (Position){0};
    Position position = {.axis = ATTRIBUTES_OF(Slice, node).axis};
    for (; node && ATTRIBUTES_OF(Slice, node).axis == position.axis;
         node = made_by(node->inputs[0], &op_slice)) {
        position.index = ATTRIBUTES_OF(Slice, node).start + position.index * ATTRIBUTES_OF(Slice, node).step;
        position.sequence = node->inputs[0];
    }
    return position;
}

/* 1 or -1 if the two inputs are neighbours in one sequence, else 0. */
static int64_t direction_between(const Cell *first, const Cell *second) {
    Position a = position_of(first->shares[1].x), b = position_of(second->shares[1].x);
    bool are_neighbours = a.sequence && a.sequence == b.sequence && a.axis == b.axis &&
                          (b.index == a.index + 1 || b.index == a.index - 1);
    return are_neighbours ? b.index - a.index : 0;
}

static Cell oriented(Cell cell, bool swap) {
    Share first = cell.shares[swap], second = cell.shares[!swap];
    cell.shares[0] = first;
    cell.shares[1] = second;
    cell.is_oriented = true;
    return cell;
}

static bool same_layer(const Cell *a, const Cell *b) {
    for (int i = 0; i < 2; i++)
        if (a->shares[i].weights != b->shares[i].weights || a->shares[i].bias != b->shares[i].bias)
            return false;
    const Value *weights = a->shares[0].weights;
    return a->op == b->op && a->relu == b->relu && a->gate_width == b->gate_width && weights &&
           (!a->gate_width || a->gate_width == size_of(weights, 0));
}

/* Whether `cell`, which is `link` in one orientation, goes on from `before`, which is `previous` in one. */
static bool goes_on(const Link *previous, const Cell *before, const Link *link, const Cell *cell) {
    bool projects = cell->shares[0].x == previous->projected;
    int64_t direction = direction_between(before, cell);
    if (previous->next || !direction || !same_layer(before, cell) || cell->cell_before != before->cell_after)
        return false;
    if (projects && link->projection != previous->projection) return false;
    /* A layer gives only its last cell state. An unrolled step uses its own once, and so does the next. */
    if (before->cell_after && before->cell_after->uses > (made_by(before->cell_after, &op_lstm) ? 1 : 2))
        return false;
    return !previous->previous || (projects == previous->projects &&
                                   direction == direction_between(&previous->previous->cell, before));
}

static void join_link(const Links *links, Link *link) {
    for (int i = 0; i < 4; i++) {
        bool swap = i & 1, swap_previous = i & 2;
        Cell cell = oriented(link->cell, swap);
        Link *previous = links->link_of[cell.shares[0].x->id];
        if (!previous || (swap && link->cell.is_oriented) || (swap_previous && previous->cell.is_oriented))
            continue;
        Cell before = oriented(previous->cell, swap_previous);
        if (!goes_on(previous, &before, link, &cell)) continue;
        previous->cell = before;
        previous->next = link;
        previous->projects = link->projects = cell.shares[0].x == previous->projected;
        link->cell = cell;
        link->previous = previous;
        if (cell.cell_after) links->link_of[cell.cell_after->id] = link;
        return;
    }
}

/* Earlier chains may have replaced what this one reads. */
static Value *current(Value *value) {
    while (value && value->replacement) value = value->replacement;
    return value;
}

static Value *as_rows(Graph *graph, Value *value, int64_t rows) {
    return value ? reshape(graph, current(value), SHAPE(rows, count_of(value) / rows)) : NULL;
}

static Value *bias_of(Graph *graph, Share share) {
    return share.bias ? reshape(graph, current(share.bias), SHAPE(count_of(share.bias))) : NULL;
}

static Value *gates_of_all_steps(Graph *graph, Share input, int64_t count, int64_t batch, bool reverse) {
    Position first = position_of(input.x);
    Value *x = narrow(graph, current(first.sequence), (int)first.axis,
                      reverse ? first.index - count + 1 : first.index, count);
    x = reshape(graph, move_axis(graph, x, (int)first.axis, 0),
                SHAPE(count, batch, count_of(input.x) / batch));
    return input.weights ? dense(graph, x, current(input.weights), bias_of(graph, input)) : x;
}

static void build_chain(Graph *graph, Link *first, bool reverse) {
    const Cell *cell = &first->cell;
    Share hidden = cell->shares[0];
    int64_t count = 0, batch = count_of(hidden.x) / size_of(hidden.weights, 1);
    for (const Link *link = first; link; link = link->next) count++;
    Value *inputs[RECURRENT_INPUT_COUNT] = {0};
    inputs[RECURRENT_GATES] = gates_of_all_steps(graph, cell->shares[1], count, batch, reverse);
    inputs[RECURRENT_HIDDEN] = as_rows(graph, hidden.x, batch);
    inputs[RECURRENT_WEIGHTS] = current(hidden.weights);
    inputs[RECURRENT_BIAS] = bias_of(graph, hidden);
    inputs[RECURRENT_CELL] = as_rows(graph, cell->cell_before, batch);
    inputs[RECURRENT_PROJECTION] = first->projects ? current(first->projection) : NULL;
    Node *layer = recurrent(graph, cell->op, inputs, (Recurrent){.reverse = reverse, .relu = cell->relu});
    int64_t done = 0;
    for (Link *link = first; link; link = link->next, done++) {
        link->layer = layer;
        link->time = reverse ? count - 1 - done : done;
    }
}

static Value *replace_link(Graph *graph, Node *node, void *data) {
    const Links *links = data;
    Value *result = node->outputs[0];
    Link *link = result->id < links->value_count ? links->link_of[result->id] : NULL;
    if (!link || (!link->previous && !link->next)) return NULL;
    if (result == link->cell.cell_after)
        return link->next ? NULL : reshape(graph, link->layer->outputs[1], shape_of(result));
    if (result != (link->projects ? link->projected : link->cell.hidden_after)) return NULL;
    if (!link->previous) build_chain(graph, link, direction_between(&link->cell, &link->next->cell) < 0);
    if (node->output_count > 1 && !link->next) replace_value(node->outputs[1], link->layer->outputs[1]);
    return reshape(graph, narrow(graph, link->layer->outputs[0], 0, link->time, 1), shape_of(result));
}

void recover_recurrent_layers(Graph *graph) {
    Links links = {NEW_ARRAY(graph->cx, Link *, graph->value_count), graph->value_count, {0}};
    for (int i = 0; i < graph->nodes.count; i++) find_link(graph, &links, graph->nodes.items[i]);
    for (int i = 0; i < links.all.count; i++) join_link(&links, links.all.items[i]);
    sweep(graph, replace_link, &links);
}
