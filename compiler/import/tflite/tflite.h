/* TensorFlow Lite models. */
#ifndef TINE_IMPORT_TFLITE_TFLITE_H
#define TINE_IMPORT_TFLITE_TFLITE_H

#include "base/cursor.h"
#include "import/model.h"

bool looks_like_tflite(Bytes start);
Model import_tflite(Context *cx, const char *path, const ImportOptions *options);

/* Appends "tflite.CONV_2D", ... */
void list_tflite_operators(Context *cx, Strings *names);

#endif
