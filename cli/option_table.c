#include "option_table.h"

#include "base/files.h"
#include "base/size.h"
#include "driver/pcm_options.h"
#include "program/parts.h"
#include "suggestion.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int choose(Parser *parser, const char *value, Strings choices) {
    Text list = {.cx = parser->cx};
    for (int i = 0; i < choices.count; i++) {
        if (same_string(value, choices.items[i])) return i;
        append(&list, "%s%s", i == 0 ? "" : i + 1 < choices.count ? ", " : " or ", choices.items[i]);
    }
    parser->refused_choices = choices;
    parser->refused_choices.items =
        duplicate(parser->cx, choices.items, (size_t)choices.count, sizeof(char *));
    fail(parser->cx, "%s takes %s, not '%s'%s", parser->option->name, text_string(&list), value,
         suggestion(parser->cx, value, choices));
}

static bool is_second(Parser *parser, const char *value, const char *first, const char *second) {
    return choose(parser, value, (Strings){(const char *[]){first, second}, 2, 2}) == 1;
}

static void take_target(Parser *parser, const char *value) {
    Strings names = {0};
    for (const Target *target = targets; target->name; target++) push(parser->cx, &names, target->name);
    parser->stated.target = &targets[choose(parser, value, names)];
}

static void take_precision(Parser *parser, const char *value) {
    Strings names = {0};
    for (Precision precision = PRECISION_F32; precision < PRECISION_COUNT; precision++)
        push(parser->cx, &names, precision_name(precision));
    parser->options.compile.precision.wanted = (Precision)(PRECISION_F32 + choose(parser, value, names));
}

static void take_ranges(Parser *parser, const char *value) {
    Strings names = {0};
    for (RangeMethod method = 0; method < RANGE_METHOD_COUNT; method++)
        push(parser->cx, &names, range_method_name(method));
    parser->options.compile.precision.calibrating.ranges = (RangeMethod)choose(parser, value, names);
}

static void take_pin(Parser *parser, const char *value) {
    const char *equals = strrchr(value, '=');
    if (!equals || equals == value)
        fail(parser->cx, "--pin takes a module and a format, as in layer1.0.conv1=int16, not '%s'", value);
    Strings names = {0};
    for (Format format = 0; format < FORMAT_COUNT; format++) push(parser->cx, &names, format_name(format));
    Pin pin = {copy_string(parser->cx, value, (size_t)(equals - value)),
               (Format)choose(parser, equals + 1, names)};
    push(parser->cx, &parser->options.compile.precision.pins, pin);
}

static void take_shape(Parser *parser, const char *value) {
    const char *equals = strrchr(value, '=');
    ShapeChoice choice = {.input = copy_string(parser->cx, value, equals ? (size_t)(equals - value) : 0)};
    for (const char *at = equals;
         at && *choice.input && choice.shape.rank < MAX_RANK && at[1] >= '0' && at[1] <= '9';) {
        char *end;
        choice.shape.dims[choice.shape.rank++] = strtoll(at + 1, &end, 10);
        if (*end == '\0') {
            check_shape(parser->cx, choice.shape);
            push(parser->cx, &parser->options.compile.import.shapes, choice);
            return;
        }
        at = *end == 'x' ? end : NULL;
    }
    fail(parser->cx, "--shape takes an input's name and its sizes, as in audio=1x16000, not '%s'", value);
}

static Assignment split_assignment(const Parser *parser, const char *value, const char *usage) {
    const char *equals = strrchr(value, '=');
    if (!equals || equals == value || !equals[1])
        fail(parser->cx, "%s takes %s, not '%s'", parser->option->name, usage, value);
    return (Assignment){copy_string(parser->cx, value, (size_t)(equals - value)), equals + 1};
}

static void take_const(Parser *parser, const char *value) {
    push(parser->cx, &parser->options.compile.import.constants,
         split_assignment(parser, value, "an input's name and its value, as in sr=16000"));
}

static void take_state(Parser *parser, const char *value) {
    push(parser->cx, &parser->options.compile.import.states,
         split_assignment(parser, value, "the names of an input and an output, as in cache=new_cache"));
}

