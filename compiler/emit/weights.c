/* NAME_weights.c: every constant in one aligned array. */
#include "base/table.h"
#include "emit/emitter.h"

#include <inttypes.h>

typedef struct {
    NewFile *file;
    bool is_text;
    size_t written;
    uint64_t checksum;
} Sink;

static void write_numbers(Sink *sink, const uint8_t *bytes, size_t count) {
    enum { PER_LINE = 24 };
    char text[4096];
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        if (bytes[i] >= 100) text[length++] = (char)('0' + bytes[i] / 100);
        if (bytes[i] >= 10) text[length++] = (char)('0' + bytes[i] / 10 % 10);
        text[length++] = (char)('0' + bytes[i] % 10);
        text[length++] = ',';
        if ((sink->written + i + 1) % PER_LINE == 0) text[length++] = '\n';
        if (length + 5 <= sizeof text && i + 1 < count) continue;
        new_file_write(sink->file, text, length);
        length = 0;
    }
}

static void write_bytes(Sink *sink, const void *bytes, size_t count) {
    if (sink->is_text) {
        write_numbers(sink, bytes, count);
    } else {
        new_file_write(sink->file, bytes, count);
        sink->checksum = hash_bytes(sink->checksum, bytes, count);
    }
    sink->written += count;
}

static void pad_to(Sink *sink, size_t size) {
    while (sink->written < size) write_bytes(sink, "", 1);
}

static void write_constants(const Emitter *emitter, Sink *sink) {
    const Program *program = emitter->program;
    if (has_weights_file(emitter)) {
        Bytes file = weights_file(emitter);
        write_bytes(sink, file.data, file.size);
        return;
    }
    for (int i = 0; i < program->buffers.count; i++) {
        const Buffer *buffer = program->buffers.items[i];
        if (buffer->storage != IN_WEIGHTS || !is_used(buffer)) continue;
        pad_to(sink, buffer->offset);
        write_bytes(sink, buffer->data, buffer->bytes);
    }
    pad_to(sink, program->weight_bytes ? program->weight_bytes : 1); /* C has no empty arrays */
}

static void write_text(NewFile *file, const Text *text) { new_file_write(file, text->data, text->length); }

/* TI's assemblers have no .incbin. Tine's own builds keep it, since a large array takes minutes. */
bool has_weights_array(const Emitter *emitter) {
    return emitter->options->weights == WEIGHTS_ARRAY ||
           (is_for_texas_instruments(emitter) && !emitter->options->is_built_here);
}

static void emit_array(const Emitter *emitter, NewFile *source, Text *text) {
    append(text, "TINE_ALIGNED(%s_ALIGNMENT) const uint8_t %s_weights[] = {\n", emitter->macro,
           emitter->name);
    write_text(source, text);
    write_constants(emitter, &(Sink){.file = source, .is_text = true});
    new_file_write(source, "};\n", 3);
}

static void emit_inclusion(const Emitter *emitter, NewFile *source, NewFile *blob, Text *text) {
    const char *name = emitter->name, *macro = emitter->macro;
    Sink sink = {.file = blob};
    write_constants(emitter, &sink);
    append(text,
           "/* The assembler includes the data, which lies beside this file. Define this if your build "
           "rewrites\n"
           " * __FILE__; if your assembler has no .incbin, compile the model with --weights c-array. */\n"
           "#ifndef %s_WEIGHTS_FILE\n#define %s_WEIGHTS_FILE __FILE__ \".bin\"\n#endif\n\n",
           macro, macro);
    append(text,
           "#ifdef __APPLE__\n"
           "#define TINE_BEGIN \".pushsection __TEXT,__const\\n\"\n"
           "#define TINE_SYMBOL \"_%s_weights\"\n#else\n"
           "#define TINE_BEGIN \".pushsection .rodata.%s_weights,\\\"a\\\"\\n\"\n"
           "#define TINE_SYMBOL \"%s_weights\"\n#endif\n\n",
           name, name, name);
    append(text,
           "/* The checksum makes this file change whenever the data does, for the sake of build caches. */\n"
           "__asm__(TINE_BEGIN \".balign %d\\n\"\n"
           "        \".globl \" TINE_SYMBOL \"\\n\" TINE_SYMBOL \": /* %016" PRIx64 " */\\n\"\n"
           "        \".incbin \\\"\" %s_WEIGHTS_FILE \"\\\"\\n\"\n"
           "        \".popsection\");\n",
           emitter->program->isa->alignment, sink.checksum, macro);
    write_text(source, text);
}

void emit_weights(const Emitter *emitter, NewFile *source, NewFile *blob) {
    Text text = {.cx = emitter->cx};
    append(&text, "#include \"%s.h\"\n\n", emitter->name);
    if (is_for_texas_instruments(emitter) && !blob) /* the pragma must precede any declaration */
        append(&text,
               "#ifdef __TI_COMPILER_VERSION__ /* part of .const, unless a command file places it apart */\n"
               "#pragma DATA_SECTION(%s_weights, \".const:%s_weights\")\n#endif\n",
               emitter->name, emitter->name);
    append(&text, "extern const uint8_t %s_weights[];\n\n", emitter->name);
    if (blob)
        emit_inclusion(emitter, source, blob, &text);
    else
        emit_array(emitter, source, &text);
}
