#include "ir/operator.h"

#include <string.h>

static size_t attribute_size(AttributeKind kind) {
    static const size_t sizes[] = {
        [ATTRIBUTE_INT] = sizeof(int64_t),
        [ATTRIBUTE_FLOAT] = sizeof(float),
        [ATTRIBUTE_BOOL] = sizeof(bool),
        [ATTRIBUTE_INTS] = sizeof(Shape),
        [ATTRIBUTE_DTYPE] = sizeof(DType),
        [ATTRIBUTE_ENCODING] = sizeof(Encoding),
        [ATTRIBUTE_OPERATOR] = sizeof(const Operator *),
    };
    return sizes[kind];
}

bool same_attribute(const Attribute *attribute, const void *attributes_a, const void *attributes_b) {
    const void *a = (const char *)attributes_a + attribute->offset;
    const void *b = (const char *)attributes_b + attribute->offset;
    if (attribute->kind == ATTRIBUTE_INTS) return same_shape(*(const Shape *)a, *(const Shape *)b);
    return memcmp(a, b, attribute_size(attribute->kind)) == 0;
}
