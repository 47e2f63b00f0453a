/* Building a program as a module that a device can load. docs/formats.md specifies the file. */
#ifndef TINE_DEVICE_MODULE_H
#define TINE_DEVICE_MODULE_H

#include "base/cursor.h"
#include "emit/emit.h"

typedef struct {
    Bytes file;
    Bytes weights; /* their file; empty if they are in the module */
} Module;

/* Fails, saying why, if the target can have no modules. */
void require_modules(Context *cx, const Target *target);
/* What a module and a device call the target: `host` says nothing about a machine elsewhere. */
const char *module_target_name(const Target *target);

Module build_module(const Program *program, const EmitOptions *options);

#endif
