/* PyTorch 2.7 and 2.8 keep their weights in torch.save archives inside the .pt2. Later versions have an entry
 * per storage, and describe the tensors in JSON. */
#include "import/pt2/archive.h"

#include "base/text.h"
#include "import/pt2/pt2.h"
#include "import/pt2/symbols.h"

#include <inttypes.h>
#include <string.h>

enum { SCHEMA_MAJOR = 8, FIRST_SCHEMA_MINOR = 7 };

/* A package may hold several models; torch.export.save calls its only one "model". */
static const char *find_program(const Zip *zip) {
    const char *entry = find_entry(zip, "models/model.json");
    return entry ? entry : find_entry(zip, "serialized_exported_program.json");
}

bool is_pt2(const Zip *zip) { return find_program(zip) != NULL; }

static Json read_json(Context *cx, const Zip *zip, const char *entry) {
    Bytes text = read_entry(zip, entry);
    Json json = parse_json(cx, text, zip_label(zip));
    release_entry(cx, text);
    return json;
}

static void check_schema(const Archive *archive) {
    Json version = json_field(archive->program, "schema_version");
    int64_t major = json_integer(json_field(version, "major")),
            minor = json_integer(json_field(version, "minor"));
    if (major > SCHEMA_MAJOR)
        fail(archive->cx,
             "%s has export schema %" PRId64
             ", and this Tine reads %d; update Tine, or export with an older PyTorch",
             zip_label(archive->zip), major, SCHEMA_MAJOR);
    if (major < SCHEMA_MAJOR || minor < FIRST_SCHEMA_MINOR)
        fail(archive->cx, "%s comes from a PyTorch before 2.7; export it again with a newer one",
             zip_label(archive->zip));
}

static StoredTensors list_nested(Archive *archive, const char *entry) {
    Context *cx = archive->cx;
    Bytes bytes = read_entry(archive->zip, entry);
    push(cx, &archive->nested, bytes);
    if (bytes.size == 0) return (StoredTensors){0};
    return list_saved_tensors(
        cx, open_zip_bytes(cx, bytes, format(cx, "%s in %s", entry, zip_label(archive->zip))));
}

static void add_pickled_tensors(Archive *archive, const char *name) {
    const char *entry = find_entry(archive->zip, name);
    StoredTensors tensors = entry ? list_nested(archive, entry) : (StoredTensors){0};
    for (int i = 0; i < tensors.count; i++)
        if (tensors.items[i].name) table_set(&archive->tensors, tensors.items[i].name, &tensors.items[i]);
}

/* What is pickled here is a tensor subclass or an opaque object, and is left out. */
static void add_described_tensors(Archive *archive, const char *name) {
    Context *cx = archive->cx;
    const char *entry = find_entry(archive->zip, name);
    if (!entry) return;
    const char *folder = copy_string(cx, entry, (size_t)(strrchr(entry, '/') + 1 - entry));
    Json descriptions = json_field(read_json(cx, archive->zip, entry), "config");
    Strings names = json_keys(descriptions);
    Symbols none = new_symbols(cx);
    for (int i = 0; i < names.count; i++) {
        Json description = json_field(descriptions, names.items[i]);
        if (json_boolean(json_field(description, "use_pickle"))) continue;
        StoredTensor *tensor = NEW(cx, StoredTensor);
        *tensor =
            (StoredTensor){names.items[i], archive->zip,
                           format(cx, "%s%s", folder, json_string(json_field(description, "path_name"))),
                           recorded_layout(&none, json_field(description, "tensor_meta")), false};
        table_set(&archive->tensors, tensor->name, tensor);
    }
}

Archive open_archive(Context *cx, const Zip *zip) {
    Archive archive = {
        .cx = cx, .zip = zip, .program = read_json(cx, zip, find_program(zip)), .tensors = {.cx = cx}};
    check_schema(&archive);
    require_little_endian(cx, zip);
    add_described_tensors(&archive, "data/weights/model_weights_config.json");
    add_described_tensors(&archive, "data/constants/model_constants_config.json");
    add_pickled_tensors(&archive, "data/weights/model.pt");
    add_pickled_tensors(&archive, "data/constants/model.pt");
    add_pickled_tensors(&archive, "serialized_state_dict.pt");
    add_pickled_tensors(&archive, "serialized_constants.pt");
    return archive;
}

StoredTensors example_inputs(Archive *archive) {
    const char *entry = find_entry(archive->zip, "data/sample_inputs/model.pt");
    if (!entry) entry = find_entry(archive->zip, "serialized_example_inputs.pt");
    return entry ? list_nested(archive, entry) : (StoredTensors){0};
}

void release_nested_archives(Archive *archive) {
    while (archive->nested.count) release_entry(archive->cx, archive->nested.items[--archive->nested.count]);
}
