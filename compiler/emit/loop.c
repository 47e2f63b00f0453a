/* Generated loops: copies between strided views, and fused elementwise expressions. */
#include "base/arithmetic.h"
#include "emit/emitter.h"
#include "program/literal.h"

#include <inttypes.h>

typedef struct {
    Context *cx;
    Text text;
    const Step *step;
    Shape shape;
    int depth; /* of open loops */
} Writer;

PRINTF_LIKE(2) static void line(Writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(&writer->text, "%*s", 4 * (writer->depth + 1), "");
    append_list(&writer->text, format, arguments);
    append(&writer->text, "\n");
    va_end(arguments);
}

static int output_operand(const Writer *writer) { return writer->step->operands.count - 1; }
static View operand(const Writer *writer, int index) { return writer->step->operands.items[index]; }
static int64_t last_stride(const Writer *writer, int index) {
    return operand(writer, index).strides.of[writer->shape.rank - 1];
}

static const char *operand_name(const Writer *writer, int index) {
    return index == output_operand(writer) ? "y" : format(writer->cx, "x%d", index);
}

/* The operand's element at the counters of the open loops. */
static const char *element(const Writer *writer, int index) {
    Text offset = {.cx = writer->cx};
    for (int axis = 0; axis < writer->depth; axis++) {
        int64_t stride = operand(writer, index).strides.of[axis];
        if (stride == 0) continue;
        append(&offset, "%s%c", offset.length ? " + " : "", 'i' + axis);
        if (stride != 1) append(&offset, " * %" PRId64, stride);
    }
    return format(writer->cx, "%s[%s]", operand_name(writer, index), offset.length ? offset.data : "0");
}

static void open_loops(Writer *writer, int count, const char *last_step) {
    while (writer->depth < count) {
        char counter = (char)('i' + writer->depth);
        if (writer->depth == 0 && writer->step->rows != NO_ROWS)
            line(writer, "for (int32_t i = rows.begin; i < rows.end; i++) {");
        else
            line(writer, "for (int32_t %c = 0; %c < %" PRId64 "; %c%s) {", counter, counter,
                 writer->shape.dims[writer->depth], counter, writer->depth == count - 1 ? last_step : "++");
        writer->depth++;
    }
}

static bool write_interleaved_copy(Emitter *emitter, Writer *writer) {
    Interleaving kernel = emitter->program->isa->interleaving;
    int size = dtype_size(operand(writer, 0).type.dtype), last = writer->shape.rank - 1;
    int64_t from_step = last_stride(writer, 0) * size, to_step = last_stride(writer, 1) * size,
            longer = max_of(from_step, to_step);
    bool is_spread = longer > size && min_of(from_step, to_step) >= size;
    bool is_fill = kernel.fills && from_step == 0 && to_step >= size;
    if (!(is_spread || is_fill) || longer > kernel.longest_step || size > (int)sizeof(int32_t) ||
        writer->shape.dims[last] < kernel.least_count)
        return false;
    need_header(emitter, "interleave.h");
    open_loops(writer, last, "++");
    line(writer, "tine_copy_interleaved(&%s, %" PRId64 ", &%s, %" PRId64 ", %d, %" PRId64 ");",
         element(writer, 1), to_step, element(writer, 0), from_step, size, writer->shape.dims[last]);
    return true;
}

static void write_copy(Emitter *emitter, Writer *writer) {
    enum { WORTH_A_CALL = 32, WORTH_A_VECTOR = 8 };
    if (write_interleaved_copy(emitter, writer)) return;
    int rank = writer->shape.rank;
    int64_t row_bytes = writer->shape.dims[rank - 1] * dtype_size(operand(writer, 0).type.dtype);
    bool by_rows = last_stride(writer, 0) == 1 && last_stride(writer, 1) == 1 &&
                   row_bytes >= (emitter->program->isa->copies_short_rows ? WORTH_A_VECTOR : WORTH_A_CALL);
    need_header(emitter, "bytes.h");
    open_loops(writer, by_rows ? rank - 1 : rank, "++");
    if (by_rows)
        line(writer, "tine_copy_bytes(&%s, &%s, %" PRId64 ");", element(writer, 1), element(writer, 0),
             row_bytes);
    else
        line(writer, "%s = %s;", element(writer, 1), element(writer, 0));
}

static const char *function_call(const Writer *writer, const char *prefix, const Term *term) {
    Text call = {.cx = writer->cx};
    append(&call, "%s%s(", prefix, term->function);
    for (int i = 0; i < term->argument_count; i++) append(&call, "%sv%d", i ? ", " : "", term->arguments[i]);
    append(&call, ")");
    return call.data;
}

