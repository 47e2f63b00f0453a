/* A model's weights in a file of their own, which is used where it lies. docs/formats.md specifies it. */
#ifndef TINE_WEIGHTS_FILE_H
#define TINE_WEIGHTS_FILE_H

#include "checksum.h"
#include "tine.h"

enum { TINE_WEIGHTS_MAGIC = 0x574e4954 /* "TINW" */, TINE_WEIGHTS_VERSION = 1, TINE_WEIGHTS_START = 128 };

/* Zeros follow it up to TINE_WEIGHTS_START, which keeps the data aligned for any vector unit. */
typedef struct {
    uint32_t magic, version;
    uint32_t checksum; /* of all that follows it */
    uint32_t bytes;    /* of the whole file */
    uint32_t kernels;  /* the checksum of the name of the instruction set that they are packed for */
    uint32_t plan[2];  /* the identity of the code that reads them */
} tine_weights_header;

/* Whether the file is whole, whichever model it is for. `size` may exceed it, as a flash partition does. The
 * file must be aligned to 4 bytes. */
static inline tine_status tine_check_weights_file(const void *file, size_t size) {
    const tine_weights_header *header = (const tine_weights_header *)file;
    const size_t unsummed = offsetof(tine_weights_header, bytes);
    if (size >= sizeof header->magic && header->magic != TINE_WEIGHTS_MAGIC) return TINE_ERROR_WEIGHTS_FORMAT;
    if (size < TINE_WEIGHTS_START) return TINE_ERROR_WEIGHTS_CUT;
    if (header->version != TINE_WEIGHTS_VERSION || header->bytes < TINE_WEIGHTS_START)
        return TINE_ERROR_WEIGHTS_FORMAT;
    if (size < header->bytes) return TINE_ERROR_WEIGHTS_CUT;
    const uint32_t sum = tine_checksum(0, (const uint8_t *)file + unsummed, header->bytes - unsummed);
    return sum == header->checksum ? TINE_OK : TINE_ERROR_WEIGHTS_DAMAGED;
}

/* And whether it is for the model that expects this header, whose checksum does not count. */
static inline tine_status tine_check_weights(const void *file, size_t size, size_t alignment,
                                             const tine_weights_header *expected) {
    const tine_weights_header *header = (const tine_weights_header *)file;
    if (!file) return TINE_ERROR_NULL;
    if ((uintptr_t)file & (alignment - 1)) return TINE_ERROR_MISALIGNED;
    const tine_status status = tine_check_weights_file(file, size);
    if (status != TINE_OK) return status;
    if (header->kernels != expected->kernels) return TINE_ERROR_WEIGHTS_TARGET;
    const int fits = header->plan[0] == expected->plan[0] && header->plan[1] == expected->plan[1] &&
                     header->bytes == expected->bytes;
    return fits ? TINE_OK : TINE_ERROR_WEIGHTS_PLAN;
}

#endif
