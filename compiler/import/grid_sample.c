/* One gather for each of the neighbouring pixels. */
#include "import/grid_sample.h"

#include "import/einsum.h"
#include "import/formulas.h"
#include "import/indexing.h"
#include "ops/concat.h"

enum { MAX_GRID_AXES = 3, MAX_TAPS = 4 };

/* One axis of the image. Positions along it count pixels from the edge that the coordinate -1 stands for. */
typedef struct {
    double size, span;
    double margin; /* from that edge to the first pixel's centre */
    Outside outside;
} GridAxis;

/* Counts from the first pixel's centre instead, and is inside the image unless zeros surround it. */
static Value *pixel_coordinates(Graph *graph, Value *x, const GridAxis *axis) {
    if (axis->outside == OUTSIDE_REFLECTED && axis->span > 0) {
        Value *from_far_edge = plus(graph, with_number(graph, &op_remainder, x, 2 * axis->span), -axis->span);
        x = plus(graph, negate(graph, absolute(graph, from_far_edge)), axis->span);
    }
    x = plus(graph, x, -axis->margin);
    return axis->outside == OUTSIDE_ZEROS ? x : clamp(graph, x, 0, axis->size - 1);
}

/* A neighbour along one axis. Outside the image, it has the weight 0 and a harmless index. */
typedef struct {
    Value *index, *weight;
} Tap;

static Tap tap_at(Graph *graph, Value *position, Value *weight, double size) {
    Value *is_inside = binary(graph, &op_equal, position, clamp(graph, position, 0, size - 1));
    Value *index = cast(graph, keep_or(graph, is_inside, position, 0), I64);
    return (Tap){index, keep_or(graph, is_inside, weight, 0)};
}

/* Keys' kernel with the slope -0.75, at a distance below 1 or from 1 to 2. */
static Value *cubic_weight(Graph *graph, Value *distance, bool is_near) {
    static const double far[] = {-0.75, 3.75, -6, 3}, near[] = {1.25, -2.25, 0, 1};
    const double *coefficients = is_near ? near : far;
    Value *sum = scalar(graph, F32, coefficients[0]);
    for (int i = 1; i < COUNT_OF(near); i++)
        sum = plus(graph, multiply(graph, sum, distance), coefficients[i]);
    return sum;
}

/* Here each tap is brought into the image by itself. */
static int find_cubic_taps(Graph *graph, Value *x, const GridAxis *axis, Tap taps[MAX_TAPS]) {
    x = plus(graph, x, -axis->margin);
    Value *below = unary(graph, &op_floor, x), *fraction = subtract(graph, x, below);
    for (int i = 0; i < MAX_TAPS; i++) {
        Value *weight = cubic_weight(graph, absolute(graph, plus(graph, fraction, 1 - i)), i == 1 || i == 2);
        Value *position = pixel_coordinates(graph, plus(graph, below, i - 1 + axis->margin), axis);
        taps[i] = tap_at(graph, position, weight, axis->size);
    }
    return MAX_TAPS;
}

/* Returns their number. */
static int find_taps(Graph *graph, Value *coordinates, double size, GridSample sampling, Tap taps[MAX_TAPS]) {
    GridAxis axis = {size, sampling.align_corners ? size - 1 : size, sampling.align_corners ? 0 : 0.5,
                     sampling.outside};
    Value *x = times(graph, plus(graph, coordinates, 1), axis.span / 2);
    if (sampling.method == SAMPLE_CUBIC) return find_cubic_taps(graph, x, &axis, taps);
    x = pixel_coordinates(graph, x, &axis);
    if (sampling.method == SAMPLE_NEAREST) {
        Value *nearest = unary(graph, &op_round, x);
        taps[0] = tap_at(graph, nearest, scalar(graph, F32, 1), size);
        return 1;
    }
    Value *below = unary(graph, &op_floor, x), *above = plus(graph, below, 1);
    taps[0] = tap_at(graph, below, subtract(graph, above, x), size);
    taps[1] = tap_at(graph, above, subtract(graph, x, below), size);
    return 2;
}

/* The product of one tap per axis, with an index into the flattened image. */
static Tap corner_tap(Graph *graph, const Value *image, Tap taps[][MAX_TAPS], const int64_t *choices) {
    Tap corner = taps[0][choices[0]];
    for (int axis = 1; axis < rank_of(image) - 2; axis++) {
        Tap next = taps[axis][choices[axis]];
        corner.index = add(graph, times(graph, corner.index, (double)size_of(image, axis + 2)), next.index);
        corner.weight = multiply(graph, corner.weight, next.weight);
    }
    return corner;
}

Value *grid_sample(Graph *graph, Value *image, Value *grid, GridSample sampling) {
    int axes = rank_of(image) - 2;
    if (axes < 1 || axes > MAX_GRID_AXES || rank_of(grid) != axes + 2 || size_of(grid, -1) != axes)
        fail(graph->cx, "Tine samples along 1 to %d axes, with a coordinate for each; check the shapes",
             MAX_GRID_AXES);
    Value *pixels = merge_axes(graph, image, 2, axes + 2), *sum = NULL;
    Value *points = insert_axis(graph, merge_axes(graph, grid, 1, axes + 1), 1);
    Tap taps[MAX_GRID_AXES][MAX_TAPS] = {0};
    Shape corners = {.rank = axes};
    for (int axis = 0; axis < axes; axis++)
        corners.dims[axis] = find_taps(graph, select_index(graph, points, 3, axes - 1 - axis),
                                       (double)size_of(image, axis + 2), sampling, taps[axis]);
    int64_t choices[MAX_RANK] = {0};
    do {
        Tap corner = corner_tap(graph, image, taps, choices);
        Value *indices = broadcast(graph, corner.index, shape_with(shape_of(pixels), 2, size_of(points, 2)));
        Value *term = multiply(graph, gather(graph, pixels, indices, 2), corner.weight);
        sum = sum ? add(graph, sum, term) : term;
    } while (next_index(corners, choices));
    return reshape(graph, sum,
                   shape_insert(graph->cx, shape_remove(shape_of(grid), axes + 1), 1, size_of(image, 1)));
}

Value *affine_grid(Graph *graph, Value *matrices, Shape sizes, bool align_corners) {
    int axes = sizes.rank;
    Shape plane = shape_append(graph->cx, sizes, 1);
    Value *coordinates[MAX_RANK];
    coordinates[axes] = filled(graph, F32, plane, 1);
    for (int axis = 0; axis < axes; axis++) {
        double size = (double)sizes.dims[axis], span = align_corners && size > 1 ? size - 1 : size;
        Value *positions = cast(graph, iota_along(graph, sizes.dims[axis], axis, plane.rank), F32);
        Value *centred = times(graph, plus(graph, positions, (1 - size) / 2), 2 / span);
        coordinates[axes - 1 - axis] = broadcast(graph, centred, plane);
    }
    Value *points = concat(graph, coordinates, axes + 1, axes);
    return einsum(graph, "...k,nck->n...c", (Value *[]){points, matrices}, 2);
}
