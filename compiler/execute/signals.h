/* Whole signals, and the calls in which a streamed model takes them. */
#ifndef TINE_EXECUTE_SIGNALS_H
#define TINE_EXECUTE_SIGNALS_H

#include "data/samples.h"
#include "ir/evaluate.h"
#include "program/program.h"

/* Its frames in time, without and with the silence that it gets. */
int64_t given_length(const Program *program, const Sample *signal);
int64_t signal_length(const Program *program, const Sample *signal);
int64_t calls_for(const Timing *timing, int64_t length);
/* For that call of a signal of so many frames. */
Cue cue_for(const Timing *timing, int64_t call, int64_t length);

Samples cut_into_calls(const Program *program, const Samples *signals);

/* What a call's output holds of the result for a signal of so many frames, or of an UNENDED one. It is a new
 * tensor, without data if that is nothing. */
static const int64_t UNENDED = (int64_t)1 << 40;
Tensor part_of_result(const Program *program, int output, const Tensor *result, int64_t call, int64_t length);

/* From results by call, those by signal. Unless a signal has the exported length, its windows' results get a
 * leading axis. */
Tensor **join_calls(const Program *program, const Samples *signals, Tensor *const *results);

/* As the generated reset and finish do. */
void follow_cue(Evaluator *evaluator, const Timing *timing, Cue cue);

#endif
