#include "import/tflite/options.h"

#include "base/text.h"

/* The other operators that Tine has take tables without fields. */
static const struct {
    const char *name;
    int kind, field_count;
} tables[] = {
    {"ADD", 11, 2},
    {"ARG_MAX", 40, 1},
    {"ARG_MIN", 57, 1},
    {"AVERAGE_POOL_2D", 5, 6},
    {"BATCH_MATMUL", 101, 3},
    {"CALL_ONCE", 103, 1},
    {"CAST", 37, 2},
    {"CONCATENATION", 10, 2},
    {"CONV_2D", 1, 7},
    {"CUMSUM", 102, 2},
    {"DEPTHWISE_CONV_2D", 2, 7},
    {"DEPTH_TO_SPACE", 94, 1},
    {"DIV", 29, 1},
    {"FULLY_CONNECTED", 8, 5},
    {"GATHER", 23, 2},
    {"GELU", 116, 1},
    {"IF", 92, 2},
    {"L2_NORMALIZATION", 12, 1},
    {"L2_POOL_2D", 5, 6},
    {"LEAKY_RELU", 75, 1},
    {"MAX_POOL_2D", 5, 6},
    {"MEAN", 27, 1},
    {"MIRROR_PAD", 77, 1},
    {"MUL", 21, 1},
    {"ONE_HOT", 61, 1},
    {"PACK", 59, 2},
    {"REDUCE_ALL", 27, 1},
    {"REDUCE_ANY", 27, 1},
    {"REDUCE_MAX", 27, 1},
    {"REDUCE_MIN", 27, 1},
    {"REDUCE_PROD", 27, 1},
    {"RESHAPE", 17, 1},
    {"RESIZE_BILINEAR", 15, 4},
    {"RESIZE_NEAREST_NEIGHBOR", 74, 2},
    {"SHAPE", 55, 1},
    {"SOFTMAX", 9, 1},
    {"SPACE_TO_DEPTH", 19, 1},
    {"SPLIT", 35, 1},
    {"SPLIT_V", 79, 1},
    {"SQUEEZE", 30, 1},
    {"STRIDED_SLICE", 32, 6},
    {"SUB", 28, 2},
    {"SUM", 27, 1},
    {"SVDF", 6, 3},
    {"TRANSPOSE_CONV", 49, 5},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", 71, 6},
    {"UNPACK", 64, 2},
    {"VAR_HANDLE", 111, 2},
};

static int field_count(int kind) {
    for (int i = 0; i < COUNT_OF(tables); i++)
        if (tables[i].kind == kind) return tables[i].field_count;
    return 0;
}

bool options_belong_to(const char *name, int kind) {
    for (int i = 0; i < COUNT_OF(tables); i++)
        if (same_string(tables[i].name, name)) return tables[i].kind == kind;
    return kind != 0 && field_count(kind) == 0;
}

bool has_later_fields(FlatTable options, int kind) {
    enum { MAX_FIELDS = 32, NO_BYTE = 256 };
    for (int field = field_count(kind); field < MAX_FIELDS; field++)
        if (flat_integer(options, field, 1, NO_BYTE) != NO_BYTE) return true;
    return false;
}
