#include "driver/prepared.h"

#include "base/files.h"
#include "execute/cache.h"

#include <string.h>

#define OWN_PROGRAM "/proc/self/exe"

/* Moves a record one way or the other, so that writing and reading cannot disagree. Structs go as they lie
 * in memory, since the key holds this very program. */
typedef struct {
    Context *cx;
    Text *written; /* NULL when reading */
    Cursor cursor;
} Record;

static void move_bytes(Record *record, void *bytes, size_t count) {
    if (record->written)
        append_bytes(record->written, bytes, count);
    else if (count)
        memcpy(bytes, cursor_take(&record->cursor, count), count);
}

#define MOVE(record, variable) move_bytes((record), &(variable), sizeof(variable))

/* What a pointer leads to, which may be nothing. Returns the pointer. */
static void *move_block(Record *record, const void *block, size_t count) {
    bool exists = block != NULL;
    MOVE(record, exists);
    MOVE(record, count);
    void *moved = record->written || !exists ? (void *)block : allocate(record->cx, count + 1, 1);
    if (exists) move_bytes(record, moved, count);
    return moved;
}

static void move_string(Record *record, const char **string) {
    *string = move_block(record, *string, record->written ? strlen(*string) : 0);
}

#define MOVE_VECTOR(record, vector)  \
    (MOVE((record), (vector).count), \
     (vector).items = move_block((record), (vector).items, (size_t)(vector).count * sizeof *(vector).items))

static void move_ports(Record *record, Ports *ports) {
    MOVE_VECTOR(record, *ports);
    for (int i = 0; ports->items && i < ports->count; i++) {
        Port *port = &ports->items[i];
        move_string(record, &port->name);
        if (!record->written) port->value = NEW(record->cx, Value);
        MOVE(record, port->value->type);
    }
}

static void move_graph(Record *record, Graph *graph) {
    move_ports(record, &graph->inputs);
    move_ports(record, &graph->outputs);
}

static void move_terminals(Record *record, Terminals *terminals) {
    MOVE_VECTOR(record, *terminals);
    for (int i = 0; terminals->items && i < terminals->count; i++) {
        move_string(record, &terminals->items[i].name);
        if (!record->written) terminals->items[i].buffer = NULL;
    }
}

static void move_program(Record *record, Program *program) {
    move_terminals(record, &program->inputs);
    move_terminals(record, &program->outputs);
    MOVE(record, program->state_bytes);
    MOVE(record, program->delegate);
    Timing *timing = move_block(record, program->timing, sizeof *timing);
    program->timing = timing;
    if (!timing) return;
    timing->inputs = move_block(record, timing->inputs, (size_t)program->inputs.count * sizeof(Pace));
    timing->outputs = move_block(record, timing->outputs, (size_t)program->outputs.count * sizeof(Pace));
}

static void move_board(Record *record, Executable *executable) {
    int steps_up = 0;
    for (const Board *board = executable->target->board; record->written && board != executable->board;
         board = board->larger)
        steps_up++;
    MOVE(record, steps_up);
    for (executable->board = executable->target->board; steps_up > 0; steps_up--)
        executable->board = executable->board->larger;
}

static void move_prepared(Record *record, Prepared *prepared) {
    Compilation *compilation = &prepared->compilation;
    Model *model = &compilation->model;
    move_graph(record, model->graph);
    move_graph(record, compilation->graph);
    move_program(record, compilation->program);
    MOVE(record, compilation->findings.sample_rate);
    model->examples =
        move_block(record, model->examples, (size_t)model->graph->inputs.count * sizeof(Tensor));
    for (int i = 0; model->examples && i < model->graph->inputs.count; i++)
        model->examples[i].data =
            move_block(record, model->examples[i].data, type_bytes(model->examples[i].type));
    MOVE_VECTOR(record, prepared->notes);
    for (int i = 0; prepared->notes.items && i < prepared->notes.count; i++)
        move_string(record, &prepared->notes.items[i]);
    move_board(record, &prepared->executable);
    MOVE(record, prepared->executable.allowance);
    move_string(record, &prepared->executable.plain_key);
}

