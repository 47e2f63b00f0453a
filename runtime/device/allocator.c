/* Segregated fit: free blocks are listed by size, four classes to each power of two, and a bitmap finds the
 * next class that has one. A block is named by the offset of its data, so 0 names none. */
#include "allocator.h"

typedef struct {
    uint32_t bytes;          /* with this header */
    uint32_t bytes_before;   /* of the block below; 0 for the lowest */
    uint32_t next, previous; /* in its class. In use, `next` is IN_USE and `previous` its seal */
} block_header;

enum { GRANULE = sizeof(block_header), IN_USE = 1, MOST_BYTES = 0x7ffffff0 };

static block_header *header_of(const tine_pool *pool, uint32_t block) {
    return (block_header *)(void *)(pool->memory + block - GRANULE);
}

/* Data that was written over an old header is most unlikely to hold this. */
static uint32_t seal(uint32_t block, uint32_t bytes) { return ~(block * 0x9e3779b1U + bytes); }

static uint32_t highest_bit(uint32_t bits) {
    uint32_t position = 0;
    for (uint32_t step = 16; step > 0; step /= 2)
        if (bits >> (position + step)) position += step;
    return position;
}

static uint32_t class_of(uint32_t bytes) {
    const uint32_t power = highest_bit(bytes);
    return 4 * power + (bytes >> (power - 2) & 3);
}

/* The first free block of the smallest class from `least` on that has one. */
static uint32_t first_from_class(const tine_pool *pool, uint32_t least) {
    uint32_t wanted = UINT32_MAX << least % 32;
    for (uint32_t word = least / 32; word < TINE_SIZE_CLASSES / 32; word++, wanted = UINT32_MAX) {
        const uint32_t bits = pool->occupied[word] & wanted;
        if (bits) return pool->first_free[32 * word + highest_bit(bits & (0 - bits))];
    }
    return 0;
}

/* 0 after the highest. */
static uint32_t block_above(const tine_pool *pool, uint32_t block) {
    const uint32_t above = block + header_of(pool, block)->bytes;
    return above <= pool->usage.capacity ? above : 0;
}

static bool is_free(const tine_pool *pool, uint32_t block) {
    return block && header_of(pool, block)->next != IN_USE;
}

static void set_size(tine_pool *pool, uint32_t block, uint32_t bytes) {
    header_of(pool, block)->bytes = bytes;
    const uint32_t above = block_above(pool, block);
    if (above) header_of(pool, above)->bytes_before = bytes;
}

static void enlist(tine_pool *pool, uint32_t block, uint32_t bytes) {
    const uint32_t size_class = class_of(bytes), next = pool->first_free[size_class];
    set_size(pool, block, bytes);
    header_of(pool, block)->next = next;
    header_of(pool, block)->previous = 0;
    if (next) header_of(pool, next)->previous = block;
    pool->first_free[size_class] = block;
    pool->occupied[size_class / 32] |= (uint32_t)1 << size_class % 32;
}

/* Returns its size. */
static uint32_t delist(tine_pool *pool, uint32_t block) {
    const block_header *header = header_of(pool, block);
    const uint32_t size_class = class_of(header->bytes);
    if (header->next) header_of(pool, header->next)->previous = header->previous;
    if (header->previous)
        header_of(pool, header->previous)->next = header->next;
    else
        pool->first_free[size_class] = header->next;
    /* The bit is set. Masking it off would become a rotation, which clang 19 gets wrong on Hexagon. */
    if (!pool->first_free[size_class]) pool->occupied[size_class / 32] ^= (uint32_t)1 << size_class % 32;
    return header->bytes;
}

static uint32_t gap_to_align(const void *address, size_t alignment) {
    return (uint32_t)((0 - (uintptr_t)address) & (alignment - 1));
}

void tine_pool_init(tine_pool *pool, void *memory, size_t bytes) {
    const uint32_t gap = gap_to_align(memory, GRANULE);
    *pool = (tine_pool){.memory = NULL};
    if (!memory || bytes < gap + GRANULE) return;
    pool->memory = (uint8_t *)memory + gap;
    pool->usage.capacity =
        bytes - gap < MOST_BYTES ? (uint32_t)(bytes - gap) / GRANULE * GRANULE : MOST_BYTES;
    header_of(pool, GRANULE)->bytes_before = 0;
    enlist(pool, GRANULE, pool->usage.capacity);
}

static bool fits(const tine_pool *pool, uint32_t block, uint32_t bytes, size_t alignment) {
    return block && gap_to_align(pool->memory + block, alignment) + bytes <= header_of(pool, block)->bytes;
}

/* The nearest block often fits, which lets one request take a whole pool. Failing that, any block of a class
 * above the worst case does. */
static uint32_t find_block(const tine_pool *pool, uint32_t bytes, size_t alignment) {
    const uint32_t nearest = first_from_class(pool, class_of(bytes));
    if (fits(pool, nearest, bytes, alignment)) return nearest;
    return first_from_class(pool, class_of(bytes + (uint32_t)alignment - 1) + 1);
}

void *tine_pool_allocate(tine_pool *pool, size_t bytes, size_t alignment) {
    if (bytes >= pool->usage.capacity || alignment - 1 >= MOST_BYTES || alignment & (alignment - 1))
        return NULL;
    const uint32_t needed = GRANULE + ((uint32_t)bytes + GRANULE - 1) / GRANULE * GRANULE;
    const uint32_t found = find_block(pool, needed, alignment);
    if (!found) return NULL;

    const uint32_t gap = gap_to_align(pool->memory + found, alignment), block = found + gap;
    const uint32_t rest = delist(pool, found) - gap - needed;
    if (gap) enlist(pool, found, gap);
    set_size(pool, block, needed);
    if (rest) enlist(pool, block + needed, rest);
    header_of(pool, block)->next = IN_USE;
    header_of(pool, block)->previous = seal(block, needed);

    pool->usage.used += needed;
    if (pool->usage.used > pool->usage.peak) pool->usage.peak = pool->usage.used;
    return pool->memory + block;
}

bool tine_pool_release(tine_pool *pool, void *block) {
    if (!block) return true;
    const uintptr_t offset = (uintptr_t)block - (uintptr_t)pool->memory;
    if (offset == 0 || offset > pool->usage.capacity || offset % GRANULE) return false;
    uint32_t start = (uint32_t)offset;
    block_header *header = header_of(pool, start);
    if (header->next != IN_USE || header->previous != seal(start, header->bytes)) return false;

    uint32_t bytes = header->bytes;
    const uint32_t above = block_above(pool, start);
    const uint32_t below = header->bytes_before ? start - header->bytes_before : 0;
    pool->usage.used -= bytes;
    header->next = 0; /* also where merging leaves this header behind */
    if (is_free(pool, above)) bytes += delist(pool, above);
    if (is_free(pool, below)) bytes += delist(pool, below), start = below;
    enlist(pool, start, bytes);
    return true;
}

void *tine_pools_allocate_fast(tine_pools *pools, size_t bytes, size_t alignment) {
    void *block = tine_pool_allocate(&pools->fast, bytes, alignment);
    return block ? block : tine_pool_allocate(&pools->main, bytes, alignment);
}

bool tine_pools_release(tine_pools *pools, void *block) {
    return tine_pool_release(&pools->fast, block) || tine_pool_release(&pools->main, block);
}
