/* float32 convolutions for runtime/kernels/winograd_f32.h. */
#include "base/arithmetic.h"
#include "base/text.h"
#include "ir/evaluate.h"
#include "lower/gemm.h"
#include "ops/linear_lower.h"

enum { SIDE = 3, TILE_SIDE = 4, PLANES = TILE_SIDE * TILE_SIDE };

static bool is_plain(WindowAxis axis) {
    return axis.size == SIDE && axis.stride == 1 && axis.dilation == 1 && axis.output >= TILE_SIDE;
}

static int64_t tile_count(const Geometry *geometry) {
    return geometry->batch * divide_up(geometry->y.output, 2) * divide_up(geometry->x.output, 2);
}

/* The weights grow by 16/9, which takes enough tiles to repay; the transforms take enough channels. Tiles
 * cannot be cut into bands of single lines. */
bool suits_winograd(const Job *job) {
    enum { LEAST_TILES = 16, LEAST_CHANNELS = 16, LEAST_COLUMNS = 8 };
    const Lowering *lowering = job->lowering;
    const LinearLayer *layer = &job->layer;
    const Value *weights = job->node->inputs[LINEAR_WEIGHTS];
    return lowering->isa->has_large_caches && lowering->optimise && !lowering->keeps_lines &&
           weights->is_constant && dtype_of(weights) == F32 && layer->matrix.groups == 1 &&
           is_plain(layer->geometry.y) && is_plain(layer->geometry.x) &&
           tile_count(&layer->geometry) >= LEAST_TILES && layer->channels >= LEAST_CHANNELS &&
           layer->matrix.columns >= LEAST_COLUMNS;
}

static void spread(double first, double middle, double last, double *four, int step) {
    four[0] = first;
    four[step] = (first + middle + last) / 2;
    four[2 * step] = (first - middle + last) / 2;
    four[3 * step] = last;
}

/* [planes][columns][channels] */
static Tensor transformed_filters(Context *cx, const float *filters, int64_t columns, int64_t channels) {
    Tensor planes = new_tensor(cx, plain_type(F32, SHAPE(PLANES * columns, channels)));
    for (int64_t pair = 0; pair < columns * channels; pair++) {
        const float *tap = filters + pair / channels * SIDE * SIDE * channels + pair % channels;
        double rows[SIDE][TILE_SIDE], tile[PLANES];
        for (int y = 0; y < SIDE; y++, tap += SIDE * channels)
            spread(tap[0], tap[channels], tap[2 * channels], rows[y], 1);
        for (int x = 0; x < TILE_SIDE; x++) spread(rows[0][x], rows[1][x], rows[2][x], tile + x, TILE_SIDE);
        for (int i = 0; i < PLANES; i++)
            ((float *)planes.data)[i * columns * channels + pair] = (float)tile[i];
    }
    return planes;
}

static View packed_filters(const Job *job) {
    Lowering *lowering = job->lowering;
    Value *weights = job->node->inputs[LINEAR_WEIGHTS];
    const char *key = format(lowering->cx, "%d winograd", weights->id);
    View *view = table_get(&lowering->packed, key);
    if (view) return *view;
    Matrix matrix = {PLANES, job->layer.matrix.columns, job->layer.channels};
    Tensor planes = transformed_filters(lowering->cx, constant_tensor(lowering->cx, weights).data,
                                        matrix.columns, matrix.depth);
    view = NEW(lowering->cx, View);
    *view = stored(lowering, pack_matrix(lowering->cx, planes, matrix, &lowering->isa->f32));
    release_tensor(lowering->cx, &planes);
    table_set(&lowering->packed, key, view);
    return *view;
}

void lower_winograd(const Job *job) {
    static const Kernel kernel = {"winograd_f32", "winograd_f32.h", "vector.h", false};
    enum { LINE = 16, FEW_CHANNELS = 64, SMALL_BLOCK = 24, LARGE_BLOCK = 48 };
    Lowering *lowering = job->lowering;
    int64_t tiles = tile_count(&job->layer.geometry), channels = job->layer.channels,
            columns = job->layer.matrix.columns;
    int64_t block = min_of(tiles, channels <= FEW_CHANNELS ? SMALL_BLOCK : LARGE_BLOCK);
    Gemm gemm = plain_gemm(channels, columns, round_up(channels, LINE), 0, round_up(columns, LINE));
    /* The spare cache line keeps the planes out of each other's sets. */
    int64_t input_plane = block * gemm.a_stride + LINE, product_plane = block * gemm.c_stride + LINE;
    View weights = packed_filters(job), bias = input_rows(lowering, job->node->inputs[LINEAR_BIAS], DENSE);
    Step *step = CALL(lowering, &kernel, tiles, job->x, weights, bias, job->residual, job->output,
                      scratch(lowering, F32, PLANES * (input_plane + product_plane)));
    set_window_field(lowering, step, "window", &job->layer.geometry, job->x, job->output);
    set_gemm_field(lowering, step, "gemm", gemm);
    set_field(lowering, step, "block", block);
    set_field(lowering, step, "input_plane", input_plane);
    set_field(lowering, step, "product_plane", product_plane);
    set_field(lowering, step, "residual_stride", pixel_stride(job->residual));
    set_float_field(lowering, step, "low", job->linear->low);
    set_float_field(lowering, step, "high", job->linear->high);
    step->macs = count_of(job->node->outputs[0]) * job->layer.matrix.depth;
    step->division.row_granule = lowering->isa->f32.tile_rows;
}
