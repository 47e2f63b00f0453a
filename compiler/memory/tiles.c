/* Tiles by enumeration: every height of band, both orders, and one or two slots for each kind of route. */
#include "memory/tiles.h"

#include "base/arithmetic.h"
#include "memory/routes.h"
#include "program/spaces.h"

#include <math.h>

/* The cost model, in cycles. Only the ratios matter. */
static const double awaited_byte = 2;    /* that the processor waits for */
static const double moved_byte = 0.25;   /* that only takes the bus */
static const double reread_byte = 0.125; /* of weights, for each tile: a short band wastes registers */
static const double slow_byte = 4;       /* that a kernel touches in slow memory */
static const double slow_mac = 1;        /* on operands that are there */
static const double fast_mac = 0.0625;   /* a narrow slice wastes some, and gathers its patches again */
static const double call_or_transfer = 100;

typedef struct {
    Tiling tiling;
    unsigned doubled; /* a bit for each kind of route */
    int64_t width;
    double cost;
} Choice;

/* What a step may use, and what it would have to leave free for the next one's first constants. */
typedef struct {
    const Program *program;
    int64_t room, ahead;
} Stage;

static int64_t transfer_count(const tine_tiling *plan, const tine_route *route) {
    int64_t bands = divide_up(plan->rows, plan->band);
    bool by_band = route->lines && bands > 1, by_slice = route->slice_step && plan->slices > 1;
    if (route->kind == TINE_ROUTE_SCRATCH) return 0;
    if (plan->by_slices ? by_band : by_slice) return bands * plan->slices;
    return by_band ? bands : by_slice ? plan->slices : 1;
}

static bool is_doubled(const Choice *choice, const tine_route *route) {
    return (choice->doubled >> route->kind & 1) && transfer_count(&choice->tiling.plan, route) > 1;
}

static double cost_of(const Stage *stage, const Choice *choice) {
    const tine_tiling *plan = &choice->tiling.plan;
    double tiles = (double)(divide_up(plan->rows, plan->band) * plan->slices),
           cost = call_or_transfer * tiles;
    int64_t used = 0;
    for (const tine_route *route = choice->tiling.routes; route < choice->tiling.routes + plan->route_count;
         route++) {
        double count = (double)transfer_count(plan, route), bytes = (double)piece_bytes(route, plan->band);
        used += slot_bytes(stage->program, route, plan->band) * (is_doubled(choice, route) ? 2 : 1);
        cost += count * (call_or_transfer + moved_byte * bytes);
        cost += awaited_byte * bytes * (is_doubled(choice, route) ? 1 : count);
        if (route->kind == TINE_ROUTE_CONSTANT) cost += reread_byte * bytes * (tiles - plan->slices);
    }
    if (used > stage->room) return INFINITY;
    return used + stage->ahead <= stage->room ? cost - awaited_byte * (double)stage->ahead : cost;
}

static void try_slots(const Stage *stage, Choice choice, double overhead, Choice *best) {
    for (int by_slices = 0; by_slices <= (choice.tiling.plan.slices > 1); by_slices++) {
        choice.tiling.plan.by_slices = (uint8_t)by_slices;
        for (choice.doubled = 0; choice.doubled < 2U << TINE_ROUTE_STORE;
             choice.doubled += 1U << TINE_ROUTE_LOAD) {
            choice.cost = overhead + cost_of(stage, &choice);
            if (choice.cost < best->cost) *best = choice;
        }
    }
}

/* 1, 2, 3, 4, 6, 8, 12 and so on. */
static int64_t next_count(int64_t count) {
    return count & (count - 1) ? count / 3 * 4 : divide_up(count * 3, 2);
}

static void try_bands(const Stage *stage, const Step *step, int64_t width, double overhead, Choice *best) {
    Choice choice = {.width = width};
    if (!route_operands(stage->program, step, width, &choice.tiling)) return;
    int64_t line = max_of(step->rows / step->lines, 1);
    for (int64_t bands = 1, band = 0; band != 1; bands = next_count(bands)) {
        band = divide_up(step->rows, bands);
        choice.tiling.plan.band = (int32_t)(band > line ? band / line * line : band);
        try_slots(stage, choice, overhead, best);
    }
}

static void try_slices(const Stage *stage, const Step *step, Choice *best) {
    OutputChannels channels = step->channels;
    int64_t count = size_of(channels.of, -1);
    for (int64_t granules = 1; granules * channels.granule < count; granules = next_count(granules)) {
        int64_t width = granules * channels.granule, slices = divide_up(count, width);
        int64_t wasted = slices * round_up(width, channels.panel) - round_up(count, channels.panel);
        double macs = (double)step->macs / (double)count * (double)(wasted + slices - 1);
        try_bands(stage, step, width, fast_mac * macs + (count % width ? 10 * call_or_transfer : 0), best);
    }
}

