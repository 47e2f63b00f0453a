/* tine compile */
#include "base/files.h"
#include "commands.h"
#include "driver/bundle.h"
#include "module_output.h"
#include "page.h"
#include "preparation.h"
#include "report.h"

void compile_command(Context *cx, const Options *options) {
    Compilation compilation = compiled_model(cx, options);
    const Program *program = compilation.program;
    EmitOptions with_bundle = options->compile.emit, *emit = &with_bundle;
    if (options->bundle.count)
        emit->bundle = make_bundle(&compilation, options->bundle, options->reading,
                                   options->compile.precision.min_decibels, options->wants_checksums);
    NewFile *module = options->wants_module ? prepare_module(program, emit, options->output) : NULL;
    emit_folder(program, emit, options->output);
    if (module) new_file_commit(module);
    write_page(&(PageFacts){.options = options, .compilation = &compilation});
    if (options->json) {
        write_costs(&(JsonWriter){0}, &compilation, emit, NULL);
        return;
    }
    print_search(cx, &compilation);
    printf("Wrote %s.h and its sources, for %s with %s kernels.\n",
           path_join(cx, options->output, emit->name), emit->target->name, program->isa->name);
    if (module) printf("Wrote %s, for `tine device load`.\n", module->path);
    print_costs(cx, &compilation, NULL);
}
