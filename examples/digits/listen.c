/* Firmware that shows each digit that it hears. listen.sh builds it for a Cortex-M4. */
#include "board.h"
#include "listener.h"

/* The model's classes are the ten digits, and then this. */
enum { NOTHING = 10 };

/* A digit must win so many calls in a row. The same word cannot count again during the rest that follows. */
enum { WINS_NEEDED = 3, REST_CALLS = 5 };

static listener_state state;
static listener_arena arena;

static int best_class(const float scores[LISTENER_OUTPUT_0_ELEMENTS]) {
    int best = NOTHING;
    for (int digit = 0; digit < NOTHING; digit++)
        if (scores[digit] > scores[best]) best = digit;
    return best;
}

int main(void) {
    static int16_t samples[LISTENER_INPUT_0_ELEMENTS];
    float scores[LISTENER_OUTPUT_0_ELEMENTS];
    int leader = NOTHING, wins = 0, rest = 0;

    if (listener_init(&state, &(listener_config){.arena = &arena}) != TINE_OK) return 1;
    while (board_record(samples, LISTENER_INPUT_0_ELEMENTS)) {
        if (listener_run(&state, samples, scores) != TINE_OK) return 1;
        const int best = best_class(scores);
        if (best != leader) leader = best, wins = 0;
        if (rest > 0) rest--;
        if (leader == NOTHING || wins == WINS_NEEDED) continue;
        if (++wins == WINS_NEEDED && rest == 0) {
            board_show(leader);
            rest = REST_CALLS;
        }
    }
    return 0;
}
