/* Finding tensors in torch.save's pickle, and reading their elements. */
#include "formats/torch_save.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "formats/pickle.h"

#include <string.h>

static const ScalarType scalar_types[] = {
    {"uint8", "torch.ByteStorage", 1, U8, false},
    {"int8", "torch.CharStorage", 2, I8, false},
    {"int16", "torch.ShortStorage", 3, I16, false},
    {"int32", "torch.IntStorage", 4, I32, false},
    {"int64", "torch.LongStorage", 5, I64, false},
    {"float16", "torch.HalfStorage", 6, F16, false},
    {"float32", "torch.FloatStorage", 7, F32, false},
    {"float64", "torch.DoubleStorage", 8, F64, false},
    {"complex64", "torch.ComplexFloatStorage", 10, F32, true},
    {"complex128", "torch.ComplexDoubleStorage", 11, F64, true},
    {"bool", "torch.BoolStorage", 12, BOOL, false},
    {"bfloat16", "torch.BFloat16Storage", 13, BF16, false},
};

const ScalarType *find_scalar_type(int64_t code) {
    for (int i = 0; i < COUNT_OF(scalar_types); i++)
        if (scalar_types[i].code == code) return &scalar_types[i];
    return NULL;
}

bool has_strides(const Layout *layout, Strides strides) {
    for (int axis = 0; axis < layout->shape.rank; axis++)
        if (layout->shape.dims[axis] > 1 && layout->strides.of[axis] != strides.of[axis]) return false;
    return true;
}

bool fits_storage(Context *cx, const Layout *layout, int64_t capacity) {
    if (shape_count(layout->shape) == 0) return true;
    int64_t last = layout->offset;
    for (int axis = 0; axis < layout->shape.rank; axis++) {
        if (layout->strides.of[axis] < 0) return false;
        last = checked_add(cx, last,
                           checked_multiply(cx, layout->shape.dims[axis] - 1, layout->strides.of[axis]));
    }
    return layout->offset >= 0 && last < capacity;
}

void require_little_endian(Context *cx, const Zip *zip) {
    const char *entry = find_entry(zip, "byteorder");
    if (entry && !bytes_start_with(read_entry(zip, entry), "little"))
        fail(cx, "%s holds big-endian numbers; save it on a little-endian machine", zip_label(zip));
}

enum { MAX_NESTING = 64, VISITS_PER_BYTE = 16 };

typedef struct {
    Context *cx;
    const Zip *zip;
    const char *folder; /* of the storages */
    size_t visits_left; /* shared objects could make a small pickle take for ever */
    int dictionaries;   /* round what is being visited */
    StoredTensors found;
} Search;

static _Noreturn void fail_damaged(Context *cx, const Zip *zip) {
    fail(cx, "%s is damaged: a tensor's description makes no sense; save it again", zip_label(zip));
}

static const Pickled *item(const Search *search, const Pickled *sequence, int index, PickledKind kind) {
    if (index >= sequence->items.count || sequence->items.items[index]->kind != kind)
        fail_damaged(search->cx, search->zip);
    return sequence->items.items[index];
}

static const ScalarType *storage_type(const Search *search, const char *storage_class) {
    for (int i = 0; i < COUNT_OF(scalar_types); i++)
        if (same_string(scalar_types[i].storage_class, storage_class)) return &scalar_types[i];
    fail(search->cx, "%s holds a %s, which Tine does not read; convert it to float32", zip_label(search->zip),
         storage_class);
}

/* The arguments are (storage, offset, sizes, strides, requires_grad, hooks[, conjugate and negative bits]),
 * and the storage is ("storage", class, key, device, count). */
static void add_tensor(Search *search, const Pickled *arguments, const char *name) {
    const Pickled *storage = item(search, arguments, 0, PICKLED_EXTERNAL)->arguments;
    const Pickled *sizes = item(search, arguments, 2, PICKLED_SEQUENCE);
    const Pickled *strides = item(search, arguments, 3, PICKLED_SEQUENCE);
    if (arguments->items.count > 6)
        fail(search->cx, "%s holds a lazily conjugated tensor; call .resolve_conj() on it",
             zip_label(search->zip));
    Layout layout = {.scalar = storage_type(search, item(search, storage, 1, PICKLED_GLOBAL)->text),
                     .offset = item(search, arguments, 1, PICKLED_INTEGER)->integer};
    for (int axis = 0; axis < sizes->items.count; axis++) {
        layout.shape =
            shape_append(search->cx, layout.shape, item(search, sizes, axis, PICKLED_INTEGER)->integer);
        layout.strides.of[axis] = item(search, strides, axis, PICKLED_INTEGER)->integer;
    }
    check_shape(search->cx, layout.shape);
    const char *entry =
        format(search->cx, "%s%s", search->folder, item(search, storage, 2, PICKLED_STRING)->text);
    push(search->cx, &search->found,
         (StoredTensor){name, search->zip, entry, layout, !name && search->dictionaries > 0});
}

