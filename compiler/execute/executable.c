#include "execute/executable.h"

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "execute/cache.h"
#include "execute/emulator.h"
#include "execute/workshop.h"

#include <string.h>

static Workshop shop(const Executable *executable) {
    return (Workshop){executable->cx, executable->target, executable->folder};
}

static const char *in_folder(const Executable *executable, const char *name) {
    return in_workshop(shop(executable), name);
}

static Executable with_sources(const Program *program, const EmitOptions *options, const Board *board) {
    Executable executable = {.cx = program->cx,
                             .program = program,
                             .target = options->target,
                             .board = board,
                             .small_code = options->small_code,
                             .external_sources = options->external_sources,
                             .folder = temporary_folder(program->cx)};
    EmitOptions fixed_name = *options;
    fixed_name.name = "model";
    fixed_name.is_built_here = fixed_name.embeds_weights_file = true;
    emit_folder(program, &fixed_name, executable.folder);
    return executable;
}

static void put_sources(const Executable *executable, const char *name, const char *first, const char *main) {
    Context *cx = executable->cx;
    put_runtime_file(shop(executable), "platform/", main);
    put_file(shop(executable), name,
             format(cx, "%s%s#include \"%s\"\n#include \"subject.c\"\n#include \"model_weights.c\"\n", first,
                    executable->stand_in_includes ? executable->stand_in_includes : "", main));
}

/* Everything but the model, as one source so that the compiler starts once. The platform comes first, since
 * it chooses what the C library declares. */
static void put_support(const Executable *executable) {
    static const char *const common[] = {"platform.h",  "harness.h",      "subject.h",
                                         "dma_model.h", "thread_model.h", "linux_calls.h"};
    for (int i = 0; i < COUNT_OF(common); i++) put_runtime_file(shop(executable), "platform/", common[i]);
    put_file(shop(executable), "subject.c", subject_source(executable->program));
    const char *platform = format(executable->cx, "platform/%s/", executable->target->toolchain->platform);
    put_sources(executable, "everything_else.c", put_runtime_folder(shop(executable), platform), "harness.c");
    put_sources(executable, "library_support.c", "#define _POSIX_C_SOURCE 200809L\n", "library.c");
}

bool can_cache_builds(Context *cx, const EmitOptions *options, DelegateKind delegate) {
    return options->external_sources.count == 0 && delegate != DELEGATE_XNNPACK &&
           !*user_flags(options->target) && has_cache(cx);
}

Executable new_executable(const Program *program, const EmitOptions *options) {
    Context *cx = program->cx;
    const char *obstacle = target_obstacle(cx, options->target);
    if (obstacle) fail(cx, "cannot run programs for %s: %s", options->target->name, obstacle);
    Executable executable = with_sources(program, options, choose_board(program, options->target));
    executable.allowance = emulation_allowance(program);
    const StandIn *stand_in = stand_in_of(options->target);
    if (stand_in)
        note(cx, "no %s is involved: the model runs %s, %s", options->target->name,
             is_emulated(options->target) ? "under QEMU" : "on this machine", stand_in->description);
    if (stand_in && stand_in->folder)
        executable.stand_in_includes =
            put_runtime_folder(shop(&executable), format(cx, "stand_ins/%s/", stand_in->folder));
    put_support(&executable);
    if (can_cache_builds(cx, options, program->delegate)) {
        Digest *digest = new_digest(cx);
        digest_path(digest, executable.folder);
        executable.sources_key = digest_text(digest);
    }
    return executable;
}

static Command compiling(const Executable *executable, const char *product, const char *optimisation) {
    Command command = compiler_command(shop(executable), product, optimisation);
    add_user_flags(shop(executable), &command);
    if (executable->stand_in_includes) ADD_ARGUMENTS(executable->cx, &command, "-I", executable->folder);
    ADD_ARGUMENTS(executable->cx, &command, "-I", in_folder(executable, "model_kernels"));
    return command;
}

static Command object_command(const Executable *executable, const char *source, const char *object) {
    Command command = compiling(executable, object, "-O2");
    ADD_ARGUMENTS(executable->cx, &command, "-c", source);
    return command;
}

static Command model_command(const Executable *executable, const char *product) {
    Command command = compiling(executable, product, executable->small_code ? "-Os" : "-O2");
    ADD_ARGUMENTS(executable->cx, &command, in_folder(executable, "model.c"));
    return command;
}

static void run_tool(Context *cx, Command command, const char *activity) {
    finish_process(cx, start_process(cx, &command), activity);
}

static const char *external_object(Context *cx, int index) { return format(cx, "external_%d.o", index); }

static void check_xnnpack_header(void *argument) {
    const Executable *executable = argument;
    const char *source = put_file(shop(executable), "probe.c", "#include <xnnpack.h>\n");
    run_tool(executable->cx, object_command(executable, source, "probe.o"), "looking for XNNPACK");
}

/* Before the model, so that a fault in these is not taken for one in the generated C. */
static void build_for_delegate(const Executable *executable) {
    Context *cx = executable->cx;
    if (executable->program->delegate == DELEGATE_XNNPACK &&
        !attempt(cx, check_xnnpack_header, (void *)executable))
        fail(cx, "the C compiler cannot include xnnpack.h; on Debian: apt-get install " XNNPACK_PACKAGES
                 ", or add its folders to TINE_CFLAGS");
    for (int i = 0; i < executable->external_sources.count; i++) {
        const char *source = executable->external_sources.items[i];
        run_tool(cx, object_command(executable, source, external_object(cx, i)),
                 format(cx, "compiling %s", source));
    }
}

