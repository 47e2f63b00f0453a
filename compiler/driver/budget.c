#include "driver/budget.h"

#include "base/arithmetic.h"
#include "driver/staging.h"
#include "hifi/hifi.h"
#include "lower/lower.h"
#include "memory/bands.h"
#include "memory/chains.h"
#include "memory/order.h"
#include "memory/plan.h"
#include "memory/tiles.h"
#include "program/parts.h"

#include <inttypes.h>

/* By how many bytes a draft of the plan misses the budget. */
static int64_t excess(Program *program, const MemoryOptions *options, bool io_in_arena) {
    draft_plan(program, io_in_arena);
    int64_t most = options->ram ? (int64_t)program_totals(program).ram_bytes - options->ram : INT64_MIN;
    for (int i = 0; i < program->pools.count; i++)
        most = max_of(most, (int64_t)program->pools.items[i].bytes - program->pools.items[i].capacity);
    return most;
}

static bool form_chains(Program *program, int64_t limit) {
    dissolve_chains(program);
    find_lifetimes(program);
    return form_fastest_chains(program, limit);
}

/* Packing leaves gaps, so a limit on the bytes in use may have to be tightened. If nothing fits, the program
 * is left with the chains that need the least. */
static int64_t excess_in_chains(Program *program, const MemoryOptions *options, bool io_in_arena) {
    enum { TIGHTENINGS = 6 };
    draft_plan(program, io_in_arena);
    int64_t limit = min_of(pool_capacity(program),
                           options->ram ? options->ram - (int64_t)program->state_bytes : INT64_MAX);
    for (int i = 0; i < TIGHTENINGS && form_chains(program, limit); i++) {
        int64_t missed = excess(program, options, io_in_arena);
        if (missed <= 0) return missed;
        limit = min_of(limit - missed, (int64_t)program->arena_lower_bound_bytes - 1);
    }
    dissolve_chains(program);
    find_lifetimes(program);
    form_chains(program, least_chained_bytes(program));
    return excess(program, options, io_in_arena);
}

static Program *with_pools(Program *program, const MemoryOptions *options) {
    set_pools(program, options->pools);
    apply_pins(program, options->pins, options->io_in_arena);
    return program;
}

/* Reorders the graph's nodes if that lowers the peak and costs no copies. */
static Program *lower_in_best_order(Graph *graph, const Isa *isa, bool optimise,
                                    const MemoryOptions *options) {
    bool io_in_arena = options->io_in_arena;
    LowerOptions lowering = {
        .optimise = optimise, .library = library_for(isa), .is_threaded = options->threads > 1};
    Program *best = lower_graph(graph, isa, lowering);
    Orders orders = optimise ? promising_orders(graph, io_in_arena) : (Orders){0};
    for (int i = 0; i < orders.count; i++) {
        Nodes kept = graph->nodes;
        graph->nodes = orders.items[i];
        Program *program = lower_graph(graph, isa, lowering);
        if (peak_bytes(program, io_in_arena) < peak_bytes(best, io_in_arena) &&
            program->steps.count <= best->steps.count)
            return program;
        graph->nodes = kept;
    }
    return best;
}

static int64_t chain_overhead(const Program *program) {
    int64_t overhead = 0;
    for (int i = 0; i < program->steps.count; i++) {
        const Chain *chain = program->steps.items[i]->chain;
        if (chain && chain->first_step == i) overhead += chain->overhead;
    }
    return overhead;
}

/* The fastest that fits, or else the nearest. Less scratch slows every layer a little, and leaves room for
 * taller bands. */
static Program *fitting_program(Graph *graph, const Isa *isa, bool optimise, const MemoryOptions *options) {
    static const struct {
        int block_bytes;
        double overhead_per_mac;
    } scratch_sizes[] = {{0, 0}, {1024, 0.005}, {128, 0.05}};
    Program *best = with_pools(lower_in_best_order(graph, isa, optimise, options), options);
    if (options->threads) divide_steps(best, options->threads);
    bool io_in_arena = options->io_in_arena || options->ram;
    int64_t least_excess = excess(best, options, options->io_in_arena);
    if (least_excess > 0 && io_in_arena != options->io_in_arena)
        least_excess = excess(best, options, io_in_arena);
    double macs = (double)program_totals(best).macs, least_overhead = 0;
    for (int i = 0; i < COUNT_OF(scratch_sizes); i++) {
        double overhead = scratch_sizes[i].overhead_per_mac * macs;
        if (scratch_sizes[i].block_bytes >= isa->block_bytes ||
            (least_excess <= 0 && overhead >= least_overhead))
            continue;
        Program *program = with_pools(lower_graph(graph, isa,
                                                  (LowerOptions){optimise, true, scratch_sizes[i].block_bytes,
                                                                 NULL, library_for(isa), false}),
                                      options);
        int64_t missed = excess_in_chains(program, options, io_in_arena);
        overhead += (double)chain_overhead(program);
        if (least_excess > 0 ? missed < least_excess : missed <= 0 && overhead < least_overhead)
            best = program, least_excess = missed, least_overhead = overhead;
    }
    return best;
}

Program *planned_program(Graph *graph, const Isa *isa, bool optimise, const MemoryOptions *options) {
    Program *program = (options->uses_dma ? tiled_program : fitting_program)(graph, isa, optimise, options);
    plan_memory(program, program->io_in_arena);
    if (options->uses_dma) program->traffic = check_transfers(program);
    size_t needed = program_totals(program).ram_bytes;
    if (options->ram && (int64_t)needed > options->ram)
        fail(graph->cx,
             "the model does not fit in %" PRId64
             " bytes of RAM; the least that works is --ram %zu: %zu bytes of state, and at "
             "its fullest %s; raise the budget, or use smaller inputs or --precision int8",
             options->ram, needed, program->state_bytes, describe_peak(program));
    if (program->io_in_arena && !options->io_in_arena)
        note(graph->cx, "to fit --ram, the inputs and outputs lie in the arena, as with --arena-io; use the "
                        "header's accessors for them");
    return program;
}
