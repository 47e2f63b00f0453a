#include "memory/routes.h"

#include "base/arithmetic.h"
#include "program/rows.h"
#include "program/spaces.h"

/* A tine_route's line, before it is known to fit in 32 bits. `start` is the first one's, in the buffer. */
typedef struct {
    int64_t start, bytes, runs, stride, tile_stride, lines;
    bool is_exact; /* it holds nothing but the operand */
} Line;

/* The lines as the view's dense runs, if those are evenly spaced. */
static bool find_runs(View view, const RowUse *use, Line *line) {
    Shape shape = view.type.shape;
    int64_t size = dtype_size(view.type.dtype), lines = max_of(use->count, 1);
    for (int split = 0; split <= shape.rank; split++) {
        if (!has_rows(view, split)) continue;
        int64_t runs = shape_product(shape, 0, split), bytes = shape_product(shape, split, shape.rank) * size;
        int64_t stride = row_stride(view, split) * size;
        if (runs == 1) runs = lines, stride = bytes /= lines;
        if (stride < bytes || runs % lines || (lines > 1 && use->pitch != runs / lines * stride)) continue;
        *line = (Line){view.offset * size, bytes, runs / lines, stride, stride, use->count, true};
        return true;
    }
    return false;
}

static Line whole_line(View view, const RowUse *use) {
    Line line;
    if (find_runs(view, use, &line)) return line;
    if (use->count && use->length <= use->pitch)
        return (Line){use->start, use->length, 1, use->pitch, use->pitch, use->count, false};
    int64_t first, last, size = dtype_size(view.type.dtype);
    view_extent(view, &first, &last);
    int64_t bytes = (last - first + 1) * size;
    return (Line){first * size, bytes, 1, bytes, bytes, 0, false};
}

/* `width` elements of the last axis, which are dense in the tile. */
static Line sliced_line(View view, const RowUse *use, int64_t width) {
    int last = view.type.shape.rank - 1;
    int64_t size = dtype_size(view.type.dtype), runs = shape_product(view.type.shape, 0, last);
    int64_t bytes = width * size, stride = runs > 1 ? row_stride(view, last) * size : bytes;
    return (Line){view.offset * size, bytes,          runs / max_of(use->count, 1), stride, bytes,
                  use->count,         stride >= bytes};
}

static bool lasts_one_step(const Step *step, int operand) {
    const Buffer *buffer = step->operands.items[operand].buffer;
    return buffer->storage == IN_ARENA && buffer->first_step == buffer->last_step &&
           operand != written_operand(step) && buffer != step->result.buffer;
}

/* How many elements of the operand's last axis a slice has, or 0 if it takes them all. */
static int64_t slice_width(const Step *step, int operand, int64_t width, View *view) {
    int64_t size = view->type.shape.rank ? view->type.shape.dims[view->type.shape.rank - 1] : 1;
    if (step->slices) return step->is_sliced[operand] ? size / step->slices : 0;
    if (!width || operand == 0 || lasts_one_step(step, operand)) return 0;
    if (step->row_uses[operand].count || operand == written_operand(step)) return width;
    int64_t count = shape_count(view->type.shape), channels = size_of(step->channels.of, -1);
    *view = whole_buffer(view->buffer, plain_type(view->type.dtype, SHAPE(count)));
    return divide_up(count * width, round_up(channels, step->channels.granule));
}

