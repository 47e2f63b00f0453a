/* Runs CMSIS-DSP's 512-point real transforms on standard input, each between two readings of the counter. */
#include "dsp/transform_functions.h"
#include "platform.h"

enum { LENGTH = 512 };

#define COUNTED(call) (tine_platform_clock(), (call), tine_platform_clock())

/* The integer transforms write both halves of the spectrum. */
#define THERE_AND_BACK(type, forward, inverse)               \
    do {                                                     \
        static type signal[2 * LENGTH], bins[2 * LENGTH];    \
        tine_platform_read(signal, LENGTH * sizeof *signal); \
        COUNTED(forward);                                    \
        tine_platform_write(bins, LENGTH * sizeof *bins);    \
        COUNTED(inverse);                                    \
    } while (0)

int main(void) {
    arm_rfft_fast_instance_f32 floats;
    arm_rfft_instance_q31 words[2];
    arm_rfft_instance_q15 halves[2];
    arm_rfft_fast_init_512_f32(&floats);
    for (uint32_t is_inverse = 0; is_inverse < 2; is_inverse++) {
        arm_rfft_init_512_q31(&words[is_inverse], is_inverse, 1);
        arm_rfft_init_512_q15(&halves[is_inverse], is_inverse, 1);
    }
    THERE_AND_BACK(float, arm_rfft_fast_f32(&floats, signal, bins, 0),
                   arm_rfft_fast_f32(&floats, bins, signal, 1));
    THERE_AND_BACK(q31_t, arm_rfft_q31(&words[0], signal, bins), arm_rfft_q31(&words[1], bins, signal));
    THERE_AND_BACK(q15_t, arm_rfft_q15(&halves[0], signal, bins), arm_rfft_q15(&halves[1], bins, signal));
    return 0;
}
