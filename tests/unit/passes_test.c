/* The passes must give the forms that tests/passes expects, and must never change what a graph computes. */
#include "support.h"

#include "base/files.h"
#include "ir/evaluate.h"
#include "ir/parse.h"
#include "ir/print.h"
#include "ops/concat.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/linear.h"
#include "ops/matmul.h"
#include "ops/normalize.h"
#include "ops/pool.h"
#include "ops/reduce.h"
#include "ops/registry.h"
#include "ops/views.h"
#include "passes/passes.h"
#include "quantize/half_regions.h"

#include <math.h>
#include <string.h>

enum { CALLS = 3, RANDOM_GRAPHS = 1500, LONG_CHAIN = 10000 };

typedef struct {
    Graph *graph;
    uint64_t state;
    Values made;
} Random;

static int below(Random *random, int64_t limit) {
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (int)((random->state >> 33) % (uint64_t)limit);
}

static Tensor random_tensor(Random *random, Type type) {
    Tensor tensor = new_tensor(random->graph->cx, type);
    for (int64_t i = 0; i < tensor_count(&tensor); i++)
        set_real(&tensor, i,
                 is_float(type.dtype) ? (below(random, 2001) - 1000) / 500.0 : below(random, 9) - 4);
    return tensor;
}

static bool are_close(const Tensor *actual, const Tensor *expected, double tolerance) {
    if (!same_type(actual->type, expected->type)) return false;
    if (!is_float(actual->type.dtype))
        return memcmp(actual->data, expected->data, type_bytes(actual->type)) == 0;
    double largest = 1;
    for (int64_t i = 0; i < tensor_count(expected); i++)
        if (isfinite(get_real(expected, i))) largest = fmax(largest, fabs(get_real(expected, i)));
    for (int64_t i = 0; i < tensor_count(expected); i++) {
        double a = get_real(actual, i), b = get_real(expected, i);
        if (!(a == b || fabs(a - b) <= tolerance * largest || (isnan(a) && isnan(b)))) return false;
    }
    return true;
}

static bool compute_alike(Graph *optimised, Graph *original) {
    const double tolerance = has_half_values(original) || has_half_regions(original) ? 1e-3 : 2e-5;
    Random random = {original, 1, {0}};
    Evaluator actual = new_evaluator(optimised), expected = new_evaluator(original);
    Tensor *inputs = NEW_ARRAY(original->cx, Tensor, original->inputs.count);
    for (int call = 0; call < CALLS; call++) {
        for (int i = 0; i < original->inputs.count; i++)
            inputs[i] = random_tensor(&random, original->inputs.items[i].value->type);
        const Tensor *a = evaluate_graph(&actual, inputs), *b = evaluate_graph(&expected, inputs);
        for (int i = 0; i < original->outputs.count; i++)
            if (!are_close(&a[i], &b[i], tolerance)) return false;
    }
    return true;
}

static Graph *optimised(Graph *graph, bool required_only) {
    PassOptions options = {.required_only = required_only};
    optimise_graph(graph, &options);
    finish_graph(graph, &options);
    return graph;
}

static const char *printed(const Graph *graph) {
    Text text = {.cx = graph->cx};
    print_graph(&text, graph);
    return text_string(&text);
}

/* The cases in tests/passes */

/* The printed form without its inputs, its constants and the source lines of its origins. */
static const char *outline(const Graph *graph) {
    for (int i = 0; i < graph->nodes.count; i++) graph->nodes.items[i]->origin.source = NULL;
    Text text = {.cx = graph->cx};
    for (const char *line = printed(graph), *end; *line; line = end) {
        end = strchr(line, '\n') + 1;
        if (!starts_with(line, "input ") && !starts_with(line, "const "))
            append_bytes(&text, line, (size_t)(end - line));
    }
    return text_string(&text);
}

/* Cuts the text at the separator, and returns what follows it. */
static char *cut(char *text, const char *separator) {
    char *found = strstr(text, separator);
    if (!found) return NULL;
    *found = 0;
    return found + strlen(separator);
}

/* A title, a graph, a line "--" and the outline. A title that starts with -O0 runs the required passes only.
 */
