#include "import/tflite/old_weights.h"

#include "base/text.h"

static bool is_float_layer(const Subgraph *subgraph, const FileOperator *source) {
    static const char *const layers[] = {"CONV_2D", "EMBEDDING_LOOKUP", "FULLY_CONNECTED", "SVDF",
                                         "UNIDIRECTIONAL_SEQUENCE_LSTM"};
    bool is_layer = false;
    for (int i = 0; i < COUNT_OF(layers); i++) is_layer |= same_string(source->name, layers[i]);
    return is_layer && !source->is_custom && source->outputs.count > 0 &&
           is_float(subgraph->tensors.items[source->outputs.items[0]].type.dtype);
}

static bool is_symmetric_uint8(const FileTensor *tensor) {
    for (int i = 0; i < tensor->zero_points.count; i++)
        if (flat_integer_at(tensor->zero_points, i) != 0) return false;
    return tensor->type.dtype == U8 && tensor->data.size && tensor->scales.count > 0;
}

void retype_old_weights(Context *cx, Subgraph *subgraph) {
    for (int i = 0; i < subgraph->operators.count; i++) {
        const FileOperator *source = &subgraph->operators.items[i];
        if (!is_float_layer(subgraph, source)) continue;
        for (int j = 1; j < source->inputs.count; j++) {
            int *input = &source->inputs.items[j];
            if (*input < 0 || !is_symmetric_uint8(&subgraph->tensors.items[*input])) continue;
            FileTensor weights = subgraph->tensors.items[*input];
            weights.type.dtype = I8;
            *input = subgraph->tensors.count;
            push(cx, &subgraph->tensors, weights);
        }
    }
}
