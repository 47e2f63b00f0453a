/* The resident service's sources, and a firmware of them that runs on this machine. */
#ifndef TINE_DEVICE_FIRMWARE_H
#define TINE_DEVICE_FIRMWARE_H

#include "execute/workshop.h"
#include "target/pool.h"

/* Replaces only files that Tine wrote, and none of them unless all could be written. */
void write_device_sources(Context *cx, const char *folder);

/* Where a native firmware that has shared memory finds it. */
enum { SHARED_DESCRIPTOR = 3 };

/* `pools` may state the sizes of "fast" and "main". Returns the command that runs it. */
Command build_firmware(Workshop shop, const MemoryPools *pools, bool has_shared_memory);

#endif
