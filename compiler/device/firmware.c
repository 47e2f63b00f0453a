#include "device/firmware.h"

#include "base/files.h"
#include "base/text.h"
#include "device/module.h"
#include "execute/emulator.h"
#include "target/runtime_files.h"

#include <inttypes.h>

enum { KILOBYTE = 1 << 10, MEGABYTE = 1 << 20 };

static bool is_device_source(const char *path) {
    return starts_with(path, "device/") || same_string(path, "tine.h") || same_string(path, "descriptor.h") ||
           same_string(path, "checksum.h");
}

void write_device_sources(Context *cx, const char *folder) {
    Strings paths = {0};
    for (const RuntimeFile *file = runtime_files; file->path; file++)
        if (is_device_source(file->path)) push(cx, &paths, file->path);
    emit_runtime_files(cx, paths, folder);
}

static int64_t pool_bytes(const MemoryPools *pools, const char *name, int64_t usual) {
    int index = find_pool(pools, name);
    return index < 0 ? usual : pools->items[index].capacity;
}

static void add_pool_sizes(Workshop shop, Command *command, const MemoryPools *pools) {
    Context *cx = shop.cx;
    for (int i = 0; i < pools->count; i++)
        if (!same_string(pools->items[i].name, "fast") && !same_string(pools->items[i].name, "main"))
            fail(cx, "the firmware's pools are called fast and main, not %s", pools->items[i].name);
    const Board *board = shop.target->board;
    /* A board keeps half a megabyte for the stack and the service. */
    int64_t room = board ? (int64_t)board->ram_megabytes * MEGABYTE - 512 * KILOBYTE : 1024 * MEGABYTE;
    int64_t fast = pool_bytes(pools, "fast", 256 * KILOBYTE);
    int64_t rest = pool_bytes(pools, "main", room > 64 * MEGABYTE ? 64 * MEGABYTE : 3 * MEGABYTE);
    if (fast > room || rest > room - fast)
        fail(cx, "the pools of an emulated %s may have %" PRId64 "K together; make them smaller",
             shop.target->name, room / KILOBYTE);
    ADD_ARGUMENTS(cx, command, format(cx, "-DTINE_FAST_BYTES=%" PRId64, fast),
                  format(cx, "-DTINE_MAIN_BYTES=%" PRId64, rest));
}

/* As one source, so that the compiler starts once. The platform comes first, since it chooses what the C
 * library declares. */
static const char *put_sources(Workshop shop) {
    Context *cx = shop.cx;
    Text source = {.cx = cx};
    append(&source, "%s",
           put_runtime_folder(shop, format(cx, "platform/%s/", shop.target->toolchain->platform)));
    for (const RuntimeFile *file = runtime_files; file->path; file++) {
        if (!is_device_source(file->path)) continue;
        put_file(shop, path_name(file->path), file->text);
        if (ends_with(file->path, ".c")) append(&source, "#include \"%s\"\n", path_name(file->path));
    }
    put_runtime_file(shop, "platform/", "platform.h");
    put_runtime_file(shop, "platform/", "linux_calls.h");
    put_runtime_file(shop, "platform/resident/", "firmware.c");
    append(&source, "#include \"firmware.c\"\n");
    return put_file(shop, "everything.c", source.data);
}

Command build_firmware(Workshop shop, const MemoryPools *pools, bool has_shared_memory) {
    Context *cx = shop.cx;
    const Target *target = shop.target;
    require_modules(cx, target);
    const char *obstacle = target_obstacle(cx, target);
    if (obstacle) fail(cx, "cannot run firmware for %s: %s", target->name, obstacle);
    if (has_shared_memory && is_emulated(target))
        fail(cx, "the firmware under QEMU shares no memory; leave --shared-memory out, or use --target host");

    Command compiler = compiler_command(shop, "firmware.o", "-O2");
    add_user_flags(shop, &compiler);
    add_pool_sizes(shop, &compiler, pools);
    if (has_shared_memory)
        ADD_ARGUMENTS(cx, &compiler, format(cx, "-DTINE_SHARED_DESCRIPTOR=%d", SHARED_DESCRIPTOR));
    ADD_ARGUMENTS(cx, &compiler, format(cx, "-DTINE_TARGET=\"%s\"", module_target_name(target)), "-c",
                  put_sources(shop));
    finish_process(cx, start_process(cx, &compiler), "compiling the firmware");

    Command linker = linker_command(shop, "firmware", target->board);
    ADD_ARGUMENTS(cx, &linker, in_workshop(shop, "firmware.o"));
    if (is_emulated(target) && !target->board) ADD_ARGUMENTS(cx, &linker, "--omagic"); /* executable pools */
    finish_process(cx, start_process(cx, &linker), "linking the firmware");

    Command command = {.errors_path = in_workshop(shop, "running.log")};
    if (is_emulated(target)) add_emulator(cx, &command, target, target->board, NULL);
    ADD_ARGUMENTS(cx, &command, in_workshop(shop, "firmware"));
    return command;
}
