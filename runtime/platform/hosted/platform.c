/* The machine that Tine itself runs on. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): the C library asks for it */

#include "platform.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* A live caller sends more only when it has the last answer. */
int tine_platform_read(void *data, size_t size) {
    return fflush(stdout) == 0 && fread(data, 1, size, stdin) == size;
}

size_t tine_platform_read_some(void *data, size_t most) {
    const ssize_t moved = fflush(stdout) == 0 ? read(STDIN_FILENO, data, most) : 0;
    return moved > 0 ? (size_t)moved : 0;
}

int tine_platform_write(const void *data, size_t size) { return fwrite(data, 1, size, stdout) == size; }

uint64_t tine_platform_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}
