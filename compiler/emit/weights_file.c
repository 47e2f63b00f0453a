/* --weights file: all that training decides goes into one file, which the code reads where it lies. After the
 * tensors come the learned numbers: each port's scale and zero point, and then members of the layers. */
#include "../../runtime/weights_file.h"

#include "base/arithmetic.h"
#include "base/table.h"
#include "emit/emitter.h"

#include <inttypes.h>
#include <string.h>

/* By its last name. A member that is missing here stays in the code, so the worst that follows is that a
 * retrained model's file is refused. */
static bool is_learned(Field field) {
    static const char integers[] =
        " zero_point input_zero_point output_zero_point a_zero_point b_zero_point min max multiplier shift "
        "bias offset"
        " gain unit unit_shift epsilon epsilon_shift epsilon_is_upper root_epsilon high low headroom drop "
        "reach"
        " cell_bits cell_clip cell_min cell_max energy_bits fraction_bits logit_bits mix_shift score_shift"
        " is_narrow is_rectified is_clamped has_long_sums has_word_sums ";
    static const char floats[] = " factor scale gain floor ";
    if (field.kind == FIELD_TEXT) return false;
    const char *dot = strrchr(field.path, '.'), *name = dot ? dot + 1 : field.path;
    const char *names = field.kind == FIELD_FLOAT ? floats : integers;
    size_t length = strlen(name);
    for (const char *at = strstr(names, name); at; at = strstr(at + 1, name))
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

static size_t learned_start(const Program *program) {
    return (size_t)round_up((int64_t)program->weight_bytes, sizeof(uint32_t));
}

static int port_count(const Program *program) { return program->inputs.count + program->outputs.count; }

static int learned_in(const Step *step) {
    int count = 0;
    for (int i = 0; i < step->fields.count; i++) count += is_learned(step->fields.items[i]);
    return count;
}

size_t weights_file_bytes(const Program *program) {
    size_t words = 2 * (size_t)port_count(program);
    for (int i = 0; i < program->steps.count; i++) words += (size_t)learned_in(program->steps.items[i]);
    return TINE_WEIGHTS_START + learned_start(program) + words * sizeof(uint32_t);
}

Fields fields_from_file(const Emitter *emitter, const Step *step, int *learned) {
    size_t start =
        learned_start(emitter->program) + 2 * sizeof(uint32_t) * (size_t)port_count(emitter->program);
    Fields fields = {0};
    for (int i = 0; i < step->fields.count; i++) {
        Field field = step->fields.items[i];
        if (is_learned(field))
            field.value =
                format(emitter->cx, "*TINE_WEIGHTS(%s, %zu)", field.kind == FIELD_FLOAT ? "float" : "int32_t",
                       start + sizeof(uint32_t) * (size_t)(*learned)++);
        push(emitter->cx, &fields, field);
    }
    return fields;
}

Fields fixed_fields(Context *cx, const Step *step) {
    Fields fields = {0};
    for (int i = 0; i < step->fields.count; i++)
        if (!is_learned(step->fields.items[i])) push(cx, &fields, step->fields.items[i]);
    return fields;
}

/* Without comments and strings, where the model's own names and source lines are. */
static uint64_t hash_code(uint64_t hash, const char *code) {
    for (const char *at = code; *at;) {
        const char *closing = starts_with(at, "/*") ? "*/" : *at == '"' ? "\"" : NULL;
        const char *end = closing ? strstr(at + strlen(closing), closing) : NULL;
        if (!end) hash = hash_bytes(hash, at, 1);
        at = end ? end + strlen(closing) : at + 1;
    }
    return hash;
}

static Strings numbered(Context *cx, const char *kind, int count) {
    Strings names = {0};
    for (int i = 0; i < count; i++) push(cx, &names, format(cx, "%s_%d", kind, i));
    return names;
}

uint64_t plan_identity(const Emitter *emitter) {
    EmitOptions options = *emitter->options;
    options.bundle = NULL;
    Emitter neutral = {.cx = emitter->cx,
                       .program = emitter->program,
                       .options = &options,
                       .name = "model",
                       .macro = "MODEL",
                       .inputs = numbered(emitter->cx, "input", emitter->inputs.count),
                       .outputs = numbered(emitter->cx, "output", emitter->outputs.count)};
    options.small_code = false;
    uint64_t hash = hash_code(hash_code(0, emit_header(&neutral).data), emit_source(&neutral).data);
    for (int i = 0; i < neutral.headers.count; i++) {
        const char *text = kernel_header(&neutral, neutral.headers.items[i]);
        hash = hash_bytes(hash, text, strlen(text));
    }
    return hash;
}

static tine_weights_header expected_header(const Emitter *emitter) {
    const char *kernels = emitter->program->isa->name;
    return (tine_weights_header){.magic = TINE_WEIGHTS_MAGIC,
                                 .version = TINE_WEIGHTS_VERSION,
                                 .bytes = (uint32_t)weights_file_bytes(emitter->program),
                                 .kernels = tine_checksum(0, kernels, strlen(kernels)),
                                 .plan = {(uint32_t)emitter->plan, (uint32_t)(emitter->plan >> 32)}};
}

void append_weights_constants(const Emitter *emitter, Text *text) {
    append(text, "#define %s_WEIGHTS_FILE_BYTES %zu\n#define %s_WEIGHTS_FILE_ALIGNMENT %d\n", emitter->macro,
           weights_file_bytes(emitter->program), emitter->macro, emitter->program->isa->alignment);
}

void append_weights_check(const Emitter *emitter, Text *text) {
    tine_weights_header header = expected_header(emitter);
    append(text,
           "    static const tine_weights_header expected = {\n"
           "        .bytes = %s_WEIGHTS_FILE_BYTES, .kernels = 0x%08" PRIx32 "U, .plan = {0x%08" PRIx32
           "U, 0x%08" PRIx32 "U}};\n"
           "    const tine_status checked =\n"
           "        tine_check_weights(config->weights, config->weights_bytes, %s_WEIGHTS_FILE_ALIGNMENT, "
           "&expected);\n"
           "    if (checked != TINE_OK) return checked;\n",
           emitter->macro, header.kernels, header.plan[0], header.plan[1], emitter->macro);
}

void append_quantization_function(const Emitter *emitter, Text *text) {
    append(text,
           "tine_quantization %s_quantization(const %s_state *state, uint32_t port) {\n"
           "    if (!state || !state->weights || port >= %d) return (tine_quantization){0, 0};\n"
           "    return TINE_WEIGHTS(tine_quantization, %zu)[port];\n}\n\n",
           emitter->name, emitter->name, port_count(emitter->program), learned_start(emitter->program));
}

static uint8_t *put(uint8_t *at, const void *data, size_t size) {
    return (uint8_t *)memcpy(at, data, size) + size;
}

Bytes weights_file(const Emitter *emitter) {
    const Program *program = emitter->program;
    tine_weights_header header = expected_header(emitter);
    uint8_t *file = allocate(emitter->cx, header.bytes, 1), *data = file + TINE_WEIGHTS_START;
    for (int i = 0; i < program->buffers.count; i++) {
        const Buffer *buffer = program->buffers.items[i];
        if (buffer->storage == IN_WEIGHTS && is_used(buffer) && buffer->bytes)
            put(data + buffer->offset, buffer->data, buffer->bytes);
    }
    uint8_t *at = data + learned_start(program);
    for (int i = 0; i < port_count(program); i++) {
        const Terminal *port = i < program->inputs.count ? &program->inputs.items[i]
                                                         : &program->outputs.items[i - program->inputs.count];
        Quantization quantization = port->type.quantization;
        at = put(at, &(tine_quantization){quantization.scale, quantization.zero_point},
                 sizeof(tine_quantization));
    }
    for (int i = 0; i < program->steps.count; i++) {
        const Fields *fields = &program->steps.items[i]->fields;
        for (int j = 0; j < fields->count; j++)
            if (is_learned(fields->items[j])) at = put(at, &fields->items[j].number, sizeof(uint32_t));
    }
    const size_t unsummed = offsetof(tine_weights_header, bytes);
    put(file, &header, sizeof header);
    header.checksum = tine_checksum(0, file + unsummed, header.bytes - unsummed);
    put(file, &header, sizeof header);
    return (Bytes){file, header.bytes};
}
