#include "target/isa.h"

#include "base/text.h"
#include "target/runtime_files.h"

const Isa isa_portable = {
    .name = "portable",
    .alignment = 16,
    .block_bytes = 1024,
    .f32 = PORTABLE_FLOATS,
    .f16 = PORTABLE_FLOATS,
    .s8 = PORTABLE_BYTES,
    .depthwise = {.group = 1, .interleave = 1},
};

const Isa isa_avx2 = {
    .name = "avx2",
    .alignment = 32,
    .block_bytes = 384 * 1024,
    .has_large_caches = true,
    .f32 = {.panel = 16, .granule = 1, .depth_group = 1, .tile_rows = 6, .patch = F32},
    .f16 = {.panel = 16, .granule = 8, .depth_group = 1, .tile_rows = 6, .patch = F32},
    .s8 = {.panel = 16, .granule = 8, .depth_group = 2, .tile_rows = 4, .patch = I16},
    .depthwise = {.group = 16, .interleave = 2},
};

const Isa isa_avx512 = {
    .name = "avx512",
    .base = "avx2",
    .alignment = 64,
    .block_bytes = 384 * 1024,
    .has_large_caches = true,
    .f32 = {.panel = 64, .granule = 1, .depth_group = 1, .tile_rows = 6, .tall_block = 240, .patch = F32},
    .f16 = {.panel = 64, .granule = 16, .depth_group = 1, .tile_rows = 6, .patch = F32},
    .s8 = {.panel = 64,
           .granule = 16,
           .depth_group = 4,
           .tile_rows = 6,
           .tall_block = 240,
           .patch = I8,
           .input_offset = 128},
    .depthwise = {.group = 32, .interleave = 2},
};

const Isa isa_neon = {
    .name = "neon",
    .alignment = 16,
    .block_bytes = 128 * 1024,
    .has_large_caches = true,
    .f32 = {.panel = 16, .granule = 1, .depth_group = 1, .tile_rows = 6, .patch = F32},
    .f16 = {.panel = 16, .granule = 4, .depth_group = 1, .tile_rows = 6, .patch = F32},
    .s8 = {.panel = 16, .granule = 16, .depth_group = 1, .tile_rows = 4, .patch = I8},
    .depthwise = {.group = 16, .interleave = 1},
};

const Isa isa_neon82 = {
    .name = "neon82",
    .base = "neon",
    .alignment = 16,
    .block_bytes = 128 * 1024,
    .has_large_caches = true,
    .f32 = {.panel = 16, .granule = 1, .depth_group = 1, .tile_rows = 6, .patch = F32},
    .f16 = {.panel = 16, .granule = 8, .depth_group = 1, .tile_rows = 4, .patch = F16},
    .s8 = {.panel = 16, .granule = 16, .depth_group = 4, .tile_rows = 4, .patch = I8},
    .depthwise = {.group = 16, .interleave = 1},
};

const Isa isa_dsp = {
    .name = "dsp",
    .has_dsp_layers = true,
    .alignment = 16,
    .block_bytes = 1024,
    .f32 = PORTABLE_FLOATS,
    .f16 = PORTABLE_FLOATS,
    .s8 = {.panel = 4, .granule = 4, .depth_group = 4, .tile_rows = 2, .patch = I8},
    .depthwise = {.group = 1, .interleave = 1},
};

const Isa isa_helium = {
    .name = "helium",
    .interleaving = {.longest_step = 8192, .least_count = 6, .fills = true},
    .copies_short_rows = true,
    .alignment = 16,
    .block_bytes = 4096,
    .f32 = {.panel = 8, .granule = 1, .depth_group = 1, .tile_rows = 3, .patch = F32},
    .f16 = {.panel = 16, .granule = 8, .depth_group = 1, .tile_rows = 3, .patch = F16},
    .s8 = {.panel = 4, .granule = 4, .depth_group = 16, .tile_rows = 2, .patch = I8, .takes_any_rows = true},
    .depthwise = {.group = 1, .interleave = 1},
    .has_depthwise_lines = true,
};

const Isa isa_hvx = {
    .name = "hvx",
    .interleaving = {.longest_step = 8, .least_count = 64},
    .alignment = 128,
    .reads_whole_vectors = true,
    .batch = 128,
    .block_bytes = 16 * 1024,
    .f32 = PORTABLE_FLOATS,
    .f16 = PORTABLE_FLOATS,
    .s8 = {.panel = 128, .granule = 32, .depth_group = 4, .weight_offset = 128, .tile_rows = 4, .patch = I8},
    .depthwise = {.group = 128, .interleave = 4},
};

const char *tuned_file(const Isa *isa, const char *name) {
    const char *text = isa == &isa_portable ? NULL : find_runtime_file("isa/", isa->name, name);
    return text || !isa->base ? text : find_runtime_file("isa/", isa->base, name);
}

bool is_also_tuned(const Isa *isa, const char *kernel) {
    for (const char *const *name = isa->also_tuned; name && *name; name++)
        if (same_string(*name, kernel)) return true;
    return false;
}
