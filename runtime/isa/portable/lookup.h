/* Tables from and to either width. */
#ifndef TINE_LOOKUP_H
#define TINE_LOOKUP_H

#include "tables.h"

/* The output may be the input, if they are as wide. */
TINE_INLINE void tine_look_up_row(tine_table table, int32_t count, const void *input, void *output) {
    tine_look_up_singly(table, count, input, output);
}

#endif
