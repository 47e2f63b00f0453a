/* Interpolation, on a regular grid or a computed one. An upsampling row's variant is its method. */
#include "import/pt2/aten/spatial.h"

#include "import/grid_sample.h"
#include "import/resize.h"

/* The overloads give a list, or one argument per axis. 0 if there is none. */
static double scale_factor(Call *call, int spatial_rank, int axis) {
    int from_last = spatial_rank - 1 - axis;
    const char *name = from_last == 0 ? "scales_w|scales" : from_last == 1 ? "scales_h" : "scales_d";
    return real_item_or(call, "scale_factors", axis, real_or(call, name, 0));
}

/* On a CPU, PyTorch has a second nearest-neighbour kernel, for small images and for channels that lie last.
 * Along an axis that keeps or doubles its size, that one ignores the scale factor. */
static bool ignores_factor(Call *call, int spatial_rank, int axis) {
    enum { SMALL_IMAGE = 128, FEW_CHANNELS = 3 };
    const Layout *input = &variable_argument(call, "self")->layout;
    int64_t old_size = input->shape.dims[axis + 2], size = result_extent(call, spatial_rank, axis);
    if (call->row->variant != RESIZE_NEAREST || spatial_rank == 1 ||
        (size != old_size && size != 2 * old_size))
        return false;
    if (spatial_rank == 2 && result_extent(call, 2, 0) + result_extent(call, 2, 1) <= SMALL_IMAGE)
        return true;
    Strides strides = {.of[1] = 1};
    int64_t stride = input->shape.dims[1];
    for (int i = spatial_rank + 1; i > 1; i--) {
        strides.of[i] = stride;
        stride *= input->shape.dims[i];
    }
    strides.of[0] = stride;
    return input->shape.dims[1] > FEW_CHANNELS && has_strides(input, strides);
}

static Value *import_upsample(Call *call) {
    int rank = self_rank(call) - 2;
    expect(call, rank >= 1 && rank <= 3);
    skip_argument(call, "output_size"); /* the record has it too */
    Value *x = channels_last(call, rank);
    Resize resize = {.method = call->row->variant, .align_corners = flag_or(call, "align_corners", false)};
    if (!is_float(dtype_of(x)) && resize.method > RESIZE_NEAREST_EXACT)
        refuse(call, "interpolating between integers");
    for (int axis = rank - 1; axis >= 0; axis--) {
        resize.size = result_extent(call, rank, axis);
        resize.factor = scale_factor(call, rank, axis);
        if (ignores_factor(call, rank, axis)) resize.factor = 0;
        x = resize_axis(call->graph, x, axis + 1, resize);
    }
    return channels_first(call, x);
}

static Value *import_grid_sampler(Call *call) {
    int64_t method = size_or(call, "interpolation_mode", -1, 0),
            outside = size_or(call, "padding_mode", -1, 0);
    expect(call, method <= SAMPLE_CUBIC && outside <= OUTSIDE_REFLECTED);
    GridSample sampling = {(SampleMethod)method, (Outside)outside, flag_or(call, "align_corners", false)};
    Value *image = self(call);
    return grid_sample(call->graph, image, tensor_argument(call, "grid"), sampling);
}

static Value *import_affine_grid(Call *call) {
    Shape shape = result_shape(call);
    expect(call, shape.rank == 4 || shape.rank == 5);
    skip_argument(call, "size"); /* the record has it too */
    Shape sizes = shape_remove(shape_remove(shape, shape.rank - 1), 0);
    return affine_grid(call->graph, self(call), sizes, flag_or(call, "align_corners", false));
}

const AtenOperator aten_resizing[] = {
    ATEN("upsample_nearest1d", import_upsample, .variant = RESIZE_NEAREST),
    ATEN("upsample_nearest2d", import_upsample, .variant = RESIZE_NEAREST),
    ATEN("upsample_nearest3d", import_upsample, .variant = RESIZE_NEAREST),
    ATEN("_upsample_nearest_exact1d", import_upsample, .variant = RESIZE_NEAREST_EXACT),
    ATEN("_upsample_nearest_exact2d", import_upsample, .variant = RESIZE_NEAREST_EXACT),
    ATEN("_upsample_nearest_exact3d", import_upsample, .variant = RESIZE_NEAREST_EXACT),
    ATEN("upsample_linear1d", import_upsample, .variant = RESIZE_LINEAR),
    ATEN("upsample_bilinear2d", import_upsample, .variant = RESIZE_LINEAR),
    ATEN("upsample_trilinear3d", import_upsample, .variant = RESIZE_LINEAR),
    ATEN("upsample_bicubic2d", import_upsample, .variant = RESIZE_CUBIC),
    ATEN("_upsample_bilinear2d_aa", import_upsample, .variant = RESIZE_LINEAR_ANTIALIASED),
    ATEN("_upsample_bicubic2d_aa", import_upsample, .variant = RESIZE_CUBIC_ANTIALIASED),
    ATEN("grid_sampler", import_grid_sampler),
    ATEN("grid_sampler_2d", import_grid_sampler),
    ATEN("affine_grid_generator", import_affine_grid),
    {0},
};
