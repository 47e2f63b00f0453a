/* How full each memory pool is. Without pools, these print nothing. */
#ifndef TINE_CLI_POOL_REPORT_H
#define TINE_CLI_POOL_REPORT_H

#include "json_writer.h"
#include "program/program.h"

/* Rows of the table of costs. */
void add_pool_rows(Context *cx, Strings *cells, const Program *program);
void write_pools(JsonWriter *json, const Program *program);

#endif
