/* Rows of complex bins, and the bands that they are summed into. */
#ifndef TINE_FILTER_BANK_H
#define TINE_FILTER_BANK_H

#include "base.h"

/* A bank is two arrays. `spans` has each band's first bin and its count of bins, and `weights` has that many
 * weights for each band in turn. If both are NULL, each bin is a band. */
typedef struct {
    int32_t bins, bands, input_stride, output_stride;
    int32_t of_magnitude; /* rather than of power */
    int32_t without_log;  /* the result is the band itself */
} tine_spectrum;

#endif
