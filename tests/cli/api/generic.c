/* Drives models through their descriptors alone, as standard input commands. test_descriptor.py speaks to it.
 * A command is three words: what to do, the model, and an argument. Each answer ends with a status. */
#include "allocator.h"
#include "descriptor.h"
#include "dma_model.h"
#include "platform.h"

enum { DESCRIBE, LOAD, RUN, FINISH, RESET, RELEASE, QUANTIZATION, TRANSFERS };
enum { MOST_PORTS = 4, MOST_POOLS = 4 };

extern const tine_descriptor total_descriptor, smooth_descriptor, pooled_descriptor, net_descriptor,
    twice_descriptor, halved_descriptor, swapped_descriptor;

static struct model {
    const tine_descriptor *descriptor;
    void *state;
} models[] = {{&total_descriptor, NULL},  {&smooth_descriptor, NULL}, {&pooled_descriptor, NULL},
              {&net_descriptor, NULL},    {&twice_descriptor, NULL},  {&halved_descriptor, NULL},
              {&swapped_descriptor, NULL}};

static tine_pool heap;
static uint32_t transfer_count;

static void *allocate_dirty(size_t bytes, size_t alignment) {
    void *block = tine_pool_allocate(&heap, bytes, alignment);
    if (!block) __builtin_trap();
    return __builtin_memset(block, 0xa5, bytes);
}

static void *receive(size_t bytes, size_t alignment) {
    void *block = allocate_dirty(bytes, alignment);
    if (!tine_platform_read(block, bytes)) __builtin_trap();
    return block;
}

static void send_word(uint32_t word) { tine_platform_write(&word, sizeof word); }

static void send_text(const char *text) {
    do tine_platform_write(text, 1);
    while (*text++);
}

static void describe_ports(const tine_tensor_info *ports, uint32_t count) {
    send_word(count);
    for (const tine_tensor_info *port = ports; port < ports + count; port++) {
        send_text(port->name);
        send_word(port->element);
        send_word(port->rank);
        tine_platform_write(port->shape, port->rank * sizeof *port->shape);
        send_word((uint32_t)port->delay);
    }
}

static tine_status describe(const tine_descriptor *model) {
    send_text(model->name);
    send_text(model->target);
    send_word(model->hop);
    send_word(model->flush_calls);
    describe_ports(model->inputs, model->input_count);
    describe_ports(model->outputs, model->output_count);
    return TINE_OK;
}

static void count_and_start(void *context, int channel, const tine_transfer *transfer) {
    transfer_count++;
    tine_model_start(context, channel, transfer);
}

/* The weights file follows the command. */
static tine_status load(struct model *model, uint32_t weights_bytes) {
    static tine_transfer transfers[TINE_DMA_CHANNELS];
    const tine_descriptor *descriptor = model->descriptor;
    const tine_dma dma = {.context = transfers, .start = count_and_start, .wait = tine_model_wait};
    void *pools[MOST_POOLS];
    for (uint32_t i = 0; i < descriptor->pool_count; i++)
        pools[i] = allocate_dirty(descriptor->pools[i].bytes, descriptor->pools[i].alignment);
    model->state = allocate_dirty(descriptor->state_bytes, descriptor->state_alignment);
    const void *weights = weights_bytes ? receive(weights_bytes, descriptor->weights_alignment) : NULL;
    const tine_setup setup = {
        .pools = pools, .weights = weights, .weights_bytes = weights_bytes, .dma = &dma};
    return descriptor->init(model->state, &setup);
}

/* The inputs follow the command. */
static tine_status run(const struct model *model) {
    const tine_descriptor *descriptor = model->descriptor;
    const uint32_t input_count = descriptor->input_count, output_count = descriptor->output_count;
    const void *inputs[MOST_PORTS];
    void *outputs[MOST_PORTS];
    for (uint32_t i = 0; i < input_count; i++)
        inputs[i] = receive(descriptor->inputs[i].bytes, descriptor->inputs[i].alignment);
    for (uint32_t i = 0; i < output_count; i++)
        outputs[i] = allocate_dirty(descriptor->outputs[i].bytes, descriptor->outputs[i].alignment);
    const tine_status status = descriptor->run(model->state, inputs, outputs);
    for (uint32_t i = 0; i < output_count; i++) tine_platform_write(outputs[i], descriptor->outputs[i].bytes);
    return status;
}

static tine_status send_quantization(const struct model *model, uint32_t port) {
    const tine_quantization quantization = model->descriptor->quantization(model->state, port);
    tine_platform_write(&quantization, sizeof quantization);
    return TINE_OK;
}

static tine_status obey(uint32_t command, struct model *model, uint32_t argument) {
    switch (command) {
    case DESCRIBE: return describe(model->descriptor);
    case LOAD: return load(model, argument);
    case RUN: return run(model);
    case FINISH: return model->descriptor->finish(model->state, (int32_t)argument);
    case RESET: return model->descriptor->reset(model->state);
    case RELEASE: return model->descriptor->release(model->state);
    case QUANTIZATION: return send_quantization(model, argument);
    case TRANSFERS: send_word(transfer_count); return TINE_OK;
    default: __builtin_trap();
    }
}

int main(void) {
    static uint8_t memory[1 << 20];
    tine_pool_init(&heap, memory, sizeof memory);
    for (uint32_t words[3]; tine_platform_read(words, sizeof words);)
        send_word(obey(words[0], &models[words[1]], words[2]));
    return 0;
}