static void take_min_sqnr(Parser *parser, const char *value) {
    char *end;
    parser->options.compile.precision.min_decibels = strtod(value, &end);
    if (end == value || *end || !isfinite(parser->options.compile.precision.min_decibels))
        fail(parser->cx, "--min-sqnr takes a number of decibels, not '%s'", value);
}

static void take_stream(Parser *parser, const char *value) {
    char *end;
    long long axis = strtoll(value, &end, 10), frames = 0;
    bool is_valid = end != value && axis >= -MAX_RANK && axis < MAX_RANK;
    if (*end == ':') is_valid &= (frames = strtoll(end + 1, &end, 10)) > 0 && frames <= MAX_ELEMENTS;
    if (!is_valid || *end)
        fail(parser->cx,
             "--stream takes the axis of time and perhaps the frames of a call, as in 2 or 2:4, not '%s'",
             value);
    parser->options.compile.stream = (StreamOptions){true, (int)axis, frames};
}

static void take_name(Parser *parser, const char *value) {
    const char *name = model_name(parser->cx, value);
    if (!same_string(name, value))
        fail(parser->cx, "'%s' cannot be a prefix in C; try --name %s", value, name);
    parser->options.compile.emit.name = name;
}

static void take_dump_after(Parser *parser, const char *value) {
    choose(parser, value, pass_names(parser->cx, false));
    PassOptions *passes = &parser->options.compile.passes;
    passes->dump_after = value;
    passes->dump = NEW(parser->cx, Text);
    passes->dump->cx = parser->cx;
}

static void take_skip_pass(Parser *parser, const char *value) {
    choose(parser, value, pass_names(parser->cx, true));
    push(parser->cx, &parser->options.compile.passes.skipped, value);
}

static void take_delegate(Parser *parser, const char *value) {
    Strings names = {0};
    for (DelegateKind kind = DELEGATE_XNNPACK; kind < DELEGATE_COUNT; kind++)
        push(parser->cx, &names, delegate_name(kind));
    parser->options.compile.delegate.kind = (DelegateKind)(DELEGATE_XNNPACK + choose(parser, value, names));
}

static void take_external(Parser *parser, const char *value) {
    push(parser->cx, &parser->options.compile.delegate.chosen, value);
}

static void take_external_source(Parser *parser, const char *value) {
    push(parser->cx, &parser->options.compile.emit.external_sources, value);
}

static void take_ram(Parser *parser, const char *value) {
    parser->options.compile.memory.ram = parse_size(parser->cx, "--ram", value);
}

static void take_pool(Parser *parser, const char *value) {
    add_pool(parser->cx, &parser->stated.pools, value);
}
static void take_flash(Parser *parser, const char *value) {
    parser->stated.flash_bytes = parse_size(parser->cx, "--flash", value);
}
static void take_board(Parser *parser, const char *value) { parser->board = read_board(parser->cx, value); }

static void push_pool_pin(Parser *parser, const char *value, bool is_for_weights) {
    Assignment pin = split_assignment(parser, value, "a name and a pool, as in layer1.0.conv1=fast");
    push(parser->cx, &parser->options.compile.memory.pins, (PoolPin){pin.input, pin.value, is_for_weights});
}
static void take_place(Parser *parser, const char *value) { push_pool_pin(parser, value, false); }
static void take_place_weights(Parser *parser, const char *value) { push_pool_pin(parser, value, true); }

