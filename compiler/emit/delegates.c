#include "emit/delegates.h"

#include "program/literal.h"

const DelegateEmitter *delegate_emitter(const Emitter *emitter) {
    static const DelegateEmitter *const emitters[DELEGATE_COUNT] = {
        [DELEGATE_XNNPACK] = &xnnpack_emitter,
        [DELEGATE_EXTERNAL] = &external_emitter,
    };
    return emitters[emitter->program->delegate];
}

const char *weights_address(Context *cx, const Buffer *buffer, const char *type) {
    return format(cx, "TINE_WEIGHTS(%s, %zu)", type, buffer->offset);
}

const char *numbers_text(Context *cx, Tensor numbers) {
    Text text = {.cx = cx};
    for (int64_t i = 0; i < tensor_count(&numbers); i++)
        append(&text, "%s%s", i ? ", " : "",
               numbers.type.dtype == F32 ? float_literal(cx, (float)get_real(&numbers, i))
                                         : integer_literal(cx, get_integer(&numbers, i)));
    return text_string(&text);
}

const char *sizes_text(Context *cx, Shape shape) {
    return numbers_text(cx, (Tensor){plain_type(I64, SHAPE(shape.rank)), shape.dims});
}