static const char *float_term(const Writer *writer, const Term *term) {
    Context *cx = writer->cx;
    if (term->kind == TERM_FUNCTION) return function_call(writer, "tine_vf_", term);
    if (term->kind == TERM_NUMBER)
        return format(cx, "tine_vf_splat(%s)", float_literal(cx, (float)get_real(&term->number, 0)));
    return format(cx, "tine_read_%s(&%s, %" PRId64 ", lanes)", dtype_info(term->dtype)->name,
                  element(writer, term->operand), last_stride(writer, term->operand));
}

static const char *half_term(const Writer *writer, const Term *term) {
    Context *cx = writer->cx;
    if (term->kind == TERM_FUNCTION) return function_call(writer, "tine_vf16_", term);
    if (term->kind == TERM_NUMBER)
        return format(cx, "tine_vf16_splat(%s)", float_literal(cx, (float)get_real(&term->number, 0)));
    const char *first = element(writer, term->operand);
    return last_stride(writer, term->operand) ? format(cx, "tine_vf16_load(&%s, lanes)", first)
                                              : format(cx, "tine_vf16_repeat(&%s)", first);
}

static void write_half_loop(Emitter *emitter, Writer *writer) {
    const Loop *loop = &writer->step->loop;
    int last = writer->shape.rank - 1;
    need_header(emitter, "loop_f16.h");
    open_loops(writer, writer->shape.rank, " += TINE_F16_LANES");
    line(writer, "const int32_t lanes = tine_halves_at(%c, %" PRId64 ");", 'i' + last,
         writer->shape.dims[last]);
    for (int i = 0; i < loop->terms.count; i++)
        line(writer, "const tine_vf16 v%d = %s;", i, half_term(writer, &loop->terms.items[i]));
    line(writer, "tine_vf16_store(&%s, v%d, lanes);", element(writer, output_operand(writer)),
         loop->terms.count - 1);
}

static void write_float_loop(Emitter *emitter, Writer *writer) {
    const Loop *loop = &writer->step->loop;
    int last = writer->shape.rank - 1, output = output_operand(writer);
    need_header(emitter, "loop_f32.h");
    open_loops(writer, writer->shape.rank, " += TINE_LANES");
    line(writer, "const int32_t lanes = tine_lanes_at(%c, %" PRId64 ");", 'i' + last,
         writer->shape.dims[last]);
    for (int i = 0; i < loop->terms.count; i++)
        line(writer, "const tine_vf v%d = %s;", i, float_term(writer, &loop->terms.items[i]));
    line(writer, "tine_write_%s(&%s, %" PRId64 ", v%d, lanes);",
         dtype_info(operand(writer, output).type.dtype)->name, element(writer, output),
         last_stride(writer, output), loop->terms.count - 1);
}

static const char *integer_term(const Writer *writer, const Term *term) {
    if (term->kind == TERM_NUMBER) return integer_literal(writer->cx, get_integer(&term->number, 0));
    if (term->kind == TERM_OPERAND) return element(writer, term->operand);
    const char *call = function_call(writer, "tine_int_", term);
    if (term->dtype == BOOL) return format(writer->cx, "%s != 0", call);
    return term->dtype == I64 ? call : format(writer->cx, "(%s)%s", dtype_info(term->dtype)->c_type, call);
}

static void write_integer_loop(Emitter *emitter, Writer *writer) {
    const Loop *loop = &writer->step->loop;
    need_header(emitter, "loop_int.h");
    open_loops(writer, writer->shape.rank, "++");
    for (int i = 0; i < loop->terms.count; i++) {
        const Term *term = &loop->terms.items[i];
        line(writer, "const %s v%d = %s;", dtype_info(term->dtype)->c_type, i, integer_term(writer, term));
    }
    line(writer, "%s = v%d;", element(writer, output_operand(writer)), loop->terms.count - 1);
}

Text emit_loop(Emitter *emitter, const Step *step) {
    static void (*const bodies[])(Emitter *, Writer *) = {[LOOP_COPY] = write_copy,
                                                          [LOOP_FLOAT] = write_float_loop,
                                                          [LOOP_HALF] = write_half_loop,
                                                          [LOOP_INTEGER] = write_integer_loop};
    Context *cx = emitter->cx;
    Writer writer = {cx, {.cx = cx}, step, step->operands.items[0].type.shape, 0};
    Strings parameters = {0};
    if (step->rows != NO_ROWS) push(cx, &parameters, "tine_rows rows");
    for (int i = 0; i < step->operands.count; i++)
        push(cx, &parameters,
             format(cx, "%s%s *%s%s", i == output_operand(&writer) ? "" : "const ",
                    dtype_info(operand(&writer, i).type.dtype)->c_type,
                    step->loop.kind == LOOP_COPY ? "restrict " : "", operand_name(&writer, i)));
    append_wrapped(&writer.text, "(", parameters, ") {\n");
    bodies[step->loop.kind](emitter, &writer);
    while (writer.depth-- > 0) line(&writer, "}");
    append(&writer.text, "}\n");
    return writer.text;
}
