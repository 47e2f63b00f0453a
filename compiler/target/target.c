#include "target/target.h"

#include "base/process.h"
#include "base/text.h"
#include "target/licensed.h"

#include <stdlib.h>

const char *const no_flags[] = {NULL};

static const Toolchain native = {NATIVE_TOOLS};

static const Toolchain hexagon = {
    .compiler = {"clang-19", "clang-19", "TINE_HEXAGON_CC"},
    .linker = {"ld.lld-19", "lld-19", "TINE_HEXAGON_LD"},
    .emulator = {"qemu-hexagon", "qemu-user", "TINE_HEXAGON_QEMU"},
    .model_flags = (const char *const[]){"-mcpu=hexagonv66", "-mhvx", "-mhvx-length=128b", NULL},
    /* No duplexes, which pack two instructions in a word: lld 19 corrupts some that hold an address. */
    .bare_flags = (const char *const[]){"-ffreestanding", "-fno-pic", "-G0", "-Xclang", "-target-feature",
                                        "-Xclang", "-duplex", NULL},
    .triple = "hexagon-unknown-linux-musl",
    .platform = "hexagon",
    .unit = "packets",
};

static const Toolchain aarch64 = {
    .compiler = {"clang-19", "clang-19", "TINE_AARCH64_CC"},
    .linker = {"ld.lld-19", "lld-19", "TINE_AARCH64_LD"},
    .emulator = {"qemu-aarch64", "qemu-user", "TINE_AARCH64_QEMU"},
    .model_flags = (const char *const[]){"-march=armv8.2-a+dotprod+fp16", NULL},
    .bare_flags = (const char *const[]){"-ffreestanding", "-fno-pic", NULL},
    .triple = "aarch64-linux-gnu",
    .platform = "aarch64",
    .unit = "instructions",
};

static const Toolchain cortex_m = {
    .compiler = {"clang-19", "clang-19", "TINE_CORTEX_M_CC"},
    .linker = {"ld.lld-19", "lld-19", "TINE_CORTEX_M_LD"},
    .emulator = {"qemu-system-arm", "qemu-system-arm", "TINE_CORTEX_M_QEMU"},
    .model_flags = no_flags, /* the core and the float ABI are the firmware's to choose */
    .bare_flags = (const char *const[]){"-mthumb", "-mfloat-abi=hard", "-ffreestanding", NULL},
    .triple = "arm-none-eabi",
    .platform = "cortex_m",
    .unit = "instructions",
};

/* The first core of the Cortex-M33's board has no FPU or DSP extension unless they are asked for. */
static const char *const whole_m33[] = {"-global", "sse-200.CPU0_FPU=on", "-global", "sse-200.CPU0_DSP=on",
                                        NULL};

static const Board m55 = {"mps3-an547", "cortex-m55", 512, 512, no_flags, NULL};
static const Board m33 = {"mps3-an524", "cortex-m33", 512, 512, whole_m33, NULL};
static const Board m7 = {"mps2-an500", "cortex-m7", 16, 4, no_flags, &m55};
static const Board m4 = {"mps2-an386", "cortex-m4", 16, 4, no_flags, &m55};

#define EMULATED "under QEMU; never on silicon"
#define STOOD_IN "with a stand-in; never with the library or xt-clang"

const Target targets[] = {
    {"host", "this machine's best kernels", "x86 on silicon; NEON kernels only under QEMU", NULL, &native,
     NULL},
    {"portable", "plain C99 for any core", "on x86-64, and on Hexagon under QEMU", &isa_portable, &native,
     NULL},
    {"x86-avx2", "x86-64 with AVX2 and FMA", "on silicon", &isa_avx2, &native, NULL},
    {"x86-avx512", "x86-64 with AVX-512, VNNI and VBMI", "on silicon", &isa_avx512, &native, NULL},
    {"aarch64", "Armv8.2-A, NEON with FP16 and dot product", EMULATED, &isa_neon82, &aarch64, NULL},
    {"hexagon", "Hexagon v66, int8 in 128-byte HVX", EMULATED, &isa_hvx, &hexagon, NULL},
    {"cortex-m4", "Cortex-M4, DSP extension", EMULATED, &isa_dsp, &cortex_m, &m4},
    {"cortex-m7", "Cortex-M7, DSP extension", EMULATED, &isa_dsp, &cortex_m, &m7},
    {"cortex-m33", "Cortex-M33, DSP extension", EMULATED, &isa_dsp, &cortex_m, &m33},
    {"cortex-m55", "Cortex-M55, Helium", EMULATED, &isa_helium, &cortex_m, &m55},
    {"hifi1", "HiFi 1 and 1s, by Cadence's NN library", STOOD_IN, &isa_hifi, &hifi_toolchain, NULL},
    {"hifi4", "HiFi 4, by Cadence's NN library", STOOD_IN, &isa_hifi, &hifi_toolchain, NULL},
    {"hifi5", "HiFi 5 and 5s, by Cadence's NN library", STOOD_IN, &isa_hifi5, &hifi5_toolchain, NULL},
    {"c66x", "TI C66x, in its intrinsics", "on x86-64, intrinsics emulated; never with cl6x", &isa_c66x,
     &c66x_toolchain, NULL},
    {"c7x", "TI C7x, C for its vectoriser", "on x86-64; never with cl7x", &isa_c7x, &c7x_toolchain, NULL},
    {0},
};

const Target *find_target(const char *name) {
    for (const Target *target = targets; target->name; target++)
        if (same_string(target->name, name)) return target;
    return NULL;
}

static const Isa *host_isa(void) {
#if defined __x86_64__
    if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512vbmi") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return &isa_avx512;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? &isa_avx2 : &isa_portable;
#elif defined __aarch64__
    return &isa_neon;
#else
    return &isa_portable;
#endif
}

static bool host_runs(const Isa *isa) {
    const Isa *best = host_isa();
    return isa == &isa_portable || isa == best || (best->base && same_string(best->base, isa->name));
}

const Isa *target_isa(const Target *target) { return target->isa ? target->isa : host_isa(); }

const Tool *host_compiler(void) { return &native.compiler; }

const char *tool_program(const Tool *tool) {
    const char *chosen = getenv(tool->variable);
    return chosen && *chosen ? chosen : tool->program;
}

const char *target_obstacle(Context *cx, const Target *target) {
    const Toolchain *toolchain = target->toolchain;
    const Isa *isa = target_isa(target);
    if (!is_emulated(target) && !stand_in_of(target) && !host_runs(isa))
        return format(cx, "this CPU lacks %s; use --target host", isa->name);

    const Tool *tools[] = {&toolchain->compiler, &toolchain->linker, &toolchain->emulator};
    Text missing = {.cx = cx}, packages = {.cx = cx};
    for (int i = 0; i < COUNT_OF(tools); i++) {
        if (!tools[i]->program || find_program(cx, tool_program(tools[i]))) continue;
        if (tool_program(tools[i]) != tools[i]->program)
            return format(cx, "%s names %s, which is not a program; correct or unset it", tools[i]->variable,
                          tool_program(tools[i]));
        append(&missing, "%s%s", missing.length ? ", " : "", tools[i]->program);
        append(&packages, " %s", tools[i]->package);
    }
    return missing.length
               ? format(cx, "cannot find %s; on Debian: apt-get install%s", missing.data, packages.data)
               : NULL;
}
