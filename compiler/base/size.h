/* Sizes of memory, as people write them. */
#ifndef TINE_BASE_SIZE_H
#define TINE_BASE_SIZE_H

#include "base/context.h"

/* Bytes from "4096", "24K" or "1.5M". A failure names `what` takes the size, such as "--ram". */
int64_t parse_size(Context *cx, const char *what, const char *text);

#endif
