/* What --dma adds to the reports. Without it, these write nothing. */
#ifndef TINE_CLI_DMA_REPORT_H
#define TINE_CLI_DMA_REPORT_H

#include "json_writer.h"
#include "program/program.h"

/* Rows for the table of costs. */
void add_dma_rows(const Program *program, Strings *cells);
void write_dma(JsonWriter *json, const Program *program);
/* Members of a layer's object. */
void write_tiles(JsonWriter *json, const Program *program, const Step *step);

#endif