static double cost_in_place(const Program *program, const Step *step, bool with_weights) {
    double bytes = 0;
    for (int i = 0; i < step->operands.count; i++) {
        View view = step->operands.items[i];
        if (view.buffer && !is_in_fastest_pool(program, view.buffer) &&
            (with_weights || !is_constant_buffer(view.buffer)))
            bytes += (double)type_bytes(view.type);
    }
    return bytes > 0 ? slow_byte * bytes + slow_mac * (double)step->macs : 0;
}

/* Without routes if the step stays in place. */
static Choice best_choice(const Stage *stage, const Step *step, bool may_slice) {
    Choice best = {.cost = INFINITY}, weights = {0};
    if (!step->slices && touches_only_fastest_pool(stage->program, step)) return (Choice){0};
    try_bands(stage, step, 0, 0, &best);
    if (may_slice && step->channels.of) try_slices(stage, step, &best);
    if (isinf(best.cost) && route_weights(stage->program, step, &weights.tiling))
        try_slots(stage, weights, cost_in_place(stage->program, step, false), &best);
    return isinf(best.cost) ? (Choice){.cost = cost_in_place(stage->program, step, true)} : best;
}

static int64_t first_constant_bytes(const Program *program, const Tiling *tiling) {
    int64_t bytes = 0;
    for (int i = 0; i < tiling->plan.route_count; i++)
        if (tiling->routes[i].kind == TINE_ROUTE_CONSTANT)
            bytes += slot_bytes(program, &tiling->routes[i], tiling->plan.band);
    return bytes;
}

/* No transfer may be under way when a call returns an error. */
static void look_back(Stage *stage, const Step *step, const Tiling *tiling) {
    if (tiling->plan.route_count || (step->kernel && step->kernel->can_fail))
        stage->ahead = first_constant_bytes(stage->program, tiling);
}

double choose_slices(const Program *program, int64_t *widths) {
    Stage stage = {program, (int64_t)program->stage->bytes, 0};
    double cost = 0;
    for (int i = program->steps.count - 1; i >= 0; i--) {
        const Step *step = program->steps.items[i];
        Choice choice = best_choice(&stage, step, true);
        if (step->channels.of) widths[step->channels.of->id] = choice.width;
        cost += choice.cost;
        look_back(&stage, step, &choice.tiling);
    }
    return cost;
}

/* Layers fill the stage from its two ends in turn, each beginning with the constants of its first tile. So
 * those can arrive while the layer before still runs. Returns the bytes taken. */
static int64_t place_slots(const Stage *stage, Choice *choice, bool from_top) {
    Tiling *tiling = &choice->tiling;
    int64_t early = 0, used = first_constant_bytes(stage->program, tiling);
    for (tine_route *route = tiling->routes; route < tiling->routes + tiling->plan.route_count; route++) {
        int64_t bytes = slot_bytes(stage->program, route, tiling->plan.band);
        for (int turn = 0; turn <= is_doubled(choice, route); turn++) {
            int64_t *end = route->kind == TINE_ROUTE_CONSTANT && turn == 0 ? &early : &used;
            route->slots[1] = route->slots[turn] = (int32_t)(from_top ? stage->room - *end - bytes : *end);
            *end += bytes;
        }
    }
    return used;
}

bool tile_steps(Program *program) {
    Stage stage = {program, (int64_t)program->stage->bytes, 0};
    const Tiling *next = NULL;
    bool from_top = false, all_run = true;
    for (int i = program->steps.count - 1; i >= 0; i--) {
        Step *step = program->steps.items[i];
        Choice choice = best_choice(&stage, step, false);
        if (choice.tiling.plan.route_count) {
            int64_t used = place_slots(&stage, &choice, from_top);
            Tiling *tiling = NEW(program->cx, Tiling);
            *tiling = choice.tiling;
            tiling->plan.routes = tiling->routes;
            if (next && stage.ahead && used + stage.ahead <= stage.room) tiling->plan.next = &next->plan;
            step->tiling = next = tiling;
            from_top = !from_top;
        }
        all_run &= step->tiling || !step->slices;
        look_back(&stage, step, &choice.tiling);
    }
    return all_run;
}

int64_t ample_stage_bytes(const Program *program) {
    int64_t most = 0;
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        int64_t bytes = 0;
        for (int j = 0; j < step->operands.count; j++) {
            const Buffer *buffer = step->operands.items[j].buffer;
            bytes += buffer ? round_up((int64_t)buffer->bytes + 1, program->pools.items[0].alignment) : 0;
        }
        most = max_of(most, bytes);
    }
    return 2 * most;
}
