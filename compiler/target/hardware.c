#include "target/hardware.h"

#include "base/files.h"
#include "base/size.h"
#include "base/text.h"

#include <string.h>

/* Files of every version must stay readable, and keep their meaning. */
#define SIGNATURE "tine-board"
#define VERSION "1"

static const struct {
    const char *name, *text;
} presets[] = {
    {"mps3-an547", "tine-board 1\n"
                   "target cortex-m55\n"
                   "flash 8M\n"
                   "pool dtcm=512K\n"
                   "pool isram=4M\n"
                   "pool sram=2M\n"
                   "pool ddr=2G\n"},
    {"mps2-an386", "tine-board 1\n"
                   "target cortex-m4\n"
                   "flash 4M\n"
                   "pool sram=4M\n"
                   "pool psram=16M\n"},
    /* These DSPs run from RAM, so their flash is the share of it that is left for weights and code. */
    {"awrl6844", "tine-board 1\n"
                 "target c66x\n"
                 "flash 1M\n"
                 "pool l2=128K\n"
                 "pool l3=320K,align=128\n"},
    {"j722s", "tine-board 1\n"
              "target c7x\n"
              "flash 224M\n"
              "pool l2=1280K\n"
              "pool ddr=128M,align=128\n"},
    {"rt685", "tine-board 1\n"
              "target hifi4\n"
              "flash 2M\n"
              "pool dtcm=48K\n"
              "pool sram=1M,align=256\n"},
    {"rt700", "tine-board 1\n"
              "target hifi4\n"
              "flash 3M\n"
              "pool dtcm=48K\n"
              "pool sram=1536K,align=256\n"},
};

typedef struct {
    Context *cx;
    Hardware hardware;
    char *line;
    bool has_signature;
} Reader;

static void read_signature(Reader *reader, const char *key, const char *value) {
    if (!same_string(key, SIGNATURE) || !value)
        fail(reader->cx, "a board file starts with the line '" SIGNATURE " " VERSION "'");
    if (!same_string(value, VERSION))
        fail(reader->cx, "the file is of version %s, and this Tine reads up to " VERSION "; upgrade Tine",
             value);
    reader->has_signature = true;
}

static void read_setting(Context *cx, Hardware *hardware, const char *key, const char *value) {
    if (same_string(key, "pool")) {
        add_pool(cx, &hardware->pools, value);
    } else if (same_string(key, "flash")) {
        if (hardware->flash_bytes != NO_FLASH_LIMIT) fail(cx, "the flash is stated twice; remove one line");
        hardware->flash_bytes = parse_size(cx, "flash", value);
    } else if (same_string(key, "target")) {
        if (hardware->target) fail(cx, "the target is stated twice; remove one line");
        hardware->target = find_target(value);
        if (!hardware->target) fail(cx, "there is no target '%s'; `tine targets` lists them", value);
    } else {
        fail(cx, "a line starts with target, flash or pool, not '%s'", key);
    }
}

static void read_line(void *argument) {
    static const char spaces[] = " \t\r";
    Reader *reader = argument;
    char *rest;
    reader->line[strcspn(reader->line, "#")] = '\0';
    const char *key = strtok_r(reader->line, spaces, &rest);
    if (!key) return;
    const char *value = strtok_r(NULL, spaces, &rest);
    if (!reader->has_signature)
        read_signature(reader, key, value);
    else
        read_setting(reader->cx, &reader->hardware, key, value ? value : "");
    const char *excess = value ? strtok_r(NULL, spaces, &rest) : NULL;
    if (excess) fail(reader->cx, "%s takes one value, without spaces; remove or join '%s'", key, excess);
}

static Hardware parse_board(Context *cx, const char *name, const char *text) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    Reader reader = {.cx = cx, .hardware.flash_bytes = NO_FLASH_LIMIT};
    char *rest = format(cx, "%s", text + (starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0));
    for (char *end = rest; (end = strchr(end, '\r')); end++)
        if (end[1] != '\n') *end = '\n';
    for (int number = 1; (reader.line = strsep(&rest, "\n")); number++)
        if (!attempt(cx, read_line, &reader)) fail(cx, "%s:%d: %s", name, number, last_error(cx));
    if (!reader.hardware.target)
        fail(cx, "%s names no target; it needs the lines '" SIGNATURE " " VERSION "' and 'target NAME'",
             name);
    return reader.hardware;
}

Hardware read_board(Context *cx, const char *name) {
    enum { MAX_BYTES = 1 << 16 };
    Text names = {.cx = cx};
    for (int i = 0; i < COUNT_OF(presets); i++) {
        if (same_string(name, presets[i].name)) return parse_board(cx, name, presets[i].text);
        append(&names, "%s%s", i ? ", " : "", presets[i].name);
    }
    if (!path_exists(name))
        fail(cx, "--board takes %s or a board file, and '%s' is neither", names.data, name);
    Bytes file = read_file_start(cx, name, MAX_BYTES);
    if (file.size == MAX_BYTES || memchr(file.data, 0, file.size))
        fail(cx, "%s is not a board file, which is a few lines of text in UTF-8", name);
    return parse_board(cx, name, (const char *)file.data);
}

Hardware change_hardware(Context *cx, Hardware board, const Hardware *changes) {
    if (changes->target) board.target = changes->target;
    if (changes->flash_bytes != NO_FLASH_LIMIT) board.flash_bytes = changes->flash_bytes;
    for (int i = 0; i < changes->pools.count; i++) put_pool(cx, &board.pools, changes->pools.items[i]);
    return board;
}
