#include "memory/pins.h"

#include "base/text.h"
#include "ir/modules.h"
#include "memory/plan.h"

#include <assert.h>

static bool is_wanted(const Program *program, const PoolPin *pin, int index, const Buffer *buffer) {
    if (buffer->storage == IN_WEIGHTS || is_resident(buffer)) return pin->is_for_weights;
    bool is_written = buffer == program->steps.items[index]->result.buffer ||
                      (buffer->first_step == index && buffer->storage != IN_INPUT);
    return !pin->is_for_weights && is_written && is_in_arena(program, buffer);
}

static bool pin_layers(Program *program, const PoolPin *pin, int pool) {
    bool has_layers = false, has_buffers = false;
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        if (!same_string(pin->name, "*") && !is_in_module(step->origin, pin->name)) continue;
        if (step->subgraph && pin->is_for_weights && !same_string(pin->name, "*"))
            fail(program->cx,
                 "%s is delegated, so its weights stay where their description points; leave its "
                 "--place-weights out, and copy them in your prepare function",
                 pin->name);
        has_layers = true;
        for (int j = 0; j < step->operands.count; j++) {
            Buffer *buffer = step->operands.items[j].buffer;
            if (!buffer || !is_wanted(program, pin, i, buffer)) continue;
            pin_buffer(program, buffer, pool);
            has_buffers = true;
        }
    }
    if (has_layers && !has_buffers)
        fail(program->cx,
             pin->is_for_weights
                 ? "%s has no weights to place; leave its --place-weights out"
                 : "%s writes only state or the caller's buffers, which lie in no pool; leave "
                   "its --place out, or for an output add --arena-io",
             pin->name);
    return has_layers;
}

static bool pin_terminal(Program *program, const Terminals *terminals, const PoolPin *pin, int pool) {
    for (int i = 0; i < terminals->count && !pin->is_for_weights; i++) {
        if (!same_string(terminals->items[i].name, pin->name)) continue;
        if (!program->io_in_arena)
            fail(program->cx, "%s is the caller's buffer, which lies in no pool; add --arena-io", pin->name);
        pin_buffer(program, terminals->items[i].buffer, pool);
        return true;
    }
    return false;
}

void apply_pins(Program *program, PoolPins pins, bool io_in_arena) {
    program->io_in_arena = io_in_arena;
    find_lifetimes(program);
    for (int i = 0; i < pins.count; i++) {
        const PoolPin *pin = &pins.items[i];
        int pool = find_pool(&program->pools, pin->pool);
        assert(pool >= 0);
        if (!pin_terminal(program, &program->inputs, pin, pool) &&
            !pin_terminal(program, &program->outputs, pin, pool) && !pin_layers(program, pin, pool))
            fail(program->cx,
                 "nothing to place is called %s, or it was fused into another layer; `tine bench` lists the "
                 "layers' modules",
                 pin->name);
    }
}
