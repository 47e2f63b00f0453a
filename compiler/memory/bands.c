#include "memory/bands.h"

#include "base/arithmetic.h"
#include "memory/plan.h"
#include "program/rows.h"

/* Steps are numbered from the chain's first. */
typedef struct {
    int step, operand;
    int next; /* use of the same buffer, in the order of the steps; -1 after the last */
} Use;

typedef struct {
    Buffer *buffer;
    int first_use, last_use;
    bool is_rolling;  /* nothing outside the chain touches it */
    bool is_lasting;  /* it holds something while steps other than its own run */
    int64_t written;  /* up to here */
    int64_t dropped;  /* bytes before those that it holds */
    int64_t capacity; /* the most that it has had to hold */
} Track;

struct Banding {
    Program *program;
    Step **steps;
    int step_count;
    Vector(Track) tracks;
    Vector(Use) uses;
    Vector(int) track_of_use;
    int first_use[LONGEST_CHAIN + 1]; /* by step */
    int64_t done[LONGEST_CHAIN], band[LONGEST_CHAIN], band_overhead[LONGEST_CHAIN];
    Track *overlaid,
        *overlay; /* the largest buffers that end and begin here, while one may take the other's place */
    ChainCost cost;
    Chain *chain; /* receives the events, once the capacities are known */
};

Banding *new_banding(Program *program) {
    Banding *banding = NEW(program->cx, Banding);
    banding->program = program;
    return banding;
}

static int64_t aligned(const Banding *banding, int64_t bytes) {
    return round_up(bytes, banding->program->isa->alignment);
}

/* Setting out */

static void add_use(Banding *banding, ChainChoice choice, int step, int operand) {
    Context *cx = banding->program->cx;
    Buffer *buffer = banding->steps[step]->operands.items[operand].buffer;
    int track = banding->tracks.count - 1, use = banding->uses.count;
    while (track >= 0 && banding->tracks.items[track].buffer != buffer) track--;
    if (track < 0) {
        bool is_inside = buffer->storage == IN_ARENA && buffer->first_step >= choice.first_step &&
                         buffer->last_step <= choice.last_step;
        bool is_scratch = is_inside && buffer->first_step == buffer->last_step &&
                          !writes_operand(banding->steps[step], operand);
        track = banding->tracks.count;
        push(cx, &banding->tracks,
             (Track){buffer, use, use, is_inside && !is_scratch, .is_lasting = !is_inside});
    } else {
        banding->uses.items[banding->tracks.items[track].last_use].next = use;
        banding->tracks.items[track].last_use = use;
    }
    push(cx, &banding->uses, (Use){step, operand, -1});
    push(cx, &banding->track_of_use, track);
}

static Track *larger(Track *a, Track *b) { return a && a->buffer->bytes >= b->buffer->bytes ? a : b; }

static void choose_overlay(Banding *banding, ChainChoice choice) {
    banding->overlaid = banding->overlay = NULL;
    for (Track *track = banding->tracks.items; track < banding->tracks.items + banding->tracks.count;
         track++) {
        const Buffer *buffer = track->buffer;
        bool is_older = buffer->first_step < choice.first_step || is_there_from_the_start(buffer);
        if (!track->is_lasting || !is_in_arena(banding->program, buffer)) continue;
        if (is_older && buffer->last_step <= choice.last_step)
            banding->overlaid = larger(banding->overlaid, track);
        if (!is_older && buffer->storage == IN_ARENA) banding->overlay = larger(banding->overlay, track);
    }
    if (!banding->overlaid || has_pools(banding->program)) banding->overlay = NULL;
}

/* Each band loads the weights again, and the rows that windows share. */
static int64_t band_overhead(const Step *step) {
    enum { CALL = 200, WEIGHT_BYTES_PER_INSTRUCTION = 16, ROW_BYTES_PER_INSTRUCTION = 4 };
    const RowUse *input = &step->row_uses[0];
    int64_t overhead =
        CALL + max_of(input->reach - input->stride, 0) * input->length / ROW_BYTES_PER_INSTRUCTION;
    for (int i = 0; i < step->operands.count; i++) {
        const Buffer *buffer = step->operands.items[i].buffer;
        if (buffer && buffer->storage == IN_WEIGHTS)
            overhead += (int64_t)buffer->bytes / WEIGHT_BYTES_PER_INSTRUCTION;
    }
    return overhead;
}

/* Every step's band is about the same share of its lines. */
static void choose_bands(Banding *banding, int coarseness) {
    static const int quarter_lines[COARSEST_BANDS + 1] = {0, 1, 2, 4, 8, 12, 16, 24, 32, 64, 128};
    int64_t fewest = INT64_MAX;
    for (int i = 0; i < banding->step_count; i++) fewest = min_of(fewest, banding->steps[i]->lines);
    for (int i = 0; i < banding->step_count; i++) {
        const Step *step = banding->steps[i];
        int64_t lines = max_of((step->lines * quarter_lines[coarseness] + 2 * fewest) / (4 * fewest), 1);
        banding->band[i] = lines * (step->rows / step->lines);
        banding->band_overhead[i] = band_overhead(step);
    }
}

