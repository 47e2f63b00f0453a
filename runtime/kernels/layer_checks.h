/* Checksums of each layer's result, with which a self-test finds the first that differs. */
#ifndef TINE_LAYER_CHECKS_H
#define TINE_LAYER_CHECKS_H

#include "checksum.h"
#include "descriptor.h"
#include "f16.h"
#include "selftest.h"

/* Bytes that must be the same have a `unit` of 0. For the others it is 1 over the values' length as a vector.
 */
typedef struct {
    uint32_t checksum;
    float unit, signed_sum;
} tine_layer_sum;

struct tine_layer_checks {
    const tine_layer_sum *next;
    float tolerance;
    int32_t first_wrong; /* -1 so far */
};

/* Strides are in elements. */
typedef struct {
    int32_t element, element_bytes, rank;
    int32_t shape[TINE_MAX_RANK], strides[TINE_MAX_RANK];
} tine_layout;

static inline float tine_stored_number(uint32_t element, const void *data, ptrdiff_t at) {
    switch (element) {
    case TINE_ELEMENT_F32: return ((const float *)data)[at];
    case TINE_ELEMENT_F16: return tine_f16_to_float(((const tine_f16 *)data)[at]);
    case TINE_ELEMENT_I8: return (float)((const int8_t *)data)[at];
    case TINE_ELEMENT_I16: return (float)((const int16_t *)data)[at];
    case TINE_ELEMENT_I32: return (float)((const int32_t *)data)[at];
    case TINE_ELEMENT_I64: return (float)((const int64_t *)data)[at];
    default: return (float)((const uint8_t *)data)[at];
    }
}

static inline int tine_is_finite(float x) { return x * 0 == 0; }
static inline float tine_distance(float a, float b) { return a > b ? a - b : b - a; }

static inline void tine_check_layer(tine_layer_checks *checks, int32_t layer, const tine_layout *layout,
                                    const void *data) {
    const tine_layer_sum *expected = checks->next++;
    uint32_t count = 1, checksum = 0;
    float signed_sum = 0;
    for (int32_t axis = 0; axis < layout->rank; axis++) count *= (uint32_t)layout->shape[axis];
    for (uint32_t i = 0; i < count; i++) {
        ptrdiff_t at = 0;
        for (int32_t axis = layout->rank - 1, rest = (int32_t)i; axis >= 0; rest /= layout->shape[axis--])
            at += (ptrdiff_t)(rest % layout->shape[axis]) * layout->strides[axis];
        if (expected->unit == 0) {
            checksum = tine_checksum(checksum, (const uint8_t *)data + at * layout->element_bytes,
                                     (size_t)layout->element_bytes);
            continue;
        }
        const float value = tine_stored_number((uint32_t)layout->element, data, at) * expected->unit;
        if (tine_is_finite(value))
            signed_sum += tine_is_subtracted(i) ? -value : value;
        else
            checksum++;
    }
    const int is_right = checksum == expected->checksum &&
                         tine_distance(signed_sum, expected->signed_sum) <= checks->tolerance;
    if (!is_right && checks->first_wrong < 0) checks->first_wrong = layer;
}

#endif
