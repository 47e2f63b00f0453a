/* TI's C66x and C7x. */
#include "target/licensed.h"

/* Its widest access is 8 bytes, and its stack and heap are aligned to no more. */
const Isa isa_c66x = {
    .name = "c66x",
    .alignment = 8,
    .batch = 4,
    .block_bytes = 8 * 1024, /* a quarter of the first-level cache */
    .f32 = {.panel = 4, .granule = 1, .depth_group = 1, .tile_rows = 4, .patch = F32},
    .f16 = {.panel = 4, .granule = 2, .depth_group = 1, .tile_rows = 4, .patch = F32},
    .s8 = {.panel = 4, .granule = 4, .depth_group = 4, .weight_offset = 128, .tile_rows = 4, .patch = I16},
    .depthwise = {.group = 4, .interleave = 1},
};

const Isa isa_c7x = {
    .name = "c7x",
    .alignment = 32,
    .guard_bytes = 128,
    .block_bytes = 16 * 1024,
    .f32 = {.panel = 8, .granule = 1, .depth_group = 1, .tile_rows = 4, .patch = F32},
    .f16 = {.panel = 8, .granule = 1, .depth_group = 1, .tile_rows = 4, .patch = F32},
    .s8 = {.panel = 32, .granule = 8, .depth_group = 1, .tile_rows = 2, .patch = I8},
    .depthwise = {.group = 32, .interleave = 1},
    .also_tuned = (const char *const[]){"dense_f32", "dense_w8", "conv_f32", "conv_w8", "depthwise_conv_f32",
                                        "depthwise_conv_w8", "matmul_f32", "attention_f32", "recurrent_f32",
                                        "recurrent_w8", "matmul_int", "attention_int", NULL},
};

static const StandIn intrinsics = {"c66x", "through Tine's emulation of TI's intrinsics"};
static const StandIn plain_c = {NULL, "as plain C, built by its own compiler and not by cl7x"};

const Toolchain c66x_toolchain = {NATIVE_TOOLS, .stand_in = &intrinsics, .cmake_toolchain = "cl6x.cmake",
                                  .is_texas_instruments = true};
const Toolchain c7x_toolchain = {NATIVE_TOOLS, .stand_in = &plain_c, .cmake_toolchain = "cl7x.cmake",
                                 .is_texas_instruments = true};
