#include "program/subgraph.h"

Setting integer_setting(Context *cx, const char *name, int64_t number) {
    return (Setting){name, .numbers = {{.dtype = I64}, duplicate(cx, &number, 1, sizeof number)}};
}

Setting real_setting(Context *cx, const char *name, float number) {
    return (Setting){name, .numbers = {{.dtype = F32}, duplicate(cx, &number, 1, sizeof number)}};
}

Setting list_setting(Context *cx, const char *name, Shape list) {
    void *numbers = duplicate(cx, list.dims, (size_t)list.rank, sizeof(int64_t));
    return (Setting){name, .numbers = {plain_type(I64, SHAPE(list.rank)), numbers}};
}
