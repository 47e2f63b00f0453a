/* Resizing images, with TFLite's coordinates. */
#include "base/arithmetic.h"
#include "import/tflite/builtins/builtins.h"
#include "import/tflite/integers.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/resample.h"

#include <math.h>

typedef struct {
    int64_t old_size, size;
    bool aligns_corners, centres_pixels;
} Grid;

static Grid grid_along(const Call *call, int axis, int first_flag) {
    Shape image = shape_of(operand_at(call, 0)), sizes = known_list(call, 1);
    expect_builtin(call,
                   image.rank == 4 && shape_count(image) > 0 && sizes.rank == 2 && sizes.dims[axis - 1] > 0,
                   "an image, and a height and a width");
    return (Grid){image.dims[axis], sizes.dims[axis - 1], byte_option(call, first_flag),
                  byte_option(call, first_flag + 1)};
}

static int64_t corner_gap(Grid grid) { return grid.aligns_corners && grid.size > 1; }

/* In old pixels, from the corner. */
static float real_coordinate(Grid grid, int64_t position) {
    float step = (float)(grid.old_size - corner_gap(grid)) / (float)(grid.size - corner_gap(grid));
    return ((float)position + (grid.centres_pixels ? 0.5F : 0)) * step;
}

/* From the first pixel's centre, as TFLite has it for integers: in 1024ths. */
static double fixed_coordinate(Grid grid, int64_t position) {
    enum { ONE = 1024 };
    int64_t steps = grid.size - corner_gap(grid),
            step = (ONE * (grid.old_size - corner_gap(grid)) + steps / 2) / steps;
    int64_t fixed = position * step + (grid.centres_pixels ? step / 2 - ONE / 2 : 0);
    return (double)fixed / ONE;
}

static Value *import_resize_nearest(Call *call) {
    enum { FIRST_FLAG };
    Value *x = operand_at(call, 0);
    for (int axis = 1; axis <= 2; axis++) {
        Grid grid = grid_along(call, axis, FIRST_FLAG);
        Tensor sources = new_tensor(call->cx, plain_type(I64, SHAPE(grid.size)));
        for (int64_t i = 0; i < grid.size; i++) {
            float coordinate = real_coordinate(grid, i);
            set_integer(
                &sources, i,
                min_of((int64_t)(grid.aligns_corners ? roundf(coordinate) : coordinate), grid.old_size - 1));
        }
        x = take(call->graph, x, constant(call->graph, sources), axis);
    }
    return x;
}

static Value *interpolate(Graph *graph, Value *x, int axis, Grid grid, bool is_fixed) {
    Tensor sources = new_tensor(graph->cx, plain_type(I32, SHAPE(grid.size, 2)));
    Tensor weights = new_tensor(graph->cx, plain_type(F32, SHAPE(grid.size, 2)));
    for (int64_t i = 0; i < grid.size; i++) {
        double centre = is_fixed ? fixed_coordinate(grid, i)
                                 : real_coordinate(grid, i) - (grid.centres_pixels ? 0.5F : 0);
        for (int tap = 0; tap < 2; tap++) {
            set_integer(&sources, 2 * i + tap, clamp_to((int64_t)floor(centre) + tap, 0, grid.old_size - 1));
            set_real(&weights, 2 * i + tap, tap ? centre - floor(centre) : 1 - (centre - floor(centre)));
        }
    }
    Value *source_table = constant(graph, sources), *weight_table = constant(graph, weights);
    return resample(graph, x, source_table, weight_table, axis);
}

/* Quantized images are interpolated as their stored numbers. */
static Value *import_resize_bilinear(Call *call) {
    enum { FIRST_FLAG = 2 };
    Graph *graph = call->graph;
    Value *image = operand_at(call, 0), *x = cast(graph, stored_numbers(graph, image), F32);
    bool is_integer = dtype_of(image) != F32;
    for (int axis = 1; axis <= 2; axis++)
        x = interpolate(graph, x, axis, grid_along(call, axis, FIRST_FLAG),
                        is_integer && operand_record(call, 0)->type.dtype != U8);
    return is_integer ? reinterpret(graph, cast(graph, round_away(graph, x), dtype_of(image)),
                                    encoding_of(image->type))
                      : x;
}

const Builtin tflite_resizing[] = {
    {"RESIZE_BILINEAR", .import = import_resize_bilinear},
    {"RESIZE_NEAREST_NEIGHBOR", .import = import_resize_nearest},
    {0},
};