static bool is_call_of(const Pickled *object, const char *prefix) {
    return object->kind == PICKLED_CALL && starts_with(object->text, prefix);
}

/* A plain tensor that carries Python attributes, as a buffer may: (rebuild, class, arguments, attributes). */
static bool is_annotated_tensor(const Search *search, const Pickled *object) {
    return is_call_of(object, "torch._tensor._rebuild_from_type_v2") &&
           same_string(item(search, object->arguments, 1, PICKLED_GLOBAL)->text, "torch.Tensor");
}

static void visit(Search *search, const Pickled *object, const char *name, int depth) {
    if (depth > MAX_NESTING || search->visits_left-- == 0) fail_damaged(search->cx, search->zip);
    if (is_call_of(object, "torch._utils._rebuild_tensor_v2")) {
        add_tensor(search, object->arguments, name);
    } else if (is_call_of(object, "torch._utils._rebuild_parameter")) {
        visit(search, item(search, object->arguments, 0, PICKLED_CALL), name, depth + 1);
    } else if (is_annotated_tensor(search, object)) {
        add_tensor(search, item(search, object->arguments, 2, PICKLED_SEQUENCE), name);
    } else {
        if (object->arguments) visit(search, object->arguments, NULL, depth + 1);
        bool has_keys = depth == 0 && object->kind != PICKLED_SEQUENCE;
        search->dictionaries += object->kind != PICKLED_SEQUENCE;
        for (int i = 0; i < object->items.count; i++) {
            const char *key = has_keys && i % 2 ? object->items.items[i - 1]->text : NULL;
            visit(search, object->items.items[i], key, depth + 1);
        }
        search->dictionaries -= object->kind != PICKLED_SEQUENCE;
    }
}

StoredTensors list_saved_tensors(Context *cx, const Zip *zip) {
    const char *entry = find_entry(zip, "data.pkl");
    if (!entry) fail(cx, "%s is damaged: it lacks data.pkl; save it again", zip_label(zip));
    require_little_endian(cx, zip);
    Bytes bytes = read_entry(zip, entry);
    Search search = {.cx = cx, .zip = zip, .visits_left = bytes.size * VISITS_PER_BYTE};
    search.folder = format(cx, "%.*s/", (int)(strlen(entry) - strlen(".pkl")), entry);
    visit(&search, parse_pickle(cx, bytes, zip_label(zip)), "", 0);
    return search.found;
}

bool same_storage(const StoredTensor *a, const StoredTensor *b) {
    return a->zip == b->zip && same_string(a->storage, b->storage);
}

void clear_storage_cache(StorageCache *cache) {
    release_entry(cache->cx, cache->bytes);
    *cache = (StorageCache){.cx = cache->cx};
}

static const uint8_t *cached_storage(StorageCache *cache, const StoredTensor *stored) {
    if (!same_storage(stored, &cache->owner)) {
        clear_storage_cache(cache);
        cache->bytes = read_entry(stored->zip, stored->storage);
        cache->owner = *stored;
    }
    return cache->bytes.data;
}

/* The same memory, with complex numbers as pairs of reals. */
static Layout real_layout(Context *cx, Layout layout) {
    if (!layout.scalar->is_complex) return layout;
    for (int axis = 0; axis < layout.shape.rank; axis++)
        layout.strides.of[axis] = checked_multiply(cx, layout.strides.of[axis], 2);
    layout.offset = checked_multiply(cx, layout.offset, 2);
    layout.shape = shape_append(cx, layout.shape, 2);
    layout.strides.of[layout.shape.rank - 1] = 1;
    return layout;
}

Tensor load_tensor(StorageCache *cache, const StoredTensor *stored) {
    Context *cx = cache->cx;
    Layout layout = real_layout(cx, stored->layout);
    Type type = plain_type(layout.scalar->dtype, layout.shape);
    if (shape_count(type.shape) == 0) return new_tensor(cx, type);
    size_t size = entry_size(stored->zip, stored->storage);
    if (!fits_storage(cx, &layout, (int64_t)size / dtype_size(type.dtype)))
        fail(cx, "%s is damaged: %s is too small for its tensor; save it again, with real weights",
             zip_label(stored->zip), stored->storage);
    Tensor tensor = new_tensor(cx, type);
    if (size == type_bytes(type) && has_strides(&layout, dense_strides(layout.shape)))
        read_entry_into(stored->zip, stored->storage, tensor.data);
    else
        gather_strided(&tensor, cached_storage(cache, stored) + layout.offset * dtype_size(type.dtype),
                       layout.strides);
    return tensor;
}
