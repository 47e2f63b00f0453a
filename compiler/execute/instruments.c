/* The tools that measure a build: the instruction counter, and binutils' size. */
#include "base/files.h"
#include "base/text.h"
#include "execute/executable.h"
#include "execute/workshop.h"

#include <stdlib.h>
#include <string.h>

/* The first number that a program prints. */
static int64_t number_from(const Executable *executable, const char *program, const char *argument) {
    Context *cx = executable->cx;
    Command command = {.output_path = path_join(executable->cx, executable->folder, "answer.txt"),
                       .errors_path = path_join(executable->cx, executable->folder, "answer.log")};
    ADD_ARGUMENTS(cx, &command, program, argument);
    finish_process(cx, start_process(cx, &command), format(cx, "asking %s", program));
    const char *answer = (const char *)read_file(cx, command.output_path).data;
    const char *version = strstr(answer, "version "), *start = version ? version : answer;
    return strtoll(start + strcspn(start, "0123456789"), NULL, 10);
}

const char *build_counter(const Executable *executable) {
    enum { FIRST_QEMU_WITH_VERSION_2 = 9 };
    Context *cx = executable->cx;
    const char *path = path_join(executable->cx, executable->folder, "counter.so");
    if (path_exists(path)) return path;
    const Workshop shop = {cx, executable->target, executable->folder};
    const Tool *compiler = host_compiler();
    if (!find_program(cx, tool_program(compiler)))
        fail(cx, "counting instructions needs a C compiler for this machine; on Debian: apt-get install %s",
             compiler->package);
    int64_t qemu =
        number_from(executable, tool_program(&executable->target->toolchain->emulator), "--version");
    Command command = tool_command(shop, compiler, "counter.so");
    ADD_ARGUMENTS(cx, &command, "-O2", "-shared", "-fPIC",
                  format(cx, "-DTINE_PLUGIN_VERSION=%d", qemu < FIRST_QEMU_WITH_VERSION_2 ? 1 : 2),
                  put_runtime_file(shop, "platform/", "qemu_counter.c"));
    finish_process(cx, start_process(cx, &command), "building the instruction counter");
    return path;
}

#define NO_SIZE "cannot find size; on Debian: apt-get install binutils"

int64_t code_bytes(const Executable *executable) {
    if (!find_program(executable->cx, "size")) fail(executable->cx, NO_SIZE);
    return number_from(executable, "size", path_join(executable->cx, executable->folder, "plain.o"));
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
