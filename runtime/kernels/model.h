/* What a model's generated source is written with. */
#ifndef TINE_KERNELS_MODEL_H
#define TINE_KERNELS_MODEL_H

#include "base.h"
#include "profile.h"
#include "tine.h"

/* Tensors at their planned byte offsets. */
#define TINE_ARENA(type, offset) ((type *)(void *)(arena + (offset)))
#define TINE_STATE(type, offset) ((type *)(void *)(state->bytes + (offset)))

/* An input or output. */
typedef struct {
    size_t bytes, alignment;
    int32_t first_layer, last_layer; /* while it is in use */
    size_t offset;                   /* of its place in the arena, or TINE_OUTSIDE */
} tine_port;

#define TINE_OUTSIDE ((size_t)-1)

static inline int tine_is_aligned(const void *pointer, size_t alignment) {
    return ((uintptr_t)pointer & (alignment - 1)) == 0;
}

static inline int tine_overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes) {
    const uintptr_t first = (uintptr_t)a, second = (uintptr_t)b;
    return a_bytes && b_bytes && (first < second ? second - first < a_bytes : first - second < b_bytes);
}

/* The inputs come first. A buffer may be in the arena only at its own place, and an output may share memory
 * only with buffers that are finished when it starts. */
static inline tine_status tine_check_ports(const tine_port *ports, const void *const *buffers, int inputs,
                                           int count, const uint8_t *arena, size_t arena_bytes) {
    for (int i = 0; i < count; i++) {
        const tine_port *port = &ports[i];
        if (port->bytes == 0) continue;
        if (!buffers[i]) return TINE_ERROR_NULL;
        if (!tine_is_aligned(buffers[i], port->alignment)) return TINE_ERROR_MISALIGNED;
        const int is_in_place = port->offset != TINE_OUTSIDE && buffers[i] == arena + port->offset;
        if (!is_in_place && tine_overlap(buffers[i], port->bytes, arena, arena_bytes))
            return TINE_ERROR_OVERLAP;
        for (int j = 0; j < i && i >= inputs; j++)
            if (ports[j].last_layer >= port->first_layer &&
                tine_overlap(buffers[i], port->bytes, buffers[j], ports[j].bytes))
                return TINE_ERROR_OVERLAP;
    }
    return TINE_OK;
}

#endif
