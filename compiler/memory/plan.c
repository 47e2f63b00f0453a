#include "memory/plan.h"

#include "base/arithmetic.h"
#include "memory/pools.h"

bool is_in_arena(const Program *program, const Buffer *buffer) {
    bool is_io = buffer->storage == IN_INPUT || buffer->storage == IN_OUTPUT;
    return buffer->storage == IN_ARENA || (is_io && program->io_in_arena);
}

static void use_at(Buffer *buffer, int step) {
    if (!buffer) return;
    buffer->first_step = (int)min_of(buffer->first_step, step);
    buffer->last_step = (int)max_of(buffer->last_step, step);
}

static void find_uses(Program *program) {
    int end = program->steps.count;
    for (int i = 0; i < program->buffers.count; i++) {
        Buffer *buffer = program->buffers.items[i];
        buffer->first_step = buffer->storage == IN_INPUT ? 0 : end;
        buffer->last_step = buffer->storage == IN_OUTPUT ? end : buffer->storage == IN_INPUT ? 0 : -1;
    }
    for (int i = 0; i < end; i++) {
        const Step *step = program->steps.items[i];
        for (int j = 0; j < step->operands.count; j++) use_at(step->operands.items[j].buffer, i);
        for (int j = 0; step->subgraph && j < step->subgraph->tensors.count; j++) {
            use_at(step->subgraph->tensors.items[j].stored, i);
            use_at(step->subgraph->tensors.items[j].stored_scales, i);
        }
        const Chain *chain = step->chain;
        for (int j = 0; chain && i == chain->last_step && j < chain->lasting.count; j++) {
            use_at(chain->lasting.items[j], chain->first_step);
            use_at(chain->lasting.items[j], i);
        }
    }
}

/* Weights that are pinned to a pool are there before the first step and after the last. */
static void keep_residents(Program *program) {
    for (int i = 0; i < program->buffers.count; i++) {
        Buffer *buffer = program->buffers.items[i];
        if (!is_resident(buffer)) continue;
        buffer->first_step = buffer->initial->first_step = 0;
        buffer->last_step = buffer->initial->last_step = program->steps.count;
    }
}

void find_lifetimes(Program *program) {
    find_uses(program);
    keep_residents(program);
    if (program->stage) program->stage->first_step = 0, program->stage->last_step = program->steps.count;
}

/* An estimate. A product goes over its factors and its scratch once for each MAC, but over its result, and a
 * residual that it adds, only once. */
static int64_t operand_accesses(const Step *step, int operand) {
    enum { FACTORS = 2 };
    View view = step->operands.items[operand];
    int64_t elements = shape_count(view.type.shape);
    bool is_residual = operand >= FACTORS && step->value && elements == count_of(step->value);
    return view.buffer == step->result.buffer || is_residual ? elements : max_of(elements, step->macs);
}

static void count_accesses(Program *program) {
    for (int i = 0; i < program->buffers.count; i++) program->buffers.items[i]->accesses = 0;
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        for (int j = 0; j < step->operands.count; j++) {
            Buffer *buffer = step->operands.items[j].buffer;
            if (buffer) buffer->accesses += (double)operand_accesses(step, j);
        }
    }
}

/* Of the buffers that take one place over from each other. */
static const Buffer *first_in_place(const Buffer *buffer) {
    while (buffer->overlays) buffer = buffer->overlays;
    return buffer->is_overlaid ? buffer : NULL;
}

static Items gather_items(const Program *program) {
    Items items = {.items = NEW_ARRAY(program->cx, Item, program->buffers.count)};
    for (int i = 0; i < program->buffers.count; i++) {
        Buffer *buffer = program->buffers.items[i];
        if (!is_in_arena(program, buffer) || !is_used(buffer)) continue;
        items.items[items.count++] = (Item){.buffer = buffer,
                                            .bytes = (int64_t)buffer->bytes,
                                            .first = buffer->first_step,
                                            .last = buffer->last_step,
                                            .number = i,
                                            .accesses = buffer->accesses,
                                            .pool = buffer->pool,
                                            .tie = first_in_place(buffer)};
    }
    return items;
}

static void plan_arena(Program *program) {
    Items items = gather_items(program);
    Packer packer = new_packer(program);
    program->arena_lower_bound_bytes =
        (size_t)peak_load(&packer, items.items, items.count, program->isa->alignment, NULL);
    fill_pools(program, &packer, items);
    for (const Item *item = items.items; item < items.items + items.count; item++) {
        item->buffer->pool = item->pool;
        item->buffer->offset = (size_t)item->offset;
    }
    program->arena_bytes = 0;
    for (MemoryPool *pool = program->pools.items; pool < program->pools.items + program->pools.count;
         pool++) {
        pool->arena_offset = (size_t)round_up((int64_t)program->arena_bytes, pool->alignment);
        program->arena_bytes = pool->arena_offset + pool->bytes;
    }
}

int64_t peak_bytes(Program *program, bool io_in_arena) {
    program->io_in_arena = io_in_arena;
    find_lifetimes(program);
    Items items = gather_items(program);
    Packer packer = new_packer(program);
    return peak_load(&packer, items.items, items.count, program->isa->alignment, NULL);
}

const char *describe_peak(const Program *program) {
    Items items = gather_items(program);
    Packer packer = new_packer(program);
    return largest_at_peak(program, &packer, items.items, items.count, program->isa->alignment);
}

static size_t lay_end_to_end(Program *program, Storage storage) {
    size_t size = 0;
    for (int i = 0; i < program->buffers.count; i++) {
        Buffer *buffer = program->buffers.items[i];
        if (buffer->storage != storage || !is_used(buffer)) continue;
        buffer->offset = size;
        size += (size_t)round_up((int64_t)buffer->bytes, program->isa->alignment);
    }
    return size;
}

/* A state that does not start as zeros, or may not once the weights are replaced, is copied from them. */
static void store_initial_states(Program *program) {
    for (int i = 0, count = program->buffers.count; i < count; i++) {
        Buffer *state = program->buffers.items[i];
        if (state->storage != IN_STATE || !is_used(state)) continue;
        size_t zeros = 0;
        while (zeros < state->bytes && ((const char *)state->data)[zeros] == 0) zeros++;
        if (zeros == state->bytes && (!program->is_retrainable || state->is_history)) continue;
        if (!state->initial) state->initial = new_buffer(program, IN_WEIGHTS, state->bytes, state->data);
        state->initial->first_step = state->initial->last_step = 0;
    }
}

void draft_plan(Program *program, bool io_in_arena) {
    program->io_in_arena = io_in_arena;
    find_lifetimes(program);
    count_accesses(program);
    store_initial_states(program);
    plan_arena(program);
    program->state_bytes = lay_end_to_end(program, IN_STATE);
    if (program->state_bytes) program->state_bytes += (size_t)program->isa->guard_bytes;
    program->weight_bytes = lay_end_to_end(program, IN_WEIGHTS) + overread_margin(program);
}

void plan_memory(Program *program, bool io_in_arena) {
    draft_plan(program, io_in_arena);
    Packer packer = new_packer(program);
    require_room(program, &packer, gather_items(program));
    if (program->arena_bytes > INT32_MAX || program->state_bytes > INT32_MAX ||
        program->weight_bytes > INT32_MAX)
        fail(program->cx,
             "the model needs over 2 GB of weights or of RAM, which is the limit; use a smaller one");
    check_plan(program);
}
