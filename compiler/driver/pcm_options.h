/* Which ports --io makes PCM. */
#ifndef TINE_DRIVER_PCM_OPTIONS_H
#define TINE_DRIVER_PCM_OPTIONS_H

#include "quantize/pcm.h"

typedef struct {
    bool inputs, outputs; /* all that are float */
    Strings names;        /* of single ones */
} PcmOptions;

static inline bool wants_pcm(const PcmOptions *options) {
    return options->inputs || options->outputs || options->names.count;
}

/* On the graph before its formats are settled. Fails if an option finds no float port. */
PcmPorts choose_pcm_ports(const Graph *graph, const PcmOptions *options);

#endif
