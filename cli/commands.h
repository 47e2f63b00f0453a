/* One function per command. Each fails if it does not succeed. */
#ifndef TINE_CLI_COMMANDS_H
#define TINE_CLI_COMMANDS_H

#include "options.h"

void compile_command(Context *cx, const Options *options);
void run_command(Context *cx, const Options *options);
void verify_command(Context *cx, const Options *options);
void bench_command(Context *cx, const Options *options);
void inspect_command(Context *cx, const Options *options);
void targets_command(Context *cx, const Options *options);

/* device.c */
void device_ping_command(Context *cx, const Options *options);
void device_status_command(Context *cx, const Options *options);
void device_log_command(Context *cx, const Options *options);
void device_load_command(Context *cx, const Options *options);
void device_unload_command(Context *cx, const Options *options);
void device_infer_command(Context *cx, const Options *options);
void device_reset_command(Context *cx, const Options *options);
void device_serve_command(Context *cx, const Options *options);
void device_sources_command(Context *cx, const Options *options);

#endif
