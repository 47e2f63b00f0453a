/* Each layer's noise is estimated in int8 and in int16. Widenings are then ranked by the noise that they
 * remove for their cost, and real runs find how many of them it takes. */
#include "quantize/search.h"

#include "base/arithmetic.h"
#include "lower/lower.h"
#include "quantize/errors.h"

#include <math.h>
#include <stdlib.h>

/* Other data will differ from the samples that judge, so the search aims this much higher. */
static const double MARGIN_DECIBELS = 3;

/* Of one operation, by format: about what they cost on a DSP. */
static const double COSTS[FORMAT_COUNT] = {[FORMAT_INT8] = 1, [FORMAT_INT16] = 2.5, [FORMAT_F32] = 40};

/* The operations that may go into measuring the layers' effects on the outputs, and the fewest measurements.
 */
static const double MEASURING_BUDGET = 1e11, MIN_GROUPS = 16;

void hold_out(const Graph *graph, Dataset all, Dataset *for_ranges, Dataset *for_judging) {
    if (all.count < 2)
        fail(graph->cx, "auto judges on samples that did not set the ranges; calibrate with at least two, "
                        "and better dozens");
    int judges = (int)divide_up(all.count, 4);
    const Tensor **sorted = NEW_ARRAY(graph->cx, const Tensor *, all.count);
    for (int i = 0, kept = 0, held = all.count - judges; i < all.count; i++) {
        bool is_held = graph->states.count ? i >= all.count - judges : (all.count - 1 - i) % 4 == 0;
        sorted[is_held ? held++ : kept++] = all.inputs[i];
    }
    *for_ranges = (Dataset){sorted, all.count - judges};
    *for_judging = (Dataset){sorted + all.count - judges, judges};
}

typedef struct {
    const Node *node;
    double work;
    double noise[FORMAT_COUNT]; /* relative to the signal */
} Layer;

typedef struct {
    Layer *layer;
    Format to;
    double merit;
    int number;
} Widening;

typedef struct {
    const Recipe *recipe;
    Reference reference;
    Vector(Layer) layers;
    Vector(Widening) widenings;
    double *work; /* by value id */
    double total_work;
} Search;

/* The kernels know their own multiplications, so a lowering is asked. */
static void count_work(Context *scratch, void *argument) {
    enum { PER_ELEMENT = 8 }; /* multiplications that take as long as handling one result */
    Search *search = argument;
    Graph graph = *search->recipe->graph;
    graph.cx = scratch;
    const Program *program = lower_graph(&graph, &isa_portable, (LowerOptions){0});
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        if (step->value)
            search->total_work += search->work[step->value->id] =
                (double)(step->macs + PER_ELEMENT * count_of(step->value));
    }
}

static void find_layers(Search *search) {
    const Graph *graph = search->recipe->graph;
    search->work = NEW_ARRAY(graph->cx, double, graph->value_count);
    with_scratch_context(graph->cx, count_work, search);
    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        bool has_form = node->op->integer_use != INTEGER_NEVER || node->op->elementwise;
        if (!has_form || node->op->is_view || dtype_of(node->outputs[0]) != F32 ||
            choice_of(search->recipe, node)->is_pinned)
            continue;
        push(graph->cx, &search->layers,
             (Layer){.node = node, .work = fmax(search->work[node->outputs[0]->id], 1)});
    }
}

static void set_all(const Search *search, Format format) {
    for (int i = 0; i < search->layers.count; i++)
        *choice_of(search->recipe, search->layers.items[i].node) = (Choice){format, false};
}

static double relative_noise(double decibels) { return pow(10, -fmax(decibels, -20) / 10); }

/* The noise at each layer's own result. A layer that has none, being part of the next one's table or clamp,
 * shares that one's. */
static void find_local_noise(const Search *search, Dataset samples, Format format) {
    const Graph *graph = search->recipe->graph;
    set_all(search, format);
    LayerErrors errors = layer_errors(search->recipe, samples);
    double *noises = NEW_ARRAY(graph->cx, double, graph->value_count), noise = 0;
    for (int i = 0; i < errors.count; i++)
        noises[errors.items[i].node->outputs[0]->id] = relative_noise(decibels(errors.items[i].local));
    for (int i = search->layers.count - 1; i >= 0; i--) {
        Layer *layer = &search->layers.items[i];
        if (noises[layer->node->outputs[0]->id] > 0) noise = noises[layer->node->outputs[0]->id];
        layer->noise[format] = noise;
    }
}

