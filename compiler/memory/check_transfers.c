/* Runs the runtime's tiler on a port that moves nothing, and follows what the stage holds. What a kernel
 * needs comes from the step's views and rows, not from its routes. */
#include "base/arithmetic.h"
#include "memory/tiles.h"
#include "program/rows.h"
#include "program/spaces.h"

#include <assert.h>

/* Rows of bytes, at addresses that are made up. */
typedef struct {
    int64_t start, bytes, rows, stride;
} Region;

typedef struct {
    Region tile, home;
    bool is_store, overlaps_compute;
} Transfer;

/* Bytes of an operand in one slice, as its kernel sees them: byte 0 is at `base`. */
typedef struct {
    View view;
    int64_t slice_bytes, slice; /* 0 unless it is sliced */
    int64_t base;
    ByteRange range;
} Access;

typedef struct {
    const Program *program;
    int64_t *spaces;
    Region stage;
    Transfer flying[TINE_DMA_CHANNELS]; /* without rows if idle */
    Vector(Transfer) loaded;            /* and not overwritten since */
    Access unsaved;                     /* what a kernel has written; an empty range once its store starts */
    int64_t stored_bytes;
    Traffic traffic;
} Replay;

static int64_t end_of(Region region) {
    return region.start + (region.rows - 1) * region.stride + region.bytes;
}

static bool contains(Region outer, Region inner) {
    return outer.start <= inner.start && end_of(inner) <= end_of(outer);
}

static bool overlap(Region a, Region b) {
    if (!a.bytes || !b.bytes || end_of(a) <= b.start || end_of(b) <= a.start) return false;
    while (a.rows && b.rows) {
        if (a.start < b.start + b.bytes && b.start < a.start + a.bytes) return true;
        Region *lower = a.start < b.start ? &a : &b;
        lower->start += lower->stride;
        lower->rows--;
    }
    return false;
}

static Region region_of(Access access) {
    return (Region){access.base + access.range.begin, access.range.end - access.range.begin, 1, 0};
}

static int64_t address_of(const Replay *replay, const Buffer *buffer) {
    return replay->spaces[space_of(replay->program, buffer)] + (int64_t)offset_in_space(buffer);
}

/* Where the byte belongs that the kernel has at this address. */
static int64_t home_of(const Replay *replay, const Access *access, int64_t address) {
    View view = access->view;
    int64_t byte = address - access->base, size = dtype_size(view.type.dtype), run = access->slice_bytes;
    if (run)
        byte = (view.offset + byte / run * row_stride(view, view.type.shape.rank - 1)) * size +
               access->slice * run + byte % run;
    return address_of(replay, view.buffer) + byte;
}

static bool carries(const Replay *replay, const Transfer *transfer, const Access *access) {
    Region tile = transfer->tile, home = transfer->home;
    if (!contains(tile, region_of(*access)) || tile.start < access->base) return false;
    const int64_t rows[] = {0, tile.rows > 1, tile.rows - 1}, bytes[] = {0, tile.bytes - 1};
    for (int i = 0; i < COUNT_OF(rows); i++)
        for (int j = 0; j < COUNT_OF(bytes); j++)
            if (home_of(replay, access, tile.start + rows[i] * tile.stride + bytes[j]) !=
                home.start + rows[i] * home.stride + bytes[j])
                return false;
    return true;
}

static void overwrite(Replay *replay, Region region) {
    assert(contains(replay->stage, region) && !overlap(region, region_of(replay->unsaved)));
    for (int i = 0; i < TINE_DMA_CHANNELS; i++) assert(!overlap(region, replay->flying[i].tile));
    for (int i = replay->loaded.count - 1; i >= 0; i--)
        if (overlap(region, replay->loaded.items[i].tile))
            replay->loaded.items[i] = replay->loaded.items[--replay->loaded.count];
}

static void start(void *context, int channel, const tine_transfer *request) {
    Replay *replay = context;
    int64_t bytes = (int64_t)request->bytes, rows = (int64_t)request->rows;
    Region to = {(int64_t)(uintptr_t)request->to, bytes, rows, (int64_t)request->to_stride};
    Region from = {(int64_t)(uintptr_t)request->from, bytes, rows, (int64_t)request->from_stride};
    assert(channel < TINE_DMA_CHANNELS && !replay->flying[channel].tile.rows);
    assert(bytes > 0 && rows > 0 && to.stride >= bytes && from.stride >= bytes);
    bool is_store = contains(replay->stage, from);
    Transfer transfer = {is_store ? from : to, is_store ? to : from, is_store, false};
    for (const Transfer *other = replay->flying; other < replay->flying + TINE_DMA_CHANNELS; other++)
        assert((!is_store && !other->is_store) || !overlap(transfer.home, other->home));
    if (is_store) {
        assert(carries(replay, &transfer, &replay->unsaved) && contains(region_of(replay->unsaved), from));
        replay->unsaved = (Access){0};
        replay->stored_bytes += bytes * rows;
    } else {
        overwrite(replay, to);
    }
    replay->flying[channel] = transfer;
}

static void wait(void *context, int channel) {
    Replay *replay = context;
    Transfer transfer = replay->flying[channel];
    assert(transfer.tile.rows);
    if (!transfer.is_store) push(replay->program->cx, &replay->loaded, transfer);
    replay->flying[channel] = (Transfer){0};
    replay->traffic.transfers++;
    replay->traffic.bytes += transfer.tile.bytes * transfer.tile.rows;
    if (transfer.overlaps_compute)
        replay->traffic.overlapped_bytes += transfer.tile.bytes * transfer.tile.rows;
}

