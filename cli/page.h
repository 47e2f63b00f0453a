/* --report: one HTML page that needs no other file, and runs no script. */
#ifndef TINE_CLI_PAGE_H
#define TINE_CLI_PAGE_H

#include "driver/verify.h"
#include "execute/measure.h"
#include "options.h"

typedef struct {
    const Options *options;
    const Compilation *compilation;

    /* NULL unless the command has them. */
    const Measurement *measurement;
    const Verdict *verdict;
    const Samples *samples; /* of the verdict */
    const char *top1;
} PageFacts;

/* These do nothing without the option. */
void write_page(const PageFacts *facts);
void write_refusal_page(Context *cx, const Options *options, const char *refusal);

/* The sections. */
void add_budgets(Text *html, const PageFacts *facts);
void add_memory_map(Text *html, const Program *program);
void add_layers(Text *html, const PageFacts *facts);
void add_decisions(Text *html, const PageFacts *facts);

#endif
