/* The names of a classifier's classes, and the right answers for its samples. */
#ifndef TINE_DATA_LABELS_H
#define TINE_DATA_LABELS_H

#include "data/samples.h"

/* A line per score. */
Strings read_classes(Context *cx, const char *path, const Port *scores);

/* Something with one right answer: a sample, or all the frames of a recording. */
typedef struct {
    int first, end; /* its samples */
    int64_t label;
} Question;

typedef Vector(Question) Questions;

/* From an .npy file, a list or a table. Text may use the `names`, if there are any. */
Questions read_labels(Context *cx, const char *path, Strings names, const Port *scores,
                      const Samples *samples);

/* From the samples' own subfolders or rows. If those do not serve, it fails when there are `names`, and else
 * gives none. */
Questions own_labels(Context *cx, Strings names, const Port *scores, const Samples *samples);

#endif
