/* Frames to and from a device, through a serial port or Linux's RPMsg. */
#ifndef TINE_DEVICE_LINK_H
#define TINE_DEVICE_LINK_H

#include "../../runtime/device/protocol.h"
#include "base/context.h"

typedef struct Link Link;

/* It is this process's alone until the context is destroyed. A `baud` of 0 keeps the port's speed. */
Link *open_link(Context *cx, const char *path, int baud);
/* On a descriptor that stays the caller's: a stream of bytes, or one that keeps messages apart. */
Link *link_on_descriptor(Context *cx, const char *name, int descriptor, bool is_stream);

/* Sends a request that has its type and body, and returns the reply, which lasts until the next. Fails if
 * none comes in time. */
const tine_frame *exchange_frames(Link *link, tine_frame *request, size_t body_bytes, double seconds);

#endif
