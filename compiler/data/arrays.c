#include "data/arrays.h"

#include "base/text.h"
#include "formats/npy.h"

#include <inttypes.h>
#include <math.h>

/* Floats may be rounded, or quantized for a quantized input. Anything else must keep its exact value. */
static Tensor fit_to_port(const Loader *loader, Tensor given, const Port *port) {
    Type type = encoded_type(encoding_of(port->value->type), given.type.shape);
    if (given.type.dtype == type.dtype) return (Tensor){type, given.data};
    Tensor fitted = new_tensor(loader->cx, type);
    bool is_real = is_float(given.type.dtype);
    for (int64_t i = 0; i < tensor_count(&fitted); i++) {
        double number = get_real(&given, i);
        if (is_real && is_quantized(type))
            set_integer(&fitted, i, quantize_number((float)number, encoding_of(type)));
        else if (is_real)
            set_real(&fitted, i, number);
        else
            set_integer(&fitted, i, get_integer(&given, i));
        bool overflows = type.dtype == F16 && isfinite(number) && isinf(get_real(&fitted, i));
        if (!(is_real && !overflows && (is_float(type.dtype) || is_quantized(type))) &&
            get_real(&fitted, i) != number)
            fail(loader->cx, "%s holds %g, which the input %s of type %s cannot; save it in that type",
                 loader->path, number, port->name, dtype_info(type.dtype)->name);
    }
    return fitted;
}

/* The ports' shapes, with the length in time of the first signal among the arrays. */
static Shape *wanted_shapes(const Loader *loader, const Tensor *arrays) {
    Shape *shapes = NEW_ARRAY(loader->cx, Shape, loader->graph->inputs.count);
    int64_t length = 0;
    for (int i = 0; i < loader->graph->inputs.count; i++) {
        shapes[i] = shape_of(loader->graph->inputs.items[i].value);
        int axis = time_axis(loader, i), leading = arrays[i].type.shape.rank - shapes[i].rank;
        if (axis == NO_AXIS || leading < 0) continue;
        if (length == 0) length = arrays[i].type.shape.dims[leading + axis];
        if (length > 0) shapes[i].dims[axis] = length;
    }
    return shapes;
}

/* Whether it lacks only leading axes of size 1. */
static bool is_bare(Shape have, Shape want) {
    while (want.rank > have.rank && want.dims[0] == 1) want = shape_remove(want, 0);
    return same_shape(have, want);
}

static bool has_same_sizes(Shape a, Shape b) {
    for (int axis = 0; axis < a.rank; axis++) {
        int match = 0;
        while (match < b.rank && b.dims[match] != a.dims[axis]) match++;
        if (match == b.rank) return false;
        b = shape_remove(b, match);
    }
    return b.rank == 0;
}

/* How many tensors of the wanted shape an array holds; 0 if it is one and has no axis for that. A batch of
 * several counts as samples for a model whose batch is 1. */
static int64_t samples_in(const Loader *loader, const Tensor *array, const Port *port, Shape want) {
    Shape have = array->type.shape;
    if (is_bare(have, want)) return 0;
    bool is_batch = have.rank == want.rank && have.rank > 1 && same_shape(shape_with(have, 0, 1), want);
    if (have.rank > 0 && have.dims[0] > 0 && (is_batch || same_shape(shape_remove(have, 0), want)))
        return have.dims[0];
    fail(loader->cx,
         "%s has the shape %s for the input %s, which must be %s or have one more leading axis for samples%s",
         loader->path, shape_text(loader->cx, have), port->name, shape_text(loader->cx, want),
         has_same_sizes(have, want) ? "; transpose it to the model's layout" : "");
}

static Tensor part_of(const Tensor *array, Shape shape, int64_t index) {
    Type type = plain_type(array->type.dtype, shape);
    return (Tensor){type, (char *)array->data + (size_t)index * type_bytes(type)};
}

/* An answer that does not fit the model stays whole, for `verify` to complain about. */
static Tensor *expected_outputs(const Loader *loader, const Tensor *answers, int64_t count, int64_t index) {
    const Ports *ports = &loader->graph->outputs;
    Tensor *expected = NEW_ARRAY(loader->cx, Tensor, ports->count);
    for (int i = 0; i < ports->count; i++) {
        const Value *output = ports->items[i].value;
        bool fits = tensor_count(&answers[i]) == count * count_of(output);
        expected[i] = fits ? part_of(&answers[i], shape_of(output), index) : answers[i];
    }
    return expected;
}

