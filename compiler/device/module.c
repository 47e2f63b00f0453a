#include "device/module.h"

#include "../../runtime/descriptor.h"
#include "../../runtime/device/module_file.h"
#include "base/files.h"
#include "base/text.h"
#include "execute/workshop.h"
#include "formats/elf_image.h"
#include "target/runtime_files.h"

#include <stdio.h>
#include <string.h>

void require_modules(Context *cx, const Target *target) {
    if (stand_in_of(target))
        fail(cx,
             "code for %s takes the vendor's compiler, so Tine cannot build a module for it; link the model "
             "into the firmware, with --weights file to update it",
             target->name);
}

const char *module_target_name(const Target *target) {
    if (target->isa) return target->name;
    const Isa *isa = target_isa(target);
    return isa == &isa_avx512 ? "x86-avx512" : isa == &isa_avx2 ? "x86-avx2" : "portable";
}

static void require_tool(Context *cx, const Tool *tool) {
    if (tool->program && !find_program(cx, tool_program(tool)))
        fail(cx, "building a module needs %s; on Debian: apt-get install %s", tool_program(tool),
             tool->package);
}

/* A module can call nothing outside itself, so it brings what the compiler's code calls. */
static const char *put_support(Workshop shop) {
    const char *own = find_runtime_file("platform/", shop.target->toolchain->platform, "support.c");
    return own ? put_file(shop, "support.c", own) : put_runtime_file(shop, "platform/resident/", "memory.c");
}

/* Without the user's flags: a sanitizer's library cannot go into a module. */
static Command module_compiler(Workshop shop, const char *source, const char *object,
                               const char *optimisation) {
    Command command = compiler_command(shop, object, optimisation);
    ADD_ARGUMENTS(shop.cx, &command, "-fPIE", "-fvisibility=hidden", "-fno-stack-protector",
                  "-U_FORTIFY_SOURCE", "-ffunction-sections", "-fdata-sections", "-c", source);
    return command;
}

static Strings compile_sources(Workshop shop, const char *model_folder, bool small_code) {
    Context *cx = shop.cx;
    Strings sources = list_folder(cx, model_folder), objects = {0};
    Vector(Process *) compilers = {0};
    for (int i = 0; i < sources.count; i++) {
        if (!ends_with(sources.items[i], ".c")) continue;
        const char *object = format(cx, "%d.o", i);
        Command command = module_compiler(shop, sources.items[i], object, small_code ? "-Os" : "-O2");
        push(cx, &compilers, start_process(cx, &command));
        push(cx, &objects, in_workshop(shop, object));
    }
    Command support = module_compiler(shop, put_support(shop), "support.o", "-O2");
    ADD_ARGUMENTS(cx, &support, "-ffreestanding"); /* or memcpy's loop may become a call of memcpy */
    push(cx, &compilers, start_process(cx, &support));
    push(cx, &objects, in_workshop(shop, "support.o"));
    for (int i = 0; i < compilers.count; i++) finish_process(cx, compilers.items[i], "compiling the module");
    return objects;
}

static ElfImage link_image(Workshop shop, Strings objects, const char *entry) {
    Context *cx = shop.cx;
    const Toolchain *toolchain = shop.target->toolchain;
    bool has_linker = toolchain->linker.program != NULL;
    Command command = tool_command(shop, has_linker ? &toolchain->linker : &toolchain->compiler, "module");
    ADD_ARGUMENTS(cx, &command, "-e", entry, "-T", put_runtime_file(shop, "platform/resident/", "module.ld"));
    for (int i = 0; i < objects.count; i++) ADD_ARGUMENTS(cx, &command, objects.items[i]);
    if (has_linker)
        ADD_ARGUMENTS(cx, &command, "-pie", "--no-dynamic-linker", "--gc-sections", "-z", "norelro");
    else
        ADD_ARGUMENTS(cx, &command, "-static-pie", "-nostdlib",
                      "-Wl,--gc-sections,--build-id=none,-z,norelro", "-lgcc");
    finish_process(cx, start_process(cx, &command), "linking the module");
    return read_elf_image(cx, read_file(cx, in_workshop(shop, "module")), "the linked module");
}

static Bytes packed(Context *cx, const ElfImage *image, const Target *target) {
    if (image->alignment > tine_module_alignment(image->machine))
        fail(cx,
             "the module's data needs more alignment than the %u bytes that a loader gives; link the model "
             "into the firmware",
             tine_module_alignment(image->machine));
    size_t relocations = (image->size + sizeof(uint32_t) - 1) / sizeof(uint32_t) * sizeof(uint32_t);
    size_t bytes = relocations + (size_t)image->pointers.count * sizeof(uint32_t);
    tine_module_header *header = allocate(cx, bytes, 1);
    memcpy(header, image->data, image->size); /* the linker script leaves room for the header */
    *header = (tine_module_header){.magic = TINE_MODULE_MAGIC,
                                   .version = TINE_MODULE_VERSION,
                                   .bytes = (uint32_t)bytes,
                                   .machine = image->machine,
                                   .pointer_bytes = image->pointer_bytes,
                                   .descriptor_version = TINE_DESCRIPTOR_VERSION,
                                   .entry = (uint32_t)image->entry,
                                   .relocations = (uint32_t)relocations};
    (void)snprintf(header->target, sizeof header->target, "%s", module_target_name(target));
    uint32_t *offsets = (uint32_t *)header + relocations / sizeof(uint32_t);
    for (int i = 0; i < image->pointers.count; i++) offsets[i] = (uint32_t)image->pointers.items[i];
    header->checksum = tine_module_checksum(header);
    return (Bytes){(const uint8_t *)header, bytes};
}

Module build_module(const Program *program, const EmitOptions *options) {
    Context *cx = program->cx;
    require_modules(cx, options->target);
    if (program->delegate == DELEGATE_XNNPACK)
        fail(cx, "a module holds all of its code, and XNNPACK needs a C library; leave --delegate out");
    require_tool(cx, &options->target->toolchain->compiler);
    require_tool(cx, &options->target->toolchain->linker);

    Workshop shop = {cx, options->target, temporary_folder(cx)};
    const char *folder = in_workshop(shop, "model");
    emit_folder(program, options, folder);
    ElfImage image = link_image(shop, compile_sources(shop, folder, options->small_code),
                                format(cx, "%s_descriptor", options->name));
    Module module = {.file = packed(cx, &image, options->target)};
    if (options->weights == WEIGHTS_FILE)
        module.weights = read_file(cx, path_join(cx, folder, WEIGHTS_FILE_NAME));
    return module;
}
