/* The models that the service holds, by their handles. Only the service includes this. */
#ifndef TINE_RESIDENTS_H
#define TINE_RESIDENTS_H

#include "instance.h"
#include "service.h"

struct tine_resident {
    tine_resident *next;
    uint32_t handle, weights_handle;
    bool is_temporary;
    tine_module module;
    tine_instance instance;
    void *weights; /* their file; NULL if they are built in or not loaded */
};

/* Never 0, and never one that was given before, so a stale handle cannot name a later model. */
uint32_t tine_new_handle(tine_service *service);
/* NULL if there is none. */
tine_resident *tine_find_resident(const tine_service *service, uint32_t handle);

/* These take over a block from `tine_reserve_file`, also when they fail. */
tine_device_status tine_add_resident(tine_service *service, void *block, size_t size, tine_resident **added);
tine_device_status tine_give_weights(tine_service *service, tine_resident *model, void *block, size_t size);

void tine_drop_weights(tine_service *service, tine_resident *model);
void tine_drop_resident(tine_service *service, tine_resident *model);

#endif
