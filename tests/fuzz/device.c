/* What a device reads: weights files, modules and requests. Checksums are put right first, or they would
 * hide all that lies behind them. A module is code, so only the unchanged seed.module is ever run. */
#include "base/files.h"
#include "serial.h"
#include "service.h"
#include "targets.h"
#include "weights_file.h"

#include <assert.h>
#include <string.h>
#include <sys/mman.h>

enum { FAST_BYTES = 1 << 12, MAIN_BYTES = 1 << 16 };

typedef struct {
    Context *cx;
    tine_pools pools;
    tine_service service;
    Bytes module, weights, stream;
} Device;

static bool accept_seed(void *context, const void *file, size_t size) {
    const Device *device = context;
    return (size >= 4 && memcmp(file, "TINW", 4) == 0) ||
           (size == device->module.size && memcmp(file, device->module.data, size) == 0);
}

static Device *new_device(Context *cx) {
    static void *main_memory;
    if (!main_memory)
        main_memory =
            mmap(NULL, MAIN_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    Device *device = NEW(cx, Device);
    *device = (Device){cx, .module = read_file(cx, "seed.module"), .weights = read_file(cx, "seed.weights")};
    tine_pool_init(&device->pools.fast, allocate(cx, FAST_BYTES, 1), FAST_BYTES);
    tine_pool_init(&device->pools.main, main_memory, MAIN_BYTES);
    device->service.config =
        (tine_service_config){.loader = {&device->pools, "portable", device, accept_seed, NULL},
                              .shared = allocate(cx, 256, 1),
                              .shared_bytes = 256};
    return device;
}

/* Both kinds of file have their checksum and their size in the same places. */
static uint8_t *resealed(Context *cx, Bytes bytes) {
    const size_t unsummed = offsetof(tine_weights_header, bytes);
    tine_weights_header *header = duplicate(cx, bytes.data, bytes.size, 1);
    if (bytes.size >= sizeof *header && header->bytes >= unsummed && header->bytes <= bytes.size)
        header->checksum = tine_checksum(0, (uint8_t *)header + unsummed, header->bytes - unsummed);
    return (uint8_t *)header;
}

/* Returns the first word of the reply. */
static uint32_t send(Device *device, const tine_frame *unsealed, size_t body_bytes) {
    tine_frame *request = duplicate(device->cx, unsealed, 1, sizeof *unsealed);
    tine_frame *reply = NEW(device->cx, tine_frame);
    size_t size = tine_answer(&device->service, request, tine_seal_frame(request, body_bytes), reply);
    assert(size <= sizeof *reply);
    return reply->header.status ? 0 : reply->body.handle;
}

static uint32_t upload(Device *device, const uint8_t *file, size_t size, uint32_t model) {
    uint32_t transfer =
        send(device, &(tine_frame){.header.type = TINE_REQUEST_BEGIN, .body.number = (uint32_t)size}, 4);
    for (uint32_t at = 0; at < size; at += TINE_CHUNK_BYTES) {
        uint32_t count = size - at < TINE_CHUNK_BYTES ? (uint32_t)size - at : TINE_CHUNK_BYTES;
        tine_frame write = {.header.type = TINE_REQUEST_WRITE,
                            .body.write.span = {transfer, 0, at, count, TINE_IN_FRAME}};
        memcpy(write.body.write.data, file + at, count);
        send(device, &write, sizeof(tine_data_range) + count);
    }
    return send(device, &(tine_frame){.header.type = TINE_REQUEST_LOAD, .body.load = {transfer, model, 0}},
                sizeof(tine_load_request));
}

/* Nothing may stay allocated, whatever came before. */
static void check_reset(Device *device) {
    send(device, &(tine_frame){.header.type = TINE_REQUEST_RESET}, 4);
    assert(device->pools.main.usage.used == 0 && device->pools.fast.usage.used == 0);
}

void fuzz_weights(Context *cx, Bytes bytes) {
    Device *device = new_device(cx);
    const uint8_t *file = resealed(cx, bytes);
    tine_check_weights_file(file, bytes.size);
    uint32_t model = upload(device, device->module.data, device->module.size, 0);
    assert(model);
    upload(device, file, bytes.size, model);
    send(device, &(tine_frame){.header.type = TINE_REQUEST_INFER, .body.handle = model}, 4);
    check_reset(device);
}

/* In a block of just its size, so that the sanitizer sees any step outside it. */
void fuzz_module(Context *cx, Bytes bytes) {
    static tine_pools no_pools;
    tine_module module;
    uint8_t *file = resealed(cx, bytes);
    if (tine_adopt_module(&(tine_loader){.pools = &no_pools, .target = "portable"}, file, bytes.size,
                          &module) == TINE_DEVICE_OK)
        assert((const uint8_t *)module.descriptor >= file &&
               (const uint8_t *)(module.descriptor + 1) <= file + bytes.size);
}

static size_t read_stream(void *context, void *data, size_t most) {
    Bytes *stream = &((Device *)context)->stream;
    size_t count = stream->size < most ? stream->size : most;
    if (count) memcpy(data, stream->data, count);
    *stream = (Bytes){stream->data + count, stream->size - count};
    return count;
}

static void ignore_reply(void *context, const void *data, size_t size) {
    (void)context, (void)data, (void)size;
}

/* First as a serial line has them, and then as requests of a type, a length and a body each. */
void fuzz_protocol(Context *cx, Bytes bytes) {
    Device *device = new_device(cx);
    uint32_t model = upload(device, device->module.data, device->module.size, 0);
    uint32_t weights = upload(device, device->weights.data, device->weights.size, model);
    assert(weights);
    device->stream = bytes;
    tine_serve_stream(&device->service, &(tine_transport){device, read_stream, ignore_reply});
    for (size_t at = 0; at + 2 <= bytes.size && at + 2 + bytes.data[at + 1] <= bytes.size;
         at += 2 + (size_t)bytes.data[at + 1]) {
        tine_frame request = {.header.type = bytes.data[at]};
        memcpy(request.body.data, bytes.data + at + 2, bytes.data[at + 1]);
        send(device, &request, bytes.data[at + 1]);
    }
    check_reset(device);
}
