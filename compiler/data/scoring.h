/* A classifier's answers. */
#ifndef TINE_DATA_SCORING_H
#define TINE_DATA_SCORING_H

#include "data/labels.h"

/* The first, if several are equal. */
int64_t largest_at(const Tensor *tensor);

/* By the first output. Of a recording's frames, the last answers if the model `remembers`, and else their
 * mean. */
int count_correct(Context *cx, Tensor *const *outputs, Questions questions, const Samples *samples,
                  bool remembers);

#endif
