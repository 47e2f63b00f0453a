/* A shortest path through the steps, whose edges are single steps and chains. */
#include "memory/chains.h"

#include "base/arithmetic.h"
#include "memory/bands.h"
#include "memory/plan.h"
#include "program/rows.h"

static const int64_t UNREACHABLE = INT64_MAX;

typedef struct {
    Program *program;
    Banding *banding;
    int64_t *held, *used; /* by step: bytes of the arena when it starts, and while it runs alone */
    int longest;
} Search;

static Search new_search(Program *program) {
    /* The search tries about steps * longest^2 steps in bands. This keeps huge graphs quick. */
    enum { EFFORT = 1 << 17, SHORTEST = 3 };
    int steps = program->steps.count;
    Search search = {program, new_banding(program), NEW_ARRAY(program->cx, int64_t, steps + 2),
                     NEW_ARRAY(program->cx, int64_t, steps + 2), LONGEST_CHAIN};
    while (search.longest > SHORTEST && (int64_t)steps * search.longest * search.longest > EFFORT)
        search.longest--;
    for (int i = 0; i < program->buffers.count; i++) {
        const Buffer *buffer = program->buffers.items[i];
        if (!is_in_arena(program, buffer) || !is_used(buffer)) continue;
        int64_t bytes = round_up((int64_t)buffer->bytes, program->isa->alignment);
        search.used[buffer->first_step] += bytes;
        search.used[buffer->last_step + 1] -= bytes;
        search.held[buffer->first_step + !is_there_from_the_start(buffer)] += bytes;
        search.held[buffer->last_step + 1] -= bytes;
    }
    for (int i = 1; i <= steps; i++)
        search.held[i] += search.held[i - 1], search.used[i] += search.used[i - 1];
    return search;
}

static bool can_reach(const Search *search, int first, int last) {
    const Program *program = search->program;
    return last < program->steps.count && last - first < search->longest &&
           can_run_in_bands(program->steps.items[first]) && can_run_in_bands(program->steps.items[last]);
}

static ChainCost cost_of(const Search *search, ChainChoice choice) {
    return chain_cost(search->banding, choice, search->held[choice.first_step]);
}

int64_t least_chained_bytes(Program *program) {
    Search search = new_search(program);
    int steps = program->steps.count;
    int64_t *least = NEW_ARRAY(program->cx, int64_t, steps + 1); /* for the steps before each */
    for (int i = 1; i <= steps; i++) least[i] = UNREACHABLE;
    for (int first = 0; first < steps; first++) {
        least[first + 1] = min_of(least[first + 1], max_of(least[first], search.used[first]));
        for (int last = first + 1; can_reach(&search, first, last); last++)
            least[last + 1] = min_of(
                least[last + 1],
                max_of(least[first], cost_of(&search, (ChainChoice){first, last, FINEST_BANDS}).bytes));
    }
    return max_of(least[steps], search.used[steps]);
}

/* The best way through the steps before some step. */
typedef struct {
    int64_t overhead;
    ChainChoice last; /* a single step if its ends are equal */
} Path;

static void offer(Path *paths, ChainChoice choice, int64_t overhead) {
    Path *path = &paths[choice.last_step + 1];
    overhead += paths[choice.first_step].overhead;
    if (overhead < path->overhead) *path = (Path){overhead, choice};
}

/* Given that its finest bands fit. */
static void offer_coarsest(const Search *search, Path *paths, ChainChoice choice, int64_t limit) {
    for (int fitting = FINEST_BANDS, too_coarse = COARSEST_BANDS + 1; fitting + 1 < too_coarse;) {
        choice.coarseness = (fitting + too_coarse) / 2;
        ChainCost cost = cost_of(search, choice);
        *(cost.bytes <= limit ? &fitting : &too_coarse) = choice.coarseness;
        if (cost.bytes <= limit) offer(paths, choice, cost.overhead);
    }
}

static void offer_chains_from(const Search *search, Path *paths, int first, int64_t limit) {
    bool is_needed = search->used[first] > limit;
    for (int last = first + 1; can_reach(search, first, last); last++) {
        is_needed |= search->used[last] > limit;
        if (!is_needed) continue;
        ChainChoice choice = {first, last, FINEST_BANDS};
        ChainCost cost = cost_of(search, choice);
        if (cost.bytes > limit) continue;
        offer(paths, choice, cost.overhead);
        offer_coarsest(search, paths, choice, limit);
    }
}

bool form_fastest_chains(Program *program, int64_t limit) {
    Search search = new_search(program);
    int steps = program->steps.count;
    Path *paths = NEW_ARRAY(program->cx, Path, steps + 1);
    for (int i = 1; i <= steps; i++) paths[i].overhead = UNREACHABLE;
    for (int first = 0; first < steps; first++) {
        if (paths[first].overhead == UNREACHABLE) continue;
        if (search.used[first] <= limit) offer(paths, (ChainChoice){first, first, 0}, 0);
        offer_chains_from(&search, paths, first, limit);
    }
    if (paths[steps].overhead == UNREACHABLE || search.used[steps] > limit) return false;
    for (int end = steps; end > 0; end = paths[end].last.first_step)
        if (paths[end].last.first_step < end - 1) form_chain(search.banding, paths[end].last);
    return true;
}
