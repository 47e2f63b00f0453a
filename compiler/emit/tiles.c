/* What --dma adds to a model's source: a table of routes for each tiled layer, and a loop around its call. */
#include "emit/emitter.h"
#include "program/spaces.h"
#include "program/tiling.h"

static int tiling_number(const Program *program, int layer) {
    int number = 0;
    for (int i = 0; i < layer; i++) number += program->steps.items[i]->tiling != NULL;
    return number;
}

bool has_tiles(const Program *program) { return tiling_number(program, program->steps.count) > 0; }

static const char *space_name(const Emitter *emitter, int space) {
    const Program *program = emitter->program;
    int pool = space - FIRST_POOL_SPACE, input = pool - program->pools.count;
    if (pool < 0) return space == WEIGHTS_SPACE ? "TINE_IN_WEIGHTS" : "TINE_IN_STATE";
    if (input < 0) return format(emitter->cx, "TINE_IN_POOL_%s", program->pools.items[pool].name);
    return input < program->inputs.count
               ? format(emitter->cx, "TINE_IN_INPUT_%d", input)
               : format(emitter->cx, "TINE_IN_OUTPUT_%d", input - program->inputs.count);
}

typedef struct {
    const char *name;
    int32_t value;
} Number;

/* Leaves out the zeros. */
static void push_numbers(Context *cx, Strings *members, const Number *numbers, int count) {
    for (int i = 0; i < count; i++)
        if (numbers[i].value) push(cx, members, format(cx, ".%s = %d", numbers[i].name, numbers[i].value));
}

static void append_route(const Emitter *emitter, Text *text, const tine_route *route) {
    static const char *const kinds[] = {[TINE_ROUTE_SCRATCH] = "TINE_ROUTE_SCRATCH",
                                        [TINE_ROUTE_LOAD] = "TINE_ROUTE_LOAD",
                                        [TINE_ROUTE_CONSTANT] = "TINE_ROUTE_CONSTANT",
                                        [TINE_ROUTE_STORE] = "TINE_ROUTE_STORE"};
    Context *cx = emitter->cx;
    const Number numbers[] = {{"offset", route->offset},  {"slice_step", route->slice_step},
                              {"bytes", route->bytes},    {"runs", route->runs},
                              {"stride", route->stride},  {"tile_stride", route->tile_stride},
                              {"lines", route->lines},    {"step", route->step},
                              {"before", route->before},  {"reach", route->reach},
                              {"phase", route->phase},    {"origin", route->origin},
                              {"channel", route->channel}};
    Strings members = {0};
    push(cx, &members, format(cx, ".kind = %s", kinds[route->kind]));
    if (route->kind != TINE_ROUTE_SCRATCH) {
        push(cx, &members, format(cx, ".space = %s", space_name(emitter, route->space)));
        push_numbers(cx, &members, numbers, COUNT_OF(numbers));
    }
    push(cx, &members, format(cx, ".slots = {%d, %d}", route->slots[0], route->slots[1]));
    append_wrapped(text, "    {", members, "},\n");
}

void append_tilings(const Emitter *emitter, Text *text) {
    Context *cx = emitter->cx;
    const Program *program = emitter->program;
    Strings spaces = {0};
    for (int i = 0; i < space_count(program); i++) push(cx, &spaces, space_name(emitter, i));
    append_wrapped(text, "enum { ", spaces, " };\n\n");

    Text tilings = {.cx = cx};
    int count = 0;
    for (int layer = 0; layer < program->steps.count; layer++) {
        const Tiling *tiling = program->steps.items[layer]->tiling;
        if (!tiling) continue;
        const tine_tiling *plan = &tiling->plan;
        append(text, "static const tine_route routes_%d[] = {\n", layer);
        for (int i = 0; i < plan->route_count; i++) append_route(emitter, text, &plan->routes[i]);
        append(text, "};\n\n");

        const Number numbers[] = {{"route_count", plan->route_count},
                                  {"rows", plan->rows},
                                  {"band", plan->band},
                                  {"slices", plan->slices},
                                  {"by_slices", plan->by_slices}};
        Strings members = {0};
        push(cx, &members, format(cx, ".routes = routes_%d", layer));
        push_numbers(cx, &members, numbers, COUNT_OF(numbers));
        count++;
        if (plan->next) push(cx, &members, format(cx, ".next = &tilings[%d]", count));
        append_wrapped(&tilings, "    {", members, "},\n");
    }
    append(text, "static const tine_tiling tilings[%d] = {\n%s};\n\n", count, text_string(&tilings));
}

void append_tiler(const Emitter *emitter, Text *text) {
    Context *cx = emitter->cx;
    const Program *program = emitter->program;
    Strings spaces = {0};
    push(cx, &spaces, "TINE_WEIGHTS(uint8_t, 0)");
    push(cx, &spaces, program->state_bytes ? "state->bytes" : "NULL");
    for (int i = 0; i < program->pools.count; i++) push(cx, &spaces, pool_pointer(emitter, i));
    for (int i = 0; i < emitter->inputs.count; i++) push(cx, &spaces, emitter->inputs.items[i]);
    for (int i = 0; i < emitter->outputs.count; i++) push(cx, &spaces, emitter->outputs.items[i]);
    append_wrapped(text, "    const void *const spaces[] = {", spaces, "};\n");
    append(text,
           "    tine_tiler tiler = {\n        .port = &state->dma, .spaces = spaces, .stage = %s, .alignment "
           "= %d};\n",
           arena_address(emitter, program->stage, "uint8_t", 0), program->isa->alignment);
}

void append_tile_loop(const Emitter *emitter, Text *calls, int layer) {
    append(calls, "    for (tine_begin_tiles(&tiler, &tilings[%d]); tine_has_tile(&tiler);)\n",
           tiling_number(emitter->program, layer));
}
