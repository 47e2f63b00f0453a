/* Runs a model with --dma on plain copies and then on the model of an engine, and says whether they agree
 * and whether the port's functions were called in the documented order. */
#include "dma_model.h"
#include "net.h"

#include <stdio.h>
#include <string.h>

static net_state state;
static net_arena arena;
static float input[NET_INPUT_0_ELEMENTS], expected[NET_OUTPUT_0_ELEMENTS], output[NET_OUTPUT_0_ELEMENTS];

static tine_transfer transfers[TINE_DMA_CHANNELS];
static int is_busy[TINE_DMA_CHANNELS], faults, starts, invalidations;
static const void *cleaned[2], *arrived;

static void clean(void *context, const void *address, size_t bytes) {
    faults += context != transfers || bytes == 0;
    cleaned[0] = cleaned[1];
    cleaned[1] = address;
}

static void start(void *context, int channel, const tine_transfer *transfer) {
    faults += is_busy[channel] || cleaned[0] != transfer->from || cleaned[1] != transfer->to;
    is_busy[channel] = 1;
    starts++;
    tine_model_start(context, channel, transfer);
}

static void wait(void *context, int channel) {
    faults += !is_busy[channel];
    is_busy[channel] = 0;
    arrived = transfers[channel].to;
    tine_model_wait(context, channel);
}

static void invalidate(void *context, void *address, size_t bytes) {
    faults += context != transfers || address != arrived || bytes == 0;
    invalidations++;
}

static tine_status run(tine_dma port, float *result) {
    memset(&arena, 0xff, sizeof arena);
    const tine_status status = net_init(&state, &(net_config){.arena = &arena, .dma = port});
    return status == TINE_OK ? net_run(&state, input, result) : status;
}

int main(void) {
    for (int i = 0; i < NET_INPUT_0_ELEMENTS; i++) input[i] = (float)(i * 37 % 101) / 50 - 1;
    if (run((tine_dma){.start = start}, output) != TINE_ERROR_NULL) return 1;
    if (run((tine_dma){0}, expected) != TINE_OK) return 1;
    if (run((tine_dma){transfers, start, wait, clean, invalidate}, output) != TINE_OK) return 1;
    int differences = 0;
    for (int i = 0; i < NET_OUTPUT_0_ELEMENTS; i++) differences += output[i] != expected[i];
    printf("%s results, %s order\n", differences ? "other" : "same",
           starts > 0 && invalidations == starts && !faults ? "in" : "out of");
    return 0;
}
