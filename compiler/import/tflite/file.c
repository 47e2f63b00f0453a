#include "import/tflite/file.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "import/tflite/builtin_names.h"
#include "import/tflite/old_weights.h"
#include "import/tflite/options.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The fields of the schema's tables. */
enum { MODEL_VERSION, MODEL_CODES, MODEL_SUBGRAPHS, MODEL_BUFFERS = 4, MODEL_SIGNATURES = 7 };
enum { CODE_OLD_BUILTIN, CODE_CUSTOM, CODE_BUILTIN = 3 };
enum { SUBGRAPH_TENSORS, SUBGRAPH_INPUTS, SUBGRAPH_OUTPUTS, SUBGRAPH_OPERATORS };
enum { BUFFER_DATA, BUFFER_OFFSET };
enum { SCALES = 2, ZERO_POINTS, QUANTIZATION_KIND, SCALE_AXIS = 6 };
enum { SIGNATURE_INPUTS, SIGNATURE_OUTPUTS, SIGNATURE_KEY, SIGNATURE_SUBGRAPH = 4 };
enum { PORT_NAME, PORT_TENSOR };
enum {
    TENSOR_SHAPE,
    TENSOR_TYPE,
    TENSOR_BUFFER,
    TENSOR_NAME,
    TENSOR_QUANTIZATION,
    TENSOR_IS_VARIABLE,
    TENSOR_SPARSITY,
    TENSOR_SIGNATURE,
    TENSOR_EXTERNAL_BUFFER = 10
};
enum {
    OPERATOR_CODE,
    OPERATOR_INPUTS,
    OPERATOR_OUTPUTS,
    OPERATOR_OPTIONS_KIND,
    OPERATOR_OPTIONS,
    OPERATOR_CUSTOM_OPTIONS,
    OPERATOR_INTERMEDIATES = 8,
    OPERATOR_CUSTOM_OFFSET
};

enum { SCHEMA_VERSION = 3, CUSTOM_OPERATOR = 32 };

/* By TensorType. */
static const struct {
    DType dtype;
    int packed_bits;
    const char *unsupported;
} tensor_types[] = {
    {F32, 0, NULL},     {F16, 0, NULL},        {I32, 0, NULL},
    {U8, 0, NULL},      {I64, 0, NULL},        {U8, 0, "strings"},
    {BOOL, 0, NULL},    {I16, 0, NULL},        {F32, 0, "complex numbers"},
    {I8, 0, NULL},      {F64, 0, NULL},        {F32, 0, "complex numbers"},
    {I64, 0, "uint64"}, {I32, 0, "resources"}, {I32, 0, "variants"},
    {I32, 0, "uint32"}, {I16, 0, "uint16"},    {I8, 4, NULL},
    {BF16, 0, NULL},    {I8, 2, NULL},
};

typedef struct {
    Context *cx;
    const char *name;
    FlatVector buffers, codes;
} Reader;

_Noreturn static void damaged(const Reader *reader, const char *fault) {
    fail(reader->cx, "%s is damaged (%s); copy or convert it again", reader->name, fault);
}

static Shape read_sizes(FlatVector sizes) {
    Shape shape = {.rank = (int)min_of(sizes.count, MAX_RANK)};
    for (int i = 0; i < shape.rank; i++) shape.dims[i] = flat_integer_at(sizes, i);
    return shape;
}

static void read_shape(const Reader *reader, FlatTable table, FileTensor *tensor) {
    FlatVector sizes = flat_vector(table, TENSOR_SHAPE, 4);
    Shape shape = read_sizes(sizes), signature = read_sizes(flat_vector(table, TENSOR_SIGNATURE, 4));
    tensor->signature = signature.rank == shape.rank ? signature : shape;
    if (sizes.count > MAX_RANK) tensor->unsupported = "tensors of more than 8 axes";
    for (int i = 0; i < shape.rank; i++)
        if (shape.dims[i] == -1) shape.dims[i] = 1; /* how old converters wrote a dynamic size */
    check_shape(reader->cx, shape);
    tensor->type.shape = shape;
}

/* Files beyond 2 GB keep their bytes behind the tables. The size follows the offset. */
static Bytes read_bytes(FlatTable table, int field, int offset_field) {
    uint64_t offset = (uint64_t)flat_integer(table, offset_field, 8, 0);
    if (offset > 1) return flat_range(table, offset, (uint64_t)flat_integer(table, offset_field + 1, 8, 0));
    return flat_bytes(flat_vector(table, field, 1));
}

static Bytes read_buffer(const Reader *reader, int64_t index) {
    if (index == 0 && reader->buffers.count == 0) return (Bytes){0};
    return read_bytes(flat_table_at(reader->buffers, index), BUFFER_DATA, BUFFER_OFFSET);
}