static void take_input(Parser *parser, const char *value) {
    push(parser->cx, &parser->options.inputs, value);
}
static void take_output(Parser *parser, const char *value) { parser->options.output = value; }
static void take_classes(Parser *parser, const char *value) { parser->options.classes = value; }
static void take_report(Parser *parser, const char *value) { parser->options.report = value; }
static void take_labels(Parser *parser, const char *value) { parser->options.labels = value; }
static void take_calibration(Parser *parser, const char *value) {
    push(parser->cx, &parser->options.compile.precision.calibration, value);
}
static void take_io(Parser *parser, const char *value) {
    enum { ORIGINAL, QUANTIZED, PCM, PCM_IN, PCM_OUT, PCM_NAMED, KINDS };
    const char *kinds[KINDS] = {"original", "quantized", "pcm", "pcm-in", "pcm-out", "pcm=NAME"};
    PrecisionOptions *precision = &parser->options.compile.precision;
    int kind = starts_with(value, "pcm=") ? PCM_NAMED : choose(parser, value, (Strings){kinds, KINDS, KINDS});
    if (kind == ORIGINAL) precision->pcm = (PcmOptions){0};
    if (kind <= QUANTIZED) precision->quantized_io = kind == QUANTIZED;
    if (kind == PCM_NAMED) push(parser->cx, &precision->pcm.names, value + sizeof "pcm=" - 1);
    precision->pcm.inputs |= kind == PCM || kind == PCM_IN;
    precision->pcm.outputs |= kind == PCM || kind == PCM_OUT;
    if (precision->quantized_io && wants_pcm(&precision->pcm))
        fail(parser->cx, "--io quantized does not mix with PCM; choose one");
}
static void take_xtensa(Parser *parser, const char *value) { (void)value, parser->wants_xtensa = true; }
static void take_kernels(Parser *parser, const char *value) {
    parser->options.compile.portable_kernels = is_second(parser, value, "tuned", "portable");
}
static void take_weights(Parser *parser, const char *value) {
    const char *forms[] = {
        [WEIGHTS_INCLUDED] = "incbin", [WEIGHTS_ARRAY] = "c-array", [WEIGHTS_FILE] = "file"};
    parser->options.compile.emit.weights =
        (WeightsForm)choose(parser, value, (Strings){forms, COUNT_OF(forms), COUNT_OF(forms)});
}
static void take_bundle(Parser *parser, const char *value) {
    push(parser->cx, &parser->options.bundle, value);
}
static void take_checksums(Parser *parser, const char *value) {
    (void)value, parser->options.wants_checksums = true;
}
static void take_optimize(Parser *parser, const char *value) {
    parser->options.compile.emit.small_code = is_second(parser, value, "speed", "size");
}
static void take_no_feedback(Parser *parser, const char *value) {
    (void)value, parser->options.compile.precision.skips_feedback = true;
}
static void take_half_sums(Parser *parser, const char *value) {
    (void)value, parser->options.compile.delegate.allows_half_sums = true;
}
static void take_arena_io(Parser *parser, const char *value) {
    (void)value, parser->options.compile.memory.io_in_arena = true;
}
static void take_threads(Parser *parser, const char *value) {
    char *end;
    long threads = strtol(value, &end, 10);
    if (*end || threads < 1 || threads > MAX_THREADS)
        fail(parser->cx, "--threads takes a number from 1 to %d, not '%s'", MAX_THREADS, value);
    parser->options.compile.memory.threads = (int)threads;
}
static void take_dma(Parser *parser, const char *value) {
    (void)value, parser->options.compile.memory.uses_dma = true;
}
static void take_no_passes(Parser *parser, const char *value) {
    (void)value, parser->options.compile.passes.required_only = true;
}
static void take_no_correction(Parser *parser, const char *value) {
    (void)value, parser->options.compile.precision.calibrating.skips_bias_correction = true;
}
static void take_no_equalising(Parser *parser, const char *value) {
    (void)value, parser->options.compile.precision.skips_equalising = true;
}
static void take_operators(Parser *parser, const char *value) {
    (void)value, parser->options.lists_operators = true;
}
static void take_json(Parser *parser, const char *value) { (void)value, parser->options.json = true; }
static void take_help(Parser *parser, const char *value) { (void)value, parser->options.wants_help = true; }

