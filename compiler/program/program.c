#include "program/program.h"

#include "base/arithmetic.h"
#include "base/text.h"

#include <assert.h>

Buffer *new_buffer(Program *program, Storage storage, size_t bytes, const void *data) {
    Buffer *buffer = NEW(program->cx, Buffer);
    *buffer = (Buffer){.storage = storage, .bytes = bytes, .data = data, .needed_until = -1};
    push(program->cx, &program->buffers, buffer);
    return buffer;
}

void set_pools(Program *program, MemoryPools pools) {
    program->pools = (MemoryPools){0};
    for (int i = 0; i < max_of(pools.count, 1); i++) {
        MemoryPool pool = pools.count ? pools.items[i] : (MemoryPool){.capacity = INT64_MAX};
        pool.alignment = (int)max_of(pool.alignment, program->isa->alignment);
        push(program->cx, &program->pools, pool);
    }
}

int64_t pool_capacity(const Program *program) {
    int64_t capacity = 0;
    for (int i = 0; i < program->pools.count; i++) capacity += program->pools.items[i].capacity;
    return capacity;
}

int arena_alignment(const Program *program) {
    int64_t alignment = 1;
    for (int i = 0; i < program->pools.count; i++)
        alignment = max_of(alignment, program->pools.items[i].alignment);
    return (int)alignment;
}

void pin_buffer(Program *program, Buffer *buffer, int pool) {
    assert(buffer->storage != IN_STATE && pool >= 0 && pool < program->pools.count);
    if (buffer->storage == IN_WEIGHTS) {
        assert(has_pools(program));
        buffer->initial = new_buffer(program, IN_WEIGHTS, buffer->bytes, buffer->data);
        buffer->storage = IN_ARENA;
    }
    buffer->pool = pool;
    buffer->is_pinned = true;
}

static const char *describe_use(const Program *program, const Buffer *buffer, int index) {
    const Step *step = program->steps.items[index];
    const char *kind = is_resident(buffer)                       ? "the weights"
                       : buffer->first_step == buffer->last_step ? "scratch"
                                                                 : "the result";
    return step->origin.module ? format(program->cx, "%s of %s", kind, step->origin.module)
                               : format(program->cx, "%s of layer %d, %s", kind, index, step->operation);
}

const char *describe_buffer(const Program *program, const Buffer *buffer) {
    if (buffer == program->stage) return "the stage for DMA";
    if (buffer->storage == IN_INPUT)
        return format(program->cx, "the input %s", program->inputs.items[buffer->port].name);
    if (buffer->storage == IN_OUTPUT)
        return format(program->cx, "the output %s", program->outputs.items[buffer->port].name);
    for (int i = buffer->first_step; i < program->steps.count; i++)
        for (int j = 0; j < program->steps.items[i]->operands.count; j++)
            if (program->steps.items[i]->operands.items[j].buffer == buffer)
                return describe_use(program, buffer, i);
    return "a tensor";
}

int terminal_alignment(const Program *program, const Terminal *terminal) {
    return program->isa->reads_whole_vectors ? program->isa->alignment : dtype_size(terminal->type.dtype);
}

bool has_halves(const Program *program) {
    for (int i = 0; i < program->inputs.count; i++)
        if (program->inputs.items[i].type.dtype == F16) return true;
    for (int i = 0; i < program->outputs.count; i++)
        if (program->outputs.items[i].type.dtype == F16) return true;
    for (int i = 0; i < program->steps.count; i++)
        for (int j = 0; j < program->steps.items[i]->operands.count; j++)
            if (program->steps.items[i]->operands.items[j].type.dtype == F16) return true;
    return false;
}

const char *step_kernel_name(const Step *step) {
    static const char *const loops[] = {[LOOP_COPY] = "copy",
                                        [LOOP_FLOAT] = "loop_f32",
                                        [LOOP_HALF] = "loop_f16",
                                        [LOOP_INTEGER] = "loop_int"};
    return step->kernel ? step->kernel->name : loops[step->loop.kind];
}

bool step_is_portable(const Program *program, const Step *step) {
    if (step->role != ROLE_COMPUTE || step->subgraph) return false;
    const char *file = step->loop.kind == LOOP_FLOAT || step->loop.kind == LOOP_HALF ? "vector.h" : NULL;
    if (step->kernel && is_also_tuned(program->isa, step->kernel->name)) return false;
    if (step->kernel) file = step->kernel->microkernels;
    return !file || !tuned_file(program->isa, file);
}

Totals program_totals(const Program *program) {
    Totals totals = {0};
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        totals.macs += step->macs;
        totals.float_macs += step->subgraph ? step->subgraph->float_macs : step->is_float ? step->macs : 0;
        totals.tuned_macs += step_is_portable(program, step) ? 0 : step->macs;
        totals.partitions += step->subgraph != NULL;
        totals.nodes += step->role == ROLE_COMPUTE;
        totals.float_nodes += step->role == ROLE_COMPUTE && step->is_float;
        totals.portable_nodes += step_is_portable(program, step);
        totals.casts += step->role == ROLE_CONVERT;
    }
    for (int i = 0; i < program->buffers.count; i++) {
        const Buffer *buffer = program->buffers.items[i];
        if (buffer->storage == IN_INPUT || buffer->storage == IN_OUTPUT) totals.io_bytes += buffer->bytes;
    }
    totals.ram_bytes =
        program->arena_bytes + program->state_bytes + (program->io_in_arena ? 0 : totals.io_bytes);
    return totals;
}