static void set_out(Banding *banding, ChainChoice choice) {
    banding->steps = banding->program->steps.items + choice.first_step;
    banding->step_count = choice.last_step - choice.first_step + 1;
    banding->tracks.count = banding->uses.count = banding->track_of_use.count = 0;
    for (int i = 0; i < banding->step_count; i++) {
        banding->first_use[i] = banding->uses.count;
        for (int j = 0; j < banding->steps[i]->operands.count; j++) {
            const Buffer *buffer = banding->steps[i]->operands.items[j].buffer;
            if (buffer && buffer->storage != IN_WEIGHTS) add_use(banding, choice, i, j);
        }
    }
    banding->first_use[banding->step_count] = banding->uses.count;
    choose_bands(banding, choice.coarseness);
    choose_overlay(banding, choice);
}

/* Running */

static Track *track_of(const Banding *banding, int use) {
    return &banding->tracks.items[banding->track_of_use.items[use]];
}

/* Nothing below this byte will be touched again. */
static int64_t oldest_needed(const Banding *banding, const Track *track) {
    int64_t oldest = (int64_t)track->buffer->bytes;
    for (int i = track->first_use; i >= 0; i = banding->uses.items[i].next) {
        Use use = banding->uses.items[i];
        int64_t row = banding->done[use.step];
        if (row < banding->steps[use.step]->rows)
            oldest = min_of(oldest, touched_bytes(banding->steps[use.step], use.operand, row, row + 1).begin);
    }
    return oldest;
}

static void hold_up_to(Banding *banding, Track *track, int64_t end) {
    enum { SLIDE = 30, BYTES_PER_INSTRUCTION = 4 };
    int64_t alignment = banding->program->isa->alignment,
            oldest = oldest_needed(banding, track) / alignment * alignment;
    end = aligned(banding, max_of(end, track->written));
    track->capacity = max_of(track->capacity, end - oldest);
    if (end - track->dropped <= track->capacity) return;
    int64_t kept = max_of(aligned(banding, track->written) - oldest, 0);
    banding->cost.overhead += SLIDE + kept / BYTES_PER_INSTRUCTION;
    if (banding->chain)
        push(banding->program->cx, &banding->chain->events,
             (Event){.slid = track->buffer, .begin = oldest, .end = oldest + kept});
    track->dropped = oldest;
}

static void note_what_lasts(Banding *banding, int step) {
    for (Track *track = banding->tracks.items; track < banding->tracks.items + banding->tracks.count;
         track++) {
        if (track->is_lasting || !track->written) continue;
        bool is_own = step >= banding->uses.items[track->first_use].step &&
                      step <= banding->uses.items[track->last_use].step;
        track->is_lasting = !is_own && oldest_needed(banding, track) < track->written;
    }
}

static void run_band(Banding *banding, int index, int64_t end) {
    const Step *step = banding->steps[index];
    int64_t begin = banding->done[index];
    note_what_lasts(banding, index);
    for (int i = banding->first_use[index]; i < banding->first_use[index + 1]; i++) {
        Track *track = track_of(banding, i);
        int operand = banding->uses.items[i].operand;
        ByteRange range = touched_bytes(step, operand, begin, end);
        if (range.begin == range.end) continue;
        if (track->is_rolling) hold_up_to(banding, track, range.end);
        if (track == banding->overlay && range.end > oldest_needed(banding, banding->overlaid) &&
            oldest_needed(banding, banding->overlaid) < (int64_t)banding->overlaid->buffer->bytes)
            banding->overlay = NULL;
    }
    for (int i = banding->first_use[index]; i < banding->first_use[index + 1]; i++) {
        int operand = banding->uses.items[i].operand;
        Track *track = track_of(banding, i);
        if (writes_operand(step, operand))
            track->written = max_of(track->written, touched_bytes(step, operand, begin, end).end);
    }
    if (banding->chain)
        push(banding->program->cx, &banding->chain->events,
             (Event){NULL, banding->chain->first_step + index, begin, end});
    banding->cost.overhead += begin ? banding->band_overhead[index] : 0;
    banding->done[index] = end;
}

/* Before a band touches some bytes, every earlier step that writes them, or reads what it overwrites, is past
 * them. */
