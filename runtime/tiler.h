/* Walks a layer's tiles, and keeps the transfers one tile ahead of the kernel:
 *
 *     for (tine_begin_tiles(&tiler, &tiling); tine_next_tile(&tiler);) kernel(tiler.begin, tiler.at[0], ...);
 *
 * A tile is a band of the output's rows in a slice of its channels. Sizes and offsets here count bytes. The
 * compiler runs this same code to check every transfer. */
#ifndef TINE_TILER_H
#define TINE_TILER_H

#include "dma.h"

#include <stdint.h>

/* A constant may be fetched while the layer before runs. Scratch has a slot, and never moves. */
enum { TINE_ROUTE_SCRATCH, TINE_ROUTE_LOAD, TINE_ROUTE_CONSTANT, TINE_ROUTE_STORE };

/* How an operand passes through the stage, which is the part of the fastest pool that holds tiles. */
typedef struct {
    uint8_t kind, channel;
    uint16_t space;
    int32_t offset, slice_step; /* of its first line in that space, and from slice to slice */

    /* A line is `runs` runs of `bytes`, which are `stride` apart, and `tile_stride` in the stage. */
    int32_t bytes, runs, stride, tile_stride;
    /* Row r takes `reach` of the `lines` from r * step - before on. With no lines, every row takes one. */
    int32_t lines, step, before, reach;

    int32_t slots[2]; /* in the stage; the same twice, unless it is double-buffered */
    int32_t phase;    /* how far the first line is from an aligned address; tiles keep their alignment */
    int32_t origin;   /* of the kernel's pointer, from the first line */
} tine_route;

typedef struct tine_tiling {
    const tine_route *routes;
    const struct tine_tiling *next; /* whose constants the last tile fetches; may be NULL */
    int32_t rows, band, slices;
    uint8_t route_count;
    uint8_t by_slices; /* all bands of one slice in turn, instead of all slices of one band */
} tine_tiling;

typedef struct {
    int32_t row, slice;
} tine_tile_index;

typedef struct {
    const tine_dma *port;
    const void *const *spaces; /* where the operands lie */
    uint8_t *stage;
    size_t alignment;

    /* For the kernel: the tile's rows, and by route, where the operand would begin if it were all there. */
    int32_t begin, end;
    void *at[TINE_DMA_CHANNELS];

    const tine_tiling *tiling;
    tine_tile_index tile; /* its row is negative before the first */
    int is_prefetched;
    uint8_t turns[TINE_DMA_CHANNELS]; /* by route: which slot the tile has */
    struct {
        void *to;
        size_t extent; /* 0 if the channel is idle */
    } flying[TINE_DMA_CHANNELS];
} tine_tiler;

/* Returns whether there is another. */
static inline int tine_advance_tile(const tine_tiling *tiling, tine_tile_index *tile) {
    const int has_band = tiling->rows - tile->row > tiling->band,
              has_slice = tile->slice + 1 < tiling->slices;
    if (has_band && (tiling->by_slices || !has_slice)) {
        tile->row += tiling->band;
        if (!tiling->by_slices) tile->slice = 0;
    } else if (has_slice) {
        tile->slice++;
        if (tiling->by_slices) tile->row = 0;
    }
    return has_band || has_slice;
}

static inline int tine_route_changes(const tine_route *route, tine_tile_index a, tine_tile_index b) {
    return (route->lines && a.row != b.row) || (route->slice_step && a.slice != b.slice);
}

static inline int tine_is_doubled(const tine_route *route) { return route->slots[0] != route->slots[1]; }
static inline int tine_is_fetched(const tine_route *route) {
    return route->kind == TINE_ROUTE_LOAD || route->kind == TINE_ROUTE_CONSTANT;
}

static inline int32_t tine_band_end(const tine_tiling *tiling, int32_t row) {
    return tiling->rows - row > tiling->band ? row + tiling->band : tiling->rows;
}

/* The line that is `beyond` past the first that the row takes, within those that there are. */
static inline size_t tine_line_at(const tine_route *route, int32_t row, int32_t beyond) {
    const int32_t line = row * route->step - route->before + beyond;
    return (size_t)(line < 0 ? 0 : line < route->lines ? line : route->lines);
}

static inline size_t tine_bytes_before(const tine_route *route, size_t line) {
    return line * (size_t)route->runs * (size_t)route->tile_stride;
}

static inline uint8_t *tine_tile_place(const tine_tiler *tiler, const tine_route *route, size_t line,
                                       int turn) {
    const size_t skipped = tine_bytes_before(route, line);
    return tiler->stage + route->slots[turn] + (((size_t)route->phase + skipped) & (tiler->alignment - 1));
}

/* It may lie outside any object, where only integers may go. */
static inline void *tine_kernel_pointer(const tine_tiler *tiler, const tine_route *route, size_t line,
                                        int turn) {
    const uintptr_t place = (uintptr_t)tine_tile_place(tiler, route, line, turn);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (void *)(place + (uintptr_t)route->origin - tine_bytes_before(route, line));
}

