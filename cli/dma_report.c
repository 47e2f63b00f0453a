#include "dma_report.h"

#include "base/text.h"
#include "program/tiling.h"
#include "report.h"

/* Of the layers that do more than copy. */
static int count_slow_layers(const Program *program) {
    int count = 0;
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        count += step->role != ROLE_MOVE && !touches_only_fastest_pool(program, step);
    }
    return count;
}

void add_dma_rows(const Program *program, Strings *cells) {
    if (!program->stage) return;
    Context *cx = program->cx;
    Traffic traffic = program->traffic;
    ADD_ROW(cx, cells, "DMA", bytes_text(cx, (size_t)traffic.bytes),
            format(cx, "per call, %d%% of it during compute, in %s transfers through a stage of %s",
                   (int)(traffic.bytes ? 100 * traffic.overlapped_bytes / traffic.bytes : 0),
                   count_text(cx, traffic.transfers), bytes_text(cx, program->stage->bytes)));
    int slow = count_slow_layers(program);
    if (slow)
        ADD_ROW(cx, cells, "", "",
                format(cx, "%d of the layers %s memory outside the pool %s", slow,
                       slow == 1 ? "still touches" : "still touch", program->pools.items[0].name));
}

void write_dma(JsonWriter *json, const Program *program) {
    if (!program->stage) return;
    write_open(json, "dma", '{');
    write_integer(json, "bytes", program->traffic.bytes);
    write_integer(json, "overlapped_bytes", program->traffic.overlapped_bytes);
    write_integer(json, "transfers", program->traffic.transfers);
    write_integer(json, "stage_bytes", (int64_t)program->stage->bytes);
    write_integer(json, "slow_layers", count_slow_layers(program));
    write_close(json, '}');
}

void write_tiles(JsonWriter *json, const Program *program, const Step *step) {
    if (!program->stage) return;
    write_integer(json, "tiles", step->tiling ? tile_count(step) : 0);
    write_bool(json, "only_fast_memory", touches_only_fastest_pool(program, step));
}
