/* What several commands print. */
#ifndef TINE_CLI_REPORT_H
#define TINE_CLI_REPORT_H

#include "base/difference.h"
#include "execute/measure.h"
#include "json_writer.h"
#include "options.h"
#include "terminal.h"

/* Time, or what the target's emulator counts. */
const char *cost_text(Context *cx, const Target *target, int64_t cost);
const char *kernel_text(Context *cx, const Program *program, const Step *step);
const char *decibels_text(Context *cx, Difference difference);
/* "on cortex-m4 under emulation" */
const char *place_text(Context *cx, const Target *target);

/* The layers that `auto` took out of int8, if it ran. */
Nodes widened_layers(const Compilation *compilation);
void print_search(Context *cx, const Compilation *compilation);
void write_search(JsonWriter *json, const Compilation *compilation);

/* The measurement may be NULL. */
void print_costs(Context *cx, const Compilation *compilation, const Measurement *measurement);
void write_costs(JsonWriter *json, const Compilation *compilation, const EmitOptions *options,
                 const Measurement *measurement);

void write_tensor_type(JsonWriter *json, const char *name, Type type);

#endif