static bool case_passes(Context *cx, char *title) {
    char *source = cut(title, "\n");
    const char *expected = cut(source, "--\n");
    assert_non_null(expected);
    Graph *graph = optimised(parse_graph(cx, source, title, find_operator), starts_with(title, "-O0"));
    bool same_form = same_string(outline(graph), expected);
    bool same_results = compute_alike(graph, parse_graph(cx, source, title, find_operator));
    if (!same_form) (void)fprintf(stderr, "%s: the form is\n%s", title, outline(graph));
    if (!same_results) (void)fprintf(stderr, "%s: the results differ\n", title);
    return same_form && same_results;
}

static void cases_give_their_forms(Context *cx) {
    Strings paths = list_folder(cx, "passes");
    int failures = 0;
    assert_true(paths.count > 0);
    for (int i = 0; i < paths.count; i++) {
        char *next = cut(format(cx, "%s", (const char *)read_file(cx, paths.items[i]).data), "\n== ");
        assert_non_null(next);
        for (char *text = next; text; text = next) {
            next = cut(text, "\n== ");
            failures += !case_passes(cx, text);
        }
    }
    assert_int_equal(failures, 0);
}

/* Random graphs. Each step draws its numbers in statements of their own, whose order C defines. */

static Value *random_constant(Random *random, Shape shape) {
    return constant(random->graph, random_tensor(random, plain_type(F32, shape)));
}

/* An earlier value that can take the shape, or else a constant. */
static Value *partner(Random *random, Shape shape) {
    int start = below(random, random->made.count);
    for (int i = 0; i < random->made.count; i++) {
        Value *value = random->made.items[(start + i) % random->made.count];
        bool fits = rank_of(value) == shape.rank;
        for (int axis = 0; fits && axis < shape.rank; axis++)
            fits = size_of(value, axis) == shape.dims[axis] || size_of(value, axis) == 1;
        if (fits) return value;
    }
    return random_constant(random, shape);
}

static Value *step_transpose(Random *random, Value *x, int axis) {
    return move_axis(random->graph, x, axis, below(random, rank_of(x)));
}

static Value *step_reshape(Random *random, Value *x, int axis) {
    Context *cx = random->graph->cx;
    Shape shape = shape_of(x);
    if (axis > 0 && shape.rank > 2 && (shape.rank > 4 || below(random, 2)))
        return reshape(
            random->graph, x,
            shape_remove(shape_with(shape, axis - 1, shape.dims[axis - 1] * shape.dims[axis]), axis));
    int64_t part = shape.dims[axis] % 2 ? 1 : 2;
    if (shape.rank > 4) return x;
    return reshape(
        random->graph, x,
        shape_insert(cx, shape_with(shape, axis, shape.dims[axis] / part), axis + below(random, 2), part));
}

static Value *step_slice(Random *random, Value *x, int axis) {
    int start = below(random, size_of(x, axis)), step = 1 + (below(random, 4) == 0);
    int count = 1 + below(random, (size_of(x, axis) - start + step - 1) / step);
    return below(random, 6) ? slice(random->graph, x, (Slice){axis, start, count, step})
                            : flip(random->graph, x, axis);
}

static Value *step_concat(Random *random, Value *x, int axis) {
    Value *parts[] = {x, broadcast(random->graph, partner(random, shape_of(x)), shape_of(x))};
    if (below(random, 2)) parts[0] = step_slice(random, x, axis);
    if (below(random, 2)) parts[1] = step_slice(random, parts[1], axis);
    if (size_of(parts[0], axis) + size_of(parts[1], axis) > 8) return x;
    return concat(random->graph, parts, 2, axis);
}

static Value *step_pad(Random *random, Value *x, int axis) {
    int before = below(random, 2), after = below(random, 2);
    return pad_axis(random->graph, x, axis, before, after, below(random, 3) ? PAD_ZEROS : PAD_REPLICATE);
}

static Value *step_take(Random *random, Value *x, int axis) {
    int64_t indices[5];
    for (int i = 0; i < COUNT_OF(indices); i++) indices[i] = below(random, size_of(x, axis));
    return take(random->graph, x, integer_list(random->graph, indices, 1 + below(random, COUNT_OF(indices))),
                axis);
}

