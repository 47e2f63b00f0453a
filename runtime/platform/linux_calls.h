/* platform.h on raw Linux system calls, for a core that has no packaged C library. */
#ifndef TINE_LINUX_CALLS_H
#define TINE_LINUX_CALLS_H

#include "platform.h"

#ifdef __XTENSA__
enum { CALL_READ = 12, CALL_WRITE = 13, CALL_EXIT = 119 };
#else
enum { CALL_READ = 63, CALL_WRITE = 64, CALL_EXIT = 94 };
#endif

/* The file that includes this one defines it. */
long tine_system_call(long number, long first, long second, long third);

static int transfer(long number, long descriptor, const char *data, size_t size) {
    while (size > 0) {
        long moved = tine_system_call(number, descriptor, (long)data, (long)size);
        if (moved <= 0) return 0;
        data += moved;
        size -= (size_t)moved;
    }
    return 1;
}

int tine_platform_read(void *data, size_t size) { return transfer(CALL_READ, 0, data, size); }

size_t tine_platform_read_some(void *data, size_t most) {
    const long moved = tine_system_call(CALL_READ, 0, (long)data, (long)most);
    return moved > 0 ? (size_t)moved : 0;
}

int tine_platform_write(const void *data, size_t size) { return transfer(CALL_WRITE, 1, data, size); }

/* The plugin finds this function by name, and would see it twice if it lay across two pages. */
__attribute__((noinline, aligned(64))) uint64_t tine_platform_clock(void) {
    __asm__ volatile("" ::: "memory");
    return 0;
}

int main(void);

void _start(void) { /* NOLINT(bugprone-reserved-identifier): the linker's entry point */
    for (;;) tine_system_call(CALL_EXIT, main(), 0, 0);
}

#endif
