/* Replays a chain's events, and follows which bytes of each buffer are in memory. */
#include "base/arithmetic.h"
#include "memory/chains.h"
#include "program/rows.h"

#include <assert.h>

typedef struct {
    const Buffer *buffer;
    int64_t start;   /* the byte of the tensor that is first in the buffer */
    int64_t intact;  /* those below are lost */
    int64_t written; /* those from here on have not been */
} Contents;

typedef struct {
    const Program *program;
    const Chain *chain;
    Vector(Contents) contents;
    int64_t *done; /* by step of the chain */
} Replay;

static Contents *contents_of(Replay *replay, const Buffer *buffer) {
    for (int i = 0; i < replay->contents.count; i++)
        if (replay->contents.items[i].buffer == buffer) return &replay->contents.items[i];
    push(replay->program->cx, &replay->contents, (Contents){.buffer = buffer});
    return &replay->contents.items[replay->contents.count - 1];
}

static void slide(Replay *replay, Event event) {
    Contents *contents = contents_of(replay, event.slid);
    assert(event.slid->unrolled_bytes && event.begin > contents->start &&
           event.begin % replay->program->isa->alignment == 0);
    assert(event.end >= contents->written &&
           (event.end == event.begin || event.end <= contents->start + (int64_t)event.slid->bytes));
    contents->start = event.begin;
    contents->intact = max_of(contents->intact, event.begin);
}

/* What earlier steps have yet to do must not conflict with this access. */
static void check_order(const Replay *replay, int number, const Buffer *buffer, ByteRange range,
                        bool writes) {
    for (int earlier = replay->chain->first_step; earlier < number; earlier++) {
        const Step *step = replay->program->steps.items[earlier];
        int64_t done = replay->done[earlier - replay->chain->first_step];
        for (int i = 0; i < step->operands.count && done < step->rows; i++) {
            if (step->operands.items[i].buffer != buffer || (!writes && !writes_operand(step, i))) continue;
            ByteRange rest = touched_bytes(step, i, done, step->rows);
            assert(rest.begin == rest.end || rest.begin >= range.end || rest.end <= range.begin);
        }
    }
}

/* Another buffer may have the place of one whose steps are not running, or take it over from the front. */
static void lose_contents(Replay *replay, Event event) {
    for (Contents *each = replay->contents.items; each < replay->contents.items + replay->contents.count;
         each++)
        if (event.step < each->buffer->first_step || event.step > each->buffer->last_step)
            each->intact = max_of(each->intact, each->written);
    const Step *step = replay->program->steps.items[event.step];
    for (int i = 0; i < step->operands.count; i++) {
        const Buffer *buffer = step->operands.items[i].buffer;
        if (!buffer || !buffer->overlays || buffer->first_step < replay->chain->first_step) continue;
        Contents *under = contents_of(replay, buffer->overlays);
        under->intact = max_of(under->intact, touched_bytes(step, i, event.begin, event.end).end);
    }
}

static void run(Replay *replay, Event event) {
    const Step *step = replay->program->steps.items[event.step];
    int64_t *done = &replay->done[event.step - replay->chain->first_step];
    assert(event.begin == *done && event.begin < event.end && event.end <= step->rows);
    lose_contents(replay, event);
    for (int i = 0; i < step->operands.count; i++) {
        const Buffer *buffer = step->operands.items[i].buffer;
        if (!buffer || buffer->storage == IN_WEIGHTS) continue;
        ByteRange range = touched_bytes(step, i, event.begin, event.end);
        if (range.begin == range.end) continue;
        Contents *contents = contents_of(replay, buffer);
        assert(range.begin >= contents->intact && range.end <= contents->start + (int64_t)buffer->bytes);
        check_order(replay, event.step, buffer, range, writes_operand(step, i));
        if (writes_operand(step, i)) contents->written = max_of(contents->written, range.end);
    }
    *done = event.end;
}

void check_chain(const Program *program, const Chain *chain) {
    Replay replay = {program, chain,
                     .done = NEW_ARRAY(program->cx, int64_t, chain->last_step - chain->first_step + 1)};
    for (int i = 0; i < chain->events.count; i++)
        (chain->events.items[i].slid ? slide : run)(&replay, chain->events.items[i]);
    for (int number = chain->first_step; number <= chain->last_step; number++) {
        const Step *step = program->steps.items[number];
        for (int i = 0; i < step->operands.count; i++) {
            const Buffer *buffer = step->operands.items[i].buffer;
            bool outlives = writes_operand(step, i) &&
                            (buffer->storage != IN_ARENA || buffer->last_step > chain->last_step);
            assert(!outlives ||
                   (replay.done[number - chain->first_step] == step->rows && !buffer->unrolled_bytes));
        }
    }
}
