/* Each option, and what it does with its value. */
#ifndef TINE_CLI_OPTION_TABLE_H
#define TINE_CLI_OPTION_TABLE_H

#include "options.h"

enum {
    RUNNING = RUN | VERIFY | BENCH,
    BUILDING = COMPILE | RUNNING | WORKER,
    READING = BUILDING | INSPECT,
    LOADING = READING | INFER,                      /* data */
    ASKING = QUERY | LOAD | UNLOAD | INFER | RESET, /* a device */
    DEVICE = ASKING | SERVE | SOURCES,
    ALL = READING | TARGETS | DEVICE
};

typedef struct Option Option;

typedef struct {
    Context *cx;
    Options options;
    Hardware board, stated; /* by --board, and by the options that overrule it */
    bool wants_xtensa;
    const Option *option;    /* being parsed */
    Strings refused_choices; /* that it had, if its value was none of them */
} Parser;

struct Option {
    const char *name, *alias;
    const char *argument; /* NULL for a flag; ends in "..." if it takes all the words up to the next option */
    int commands;
    void (*take)(Parser *parser, const char *value);
    const char *help;
    const char *topic; /* of this option and those that follow; mostly NULL */
};

/* The value's index. */
int choose(Parser *parser, const char *value, Strings choices);

/* data_options.c */
void take_rate(Parser *parser, const char *value);
void take_resize(Parser *parser, const char *value);
void take_scale(Parser *parser, const char *value);
void take_mean(Parser *parser, const char *value);
void take_deviation(Parser *parser, const char *value);
void take_bgr(Parser *parser, const char *value);
void take_columns(Parser *parser, const char *value);
void take_raw_type(Parser *parser, const char *value);

/* device_options.c */
void take_device(Parser *parser, const char *value);
void take_baud(Parser *parser, const char *value);
void take_shared_memory(Parser *parser, const char *value);
void take_model_handle(Parser *parser, const char *value);
void take_module(Parser *parser, const char *value);
/* Checks what concerns devices and modules, once all the words are read. */
void settle_device(Parser *parser, int command, const char *command_name);

/* Ends with a NULL name. */
extern const Option known_options[];

#endif
