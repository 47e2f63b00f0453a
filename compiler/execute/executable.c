#include "execute/executable.h"

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "execute/emulator.h"
#include "execute/workshop.h"

#include <stdlib.h>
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

Executable new_executable(const Program *program, const EmitOptions *options) {
    const char *obstacle = target_obstacle(program->cx, options->target);
    if (obstacle) fail(program->cx, "cannot run programs for %s: %s", options->target->name, obstacle);
    Executable executable = with_sources(program, options, choose_board(program, options->target));
    const StandIn *stand_in = stand_in_of(options->target);
    if (stand_in)
        note(program->cx, "no %s is involved: the model runs %s, %s", options->target->name,
             is_emulated(options->target) ? "under QEMU" : "on this machine", stand_in->description);
    if (stand_in && stand_in->folder)
        executable.stand_in_includes =
            put_runtime_folder(shop(&executable), format(program->cx, "stand_ins/%s/", stand_in->folder));
    return executable;
}

static Process *start_compiling(const Executable *executable, const char *source, const char *object,
                                const char *optimisation, const char *flag) {
    Command command = compiler_command(shop(executable), object, optimisation);
    add_user_flags(shop(executable), &command);
    if (executable->stand_in_includes) ADD_ARGUMENTS(executable->cx, &command, "-I", executable->folder);
    ADD_ARGUMENTS(executable->cx, &command, "-I", in_folder(executable, "model_kernels"), "-c", source, flag);
    return start_process(executable->cx, &command);
}

static Process *start_model(const Executable *executable, const char *object, const char *flag) {
    return start_compiling(executable, in_folder(executable, "model.c"), object,
                           executable->small_code ? "-Os" : "-O2", flag);
}

/* Everything but the model, as one source so that the compiler starts once. The platform comes first, since
 * it chooses what the C library declares. */
static const char *put_support(const Executable *executable) {
    Context *cx = executable->cx;
    const char *platform = format(cx, "platform/%s/", executable->target->toolchain->platform);
    Text support = {.cx = cx};
    append(&support, "%s", put_runtime_folder(shop(executable), platform));
    if (executable->stand_in_includes) append(&support, "%s", executable->stand_in_includes);
    static const char *const common[] = {"platform.h",     "harness.h",     "subject.h", "dma_model.h",
                                         "thread_model.h", "linux_calls.h", "harness.c"};
    for (int i = 0; i < COUNT_OF(common); i++) put_runtime_file(shop(executable), "platform/", common[i]);
    put_file(shop(executable), "subject.c", subject_source(executable->program));
    append(&support, "#include \"harness.c\"\n#include \"subject.c\"\n#include \"model_weights.c\"\n");
    return put_file(shop(executable), "everything_else.c", support.data);
}

static const char *external_object(Context *cx, int index) { return format(cx, "external_%d.o", index); }

static void check_xnnpack_header(void *argument) {
    const Executable *executable = argument;
    const char *source = put_file(shop(executable), "probe.c", "#include <xnnpack.h>\n");
    finish_process(executable->cx, start_compiling(executable, source, "probe.o", "-O0", NULL), "probing");
}

/* Before the model, so that a fault in these is not taken for one in the generated C. */
static void build_for_delegate(Executable *executable) {
    Context *cx = executable->cx;
    if (executable->program->delegate == DELEGATE_XNNPACK && !attempt(cx, check_xnnpack_header, executable))
        fail(cx, "the C compiler cannot include xnnpack.h; on Debian: apt-get install " XNNPACK_PACKAGES
                 ", or add its folders to TINE_CFLAGS");
    for (int i = 0; i < executable->external_sources.count; i++) {
        const char *source = executable->external_sources.items[i];
        finish_process(cx, start_compiling(executable, source, external_object(cx, i), "-O2", NULL),
                       format(cx, "compiling %s", source));
    }
}

