#include "base/context.h"

#include <assert.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 256 * 1024, ALIGNMENT = 16, SIZE_CLASSES = 512 };

/* Allocations from this size up get a block of their own. Under the sanitizer all do, so none hides another.
 */
#ifdef TINE_SANITIZE
static const size_t LARGE_BYTES = 1;
#else
static const size_t LARGE_BYTES = (SIZE_CLASSES - 1) * ALIGNMENT;
#endif

typedef struct Block {
    _Alignas(ALIGNMENT) struct Block *previous;
    struct Block *next;
} Block;

typedef struct Cleanup {
    struct Cleanup *next;
    void (*run)(void *);
    void *resource;
} Cleanup;

typedef struct Note {
    struct Note *earlier;
    char *message;
} Note;

struct Context {
    Block blocks; /* the head of a ring */
    char *chunk;
    void *released[SIZE_CLASSES]; /* small allocations to use again, each holding the next of its size */
    size_t chunk_left, used, budget;
    Cleanup *cleanups, spare_cleanup;
    jmp_buf *handler;
    char *error;
    NoteSink *sink;
    Note *notes;
};

Context *context_create(size_t memory_budget, NoteSink *sink) {
    Context *cx = calloc(1, sizeof *cx);
    if (!cx) return NULL;
    cx->blocks.previous = cx->blocks.next = &cx->blocks;
    cx->budget = memory_budget;
    cx->sink = sink;
    return cx;
}

void context_destroy(Context *cx) {
    if (cx->spare_cleanup.run) cx->spare_cleanup.run(cx->spare_cleanup.resource);
    for (Cleanup *cleanup = cx->cleanups; cleanup; cleanup = cleanup->next) cleanup->run(cleanup->resource);
    for (Note *said = cx->notes; said; said = said->earlier) free(said->message);
    for (Block *block = cx->blocks.next, *next; block != &cx->blocks; block = next) {
        next = block->next;
        free(block);
    }
    free(cx->error);
    free(cx);
}

bool attempt(Context *cx, void (*work)(void *), void *argument) {
    jmp_buf handler;
    jmp_buf *outer = cx->handler;
    cx->handler = &handler;
    if (setjmp(handler)) {
        cx->handler = outer;
        return false;
    }
    work(argument);
    cx->handler = outer;
    return true;
}

typedef struct {
    Context *scratch;
    void (*work)(Context *, void *);
    void *argument;
} ScratchJob;

static void run_scratch_job(void *argument) {
    const ScratchJob *job = argument;
    job->work(job->scratch, job->argument);
}

void with_scratch_context(Context *cx, void (*work)(Context *scratch, void *argument), void *argument) {
    ScratchJob job = {context_create(cx->budget - cx->used, cx->sink), work, argument};
    if (!job.scratch) fail(cx, "out of memory");
    bool succeeded = attempt(job.scratch, run_scratch_job, &job);
    if (!succeeded) {
        free(cx->error);
        cx->error = job.scratch->error;
        job.scratch->error = NULL;
    }
    context_destroy(job.scratch);
    if (!succeeded) fail(cx, "%s", last_error(cx));
}

const char *last_error(const Context *cx) { return cx->error ? cx->error : "out of memory"; }

/* Messages use the heap, because an exhausted budget must be reportable too. */
static char *heap_format(const char *format, va_list arguments) {
    char *message = NULL;
    return vasprintf(&message, format, arguments) < 0 ? NULL : message;
}

void fail(Context *cx, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = heap_format(format, arguments); /* before the old one goes: it may be an argument */
    va_end(arguments);
    free(cx->error);
    cx->error = message;
    assert(cx->handler);
    longjmp(*cx->handler, 1);
}

void note(Context *cx, const char *format, ...) {
    Note *latest = duplicate(cx, &(Note){.earlier = cx->notes}, 1, sizeof(Note));
    va_list arguments;
    va_start(arguments, format);
    latest->message = heap_format(format, arguments);
    va_end(arguments);
    if (!latest->message) return;
    cx->notes = latest;
    for (const Note *said = latest->earlier; said; said = said->earlier)
        if (strcmp(said->message, latest->message) == 0) return;
    if (cx->sink) cx->sink(latest->message);
}

void defer(Context *cx, void (*cleanup)(void *), void *resource) {
    /* The spare holds the resource in case the allocation fails. */
    cx->spare_cleanup = (Cleanup){cx->cleanups, cleanup, resource};
    cx->cleanups = duplicate(cx, &cx->spare_cleanup, 1, sizeof(Cleanup));
    cx->spare_cleanup.run = NULL;
}

static _Noreturn void fail_over_budget(Context *cx) {
    fail(cx, "this needs more than %zu MB of memory; the file is damaged or too large", cx->budget >> 20);
}

static void *allocate_block(Context *cx, size_t bytes) {
    if (bytes > cx->budget - cx->used) fail_over_budget(cx);
    Block *block = calloc(1, sizeof(Block) + bytes);
    if (!block) fail(cx, "out of memory while asking for %zu bytes", bytes);
    cx->used += bytes;
    *block = (Block){&cx->blocks, cx->blocks.next};
    block->next->previous = block->previous->next = block;
    return block + 1;
}

static size_t size_class(size_t bytes) { return (bytes + ALIGNMENT - 1) / ALIGNMENT; }

void *allocate(Context *cx, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes)) fail_over_budget(cx);
    if (bytes >= LARGE_BYTES) return allocate_block(cx, bytes);
    void **released = &cx->released[size_class(bytes)];
    bytes = size_class(bytes) * ALIGNMENT;
    if (*released) {
        void *memory = *released;
        *released = *(void **)memory;
        return memset(memory, 0, bytes);
    }
    if (bytes >= cx->chunk_left) {
        cx->chunk = allocate_block(cx, CHUNK_BYTES);
        cx->chunk_left = CHUNK_BYTES;
    }
    void *memory = cx->chunk;
    cx->chunk += bytes;
    cx->chunk_left -= bytes;
    return memory;
}

void *duplicate(Context *cx, const void *data, size_t count, size_t size) {
    void *copy = allocate(cx, count, size);
    if (count && size) memcpy(copy, data, count * size);
    return copy;
}

void release(Context *cx, void *memory, size_t bytes) {
    if (!memory || bytes == 0) return;
    if (bytes < LARGE_BYTES) {
        *(void **)memory = cx->released[size_class(bytes)];
        cx->released[size_class(bytes)] = memory;
        return;
    }
    Block *block = (Block *)memory - 1;
    block->previous->next = block->next;
    block->next->previous = block->previous;
    cx->used -= bytes;
    free(block);
}
