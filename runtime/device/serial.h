/* Frames on a stream of bytes, delimited as SLIP does (RFC 1055). A delimiter comes before each frame too, so
 * whatever a dead client left half sent cannot swallow the next one's request, and no timer is needed. */
#ifndef TINE_SERIAL_H
#define TINE_SERIAL_H

#include "protocol.h"

enum {
    TINE_SERIAL_END = 0xc0,
    TINE_SERIAL_ESCAPE = 0xdb,
    TINE_SERIAL_ESCAPED_END = 0xdc,
    TINE_SERIAL_ESCAPED_ESCAPE = 0xdd,
    TINE_SERIAL_BYTES = 2 * TINE_FRAME_BYTES + 2 /* the most that a frame becomes */
};

/* Start from zeros. */
typedef struct {
    size_t count;
    bool is_escaped;
} tine_serial_reader;

/* Returns 0 until the byte ends a frame, and then its size: one more than the limit if it was too long. */
static inline size_t tine_serial_take(tine_serial_reader *reader, uint8_t byte, tine_frame *frame) {
    const size_t count = reader->count;
    const bool was_escaped = reader->is_escaped;
    reader->is_escaped = byte == TINE_SERIAL_ESCAPE;
    if (byte == TINE_SERIAL_END) {
        reader->count = 0;
        return count;
    }
    if (reader->is_escaped || count > TINE_FRAME_BYTES) return 0;
    if (was_escaped) byte = byte == TINE_SERIAL_ESCAPED_END ? TINE_SERIAL_END : TINE_SERIAL_ESCAPE;
    if (count < TINE_FRAME_BYTES) ((uint8_t *)frame)[count] = byte;
    reader->count++;
    return 0;
}

/* Returns how many bytes the sealed frame became. */
static inline size_t tine_serial_encode(const tine_frame *frame, uint8_t line[TINE_SERIAL_BYTES]) {
    size_t count = 0;
    line[count++] = TINE_SERIAL_END;
    for (size_t i = 0; i < frame->header.bytes; i++) {
        uint8_t byte = ((const uint8_t *)frame)[i];
        if (byte == TINE_SERIAL_END || byte == TINE_SERIAL_ESCAPE) {
            line[count++] = TINE_SERIAL_ESCAPE;
            byte = byte == TINE_SERIAL_END ? TINE_SERIAL_ESCAPED_END : TINE_SERIAL_ESCAPED_ESCAPE;
        }
        line[count++] = byte;
    }
    line[count++] = TINE_SERIAL_END;
    return count;
}

#endif
