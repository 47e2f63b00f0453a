#include "driver/staging.h"

#include "base/arithmetic.h"
#include "hifi/hifi.h"
#include "lower/lower.h"
#include "memory/plan.h"
#include "memory/tiles.h"

#include <math.h>

static void require_dma_options(Context *cx, const MemoryOptions *options) {
    if (options->pools.count < 2)
        fail(cx, "--dma moves tiles between a fast pool and a slower one; name both, as in --pool fast=256K "
                 "--pool slow=8M");
    if (options->ram)
        fail(cx,
             "--dma and --ram do not combine: tiled layers keep their results whole; leave --ram out, and "
             "let the sizes of the pools be the budget");
}

static Program *staged(Graph *graph, const Isa *isa, LowerOptions lowering, const MemoryOptions *options) {
    Program *program = lower_graph(graph, isa, lowering);
    set_pools(program, options->pools);
    apply_pins(program, options->pins, options->io_in_arena);
    program->io_in_arena = options->io_in_arena;
    program->stage = new_buffer(program, IN_ARENA, 0, NULL);
    pin_buffer(program, program->stage, 0);
    return program;
}

/* The planner fills the rest of the pool with tensors. Returns by how many bytes the pools overflow. */
static int64_t draft_around_stage(Program *program, int64_t bytes) {
    program->stage->bytes = (size_t)bytes;
    draft_plan(program, program->io_in_arena);
    int64_t excess = 0;
    for (int i = 0; i < program->pools.count; i++)
        excess += max_of((int64_t)program->pools.items[i].bytes - program->pools.items[i].capacity, 0);
    return excess;
}

/* A larger stage has better tiles, and a smaller one leaves more tensors where they need not move. */
static int64_t best_stage_bytes(Program *program, int64_t *widths) {
    enum { SIZES = 8 };
    const MemoryPool *fast = &program->pools.items[0];
    int64_t most = min_of(min_of(fast->capacity, ample_stage_bytes(program)), INT32_MAX / 2);
    int64_t best = 0, least_excess = INT64_MAX;
    double least_cost = INFINITY;
    for (int i = 0; i <= SIZES; i++) {
        int64_t bytes = most * i / SIZES / fast->alignment * fast->alignment;
        int64_t excess = draft_around_stage(program, bytes);
        double cost = choose_slices(program, widths);
        if (excess < least_excess || (excess == least_excess && cost < least_cost))
            best = bytes, least_excess = excess, least_cost = cost;
    }
    return best;
}

/* The widths come from an estimate of the packed weights' size, which may be too low. */
static void narrow_failed_slices(const Program *program, int64_t *widths) {
    const Value *narrowed = NULL;
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        if (!step->slices || step->tiling || step->channels.of == narrowed) continue;
        narrowed = step->channels.of;
        widths[narrowed->id] = widths[narrowed->id] / 2 / step->channels.granule * step->channels.granule;
    }
}

Program *tiled_program(Graph *graph, const Isa *isa, bool optimise, const MemoryOptions *options) {
    enum { SCRATCH_SHARE = 8 }; /* of the fastest pool, unless the least block of patches is larger */
    require_dma_options(graph->cx, options);
    int64_t *widths = NEW_ARRAY(graph->cx, int64_t, graph->value_count);
    LowerOptions lowering = {
        .optimise = optimise,
        .keeps_lines = true,
        .block_bytes = (int)clamp_to(options->pools.items[0].capacity / SCRATCH_SHARE, 1, isa->block_bytes),
        .slice_widths = widths,
        .library = library_for(isa)};
    Program *program = staged(graph, isa, lowering, options);
    int64_t bytes = best_stage_bytes(program, widths);
    draft_around_stage(program, bytes);
    choose_slices(program, widths);
    for (;;) {
        program = staged(graph, isa, lowering, options);
        draft_around_stage(program, bytes);
        if (tile_steps(program)) return program;
        narrow_failed_slices(program, widths);
    }
}
