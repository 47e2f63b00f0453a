/* What the fuzzer can aim at. Each takes any bytes, and may refuse them, but must not crash or hang. */
#ifndef TINE_TESTS_FUZZ_TARGETS_H
#define TINE_TESTS_FUZZ_TARGETS_H

#include "base/cursor.h"

/* files.c */
void fuzz_model(Context *cx, Bytes bytes);
void fuzz_pt2(Context *cx, Bytes bytes);
void fuzz_pickle(Context *cx, Bytes bytes);
void fuzz_npy(Context *cx, Bytes bytes);
void fuzz_data(Context *cx, Bytes bytes);
void fuzz_board(Context *cx, Bytes bytes);

/* device.c */
void fuzz_weights(Context *cx, Bytes bytes);
void fuzz_module(Context *cx, Bytes bytes);
void fuzz_protocol(Context *cx, Bytes bytes);

#endif
