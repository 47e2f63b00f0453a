#include "execute/workshop.h"

#include "base/files.h"
#include "base/text.h"
#include "target/runtime_files.h"

#include <stdlib.h>
#include <string.h>

const char *in_workshop(Workshop shop, const char *name) { return path_join(shop.cx, shop.folder, name); }

const char *put_file(Workshop shop, const char *name, const char *text) {
    const char *path = in_workshop(shop, name);
    write_file(shop.cx, path, text, strlen(text));
    return path;
}

const char *put_runtime_file(Workshop shop, const char *folder, const char *name) {
    return put_file(shop, name, find_runtime_file(folder, "", name));
}

const char *put_runtime_folder(Workshop shop, const char *folder) {
    Text includes = {.cx = shop.cx};
    for (const RuntimeFile *file = runtime_files; file->path; file++) {
        if (!starts_with(file->path, folder)) continue;
        put_file(shop, path_name(file->path), file->text);
        if (ends_with(file->path, ".c")) append(&includes, "#include \"%s\"\n", path_name(file->path));
    }
    return text_string(&includes);
}

Command tool_command(Workshop shop, const Tool *tool, const char *product) {
    Command command = {.errors_path = in_workshop(shop, format(shop.cx, "%s.log", product)),
                       .setting =
                           format(shop.cx, "TMPDIR=%s", shop.folder)}; /* so a killed tool leaves nothing */
    ADD_ARGUMENTS(shop.cx, &command, tool_program(tool), "-o", in_workshop(shop, product));
    return command;
}

Command compiler_command(Workshop shop, const char *product, const char *optimisation) {
    Context *cx = shop.cx;
    const Toolchain *toolchain = shop.target->toolchain;
    Command command = tool_command(shop, &toolchain->compiler, product);
    ADD_ARGUMENTS(cx, &command, "-std=c99", optimisation, "-fno-asynchronous-unwind-tables");
    if (toolchain->triple && !strstr(path_name(tool_program(&toolchain->compiler)), "gcc"))
        ADD_ARGUMENTS(cx, &command, format(cx, "--target=%s", toolchain->triple));
    if (shop.target->board) ADD_ARGUMENTS(cx, &command, format(cx, "-mcpu=%s", shop.target->board->cpu));
    add_arguments(cx, &command, toolchain->bare_flags);
    add_arguments(cx, &command, toolchain->model_flags);
    return command;
}

Command linker_command(Workshop shop, const char *product, const Board *board) {
    const Tool *linker = &shop.target->toolchain->linker;
    Command command =
        linker->program ? tool_command(shop, linker, product) : compiler_command(shop, product, "-O2");
    add_user_flags(shop, &command);
    if (board)
        ADD_ARGUMENTS(shop.cx, &command, "-L", shop.folder, "-T",
                      in_workshop(shop, format(shop.cx, "%s.ld", board->name)));
    return command;
}

const char *user_flags(const Target *target) {
    const char *flags = getenv("TINE_CFLAGS");
    return flags && !is_emulated(target) ? flags : "";
}

void add_user_flags(Workshop shop, Command *command) {
    for (const char *word = user_flags(shop.target); *(word += strspn(word, " "));) {
        size_t length = strcspn(word, " ");
        ADD_ARGUMENTS(shop.cx, command, copy_string(shop.cx, word, length));
        word += length;
    }
}
