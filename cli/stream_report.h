/* A model's hop and delays, and whether it keeps up with its signal. */
#ifndef TINE_CLI_STREAM_REPORT_H
#define TINE_CLI_STREAM_REPORT_H

#include "execute/measure.h"
#include "json_writer.h"

/* They add nothing unless the model is streamed. */
void add_stream_rows(const Program *program, Strings *cells);
void write_stream(JsonWriter *json, const Program *program);

void print_real_time(const Target *target, const Measurement *measurement, const Samples *samples);
void write_real_time(JsonWriter *json, const Target *target, const Measurement *measurement);

#endif