void add_arrays(Loader *loader, const Tensor *arrays, const Tensor *answers) {
    const Ports *ports = &loader->graph->inputs;
    const Shape *shapes = wanted_shapes(loader, arrays);
    int64_t count = 0;
    for (int i = 0; i < ports->count; i++) {
        int64_t own = samples_in(loader, &arrays[i], &ports->items[i], shapes[i]);
        if (i > 0 && max_of(own, 1) != max_of(count, 1))
            fail(loader->cx,
                 "%s has %" PRId64 " samples of the input %s but %" PRId64 " of %s; give each as many",
                 loader->path, max_of(own, 1), ports->items[i].name, max_of(count, 1), ports->items[0].name);
        count = max_of(count, own);
    }
    loader->samples.has_sample_axis |= count > 0;
    count = max_of(count, 1);
    for (int64_t index = 0; index < count; index++) {
        Sample sample = {NEW_ARRAY(loader->cx, Tensor, ports->count), .seconds = -1, .path = loader->path};
        for (int i = 0; i < ports->count; i++)
            sample.inputs[i] = fit_to_port(loader, part_of(&arrays[i], shapes[i], index), &ports->items[i]);
        if (answers) sample.expected = expected_outputs(loader, answers, count, index);
        push(loader->cx, &loader->samples.calls, sample);
    }
}

/* An array per port, called KIND_N or, without a kind, by the port's name; NULL unless all are there. */
static Tensor *find_arrays(Context *cx, const NamedTensors *file, const Ports *ports, const char *kind) {
    Tensor *arrays = NEW_ARRAY(cx, Tensor, ports->count);
    for (int i = 0; i < ports->count; i++) {
        const Port *port = &ports->items[i];
        arrays[i] = find_array(file, kind ? format(cx, "%s_%d", kind, port->position) : port->name);
        if (!arrays[i].data) return NULL;
    }
    return arrays;
}

/* As numpy.savez calls those that it gets without names; NULL unless there are that many. */
static Tensor *find_unnamed_arrays(Context *cx, const NamedTensors *file, int count) {
    Tensor *arrays = NEW_ARRAY(cx, Tensor, count);
    for (int i = 0; i < count; i++)
        if (!(arrays[i] = find_array(file, format(cx, "arr_%d", i))).data) return NULL;
    return arrays;
}

static bool is_nameless(const NamedTensors *archive) {
    for (int i = 0; i < archive->count; i++)
        if (*archive->items[i].name) return false;
    return true;
}

/* A tuple has the inputs in order, and a list has one sample after another. */
static void add_in_order(Loader *loader, const NamedTensors *archive) {
    int inputs = loader->graph->inputs.count;
    if (inputs == 0 || archive->count % inputs)
        fail(loader->cx, "%s holds %d tensor(s), and the model has %d input(s); give one for each, in order",
             loader->path, archive->count, inputs);
    Tensor *arrays = NEW_ARRAY(loader->cx, Tensor, inputs);
    for (int i = 0; i < archive->count; i++) {
        arrays[i % inputs] = archive->items[i].tensor;
        if (i % inputs == inputs - 1) add_arrays(loader, arrays, NULL);
    }
}

void add_archive(Loader *loader, const NamedTensors *archive) {
    Context *cx = loader->cx;
    const Ports *ports = &loader->graph->inputs;
    if (archive->count && is_nameless(archive)) {
        add_in_order(loader, archive);
        return;
    }
    const Tensor *arrays = find_arrays(cx, archive, ports, NULL);
    if (!arrays) arrays = find_arrays(cx, archive, ports, "input");
    if (!arrays) arrays = find_unnamed_arrays(cx, archive, ports->count);
    if (!arrays && archive->count == 1 && ports->count == 1)
        arrays = duplicate(cx, &archive->items[0].tensor, 1, sizeof *arrays);
    if (!arrays) {
        Text have = {.cx = cx}, want = {.cx = cx};
        for (int i = 0; i < archive->count; i++) append(&have, "%s%s", i ? ", " : "", archive->items[i].name);
        for (int i = 0; i < ports->count; i++) append(&want, "%s%s", i ? ", " : "", ports->items[i].name);
        fail(cx, "%s has the arrays (%s); name them as the model's inputs (%s), or input_0, input_1, ...",
             loader->path, text_string(&have), text_string(&want));
    }
    add_arrays(loader, arrays, find_arrays(cx, archive, &loader->graph->outputs, "output"));
}
