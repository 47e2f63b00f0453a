/* What the compiler must know of an instruction set to pack weights for its microkernels in runtime/isa/. */
#ifndef TINE_TARGET_ISA_H
#define TINE_TARGET_ISA_H

#include "base/tensor.h"

/* How a matrix product wants its operands; runtime/isa/portable/gemm_s8.h draws the layout. */
typedef struct {
    int panel, granule, depth_group, weight_offset;
    int tile_rows;  /* blocks of patches are multiples of this */
    int tall_block; /* rows to take at a time where the weights outgrow the cache; may be 0 */
    DType patch;
    int input_offset;       /* that the product adds to each input, and the biases make up for */
    int spare;              /* elements after the last weight */
    bool takes_any_rows;    /* they need not be whole, aligned depth groups */
    bool goes_down_columns; /* through a 2-D window */
} Packing;

#define PORTABLE_FLOATS \
    { .panel = 4, .granule = 1, .depth_group = 1, .tile_rows = 4, .patch = F32 }
#define PORTABLE_BYTES \
    { .panel = 4, .granule = 4, .depth_group = 1, .tile_rows = 2, .patch = I8 }

/* The rows that its interleave.h copies faster than a plain loop; zeros if it has none. */
typedef struct {
    int longest_step, least_count;
    bool fills; /* from one element */
} Interleaving;

typedef struct {
    const char *name; /* its folder */
    const char *base; /* a folder that has what its own lacks; may be NULL */
    int alignment;    /* of every buffer that Tine plans, whose size is a multiple of it too */
    /* Its int8 kernels load the whole aligned vectors that hold their operands. */
    bool reads_whole_vectors;
    int guard_bytes; /* that its loops may fetch, and not use, past the end of an operand */
    int batch;       /* its TINE_BATCH, where that is several vectors; else 0 */
    int block_bytes; /* patches gathered at a time: more of them reuse the weights longer, but cost RAM */
    bool has_large_caches; /* so that larger weights, for fewer products, are a gain */
    Packing f32, f16, s8;  /* it computes in FP16 if the patches of `f16` are F16 */
    Interleaving interleaving;
    bool copies_short_rows; /* its tine_copy_bytes is inline and predicated */
    struct {
        int group, interleave;
    } depthwise;              /* of int8; runtime/isa/portable/depthwise_s8.h draws the layout */
    bool has_depthwise_lines; /* it prefers runtime/kernels/depthwise_lines_s8.h */
    bool has_dsp_layers;      /* its int8 layers are those of runtime/isa/dsp, with their own layouts */
    /* Kernels that it tunes although it keeps the portable file that they name; ends with NULL, or is NULL.
     */
    const char *const *also_tuned;
} Isa;

/* The text of the file that replaces the portable one of this name; NULL if there is none. */
const char *tuned_file(const Isa *isa, const char *name);
bool is_also_tuned(const Isa *isa, const char *kernel);

extern const Isa isa_portable, isa_avx2, isa_avx512, isa_neon, isa_neon82, isa_dsp, isa_helium, isa_hvx;

#endif
