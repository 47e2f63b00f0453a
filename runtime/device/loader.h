/* Checks a module, places it in the pools and relocates it. docs/device.md describes it. */
#ifndef TINE_LOADER_H
#define TINE_LOADER_H

#include "allocator.h"
#include "descriptor.h"
#include "device_status.h"
#include "module_file.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Start from zeros. The functions are optional, and get `context` first. */
typedef struct {
    tine_pools *pools;  /* the processor must be allowed to execute from the main one */
    const char *target; /* as `tine targets` names this core */
    void *context;
    /* A module is code, and its checksum shows only that it is whole, so check your signature here. It gets
     * the bytes as they came, with anything appended, in the very block that will run. */
    bool (*accept)(void *context, const void *file, size_t size);
    /* Clean the data cache and invalidate the instruction cache for this range. */
    void (*synchronise_code)(void *context, const void *start, size_t bytes);
} tine_loader;

typedef struct {
    void *block; /* in the main pool */
    const tine_descriptor *descriptor;
} tine_module;

/* Copies the file, which may have any alignment. A failure leaves the pools as they were. */
tine_device_status tine_load_module(const tine_loader *loader, const void *file, size_t size,
                                    tine_module *module);
/* Its instances must have gone. */
void tine_unload_module(const tine_loader *loader, tine_module *module);

/* The same without the copy: reserve a block, which is NULL if there is no room, and receive the file into
 * it. Adopting releases the block if it fails. */
void *tine_reserve_file(const tine_loader *loader, size_t size);
tine_device_status tine_adopt_module(const tine_loader *loader, void *block, size_t size,
                                     tine_module *module);

#ifdef __cplusplus
}
#endif

#endif
