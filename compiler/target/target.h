/* The machines that Tine compiles for, and how to build and run programs for each. */
#ifndef TINE_TARGET_TARGET_H
#define TINE_TARGET_TARGET_H

#include "target/isa.h"

typedef struct {
    const char *program;  /* NULL if none is needed */
    const char *package;  /* Debian's */
    const char *variable; /* of the environment, which may name another program */
} Tool;

/* What takes the place of a vendor's licensed library or intrinsics, so that a target's C runs without them.
 */
typedef struct {
    const char *folder;      /* in runtime/stand_ins/; NULL if the C needs nothing */
    const char *description; /* completes "the model runs on this machine, ..." */
} StandIn;

/* The lists end with NULL. */
typedef struct {
    Tool compiler, linker, emulator;
    const char *const *model_flags;    /* that the generated folder needs in any build */
    const char *const *bare_flags;     /* to build a test program without a C library */
    const char *const *emulator_flags; /* may be NULL */
    const char *triple;                /* for clang; a gcc has only one */
    const char *platform;              /* its folder in runtime/platform/ */
    const char *unit;                  /* what the emulator counts */
    const StandIn *stand_in;           /* NULL if the tools above build for the core itself */
    const char *cmake_toolchain;       /* in runtime/toolchains/, for the vendor's compiler; may be NULL */
    const char *library_cmake;         /* there too: links the library that tuned kernels call; may be NULL */
    bool is_texas_instruments; /* that compiler has options, an assembler and a linker of its own kind */
} Toolchain;

/* A machine without an operating system, as QEMU models it. */
typedef struct Board {
    const char *name; /* QEMU's, and that of its linker script in the platform's folder */
    const char *cpu;
    size_t flash_megabytes, ram_megabytes; /* as the script has them */
    const char *const *flags;              /* for QEMU */
    const struct Board *larger;            /* that runs its programs too; may be NULL */
} Board;

typedef struct {
    const char *name, *description, *testing;
    const Isa *isa; /* NULL for the best that this CPU has */
    const Toolchain *toolchain;
    const Board *board; /* NULL if the programs run on an operating system */
} Target;

/* Ends with a NULL name. */
extern const Target targets[];

/* NULL if there is none. */
const Target *find_target(const char *name);
const Isa *target_isa(const Target *target);

static inline bool is_emulated(const Target *target) { return target->toolchain->emulator.program != NULL; }
static inline const StandIn *stand_in_of(const Target *target) { return target->toolchain->stand_in; }

/* The machine's own C compiler. */
const Tool *host_compiler(void);
const char *tool_program(const Tool *tool);

/* What keeps this machine from running the target's programs, with the remedy; NULL if nothing does. */
const char *target_obstacle(Context *cx, const Target *target);

#endif
