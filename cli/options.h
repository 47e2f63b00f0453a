/* The command line. */
#ifndef TINE_CLI_OPTIONS_H
#define TINE_CLI_OPTIONS_H

#include "device/client.h"
#include "driver/compile.h"

#include <stdio.h>

/* A bit per command. QUERY stands for ping, status and log. */
enum { COMPILE = 1, RUN = 2, VERIFY = 4, BENCH = 8, INSPECT = 16, TARGETS = 32 };
enum { SERVE = 64, SOURCES = 128, QUERY = 256, LOAD = 512, UNLOAD = 1024, INFER = 2048, RESET = 4096 };
enum { WORKER = 8192 };

typedef struct {
    CompileOptions compile;
    Strings inputs, bundle;
    const char *output, *classes, *labels, *report;
    Reading reading;
    const Compilation *compiled; /* of these options, if a worker has it already */

    DeviceAddress device;
    const char *operand; /* of `tine device` */
    uint32_t handle;     /* of a model or weights there; 0 unless given */
    bool names_target, wants_module;

    bool json, lists_operators, wants_checksums, wants_help;
} Options;

/* Parses what follows the command's name. Every failure here is wrong usage. */
Options parse_options(Context *cx, int command, const char *command_name, int count, char *const *words);

/* The same on top of a worker's options, for a command on the model that it has compiled. */
Options amend_options(Context *cx, const Options *base, int command, const char *command_name, int count,
                      char *const *words);

Strings option_names(Context *cx, int command);
/* Of an option that takes one of a few; else none. */
Strings option_values(Context *cx, int command, const char *name);

#endif
