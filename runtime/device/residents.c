#include "residents.h"

uint32_t tine_new_handle(tine_service *service) { return ++service->last_handle; }

tine_resident *tine_find_resident(const tine_service *service, uint32_t handle) {
    tine_resident *model = service->models;
    while (model && model->handle != handle) model = model->next;
    return model;
}

/* With NULL, the end of the list. */
static tine_resident **link_to(tine_service *service, const tine_resident *model) {
    tine_resident **link = &service->models;
    while (*link != model) link = &(*link)->next;
    return link;
}

static tine_device_status initialise(const tine_service *service, const tine_instance *instance,
                                     const void *weights, size_t weights_bytes) {
    const tine_setup setup = {.pools = instance->pools,
                              .weights = weights,
                              .weights_bytes = weights_bytes,
                              .dma = service->config.dma,
                              .external = service->config.external};
    return (tine_device_status)instance->descriptor->init(instance->state, &setup);
}

static tine_device_status start_model(const tine_service *service, tine_resident *model) {
    const tine_descriptor *descriptor = model->module.descriptor;
    if (!tine_create_instance(service->config.loader.pools, descriptor, &model->instance))
        return TINE_DEVICE_POOL_EXHAUSTED;
    return descriptor->weights_bytes ? TINE_DEVICE_OK : initialise(service, &model->instance, NULL, 0);
}

tine_device_status tine_add_resident(tine_service *service, void *block, size_t size, tine_resident **added) {
    const tine_loader *loader = &service->config.loader;
    tine_resident *model = tine_pool_allocate(&loader->pools->main, sizeof *model, sizeof(void *));
    if (!model) {
        tine_pools_release(loader->pools, block);
        return TINE_DEVICE_POOL_EXHAUSTED;
    }
    *model = (tine_resident){.next = NULL};
    *link_to(service, NULL) = model;
    tine_device_status status = tine_adopt_module(loader, block, size, &model->module);
    if (status == TINE_DEVICE_OK) status = start_model(service, model);
    if (status != TINE_DEVICE_OK) {
        tine_drop_resident(service, model);
        return status;
    }
    model->handle = tine_new_handle(service);
    *added = model;
    return TINE_DEVICE_OK;
}

/* A model's init checks the file before it writes anything, so it keeps its old weights if these fail. */
static tine_device_status try_weights(const tine_service *service, const tine_resident *model,
                                      const void *file, size_t size) {
    const tine_loader *loader = &service->config.loader;
    if (!model) return TINE_DEVICE_STALE_HANDLE;
    if (!model->module.descriptor->weights_bytes) return TINE_DEVICE_HAS_OWN_WEIGHTS;
    if (loader->accept && !loader->accept(loader->context, file, size)) return TINE_DEVICE_NOT_ACCEPTED;
    return initialise(service, &model->instance, file, size);
}

tine_device_status tine_give_weights(tine_service *service, tine_resident *model, void *block, size_t size) {
    const tine_device_status status = try_weights(service, model, block, size);
    if (status != TINE_DEVICE_OK) {
        tine_pools_release(service->config.loader.pools, block);
        return status;
    }
    tine_drop_weights(service, model);
    model->weights = block;
    model->weights_handle = tine_new_handle(service);
    return TINE_DEVICE_OK;
}

void tine_drop_weights(tine_service *service, tine_resident *model) {
    tine_pools_release(service->config.loader.pools, model->weights);
    model->weights = NULL;
    model->weights_handle = 0;
}

void tine_drop_resident(tine_service *service, tine_resident *model) {
    const tine_loader *loader = &service->config.loader;
    *link_to(service, model) = model->next;
    tine_destroy_instance(loader->pools, &model->instance);
    tine_drop_weights(service, model);
    tine_unload_module(loader, &model->module);
    tine_pools_release(loader->pools, model);
}
