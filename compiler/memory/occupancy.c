/* A segment tree over the steps, so that a lifetime of any length is a few of its periods. Each period keeps
 * its bytes as sorted ranges, merged where they touch, which keeps the lists short. */
#include "memory/occupancy.h"

#include "base/arithmetic.h"
#include "base/vector.h"

#include <string.h>

typedef struct {
    int64_t start, end;
} Range;

typedef Vector(Range) Ranges;

typedef struct {
    Ranges throughout; /* of the lifetimes that are made of this period */
    Ranges sometime;   /* of those that are made of it or of periods within it */
} Period;

struct Occupancy {
    Context *cx;
    Period *periods; /* 1 is all the steps, and the halves of i are 2i and 2i + 1 */
    int leaves;
};

/* A lifetime is made of at most two periods of each level, and lies partly in two more. */
enum { MAX_PERIODS = 2 * 32 };

typedef struct {
    Period *whole[MAX_PERIODS], *partial[MAX_PERIODS];
    int whole_count, partial_count;
} Cover;

Occupancy *new_occupancy(Context *cx, int step_count) {
    Occupancy *occupancy = NEW(cx, Occupancy);
    *occupancy = (Occupancy){.cx = cx, .leaves = 1};
    while (occupancy->leaves < step_count) occupancy->leaves *= 2;
    occupancy->periods = NEW_ARRAY(cx, Period, 2 * occupancy->leaves);
    return occupancy;
}

void clear_occupancy(Occupancy *occupancy) {
    for (int i = 0; i < 2 * occupancy->leaves; i++)
        occupancy->periods[i].throughout.count = occupancy->periods[i].sometime.count = 0;
}

/* The steps are counted from the start of the period, which has `length` of them. */
static void find_cover(Period *periods, int period, int length, int first, int last, Cover *cover) {
    if (last < 0 || first >= length) return;
    if (first <= 0 && last >= length - 1) {
        cover->whole[cover->whole_count++] = &periods[period];
        return;
    }
    cover->partial[cover->partial_count++] = &periods[period];
    int half = length / 2;
    find_cover(periods, 2 * period, half, first, last, cover);
    find_cover(periods, 2 * period + 1, half, first - half, last - half, cover);
}

static void cover_steps(const Occupancy *occupancy, int first, int last, Cover *cover) {
    cover->whole_count = cover->partial_count = 0;
    find_cover(occupancy->periods, 1, occupancy->leaves, first, last, cover);
}

static int first_ending_after(const Ranges *ranges, int64_t offset) {
    int low = 0, high = ranges->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (ranges->items[middle].end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The ranges of a list that a search has not passed yet. */
typedef struct {
    const Range *next, *end;
} Ahead;

static int add_ahead(Ahead *lists, int count, const Ranges *ranges) {
    if (ranges->count) lists[count++] = (Ahead){ranges->items, ranges->items + ranges->count};
    return count;
}

int64_t lowest_free(const Occupancy *occupancy, int first, int last, int64_t bytes) {
    Cover cover;
    cover_steps(occupancy, first, last, &cover);
    Ahead lists[2 * MAX_PERIODS];
    int count = 0;
    for (int i = 0; i < cover.whole_count; i++) count = add_ahead(lists, count, &cover.whole[i]->sometime);
    for (int i = 0; i < cover.partial_count; i++)
        count = add_ahead(lists, count, &cover.partial[i]->throughout);
    int64_t offset = 0, before = -1;
    while (bytes && offset != before) {
        before = offset;
        for (Ahead *list = lists; list < lists + count; list++)
            for (; list->next < list->end && list->next->start < offset + bytes; list->next++)
                offset = max_of(offset, list->next->end);
    }
    return offset;
}

static void add_range(Context *cx, Ranges *ranges, Range range) {
    int from = first_ending_after(ranges, range.start - 1), to = from, count = ranges->count;
    for (; to < count && ranges->items[to].start <= range.end; to++)
        range =
            (Range){min_of(range.start, ranges->items[to].start), max_of(range.end, ranges->items[to].end)};
    if (to == from) push(cx, ranges, range);
    if (to != from + 1)
        memmove(&ranges->items[from + 1], &ranges->items[to], (size_t)(count - to) * sizeof range);
    ranges->items[from] = range;
    ranges->count = from + 1 + count - to;
}

void occupy(Occupancy *occupancy, int first, int last, int64_t offset, int64_t bytes) {
    if (bytes == 0) return;
    Range range = {offset, offset + bytes};
    Cover cover;
    cover_steps(occupancy, first, last, &cover);
    for (int i = 0; i < cover.whole_count; i++) {
        add_range(occupancy->cx, &cover.whole[i]->throughout, range);
        add_range(occupancy->cx, &cover.whole[i]->sometime, range);
    }
    for (int i = 0; i < cover.partial_count; i++)
        add_range(occupancy->cx, &cover.partial[i]->sometime, range);
}
