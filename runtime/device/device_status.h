/* What the loader and the service report. */
#ifndef TINE_DEVICE_STATUS_H
#define TINE_DEVICE_STATUS_H

#include "tine.h"

/* The numbers never change. Those below 32 are a model's own tine_status, which passes through. */
typedef enum {
    TINE_DEVICE_OK = 0,
    TINE_DEVICE_POOL_EXHAUSTED = 32,
    TINE_DEVICE_MODULE_FORMAT = 33,
    TINE_DEVICE_MODULE_CUT = 34,
    TINE_DEVICE_MODULE_DAMAGED = 35,
    TINE_DEVICE_MODULE_TARGET = 36,
    TINE_DEVICE_MODULE_ABI = 37,
    TINE_DEVICE_MODULE_BOUNDS = 38,
    TINE_DEVICE_NOT_ACCEPTED = 39,
    TINE_DEVICE_FRAME_MALFORMED = 40,
    TINE_DEVICE_FRAME_OVERSIZED = 41,
    TINE_DEVICE_FRAME_DAMAGED = 42,
    TINE_DEVICE_PROTOCOL_VERSION = 43,
    TINE_DEVICE_UNKNOWN_REQUEST = 44,
    TINE_DEVICE_STALE_HANDLE = 45,
    TINE_DEVICE_OUT_OF_RANGE = 46,
    TINE_DEVICE_TRANSFER_INCOMPLETE = 47,
    TINE_DEVICE_TRANSFER_ABANDONED = 48,
    TINE_DEVICE_NEEDS_WEIGHTS = 49,
    TINE_DEVICE_HAS_OWN_WEIGHTS = 50
} tine_device_status;

static inline const char *tine_device_status_text(tine_device_status status) {
    switch (status) {
    case TINE_DEVICE_OK: break;
    case TINE_DEVICE_POOL_EXHAUSTED: return "the pools have no room";
    case TINE_DEVICE_MODULE_FORMAT: return "not a module of a known version";
    case TINE_DEVICE_MODULE_CUT: return "the module is cut off";
    case TINE_DEVICE_MODULE_DAMAGED: return "the module is damaged";
    case TINE_DEVICE_MODULE_TARGET: return "the module is for another target";
    case TINE_DEVICE_MODULE_ABI: return "the module is for another ABI";
    case TINE_DEVICE_MODULE_BOUNDS: return "the module points outside itself";
    case TINE_DEVICE_NOT_ACCEPTED: return "the firmware's own check refused the file";
    case TINE_DEVICE_FRAME_MALFORMED: return "a frame has the wrong length";
    case TINE_DEVICE_FRAME_OVERSIZED: return "a frame is too long";
    case TINE_DEVICE_FRAME_DAMAGED: return "a frame is damaged";
    case TINE_DEVICE_PROTOCOL_VERSION: return "a frame is of another version of the protocol";
    case TINE_DEVICE_UNKNOWN_REQUEST: return "the request is unknown";
    case TINE_DEVICE_STALE_HANDLE: return "nothing has that handle";
    case TINE_DEVICE_OUT_OF_RANGE: return "a port or a range of bytes does not exist";
    case TINE_DEVICE_TRANSFER_INCOMPLETE: return "not all of the file has arrived";
    case TINE_DEVICE_TRANSFER_ABANDONED: return "a transfer was abandoned";
    case TINE_DEVICE_NEEDS_WEIGHTS: return "the model has no weights";
    case TINE_DEVICE_HAS_OWN_WEIGHTS: return "the model's weights are built in";
    }
    return tine_status_text((tine_status)status);
}

#endif
