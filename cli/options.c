#include "options.h"

#include "base/files.h"
#include "option_table.h"
#include "progress.h"
#include "sound_output.h"
#include "target/licensed.h"

#include <math.h>
#include <string.h>

void print_option_help(FILE *stream, int command) {
    enum { HELP_COLUMN = 28 };
    for (const Option *option = known_options; option->name; option++) {
        if (!(option->commands & command)) continue;
        int width = fprintf(stream, "  %s %s", option->name, option->argument ? option->argument : "");
        fprintf(stream, "%*s%s\n", HELP_COLUMN - width, "", option->help);
    }
}

static const Option *find_option(const char *name, int command) {
    for (const Option *option = known_options; option->name; option++)
        if (option->commands & command &&
            (same_string(name, option->name) || (option->alias && same_string(name, option->alias))))
            return option;
    return NULL;
}

static bool is_option(const char *word) {
    return word[0] == '-' && word[1] != '\0' && (word[1] < '0' || word[1] > '9');
}

/* Returns how many of the words after the option it used. */
static int take_option(Parser *parser, const char *attached, int count, char *const *rest) {
    const Option *option = parser->option;
    if (!option->argument && attached) fail(parser->cx, "%s takes no value", option->name);
    if (!option->argument || attached) {
        option->take(parser, attached);
        return 0;
    }
    int used = 0;
    while (used < count && !is_option(rest[used]) && (used == 0 || ends_with(option->argument, "...")))
        option->take(parser, rest[used++]);
    if (used == 0) fail(parser->cx, "%s needs %s", option->name, option->argument);
    return used;
}

static void check_combination(Context *cx, int command, const char *command_name, const Options *options) {
    const CompileOptions *compile = &options->compile;
    const PrecisionOptions *precision = &compile->precision;
    if (command & READING && !compile->path && !options->lists_operators)
        fail(cx, "name the model first: tine %s MODEL ...", command_name);
    if (command & (COMPILE | SOURCES) && (!options->output || !*options->output))
        fail(cx, "name the folder to write with -o DIR");
    if (command & (RUN | INFER) && options->output && !ends_with(options->output, ".npz") &&
        !ends_with(options->output, ".npy") && !ends_with(options->output, ".bin") &&
        !is_sound_path(options->output))
        fail(cx, "-o takes a name that ends in .npz, .npy, .bin or .wav, or - for raw PCM, not '%s'",
             options->output);
    if (command == RUN && options->output && same_string(options->output, "-") &&
        (options->json || options->classes || compile->passes.dump))
        fail(cx, "-o - fills standard output with sound, which leaves no room for text; name a .wav file");
    if (precision->quantized_io && !needs_calibration(precision) && precision->wanted != PRECISION_AS_FILE &&
        precision->wanted != PRECISION_F16)
        fail(cx, "--io quantized needs --precision f16, int8, uint8, int16 or auto");
    if (options->wants_checksums && !options->bundle.count)
        fail(cx, "--layer-checksums belongs to the self-test; add --bundle FILE");
    if (command == VERIFY && options->classes && !options->labels)
        fail(cx, "--classes names the classes of --labels; add --labels FILE");
    if (precision->wanted == PRECISION_AUTO && isnan(precision->min_decibels))
        fail(cx, "--precision auto needs the accuracy to keep, as in --min-sqnr 30");
    if (precision->calibration.count && !needs_calibration(precision) && precision->wanted != PRECISION_W8)
        note(cx, "--calibrate has no effect without a --precision that quantizes");
}

static bool is_application_processor(const Target *target) {
    const char *triple = target->toolchain->triple;
    return !stand_in_of(target) && (!triple || starts_with(triple, "aarch64"));
}

static void check_xnnpack(Context *cx, int command, const CompileOptions *compile) {
    const Target *target = compile->emit.target;
    if (!is_application_processor(target))
        fail(cx, "XNNPACK does not run on %s; choose an x86-64 or AArch64 target, or use --delegate external",
             target->name);
    if (command & RUNNING && is_emulated(target))
        fail(cx,
             "Tine's emulated programs have no C library, which XNNPACK needs; use `tine compile` for %s, or "
             "--target host",
             target->name);
    const char *budget = compile->memory.ram                      ? "--ram"
                         : compile->memory.uses_dma               ? "--dma"
                         : compile->memory.pools.count            ? "--pool"
                         : compile->flash_bytes != NO_FLASH_LIMIT ? "--flash"
                                                                  : NULL;
    if (budget)
        fail(cx,
             "XNNPACK brings its own code and allocates its own memory, so %s cannot hold; leave one of them "
             "out",
             budget);
}

