#include "memory/packing.h"

#include "base/arithmetic.h"

#include <stdlib.h>
#include <string.h>

Packer new_packer(const Program *program) {
    Context *cx = program->cx;
    int steps = program->steps.count + 1;
    return (Packer){new_occupancy(cx, steps), steps, NEW_ARRAY(cx, int64_t, 2 * steps + 1),
                    NEW_ARRAY(cx, Item, program->buffers.count)};
}

static int compare_priorities(const void *first, const void *second) {
    const Item *a = first, *b = second;
    if (a->priority != b->priority) return a->priority > b->priority ? -1 : 1;
    return a->number - b->number;
}

void sort_items(Item *items, int count) {
    if (count) qsort(items, (size_t)count, sizeof *items, compare_priorities);
}

/* `loads` becomes a tree of maxima: entry i covers 2i and 2i + 1, and the steps are its second half. */
static void find_loads(const Packer *packer, const Item *items, int count, int alignment) {
    int64_t *tree = packer->loads, *loads = tree + packer->step_count;
    memset(loads, 0, (size_t)(packer->step_count + 1) * sizeof *loads);
    for (int i = 0; i < count; i++) {
        loads[items[i].first] += round_up(items[i].bytes, alignment);
        loads[items[i].last + 1] -= round_up(items[i].bytes, alignment);
        const Buffer *under = items[i].buffer->overlays;
        if (!under) continue;
        int64_t shared = round_up(min_of(items[i].bytes, (int64_t)under->bytes), alignment);
        loads[items[i].first] -= shared;
        loads[under->last_step + 1] += shared;
    }
    for (int step = 1; step < packer->step_count; step++) loads[step] += loads[step - 1];
    for (int64_t i = packer->step_count - 1; i > 0; i--) tree[i] = max_of(tree[2 * i], tree[2 * i + 1]);
}

static int64_t greatest_load(const Packer *packer, int first, int last) {
    int64_t peak = 0;
    for (int low = first + packer->step_count, high = last + packer->step_count; low <= high;
         low = (low + 1) / 2, high = (high - 1) / 2)
        peak = max_of(peak, max_of(packer->loads[low], packer->loads[high]));
    return peak;
}

int64_t peak_load(const Packer *packer, const Item *items, int count, int alignment, int *step) {
    find_loads(packer, items, count, alignment);
    int64_t peak = greatest_load(packer, 0, packer->step_count - 1);
    if (step)
        for (*step = 0; packer->loads[packer->step_count + *step] < peak;) ++*step;
    return peak;
}

/* No one order packs every model best, so several are tried. */
typedef int64_t Priority(const Item *item, const Packer *packer);

static int64_t largest_first(const Item *item, const Packer *packer) { return (void)packer, item->bytes; }

static int64_t busiest_first(const Item *item, const Packer *packer) {
    return greatest_load(packer, item->first, item->last);
}

static int64_t bulkiest_first(const Item *item, const Packer *packer) {
    return (void)packer, item->bytes * (item->last - item->first + 1);
}

static int64_t earliest_first(const Item *item, const Packer *packer) { return (void)packer, -item->first; }

static int64_t latest_first(const Item *item, const Packer *packer) { return (void)packer, item->last; }

/* Finds a place that is free for them all, and takes what each needs of it. */
static void place_tied(const Packer *packer, Item *items, int count, const Buffer *tie, int alignment) {
    Item whole = {.first = packer->step_count};
    for (const Item *item = items; item < items + count; item++) {
        if (item->tie != tie) continue;
        whole.bytes = max_of(whole.bytes, round_up(item->bytes, alignment));
        whole.first = (int)min_of(whole.first, item->first), whole.last = (int)max_of(whole.last, item->last);
    }
    int64_t offset = lowest_free(packer->occupancy, whole.first, whole.last, whole.bytes);
    for (Item *item = items; item < items + count; item++)
        if (item->tie == tie)
            occupy(packer->occupancy, item->first, item->last, item->offset = offset,
                   round_up(item->bytes, alignment));
}

/* Puts each item in turn at the lowest offset that is free while it lives. Returns the size. */
static int64_t place_in_order(const Packer *packer, Item *items, int count, int alignment) {
    clear_occupancy(packer->occupancy);
    for (int i = 0; i < count; i++)
        if (items[i].tie == items[i].buffer) place_tied(packer, items, count, items[i].tie, alignment);
    int64_t size = 0;
    for (Item *item = items; item < items + count; item++) {
        int64_t bytes = round_up(item->bytes, alignment);
        if (!item->tie) {
            item->offset = lowest_free(packer->occupancy, item->first, item->last, bytes);
            occupy(packer->occupancy, item->first, item->last, item->offset, bytes);
        }
        size = max_of(size, item->offset + bytes);
    }
    return size;
}

/* Moves the items that end above the bound to the front, and keeps the order otherwise. */
static void promote_protruding(Item *items, int count, int64_t bound) {
    for (int i = 0; i < count; i++)
        items[i].priority = (items[i].offset + items[i].bytes > bound ? count : 0) - i;
}

int64_t pack_items(const Packer *packer, Item *items, int count, int alignment) {
    static Priority *const priorities[] = {largest_first, busiest_first, bulkiest_first, earliest_first,
                                           latest_first};
    enum { MAX_REPAIRS = 16, REPAIRED_ITEMS = 4096 }; /* for each order */
    if (count == 0) return 0;
    int64_t bound = peak_load(packer, items, count, alignment, NULL), best = INT64_MAX;
    int64_t enough = count > REPAIRED_ITEMS ? bound + bound / 100 : bound; /* tries take long with so many */
    Item *trial = memcpy(packer->trial, items, (size_t)count * sizeof *items);
    for (int order = 0; order < COUNT_OF(priorities) && best > enough; order++) {
        for (int i = 0; i < count; i++) trial[i].priority = (double)priorities[order](&trial[i], packer);
        for (int64_t repairs = min_of(MAX_REPAIRS, REPAIRED_ITEMS / count); repairs >= 0 && best > bound;
             repairs--) {
            sort_items(trial, count);
            int64_t size = place_in_order(packer, trial, count, alignment);
            if (size < best) memcpy(items, trial, (size_t)count * sizeof *items);
            best = min_of(best, size);
            promote_protruding(trial, count, bound);
        }
    }
    return best;
}
