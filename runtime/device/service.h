/* The resident service: it loads models and runs them for a client. docs/device.md describes it. */
#ifndef TINE_SERVICE_H
#define TINE_SERVICE_H

#include "loader.h"
#include "protocol.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Start from zeros. All but the loader is optional, and the functions get the loader's `context` first. */
typedef struct {
    tine_loader loader;               /* its `accept` also sees weights files, before any check */
    uint32_t (*clock)(void *context); /* times each inference; it may wrap round */
    const void *dma, *external;       /* for each model's tine_setup */

    /* Memory that the client maps too, for bulk data, and the data cache's upkeep for it. */
    void *shared;
    uint32_t shared_bytes;
    void (*invalidate)(void *context, const void *start, size_t bytes); /* before the service reads */
    void (*clean)(void *context, const void *start, size_t bytes);      /* after it writes */
} tine_service_config;

typedef struct tine_resident tine_resident;

typedef struct {
    uint32_t handle, bytes, received;
    uint8_t *block;
} tine_upload;

/* Set `config`, and leave the rest zeros. */
typedef struct {
    tine_service_config config;
    tine_resident *models;
    tine_upload transfer;
    uint32_t last_handle, abandoned_handle, inferences, failures;
    tine_log log;
} tine_service;

/* Answers a request that was `size` bytes long, even if that is more than a frame holds. Returns the reply's
 * size. */
size_t tine_answer(tine_service *service, const tine_frame *request, size_t size, tine_frame *reply);

typedef struct {
    void *context;
    /* Waits for at least one byte, and returns how many it stored; 0 ends the service. */
    size_t (*read)(void *context, void *data, size_t most);
    void (*write)(void *context, const void *data, size_t size);
} tine_transport;

/* The service's loop, on a stream of bytes such as a UART, */
void tine_serve_stream(tine_service *service, const tine_transport *transport);
/* and on a transport such as RPMsg, where each read and write is one frame. */
void tine_serve_messages(tine_service *service, const tine_transport *transport);

#ifdef __cplusplus
}
#endif

#endif
