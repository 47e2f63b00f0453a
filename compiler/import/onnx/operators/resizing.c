/* Interpolation, on a regular grid or a computed one. Coordinates are computed in float, as ONNX Runtime
 * does, since another rounding would pick other pixels. */
#include "import/onnx/operators/operators.h"

#include "import/grid_sample.h"
#include "import/indexing.h"
#include "import/resize.h"

#include <math.h>

typedef enum { HALF_PIXEL, SYMMETRIC, PYTORCH, ALIGN_CORNERS, ASYMMETRIC, CENTRES, CROP } Transform;
typedef enum { PREFER_FLOOR, PREFER_CEIL, FLOOR, CEIL, CEIL_IF_SHRINKING } Rounding;
typedef enum { NEAREST, LINEAR, CUBIC } Mode;

typedef struct {
    Mode mode;
    Transform transform;
    Rounding rounding;
    Interpolation interpolation;
    bool antialiases;
    float outside; /* the result where a crop leaves the image */
} Method;

typedef struct {
    int64_t old_size, size;
    float scale;
    float start, end; /* of a crop, from 0 to 1 */
} AxisChange;

static bool is_early_form(const OnnxCall *call) { return call->opset < 11 || call->row->variant; }

static Method read_method(OnnxCall *call) {
    static const char *const transforms[] = {
        "half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners",
        "asymmetric", "tf_half_pixel_for_nn", "tf_crop_and_resize", NULL};
    static const char *const roundings[] = {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil", NULL};
    Method method = {
        .mode = (Mode)onnx_choice(call, "mode", (const char *[]){"nearest", "linear", "cubic", NULL}),
        .transform = ASYMMETRIC,
        .rounding = CEIL_IF_SHRINKING,
    };
    method.interpolation.kernel.form = method.mode == CUBIC ? KERNEL_CUBIC : KERNEL_TRIANGLE;
    if (is_early_form(call)) return method;
    method.transform = (Transform)onnx_choice(call, "coordinate_transformation_mode", transforms);
    method.rounding = (Rounding)onnx_choice(call, "nearest_mode", roundings);
    method.interpolation.kernel.slope = onnx_float(call, "cubic_coeff_a", -0.75F);
    method.interpolation.ignores_outside = onnx_flag(call, "exclude_outside", false);
    method.antialiases = onnx_flag(call, "antialias", false);
    method.outside = onnx_float(call, "extrapolation_value", 0);
    return method;
}

static float old_coordinate(Transform transform, const AxisChange *change, int64_t position) {
    float x = (float)position, old_size = (float)change->old_size, size = (float)change->size;
    float centre = (x + 0.5F) / change->scale;
    switch (transform) {
    case HALF_PIXEL: return centre - 0.5F;
    case SYMMETRIC: return (old_size - size / change->scale) / 2 + centre - 0.5F;
    case PYTORCH: return size > 1 ? centre - 0.5F : 0;
    case ALIGN_CORNERS: return size > 1 ? x * (old_size - 1) / (size - 1) : 0;
    case ASYMMETRIC: return x / change->scale;
    case CENTRES: return centre;
    case CROP: break;
    }
    if (size == 1) return (change->start + change->end) / 2 * (old_size - 1);
    return change->start * (old_size - 1) + x * (change->end - change->start) * (old_size - 1) / (size - 1);
}

static double nearest_pixel(Rounding rounding, double x, float scale) {
    const double slack = 1e-6; /* a tie that the float coordinate just misses is still one */
    if (rounding == PREFER_FLOOR) return ceil(x - 0.5 - slack);
    if (rounding == PREFER_CEIL) return floor(x + 0.5 + slack);
    return rounding == CEIL || (rounding == CEIL_IF_SHRINKING && scale < 1) ? ceil(x) : floor(x);
}

static Value *sample_axis(OnnxCall *call, Value *x, int axis, Method method, const AxisChange *change,
                          const double *centres) {
    Graph *graph = call->graph;
    if (method.mode != NEAREST) {
        if (!is_float(dtype_of(x))) onnx_refuse(call, "interpolating between integers");
        method.interpolation.stretch = method.antialiases ? fmax(1.0 / change->scale, 1) : 1;
        return interpolate_axis(graph, x, axis, centres, change->size, method.interpolation);
    }
    Tensor sources = new_tensor(call->cx, plain_type(I64, SHAPE(change->size)));
    for (int64_t i = 0; i < change->size; i++)
        set_integer(&sources, i,
                    clamp_to((int64_t)nearest_pixel(method.rounding, centres[i], change->scale), 0,
                             change->old_size - 1));
    return take(graph, x, constant(graph, sources), axis);
}

static Value *resize_one_axis(OnnxCall *call, Value *x, int axis, Method method, const AxisChange *change) {
    Graph *graph = call->graph;
    if (change->size == change->old_size && change->scale == 1 && change->start == 0 && change->end == 1)
        return x;
    onnx_expect(call, change->old_size > 0 && change->size > 0);
    check_shape(call->cx, shape_with(shape_of(x), axis, change->size));
    double *centres = NEW_ARRAY(call->cx, double, change->size);
    Tensor is_inside =
        new_tensor(call->cx, plain_type(BOOL, shape_of(iota_along(graph, change->size, axis, rank_of(x)))));
    for (int64_t i = 0; i < change->size; i++) {
        centres[i] = old_coordinate(method.transform, change, i);
        onnx_expect(call, fabs(centres[i]) <= MAX_ELEMENTS);
        set_integer(&is_inside, i, centres[i] >= 0 && centres[i] <= (double)(change->old_size - 1));
    }
    Value *y = sample_axis(call, x, axis, method, change, centres);
    return method.transform == CROP ? keep_or(graph, constant(graph, is_inside), y, method.outside) : y;
}

/* Empty if left out. */
static OnnxFloats known_floats(OnnxCall *call, int index) {
    OnnxFloats list = {0};
    if (!onnx_has_input(call, index)) return list;
    Tensor tensor = onnx_known(call, onnx_input(call, index));
    for (int64_t i = 0; i < tensor_count(&tensor); i++) push(call->cx, &list, (float)get_real(&tensor, i));
    return list;
}

static void set_scale(const OnnxCall *call, AxisChange *change, float scale, float rounding) {
    float size = scale * (float)change->old_size + rounding;
    onnx_expect(call, scale > 0 && size < (float)MAX_ELEMENTS);
    change->scale = scale;
    change->size = scale == 1 ? change->old_size : (int64_t)size;
}

static void follow_sizes(OnnxCall *call, OnnxIntegers sizes, AxisChange *changes, Shape axes) {
    enum { STRETCH, NOT_LARGER };
    int policy = onnx_choice(call, "keep_aspect_ratio_policy",
                             (const char *[]){"stretch", "not_larger", "not_smaller", NULL});
    float common = NAN;
    for (int i = 0; i < axes.rank; i++) {
        AxisChange *change = &changes[axes.dims[i]];
        onnx_expect(call, change->old_size > 0);
        change->size = sizes.items[i];
        change->scale = (float)change->size / (float)change->old_size;
        common = (policy == NOT_LARGER ? fminf : fmaxf)(common, change->scale);
    }
    for (int i = 0; i < axes.rank && policy != STRETCH; i++)
        set_scale(call, &changes[axes.dims[i]], common, 0.5F);
}

static void read_changes(OnnxCall *call, const Value *x, bool crops, AxisChange changes[MAX_RANK]) {
    for (int axis = 0; axis < rank_of(x); axis++)
        changes[axis] = (AxisChange){size_of(x, axis), size_of(x, axis), 1, 0, 1};
    Shape axes = onnx_axes_or_all(call, onnx_ints(call, "axes"), rank_of(x));
    OnnxFloats scales = onnx_has(call, "scales") ? onnx_floats(call, "scales")
                                                 : known_floats(call, is_early_form(call) ? 1 : 2);
    OnnxIntegers sizes = onnx_known_integers(call, 3);
    onnx_expect(call, scales.count + sizes.count == axes.rank && (scales.count == 0 || sizes.count == 0));
    for (int i = 0; i < scales.count; i++) set_scale(call, &changes[axes.dims[i]], scales.items[i], 0);
    onnx_skip(call, "keep_aspect_ratio_policy"); /* only with sizes */
    if (sizes.count) follow_sizes(call, sizes, changes, axes);
    if (!onnx_has_input(call, 1) || !crops) return;
    if (scales.count) onnx_refuse(call, "a crop with scales in place of sizes");
    OnnxFloats region = known_floats(call, 1);
    onnx_expect(call, region.count == 2 * axes.rank);
    for (int i = 0; i < axes.rank; i++) {
        changes[axes.dims[i]].start = region.items[i];
        changes[axes.dims[i]].end = region.items[axes.rank + i];
    }
}

/* The variant is Upsample. An image is resized with its channels last, as the layers around it have them. */
static Value *import_resize(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0);
    Method method = read_method(call);
    AxisChange changes[MAX_RANK] = {0};
    read_changes(call, x, method.transform == CROP, changes);
    Shape order = identity_order(rank_of(x));
    if (order.rank > 2 && changes[1].scale == 1) order = shape_append(call->cx, shape_remove(order, 1), 1);
    x = transpose(graph, x, order);
    for (int axis = order.rank - 1; axis >= 0; axis--)
        x = resize_one_axis(call, x, axis, method, &changes[order.dims[axis]]);
    return transpose(graph, x, inverse_order(order));
}

