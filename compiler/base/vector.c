#include "base/vector.h"

#include <limits.h>
#include <string.h>

void *vector_grow(Context *cx, void *items, int count, int *capacity, size_t item_size) {
    if (count < *capacity) return items;
    if (count > INT_MAX / 2) fail(cx, "a list has more than %d entries; the file is too large", INT_MAX / 2);
    *capacity = count ? 2 * count : 4;
    void *grown = allocate(cx, (size_t)*capacity, item_size);
    if (count) memcpy(grown, items, (size_t)count * item_size);
    return grown;
}
