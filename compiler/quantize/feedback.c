#include "quantize/feedback.h"

#include "base/arithmetic.h"
#include "ops/dot_products.h"
#include "ops/int8_weights.h"
#include "ops/linear_layer.h"

#include <math.h>
#include <string.h>

/* Correlations are estimated from this many patches, within blocks of this many weights. */
enum { MAX_PATCHES = 2048, MAX_BLOCK = 512 };

/* An even selection of the patches that one layer saw. */
typedef struct Collection {
    const Node *node;
    LinearLayer layer;
    Tensor patches; /* [patch, group, depth] */
    int64_t seen, kept, total;
    struct Collection *next; /* that reads the same value */
} Collection;

static void read_patch(const LinearLayer *layer, const float *x, int64_t pixel, float *patch) {
    for (int64_t group = 0; group < layer->matrix.groups; group++) {
        for (int64_t tap = 0; tap < window_taps(&layer->geometry); tap++, patch += layer->channels) {
            int64_t source = window_source(&layer->geometry, pixel, tap);
            if (source >= 0)
                memcpy(patch, x + (source * layer->matrix.groups + group) * layer->channels,
                       (size_t)layer->channels * sizeof *x);
        }
    }
}

/* The next patch to keep. The jitter stops the selection from following one column of an image. */
static int64_t next_wanted(const Collection *collection) {
    int64_t capacity = collection->patches.type.shape.dims[0], kept = collection->kept;
    return kept * collection->total / capacity + kept * 40503 % (collection->total / capacity);
}

static void collect(void *by_input, const Value *value, const Tensor *tensor) {
    for (Collection *collection = ((Collection **)by_input)[value->id]; collection;
         collection = collection->next) {
        Shape shape = collection->patches.type.shape;
        int64_t pixels = output_pixels(&collection->layer.geometry);
        for (; collection->kept < shape.dims[0] && next_wanted(collection) < collection->seen + pixels;
             collection->kept++)
            read_patch(&collection->layer, tensor->data, next_wanted(collection) - collection->seen,
                       (float *)collection->patches.data + collection->kept * shape.dims[1] * shape.dims[2]);
        collection->seen += pixels;
    }
}

/* Few patches show correlations that are not there, so the diagonal is strengthened accordingly. */
static void damp(double *products, int64_t size, int64_t patches) {
    double share = 0.01 + 0.1 * (double)size / (double)patches, mean = 0;
    for (int64_t i = 0; i < size; i++) mean += products[i * size + i] / (double)size;
    for (int64_t i = 0; i < size; i++)
        products[i * size + i] += share * (products[i * size + i] + 0.1 * mean) + 1e-30;
}

/* Factors the inputs' products as U D U', with U unit upper triangular. Row k of U is then the best way for
 * the later weights to make up for an error in weight k. It replaces the upper triangle. */
static void factor(double *products, int64_t size) {
    for (int64_t last = size - 1; last > 0; last--) {
        double *pivot_row = products + last * size;
        for (int64_t row = 0; row < last; row++) {
            double ratio = products[row * size + last] = pivot_row[row] / pivot_row[last];
            for (int64_t column = 0; column <= row; column++)
                products[row * size + column] -= ratio * pivot_row[column];
        }
    }
}

/* Two at a time, which compilers turn into vector instructions. */
static void add_multiple(double *restrict sums, const double *restrict terms, double factor, int64_t count) {
    int64_t i = 0;
    for (; i + 2 <= count; i += 2) sums[i] += factor * terms[i], sums[i + 1] += factor * terms[i + 1];
    if (i < count) sums[i] += factor * terms[i];
}

static void round_block(const double *feedback, int64_t size, double step, float *weights) {
    double corrections[MAX_BLOCK] = {0};
    for (int64_t k = 0; k < size; k++) {
        double rounded = step * fmin(fmax(rint((weights[k] + corrections[k]) / step), -INT8_MAX), INT8_MAX);
        add_multiple(corrections + k + 1, feedback + k * size + k + 1, weights[k] - rounded, size - k - 1);
        weights[k] = (float)rounded;
    }
}

/* False if the patches held numbers that are not finite. */
static bool round_group(const Collection *collection, int64_t group, const float *steps, double *products,
                        float *weights) {
    Matrix matrix = collection->layer.matrix;
    int64_t block = divide_up(matrix.depth, divide_up(matrix.depth, MAX_BLOCK));
    for (int64_t first = 0; first < matrix.depth; first += block) {
        int64_t size = min_of(block, matrix.depth - first);
        FloatRows inputs = {(const float *)collection->patches.data + group * matrix.depth + first, size, 1,
                            matrix.groups * matrix.depth};
        dot_products(inputs, inputs, collection->kept, products);
        damp(products, size, collection->kept);
        if (!isfinite(products[0])) return false;
        factor(products, size);
        for (int64_t channel = group * matrix.columns; channel < (group + 1) * matrix.columns; channel++)
            round_block(products, size, steps[channel], weights + channel * matrix.depth + first);
    }
    return true;
}

static const RoundedWeights *round_layer(Context *cx, const Collection *collection, double *products) {
    Matrix matrix = collection->layer.matrix;
    Tensor real = constant_tensor(cx, collection->node->inputs[LINEAR_WEIGHTS]);
    float *weights = duplicate(cx, real.data, type_bytes(real.type), 1),
          *steps = NEW_ARRAY(cx, float, matrix.groups *matrix.columns);
    for (int64_t channel = 0; channel < matrix.groups * matrix.columns; channel++)
        if (isnan(steps[channel] = weight_step(weights + channel * matrix.depth, matrix.depth))) return NULL;
    for (int64_t group = 0; group < matrix.groups; group++)
        if (!round_group(collection, group, steps, products, weights)) return NULL;
    return duplicate(cx, &(RoundedWeights){weights, steps}, 1, sizeof(RoundedWeights));
}

void round_with_feedback(Graph *graph, Dataset samples, Statistics *statistics) {
    Context *cx = graph->cx;
    Collection **by_input = NEW_ARRAY(cx, Collection *, graph->value_count);
    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        if (!is_linear(node) || linear_form(node) != LINEAR_FLOAT ||
            !node->inputs[LINEAR_WEIGHTS]->is_constant)
            continue;
        Collection **first = &by_input[node->inputs[LINEAR_X]->id],
                   collection = {.node = node, .layer = linear_layer(cx, node), .next = *first};
        Matrix matrix = collection.layer.matrix;
        collection.total = output_pixels(&collection.layer.geometry) * samples.count;
        collection.patches = new_tensor(
            cx, plain_type(F32, SHAPE(min_of(collection.total, MAX_PATCHES), matrix.groups, matrix.depth)));
        *first = duplicate(cx, &collection, 1, sizeof collection);
    }
    run_survey(graph, samples,
               &(Survey){.task = "Rounding weights", .observe = collect, .observer_data = by_input});

    double *products = NEW_ARRAY(cx, double, MAX_BLOCK *MAX_BLOCK);
    for (int id = 0; id < graph->value_count; id++) {
        for (Collection *collection = by_input[id]; collection; collection = collection->next) {
            if (collection->kept)
                statistics[collection->node->outputs[0]->id].rounded_weights =
                    round_layer(cx, collection, products);
            release_tensor(cx, &collection->patches);
        }
    }
}
