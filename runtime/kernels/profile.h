/* What happens between layers. Unless one of these macros is defined when the model is built, nothing does.
 *   TINE_LAYER_HOOK=f      calls your `void f(int layer)` after each layer
 *   TINE_PROFILE           keeps each layer's cycles in the model's array of them
 *   TINE_CYCLE_COUNTER=f   counts them with your `uint32_t f(void)`, which may wrap round */
#ifndef TINE_PROFILE_H
#define TINE_PROFILE_H

#include "isa.h"

#include <stdint.h>

#ifdef TINE_LAYER_HOOK
void TINE_LAYER_HOOK(int layer);
#define TINE_CALL_HOOK(layer) TINE_LAYER_HOOK(layer)
#else
#define TINE_CALL_HOOK(layer) ((void)0)
#endif

#ifndef TINE_PROFILE
#define TINE_LAYERS_BEGIN() ((void)0)
#define TINE_LAYER_DONE(layer) TINE_CALL_HOOK(layer)
#else

#if defined(TINE_CYCLE_COUNTER)
uint32_t TINE_CYCLE_COUNTER(void);
static inline uint32_t tine_cycles(void) { return TINE_CYCLE_COUNTER(); }
static inline uint32_t tine_start_cycles(void) { return tine_cycles(); }

#elif defined(TINE_CORE_CYCLES) /* from isa.h */
static inline uint32_t tine_cycles(void) { return (uint32_t)TINE_CORE_CYCLES(); }
static inline uint32_t tine_start_cycles(void) {
    TINE_START_CORE_CYCLES();
    return tine_cycles();
}

#elif defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' && __ARM_ARCH_ISA_THUMB >= 2
#define TINE_DEMCR (*(volatile uint32_t *)0xe000edfc)
#define TINE_DWT_CTRL (*(volatile uint32_t *)0xe0001000)
#define TINE_DWT_CYCCNT (*(volatile uint32_t *)0xe0001004)
#define TINE_DWT_LAR (*(volatile uint32_t *)0xe0001fb0)
#define TINE_DWT_LSR (*(volatile uint32_t *)0xe0001fb4)

static inline uint32_t tine_cycles(void) { return TINE_DWT_CYCCNT; }

/* The counter is not cleared, since the firmware may use it too. A Cortex-M7 starts with it locked. */
static inline uint32_t tine_start_cycles(void) {
    const uint32_t trace_enable = (uint32_t)1 << 24, is_locked = 2, key = 0xc5acce55, count_enable = 1;
    TINE_DEMCR |= trace_enable;
    if (TINE_DWT_LSR & is_locked) TINE_DWT_LAR = key;
    TINE_DWT_CTRL |= count_enable;
    return tine_cycles();
}

#else
#error "TINE_PROFILE knows no cycle counter on this core: name a uint32_t f(void) with -DTINE_CYCLE_COUNTER=f"
#endif

/* The model's source defines TINE_LAYER_CYCLES. The hook's time is not counted. */
#define TINE_LAYERS_BEGIN()                                                             \
    for (unsigned i = 0; i < sizeof TINE_LAYER_CYCLES / sizeof *TINE_LAYER_CYCLES; i++) \
        TINE_LAYER_CYCLES[i] = 0;                                                       \
    uint32_t tine_layer_start = tine_start_cycles()
#define TINE_LAYER_DONE(layer)                                                            \
    (TINE_LAYER_CYCLES[layer] += tine_cycles() - tine_layer_start, TINE_CALL_HOOK(layer), \
     tine_layer_start = tine_cycles())
#endif

#endif
