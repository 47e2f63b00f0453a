/* Lets fading.txt die away. It needs no C library, so that QEMU can run it as a Linux program for any Arm. */
#include "fading.h"

enum { FLUSHED, KEPT, MODE_CHANGED, CALL_FAILED, SILENT_CALLS = 1000 };

#ifdef __x86_64__
static uintptr_t mode(void) { return __builtin_ia32_stmxcsr() & ~0x3fU; }
static void set_mode(uintptr_t bits) { __builtin_ia32_ldmxcsr((unsigned)bits); }
static const uintptr_t callers_bits[] = {0, 0x8000, 0x8040, 0x4000};
#elif defined(__aarch64__)
static uintptr_t mode(void) { return __builtin_arm_rsr64("fpcr"); }
static void set_mode(uintptr_t bits) { __builtin_arm_wsr64("fpcr", bits); }
static const uintptr_t callers_bits[] = {0, 0x1000000, 0x400000};
#else
static uintptr_t mode(void) { return __builtin_arm_get_fpscr() & 0x7c00000U; }
static void set_mode(uintptr_t bits) { __builtin_arm_set_fpscr(bits); }
static const uintptr_t callers_bits[] = {0, 0x1000000, 0x400000};
#endif

static int fade(void) {
    static fading_state state;
    static fading_arena arena;
    static const float click[4] = {1, 1, 1, 1}, silence[4] = {0};
    const int64_t first = 0, beyond = 4;
    const uintptr_t callers = mode();
    union {
        float real;
        uint32_t bits;
    } heard;
    if (fading_init(&state, &(fading_config){.arena = &arena})) return CALL_FAILED;
    for (int i = 0; i <= SILENT_CALLS; i++) {
        if (fading_run(&state, i ? silence : click, &first, &heard.real)) return CALL_FAILED;
        if (mode() != callers) return MODE_CHANGED;
    }
    const int outcome = heard.bits ? KEPT : FLUSHED;
    if (fading_run(&state, silence, &beyond, &heard.real) != TINE_ERROR_INDEX) return CALL_FAILED;
    return mode() == callers ? outcome : MODE_CHANGED;
}

/* The worst outcome for callers that flush nothing, flush already, or round upwards. */
int main(void) {
    const uintptr_t usual = mode();
    int worst = FLUSHED;
    for (size_t i = 0; i < sizeof callers_bits / sizeof *callers_bits; i++) {
        set_mode(usual | callers_bits[i]);
        const int outcome = fade();
        if (outcome > worst) worst = outcome;
    }
    return worst;
}

#ifdef __aarch64__
__asm__(".text\n.global _start\n_start: bl main\nmov x8, #93\nsvc #0");
#elif defined(__arm__)
__asm__(".text\n.global _start\n.thumb_func\n_start: bl main\nmovs r7, #1\nsvc #0");
#endif
