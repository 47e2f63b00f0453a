#include "allocator.h"
#include "support.h"

#include <string.h>

enum { POOL_BYTES = 1 << 16, HEADER_BYTES = 16 };

static _Alignas(4096) uint8_t memory[POOL_BYTES];

static tine_pool dirty_pool(void) {
    tine_pool pool;
    memset(memory, 0xff, sizeof memory);
    tine_pool_init(&pool, memory, sizeof memory);
    return pool;
}

static uint32_t next_random(uint32_t *seed) { return (*seed = *seed * 1664525 + 1013904223) >> 8; }

static void blocks_are_aligned_and_apart_and_merge_again(void **state) {
    (void)state;
    tine_pool pool = dirty_pool();
    struct {
        uint8_t *data;
        size_t bytes;
    } blocks[64] = {0};
    uint32_t seed = 1, refusals = 0;
    for (int turn = 0; turn < 20000; turn++) {
        int i = next_random(&seed) % COUNT_OF(blocks);
        for (size_t j = 0; blocks[i].data && j < blocks[i].bytes; j++) assert_int_equal(blocks[i].data[j], i);
        assert_true(tine_pool_release(&pool, blocks[i].data));
        size_t alignment = (size_t)1 << next_random(&seed) % 11;
        blocks[i].bytes = next_random(&seed) % 8192 >> next_random(&seed) % 8;
        blocks[i].data = tine_pool_allocate(&pool, blocks[i].bytes, alignment);
        assert_int_equal((uintptr_t)blocks[i].data % alignment, 0);
        if (blocks[i].data) memset(blocks[i].data, i, blocks[i].bytes);
        refusals += !blocks[i].data;
    }
    assert_in_range(refusals, 1, 4000);
    for (int i = 0; i < COUNT_OF(blocks); i++) assert_true(tine_pool_release(&pool, blocks[i].data));
    assert_int_equal(pool.usage.used, 0);
    assert_ptr_equal(tine_pool_allocate(&pool, POOL_BYTES - HEADER_BYTES, 16), memory + HEADER_BYTES);
}

static void usage_counts_headers_and_keeps_its_peak(void **state) {
    (void)state;
    tine_pool pool = dirty_pool();
    void *first = tine_pool_allocate(&pool, 100, 128);
    assert_non_null(tine_pool_allocate(&pool, 32, 4));
    assert_true(tine_pool_release(&pool, first));
    assert_int_equal(pool.usage.capacity, POOL_BYTES);
    assert_int_equal(pool.usage.used, HEADER_BYTES + 32);
    assert_int_equal(pool.usage.peak, 2 * HEADER_BYTES + 32 + 112);
}

static void bad_releases_are_caught(void **state) {
    (void)state;
    tine_pool pool = dirty_pool();
    uint8_t *blocks[3];
    for (int i = 0; i < 3; i++) blocks[i] = tine_pool_allocate(&pool, 64, 16);
    for (int i = 0; i < 2; i++) assert_true(tine_pool_release(&pool, blocks[i]));
    for (int i = 0; i < 2; i++) assert_false(tine_pool_release(&pool, blocks[i]));
    assert_ptr_equal(tine_pool_allocate(&pool, 144, 16), blocks[0]);
    assert_false(tine_pool_release(&pool, blocks[1])); /* now inside another block */
    assert_false(tine_pool_release(&pool, blocks[2] + 1));
    assert_false(tine_pool_release(&pool, memory));
    assert_false(tine_pool_release(&pool, &pool));
    assert_int_equal(pool.usage.used, 2 * HEADER_BYTES + 144 + 64);
}

static void impossible_requests_are_refused(void **state) {
    (void)state;
    tine_pool pool = dirty_pool(), empty = {0};
    assert_null(tine_pool_allocate(&pool, POOL_BYTES - HEADER_BYTES + 1, 1));
    assert_null(tine_pool_allocate(&pool, SIZE_MAX, 1));
    assert_null(tine_pool_allocate(&pool, 1, 0));
    assert_null(tine_pool_allocate(&pool, 1, 48));
    assert_null(tine_pool_allocate(&empty, 0, 1));
    tine_pool_init(&pool, memory + 1, 30);
    assert_int_equal(pool.usage.capacity, 0);
}

static void the_main_pool_takes_what_the_fast_one_cannot(void **state) {
    (void)state;
    tine_pools pools;
    tine_pool_init(&pools.fast, memory, 1024);
    tine_pool_init(&pools.main, memory + 1024, 4096);
    uint8_t *first = tine_pools_allocate_fast(&pools, 600, 128);
    uint8_t *second = tine_pools_allocate_fast(&pools, 600, 128);
    assert_true(first < memory + 1024 && second > memory + 1024);
    assert_true(tine_pools_release(&pools, second) && tine_pools_release(&pools, first));
    assert_false(tine_pools_release(&pools, second));
    assert_int_equal(pools.fast.usage.used + pools.main.usage.used, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_aligned_and_apart_and_merge_again),
        cmocka_unit_test(usage_counts_headers_and_keeps_its_peak),
        cmocka_unit_test(bad_releases_are_caught),
        cmocka_unit_test(impossible_requests_are_refused),
        cmocka_unit_test(the_main_pool_takes_what_the_fast_one_cannot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