static bool add_route(const Program *program, const Step *step, int operand, int64_t width, Tiling *tiling) {
    View view = step->operands.items[operand];
    if (!view.buffer) return true;
    int64_t part = slice_width(step, operand, width, &view);
    if (!part && is_in_fastest_pool(program, view.buffer)) return true;

    RowUse use = can_run_in_bands(step) ? step->row_uses[operand] : (RowUse){0};
    Line line = part ? sliced_line(view, &use, part) : whole_line(view, &use);
    int written = written_operand(step), index = tiling->plan.route_count;
    bool shares_with_result = written >= 0 && view.buffer == step->operands.items[written].buffer;
    int64_t offset = (int64_t)offset_in_space(view.buffer) + line.start;
    if (!line.is_exact && (part || shares_with_result)) return false;
    if (index + 1 == TINE_DMA_CHANNELS || space_of(program, view.buffer) > UINT16_MAX) return false;
    if (offset + (int64_t)view.buffer->bytes + use.before + use.reach + use.stride > INT32_MAX) return false;

    int kind = operand == written                ? TINE_ROUTE_STORE
               : is_constant_buffer(view.buffer) ? TINE_ROUTE_CONSTANT
               : lasts_one_step(step, operand)   ? TINE_ROUTE_SCRATCH
                                                 : TINE_ROUTE_LOAD;
    if (!line.lines) use = (RowUse){0};
    /* The store has a channel to itself, since it is under way when the next layer's constants start. */
    tiling->routes[index] =
        (tine_route){.kind = (uint8_t)kind,
                     .channel = (uint8_t)(kind == TINE_ROUTE_STORE ? 0 : index + 1),
                     .space = (uint16_t)space_of(program, view.buffer),
                     .offset = (int32_t)offset,
                     .slice_step = (int32_t)(part ? line.bytes : 0),
                     .bytes = (int32_t)line.bytes,
                     .runs = (int32_t)line.runs,
                     .stride = (int32_t)line.stride,
                     .tile_stride = (int32_t)line.tile_stride,
                     .lines = (int32_t)line.lines,
                     .step = (int32_t)use.stride,
                     .before = (int32_t)use.before,
                     .reach = (int32_t)use.reach,
                     .phase = (int32_t)(part ? 0 : line.start % program->isa->alignment),
                     .origin = (int32_t)(view.offset * dtype_size(view.type.dtype) - line.start)};
    tiling->operands[tiling->plan.route_count++] = operand;
    return true;
}

static bool may_be_tiled(const Step *step) {
    for (int i = 0; i < step->operands.count; i++)
        if (step->operands.items[i].buffer && shape_count(step->operands.items[i].type.shape) == 0)
            return false;
    return step->role != ROLE_MOVE && !(step->kernel && step->kernel->can_fail);
}

static Tiling one_tile(const Step *step, int64_t slices) {
    int32_t rows = (int32_t)max_of(step->rows, 1);
    return (Tiling){.plan = {.rows = rows, .band = rows, .slices = (int32_t)slices}};
}

bool route_operands(const Program *program, const Step *step, int64_t width, Tiling *tiling) {
    if (!may_be_tiled(step) || !can_run_in_bands(step)) return false;
    *tiling =
        one_tile(step, width ? divide_up(size_of(step->channels.of, -1), width) : max_of(step->slices, 1));
    for (int i = 0; i < step->operands.count; i++)
        if (!add_route(program, step, i, width, tiling)) return false;
    return true;
}

bool route_weights(const Program *program, const Step *step, Tiling *tiling) {
    if (!may_be_tiled(step) || step->macs == 0 || step->slices) return false;
    *tiling = one_tile(step, 1);
    for (int i = 0; i < step->operands.count; i++) {
        const Buffer *buffer = step->operands.items[i].buffer;
        if (buffer && is_constant_buffer(buffer) && !add_route(program, step, i, 0, tiling)) return false;
    }
    return true;
}

static int64_t piece_runs(const tine_route *route, int64_t band) {
    return route->runs * (route->lines ? min_of((band - 1) * route->step + route->reach, route->lines) : 1);
}

int64_t piece_bytes(const tine_route *route, int64_t band) { return piece_runs(route, band) * route->bytes; }

int64_t slot_bytes(const Program *program, const tine_route *route, int64_t band) {
    int alignment = program->isa->alignment;
    bool phase_varies = route->lines > 1 && (int64_t)route->runs * route->tile_stride % alignment != 0;
    int64_t extent = (piece_runs(route, band) - 1) * route->tile_stride + route->bytes;
    return round_up(extent + (phase_varies ? alignment - 1 : route->phase),
                    program->pools.items[0].alignment);
}
