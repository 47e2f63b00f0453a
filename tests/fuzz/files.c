/* The compiler's readers. A model that is accepted goes on to its folder of C. */
#include "base/files.h"
#include "base/table.h"
#include "data/labels.h"
#include "driver/compile.h"
#include "formats/npy.h"
#include "formats/tensor_archive.h"
#include "targets.h"

#include <math.h>
#include <string.h>

/* The bytes choose the options too, so that a finding repeats. */
static uint64_t choice_for(Bytes bytes) { return hash_bytes(0, bytes.data, bytes.size) >> 16; }

static void compile_file(Context *cx, const char *path, uint64_t choice) {
    static const char *const names[] = {"portable",  "x86-avx512", "aarch64", "hexagon",
                                        "cortex-m4", "cortex-m55", "hifi4",   "c66x"};
    static const Precision precisions[] = {PRECISION_AS_FILE, PRECISION_AS_FILE, PRECISION_W8, PRECISION_F16};
    CompileOptions options = {.path = path,
                              .import.wants_examples = true,
                              .passes.required_only = choice / 8 % 4 == 0,
                              .precision = {.wanted = precisions[choice / 32 % 4], .min_decibels = NAN},
                              .flash_bytes = NO_FLASH_LIMIT,
                              .emit = {.name = "model", .target = find_target(names[choice % 8])}};
    emit_folder(compile_model(cx, &options).program, &options.emit, "folder");
}

void fuzz_model(Context *cx, Bytes bytes) {
    write_file(cx, "model", bytes.data, bytes.size);
    compile_file(cx, "model", choice_for(bytes));
}

/* Checksums would stop any change to a real archive. So each entry follows a line "@@NAME", and this zips
 * them. */
static void write_archive(Context *cx, Bytes bytes, const char *path) {
    static const char mark[] = "\n@@";
    Vector(ZipEntry) entries = {0};
    const uint8_t *end = bytes.data + bytes.size, *at = memmem(bytes.data, bytes.size, mark, strlen(mark));
    while (at) {
        const uint8_t *name = at + strlen(mark), *line_end = memchr(name, '\n', (size_t)(end - name));
        if (!line_end) break;
        at = memmem(line_end + 1, (size_t)(end - line_end - 1), mark, strlen(mark));
        push(cx, &entries,
             (ZipEntry){copy_string(cx, (const char *)name, (size_t)(line_end - name)),
                        {line_end + 1, (size_t)((at ? at : end) - line_end - 1)}});
    }
    write_zip(cx, path, entries.items, entries.count);
}

void fuzz_pt2(Context *cx, Bytes bytes) {
    write_archive(cx, bytes, "model.pt2");
    compile_file(cx, "model.pt2", choice_for(bytes));
}

void fuzz_pickle(Context *cx, Bytes bytes) {
    write_archive(cx, bytes, "data.pt");
    read_tensor_archive(cx, "data.pt");
}

static Graph *echo(Context *cx, Type type) {
    Graph *graph = new_graph(cx);
    add_output(graph, "y", add_input(graph, "x", type));
    return graph;
}

static void load_as(Context *cx, Bytes bytes, const char *path) {
    uint64_t choice = choice_for(bytes);
    const Shape shapes[] = {SHAPE(1, 2), SHAPE(1, 3), SHAPE(1, 3, 5, 6), SHAPE(1, 4, 2)};
    const Type types[] = {{.dtype = F32}, {.dtype = F16}, {.dtype = I64}, {I8, {0}, {0.5F, -3}}};
    Type type = types[choice % 4];
    type.shape = shapes[choice / 4 % 4];
    write_file(cx, path, bytes.data, bytes.size);
    load_samples(echo(cx, type), (Strings){&path, 1, 1},
                 (SampleOptions){.reading.pictures.resizing = (Resizing)(choice / 16 % 2)});
}

void fuzz_npy(Context *cx, Bytes bytes) {
    parse_npy(cx, bytes, "data");
    load_as(cx, bytes, "data.npy");
}

/* Tables, raw bytes, TI's tensors, pictures, sound and labels, by the first byte. */
void fuzz_data(Context *cx, Bytes bytes) {
    static const char *const names[] = {"data.csv", "data.bin", "data"};
    if (bytes.size == 0) return;
    int kind = bytes.data[0] % (COUNT_OF(names) + 1);
    bytes = (Bytes){bytes.data + 1, bytes.size - 1};
    if (kind < COUNT_OF(names)) {
        load_as(cx, bytes, names[kind]);
        return;
    }
    const Graph *graph = echo(cx, plain_type(F32, SHAPE(1, 3)));
    Samples samples = random_sample(graph);
    samples.calls.items[0].path = "clips/a.wav";
    write_file(cx, "labels", bytes.data, bytes.size);
    read_labels(cx, "labels", (Strings){(const char *[]){"cat", "dog", "big bird"}, 3, 3},
                graph->outputs.items, &samples);
}

void fuzz_board(Context *cx, Bytes bytes) {
    write_file(cx, "board", bytes.data, bytes.size);
    Hardware board = read_board(cx, "board");
    CompileOptions options = {
        .path = "seed.txt",
        .precision.min_decibels = NAN,
        .memory = {.pools = board.pools, .uses_dma = board.pools.count > 1 && choice_for(bytes) % 2},
        .flash_bytes = NO_FLASH_LIMIT,
        .emit = {.name = "model", .target = board.target}};
    emit_folder(compile_model(cx, &options).program, &options.emit, "folder");
}
