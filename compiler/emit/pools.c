/* What memory pools add to a model's header and source, and the linker fragment that places them. */
#include "emit/emitter.h"

/* "VAD_FAST_POOL" */
static const char *pool_macro(const Emitter *emitter, const MemoryPool *pool) {
    return format(emitter->cx, "%s_%s_POOL", emitter->macro, upper_case(emitter->cx, pool->name));
}

const char *pool_pointer(const Emitter *emitter, int pool) {
    return has_pools(emitter->program) ? format(emitter->cx, "state->pools[%d]", pool) : "state->arena";
}

const char *arena_address(const Emitter *emitter, const Buffer *buffer, const char *type, size_t offset) {
    const char *pool = emitter->program->pools.items[buffer->pool].name;
    return pool ? format(emitter->cx, "TINE_POOL(%s, %s, %zu)", pool, type, buffer->offset + offset)
                : format(emitter->cx, "TINE_ARENA(%s, %zu)", type, buffer->offset + offset);
}

void append_pool_types(const Emitter *emitter, Text *text) {
    const MemoryPools *pools = &emitter->program->pools;
    for (const MemoryPool *pool = pools->items; pool < pools->items + pools->count; pool++) {
        const char *macro = pool_macro(emitter, pool);
        append(text, "/* The pool %s. Put its SECTION in front of the variable, and %s.%s places it. */\n",
               pool->name, emitter->name, fragment_extension(emitter));
        append(text, "#define %s_BYTES %zu\n#define %s_ALIGNMENT %d\n", macro, pool->bytes, macro,
               pool->alignment);
        append(text, "#define %s_SECTION __attribute__((section(\"%s\")))\n", macro, pool->section);
        append(text, "typedef struct {\n    TINE_ALIGNED(%s_ALIGNMENT) uint8_t bytes[%s];\n} %s_%s_pool;\n\n",
               macro, pool->bytes ? format(emitter->cx, "%s_BYTES", macro) : "1", emitter->name, pool->name);
    }
}

void append_pool_members(const Emitter *emitter, Text *text) {
    const MemoryPools *pools = &emitter->program->pools;
    for (const MemoryPool *pool = pools->items; pool < pools->items + pools->count; pool++)
        append(text, "    void *%s_pool; /* a %s_%s_pool; if NULL, its part of the arena */\n", pool->name,
               emitter->name, pool->name);
}

void append_pool_numbers(const Emitter *emitter, Text *text) {
    const MemoryPools *pools = &emitter->program->pools;
    Strings names = {0};
    for (int i = 0; i < pools->count; i++)
        push(emitter->cx, &names, format(emitter->cx, "TINE_POOL_%s", pools->items[i].name));
    append_wrapped(text, "enum { ", names, " };\n\n");
}

void append_pool_binding(const Emitter *emitter, Text *text) {
    const Program *program = emitter->program;
    const MemoryPools *pools = &program->pools;
    Strings given = {0};
    append(text, "    static const tine_pool_plan pools[] = {\n");
    for (const MemoryPool *pool = pools->items; pool < pools->items + pools->count; pool++) {
        append(text, "        {.bytes = %zu, .alignment = %d, .arena_offset = %zu},\n", pool->bytes,
               pool->alignment, pool->arena_offset);
        push(emitter->cx, &given, format(emitter->cx, "(uint8_t *)config->%s_pool", pool->name));
    }
    append(text, "    };\n");
    append_wrapped(text, "    uint8_t *places[] = {", given, "};\n");
    append(text,
           "    const tine_status status = tine_locate_pools(pools, places, %d, config->arena);\n"
           "    if (status != TINE_OK) return status;\n"
           "    for (int i = 0; i < %d; i++) state->pools[i] = places[i];\n",
           pools->count, pools->count);
}

void append_resident_copies(const Emitter *emitter, Text *text) {
    const Program *program = emitter->program;
    for (int i = 0; i < program->buffers.count; i++) {
        const Buffer *buffer = program->buffers.items[i];
        if (is_resident(buffer))
            append(text, "    tine_memcpy(%s, TINE_WEIGHTS(uint8_t, %zu), %zu);\n",
                   arena_address(emitter, buffer, "uint8_t", 0), buffer->initial->offset, buffer->bytes);
    }
}

const char *fragment_extension(const Emitter *emitter) {
    return is_for_texas_instruments(emitter) ? "cmd" : "ld";
}

static const char *linker_commands(const Emitter *emitter) {
    const MemoryPools *pools = &emitter->program->pools;
    Text text = {.cx = emitter->cx};
    append(&text,
           "/* For TI's linker: name this file after your own command file, whose MEMORY has these ranges.\n"
           " * Pools need no loading or zeroing. */\nSECTIONS\n{\n");
    for (const MemoryPool *pool = pools->items; pool < pools->items + pools->count; pool++)
        append(&text, "    .%s_%s_pool : { *(%s) } > %s, align = %d, type = NOINIT\n", emitter->name,
               pool->name, pool->section, pool->region, pool->alignment);
    append(&text, "}\n");
    return text.data;
}

const char *linker_fragment(const Emitter *emitter) {
    if (is_for_texas_instruments(emitter)) return linker_commands(emitter);
    const MemoryPools *pools = &emitter->program->pools;
    Text text = {.cx = emitter->cx};
    append(
        &text,
        "/* For GNU ld: write INCLUDE %s.ld inside SECTIONS. The regions are those of your MEMORY, or of a\n"
        " * REGION_ALIAS. Pools need no loading or zeroing. */\n",
        emitter->name);
    for (const MemoryPool *pool = pools->items; pool < pools->items + pools->count; pool++)
        append(&text, ".%s_%s_pool (NOLOAD) : ALIGN(%d) { *(%s) } > %s\n", emitter->name, pool->name,
               pool->alignment, pool->section, pool->region);
    return text.data;
}
