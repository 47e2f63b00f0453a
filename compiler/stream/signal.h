/* What the streaming transform knows of each value, and the tools that its rules work with. */
#ifndef TINE_STREAM_SIGNAL_H
#define TINE_STREAM_SIGNAL_H

#include "ops/history.h"
#include "program/timing.h"

/* Frames round a signal that are in no tensor yet. A window that follows gets them from its history for
 * nothing. */
typedef struct {
    Edge edge;
    Value *fill;
    int64_t before, after;
} Margins;

typedef struct {
    Value *piece; /* one call's part, in the new graph */
    Pace pace;    /* without the margins */
    int64_t runs; /* a signal's axis holds so many, end to end, where a reshape has put another axis in front
                     of time */
    Margins margins;
    int64_t shortest; /* input that all layers on the way here can take */
    const Node
        *bounded; /* the first layer on the way here that treats the signal's ends apart; may be NULL */
    const Node
        *exported_end; /* a layer on the way that ends as it does at the exported length; may be NULL */
    const char *fault; /* why it cannot stream, which matters only if an output depends on it; else NULL */
    /* A window that still has its time axis, of that length, is fit only for a head that sums it up. */
    const char *pending_fault;
    int64_t pending_length;
} Signal;

typedef struct {
    Context *cx;
    const Graph *whole;
    Graph *graph;
    Signal *signals;       /* by the id of a value of `whole` */
    const Node *node;      /* being streamed */
    Signal *windows;       /* by id too: over all of a signal, once a head has asked for it */
    Vector(Tensor) copies; /* of its constants */
    int64_t hop, length;
    int64_t shortest;       /* input that the current node can take */
    int64_t lacking_factor; /* by which the hop must grow; 1 while it suits every layer */

    Value *clock;
    Vector(int32_t) ring_steps;
    int64_t most_calls, fastest_rate;
} Streamer;

static inline Signal signal_of(const Streamer *streamer, const Value *value) {
    return value ? streamer->signals[value->id] : (Signal){.pace.axis = NO_AXIS};
}

/* Of one that the current node must have. */
static inline Signal input_signal(const Streamer *streamer, int input) {
    return streamer->signals[streamer->node->inputs[input]->id];
}

static inline int64_t padded_length(Signal x) { return x.margins.before + x.pace.length + x.margins.after; }

/* signal.c */

#define TIME_AS_CHANNELS "its channels are the time axis, or a reshape has mixed time with another axis"

const char *layer_name(Context *cx, const Node *node);
/* The current node cannot stream, "because" of this. */
Signal refusal(const Streamer *streamer, const char *reason);
/* Whether the signal's frames come in whole groups of `size`. If not, the transform starts again with a
 * longer hop. */
bool demand_groups(Streamer *streamer, Signal x, int64_t size);
/* The input must be long enough to give the tensor so many frames. */
void demand_length(Streamer *streamer, Pace pace, int64_t frames);
/* The growth of every `stride`th frame, of a tensor that had `spare` frames after the last of those. */
Growth thinned(Growth growth, int64_t stride, int64_t spare);

/* Notes that the clock must tell so many of the tensor's frames from later ones. */
Timeline timeline_of(Streamer *streamer, Pace pace, int64_t frames);
/* Where it ends in the last call, if the input fills that. */
int64_t last_end(const Streamer *streamer, Pace pace);
/* `where`, for quantized values too. */
Value *chosen(Graph *graph, Value *condition, Value *yes, Value *no);
/* One element of that type, from a real number. */
Value *element_like(Streamer *streamer, Type type, double real);

/* history.c */

Signal with_margins(Streamer *streamer, Signal x, Margins margins);

typedef struct {
    int64_t size, stride, dilation;
    bool ignores_first; /* of the frames under it */
} Taps;

/* The piece holds the frames under this call's windows, and the pace is that of the windows' results. If
 * windows skip frames, so does the piece, and `taps` then gets the dilation for that. */
Signal under_windows(Streamer *streamer, Signal x, Taps *taps);

/* The least delay that it can have with its margins written out. */
int64_t least_delay(const Streamer *streamer, Signal x);
/* With its margins written out, and at least that delay. */
Signal delayed(Streamer *streamer, Signal x, int64_t delay);
static inline Signal settled(Streamer *streamer, Signal x) { return delayed(streamer, x, 0); }
/* With zeros in the frames before its first. */
Signal silent_at_first(Streamer *streamer, Signal x);
/* A sliding window: those frames of the exported signal at one call, and a hop later at the next. */
Signal sliding(Streamer *streamer, Signal x, int64_t start, int64_t count);

/* constants.c: a steady operand that has the time axis of `x` there */

/* The delay that x needs for it; negative if it cannot stream. */
int64_t delay_for_constant(Streamer *streamer, Value *value, int axis, Signal x);
Value *constant_piece(Streamer *streamer, Value *value, int axis, Signal x);

/* The shape of such a constant for so many frames of x. */
Shape along_time(Signal x, int64_t frames);

/* The rules. Each gives the current node's first result, and is asked only if an input is a signal and none
 * is windowed. */

/* rules.c chooses among them. */
Signal stream_node(Streamer *streamer);
bool pads_in_time(const Streamer *streamer, const Node *node);
bool is_recurrent(const Node *node);

/* frames.c. `axes` has the time axis of each input, or NO_AXIS; NULL stands for that of the first input
 * alone. The piece is that of a node like the current one. */
Signal frame_by_frame(Streamer *streamer, const int *axes, int result_axis);
Signal stream_pointwise(Streamer *streamer);
/* For an operator that works on so many of the last axes. */
Signal stream_rows(Streamer *streamer, int own_axes);
Signal stream_dense(Streamer *streamer);
Signal stream_matmul(Streamer *streamer);
Signal stream_attention(Streamer *streamer);
Signal stream_reduction(Streamer *streamer);
/* The node on sliding windows over all of its signals. */
Signal over_all_time(Streamer *streamer);

/* moves.c */
Signal stream_reshape(Streamer *streamer);
Signal stream_transpose(Streamer *streamer);
Signal stream_broadcast(Streamer *streamer);
Signal stream_slice(Streamer *streamer);
Signal stream_pad(Streamer *streamer);
Signal stream_take(Streamer *streamer);
Signal stream_resample(Streamer *streamer);

/* joins.c */
Signal stream_concat(Streamer *streamer);

/* layers.c */
Signal stream_conv(Streamer *streamer);
Signal stream_pool(Streamer *streamer);
Signal stream_frames(Streamer *streamer);

/* recurrence.c */
Signal stream_recurrent(Streamer *streamer);

#endif
