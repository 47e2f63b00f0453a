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

/* Shared with scratch contexts, and so on the heap. */
typedef struct {
    NoteSink *note_sink;
    char **notes;
    int note_count;
    ProgressSink *progress_sink;
    void *progress_data;
} Audience;

struct Context {
    Block blocks; /* the head of a ring */
    char *chunk;
    void *released[SIZE_CLASSES]; /* small allocations to use again, each holding the next of its size */
    size_t chunk_left, used, budget;
    Cleanup *cleanups, spare_cleanup;
    jmp_buf *handler;
    char *error;
    Audience *audience, own_audience;
};

Context *context_create(size_t memory_budget, NoteSink *sink) {
    Context *cx = calloc(1, sizeof *cx);
    if (!cx) return NULL;
    cx->blocks.previous = cx->blocks.next = &cx->blocks;
    cx->budget = memory_budget;
    cx->own_audience.note_sink = sink;
    cx->audience = &cx->own_audience;
    return cx;
}

void context_destroy(Context *cx) {
    if (cx->spare_cleanup.run) cx->spare_cleanup.run(cx->spare_cleanup.resource);
    for (Cleanup *cleanup = cx->cleanups; cleanup; cleanup = cleanup->next) cleanup->run(cleanup->resource);
    for (int i = 0; i < cx->own_audience.note_count; i++) free(cx->own_audience.notes[i]);
    free(cx->own_audience.notes);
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
    ScratchJob job = {context_create(cx->budget - cx->used, NULL), work, argument};
    if (!job.scratch) fail(cx, "out of memory");
    job.scratch->audience = cx->audience;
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

static bool has_said(const Audience *audience, const char *message) {
    for (int i = 0; i < audience->note_count; i++)
        if (strcmp(audience->notes[i], message) == 0) return true;
    return false;
}

void note(Context *cx, const char *format, ...) {
    Audience *audience = cx->audience;
    char **notes = realloc(audience->notes, ((size_t)audience->note_count + 1) * sizeof *notes);
    if (!notes) fail(cx, "out of memory");
    audience->notes = notes;
    va_list arguments;
    va_start(arguments, format);
    char *message = heap_format(format, arguments);
    va_end(arguments);
    if (!message) fail(cx, "out of memory");
    if (has_said(audience, message)) {
        free(message);
        return;
    }
    notes[audience->note_count++] = message;
    if (audience->note_sink) audience->note_sink(message);
}

int note_count(const Context *cx) { return cx->audience->note_count; }

const char *note_at(const Context *cx, int index) { return cx->audience->notes[index]; }

void set_progress_sink(Context *cx, ProgressSink *sink, void *data) {
    cx->audience->progress_sink = sink;
    cx->audience->progress_data = data;
}

bool wants_progress(const Context *cx) { return cx->audience->progress_sink != NULL; }

void report_progress(Context *cx, const char *task, int done, int total) {
    if (wants_progress(cx)) cx->audience->progress_sink(cx->audience->progress_data, task, done, total);
}

void defer(Context *cx, void (*cleanup)(void *), void *resource) {
    /* The spare holds the resource in case the allocation fails. */
    cx->spare_cleanup = (Cleanup){cx->cleanups, cleanup, resource};
    cx->cleanups = duplicate(cx, &cx->spare_cleanup, 1, sizeof(Cleanup));
    cx->spare_cleanup.run = NULL;
}

void finish_early(Context *cx, void *resource) {
    Cleanup **link = &cx->cleanups;
    while ((*link)->resource != resource) link = &(*link)->next;
    Cleanup *cleanup = *link;
    *link = cleanup->next;
    cleanup->run(resource);
    release(cx, cleanup, sizeof *cleanup);
}

void forget_deferred(Context *cx) { cx->cleanups = NULL; }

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
