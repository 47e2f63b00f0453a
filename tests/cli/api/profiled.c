/* Profiles a model with a stand-in for a cycle counter, and prints each layer's cycles and name. */
#include "layers.h"

#include <stdio.h>

static uint32_t now = UINT32_MAX - 15, step = 10;

/* It wraps round during the first layer. */
uint32_t read_cycles(void) { return now += step; }

/* The next layer takes longer, and the hook takes much longer still. */
void after_layer(int layer) {
    step = 10 * ((uint32_t)layer + 2);
    now += 1000;
}

int main(void) {
    static layers_state state;
    static layers_arena arena;
    float input[LAYERS_INPUT_0_ELEMENTS] = {0}, output[LAYERS_OUTPUT_0_ELEMENTS];
    if (layers_init(&state, &(layers_config){.arena = &arena}) || layers_run(&state, input, output)) return 1;
    for (int i = 0; i < LAYERS_LAYER_COUNT; i++)
        printf("%lu %s\n", (unsigned long)layers_layer_cycles[i], layers_layer_names[i]);
    return 0;
}