static void advance(Banding *banding, int index, int64_t target) {
    const Step *step = banding->steps[index];
    target = round_up(target, step->rows / step->lines);
    while (banding->done[index] < target) {
        int64_t end = min_of(banding->done[index] + banding->band[index], target);
        for (int i = banding->first_use[index]; i < banding->first_use[index + 1]; i++) {
            int operand = banding->uses.items[i].operand;
            ByteRange range = touched_bytes(step, operand, banding->done[index], end);
            for (int j = track_of(banding, i)->first_use; banding->uses.items[j].step < index;
                 j = banding->uses.items[j].next) {
                Use earlier = banding->uses.items[j];
                const Step *other = banding->steps[earlier.step];
                if (range.begin < range.end &&
                    (writes_operand(step, operand) || writes_operand(other, earlier.operand)))
                    advance(banding, earlier.step, first_row_beyond(other, earlier.operand, range.end));
            }
        }
        run_band(banding, index, end);
    }
}

static bool writes_for_later(const Banding *banding, int index) {
    for (int i = banding->first_use[index]; i < banding->first_use[index + 1]; i++)
        if (!track_of(banding, i)->is_rolling &&
            writes_operand(banding->steps[index], banding->uses.items[i].operand))
            return true;
    return false;
}

/* Of the steps whose results outlive the chain, the one that is furthest behind; -1 when all are done. */
static int most_behind(const Banding *banding) {
    int chosen = -1;
    for (int i = 0; i < banding->step_count; i++) {
        if (banding->done[i] == banding->steps[i]->rows || !writes_for_later(banding, i)) continue;
        if (chosen < 0 || banding->done[i] * banding->steps[chosen]->rows <=
                              banding->done[chosen] * banding->steps[i]->rows)
            chosen = i;
    }
    return chosen;
}

static void run_chain(Banding *banding) {
    banding->cost = (ChainCost){0};
    for (int i = 0; i < banding->step_count; i++) banding->done[i] = 0;
    for (int i = 0; i < banding->tracks.count; i++)
        banding->tracks.items[i].written = banding->tracks.items[i].dropped = 0;
    for (int i = most_behind(banding); i >= 0; i = most_behind(banding))
        advance(banding, i, min_of(banding->done[i] + banding->band[i], banding->steps[i]->rows));
}

/* Results */

ChainCost chain_cost(Banding *banding, ChainChoice choice, int64_t held) {
    set_out(banding, choice);
    run_chain(banding);
    int64_t passing[LONGEST_CHAIN] = {0}, most_passing = 0;
    for (const Track *track = banding->tracks.items; track < banding->tracks.items + banding->tracks.count;
         track++) {
        const Buffer *buffer = track->buffer;
        if (!is_in_arena(banding->program, buffer) || buffer->first_step < choice.first_step ||
            is_there_from_the_start(buffer))
            continue;
        int64_t bytes = track->is_rolling ? track->capacity : aligned(banding, (int64_t)buffer->bytes);
        if (track->is_lasting) held += bytes;
        for (int i = buffer->first_step; !track->is_lasting && i <= buffer->last_step; i++)
            most_passing = max_of(most_passing, passing[i - choice.first_step] += bytes);
    }
    if (banding->overlay)
        held -= aligned(banding, min_of((int64_t)banding->overlay->buffer->bytes,
                                        (int64_t)banding->overlaid->buffer->bytes));
    banding->cost.bytes = held + most_passing;
    return banding->cost;
}

void form_chain(Banding *banding, ChainChoice choice) {
    Context *cx = banding->program->cx;
    set_out(banding, choice);
    run_chain(banding);
    Chain *chain = banding->chain = NEW(cx, Chain);
    *chain = (Chain){.first_step = choice.first_step, .last_step = choice.last_step};
    run_chain(banding);
    banding->chain = NULL;
    chain->overhead = banding->cost.overhead;
    for (int i = 0; i < banding->step_count; i++) banding->steps[i]->chain = chain;
    for (const Track *track = banding->tracks.items; track < banding->tracks.items + banding->tracks.count;
         track++) {
        if (track->is_lasting) push(cx, &chain->lasting, track->buffer);
        if (!track->is_rolling || track->capacity >= (int64_t)track->buffer->bytes) continue;
        track->buffer->unrolled_bytes = track->buffer->bytes;
        track->buffer->bytes = (size_t)track->capacity;
        push(cx, &chain->rolling, track->buffer);
    }
    if (!banding->overlay) return;
    banding->overlay->buffer->overlays = banding->overlaid->buffer;
    banding->overlaid->buffer->is_overlaid = true;
}

void dissolve_chains(Program *program) {
    for (int i = 0; i < program->steps.count; i++) program->steps.items[i]->chain = NULL;
    for (int i = 0; i < program->buffers.count; i++) {
        Buffer *buffer = program->buffers.items[i];
        if (buffer->unrolled_bytes) buffer->bytes = buffer->unrolled_bytes;
        buffer->unrolled_bytes = 0;
        buffer->overlays = NULL;
        buffer->is_overlaid = false;
    }
}
