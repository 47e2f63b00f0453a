#include "instance.h"

#include "device_memory.h"

static uint32_t block_count(const tine_descriptor *descriptor) {
    return descriptor->pool_count + descriptor->input_count + descriptor->output_count;
}

static void *zeroed(void *block, size_t bytes) { return block ? memset(block, 0, bytes) : NULL; }

const tine_tensor_info *tine_port_info(const tine_descriptor *descriptor, uint32_t port) {
    if (port < descriptor->input_count) return &descriptor->inputs[port];
    port -= descriptor->input_count;
    return port < descriptor->output_count ? &descriptor->outputs[port] : NULL;
}

static bool take_blocks(tine_pools *pools, tine_instance *instance) {
    const tine_descriptor *descriptor = instance->descriptor;
    for (uint32_t i = 0; i < descriptor->pool_count; i++) {
        const tine_pool_need *need = &descriptor->pools[i];
        instance->pools[i] = i == 0 ? tine_pools_allocate_fast(pools, need->bytes, need->alignment)
                                    : tine_pool_allocate(&pools->main, need->bytes, need->alignment);
        if (!instance->pools[i]) return false;
    }
    for (uint32_t i = 0; i < descriptor->input_count + descriptor->output_count; i++) {
        const tine_tensor_info *port = tine_port_info(descriptor, i);
        instance->inputs[i] =
            zeroed(tine_pool_allocate(&pools->main, port->bytes, port->alignment), port->bytes);
        if (!instance->inputs[i]) return false;
    }
    const uint32_t bytes = descriptor->state_bytes;
    instance->state = zeroed(tine_pools_allocate_fast(pools, bytes, descriptor->state_alignment), bytes);
    return instance->state != NULL;
}

bool tine_create_instance(tine_pools *pools, const tine_descriptor *descriptor, tine_instance *instance) {
    const size_t bytes = block_count(descriptor) * sizeof(void *);
    void **blocks = zeroed(tine_pool_allocate(&pools->main, bytes, sizeof(void *)), bytes);
    *instance = (tine_instance){.descriptor = descriptor, .pools = blocks};
    if (!blocks) return false;
    instance->inputs = blocks + descriptor->pool_count;
    instance->outputs = instance->inputs + descriptor->input_count;
    if (take_blocks(pools, instance)) return true;
    tine_destroy_instance(pools, instance);
    return false;
}

void tine_destroy_instance(tine_pools *pools, tine_instance *instance) {
    if (!instance->pools) return;
    if (instance->state) instance->descriptor->release(instance->state);
    for (uint32_t i = 0; i < block_count(instance->descriptor); i++)
        tine_pools_release(pools, instance->pools[i]);
    tine_pools_release(pools, instance->state);
    tine_pools_release(pools, instance->pools);
    *instance = (tine_instance){.descriptor = NULL};
}
