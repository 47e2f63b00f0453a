/* Pictures as a model's input holds them. */
#ifndef TINE_DATA_PICTURES_H
#define TINE_DATA_PICTURES_H

#include "data/reading.h"
#include "formats/picture.h"
#include "ir/graph.h"

/* Of the port's shape: real numbers, or integers of the port's type. */
Tensor picture_tensor(Context *cx, Picture picture, const Port *port, const PictureOptions *options,
                      const char *name);

#endif