static Value *import_grid_sample(OnnxCall *call) {
    static const char *const modes[] = {"linear", "nearest", "cubic", NULL};
    static const char *const early_modes[] = {"bilinear", "nearest", "bicubic", NULL};
    static const char *const paddings[] = {"zeros", "border", "reflection", NULL};
    GridSample sampling = {
        .method = (SampleMethod)onnx_choice(call, "mode", call->opset < 20 ? early_modes : modes)};
    sampling.outside = (Outside)onnx_choice(call, "padding_mode", paddings);
    sampling.align_corners = onnx_flag(call, "align_corners", false);
    Value *image = onnx_input(call, 0);
    if (!is_float(dtype_of(image))) fail(call->cx, "Tine samples only floats; cast the image to float first");
    return grid_sample(call->graph, image, onnx_input(call, 1), sampling);
}

static Value *import_affine_grid(OnnxCall *call) {
    Shape image = onnx_known_shape(call, 1);
    onnx_expect(call, image.rank == 4 || image.rank == 5);
    return affine_grid(call->graph, onnx_input(call, 0), shape_remove(shape_remove(image, 0), 0),
                       onnx_flag(call, "align_corners", false));
}

const OnnxOperator onnx_resizing[] = {
    ONNX("Resize", import_resize),
    ONNX("Upsample", import_resize, .variant = true),
    ONNX("GridSample", import_grid_sample),
    ONNX("AffineGrid", import_affine_grid),
    {0},
};
