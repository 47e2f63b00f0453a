/* All that the device's sources need of a C library, which may have no <string.h>. */
#ifndef TINE_DEVICE_MEMORY_H
#define TINE_DEVICE_MEMORY_H

#include <stddef.h>

#if __STDC_HOSTED__
#include <string.h>
#else
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
#endif

#endif
