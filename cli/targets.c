/* tine targets */
#include "commands.h"
#include "report.h"

static void print_targets(Context *cx) {
    Strings cells = {0};
    ADD_ROW(cx, &cells, "target", "kernels", "what it is", "tested", "runs here");
    for (const Target *target = targets; target->name; target++) {
        const char *obstacle = target_obstacle(cx, target);
        ADD_ROW(cx, &cells, target->name, target_isa(target)->name, target->description, target->testing,
                obstacle              ? format(cx, "no: %s", obstacle)
                : stand_in_of(target) ? "yes, by a stand-in"
                : is_emulated(target) ? "yes, emulated"
                                      : "yes");
    }
    print_headed_table(cx, "lllll", cells);
}

static void write_targets(Context *cx) {
    JsonWriter json = {0};
    write_open(&json, NULL, '{');
    write_open(&json, "targets", '[');
    for (const Target *target = targets; target->name; target++) {
        const char *obstacle = target_obstacle(cx, target);
        write_open(&json, NULL, '{');
        write_string(&json, "name", target->name);
        write_string(&json, "kernels", target_isa(target)->name);
        write_string(&json, "description", target->description);
        write_string(&json, "tested", target->testing);
        write_bool(&json, "emulated", is_emulated(target));
        write_string(&json, "stand_in", stand_in_of(target) ? stand_in_of(target)->description : NULL);
        write_bool(&json, "installed", !obstacle);
        write_string(&json, "missing", obstacle);
        write_close(&json, '}');
    }
    write_close(&json, ']');
    write_close(&json, '}');
}

void targets_command(Context *cx, const Options *options) {
    if (options->json)
        write_targets(cx);
    else
        print_targets(cx);
}
