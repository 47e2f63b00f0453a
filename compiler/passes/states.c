/* Models often pack the caches of all their layers into one state. That can only be replaced whole, once the
 * last layer has run, and so needs its size again in the arena. Apart, each cache is replaced in its turn. */
#include "base/text.h"
#include "ir/evaluate.h"
#include "ops/views.h"
#include "passes/match.h"
#include "passes/pipeline.h"

typedef struct {
    const Value *old;
    const Node *joined; /* the concat of the parts' next values; NULL for a state that only changes shape */
    Values parts;
} Exchange;

/* The part that holds all of the range, which then counts from that part's start; or -1. */
static int find_part(const Node *joined, Slice *range) {
    int axis = (int)ATTRIBUTES_OF(Concat, joined).axis;
    for (int i = 0; range->axis == axis && range->step > 0 && range->start >= 0 && i < joined->input_count;
         i++) {
        if (range->start + (range->count - 1) * range->step < size_of(joined->inputs[i], axis)) return i;
        range->start -= size_of(joined->inputs[i], axis);
    }
    return -1;
}

static bool can_exchange(const Graph *graph, const Exchange *exchange) {
    int readers = 0;
    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        if (node->op != (exchange->joined ? &op_slice : &op_reshape) || node->inputs[0] != exchange->old)
            continue;
        Slice range = exchange->joined ? ATTRIBUTES_OF(Slice, node) : (Slice){0};
        readers += !exchange->joined || find_part(exchange->joined, &range) >= 0;
    }
    return readers == exchange->old->uses;
}

static Value *read_part(Graph *graph, Node *node, void *data) {
    const Exchange *exchange = data;
    if (node->input_count == 0 || node->inputs[0] != exchange->old) return NULL;
    if (!exchange->joined) return reshape(graph, exchange->parts.items[0], shape_of(node->outputs[0]));
    Slice range = ATTRIBUTES_OF(Slice, node);
    Value *part = exchange->parts.items[find_part(exchange->joined, &range)];
    return slice(graph, part, range);
}

static void add_part(Graph *graph, Exchange *exchange, const char *name, Value *initial, Value *next) {
    int added = add_state(graph, name, constant_tensor(graph->cx, initial));
    set_next_state(graph, added, next);
    push(graph->cx, &exchange->parts, graph->states.items[added].current);
}

/* Undoes the last step in the making of the next value, if that is a concat or a reshape of one. */
static bool unpack(Graph *graph, int index) {
    State old = graph->states.items[index];
    Exchange exchange = {.old = old.current, .joined = solely_made_by(old.next, &op_concat)};
    const Node *reshaped = solely_made_by(old.next, &op_reshape);
    if (!exchange.joined && !(reshaped && solely_made_by(reshaped->inputs[0], &op_concat))) return false;
    if (!can_exchange(graph, &exchange)) return false;

    Value *initial = constant(graph, old.initial);
    if (reshaped)
        add_part(graph, &exchange, old.name, reshape(graph, initial, shape_of(reshaped->inputs[0])),
                 reshaped->inputs[0]);
    int64_t start = 0;
    for (int i = 0; exchange.joined && i < exchange.joined->input_count; i++) {
        int axis = (int)ATTRIBUTES_OF(Concat, exchange.joined).axis;
        Value *next = exchange.joined->inputs[i];
        add_part(graph, &exchange, format(graph->cx, "%s_%d", old.name, i),
                 narrow(graph, initial, axis, start, size_of(next, axis)), next);
        start += size_of(next, axis);
    }
    graph->states.items[index] = graph->states.items[--graph->states.count];
    drop_use(graph, old.next);
    sweep(graph, read_part, &exchange);
    return true;
}

void split_states(Graph *graph) {
    for (int i = 0; i < graph->states.count; i++)
        while (unpack(graph, i)) continue;
}
