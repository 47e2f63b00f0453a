#include "target/pool.h"

#include "base/size.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define WORD "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { MAX_POOLS = 64, MAX_ALIGNMENT = 4096, MAX_NAME_LENGTH = 40 };

/* Names go into C and linker scripts as they are. */
static const char *checked_name(Context *cx, const char *what, const char *name, bool may_have_dots) {
    size_t length = strspn(name, may_have_dots ? WORD "." : WORD);
    if (name[length] || length > MAX_NAME_LENGTH ||
        !isalpha((unsigned char)name[may_have_dots && *name == '.']))
        fail(cx, "'%s' cannot name a %s; use up to %d letters, digits%s and underscores, a letter first",
             name, what, MAX_NAME_LENGTH, may_have_dots ? ", dots" : "");
    return name;
}

static int parse_alignment(Context *cx, const char *text) {
    int64_t bytes = parse_size(cx, "align", text);
    if (bytes < 1 || bytes > MAX_ALIGNMENT || (bytes & (bytes - 1)))
        fail(cx, "align takes a power of two up to %d, not '%s'", MAX_ALIGNMENT, text);
    return (int)bytes;
}

static void set_property(Context *cx, MemoryPool *pool, const char *key, const char *value) {
    if (value && same_string(key, "align"))
        pool->alignment = parse_alignment(cx, value);
    else if (value && same_string(key, "section"))
        pool->section = checked_name(cx, "section", value, true);
    else if (value && same_string(key, "region"))
        pool->region = checked_name(cx, "region", value, false);
    else
        fail(cx, "after its size, a pool takes align=BYTES, section=NAME or region=NAME, not '%s'", key);
}

static MemoryPool default_pool(Context *cx, const char *name, const char *size) {
    char *region = format(cx, "%s", checked_name(cx, "pool", name, false));
    for (char *c = region; *c; c++) *c = (char)toupper((unsigned char)*c);
    return (MemoryPool){.name = name,
                        .capacity = parse_size(cx, format(cx, "the pool %s", name), size),
                        .alignment = 1,
                        .section = format(cx, ".%s_pool", name),
                        .region = region};
}

void add_pool(Context *cx, MemoryPools *pools, const char *description) {
    char *rest = format(cx, "%s", description), *value = strsep(&rest, ",");
    const char *name = strsep(&value, "=");
    if (!value) fail(cx, "a pool takes a name and a size, as in fast=256K, not '%s'", description);
    MemoryPool pool = default_pool(cx, name, value);
    while ((value = strsep(&rest, ","))) {
        const char *key = strsep(&value, "=");
        set_property(cx, &pool, key, value);
    }
    if (find_pool(pools, name) >= 0) fail(cx, "two pools are called %s; give each a name of its own", name);
    put_pool(cx, pools, pool);
}

void put_pool(Context *cx, MemoryPools *pools, MemoryPool pool) {
    int namesake = find_pool(pools, pool.name);
    for (int i = 0; i < pools->count; i++)
        if (i != namesake && same_string(pools->items[i].section, pool.section))
            fail(cx, "two pools have the section %s; give each a section of its own", pool.section);
    if (namesake >= 0)
        pools->items[namesake] = pool;
    else if (pools->count < MAX_POOLS)
        push(cx, pools, pool);
    else
        fail(cx, "there are over %d pools, which is the limit", MAX_POOLS);
}

/* Macros have the names in capitals, so case tells no two apart. */
int find_pool(const MemoryPools *pools, const char *name) {
    for (int i = 0; i < pools->count; i++)
        if (pools->items[i].name && strcasecmp(pools->items[i].name, name) == 0) return i;
    return -1;
}
