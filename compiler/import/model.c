/* Recognising a model file, and reporting what it holds that cannot be compiled. */
#include "import/model.h"

#include "base/files.h"
#include "base/table.h"
#include "base/text.h"
#include "import/onnx/onnx.h"
#include "import/ports.h"
#include "import/pt2/pt2.h"
#include "import/tflite/tflite.h"

#include <stdlib.h>
#include <string.h>

#define HOW_TO_EXPORT "torch.export.save(torch.export.export(model.eval(), (example,)), \"model.pt2\")"
#define CHECKPOINT \
    "a torch.save checkpoint, which holds no graph; load it into the model and run " HOW_TO_EXPORT

enum { SIGNATURE_BYTES = 64 };

/* Files that are given by mistake, by bytes near their start. */
static const struct {
    size_t offset;
    const char *magic, *description;
} other_files[] = {
    {0, "version https://git-lfs", "a Git LFS pointer; fetch the model itself with `git lfs pull`"},
    {0, "\x93NUMPY", "a NumPy array, not a model; give it with -i"},
    {0, "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46", CHECKPOINT},
    {8, "{\"", "a safetensors file, which holds no graph; load it into the model and run " HOW_TO_EXPORT},
};

/* Zip archives that are given by mistake, by an entry. The first match counts. */
static const struct {
    const char *entry, *description;
} other_archives[] = {
    {"constants.pkl",
     "a TorchScript model, which Tine does not read; export the original with " HOW_TO_EXPORT},
    {"data.pkl", CHECKPOINT},
    {"archive_format", "a package without an exported program; save one with " HOW_TO_EXPORT},
};

static const char unknown_file[] = "not a model that Tine knows; make one with " HOW_TO_EXPORT;

static const char *describe_file(Bytes start) {
    for (int i = 0; i < COUNT_OF(other_files); i++) {
        size_t offset = other_files[i].offset;
        if (offset < start.size &&
            bytes_start_with((Bytes){start.data + offset, start.size - offset}, other_files[i].magic))
            return other_files[i].description;
    }
    return unknown_file;
}

static const char *describe_archive(const Zip *zip) {
    for (int i = 0; i < COUNT_OF(other_archives); i++)
        if (find_entry(zip, other_archives[i].entry)) return other_archives[i].description;
    return unknown_file;
}

static Model import_file(Context *cx, const char *path, const ImportOptions *options) {
    Bytes start = read_file_start(cx, path, SIGNATURE_BYTES);
    if (start.size == 0) fail(cx, "%s is empty; copy or save it again", path);
    if (looks_like_tflite(start)) return import_tflite(cx, path, options);
    if (looks_like_onnx(start) && describe_file(start) == unknown_file) return import_onnx(cx, path, options);
    if (!looks_like_zip(start)) fail(cx, "%s is %s", path, describe_file(start));
    const Zip *zip = open_zip(cx, path);
    if (!is_pt2(zip)) fail(cx, "%s is %s", path, describe_archive(zip));
    return import_pt2(cx, zip, options);
}

Model import_model(Context *cx, const char *path, const ImportOptions *options) {
    Model model = import_file(cx, path, options);
    if (model.problems.count == 0) apply_port_choices(&model, options);
    return model;
}

static const char *place_text(Context *cx, Origin origin) {
    const char *module = origin.module ? format(cx, "module %s", origin.module) : "the top-level module";
    return origin.source ? format(cx, "in %s, at %s", module, origin.source) : format(cx, "in %s", module);
}

void require_no_problems(Context *cx, const char *path, const Model *model) {
    if (model->problems.count == 0) return;
    Vector(Text *) paragraphs = {0}; /* one per operator and reason */
    Table by_heading = {.cx = cx}, listed = {.cx = cx};
    for (int i = 0; i < model->problems.count; i++) {
        const Problem *problem = &model->problems.items[i];
        const char *heading = format(cx, "%s: %s", problem->operator_name, problem->reason);
        const char *place = place_text(cx, problem->origin), *entry = format(cx, "%s %s", heading, place);
        Text *paragraph = table_get(&by_heading, heading);
        if (!paragraph) {
            paragraph = duplicate(cx, &(Text){.cx = cx}, 1, sizeof(Text));
            append(paragraph, "\n  %s", heading);
            table_set(&by_heading, heading, paragraph);
            push(cx, &paragraphs, paragraph);
        }
        if (!table_get(&listed, entry)) append(paragraph, "\n    %s", place);
        table_set(&listed, entry, paragraph);
    }
    Text message = {.cx = cx};
    for (int i = 0; i < paragraphs.count; i++) append(&message, "%s", text_string(paragraphs.items[i]));
    fail(cx, "%s cannot be compiled:%s", path, text_string(&message));
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

Strings supported_operators(Context *cx) {
    Strings names = pt2_operators(cx);
    list_onnx_operators(cx, &names);
    list_tflite_operators(cx, &names);
    qsort(names.items, (size_t)names.count, sizeof(char *), compare_names);
    return names;
}
