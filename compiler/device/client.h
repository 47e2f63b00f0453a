/* The requests of the resident service. Each fails with the device's error and its remedy. */
#ifndef TINE_DEVICE_CLIENT_H
#define TINE_DEVICE_CLIENT_H

#include "base/cursor.h"
#include "device/link.h"

typedef struct {
    const char *port;
    int baud;                  /* 0 to keep the port's */
    const char *shared_memory; /* a file to map; may be NULL */
} DeviceAddress;

typedef struct {
    Context *cx;
    Link *link;
    const char *target;
    size_t shared_bytes; /* that it offers */
    uint8_t *shared;     /* NULL if bulk data goes in frames */
} Device;

Device *connect_device(Context *cx, const DeviceAddress *address);
Device *greet_device(Context *cx, Link *link);

tine_status_report device_status(const Device *device);
tine_log device_log(const Device *device);
/* Their names end in a zero. Ports count through the inputs and on through the outputs. */
tine_model_report describe_model(const Device *device, uint32_t model);
tine_port_report describe_port(const Device *device, uint32_t model, uint32_t port);

/* These return a handle. The device drops a temporary module when the next client comes. */
uint32_t upload_module(const Device *device, Bytes file, const char *name, bool is_temporary);
uint32_t upload_weights(const Device *device, Bytes file, const char *name, uint32_t model);
void unload_handle(const Device *device, uint32_t handle);
/* A model's state, or with 0 everything. */
void reset_handle(const Device *device, uint32_t model);

void write_port(const Device *device, uint32_t model, uint32_t port, Bytes data);
void read_port(const Device *device, uint32_t model, uint32_t port, void *data, size_t size);
void finish_signal(const Device *device, uint32_t model, uint32_t frames);
/* Returns the ticks of the device's clock that it took. */
uint32_t infer(const Device *device, uint32_t model);

/* As the log has them. */
const char *request_name(uint32_t type);
const char *device_error_text(int status);

#endif