const Option known_options[] = {
    {"-i", "--input", "FILE...", RUNNING | INFER | WORKER, take_input,
     "arrays, tensors, sound, pictures, CSV, folders, or - for PCM on standard input", "Files"},
    {"-o", "--output", "DIR", COMPILE | SOURCES, take_output, "the folder to write", NULL},
    {"-o", "--output", "FILE", RUN, take_output,
     "save the outputs as .npz, .npy, .wav or TI's .bin; - writes raw PCM", NULL},
    {"-o", "--output", "FILE", INFER, take_output, "save the outputs as .npz, .npy or TI's .bin", NULL},
    {"--report", NULL, "FILE.html", COMPILE | VERIFY | BENCH, take_report,
     "write a page with the layers, the memory map and the budgets", NULL},
    {"--classes", NULL, "FILE", RUN | INFER, take_classes, "print the best class, by its line in this file",
     NULL},
    {"--classes", NULL, "FILE", VERIFY, take_classes, "the names that labels or subfolders use, one a line",
     NULL},
    {"--labels", NULL, "FILE", VERIFY, take_labels,
     "each sample's class, as text, CSV or .npy: report top-1 accuracy", NULL},
    {"--json", NULL, NULL, ALL & ~SERVE, take_json, "print one JSON object and nothing else", NULL},
    {"--help", "-h", NULL, ALL, take_help, "show this", NULL},
    {"--rate", NULL, "HZ", LOADING, take_rate, "the model's frames per second; other recordings are refused",
     "Reading data"},
    {"--resize", NULL, "HOW", LOADING, take_resize,
     "pictures: stretch (default), crop, crop:SHORTER_SIDE or none", NULL},
    {"--scale", NULL, "R[,G,B]", LOADING, take_scale,
     "a pixel becomes (pixel * scale - mean) / std (default: 1/255)", NULL},
    {"--mean", NULL, "R[,G,B]", LOADING, take_mean, "taken from scaled pixels (default: 0)", NULL},
    {"--std", NULL, "R[,G,B]", LOADING, take_deviation, "which then divides them (default: 1)", NULL},
    {"--bgr", NULL, NULL, LOADING, take_bgr, "the model takes blue, green and red, in that order", NULL},
    {"--columns", NULL, "A,B,2-4", LOADING, take_columns,
     "of CSV files, by heading or number (default: all that hold numbers)", NULL},
    {"--raw-type", NULL, "TYPE", LOADING, take_raw_type,
     "of the numbers in .bin files (default: the input's)", NULL},
    {"--shape", NULL, "NAME=1x80x100", READING, take_shape,
     "fix a dynamic input (default: the sizes in the .pt2's example, or in -i)", "The model"},
    {"--const", NULL, "NAME=VALUE", READING, take_const, "make an input a constant; may be repeated", NULL},
    {"--state", NULL, "IN=OUT", READING, take_state,
     "keep an output as the next call's input; may be repeated", NULL},
    {"--stream", NULL, "AXIS[:FRAMES]", BUILDING, take_stream,
     "take a few frames a call along that axis (default: the fewest)", NULL},
    {"--io", NULL, "KIND", BUILDING, take_io,
     "quantized: integer or FP16 ports; pcm, pcm-in, pcm-out, pcm=NAME: int16 audio", NULL},
    {"--operators", NULL, NULL, INSPECT, take_operators, "list the operators that Tine accepts", NULL},
    {"--precision", NULL, "NAME", READING, take_precision,
     "f32, f16, int8, uint8, int16, w8 or auto (default: as the file has it)", "Precision"},
    {"--calibrate", NULL, "FILE...", READING, take_calibration,
     "typical inputs for quantizing, read as -i reads them", NULL},
    {"--min-sqnr", NULL, "DB", READING, take_min_sqnr,
     "the accuracy that auto keeps and verify demands (f32: 70, f16: 40)", NULL},
    {"--pin", NULL, "MODULE=FORMAT", READING, take_pin,
     "keep a module's layers in int8, int16, w8 or f32; may be repeated", NULL},
    {"--ranges", NULL, "METHOD", READING, take_ranges,
     "of int8 tensors: least-error (default), percentile or minmax", NULL},
    {"--no-bias-correction", NULL, NULL, READING, take_no_correction,
     "leave the mean error of rounded weights in", NULL},
    {"--no-error-feedback", NULL, NULL, READING, take_no_feedback,
     "round each weight to the nearest step in int16, w8 and auto too", NULL},
    {"--no-equalisation", NULL, NULL, READING, take_no_equalising,
     "do not level the channels round depthwise layers", NULL},
    {"--target", NULL, "NAME", READING | SERVE, take_target, "see `tine targets` (default: host)",
     "Target and memory"},
    {"--board", NULL, "NAME|FILE", READING, take_board,
     "a target with its pools and flash, such as mps3-an547", NULL},
    {"--ram", NULL, "SIZE", BUILDING, take_ram,
     "fit the model, inputs and outputs in this much RAM, as in 64K", NULL},
    {"--flash", NULL, "SIZE", BUILDING, take_flash, "refuse a model whose weights and code need more", NULL},
    {"--pool", NULL, "NAME=SIZE", BUILDING, take_pool,
     "a bank of RAM, as in fast=256K; repeat it, fastest first", NULL},
    {"--pool", NULL, "NAME=SIZE", SERVE, take_pool, "the size of the fast or the main pool", NULL},
    {"--dma", NULL, NULL, BUILDING, take_dma, "run layers in tiles that DMA moves through the fastest pool",
     NULL},
    {"--place", NULL, "NAME=POOL", BUILDING, take_place,
     "keep a module's results, an input or an output in a pool", NULL},
    {"--place-weights", NULL, "NAME=POOL", BUILDING, take_place_weights,
     "have init copy a module's weights to a pool", NULL},
    {"--arena-io", NULL, NULL, BUILDING, take_arena_io,
     "keep inputs and outputs in the arena, where their space is reused", NULL},
    {"--threads", NULL, "N", BUILDING, take_threads,
     "divide the layers among N threads, with the same results", NULL},
    {"--xtensa", NULL, NULL, RUN | VERIFY | WORKER, take_xtensa,
     "for HiFi: run as base Xtensa code under QEMU", NULL},
    {"--delegate", NULL, "xnnpack|external", READING, take_delegate,
     "hand layers to XNNPACK, or to a function of yours", "Delegates"},
    {"--half-sums", NULL, NULL, BUILDING, take_half_sums,
     "let XNNPACK add long sums in FP16, at a cost in accuracy", NULL},
    {"--external", NULL, "NAME", READING, take_external,
     "a module or an operator for your function; may be repeated", NULL},
    {"--external-source", NULL, "FILE...", RUNNING | WORKER, take_external_source,
     "the C files that define tine_external_port", NULL},
    {"--name", NULL, "PREFIX", BUILDING, take_name,
     "of the C names and files (default: the model file's name)", "The generated C"},
    {"--weights", NULL, "FORM", BUILDING, take_weights,
     "incbin; c-array, for assemblers without .incbin; file, to replace them later", NULL},
    {"--bundle", NULL, "FILE...", COMPILE, take_bundle,
     "inputs to embed, with their results, for NAME_selftest", NULL},
    {"--layer-checksums", NULL, NULL, COMPILE, take_checksums,
     "let the self-test name the first layer that differs", NULL},
    {"--optimize", NULL, "speed|size", BUILDING, take_optimize,
     "size: smaller code that runs somewhat slower", NULL},
    {"--kernels", NULL, "tuned|portable", BUILDING, take_kernels,
     "portable: the target without its tuned kernels", NULL},
    {"--module", NULL, NULL, COMPILE, take_module, "also build NAME.module, which a device can load",
     "Devices"},
    {"--device", NULL, "PORT", RUN, take_device,
     "run it on the resident firmware at this serial or RPMsg port", NULL},
    {"--device", NULL, "PORT", ASKING, take_device, "its serial or RPMsg port (default: $TINE_DEVICE)", NULL},
    {"--device", NULL, "PORT", SERVE, take_device, "the name to give its port (default: $TINE_DEVICE)", NULL},
    {"--baud", NULL, "RATE", RUN | ASKING, take_baud, "of the serial port (default: as it is set)", NULL},
    {"--shared-memory", NULL, "FILE", RUN | LOAD | INFER, take_shared_memory,
     "move bulk data through this mapping of the device's memory", NULL},
    {"--shared-memory", NULL, "FILE", SERVE, take_shared_memory, "the name to give the memory that it shares",
     NULL},
    {"--model", NULL, "HANDLE", LOAD, take_model_handle, "the file is weights for this model", NULL},
    {"-O0", NULL, NULL, READING, take_no_passes, "no optional graph passes", "Passes"},
    {"--skip-pass", NULL, "PASS", READING, take_skip_pass, "leave one optional pass out; may be repeated",
     NULL},
    {"--dump-after", NULL, "PASS", READING, take_dump_after, "print the graph after that pass", NULL},
    {0},
};