static Value *step_reduce(Random *random, Value *x, int axis) {
    return reduce(random->graph, below(random, 2) ? &op_mean : &op_reduce_max, x, 1 << axis);
}

static Value *step_binary(Random *random, Value *x, int axis) {
    static const Operator *const ops[] = {&op_add, &op_add, &op_mul, &op_mul, &op_sub, &op_maximum};
    Shape shape = shape_of(x);
    int kind = below(random, 5);
    for (int i = 0; i < shape.rank; i++)
        if (kind == 0 || (kind == 1 && i != axis) || (kind == 2 && i != 1)) shape.dims[i] = 1;
    Value *other = kind < 3 ? random_constant(random, shape) : partner(random, shape);
    const Operator *op = ops[below(random, COUNT_OF(ops))];
    return below(random, 3) ? binary(random->graph, op, x, other) : binary(random->graph, op, other, x);
}

static Value *step_activation(Random *random, Value *x, int axis) {
    Graph *graph = random->graph;
    switch (below(random, 6)) {
    case 0: return multiply(graph, x, unary(graph, &op_sigmoid, x));
    case 1: return softmax(graph, &op_softmax, x, axis);
    case 2: return unary(graph, &op_tanh, x);
    case 3: return clamp(graph, x, below(random, 3) - 1, 0.5);
    default: return clamp(graph, x, 0, INFINITY);
    }
}

/* Some filters are all zero. */
static Value *random_weights(Random *random, Shape shape) {
    Value *weights = random_constant(random, shape);
    size_t filter_bytes = type_bytes(weights->type) / (size_t)shape.dims[0];
    for (int64_t i = 0; i < shape.dims[0]; i++)
        if (below(random, 4) == 0) memset((char *)weights->data + (size_t)i * filter_bytes, 0, filter_bytes);
    return weights;
}

static Value *step_dense(Random *random, Value *x, int axis) {
    Value *weights = random_weights(random, SHAPE(1 + axis, size_of(x, -1)));
    return dense(random->graph, x, weights,
                 below(random, 2) ? random_constant(random, SHAPE(1 + axis)) : NULL);
}

static Value *step_product(Random *random, Value *x, int axis) {
    Value *other = swap_axes(random->graph, x, rank_of(x) - 2, rank_of(x) - 1);
    Value *scores = step_binary(random, matmul(random->graph, x, other), axis);
    return matmul(random->graph, softmax(random->graph, &op_softmax, scores, rank_of(x) - 1), x);
}

/* A convolution or pooling on channels-first data, as an importer builds it. */
static Value *step_window(Random *random, Value *x, int axis) {
    Graph *graph = random->graph;
    int last = rank_of(x) - 1, kind = below(random, 6);
    if (last < 2 || last > 3) return step_reshape(random, x, axis);
    Pool pool = {.size.rank = last - 1, .window = plain_window(last - 1)};
    for (int i = 0; i < last - 1; i++) {
        pool.size.dims[i] = 1 + below(random, size_of(x, 2 + i) > 1 ? 2 : 1);
        pool.window.before.dims[i] = pool.window.after.dims[i] = below(random, pool.size.dims[i]);
        pool.window.stride.dims[i] = 1 + (below(random, 5) == 0);
    }
    x = move_axis(graph, x, 1, last);
    if (kind < 2) return move_axis(graph, (kind ? max_pool : average_pool)(graph, x, pool), last, 1);
    int64_t groups = kind == 2 ? size_of(x, -1) : 1,
            filters = kind < 4 ? size_of(x, -1) : 1 + below(random, 4);
    Shape shape =
        shape_append(graph->cx, shape_insert(graph->cx, pool.size, 0, filters), size_of(x, -1) / groups);
    Value *weights = random_weights(random, shape),
          *bias = below(random, 2) ? random_constant(random, SHAPE(filters)) : NULL;
    return move_axis(graph, conv(graph, x, weights, bias, pool.window, groups), last, 1);
}

