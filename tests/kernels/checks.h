/* The checks. Each file of them is compiled twice, with SIDE defined as `tuned` and as `portable` and with
 * that side's headers, so it calls the kernels and reads their layout constants by their ordinary names. */
#ifndef TINE_CHECKS_H
#define TINE_CHECKS_H

#include "trial.h"

/* Floats may differ by rounding; bytes not at all. */
typedef enum { SAME_BYTES, CLOSE_FLOATS } Comparison;

/* A list ends with an entry without a name. */
typedef struct {
    const char *name;
    void (*run)(Trial *trial);
    int32_t trials;
    Comparison comparison;
} Check;

#define JOIN_NAMES(side, name) side##_##name
#define NAME_ON(side, name) JOIN_NAMES(side, name)
#define ON_THIS_SIDE(name) NAME_ON(SIDE, name)

extern const Check tuned_linear_s8[], portable_linear_s8[];
extern const Check tuned_linear_wide[], portable_linear_wide[];
extern const Check tuned_channelwise_s8[], portable_channelwise_s8[];
extern const Check tuned_products_int[], portable_products_int[];
extern const Check tuned_spectra[], portable_spectra[];
extern const Check tuned_fourier[], portable_fourier[];
extern const Check tuned_layers_f32[], portable_layers_f32[];
extern const Check tuned_normalize_int[], portable_normalize_int[];
extern const Check tuned_elementwise_int[], portable_elementwise_int[];

#endif