static Access access_of(const Step *step, int route, const tine_tiler *tiler) {
    int operand = step->tiling->operands[route];
    View view = step->operands.items[operand];
    int64_t first, last, size = dtype_size(view.type.dtype);
    view_extent(view, &first, &last);
    Access access = {view, .base = (int64_t)(intptr_t)tiler->at[route],
                     .range = {first * size, (last + 1) * size}};
    if (step->slices && step->is_sliced[operand]) {
        access.slice = tiler->tile.slice;
        access.slice_bytes = view.type.shape.dims[view.type.shape.rank - 1] / step->slices * size;
        access.range = (ByteRange){0, (int64_t)type_bytes(view.type) / step->slices};
    } else {
        access.base -= view.offset * size;
    }
    if (can_run_in_bands(step) && step->row_uses[operand].count)
        access.range = touched_bytes(step, operand, tiler->begin, tiler->end);
    return access;
}

static bool is_loaded(const Replay *replay, const Access *access) {
    for (int i = 0; i < replay->loaded.count; i++)
        if (carries(replay, &replay->loaded.items[i], access)) return true;
    return access->range.begin == access->range.end;
}

/* Writes come first, so that a read fails if the same call overwrites it. */
static void run_kernel(Replay *replay, const Step *step, const tine_tiler *tiler) {
    const Tiling *tiling = step->tiling;
    int written = route_of(step, written_operand(step));
    if (written >= 0) {
        Access result = access_of(step, written, tiler), earlier = replay->unsaved;
        bool accumulates = earlier.base == result.base && earlier.slice == result.slice &&
                           earlier.range.begin == result.range.begin;
        assert(accumulates || earlier.range.begin == earlier.range.end);
        if (!accumulates) overwrite(replay, region_of(result));
        replay->unsaved = result;
    }
    for (int i = 0; i < tiling->plan.route_count; i++)
        if (tiling->routes[i].kind == TINE_ROUTE_SCRATCH)
            overwrite(replay, region_of(access_of(step, i, tiler)));
    for (int i = 0; i < tiling->plan.route_count; i++) {
        Access access = access_of(step, i, tiler);
        assert(access.base % replay->program->isa->alignment == 0);
        assert(i == written || tiling->routes[i].kind == TINE_ROUTE_SCRATCH || is_loaded(replay, &access));
    }
}

static void count_overlap(Replay *replay) {
    for (int i = 0; i < TINE_DMA_CHANNELS; i++) replay->flying[i].overlaps_compute = true;
}

/* Between layers, only constants may be on their way, and only they stay valid. */
static bool is_constant_home(const Replay *replay, Region home) {
    const Program *program = replay->program;
    if (home.start < replay->spaces[WEIGHTS_SPACE + 1]) return true;
    for (int i = 0; i < program->buffers.count; i++) {
        const Buffer *buffer = program->buffers.items[i];
        if (is_resident(buffer) &&
            contains((Region){address_of(replay, buffer), (int64_t)buffer->bytes, 1, 0}, home))
            return true;
    }
    return false;
}

static void run_tiles(Replay *replay, const Step *step, tine_tiler *tiler) {
    int64_t slices = max_of(step->slices, 1), *done = NEW_ARRAY(replay->program->cx, int64_t, slices);
    replay->stored_bytes = replay->loaded.count = 0;
    for (tine_begin_tiles(tiler, &step->tiling->plan); tine_next_tile(tiler); count_overlap(replay)) {
        assert(tiler->tile.slice < slices && tiler->begin == done[tiler->tile.slice]);
        done[tiler->tile.slice] = tiler->end;
        run_kernel(replay, step, tiler);
    }
    for (int64_t slice = 0; slice < slices; slice++) assert(done[slice] == max_of(step->rows, 1));
    assert(tile_count(step) == 1 || touches_only_fastest_pool(replay->program, step));
    int written = written_operand(step);
    assert(route_of(step, written) < 0 ||
           replay->stored_bytes == (int64_t)type_bytes(step->operands.items[written].type));
    for (const Transfer *each = replay->flying; each < replay->flying + TINE_DMA_CHANNELS; each++)
        assert(!each->tile.rows || (!each->is_store && is_constant_home(replay, each->home)));
}

static void require_idle(const Replay *replay) {
    for (int i = 0; i < TINE_DMA_CHANNELS; i++) assert(!replay->flying[i].tile.rows);
}

static void *pointer_to(int64_t address) {
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr): nothing follows it */
}

Traffic check_transfers(const Program *program) {
    Replay replay = {program, .spaces = NEW_ARRAY(program->cx, int64_t, space_count(program))};
    const void **spaces = NEW_ARRAY(program->cx, const void *, space_count(program));
    for (int i = 0; i < space_count(program); i++)
        spaces[i] = pointer_to(replay.spaces[i] = (int64_t)(i + 1) << 32);
    assert(is_in_fastest_pool(program, program->stage));
    replay.stage = (Region){address_of(&replay, program->stage), (int64_t)program->stage->bytes, 1, 0};

    tine_dma port = {.context = &replay, .start = start, .wait = wait};
    tine_tiler tiler = {.port = &port,
                        .spaces = spaces,
                        .stage = pointer_to(replay.stage.start),
                        .alignment = (size_t)program->isa->alignment};
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        assert(step->tiling || !step->slices);
        if (step->kernel && step->kernel->can_fail) require_idle(&replay);
        if (step->tiling)
            run_tiles(&replay, step, &tiler);
        else
            count_overlap(&replay);
    }
    require_idle(&replay);
    return replay.traffic;
}