static void add_libraries(const Executable *executable, Command *command) {
    Context *cx = executable->cx;
    for (int i = 0; i < executable->external_sources.count; i++)
        ADD_ARGUMENTS(cx, command, in_folder(executable, external_object(cx, i)));
    if (executable->program->delegate == DELEGATE_XNNPACK) ADD_ARGUMENTS(cx, command, "-lXNNPACK");
    if (is_emulated(executable->target)) return;
    if (executable->program->threads) ADD_ARGUMENTS(cx, command, "-pthread");
    if (executable->external_sources.count) ADD_ARGUMENTS(cx, command, "-lm");
}

/* Of what these commands make from the sources, wherever those lie. */
static const char *product_key(const Executable *executable, const Command *commands, int count) {
    if (!executable->sources_key) return NULL;
    Digest *digest = new_digest(executable->cx);
    digest_string(digest, executable->sources_key);
    for (const Command *command = commands; command < commands + count; command++) {
        digest_tool(executable->cx, digest, command->arguments.items[0]);
        for (int i = 0; i < command->arguments.count; i++) {
            const char *word = command->arguments.items[i];
            digest_string(digest,
                          word + (starts_with(word, executable->folder) ? strlen(executable->folder) : 0));
        }
    }
    return digest_text(digest);
}

enum { MODEL, SUPPORT, LINK, COMMANDS };

typedef struct {
    Command commands[COMMANDS];
    const char *path, *key;
    const char *object, *object_key; /* the second is NULL unless its size may be asked for */
} Build;

static Build plan_build(const Executable *executable, bool is_hooked) {
    Context *cx = executable->cx;
    const char *name = is_hooked ? "hooked" : "plain", *object = format(cx, "%s.o", name);
    Build build = {
        .commands = {model_command(executable, object),
                     object_command(executable, in_folder(executable, "everything_else.c"), "support.o"),
                     linker_command(shop(executable), name, executable->board)},
        .path = in_folder(executable, name),
        .object = in_folder(executable, object)};
    ADD_ARGUMENTS(cx, &build.commands[MODEL], "-c", is_hooked ? "-DTINE_LAYER_HOOK=tine_layer_done" : NULL);
    ADD_ARGUMENTS(cx, &build.commands[LINK], build.object, in_folder(executable, "support.o"));
    add_libraries(executable, &build.commands[LINK]);
    build.key = product_key(executable, build.commands, COMMANDS);
    build.object_key = is_hooked ? NULL : product_key(executable, build.commands, 1);
    return build;
}

static bool recall_build(Context *cx, const Build *build) {
    return (!build->object_key || recall_file(cx, build->object_key, build->object)) &&
           recall_file(cx, build->key, build->path);
}

static void make_builds(Executable *executable, const Build *builds, int count) {
    Context *cx = executable->cx;
    Vector(Process *) compilers = {0};
    if (!executable->has_support) build_for_delegate(executable);
    for (int i = 0; i < count; i++) push(cx, &compilers, start_process(cx, &builds[i].commands[MODEL]));
    if (!executable->has_support) push(cx, &compilers, start_process(cx, &builds->commands[SUPPORT]));
    for (int i = 0; i < compilers.count; i++)
        finish_process(cx, compilers.items[i], "compiling the generated C");
    executable->has_support = true;
    for (const Build *build = builds; build < builds + count; build++) {
        run_tool(cx, build->commands[LINK], "linking the model");
        remember_file(cx, build->object_key, build->object);
        remember_file(cx, build->key, build->path);
    }
}

void build_executable(Executable *executable, int builds) {
    Build missing[2];
    int count = 0;
    for (int is_hooked = 0; is_hooked < 2; is_hooked++) {
        const char **path = is_hooked ? &executable->hooked : &executable->plain;
        if (*path || !(builds & (is_hooked ? BUILD_HOOKED : BUILD_PLAIN))) continue;
        Build build = plan_build(executable, is_hooked);
        if (!recall_build(executable->cx, &build)) missing[count++] = build;
        if (!is_hooked) executable->plain_key = build.key;
        *path = build.path;
    }
    if (count) make_builds(executable, missing, count);
}

const char *build_library(const Executable *executable) {
    Context *cx = executable->cx;
    if (is_emulated(executable->target) || stand_in_of(executable->target) ||
        executable->external_sources.count || *user_flags(executable->target))
        return NULL;
    const char *path = in_folder(executable, "library.so");
    Command command = model_command(executable, "library.so");
    ADD_ARGUMENTS(cx, &command, "-shared", "-fPIC", "-fvisibility=hidden",
                  in_folder(executable, "library_support.c"));
    add_libraries(executable, &command);
    const char *key = product_key(executable, &command, 1);
    if (recall_file(cx, key, path)) return path;
    build_for_delegate(executable);
    run_tool(cx, command, "compiling the generated C");
    remember_file(cx, key, path);
    return path;
}

int64_t build_for_size(const Program *program, const EmitOptions *options) {
    Executable executable = with_sources(program, options, NULL);
    Command command = model_command(&executable, "plain.o");
    ADD_ARGUMENTS(program->cx, &command, "-c");
    run_tool(program->cx, command, "compiling the generated C");
    return code_bytes(&executable);
}