static void check_delegate(Context *cx, int command, const Options *options) {
    const CompileOptions *compile = &options->compile;
    DelegateKind kind = compile->delegate.kind;
    Strings sources = compile->emit.external_sources;
    if (kind != DELEGATE_EXTERNAL && (compile->delegate.chosen.count || sources.count))
        fail(cx, "%s needs --delegate external", sources.count ? "--external-source" : "--external");
    if (kind == DELEGATE_EXTERNAL && command & RUNNING && sources.count == 0 && !options->device.port)
        fail(cx, "running the model takes your function; add --external-source with the C file that defines "
                 "tine_external_port");
    for (int i = 0; i < sources.count; i++)
        if (!ends_with(sources.items[i], ".c") || !path_exists(sources.items[i]))
            fail(cx, "--external-source takes C files, and %s is none", sources.items[i]);
    if (kind != DELEGATE_NONE && compile->emit.weights == WEIGHTS_FILE)
        fail(cx, "a delegate's weights and scales are part of the code, so --weights file cannot hold; leave "
                 "one of them out");
    if (kind != DELEGATE_XNNPACK && compile->delegate.allows_half_sums)
        fail(cx, "--half-sums needs --delegate xnnpack");
    if (kind == DELEGATE_XNNPACK) check_xnnpack(cx, command, compile);
}

static void check_threads(Context *cx, const Options *options) {
    const CompileOptions *compile = &options->compile;
    const Target *target = compile->emit.target;
    if (!compile->memory.threads) return;
    if (!is_application_processor(target))
        fail(cx, "--threads is for x86-64, AArch64 and portable targets, and %s is none; leave it out",
             target->name);
    const char *other = compile->memory.ram                       ? "--ram"
                        : compile->memory.uses_dma                ? "--dma"
                        : compile->memory.pools.count             ? "--pool"
                        : compile->delegate.kind != DELEGATE_NONE ? "--delegate"
                        : options->device.port                    ? "--device"
                        : options->wants_module                   ? "--module"
                                                                  : NULL;
    if (other) fail(cx, "--threads does not work with %s; leave one of them out", other);
}

static void settle_hardware(Parser *parser) {
    CompileOptions *compile = &parser->options.compile;
    Hardware hardware = change_hardware(parser->cx, parser->board, &parser->stated);
    parser->options.names_target = parser->stated.target || parser->board.target != find_target("host");
    compile->emit.target =
        parser->wants_xtensa ? on_base_xtensa(parser->cx, hardware.target) : hardware.target;
    if (!compile->emit.target) fail(parser->cx, "--xtensa needs --target hifi1, hifi4 or hifi5");
    compile->memory.pools = hardware.pools;
    compile->flash_bytes = hardware.flash_bytes;
    for (int i = 0; i < compile->memory.pins.count; i++) {
        const char *pool = compile->memory.pins.items[i].pool;
        if (find_pool(&hardware.pools, pool) < 0)
            fail(parser->cx, "no pool is called %s; add --pool %s=SIZE", pool, pool);
    }
}

Options parse_options(Context *cx, int command, const char *command_name, int count, char *const *words) {
    Parser parser = {.cx = cx,
                     .options.compile.precision.min_decibels = NAN,
                     .board = {.target = find_target("host"), .flash_bytes = NO_FLASH_LIMIT},
                     .stated.flash_bytes = NO_FLASH_LIMIT};
    CompileOptions *compile = &parser.options.compile;
    for (int i = 0; i < count; i++) {
        if (!is_option(words[i])) {
            const char **operand = command & READING ? &compile->path : &parser.options.operand;
            if (*operand || command & (TARGETS | SERVE | SOURCES | QUERY))
                fail(cx, "unexpected argument '%s'", words[i]);
            *operand = words[i];
            continue;
        }
        size_t length = strcspn(words[i], "=");
        const char *name = copy_string(cx, words[i], length);
        parser.option = find_option(name, command);
        if (!parser.option) fail(cx, "%s has no option %s", command_name, name);
        i += take_option(&parser, words[i][length] ? words[i] + length + 1 : NULL, count - i - 1,
                         words + i + 1);
    }
    if (parser.options.wants_help) return parser.options;
    settle_hardware(&parser);
    check_combination(cx, command, command_name, &parser.options);
    settle_device(&parser, command, command_name);
    check_delegate(cx, command, &parser.options);
    check_threads(cx, &parser.options);
    if (compile->path && !compile->emit.name)
        compile->emit.name = model_name(cx, path_stem(cx, compile->path));
    compile->precision.calibrating.progress = progress_bar(cx);
    compile->import.wants_examples = command & RUNNING && parser.options.inputs.count == 0;
    for (int i = 0; i < parser.options.inputs.count; i++)
        if (!same_string(parser.options.inputs.items[i], "-"))
            push(cx, &compile->import.samples, parser.options.inputs.items[i]);
    return parser.options;
}
