/* Only for the inline functions of CMSIS-DSP's headers; the transforms call none of it. */
#define sqrtf __builtin_sqrtf
#define NAN __builtin_nanf("")
#define INFINITY __builtin_inff()
