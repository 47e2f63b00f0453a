/* Which bytes of a pool are taken during which steps. */
#ifndef TINE_MEMORY_OCCUPANCY_H
#define TINE_MEMORY_OCCUPANCY_H

#include "base/context.h"

typedef struct Occupancy Occupancy;

Occupancy *new_occupancy(Context *cx, int step_count);
void clear_occupancy(Occupancy *occupancy);

/* The lowest offset at which `bytes` are free from the first step to the last. */
int64_t lowest_free(const Occupancy *occupancy, int first, int last, int64_t bytes);
void occupy(Occupancy *occupancy, int first, int last, int64_t offset, int64_t bytes);

#endif
