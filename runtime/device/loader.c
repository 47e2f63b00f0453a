#include "loader.h"

#include "device_memory.h"

#if defined __aarch64__
enum { OWN_MACHINE = TINE_MACHINE_AARCH64 };
#elif defined __arm__
enum { OWN_MACHINE = TINE_MACHINE_ARM };
#elif defined __hexagon__
enum { OWN_MACHINE = TINE_MACHINE_HEXAGON };
#elif defined __x86_64__
enum { OWN_MACHINE = TINE_MACHINE_X86_64 };
#else
enum { OWN_MACHINE = 0 }; /* no module has it */
#endif

static bool is_for(const tine_module_header *header, const char *target) {
    for (size_t i = 0; i < sizeof header->target && header->target[i] == target[i]; i++)
        if (!target[i]) return true;
    return false;
}

static bool runs_on(const tine_module_header *header, const char *target) {
#ifdef __x86_64__
    if (is_for(header, "x86-avx2") && __builtin_strcmp(target, "x86-avx512") == 0) return true;
#endif
    return is_for(header, target) || is_for(header, "portable");
}

static tine_device_status check_header(const tine_module_header *header, size_t size, const char *target) {
    if (size >= sizeof header->magic && header->magic != TINE_MODULE_MAGIC) return TINE_DEVICE_MODULE_FORMAT;
    if (size < TINE_MODULE_START) return TINE_DEVICE_MODULE_CUT;
    if (header->version != TINE_MODULE_VERSION || header->bytes < TINE_MODULE_START)
        return TINE_DEVICE_MODULE_FORMAT;
    if (size < header->bytes) return TINE_DEVICE_MODULE_CUT;
    if (header->checksum != tine_module_checksum(header)) return TINE_DEVICE_MODULE_DAMAGED;
    if (!runs_on(header, target)) return TINE_DEVICE_MODULE_TARGET;
    if (header->machine != OWN_MACHINE || header->pointer_bytes != sizeof(void *) ||
        header->descriptor_version != TINE_DESCRIPTOR_VERSION)
        return TINE_DEVICE_MODULE_ABI;
    return TINE_DEVICE_OK;
}

/* For something that is aligned as a pointer is. */
static bool lies_in_image(const tine_module_header *header, uint32_t offset, size_t bytes) {
    return offset % sizeof(void *) == 0 && offset >= TINE_MODULE_START && offset <= header->relocations &&
           bytes <= header->relocations - offset;
}

static bool relocate(uint8_t *file, const tine_module_header *header) {
    if (header->relocations > header->bytes || (header->relocations | header->bytes) % sizeof(uint32_t) ||
        !lies_in_image(header, header->entry, sizeof(tine_descriptor)))
        return false;
    for (uint32_t at = header->relocations; at < header->bytes; at += sizeof(uint32_t)) {
        const uint32_t offset = *(const uint32_t *)(void *)(file + at);
        if (!lies_in_image(header, offset, sizeof(uintptr_t))) return false;
        uintptr_t *pointer = (uintptr_t *)(void *)(file + offset);
        if (*pointer > header->relocations) return false;
        *pointer += (uintptr_t)file;
    }
    return true;
}

static tine_device_status make_runnable(const tine_loader *loader, void *file, size_t size) {
    const tine_module_header *header = file;
    const tine_device_status status = check_header(header, size, loader->target);
    if (status != TINE_DEVICE_OK) return status;
    if (loader->accept && !loader->accept(loader->context, file, size)) return TINE_DEVICE_NOT_ACCEPTED;
    if (!relocate(file, header)) return TINE_DEVICE_MODULE_BOUNDS;
    if (loader->synchronise_code) loader->synchronise_code(loader->context, file, header->relocations);
    return TINE_DEVICE_OK;
}

void *tine_reserve_file(const tine_loader *loader, size_t size) {
    return tine_pool_allocate(&loader->pools->main, size, tine_module_alignment(OWN_MACHINE));
}

tine_device_status tine_adopt_module(const tine_loader *loader, void *block, size_t size,
                                     tine_module *module) {
    const tine_module_header *header = block;
    const tine_device_status status = make_runnable(loader, block, size);
    if (status == TINE_DEVICE_OK)
        *module = (tine_module){block, (const void *)((const uint8_t *)block + header->entry)};
    else
        tine_pools_release(loader->pools, block);
    return status;
}

tine_device_status tine_load_module(const tine_loader *loader, const void *file, size_t size,
                                    tine_module *module) {
    void *block = tine_reserve_file(loader, size);
    if (!block) return TINE_DEVICE_POOL_EXHAUSTED;
    return tine_adopt_module(loader, memcpy(block, file, size), size, module);
}

void tine_unload_module(const tine_loader *loader, tine_module *module) {
    tine_pools_release(loader->pools, module->block);
    *module = (tine_module){NULL, NULL};
}
