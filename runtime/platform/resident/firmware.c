/* The firmware of `tine device serve`: the service on standard input and output, natively or under QEMU. */
#include "platform.h"
#include "service.h"

#ifndef TINE_TARGET /* Tine sets these when it builds the firmware */
#define TINE_TARGET "portable"
#define TINE_FAST_BYTES 0x40000
#define TINE_MAIN_BYTES 0x300000
#endif

/* Memory is made executable by the page, and QEMU is slow to write to a page that holds code. */
enum { LARGEST_PAGE = 0x10000 };

#if __STDC_HOSTED__
#include <sys/mman.h>
#include <unistd.h>

static void synchronise_code(void *context, const void *start, size_t bytes) {
    (void)context;
    __builtin___clear_cache((char *)start, (char *)start + bytes);
}

static bool adapt_to_machine(tine_service_config *config, void *main_memory) {
    config->loader.synchronise_code = synchronise_code;
#ifdef TINE_SHARED_DESCRIPTOR
    config->shared_bytes = (uint32_t)lseek(TINE_SHARED_DESCRIPTOR, 0, SEEK_END);
    config->shared =
        mmap(NULL, config->shared_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, TINE_SHARED_DESCRIPTOR, 0);
    if (config->shared == MAP_FAILED) return false;
#endif
    return mprotect(main_memory, TINE_MAIN_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC) == 0;
}
#else
/* QEMU has no caches, and the firmware is linked so that all of its memory is executable. */
static bool adapt_to_machine(tine_service_config *config, void *main_memory) {
    (void)config, (void)main_memory;
    return true;
}
#endif

static size_t read_input(void *context, void *data, size_t most) {
    (void)context;
    return tine_platform_read_some(data, most);
}

static void write_output(void *context, const void *data, size_t size) {
    (void)context;
    tine_platform_write(data, size);
}

static uint32_t read_clock(void *context) {
    (void)context;
    return (uint32_t)tine_platform_clock();
}

int main(void) {
    TINE_ALIGNED(128) static uint8_t fast_memory[TINE_FAST_BYTES];
    TINE_ALIGNED(LARGEST_PAGE) static uint8_t main_memory[TINE_MAIN_BYTES];
    static tine_pools pools;
    TINE_ALIGNED(LARGEST_PAGE)
    static tine_service service = {
        .config = {.loader = {.pools = &pools, .target = TINE_TARGET}, .clock = read_clock}};

    tine_pool_init(&pools.fast, fast_memory, sizeof fast_memory);
    tine_pool_init(&pools.main, main_memory, sizeof main_memory);
    if (!adapt_to_machine(&service.config, main_memory)) return 1;
    tine_serve_stream(&service, &(tine_transport){.read = read_input, .write = write_output});
    return 0;
}
