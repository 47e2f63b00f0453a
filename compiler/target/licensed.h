/* Cores whose compilers and simulators are licensed. Tine runs their C through stand-ins. */
#ifndef TINE_TARGET_LICENSED_H
#define TINE_TARGET_LICENSED_H

#include "target/target.h"

/* The members of a toolchain that builds for this machine. */
#define NATIVE_TOOLS \
    .compiler = {"cc", "gcc", "CC"}, .model_flags = no_flags, .bare_flags = no_flags, .platform = "hosted"

extern const char *const no_flags[];

/* cadence.c. HiFi 1 has the library of HiFi 4. */
extern const Isa isa_hifi, isa_hifi5;
extern const Toolchain hifi_toolchain, hifi5_toolchain;
/* The same target with its programs under QEMU; NULL unless it is a HiFi core. */
const Target *on_base_xtensa(Context *cx, const Target *target);

/* texas_instruments.c */
extern const Isa isa_c66x, isa_c7x;
extern const Toolchain c66x_toolchain, c7x_toolchain;

#endif
