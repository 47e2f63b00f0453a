/* What a delegate adds to the generated folder. */
#ifndef TINE_EMIT_DELEGATES_H
#define TINE_EMIT_DELEGATES_H

#include "emit/emitter.h"

typedef struct {
    const char *header;        /* of the runtime, for the model's source */
    const char *public_header; /* for its header; may be NULL */
    const char *config_members;
    const char *cmake; /* finds a library, and links it to ${PROJECT_NAME}; may be NULL */

    void (*append_state_members)(const Emitter *emitter, Text *text);
    /* Defines the step's partition, and returns the function to call after pushing all its arguments. */
    const char *(*prepare_call)(const Emitter *emitter, const Step *step, Text *definitions,
                                Strings *arguments);
    /* Defines start_delegate(state, config), which init calls once it has bound the arena. */
    void (*append_start)(const Emitter *emitter, Text *text);
    bool has_release;
} DelegateEmitter;

extern const DelegateEmitter xnnpack_emitter, external_emitter;

/* NULL without a delegate. */
const DelegateEmitter *delegate_emitter(const Emitter *emitter);

/* A C expression for a buffer among the weights. */
const char *weights_address(Context *cx, const Buffer *buffer, const char *type);
/* The elements of an I64 or F32 tensor, as C, with commas between them. */
const char *numbers_text(Context *cx, Tensor numbers);
const char *sizes_text(Context *cx, Shape shape);

#endif
