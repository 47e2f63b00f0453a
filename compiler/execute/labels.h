/* The names of a classifier's classes, and the right answers for its samples. */
#ifndef TINE_EXECUTE_LABELS_H
#define TINE_EXECUTE_LABELS_H

#include "ir/graph.h"

/* A line per score. */
Strings read_classes(Context *cx, const char *path, const Port *scores);

/* A class number per sample, from an .npy file or from text. Text may use the names, if there are any. */
const int64_t *read_labels(Context *cx, const char *path, Strings names, const Port *scores, int samples);

/* The first, if several are equal. */
int64_t largest_at(const Tensor *tensor);

/* How many samples have their label as the best class of their first output. */
int count_correct(Tensor *const *outputs, const int64_t *labels, int samples);

#endif
