/* The checker of a finished plan. */
#include "memory/chains.h"
#include "memory/plan.h"

#include <assert.h>
#include <stdlib.h>

static void check_access(const Program *program, View view, int step) {
    const Buffer *buffer = view.buffer;
    int64_t first, last;
    view_extent(view, &first, &last);
    assert(buffer->first_step <= step && step <= buffer->last_step);
    size_t tensor_bytes = buffer->unrolled_bytes ? buffer->unrolled_bytes : buffer->bytes;
    assert(first >= 0 && (size_t)(last + 1) * (size_t)dtype_size(view.type.dtype) <= tensor_bytes);
    assert(!buffer->unrolled_bytes || program->steps.items[step]->chain);
    assert(!buffer->overlays || buffer->offset == buffer->overlays->offset);
    assert(buffer->offset % (size_t)program->isa->alignment == 0);
}

static void check_place(const Program *program, const Buffer *buffer) {
    assert(!is_resident(buffer) || (buffer->first_step == 0 && buffer->last_step == program->steps.count));
    const MemoryPool *pool = &program->pools.items[buffer->pool];
    assert(buffer->offset % (size_t)pool->alignment == 0 && buffer->offset + buffer->bytes <= pool->bytes);
}

static bool collide(const Buffer *a, const Buffer *b) {
    if (a->overlays == b || b->overlays == a) return false; /* check_chain follows these byte by byte */
    return a->pool == b->pool && a->first_step <= b->last_step && b->first_step <= a->last_step &&
           a->offset < b->offset + b->bytes && b->offset < a->offset + a->bytes;
}

static int compare_starts(const void *first, const void *second) {
    return (*(const Buffer *const *)first)->first_step - (*(const Buffer *const *)second)->first_step;
}

/* In the order of their starts, each buffer need only be compared with those that start while it lives. */
static void check_overlaps(const Program *program) {
    const Buffer **placed = NEW_ARRAY(program->cx, const Buffer *, program->buffers.count);
    int count = 0;
    for (int i = 0; i < program->buffers.count; i++) {
        const Buffer *buffer = program->buffers.items[i];
        if (is_in_arena(program, buffer) && is_used(buffer) && buffer->bytes) placed[count++] = buffer;
    }
    qsort(placed, (size_t)count, sizeof(const Buffer *), compare_starts);
    for (int i = 0; i < count; i++) {
        check_place(program, placed[i]);
        for (int j = i + 1; j < count && placed[j]->first_step <= placed[i]->last_step; j++)
            assert(!collide(placed[i], placed[j]));
    }
}

static void check_pools(const Program *program) {
    size_t end = 0;
    for (int i = 0; i < program->pools.count; i++) {
        const MemoryPool *pool = &program->pools.items[i];
        assert((int64_t)pool->bytes <= pool->capacity);
        assert(pool->arena_offset >= end && pool->arena_offset % (size_t)pool->alignment == 0);
        end = pool->arena_offset + pool->bytes;
    }
    assert(end <= program->arena_bytes);
}

void check_plan(const Program *program) {
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        if (step->chain && step->chain->first_step == i) check_chain(program, step->chain);
        for (int j = 0; j < step->operands.count; j++) {
            View view = step->operands.items[j];
            if (view.buffer && shape_count(view.type.shape) > 0) check_access(program, view, i);
        }
    }
    check_pools(program);
    check_overlaps(program);
}
