/* What the interfaces of all compiled models share. */
#ifndef TINE_H
#define TINE_H

#include <stddef.h>
#include <stdint.h>

/* The numbers never change, and new ones may be added. */
typedef enum {
    TINE_OK = 0,
    TINE_ERROR_NULL = 1,            /* a pointer that is needed is NULL */
    TINE_ERROR_MISALIGNED = 2,      /* a buffer lacks the alignment that the model's header states */
    TINE_ERROR_NOT_INITIALISED = 3, /* init has not succeeded on this state */
    TINE_ERROR_INDEX = 4,           /* the model computed an index out of range; reset it before going on */
    TINE_ERROR_OVERLAP = 5,         /* a buffer shares memory with the arena, or with one still needed */
    TINE_ERROR_DELEGATE = 6,        /* the delegate's library, or your function, reported a failure */
    /* Of the core maker's library: */
    TINE_ERROR_LIBRARY_CALL = 7,     /* it refused a call; reset the model before going on */
    TINE_ERROR_LIBRARY_SCRATCH = 8,  /* it wants more scratch than was planned */
    TINE_ERROR_LIBRARY_ROUNDING = 9, /* it was built with single rounding */
    /* Of a streamed model: */
    TINE_ERROR_FRAMES = 10, /* finish was given more frames than a call takes, or a negative number */
    /* Of a weights file: */
    TINE_ERROR_WEIGHTS_FORMAT = 11, /* it is none, or of a later version */
    TINE_ERROR_WEIGHTS_CUT = 12,
    TINE_ERROR_WEIGHTS_DAMAGED = 13,
    TINE_ERROR_WEIGHTS_TARGET = 14, /* it is packed for other kernels */
    TINE_ERROR_WEIGHTS_PLAN = 15,   /* it is for another structure, other options or another release */
    TINE_ERROR_SELFTEST = 16        /* a result is beyond its tolerance */
} tine_status;

static inline const char *tine_status_text(tine_status status) {
    switch (status) {
    case TINE_OK: return "ok";
    case TINE_ERROR_NULL: return "a pointer is NULL";
    case TINE_ERROR_MISALIGNED: return "a buffer is misaligned";
    case TINE_ERROR_NOT_INITIALISED: return "the state is not initialised";
    case TINE_ERROR_INDEX: return "an index is out of range";
    case TINE_ERROR_OVERLAP: return "a buffer overlaps another or the arena";
    case TINE_ERROR_DELEGATE: return "the delegate failed";
    case TINE_ERROR_LIBRARY_CALL: return "the NN library refused a call";
    case TINE_ERROR_LIBRARY_SCRATCH: return "the NN library wants more scratch than was planned";
    case TINE_ERROR_LIBRARY_ROUNDING: return "the NN library was built with single rounding";
    case TINE_ERROR_FRAMES: return "a call cannot have so many frames";
    case TINE_ERROR_WEIGHTS_FORMAT: return "not a weights file of a known version";
    case TINE_ERROR_WEIGHTS_CUT: return "the weights file is cut off";
    case TINE_ERROR_WEIGHTS_DAMAGED: return "the weights file is damaged";
    case TINE_ERROR_WEIGHTS_TARGET: return "the weights file is for another target";
    case TINE_ERROR_WEIGHTS_PLAN: return "the weights file is for another model";
    case TINE_ERROR_SELFTEST: return "the self-test failed";
    }
    return "unknown status";
}

/* The numbers never change. A boolean is a byte of 0 or 1, and F16 is IEEE half precision. */
typedef enum {
    TINE_ELEMENT_F32 = 0,
    TINE_ELEMENT_I8 = 1,
    TINE_ELEMENT_U8 = 2,
    TINE_ELEMENT_I16 = 3,
    TINE_ELEMENT_I32 = 4,
    TINE_ELEMENT_I64 = 5,
    TINE_ELEMENT_BOOL = 6,
    TINE_ELEMENT_F16 = 7
} tine_element;

/* real = scale * (stored - zero_point) */
typedef struct {
    float scale;
    int32_t zero_point;
} tine_quantization;

/* Goes in front of a declaration. Define it yourself for a compiler without GNU attributes. */
#ifndef TINE_ALIGNED
#define TINE_ALIGNED(bytes) __attribute__((aligned(bytes)))
#endif

#endif
