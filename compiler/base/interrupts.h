/* Leaving nothing behind when Ctrl-C or another signal ends the process. */
#ifndef TINE_BASE_INTERRUPTS_H
#define TINE_BASE_INTERRUPTS_H

#include "base/context.h"

#include <signal.h>

/* For a program to call once. The process still ends by the signal, so that a shell sees that. */
void clean_up_on_interrupts(void);

/* As `defer`, and on an interrupt too. So `cleanup` may call only what a signal handler may. */
void defer_past_interrupts(Context *cx, void (*cleanup)(void *), void *resource);
/* After `fork`: the cleanups so far, the context's too, are the parent's business. */
void disown_cleanups(Context *cx);

/* Interrupts wait between these two. Nothing there may fail. */
sigset_t hold_interrupts(void);
void resume_interrupts(const sigset_t *held);

#endif
