/* Building steps. */
#include "base/text.h"
#include "lower/loops.h"
#include "program/literal.h"

#include <inttypes.h>
#include <string.h>

Step *new_step(Lowering *lowering, Role role) {
    const Node *node = lowering->node;
    Step *step = NEW(lowering->cx, Step);
    *step = (Step){
        .rows = NO_ROWS, .operation = node && role != ROLE_MOVE ? node->op->name : "copy", .role = role};
    if (node) {
        step->origin = node->origin;
        step->is_float = is_float(dtype_of(node->inputs[0])) || is_float(dtype_of(node->outputs[0]));
    }
    push(lowering->cx, &lowering->program->steps, step);
    return step;
}

void copy_view(Lowering *lowering, View from, View to) {
    if (shape_count(to.type.shape) == 0 || same_view(from, to)) return;
    Step *step = new_step(lowering, ROLE_MOVE);
    push(lowering->cx, &step->operands, from);
    push(lowering->cx, &step->operands, to);
    finish_loop(lowering, step);
    if (lowering->library) lowering->library->adopt_copy(lowering, step);
}

Step *call_kernel(Lowering *lowering, const Kernel *kernel, int64_t rows, const View *operands, int count) {
    Step *step = new_step(lowering, ROLE_COMPUTE);
    step->kernel = kernel;
    step->rows = rows;
    for (int i = 0; i < count; i++) push(lowering->cx, &step->operands, operands[i]);
    return step;
}

static void set_field_text(Context *cx, Step *step, const char *name, const char *text) {
    push(cx, &step->fields, (Field){.path = name, .value = text});
}

static const char *int32_literal(Context *cx, const char *name, int64_t value) {
    if (value < INT32_MIN || value > INT32_MAX)
        fail(cx, "a layer's %s is %" PRId64 ", beyond the kernels' 32 bits; use smaller tensors", name,
             value);
    return integer_literal(cx, value);
}

void set_field(Lowering *lowering, Step *step, const char *name, int64_t value) {
    const char *text = int32_literal(lowering->cx, name, value);
    push(lowering->cx, &step->fields, (Field){name, text, FIELD_INTEGER, {.integer = (int32_t)value}});
}

void set_float_field(Lowering *lowering, Step *step, const char *name, float value) {
    const char *text = float_literal(lowering->cx, value);
    push(lowering->cx, &step->fields, (Field){name, text, FIELD_FLOAT, {.real = value}});
}

void set_symbol_field(Lowering *lowering, Step *step, const char *name, const char *symbol) {
    set_field_text(lowering->cx, step, name, symbol);
}

void set_struct_field(Lowering *lowering, Step *step, const char *name, const char *members, Shape values) {
    for (int i = 0; i < values.rank; i++) {
        int length = (int)strcspn(members, " ");
        set_field(lowering, step, format(lowering->cx, "%s.%.*s", name, length, members), values.dims[i]);
        members += length + (members[length] == ' ');
    }
}

void nest_fields(Lowering *lowering, Step *step, int first, const char *name) {
    for (Field *field = step->fields.items + first; field < step->fields.items + step->fields.count; field++)
        field->path = format(lowering->cx, "%s.%s", name, field->path);
}

void set_list_field(Lowering *lowering, Step *step, const char *name, Shape values) {
    Text text = {.cx = lowering->cx};
    for (int i = 0; i < values.rank; i++)
        append(&text, "%s%s", i ? ", " : "{", int32_literal(lowering->cx, name, values.dims[i]));
    append(&text, "}");
    set_field_text(lowering->cx, step, name, text.data);
}
