#include "module_output.h"

#include "base/text.h"
#include "device/module.h"

NewFile *prepare_module(const Program *program, const EmitOptions *options, const char *folder) {
    Context *cx = program->cx;
    const char *path = path_join(cx, folder, format(cx, "%s.module", options->name));
    if (path_exists(path) && (is_folder(path) || !bytes_start_with(read_file_start(cx, path, 4), "TINM")))
        fail(cx, "%s exists, and Tine did not write it; move it away or choose another folder", path);
    Bytes module = build_module(program, options).file;
    make_folders(cx, folder);
    NewFile *file = new_file(cx, path);
    new_file_write(file, module.data, module.size);
    new_file_close(file);
    return file;
}
