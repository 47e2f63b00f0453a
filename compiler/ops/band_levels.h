/* What the spectrum operators share: their checks, and the integer arithmetic from bands to the result.
 * docs/arithmetic.md states it. */
#ifndef TINE_OPS_BAND_LEVELS_H
#define TINE_OPS_BAND_LEVELS_H

#include "ops/filter_bank.h"
#include "ops/rounding.h"
#include "ops/spectrum.h"

#define SPECTRUM_ATTRIBUTES                                                                        \
    ATTRIBUTES(LogSpectrum, ATTRIBUTE(LogSpectrum, magnitude, BOOL),                               \
               ATTRIBUTE(LogSpectrum, root_epsilon, FLOAT), ATTRIBUTE(LogSpectrum, factor, FLOAT), \
               ATTRIBUTE(LogSpectrum, epsilon, FLOAT), ATTRIBUTE(LogSpectrum, floor, FLOAT),       \
               ATTRIBUTE(LogSpectrum, without_log, BOOL), ATTRIBUTE(LogSpectrum, gain, FLOAT),     \
               ATTRIBUTE(LogSpectrum, output, ENCODING)),                                          \
        .defaults = &plain_spectrum

extern const LogSpectrum plain_spectrum;

/* Checks the node's filters and attributes. */
void require_spectrum(Context *cx, const Node *node, int64_t bins);

/* Whether integers can hold the bands, with the epsilon. `strength_unit` is the real power or magnitude that
 * 1 stands for. Bands have 64 bits, or 32 more if they are long. */
bool fits_bands(Bank bank, double strength_unit, const LogSpectrum *attributes, bool are_long);
/* Whether noise of this power in each bin is below the weakest band that matters. */
bool resolves_floor(Bank bank, double noise, const LogSpectrum *attributes, double least_level);

typedef struct {
    const LogSpectrum *attributes;
    Bank bank;
    double weight_unit;
    int64_t epsilon;
    bool epsilon_is_upper; /* in long bands: it counts in 2^32 units */
    int32_t offset;
    tine_scale scale;
    tine_format output; /* holds the floor */
} Levels;

Levels plan_levels(Bank bank, double strength_unit, const LogSpectrum *attributes);

int64_t weight_steps(const Levels *plan, int64_t band, int64_t bin);
/* The result for a band of `band * 2^doublings` units. */
int32_t stored_level(const Levels *plan, int64_t band, int32_t doublings);

/* The members of a tine_log_spectrum_int_layer that the plan has. */
void set_level_fields(Lowering *lowering, Step *step, const Levels *plan);
/* Its `spectrum`, which the float kernel has too. */
void set_spectrum_field(Lowering *lowering, Step *step, Bank bank, int64_t input_stride,
                        int64_t output_stride);

#endif
