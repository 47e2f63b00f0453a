/* ONNX models. */
#ifndef TINE_IMPORT_ONNX_ONNX_H
#define TINE_IMPORT_ONNX_ONNX_H

#include "base/cursor.h"
#include "import/model.h"

bool looks_like_onnx(Bytes start);
Model import_onnx(Context *cx, const char *path, const ImportOptions *options);

/* Adds "onnx.Abs", ... */
void list_onnx_operators(Context *cx, Strings *names);

#endif