static void read_quantization(const Reader *reader, FlatTable table, FileTensor *tensor) {
    DType dtype = tensor->type.dtype;
    Shape shape = tensor->type.shape;
    if (is_float(dtype) || dtype == BOOL) return;
    if (flat_integer(table, QUANTIZATION_KIND, 1, 0))
        tensor->unsupported = "blockwise or custom quantization";
    tensor->scales = flat_vector(table, SCALES, 4);
    tensor->zero_points = flat_vector(table, ZERO_POINTS, 8);
    /* Old converters gave a bias the axis of its weights. */
    tensor->scale_axis = shape.rank == 1 ? 0 : flat_integer(table, SCALE_AXIS, 4, 0);
    int count = tensor->scales.count;
    if (count > 1 && (tensor->scale_axis < 0 || tensor->scale_axis >= shape.rank ||
                      shape.dims[tensor->scale_axis] != count))
        damaged(reader,
                format(reader->cx, "the %d scales of `%s` fit none of its axes", count, tensor->name));
    for (int i = 0; i < count; i++) {
        float scale = flat_float_at(tensor->scales, i);
        if (!isfinite(scale) || scale < 0)
            damaged(reader, format(reader->cx, "`%s` has the scale %g", tensor->name, scale));
    }
    for (int i = 0; count && i < tensor->zero_points.count; i++) {
        int64_t zero = flat_integer_at(tensor->zero_points, i);
        if (zero < max_of(dtype_info(dtype)->min, INT32_MIN) ||
            zero > min_of(dtype_info(dtype)->max, INT32_MAX))
            damaged(reader, format(reader->cx, "`%s` has the zero point %" PRId64, tensor->name, zero));
    }
    if (count > 1 && !tensor->data.size) tensor->unsupported = "activations with a scale per channel";
    if (count == 1 && dtype_size(dtype) <= 2 && flat_float_at(tensor->scales, 0) > 0)
        tensor->type.quantization = element_quantization(tensor, 0);
}

static size_t stored_bytes(const FileTensor *tensor) {
    size_t bytes = type_bytes(tensor->type);
    return tensor->packed_bits ? (bytes * (size_t)tensor->packed_bits + 7) / 8 : bytes;
}

static FileTensor read_tensor(const Reader *reader, FlatTable table) {
    /* A fused operator's result is named after all its parts, joined by semicolons. */
    const char *names = flat_string(table, TENSOR_NAME);
    FileTensor tensor = {.name = copy_string(reader->cx, names, strcspn(names, ";")),
                         .is_variable = flat_integer(table, TENSOR_IS_VARIABLE, 1, 0),
                         .data = read_buffer(reader, flat_integer(table, TENSOR_BUFFER, 4, 0)),
                         .unsupported = "tensors of this element type"};
    int64_t type = flat_integer(table, TENSOR_TYPE, 1, 0);
    if (type >= 0 && type < COUNT_OF(tensor_types)) {
        tensor.type.dtype = tensor_types[type].dtype;
        tensor.packed_bits = tensor_types[type].packed_bits;
        tensor.unsupported = tensor_types[type].unsupported;
    }
    read_shape(reader, table, &tensor);
    read_quantization(reader, flat_table(table, TENSOR_QUANTIZATION), &tensor);
    if (flat_table(table, TENSOR_SPARSITY).start) tensor.unsupported = "sparse tensors";
    if (flat_integer(table, TENSOR_EXTERNAL_BUFFER, 4, 0)) tensor.unsupported = "weights in other files";
    if (tensor.packed_bits && !tensor.data.size) tensor.unsupported = "activations of fewer than 8 bits";
    return tensor;
}

static TensorIndices read_indices(const Reader *reader, FlatTable table, int field, const Subgraph *subgraph,
                                  int least) {
    FlatVector list = flat_vector(table, field, 4);
    TensorIndices indices = {0};
    for (int i = 0; i < list.count; i++) {
        int64_t index = flat_integer_at(list, i);
        if (index < least || index >= subgraph->tensors.count)
            damaged(reader, format(reader->cx, "it refers to tensor %" PRId64 " of %d", index,
                                   subgraph->tensors.count));
        push(reader->cx, &indices, (int)index);
    }
    return indices;
}

static FileOperator read_operator(const Reader *reader, FlatTable table, const Subgraph *subgraph) {
    FlatTable code = flat_table_at(reader->codes, flat_integer(table, OPERATOR_CODE, 4, 0));
    /* The code once had a byte. Files have either field or both. */
    int64_t builtin =
        max_of(flat_integer(code, CODE_OLD_BUILTIN, 1, 0), flat_integer(code, CODE_BUILTIN, 4, 0));
    bool is_custom = builtin == CUSTOM_OPERATOR;
    const char *name = is_custom ? flat_string(code, CODE_CUSTOM) : builtin_name(reader->cx, builtin);
    int kind = (uint8_t)flat_integer(table, OPERATOR_OPTIONS_KIND, 1, 0);
    FlatTable options =
        options_belong_to(name, kind) ? flat_table(table, OPERATOR_OPTIONS) : (FlatTable){table.file, 0};
    return (FileOperator){name,
                          is_custom,
                          read_indices(reader, table, OPERATOR_INPUTS, subgraph, -1),
                          read_indices(reader, table, OPERATOR_OUTPUTS, subgraph, 0),
                          read_indices(reader, table, OPERATOR_INTERMEDIATES, subgraph, -1),
                          options,
                          has_later_fields(options, kind),
                          read_bytes(table, OPERATOR_CUSTOM_OPTIONS, OPERATOR_CUSTOM_OFFSET)};
}

