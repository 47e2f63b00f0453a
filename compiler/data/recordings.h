/* Sound as a model's inputs and outputs hold it. */
#ifndef TINE_DATA_RECORDINGS_H
#define TINE_DATA_RECORDINGS_H

#include "ir/graph.h"

/* How the frames of a recording lie in a tensor. */
typedef struct {
    int64_t length, channels, time_stride, channel_stride;
} FrameLayout;

/* With NO_AXIS, time is the longest axis. No channels means that it cannot be sound. */
FrameLayout frame_layout(Type type, int time_axis);

/* Of the model's one input, for the recording `name`. A model of one channel hears the mean of several. */
FrameLayout input_layout(const Graph *graph, int time_axis, const char *name, int64_t channels);

/* So many frames of interleaved sound, followed by silence, as a tensor of that type. */
Tensor frame_tensor(Context *cx, Type type, FrameLayout layout, const float *sound, int64_t frames,
                    int64_t channels);

/* The index counts interleaved samples. */
float sound_at(const Tensor *tensor, FrameLayout layout, int64_t index);

#endif
