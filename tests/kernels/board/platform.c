/* The kernel checker's output on a TI board: the C library sends it to the debugger's console. */
#include "platform.h"

#include <stdio.h>

int tine_platform_write(const void *data, size_t size) {
    return fwrite(data, 1, size, stdout) == size && fflush(stdout) == 0;
}
