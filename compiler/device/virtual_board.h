/* A board without hardware: the firmware runs here, and a pseudo-terminal is its serial port. */
#ifndef TINE_DEVICE_VIRTUAL_BOARD_H
#define TINE_DEVICE_VIRTUAL_BOARD_H

#include "base/process.h"
#include "device/client.h"
#include "target/pool.h"
#include "target/target.h"

/* Creates the address's files, which go with the context, and returns once the firmware answers. */
Process *start_virtual_board(Context *cx, const Target *target, const MemoryPools *pools,
                             const DeviceAddress *address);
/* Returns when the user interrupts; fails if the firmware stops first. */
void keep_virtual_board(Context *cx, Process *firmware);

#endif
