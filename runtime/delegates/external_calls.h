/* What a model's generated source calls the user's functions with. */
#ifndef TINE_DELEGATES_EXTERNAL_CALLS_H
#define TINE_DELEGATES_EXTERNAL_CALLS_H

#include "external.h"
#include "scalar_math.h"
#include "tine.h"

static inline tine_status tine_external_prepare(const tine_external *port, const tine_call *call) {
    return port->prepare && port->prepare(port->context, call) != 0 ? TINE_ERROR_DELEGATE : TINE_OK;
}

static inline tine_status tine_external_run(const tine_external *port, const tine_call *call,
                                            const void *const *inputs, void *const *outputs) {
    return port->run(port->context, call, inputs, outputs) != 0 ? TINE_ERROR_DELEGATE : TINE_OK;
}

#endif
