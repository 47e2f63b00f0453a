/* The options of devices and modules. */
#include "device/module.h"
#include "option_table.h"
#include "sound_output.h"

#include <stdlib.h>

static uint32_t positive_number(const Parser *parser, const char *value, long long most, const char *usage) {
    char *end;
    long long number = strtoll(value, &end, 10);
    if (*end || number < 1 || number > most) fail(parser->cx, "%s, not '%s'", usage, value);
    return (uint32_t)number;
}

void take_device(Parser *parser, const char *value) { parser->options.device.port = value; }
void take_shared_memory(Parser *parser, const char *value) { parser->options.device.shared_memory = value; }
void take_module(Parser *parser, const char *value) { (void)value, parser->options.wants_module = true; }

void take_baud(Parser *parser, const char *value) {
    parser->options.device.baud =
        (int)positive_number(parser, value, INT32_MAX, "--baud takes bits per second, as in 115200");
}

void take_model_handle(Parser *parser, const char *value) {
    parser->options.handle =
        positive_number(parser, value, UINT32_MAX, "a handle is the number that `tine device load` prints");
}

static void settle_device_command(Parser *parser, int command, const char *command_name) {
    Context *cx = parser->cx;
    Options *options = &parser->options;
    if (!options->device.port) options->device.port = getenv("TINE_DEVICE");
    if (!options->device.port || !*options->device.port)
        fail(cx, "name the device's port with --device PORT, or in TINE_DEVICE");
    if (command & (LOAD | UNLOAD | INFER) && !options->operand)
        fail(cx, "something is missing: tine %s %s ...", command_name, command == LOAD ? "FILE" : "HANDLE");
    if (command != LOAD && options->operand) take_model_handle(parser, options->operand);
    if (command == INFER && options->output && is_sound_path(options->output))
        fail(cx, "`tine device infer` writes arrays; for sound, use `tine run MODEL --device PORT`");
}

void settle_device(Parser *parser, int command, const char *command_name) {
    const Options *options = &parser->options;
    const EmitOptions *emit = &options->compile.emit;
    if (command & (ASKING | SERVE)) settle_device_command(parser, command, command_name);
    if (!options->device.port && (options->device.baud || options->device.shared_memory))
        fail(parser->cx, "%s needs --device PORT", options->device.baud ? "--baud" : "--shared-memory");
    if (options->device.port && emit->external_sources.count)
        fail(parser->cx, "on a device, the firmware has your function; leave --external-source out");
    if (options->wants_module && options->bundle.count)
        note(parser->cx, "the self-test is in the folder's C alone, not in the module");
    if (options->wants_module || options->device.port) require_modules(parser->cx, emit->target);
}