static Subgraph read_subgraph(const Reader *reader, FlatTable table) {
    Subgraph subgraph = {0};
    FlatVector tensors = flat_tables(table, SUBGRAPH_TENSORS),
               operators = flat_tables(table, SUBGRAPH_OPERATORS);
    for (int i = 0; i < tensors.count; i++)
        push(reader->cx, &subgraph.tensors, read_tensor(reader, flat_table_at(tensors, i)));
    subgraph.inputs = read_indices(reader, table, SUBGRAPH_INPUTS, &subgraph, 0);
    subgraph.outputs = read_indices(reader, table, SUBGRAPH_OUTPUTS, &subgraph, 0);
    for (int i = 0; i < operators.count; i++)
        push(reader->cx, &subgraph.operators, read_operator(reader, flat_table_at(operators, i), &subgraph));
    retype_old_weights(reader->cx, &subgraph);
    return subgraph;
}

static void read_signature(FlatTable signature, TfliteFile *file) {
    if (flat_integer(signature, SIGNATURE_SUBGRAPH, 4, 0) != 0) return;
    file->main_signature = flat_string(signature, SIGNATURE_KEY);
    for (int field = SIGNATURE_INPUTS; field <= SIGNATURE_OUTPUTS; field++) {
        FlatVector ports = flat_tables(signature, field);
        for (int i = 0; i < ports.count; i++) {
            FlatTable port = flat_table_at(ports, i);
            int64_t tensor = flat_integer(port, PORT_TENSOR, 4, 0);
            if (tensor >= 0 && tensor < file->subgraphs.items[0].tensors.count)
                file->port_names[tensor] = flat_string(port, PORT_NAME);
        }
    }
}

TfliteFile read_tflite_file(Context *cx, Bytes bytes, const char *name) {
    FlatTable model = flat_root(cx, bytes, name);
    int64_t version = flat_integer(model, MODEL_VERSION, 4, 0);
    if (version != SCHEMA_VERSION)
        fail(cx, "%s has the TFLite schema version %" PRId64 ", and Tine reads version %d; convert it again",
             name, version, SCHEMA_VERSION);
    Reader reader = {cx, name, flat_tables(model, MODEL_BUFFERS), flat_tables(model, MODEL_CODES)};
    FlatVector subgraphs = flat_tables(model, MODEL_SUBGRAPHS),
               signatures = flat_tables(model, MODEL_SIGNATURES);
    if (subgraphs.count <= 0) damaged(&reader, "it holds no graph");
    TfliteFile file = {.signature_count = signatures.count};
    for (int i = 0; i < subgraphs.count; i++)
        push(cx, &file.subgraphs, read_subgraph(&reader, flat_table_at(subgraphs, i)));
    file.port_names = NEW_ARRAY(cx, const char *, file.subgraphs.items[0].tensors.count);
    for (int i = 0; i < signatures.count; i++) read_signature(flat_table_at(signatures, i), &file);
    return file;
}

Tensor stored_tensor(Context *cx, const FileTensor *tensor) {
    if (tensor->data.size < stored_bytes(tensor))
        fail(cx,
             "`%s` has %zu bytes where its shape needs %zu: the file is damaged, or its weights are "
             "compressed; "
             "convert it again",
             tensor->name, tensor->data.size, stored_bytes(tensor));
    Tensor numbers = new_tensor(cx, plain_type(tensor->type.dtype, tensor->type.shape));
    int bits = tensor->packed_bits;
    if (!bits && tensor_count(&numbers)) memcpy(numbers.data, tensor->data.data, type_bytes(numbers.type));
    for (int64_t i = 0; (bits || numbers.type.dtype == BOOL) && i < tensor_count(&numbers); i++) {
        if (!bits) {
            set_integer(&numbers, i, tensor->data.data[i] != 0);
            continue;
        }
        int field = tensor->data.data[i * bits / 8] >> (i * bits % 8) & ((1 << bits) - 1),
            sign = 1 << (bits - 1);
        set_integer(&numbers, i, (field ^ sign) - sign);
    }
    return numbers;
}

Quantization element_quantization(const FileTensor *tensor, int64_t element) {
    int count = tensor->scales.count;
    if (count == 0) return (Quantization){0};
    Shape shape = tensor->type.shape;
    int64_t index =
        count > 1 ? element / shape_product(shape, (int)tensor->scale_axis + 1, shape.rank) % count : 0;
    int zero_count = tensor->zero_points.count;
    return (Quantization){
        flat_float_at(tensor->scales, index),
        zero_count ? (int32_t)flat_integer_at(tensor->zero_points, min_of(index, zero_count - 1)) : 0};
}
