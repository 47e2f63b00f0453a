/* A progress bar on standard error, for a person who is kept waiting. */
#ifndef TINE_CLI_PROGRESS_H
#define TINE_CLI_PROGRESS_H

#include "quantize/dataset.h"

/* It shows nothing unless standard error is a terminal. */
Progress progress_bar(Context *cx);

#endif
