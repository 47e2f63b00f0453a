/* Cadence's HiFi cores. What their library lacks runs on the portable kernels. */
#include "target/licensed.h"

#define PORTABLE_LAYOUTS                                                                  \
    .alignment = 16, .block_bytes = 4096, .f32 = PORTABLE_FLOATS, .f16 = PORTABLE_FLOATS, \
    .s8 = PORTABLE_BYTES, .depthwise = {.group = 1, .interleave = 1}

const Isa isa_hifi = {.name = "hifi", PORTABLE_LAYOUTS};
const Isa isa_hifi5 = {.name = "hifi5", .base = "hifi", PORTABLE_LAYOUTS};

static const StandIn library = {"hifi", "through Tine's stand-in for Cadence's NN library"};

#define FOR_HIFI(version, ...)                                                          \
    .model_flags = no_flags, .stand_in = &library, .cmake_toolchain = "xt-clang.cmake", \
    .library_cmake = "xa_nnlib.cmake", .bare_flags = (const char *const[]) {            \
        ("-DSTAND_IN_HIFI=" #version), __VA_ARGS__                                      \
    }

#define ON_THIS_MACHINE(version) \
    FOR_HIFI(version, NULL), .compiler = {"cc", "gcc", "CC"}, .platform = "hosted"

const Toolchain hifi_toolchain = {ON_THIS_MACHINE(4)};
const Toolchain hifi5_toolchain = {ON_THIS_MACHINE(5)};

/* No free compiler or emulator knows the HiFi instructions. This shows the C on 32 bits, with strict
 * alignment and an unsigned char. */
#define ON_BASE_XTENSA(version)                                                                       \
    FOR_HIFI(version, "-ffreestanding", "-mlongcalls", "-mauto-litpools", "-nostartfiles", "-nolibc", \
             "-Wl,-Ttext=0x400000", NULL),                                                            \
        .compiler = {"xtensa-lx106-elf-gcc", "gcc-xtensa-lx106", "TINE_XTENSA_CC"},                   \
        .emulator = {"qemu-xtensa", "qemu-user", "TINE_XTENSA_QEMU"}, .emulator_flags = call0,        \
        .platform = "xtensa"

static const char *const call0[] = {"-xtensa-abi-call0", "-cpu", "test_mmuhifi_c3", NULL};
static const Toolchain xtensa_toolchains[] = {{ON_BASE_XTENSA(4)}, {ON_BASE_XTENSA(5)}};

const Target *on_base_xtensa(Context *cx, const Target *target) {
    if (stand_in_of(target) != &library) return NULL;
    Target *emulated = duplicate(cx, target, 1, sizeof *target);
    emulated->toolchain = &xtensa_toolchains[target->isa == &isa_hifi5];
    return emulated;
}
