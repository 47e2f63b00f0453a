/* Packs buffers whose lifetimes are known into one pool. */
#ifndef TINE_MEMORY_PACKING_H
#define TINE_MEMORY_PACKING_H

#include "memory/occupancy.h"
#include "program/program.h"

/* A buffer while it is being placed. */
typedef struct {
    Buffer *buffer;
    int64_t bytes;
    int first, last;
    int number;      /* among the program's buffers; it breaks ties */
    double accesses; /* in one call */

    const struct Buffer *tie; /* items with the same one share an offset; NULL for none */

    int pool;
    int64_t offset;
    double priority;
} Item;

typedef Vector(Item) Items;

/* Room to pack one program's items in, any number of times. */
typedef struct {
    Occupancy *occupancy;
    int step_count; /* with one more for the end, when the outputs are still needed */
    int64_t *loads;
    Item *trial;
} Packer;

Packer new_packer(const Program *program);

/* Highest priority first. */
void sort_items(Item *items, int count);

/* The most bytes that are alive at once, which no packing can beat, and the first step that has them. */
int64_t peak_load(const Packer *packer, const Item *items, int count, int alignment, int *step);

/* Sets the offsets, and returns the size. It may reorder the items. */
int64_t pack_items(const Packer *packer, Item *items, int count, int alignment);

#endif
