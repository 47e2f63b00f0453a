/* Running a model that a device has loaded. */
#ifndef TINE_DEVICE_REMOTE_MODEL_H
#define TINE_DEVICE_REMOTE_MODEL_H

#include "data/samples.h"
#include "device/client.h"
#include "emit/emit.h"

typedef struct {
    const Device *device;
    uint32_t handle;
    Terminals inputs, outputs; /* as the device describes them, without buffers */
    int64_t ticks;             /* of the device's clock, in all calls so far */
} RemoteModel;

RemoteModel find_remote_model(const Device *device, uint32_t handle);
/* Builds a module and loads it, as a temporary one. */
RemoteModel load_program(const Device *device, const Program *program, const EmitOptions *options);

/* A tensor for each output. */
Tensor *new_remote_outputs(const RemoteModel *model);
void call_remote(RemoteModel *model, const Tensor *inputs, Cue cue, Tensor *outputs);
/* For each call, a tensor per output. */
Tensor **run_remote_calls(RemoteModel *model, const Samples *calls);

#endif
