#include "pool_report.h"

#include "memory/plan.h"
#include "report.h"

typedef struct {
    size_t weight_bytes;
    double access_share; /* of the accesses to all pools */
} Contents;

static Contents contents_of(const Program *program, int pool) {
    Contents contents = {0};
    double all = 0;
    for (int i = 0; i < program->buffers.count; i++) {
        const Buffer *buffer = program->buffers.items[i];
        if (!is_in_arena(program, buffer) || !is_used(buffer)) continue;
        all += buffer->accesses;
        if (buffer->pool != pool) continue;
        contents.access_share += buffer->accesses;
        if (is_resident(buffer)) contents.weight_bytes += buffer->bytes;
    }
    if (all > 0) contents.access_share /= all;
    return contents;
}

void add_pool_rows(Context *cx, Strings *cells, const Program *program) {
    for (int i = 0; has_pools(program) && i < program->pools.count; i++) {
        const MemoryPool *pool = &program->pools.items[i];
        Contents contents = contents_of(program, i);
        Text remark = {.cx = cx};
        append(&remark, "of %s, about %.0f%% of the accesses", bytes_text(cx, (size_t)pool->capacity),
               100 * contents.access_share);
        if (contents.weight_bytes)
            append(&remark, ", with %s of weights", bytes_text(cx, contents.weight_bytes));
        ADD_ROW(cx, cells, format(cx, "  %s", pool->name), bytes_text(cx, pool->bytes), remark.data);
    }
}

void write_pools(JsonWriter *json, const Program *program) {
    if (!has_pools(program)) return;
    write_open(json, "pools", '[');
    for (int i = 0; i < program->pools.count; i++) {
        const MemoryPool *pool = &program->pools.items[i];
        Contents contents = contents_of(program, i);
        write_open(json, NULL, '{');
        write_string(json, "name", pool->name);
        write_integer(json, "capacity_bytes", pool->capacity);
        write_integer(json, "used_bytes", (int64_t)pool->bytes);
        write_integer(json, "weight_bytes", (int64_t)contents.weight_bytes);
        write_real(json, "access_share", contents.access_share);
        write_integer(json, "alignment", pool->alignment);
        write_string(json, "section", pool->section);
        write_close(json, '}');
    }
    write_close(json, ']');
}
