#include "memory/pools.h"

#include "base/arithmetic.h"
#include "base/text.h"

#include <inttypes.h>

/* Who gets the faster pools. Only the first aims at speed; the others may fit where it does not. */
typedef double Claim(const Item *item);

static double accesses_per_byte(const Item *item) { return item->accesses / (double)max_of(item->bytes, 1); }
static double size(const Item *item) { return (double)item->bytes; }
static double bulk(const Item *item) { return (double)item->bytes * (item->last - item->first + 1); }

/* Moves the items that are in the pool to the front, and counts them. */
static int bring_forward(Item *items, int count, int pool) {
    int found = 0;
    for (int i = 0; i < count; i++) {
        if (items[i].pool != pool) continue;
        Item item = items[i];
        items[i] = items[found];
        items[found++] = item;
    }
    return found;
}

enum { NO_POOL = -1 };

/* Adds to the `placed` items at the front whichever others fit in the gaps, in the order of their claims. */
static void fill_gaps(const Packer *packer, MemoryPool *pool, int index, Items items, int placed,
                      Claim *claim) {
    clear_occupancy(packer->occupancy);
    for (int i = placed; i < items.count; i++) items.items[i].priority = claim(&items.items[i]);
    sort_items(items.items + placed, items.count - placed);
    for (int i = 0; i < items.count; i++) {
        Item *item = &items.items[i];
        int64_t bytes = round_up(item->bytes, pool->alignment);
        if (i >= placed) {
            if (item->buffer->is_pinned) continue;
            item->offset = lowest_free(packer->occupancy, item->first, item->last, bytes);
            if (item->offset + bytes > pool->capacity) continue;
        }
        item->pool = index;
        occupy(packer->occupancy, item->first, item->last, item->offset, bytes);
        pool->bytes = (size_t)max_of((int64_t)pool->bytes, item->offset + bytes);
    }
}

/* Puts the items that are pinned to the pool in it, and if `takes_rest` the unpinned too, at the front. */
static int choose_items(Items items, int index, bool takes_rest) {
    for (Item *item = items.items; item < items.items + items.count; item++)
        item->pool = (item->buffer->is_pinned ? item->buffer->pool == index : takes_rest) ? index : NO_POOL;
    return bring_forward(items.items, items.count, index);
}

static void fill_pool(const Packer *packer, MemoryPools *pools, int index, Items items, Claim *claim) {
    MemoryPool *pool = &pools->items[index];
    bool is_last = index == pools->count - 1;
    int count = choose_items(items, index, true);
    if (is_last || peak_load(packer, items.items, count, pool->alignment, NULL) <= pool->capacity) {
        pool->bytes = (size_t)pack_items(packer, items.items, count, pool->alignment);
        if (is_last || (int64_t)pool->bytes <= pool->capacity) return;
    }
    count = choose_items(items, index, false);
    pool->bytes = (size_t)pack_items(packer, items.items, count, pool->alignment);
    fill_gaps(packer, pool, index, items, count, claim);
}

/* Returns by how many bytes the last pool overflows. */
static int64_t fill_by(MemoryPools *pools, const Packer *packer, Items items, Claim *claim) {
    for (int index = 0; index < pools->count; index++) {
        fill_pool(packer, pools, index, items, claim);
        int taken = bring_forward(items.items, items.count, index);
        items.items += taken;
        items.count -= taken;
    }
    const MemoryPool *last = &pools->items[pools->count - 1];
    return (int64_t)last->bytes - last->capacity;
}

static void fill_best(Program *program, const Packer *packer, Items items) {
    static Claim *const claims[] = {accesses_per_byte, size, bulk};
    Claim *best = NULL;
    int64_t least = INT64_MAX;
    for (int i = 0; i < COUNT_OF(claims); i++) {
        int64_t excess = fill_by(&program->pools, packer, items, claims[i]);
        if (excess <= 0 || program->pools.count == 1) return;
        if (excess < least) least = excess, best = claims[i];
    }
    fill_by(&program->pools, packer, items, best);
}

size_t overread_margin(const Program *program) {
    return (size_t)round_up(max_of((int64_t)program->overread_bytes, program->isa->guard_bytes),
                            program->isa->alignment);
}

/* The margin comes out of each pool first, or a full one would overflow by it. */
void fill_pools(Program *program, const Packer *packer, Items items) {
    size_t margin = overread_margin(program);
    MemoryPools *pools = &program->pools;
    for (int i = 0; i < pools->count; i++) pools->items[i].capacity -= (int64_t)margin;
    fill_best(program, packer, items);
    for (int i = 0; i < pools->count; i++) {
        pools->items[i].capacity += (int64_t)margin;
        pools->items[i].bytes += margin;
    }
}

const char *largest_at_peak(const Program *program, const Packer *packer, Item *items, int count,
                            int alignment) {
    enum { MAX_LISTED = 4 };
    int step, alive = 0;
    peak_load(packer, items, count, alignment, &step);
    for (int i = 0; i < count; i++) items[i].priority = size(&items[i]);
    sort_items(items, count);
    Text text = {.cx = program->cx};
    for (const Item *item = items; item < items + count; item++)
        if (item->first <= step && step <= item->last && alive++ < MAX_LISTED)
            append(&text, "%s%s (%" PRId64 " bytes)", text.length ? ", " : "",
                   describe_buffer(program, item->buffer), item->bytes);
    if (alive > MAX_LISTED) append(&text, " and %d more", alive - MAX_LISTED);
    return text_string(&text);
}

void require_room(const Program *program, const Packer *packer, Items items) {
    for (int index = 0; index < program->pools.count; index++) {
        const MemoryPool *pool = &program->pools.items[index];
        if ((int64_t)pool->bytes <= pool->capacity) continue;
        int count = bring_forward(items.items, items.count, index);
        fail(program->cx,
             "the pool %s has %" PRId64
             " bytes, and the least that works is %zu: at its fullest it holds %s; "
             "enlarge it, or %s",
             pool->name, pool->capacity, pool->bytes,
             largest_at_peak(program, packer, items.items, count, pool->alignment),
             index + 1 < program->pools.count ? "place less in it" : "add a slower pool after it");
    }
}