/* Quantizes these layers alone, and shares the noise at the outputs among them by their local noise. */
static void measure_group(const Search *search, const Reference *reference, Layer *group, int count,
                          Format format) {
    set_all(search, FORMAT_F32);
    double local = 0;
    for (int i = 0; i < count; i++) {
        *choice_of(search->recipe, group[i].node) = (Choice){format, true};
        local += group[i].noise[format];
    }
    double noise = relative_noise(output_decibels(search->recipe, reference));
    for (int i = 0; i < count; i++)
        group[i].noise[format] = noise * (local > 0 ? group[i].noise[format] / local : 1.0 / count);
}

/* Layer by layer if the budget allows, else in groups of neighbours. */
static void find_noise(const Search *search) {
    int layers = search->layers.count;
    double runs = fmax(MEASURING_BUDGET / (2 * search->total_work + 1), MIN_GROUPS);
    Reference some = search->reference;
    some.samples.count = (int)fmin(some.samples.count, fmax(runs / layers, 1));
    int size = (int)ceil(layers / runs);
    for (Format format = FORMAT_INT8; format <= FORMAT_INT16; format++) {
        if (size > 1) find_local_noise(search, some.samples, format);
        for (int first = 0; first < layers; first += size)
            measure_group(search, &some, &search->layers.items[first], (int)min_of(size, layers - first),
                          format);
    }
}

static int compare_merits(const void *first, const void *second) {
    const Widening *a = first, *b = second;
    return a->merit != b->merit ? (a->merit > b->merit ? -1 : 1) : a->number - b->number;
}

static double merit(const Layer *layer, Format from, Format to) {
    return fmax(layer->noise[from] - layer->noise[to], 0) / (layer->work * (COSTS[to] - COSTS[from]));
}

/* A step to int16 that gains little by itself still comes before the same layer's step to float. */
static void rank_widenings(Search *search) {
    Context *cx = search->recipe->graph->cx;
    for (int i = 0; i < search->layers.count; i++) {
        Layer *layer = &search->layers.items[i];
        double first = fmax(merit(layer, FORMAT_INT8, FORMAT_INT16), merit(layer, FORMAT_INT8, FORMAT_F32));
        push(cx, &search->widenings, (Widening){layer, FORMAT_INT16, first, 2 * i});
        push(cx, &search->widenings,
             (Widening){layer, FORMAT_F32, fmin(merit(layer, FORMAT_INT16, FORMAT_F32), first), 2 * i + 1});
    }
    qsort(search->widenings.items, (size_t)search->widenings.count, sizeof(Widening), compare_merits);
}

static void widen(const Search *search, int count) {
    set_all(search, FORMAT_INT8);
    for (int i = 0; i < count; i++)
        choice_of(search->recipe, search->widenings.items[i].layer->node)->format =
            search->widenings.items[i].to;
}

/* The fewest widenings that reach the accuracy, by bisection; `reached` is then what they give. */
static int fewest_widenings(const Search *search, int most, double min_decibels, double *reached) {
    int too_few = 0, enough = most;
    while (enough - too_few > 1) {
        int count = (too_few + enough) / 2;
        widen(search, count);
        double accuracy = output_decibels(search->recipe, &search->reference);
        if (accuracy >= min_decibels) *reached = accuracy;
        *(accuracy >= min_decibels ? &enough : &too_few) = count;
    }
    return enough;
}

/* The most widenings that leave a layer which really is computed in integers. */
static int most_widenings(const Search *search) {
    int count = search->widenings.count - 1;
    while (count > 0 && search->widenings.items[count].layer->noise[FORMAT_INT16] == 0) count--;
    return count;
}

double search_formats(const Recipe *recipe, Dataset for_judging, double min_decibels) {
    Search search = {.recipe = recipe, .reference = float_reference(recipe->graph, for_judging)};
    find_layers(&search);
    double aim = min_decibels + MARGIN_DECIBELS, reached = output_decibels(recipe, &search.reference);
    if (reached < aim && search.layers.count > 0) {
        find_noise(&search);
        rank_widenings(&search);
        int most = most_widenings(&search);
        widen(&search, most);
        reached = output_decibels(recipe, &search.reference);
        if (reached >= aim) widen(&search, fewest_widenings(&search, most, aim, &reached));
    }
    if (reached < min_decibels)
        fail(recipe->graph->cx,
             "no mix with integer layers keeps %g dB: with all others in float%s, the held-out samples reach "
             "%.1f dB; "
             "lower --min-sqnr, calibrate on more typical data, or use --precision f32",
             min_decibels, search.layers.count ? "" : " or pinned", reached);
    return reached;
}
