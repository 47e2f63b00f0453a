/* The folder as a whole: which files it has, and replacing an earlier one safely. */
#include "emit/emitter.h"
#include "target/runtime_files.h"

#include <assert.h>
#include <string.h>

#define BANNER GENERATED_MARK " " TINE_VERSION "; changes will be lost. SPDX-License-Identifier: MIT-0"

typedef struct {
    Context *cx;
    Vector(NewFile *) files;
} Batch;

static bool is_generated(Context *cx, const char *path) {
    return !is_folder(path) && strstr((const char *)read_file_start(cx, path, 32).data, GENERATED_MARK);
}

static NewFile *add_file(Batch *batch, const char *path, bool may_replace) {
    if (path_exists(path) && !may_replace)
        fail(batch->cx, "%s exists, and Tine did not write it; move it away or choose another folder", path);
    NewFile *file = new_file(batch->cx, path);
    push(batch->cx, &batch->files, file);
    return file;
}

static NewFile *add_text_file(Batch *batch, const char *path, const char *text) {
    NewFile *file = add_file(batch, path, path_exists(path) && is_generated(batch->cx, path));
    const char *banner =
        ends_with(path, ".txt") || ends_with(path, ".cmake") ? "# " BANNER "\n" : "/* " BANNER " */\n";
    new_file_write(file, banner, strlen(banner));
    new_file_write(file, text, strlen(text));
    return file;
}

void emit_runtime_files(Context *cx, Strings paths, const char *folder) {
    Batch batch = {.cx = cx};
    make_folders(cx, folder);
    for (int i = 0; i < paths.count; i++)
        new_file_close(add_text_file(&batch, path_join(cx, folder, path_name(paths.items[i])),
                                     find_runtime_file("", "", paths.items[i])));
    commit_together(batch.files.items, batch.files.count);
}

/* An instruction set's file replaces the portable one of the same name. */
static const char *runtime_header(const Isa *isa, const char *name) {
    const char *const folders[][2] = {{"isa/", "portable"}, {"kernels/", ""}, {"delegates/", ""},
                                      {"cpp/", ""},         {"device/", ""},  {"", ""}};
    const char *text = tuned_file(isa, name);
    for (int i = 0; i < COUNT_OF(folders) && !text; i++)
        text = find_runtime_file(folders[i][0], folders[i][1], name);
    assert(text);
    return text;
}

const char *kernel_header(Emitter *emitter, const char *name) {
    static const char directive[] = "#include \"";
    const char *text = runtime_header(emitter->program->isa, name);
    for (const char *at = strstr(text, directive); at; at = strstr(at, directive)) {
        at += strlen(directive);
        need_header(emitter, copy_string(emitter->cx, at, strcspn(at, "\"")));
    }
    return text;
}

/* The headers that the model includes, those that they include, and so on. */
static void add_kernels(Emitter *emitter, Batch *batch, const char *folder) {
    for (int i = 0; i < emitter->headers.count; i++) {
        const char *name = emitter->headers.items[i];
        new_file_close(
            add_text_file(batch, path_join(emitter->cx, folder, name), kernel_header(emitter, name)));
    }
}

static bool is_in_batch(const Batch *batch, const char *path) {
    for (int i = 0; i < batch->files.count; i++)
        if (same_string(batch->files.items[i]->path, path)) return true;
    return false;
}

static void remove_if_stale(const Batch *batch, const char *path) {
    if (path_exists(path) && !is_in_batch(batch, path) && is_generated(batch->cx, path)) (void)remove(path);
}

/* Those that came from this part of the runtime. */
static void remove_stale_files(const Batch *batch, const char *folder, const char *part) {
    Strings paths = list_folder(batch->cx, folder);
    for (int i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        bool is_ours = false;
        for (const RuntimeFile *file = runtime_files; file->path; file++)
            is_ours |= starts_with(file->path, part) && same_string(path_name(file->path), path_name(path));
        if (is_ours) remove_if_stale(batch, path);
    }
}

static void add_weights_file(const Emitter *emitter, Batch *batch, const char *path) {
    bool is_ours = path_exists(path) && !is_folder(path) &&
                   bytes_start_with(read_file_start(emitter->cx, path, 4), "TINW");
    Bytes file = weights_file(emitter);
    new_file_write(add_file(batch, path, is_ours), file.data, file.size);
}

void emit_folder(const Program *program, const EmitOptions *options, const char *folder) {
    Context *cx = program->cx;
    const char *name = options->name, *stem = path_join(cx, folder, name),
               *kernels = format(cx, "%s_kernels", stem);
    Emitter emitter = {
        .cx = cx, .program = program, .options = options, .name = name, .macro = upper_case(cx, name)};
    emitter.inputs = parameter_names(cx, name, &program->inputs, "input", (Strings){0});
    emitter.outputs = parameter_names(cx, name, &program->outputs, "output", emitter.inputs);

    if (has_weights_file(&emitter)) emitter.plan = plan_identity(&emitter);

    Batch batch = {.cx = cx};
    make_folders(cx, kernels);
    add_text_file(&batch, format(cx, "%s.h", stem), emit_header(&emitter).data);
    add_text_file(&batch, format(cx, "%s.c", stem), emit_source(&emitter).data);
    add_text_file(&batch, format(cx, "%s_descriptor.c", stem), emit_descriptor(&emitter).data);
    need_header(&emitter, "descriptor.h");
    need_header(&emitter, "tine.hpp");
    if (program->threads) need_header(&emitter, "pthread_pool.h");
    if (options->bundle) {
        add_text_file(&batch, format(cx, "%s_selftest.c", stem), emit_selftest(&emitter).data);
        need_header(&emitter, "selftest_run.h");
    }
    add_text_file(&batch, path_join(cx, folder, "CMakeLists.txt"), cmake_lists(&emitter));
    const char *toolchain = options->target->toolchain->cmake_toolchain;
    if (toolchain)
        add_text_file(&batch, path_join(cx, folder, toolchain),
                      find_runtime_file("toolchains/", "", toolchain));
    add_kernels(&emitter, &batch, kernels);
    if (has_pools(program))
        add_text_file(&batch, format(cx, "%s.%s", stem, fragment_extension(&emitter)),
                      linker_fragment(&emitter));

    /* The data has no room for a mark, so the file that includes it vouches for it. */
    const char *weights = format(cx, "%s_weights.c", stem), *blob = format(cx, "%s.bin", weights);
    bool owns_blob =
        path_exists(weights) && strstr((const char *)read_file_start(cx, weights, 4096).data, ".incbin");
    if (links_weights(&emitter)) {
        NewFile *weights_source = add_text_file(&batch, weights, "");
        emit_weights(&emitter, weights_source,
                     has_weights_array(&emitter) ? NULL : add_file(&batch, blob, owns_blob));
    }
    if (has_weights_file(&emitter))
        add_weights_file(&emitter, &batch, path_join(cx, folder, WEIGHTS_FILE_NAME));

    commit_together(batch.files.items, batch.files.count);
    remove_stale_files(&batch, kernels, "");
    remove_stale_files(&batch, folder, "toolchains/");
    remove_if_stale(&batch, format(cx, "%s.ld", stem));
    remove_if_stale(&batch, format(cx, "%s.cmd", stem));
    remove_if_stale(&batch, format(cx, "%s_selftest.c", stem));
    remove_if_stale(&batch, weights);
    if (owns_blob && !is_in_batch(&batch, blob)) (void)remove(blob);
}
