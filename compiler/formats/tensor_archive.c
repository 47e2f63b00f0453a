#include "formats/tensor_archive.h"

#include "base/files.h"
#include "formats/npy.h"
#include "formats/torch_save.h"

static NamedTensors read_saved_tensors(Context *cx, const Zip *zip) {
    StoredTensors stored = list_saved_tensors(cx, zip);
    StorageCache cache = {.cx = cx};
    NamedTensors tensors = {0};
    for (int i = 0; i < stored.count; i++) {
        const char *name = stored.items[i].name;
        if (stored.items[i].has_lost_key)
            fail(cx, "%s nests dictionaries and lists; save one dictionary of stacked tensors",
                 zip_label(zip));
        NamedTensor tensor = {name ? name : "", load_tensor(&cache, &stored.items[i])};
        push(cx, &tensors, tensor);
    }
    clear_storage_cache(&cache);
    if (tensors.count == 0)
        fail(cx, "%s holds no tensor; save tensors, not arrays or lists of numbers", zip_label(zip));
    return tensors;
}

NamedTensors read_tensor_archive(Context *cx, const char *path) {
    if (bytes_start_with(read_file_start(cx, path, 1), "\x80"))
        fail(cx, "%s is a bare pickle, as torch.save wrote before PyTorch 1.6; load and save it again", path);
    Zip *zip = open_zip(cx, path);
    if (find_entry(zip, "[Content_Types].xml") || find_entry(zip, "mimetype"))
        fail(cx, "%s is a workbook or a document; save its table as CSV", path);
    if (find_entry(zip, "archive_format") || find_entry(zip, "serialized_exported_program.json"))
        fail(cx, "%s is a model, not data; name the model first, and inputs after -i", path);
    NamedTensors tensors = find_entry(zip, "data.pkl") ? read_saved_tensors(cx, zip) : read_npz(cx, zip);
    close_zip(zip);
    return tensors;
}