static Graph *random_graph(Context *cx, int seed) {
    static Value *(*const steps[])(Random *, Value *, int) = {
        step_transpose, step_reshape, step_slice,  step_concat, step_pad,        step_take,
        step_reduce,    step_binary,  step_binary, step_binary, step_activation, step_activation,
        step_dense,     step_product, step_window, step_window, step_window,     step_window};
    Graph *graph = new_graph(cx);
    Random random = {graph, (uint64_t)seed << 32, {0}};
    Shape shape = {.rank = 3 + below(&random, 2)};
    for (int axis = 0; axis < shape.rank; axis++) shape.dims[axis] = 1 + below(&random, axis ? 4 : 2);
    int state = add_state(graph, "h", random_tensor(&random, plain_type(F32, shape)));
    push(cx, &random.made, graph->states.items[state].current);
    push(cx, &random.made, add_input(graph, "x", plain_type(F32, shape)));
    for (int left = 2 + below(&random, 20); left > 0; left--) {
        Value *x =
            random.made.items[below(&random, 8) ? random.made.count - 1 : below(&random, random.made.count)];
        int axis = below(&random, rank_of(x)), step = below(&random, COUNT_OF(steps));
        Value *result = steps[step](&random, x, axis);
        push(cx, &random.made, result);
    }
    add_output(graph, "y", random.made.items[random.made.count - 1]);
    if (below(&random, 3) == 0) add_output(graph, "z", random.made.items[below(&random, random.made.count)]);
    set_next_state(graph, state, broadcast(graph, partner(&random, shape), shape));
    graph_sweep(graph);
    return graph;
}

static void random_graphs_keep_their_results(Context *cx) {
    for (int seed = 0; seed < RANDOM_GRAPHS; seed++) {
        Graph *original = random_graph(cx, seed), *graph = optimised(random_graph(cx, seed), seed % 10 == 0);
        bool is_right = compute_alike(graph, original);
        if (!is_right)
            (void)fprintf(stderr, "seed %d:\n%s\nbecame\n%s", seed, printed(original), printed(graph));
        assert_true(is_right);
    }
}

/* The pipeline */

static void transposes_cancel_across_a_long_chain(Context *cx) {
    Graph *graph = new_graph(cx);
    Value *x = swap_axes(graph, add_input(graph, "x", plain_type(F32, SHAPE(2, 3))), 0, 1);
    for (int i = 0; i < LONG_CHAIN; i++) x = unary(graph, &op_tanh, x);
    add_output(graph, "y", swap_axes(graph, x, 0, 1));
    assert_int_equal(optimised(graph, false)->nodes.count, LONG_CHAIN);
}

static void every_pass_can_be_dumped(Context *cx) {
    Strings names = pass_names(cx, false);
    for (int i = 0; i < names.count; i++) {
        Graph *graph = parse_graph(cx, "input x: f32[2]\noutput y = x", "dump", find_operator);
        Text dump = {.cx = cx};
        PassOptions options = {.dump_after = names.items[i], .dump = &dump};
        optimise_graph(graph, &options);
        finish_graph(graph, &options);
        assert_string_equal(text_string(&dump), "input x: f32[2]\noutput y = x\n");
    }
}

static void fold_many_steps_of_weights(void *cx) {
    Graph *graph = new_graph(cx);
    Value *weights = constant(graph, new_tensor(cx, plain_type(F32, SHAPE(512, 512))));
    for (int i = 0; i < 8; i++) weights = with_number(graph, &op_add, swap_axes(graph, weights, 0, 1), 1);
    add_output(graph, "y",
               dense(graph, add_input(graph, "x", plain_type(F32, SHAPE(1, 512))), weights, NULL));
    optimised(graph, false);
}

static void folding_frees_what_it_has_used(Context *cx) {
    (void)cx;
    Context *small = context_create((size_t)3 << 20, NULL); /* three times the weights */
    bool fitted = attempt(small, fold_many_steps_of_weights, small);
    context_destroy(small);
    assert_true(fitted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(cases_give_their_forms),
        TEST(random_graphs_keep_their_results),
        TEST(transposes_cancel_across_a_long_chain),
        TEST(every_pass_can_be_dumped),
        TEST(folding_frees_what_it_has_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
