/* What --board names: a target with its memories. docs/memory.md describes the file. */
#ifndef TINE_TARGET_HARDWARE_H
#define TINE_TARGET_HARDWARE_H

#include "target/pool.h"
#include "target/target.h"

enum { NO_FLASH_LIMIT = -1 };

typedef struct {
    const Target *target; /* NULL if it is not stated */
    MemoryPools pools;
    int64_t flash_bytes;
} Hardware;

/* From the name of a preset, or else the path of a board file. */
Hardware read_board(Context *cx, const char *name);

/* Whatever `changes` states replaces what the board does. A pool of a new name comes after the board's. */
Hardware change_hardware(Context *cx, Hardware board, const Hardware *changes);

#endif
