/* What a client and the resident service say to each other: one reply to each request. Both ends are
 * little-endian. docs/formats.md specifies it. */
#ifndef TINE_PROTOCOL_H
#define TINE_PROTOCOL_H

#include "allocator.h"
#include "descriptor.h"
#include "module_file.h"

enum {
    TINE_PROTOCOL_VERSION = 1,
    TINE_FRAME_BYTES = 512,
    TINE_CHUNK_BYTES = 448, /* keeps a frame within the 496 bytes that Linux's RPMsg carries */
    TINE_NAME_BYTES = 64,
    TINE_LOG_EVENTS = 16
};

/* The comments name the body of the request, and after the arrow that of its reply. */
typedef enum {
    TINE_REQUEST_PING = 1,    /* -> identity. It starts a client's turn: see `tine_load_request` */
    TINE_REQUEST_STATUS = 2,  /* -> status */
    TINE_REQUEST_LOG = 3,     /* -> log */
    TINE_REQUEST_BEGIN = 4,   /* number, a file's bytes -> handle of a transfer */
    TINE_REQUEST_WRITE = 5,   /* write, to a transfer or a model's port */
    TINE_REQUEST_READ = 6,    /* span, of a model's port -> data */
    TINE_REQUEST_LOAD = 7,    /* load -> handle of a model or of weights */
    TINE_REQUEST_UNLOAD = 8,  /* handle of either */
    TINE_REQUEST_MODEL = 9,   /* handle -> model */
    TINE_REQUEST_PORT = 10,   /* item, a port's number -> port */
    TINE_REQUEST_INFER = 11,  /* handle -> number, the clock's ticks */
    TINE_REQUEST_FINISH = 12, /* item, the frames after which a streamed signal ends */
    TINE_REQUEST_RESET = 13,  /* handle; 0 unloads everything */
    TINE_REPLY = 0x8000       /* added to the request's type */
} tine_request_type;

typedef struct {
    uint32_t checksum; /* of all that follows it */
    uint16_t version, type;
    uint16_t bytes;    /* of the whole frame */
    uint16_t status;   /* of a reply, which has a body only if this is 0 */
    uint32_t sequence; /* the client's choice, which the reply repeats */
} tine_frame_header;

#define TINE_IN_FRAME 0xffffffffU

typedef struct {
    uint32_t handle, port, offset, bytes;
    uint32_t shared_offset; /* of the data in shared memory, or TINE_IN_FRAME */
} tine_data_range;

/* A ping drops what an earlier client left behind: a transfer, and models that are temporary. */
typedef struct {
    uint32_t transfer;
    uint32_t model; /* that the file has weights for; 0 if it is a module */
    uint32_t is_temporary;
} tine_load_request;

typedef struct {
    char target[TINE_TARGET_NAME_BYTES];
    uint32_t shared_bytes;
} tine_identity;

typedef struct {
    tine_pool_usage fast, main;
    uint32_t first_model; /* 0 if there is none */
    uint32_t inferences, failures;
} tine_status_report;

typedef struct {
    uint16_t request, status;
    uint32_t handle;
} tine_event;

typedef struct {
    uint32_t count;                     /* since the service started */
    tine_event events[TINE_LOG_EVENTS]; /* event N is at N % TINE_LOG_EVENTS */
} tine_log;

typedef struct {
    uint32_t next_model; /* 0 after the last */
    uint32_t checksum;   /* of its module */
    uint32_t weights;    /* their handle, or 0 */
    uint32_t weights_bytes, input_count, output_count, hop, flush_calls;
    char name[TINE_NAME_BYTES];
} tine_model_report;

typedef struct {
    uint32_t element, rank, bytes;
    int32_t shape[TINE_MAX_RANK];
    tine_quantization quantization;
    int32_t time_axis, frames, delay;
    char name[TINE_NAME_BYTES];
} tine_port_report;

typedef union {
    uint32_t handle, number;
    struct {
        uint32_t handle, number;
    } item;
    tine_data_range span;
    struct {
        tine_data_range span;
        uint8_t data[TINE_CHUNK_BYTES];
    } write;
    tine_load_request load;
    tine_identity identity;
    tine_status_report status;
    tine_log log;
    tine_model_report model;
    tine_port_report port;
    uint8_t data[TINE_FRAME_BYTES - sizeof(tine_frame_header)];
} tine_frame_body;

typedef struct {
    tine_frame_header header;
    tine_frame_body body;
} tine_frame;

static inline uint32_t tine_frame_checksum(const tine_frame *frame) {
    const size_t unsummed = sizeof frame->header.checksum;
    return tine_checksum(0, (const uint8_t *)frame + unsummed, frame->header.bytes - unsummed);
}

/* Completes a header that has its type, status and sequence. Returns the frame's size. */
static inline size_t tine_seal_frame(tine_frame *frame, size_t body_bytes) {
    frame->header.version = TINE_PROTOCOL_VERSION;
    frame->header.bytes = (uint16_t)(sizeof frame->header + body_bytes);
    frame->header.checksum = tine_frame_checksum(frame);
    return frame->header.bytes;
}

#endif
