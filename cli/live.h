/* tine run on sound that is still arriving on standard input. */
#ifndef TINE_CLI_LIVE_H
#define TINE_CLI_LIVE_H

#include "driver/prepared.h"
#include "options.h"

/* Files and JSON need all of the results, so they wait for the input's end. */
bool can_run_live(const Options *options);

/* The device may be NULL. */
void run_live(Prepared *prepared, const Options *options, Strings classes, const Device *device);

#endif