static const char *link_program(const Executable *executable, const char *name) {
    Context *cx = executable->cx;
    Command command = linker_command(shop(executable), name, executable->board);
    ADD_ARGUMENTS(cx, &command, in_folder(executable, format(cx, "%s.o", name)),
                  in_folder(executable, "support.o"));
    for (int i = 0; i < executable->external_sources.count; i++)
        ADD_ARGUMENTS(cx, &command, in_folder(executable, external_object(cx, i)));
    if (executable->program->delegate == DELEGATE_XNNPACK) ADD_ARGUMENTS(cx, &command, "-lXNNPACK");
    if (executable->program->threads && !is_emulated(executable->target))
        ADD_ARGUMENTS(cx, &command, "-pthread");
    if (executable->external_sources.count && !is_emulated(executable->target))
        ADD_ARGUMENTS(cx, &command, "-lm");
    finish_process(cx, start_process(cx, &command), "linking the model");
    return in_folder(executable, name);
}

void build_executable(Executable *executable, int builds) {
    Context *cx = executable->cx;
    bool wants_plain = builds & BUILD_PLAIN && !executable->plain,
         wants_hooked = builds & BUILD_HOOKED && !executable->hooked;
    if (!executable->plain && !executable->hooked) build_for_delegate(executable);
    Vector(Process *) compilers = {0};
    if (wants_plain) push(cx, &compilers, start_model(executable, "plain.o", NULL));
    if (wants_hooked)
        push(cx, &compilers, start_model(executable, "hooked.o", "-DTINE_LAYER_HOOK=tine_layer_done"));
    if (!executable->plain && !executable->hooked)
        push(cx, &compilers, start_compiling(executable, put_support(executable), "support.o", "-O2", NULL));
    for (int i = 0; i < compilers.count; i++)
        finish_process(cx, compilers.items[i], "compiling the generated C");
    if (wants_plain) executable->plain = link_program(executable, "plain");
    if (wants_hooked) executable->hooked = link_program(executable, "hooked");
}

/* The first number that a program prints. */
static int64_t number_from(const Executable *executable, const char *program, const char *argument) {
    Context *cx = executable->cx;
    Command command = {.output_path = in_folder(executable, "answer.txt"),
                       .errors_path = in_folder(executable, "answer.log")};
    ADD_ARGUMENTS(cx, &command, program, argument);
    finish_process(cx, start_process(cx, &command), format(cx, "asking %s", program));
    const char *answer = (const char *)read_file(cx, command.output_path).data;
    const char *version = strstr(answer, "version "), *start = version ? version : answer;
    return strtoll(start + strcspn(start, "0123456789"), NULL, 10);
}

const char *build_counter(const Executable *executable) {
    enum { FIRST_QEMU_WITH_VERSION_2 = 9 };
    Context *cx = executable->cx;
    const char *path = in_folder(executable, "counter.so");
    if (path_exists(path)) return path;
    const Tool *compiler = host_compiler();
    if (!find_program(cx, tool_program(compiler)))
        fail(cx, "counting instructions needs a C compiler for this machine; on Debian: apt-get install %s",
             compiler->package);
    int64_t qemu =
        number_from(executable, tool_program(&executable->target->toolchain->emulator), "--version");
    Command command = tool_command(shop(executable), compiler, "counter.so");
    ADD_ARGUMENTS(cx, &command, "-O2", "-shared", "-fPIC",
                  format(cx, "-DTINE_PLUGIN_VERSION=%d", qemu < FIRST_QEMU_WITH_VERSION_2 ? 1 : 2),
                  put_runtime_file(shop(executable), "platform/", "qemu_counter.c"));
    finish_process(cx, start_process(cx, &command), "building the instruction counter");
    return path;
}

#define NO_SIZE "cannot find size; on Debian: apt-get install binutils"

int64_t code_bytes(const Executable *executable) {
    if (!find_program(executable->cx, "size")) fail(executable->cx, NO_SIZE);
    return number_from(executable, "size", in_folder(executable, "plain.o"));
}

const char *sizing_obstacle(Context *cx, const Target *target) {
    const Tool *compiler = &target->toolchain->compiler;
    if (stand_in_of(target)) return "its size takes the vendor's compiler";
    if (!find_program(cx, tool_program(compiler)))
        return format(cx, "cannot find %s; on Debian: apt-get install %s", tool_program(compiler),
                      compiler->package);
    if (!find_program(cx, "size")) return NO_SIZE;
    return is_emulated(target) ? NULL : target_obstacle(cx, target);
}

int64_t build_for_size(const Program *program, const EmitOptions *options) {
    Executable executable = with_sources(program, options, NULL);
    finish_process(program->cx, start_model(&executable, "plain.o", NULL), "compiling the generated C");
    return code_bytes(&executable);
}
