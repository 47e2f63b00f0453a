/* What the user says about data files, which they do not say themselves. */
#ifndef TINE_DATA_READING_H
#define TINE_DATA_READING_H

#include "base/tensor.h"

typedef enum { RESIZE_STRETCH, RESIZE_CROP, RESIZE_NEVER } Resizing;

/* One number for all channels, or one for each. */
typedef struct {
    int count;
    double of[3];
} ChannelNumbers;

/* A pixel from 0 to 255 becomes (pixel * scale - mean) / deviation. */
typedef struct {
    Resizing resizing;
    bool states_resizing;
    int64_t shorter_side; /* before a crop; 0 for just enough */
    ChannelNumbers scale, mean, deviation;
    bool blue_first;
} PictureOptions;

typedef struct {
    int rate; /* of the model's sound; 0 unless given */
    PictureOptions pictures;
    Strings columns; /* of tables: names, numbers from 1, or ranges of those */
    bool states_raw_type;
    DType raw_type;
} Reading;

#endif