typedef struct {
    Context *cx;
    const CompileOptions *options;
    const char *key;
} Keying;

static void make_key(void *argument) {
    Keying *keying = argument;
    const CompileOptions *options = keying->options;
    const Toolchain *toolchain = options->emit.target->toolchain;
    Digest *digest = new_digest(keying->cx);
    digest_path(digest, OWN_PROGRAM);
    digest_string(digest, target_isa(options->emit.target)->name);
    digest_bytes(digest, &options->import.wants_examples, sizeof(bool));
    digest_tool(keying->cx, digest, tool_program(&toolchain->compiler));
    if (toolchain->linker.program) digest_tool(keying->cx, digest, tool_program(&toolchain->linker));
    for (int i = 0; i < options->words.count; i++) digest_string(digest, options->words.items[i]);
    for (int i = 0; i < options->files.count; i++) digest_path(digest, options->files.items[i]);
    keying->key = digest_text(digest);
}

/* NULL if it cannot be remembered. A file that cannot be read is for the compiler to complain of. */
static const char *key_for(Context *cx, const CompileOptions *options) {
    Keying keying = {cx, options, NULL};
    if (!options->passes.dump && !is_folder(options->path) &&
        can_cache_builds(cx, &options->emit, options->delegate.kind) &&
        !target_obstacle(cx, options->emit.target))
        attempt(cx, make_key, &keying);
    return keying.key;
}

static bool recall_prepared(Context *cx, const CompileOptions *options, Prepared *prepared) {
    *prepared = (Prepared){.emit = &options->emit, .key = key_for(cx, options)};
    Record record = {cx, NULL, {cx, prepared->key ? recall(cx, prepared->key) : (Bytes){0}, "the cache", 0}};
    if (!record.cursor.bytes.data) return false;
    Program *program = duplicate(cx, &(Program){.cx = cx}, 1, sizeof *program);
    Prepared found = {
        .compilation = {.model.graph = new_graph(cx), .graph = new_graph(cx), .program = program},
        .executable = {.cx = cx, .program = program, .target = options->emit.target}};
    move_prepared(&record, &found);
    found.executable.folder = temporary_folder(cx);
    found.executable.plain = path_join(cx, found.executable.folder, "plain");
    if (!recall_file(cx, found.executable.plain_key, found.executable.plain)) return false;
    for (int i = 0; i < found.notes.count; i++) note(cx, "%s", found.notes.items[i]);
    *prepared = found;
    return true;
}

static void keep_notes(Context *cx, Prepared *prepared, int first_note) {
    for (int i = first_note; i < note_count(cx); i++) push(cx, &prepared->notes, note_at(cx, i));
}

Prepared prepare_model(Context *cx, const CompileOptions *options) {
    Prepared prepared;
    if (recall_prepared(cx, options, &prepared)) return prepared;
    int first_note = note_count(cx);
    prepared.compilation = compile_model(cx, options);
    keep_notes(cx, &prepared, first_note);
    /* A file that changed meanwhile would leave its new model under the old key. */
    const char *key_now = prepared.key ? key_for(cx, options) : NULL;
    if (prepared.compilation.model.rests_on_other_files || !key_now || !same_string(key_now, prepared.key))
        prepared.key = NULL;
    return prepared;
}

Executable *built_executable(Prepared *prepared) {
    Executable *executable = &prepared->executable;
    if (executable->plain) return executable;
    Context *cx = prepared->compilation.program->cx;
    int first_note = note_count(cx);
    *executable = new_executable(prepared->compilation.program, prepared->emit);
    build_executable(executable, BUILD_PLAIN);
    keep_notes(cx, prepared, first_note);
    if (!prepared->key || !executable->plain_key) return executable;
    Record record = {cx, &(Text){.cx = cx}, {0}};
    move_prepared(&record, prepared);
    remember(cx, prepared->key, (Bytes){(const uint8_t *)record.written->data, record.written->length});
    return executable;
}
