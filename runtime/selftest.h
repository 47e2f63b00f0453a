/* What a model's self-test reports. docs/deployment.md describes it. */
#ifndef TINE_SELFTEST_H
#define TINE_SELFTEST_H

#include "tine.h"

/* Later versions add members at the end. */
typedef struct {
    int32_t calls; /* that were made */
    /* Of the first output that failed, or if none did, of the least accurate; over all calls. */
    int32_t output;
    uint32_t values, mismatches; /* those that differ at all */
    float max_error;             /* in real numbers */
    float sqnr_db, min_sqnr_db;  /* reached and demanded; TINE_EXACT_DB for no difference */
    /* With --layer-checksums: the first layer that differs, by its number in `tine bench`; else -1. */
    int32_t layer, layer_call;
} tine_selftest_report;

#define TINE_EXACT_DB 999.0F

typedef struct tine_layer_checks tine_layer_checks;

/* A float layer's checksum is the sum of its values with these signs. An error then moves it by about the
 * error's own length, and rounding hardly at all. */
static inline int tine_is_subtracted(uint32_t index) {
    index *= 0x9e3779b1U;
    return (int)((index ^ index >> 15) * 0x85ebca6bU >> 31);
}

#endif
