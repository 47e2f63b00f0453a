/* A product's own use of `tine device sources`: it reads twice.module from standard input, and loads it
 * directly and through the service, with every hook. */
#include "instance.h"
#include "service.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static const char signature[] = "signed";

typedef struct {
    const void *start;
    size_t bytes;
} range;

static TINE_ALIGNED(65536) uint8_t memory[65536];
static uint8_t file[32768];
static size_t file_bytes;
static tine_pools pools;
static range synchronised, invalidated, cleaned;

static bool is_signed(void *context, const void *data, size_t size) {
    const tine_module_header *header = data;
    return size >= sizeof *header && size == header->bytes + sizeof signature &&
           memcmp((const char *)data + header->bytes, context, sizeof signature) == 0;
}

static void synchronise(void *context, const void *start, size_t bytes) {
    (void)context;
    __builtin___clear_cache((char *)start, (char *)start + bytes);
    synchronised = (range){start, bytes};
}

static void invalidate(void *context, const void *start, size_t bytes) {
    (void)context, invalidated = (range){start, bytes};
}

static void clean(void *context, const void *start, size_t bytes) {
    (void)context, cleaned = (range){start, bytes};
}

static uint32_t count_sevens(void *context) {
    static uint32_t ticks = UINT32_MAX - 10;
    (void)context;
    return ticks += 7;
}

static void load_directly(const tine_loader *loader) {
    tine_module module;
    assert(tine_load_module(loader, file, file_bytes, &module) == TINE_DEVICE_NOT_ACCEPTED);
    assert(pools.main.usage.used == 0 && !synchronised.start);
    assert(tine_load_module(loader, file, file_bytes + sizeof signature, &module) == TINE_DEVICE_OK);
    assert(synchronised.start == module.block);
    assert(synchronised.bytes == ((const tine_module_header *)module.block)->relocations);

    tine_instance instance;
    const tine_descriptor *model = module.descriptor;
    const float x[] = {3, -4};
    float y[2];
    assert(strcmp(model->name, "twice") == 0 && tine_create_instance(&pools, model, &instance));
    assert(model->init(instance.state, &(tine_setup){.pools = instance.pools}) == TINE_OK);
    assert(model->run(instance.state, (const void *[]){x}, (void *[]){y}) == TINE_OK);
    assert(y[0] == 6 && y[1] == -8);
    tine_destroy_instance(&pools, &instance);
    tine_unload_module(loader, &module);
    assert(pools.main.usage.used == 0);
}

/* Returns the first word of the reply. */
static uint32_t ask(tine_service *service, tine_request_type type, tine_frame_body body, size_t bytes) {
    static tine_frame request, reply;
    request.header.type = type;
    request.body = body;
    tine_answer(service, &request, tine_seal_frame(&request, bytes), &reply);
    assert(reply.header.status == TINE_DEVICE_OK);
    return reply.body.number;
}

static void load_through_shared_memory(const tine_loader *loader) {
    tine_service service = {.config = {*loader, .clock = count_sevens, .shared = file,
                                       .shared_bytes = sizeof file, .invalidate = invalidate,
                                       .clean = clean}};
    const uint32_t size = file_bytes + sizeof signature;
    const uint32_t transfer = ask(&service, TINE_REQUEST_BEGIN, (tine_frame_body){.number = size}, 4);
    ask(&service, TINE_REQUEST_WRITE, (tine_frame_body){.span = {transfer, 0, 0, size, 0}},
        sizeof(tine_data_range));
    assert(invalidated.start == file && invalidated.bytes == size);
    const uint32_t model = ask(&service, TINE_REQUEST_LOAD, (tine_frame_body){.load.transfer = transfer},
                               sizeof(tine_load_request));
    assert(ask(&service, TINE_REQUEST_INFER, (tine_frame_body){.handle = model}, 4) == 7);
    ask(&service, TINE_REQUEST_READ, (tine_frame_body){.span = {model, 1, 0, 8, 64}},
        sizeof(tine_data_range));
    assert(cleaned.start == file + 64 && cleaned.bytes == 8);
}

int main(void) {
    file_bytes = fread(file, 1, sizeof file - sizeof signature, stdin);
    memcpy(file + file_bytes, signature, sizeof signature);
    if (mprotect(memory, sizeof memory, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) return 1;
    tine_pool_init(&pools.main, memory, sizeof memory);
    const tine_loader loader = {&pools, "portable", (void *)signature, is_signed, synchronise};
    load_directly(&loader);
    load_through_shared_memory(&loader);
    return 0;
}
