/* One job's memory and errors. Everything allocated from a context lives until it is destroyed, so that
 * `fail` can unwind from any depth without leaking. */
#ifndef TINE_BASE_CONTEXT_H
#define TINE_BASE_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define PRINTF_LIKE(position) __attribute__((format(printf, (position), (position) + 1)))

typedef struct Context Context;
typedef void NoteSink(const char *message);

/* Returns NULL when out of memory. Notes are dropped if there is no sink. */
Context *context_create(size_t memory_budget, NoteSink *sink);
void context_destroy(Context *cx);

/* Runs `work`, and returns false if it failed; `last_error` then has the message. Attempts nest. */
bool attempt(Context *cx, void (*work)(void *), void *argument);
const char *last_error(const Context *cx);

/* Runs `work` in a context of its own, which is destroyed afterwards. A failure passes on to `cx`. */
void with_scratch_context(Context *cx, void (*work)(Context *scratch, void *argument), void *argument);

/* For anything that a file or the user can cause; `assert` is for our own bugs. The message names the cause
 * and the remedy. Never call it from a callback of a third-party library. */
_Noreturn void fail(Context *cx, const char *format, ...) PRINTF_LIKE(2);

/* Tells the user something that does not stop the job, unless it has been said already. */
void note(Context *cx, const char *format, ...) PRINTF_LIKE(2);

/* The notes so far, the oldest first. */
int note_count(const Context *cx);
const char *note_at(const Context *cx, int index);

/* Hears how far a long task is: first with none done, and last with all. A total of 0 means that the task
 * goes on for nobody knows how long. */
typedef void ProgressSink(void *data, const char *task, int done, int total);
void set_progress_sink(Context *cx, ProgressSink *sink, void *data);
bool wants_progress(const Context *cx);
void report_progress(Context *cx, const char *task, int done, int total);

/* Runs `cleanup` when the context is destroyed, last registered first. */
void defer(Context *cx, void (*cleanup)(void *), void *resource);
/* Runs that resource's cleanup now: for what is opened once per file, of which there may be thousands. */
void finish_early(Context *cx, void *resource);
void forget_deferred(Context *cx);

/* Zeroed, and aligned for any type. */
void *allocate(Context *cx, size_t count, size_t size);
void *duplicate(Context *cx, const void *data, size_t count, size_t size);
#define NEW(cx, T) ((T *)allocate((cx), 1, sizeof(T)))
#define NEW_ARRAY(cx, T, count) ((T *)allocate((cx), (size_t)(count), sizeof(T)))

/* Gives a whole allocation back early: for weights, and for what is made once per sample. */
void release(Context *cx, void *memory, size_t bytes);

#endif
