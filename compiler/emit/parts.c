/* The tasks through which threads run the parts of a layer. */
#include "program/parts.h"

#include "emit/emitter.h"

#include <inttypes.h>

static const char *part_operand(Context *cx, const Step *step, int operand, int index) {
    View view = step->operands.items[operand];
    int64_t stride = view.buffer ? step->parts->strides[operand] : 0;
    const char *first =
        format(cx, "TINE_SHARED(%s, %d)", view.buffer ? dtype_info(view.type.dtype)->c_type : "void", index);
    return stride ? format(cx, "%s + part * %" PRId64, first, stride) : first;
}

const char *emit_task(Context *cx, const Step *step, const char *function, bool flushes_subnormals) {
    const StepParts *parts = step->parts;
    Text text = {.cx = cx};
    append(&text, "(void *job, int32_t part) {\n");
    Strings bounds = {0}, arguments = {0};
    for (int i = 0; parts->bounds && i <= parts->count; i++)
        push(cx, &bounds, format(cx, "%" PRId64, parts->bounds[i]));
    if (parts->bounds) append_wrapped(&text, "    static const int32_t bounds[] = {", bounds, "};\n");
    /* Each thread has its own mode. */
    if (flushes_subnormals) append(&text, "    TINE_FLUSH_SUBNORMALS();\n");

    int layers = step->kernel != NULL;
    if (layers) push(cx, &arguments, "TINE_SHARED(void, 0)");
    push(cx, &arguments,
         parts->bounds ? "(tine_rows){bounds[part], bounds[part + 1]}"
                       : format(cx, "(tine_rows){0, %" PRId64 "}", step->rows));
    for (int i = 0; i < step->operands.count; i++)
        push(cx, &arguments, part_operand(cx, step, i, layers + i));
    append_wrapped(&text, format(cx, "    %s(", function), arguments, ");\n}\n");
    return text.data;
}
