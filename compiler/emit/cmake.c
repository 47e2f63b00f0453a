/* The folder's CMakeLists.txt. */
#include "emit/delegates.h"
#include "target/runtime_files.h"

static void append_usual_options(const Emitter *emitter, Text *text, const char *library,
                                 const char *indent) {
    append(text, "%starget_compile_features(%s PRIVATE c_std_99)\n", indent, library);
    if (emitter->options->small_code)
        append(text, "%starget_compile_options(%s PRIVATE -Os)\n", indent, library);
    else
        append(text,
               "%sif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_C_FLAGS MATCHES \"-O\") # kernels are slow unless "
               "optimised\n%s  target_compile_options(%s PRIVATE -O2)\n%sendif()\n",
               indent, indent, library, indent);
}

/* CMake gives TI's compilers no optimisation in any build type, and knows no standards of cl7x. */
static void append_texas_instruments_options(const Emitter *emitter, Text *text, const char *library) {
    append(
        text,
        "if(CMAKE_C_COMPILER_ID STREQUAL \"TI\") # the kernels' rounding needs floats in the order written\n"
        "  target_compile_options(%s PRIVATE\n"
        "    --c99 --relaxed_ansi --fp_mode=strict --fp_reassoc=off --opt_level=3 --opt_for_speed=%d)\n"
        "else()\n",
        library, emitter->options->small_code ? 1 : 5);
    append_usual_options(emitter, text, library, "  ");
    append(text, "endif()\n");
}

const char *cmake_lists(const Emitter *emitter) {
    const char *name = emitter->name, *library = format(emitter->cx, "%s_model", name);
    Text text = {.cx = emitter->cx};
    append(&text,
           "# Use it with add_subdirectory(), then target_link_libraries(firmware PRIVATE tine::%s).\n"
           "cmake_minimum_required(VERSION 3.13)\nproject(%s LANGUAGES C)\n\n",
           name, library);
    append(&text, "add_library(%s STATIC %s.c %s_descriptor.c", library, name, name);
    if (emitter->options->bundle) append(&text, " %s_selftest.c", name);
    if (links_weights(emitter)) append(&text, " %s_weights.c", name);
    append(&text, ")\nadd_library(tine::%s ALIAS %s)\n", name, library);
    append(&text, "target_include_directories(%s PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})\n", library);
    if (is_for_texas_instruments(emitter))
        append_texas_instruments_options(emitter, &text, library);
    else
        append_usual_options(emitter, &text, library, "");
    if (emitter->program->threads)
        append(&text,
               "# Else gcc fuses products and sums in some copies of a kernel, and results vary with "
               "--threads.\n"
               "target_compile_options(%s PRIVATE $<$<C_COMPILER_ID:GNU>:-ffp-contract=off>)\n",
               library);
    if (links_weights(emitter) && !has_weights_array(emitter))
        append(&text,
               "target_compile_definitions(%s PRIVATE\n  "
               "\"%s_WEIGHTS_FILE=\\\"${CMAKE_CURRENT_SOURCE_DIR}/%s_weights.c.bin\\\"\")\n",
               library, emitter->macro, name);
    const char *const *flags = emitter->options->target->toolchain->model_flags;
    if (*flags && emitter->program->isa != &isa_portable) {
        append(&text, "target_compile_options(%s PRIVATE", library);
        for (; *flags; flags++) append(&text, " %s", *flags);
        append(&text, ")\n");
    }
    const char *linking = emitter->options->target->toolchain->library_cmake;
    if (linking && emitter->program->isa != &isa_portable)
        append(&text, "\n%s", find_runtime_file("toolchains/", "", linking));
    const DelegateEmitter *delegate = delegate_emitter(emitter);
    if (delegate && delegate->cmake) append(&text, "%s", delegate->cmake);
    return text.data;
}