static inline void tine_start_route(tine_tiler *tiler, const tine_tiling *tiling, const tine_route *route,
                                    tine_tile_index tile, int turn) {
    const size_t first = tine_line_at(route, tile.row, 0), runs = (size_t)route->runs;
    const size_t stop =
        route->lines ? tine_line_at(route, tine_band_end(tiling, tile.row) - 1, route->reach) : 1;
    if (stop == first) return;
    size_t bytes = (size_t)route->bytes, rows = (stop - first) * runs;
    size_t stride = (size_t)route->stride, tile_stride = (size_t)route->tile_stride;
    uint8_t *const place = tine_tile_place(tiler, route, first, turn);
    uint8_t *const home = (uint8_t *)tiler->spaces[route->space] + route->offset +
                          (size_t)tile.slice * (size_t)route->slice_step + first * runs * stride;
    if (stride == bytes && tile_stride == bytes) stride = tile_stride = bytes *= rows, rows = 1;

    const tine_transfer store = {home, place, bytes, rows, stride, tile_stride};
    const tine_transfer load = {place, home, bytes, rows, tile_stride, stride};
    const tine_transfer *transfer = route->kind == TINE_ROUTE_STORE ? &store : &load;
    const tine_dma *port = tiler->port;
    const size_t extent = (rows - 1) * transfer->to_stride + bytes;
    if (port->clean) {
        port->clean(port->context, transfer->from, (rows - 1) * transfer->from_stride + bytes);
        port->clean(port->context, transfer->to, extent);
    }
    port->start(port->context, route->channel, transfer);
    tiler->flying[route->channel].to = transfer->to;
    tiler->flying[route->channel].extent = extent;
}

static inline void tine_await_route(tine_tiler *tiler, const tine_route *route) {
    const tine_dma *port = tiler->port;
    const size_t extent = tiler->flying[route->channel].extent;
    if (extent == 0) return;
    port->wait(port->context, route->channel);
    if (port->invalidate) port->invalidate(port->context, tiler->flying[route->channel].to, extent);
    tiler->flying[route->channel].extent = 0;
}

/* Sends off what the last tile has completed. `next` is NULL at the end of the layer. */
static inline void tine_store_tile(tine_tiler *tiler, const tine_tile_index *next) {
    const tine_tiling *tiling = tiler->tiling;
    for (int i = 0; i < tiling->route_count; i++) {
        const tine_route *route = &tiling->routes[i];
        if (route->kind != TINE_ROUTE_STORE || (next && !tine_route_changes(route, tiler->tile, *next)))
            continue;
        tine_await_route(tiler, route);
        tine_start_route(tiler, tiling, route, tiler->tile, tiler->turns[i]);
        if (!next || !tine_is_doubled(route)) tine_await_route(tiler, route);
    }
}

/* Makes it the present tile, with all that it reads in the stage. */
static inline void tine_enter_tile(tine_tiler *tiler, tine_tile_index tile) {
    const tine_tiling *tiling = tiler->tiling;
    const int is_first = tiler->tile.row < 0;
    for (int i = 0; i < tiling->route_count; i++) {
        const tine_route *route = &tiling->routes[i];
        if (!is_first && !tine_route_changes(route, tiler->tile, tile)) continue;
        const int turn = tiler->turns[i] = !is_first && !tiler->turns[i];
        const int is_on_its_way =
            is_first ? route->kind == TINE_ROUTE_CONSTANT && tiler->is_prefetched : tine_is_doubled(route);
        if (tine_is_fetched(route) && !is_on_its_way) tine_start_route(tiler, tiling, route, tile, turn);
        tiler->at[i] = tine_kernel_pointer(tiler, route, tine_line_at(route, tile.row, 0), turn);
    }
    for (int i = 0; i < tiling->route_count; i++)
        if (tine_is_fetched(&tiling->routes[i])) tine_await_route(tiler, &tiling->routes[i]);
    tiler->tile = tile;
    tiler->begin = tile.row;
    tiler->end = tine_band_end(tiling, tile.row);
}

/* Starts what the next tile reads, or after the last, the next layer's constants. */
static inline void tine_fetch_ahead(tine_tiler *tiler) {
    const tine_tiling *tiling = tiler->tiling, *next = tiling->next;
    tine_tile_index ahead = tiler->tile;
    if (tine_advance_tile(tiling, &ahead)) {
        for (int i = 0; i < tiling->route_count; i++) {
            const tine_route *route = &tiling->routes[i];
            if (tine_is_fetched(route) && tine_is_doubled(route) &&
                tine_route_changes(route, tiler->tile, ahead))
                tine_start_route(tiler, tiling, route, ahead, !tiler->turns[i]);
        }
        return;
    }
    for (int i = 0; next && i < next->route_count; i++)
        if (next->routes[i].kind == TINE_ROUTE_CONSTANT)
            tine_start_route(tiler, next, &next->routes[i], (tine_tile_index){0, 0}, 0);
}

static inline void tine_begin_tiles(tine_tiler *tiler, const tine_tiling *tiling) {
    tiler->is_prefetched = tiler->tiling && tiler->tiling->next;
    tiler->tiling = tiling;
    tiler->tile.row = -1;
}

/* Returns 0 once the layer's whole result is in its place. */
static inline int tine_next_tile(tine_tiler *tiler) {
    tine_tile_index tile = {0, 0};
    if (tiler->tile.row >= 0) {
        tile = tiler->tile;
        const int has_more = tine_advance_tile(tiler->tiling, &tile);
        tine_store_tile(tiler, has_more ? &tile : NULL);
        if (!has_more) return 0;
    }
    tine_enter_tile(tiler, tile);
    tine_fetch_ahead(tiler);
    return 1;
}

#endif
