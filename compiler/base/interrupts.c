#include "base/interrupts.h"

static const int interrupts[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};

typedef struct Duty {
    struct Duty *earlier;
    void (*run)(void *);
    void *resource;
} Duty;

/* Signals belong to the process, not to a context. The list changes only while they are held. */
static Duty *volatile latest_duty;

static sigset_t interrupt_set(void) {
    sigset_t signals;
    sigemptyset(&signals);
    for (int i = 0; i < COUNT_OF(interrupts); i++) sigaddset(&signals, interrupts[i]);
    return signals;
}

sigset_t hold_interrupts(void) {
    sigset_t signals = interrupt_set(), held;
    sigprocmask(SIG_BLOCK, &signals, &held);
    return held;
}

void resume_interrupts(const sigset_t *held) { sigprocmask(SIG_SETMASK, held, NULL); }

static void end_by(int number) {
    for (const Duty *duty = latest_duty; duty; duty = duty->earlier) duty->run(duty->resource);
    latest_duty = NULL;
    (void)raise(number);
}

void clean_up_on_interrupts(void) {
    struct sigaction ours = {.sa_handler = end_by, .sa_mask = interrupt_set(), .sa_flags = (int)SA_RESETHAND};
    for (int i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction inherited;
        if (sigaction(interrupts[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(interrupts[i], &ours, NULL);
    }
}

static void discharge(void *resource) {
    const Duty *duty = resource;
    sigset_t held = hold_interrupts();
    duty->run(duty->resource);
    Duty *volatile *link = &latest_duty;
    while (*link && *link != duty) link = &(*link)->earlier;
    if (*link) *link = duty->earlier;
    resume_interrupts(&held);
}

void defer_past_interrupts(Context *cx, void (*cleanup)(void *), void *resource) {
    Duty *duty = duplicate(cx, &(Duty){NULL, cleanup, resource}, 1, sizeof(Duty));
    defer(cx, discharge, duty);
    sigset_t held = hold_interrupts();
    duty->earlier = latest_duty;
    latest_duty = duty;
    resume_interrupts(&held);
}

void disown_cleanups(Context *cx) {
    latest_duty = NULL;
    forget_deferred(cx);
}
