#include "options.h"

#include "base/files.h"
#include "command_table.h"
#include "option_table.h"
#include "sound_output.h"
#include "suggestion.h"
#include "target/licensed.h"

#include <math.h>
#include <string.h>

static const Option *find_option(const char *name, int command) {
    for (const Option *option = known_options; option->name; option++)
        if (option->commands & command &&
            (same_string(name, option->name) || (option->alias && same_string(name, option->alias))))
            return option;
    return NULL;
}

Strings option_names(Context *cx, int command) {
    Strings names = {0};
    for (const Option *option = known_options; option->name; option++) {
        if (option->commands & command) push(cx, &names, option->name);
        if (option->commands & command && option->alias) push(cx, &names, option->alias);
    }
    return names;
}

static void offer_nothing(void *argument) {
    Parser *parser = argument;
    parser->option->take(parser, "");
}

Strings option_values(Context *cx, int command, const char *name) {
    Parser parser = {.cx = cx, .option = find_option(name, command)};
    if (parser.option && parser.option->argument) attempt(cx, offer_nothing, &parser);
    return parser.refused_choices;
}

static _Noreturn void refuse_option(Context *cx, int command, const char *command_name, const char *name) {
    Text owners = {.cx = cx};
    for (const CommandEntry *other = commands; other->name; other++)
        if (find_option(name, other->bit)) append(&owners, "%s%s", owners.length ? ", " : "", other->name);
    fail(cx, "%s has no option %s%s", command_name, name,
         owners.length ? format(cx, "; it is for %s", owners.data)
                       : suggestion(cx, name, option_names(cx, command)));
}

/* Also records it for the cache's key, unless it changes nothing that is compiled. */
static void take_value(Parser *parser, const char *value) {
    static const char *const idle[] = {"-i", "-o", "--classes", "--json"};
    const Option *option = parser->option;
    CompileOptions *compile = &parser->options.compile;
    option->take(parser, value);
    for (int i = 0; i < COUNT_OF(idle); i++)
        if (same_string(option->name, idle[i])) return;
    push(parser->cx, &compile->words, format(parser->cx, "%s=%s", option->name, value ? value : ""));
    if (value && strstr(option->argument, "FILE") && (path_exists(value) || same_string(value, "-")))
        push(parser->cx, &compile->files, value);
}

static bool is_option(const char *word) {
    return word[0] == '-' && word[1] != '\0' && (word[1] < '0' || word[1] > '9');
}

/* Returns how many of the words after the option it used. */
static int take_option(Parser *parser, const char *attached, int count, char *const *rest) {
    const Option *option = parser->option;
    if (!option->argument && attached) fail(parser->cx, "%s takes no value", option->name);
    if (!option->argument || attached) {
        take_value(parser, attached);
        return 0;
    }
    int used = 0;
    while (used < count && !is_option(rest[used]) && (used == 0 || ends_with(option->argument, "...")))
        take_value(parser, rest[used++]);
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
    if (command == VERIFY && options->classes && !options->labels && !options->inputs.count)
        fail(cx, "--classes names the classes of labelled data; add -i FOLDER, or --labels FILE");
    if (options->report && !has_extension(options->report, "html") && !has_extension(options->report, "htm"))
        fail(cx, "--report takes a name that ends in .html, not '%s'", options->report);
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

static void take_words(Parser *parser, int command, const char *command_name, int count, char *const *words) {
    Context *cx = parser->cx;
    for (int i = 0; i < count; i++) {
        if (!is_option(words[i])) {
            const char **operand =
                command & READING ? &parser->options.compile.path : &parser->options.operand;
            if (*operand || command & (TARGETS | SERVE | SOURCES | QUERY))
                fail(cx, "unexpected argument '%s'", words[i]);
            *operand = words[i];
            continue;
        }
        size_t length = strcspn(words[i], "=");
        const char *name = copy_string(cx, words[i], length);
        parser->option = find_option(name, command);
        if (!parser->option) refuse_option(cx, command, command_name, name);
        i += take_option(parser, words[i][length] ? words[i] + length + 1 : NULL, count - i - 1,
                         words + i + 1);
    }
}

static void settle_model(Context *cx, int command, Options *options) {
    CompileOptions *compile = &options->compile;
    if (!compile->emit.name) compile->emit.name = model_name(cx, path_stem(cx, compile->path));
    push(cx, &compile->words, compile->path);
    push(cx, &compile->files, compile->path);
    compile->precision.reading = options->reading;
    if (options->report || command == WORKER) compile->passes.absorptions = NEW(cx, Absorptions);
    compile->import.wants_examples = command & (RUNNING | WORKER) && options->inputs.count == 0;
    for (int i = 0; i < options->inputs.count; i++)
        if (!same_string(options->inputs.items[i], "-"))
            push(cx, &compile->import.samples, options->inputs.items[i]);
}

Options parse_options(Context *cx, int command, const char *command_name, int count, char *const *words) {
    Parser parser = {.cx = cx,
                     .options.compile.precision.min_decibels = NAN,
                     .board = {.target = find_target("host"), .flash_bytes = NO_FLASH_LIMIT},
                     .stated.flash_bytes = NO_FLASH_LIMIT};
    take_words(&parser, command, command_name, count, words);
    if (parser.options.wants_help) return parser.options;
    settle_hardware(&parser);
    check_combination(cx, command, command_name, &parser.options);
    settle_device(&parser, command, command_name);
    check_delegate(cx, command, &parser.options);
    check_threads(cx, &parser.options);
    if (parser.options.compile.path) settle_model(cx, command, &parser.options);
    return parser.options;
}

Options amend_options(Context *cx, const Options *base, int command, const char *command_name, int count,
                      char *const *words) {
    Parser parser = {.cx = cx, .options = *base};
    parser.options.inputs = (Strings){0};
    take_words(&parser, command, command_name, count, words);
    if (parser.options.inputs.count == 0) parser.options.inputs = base->inputs;
    check_combination(cx, command, command_name, &parser.options);
    settle_device(&parser, command, command_name);
    check_delegate(cx, command, &parser.options);
    check_threads(cx, &parser.options);
    return parser.options;
}
