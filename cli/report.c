#include "report.h"

#include "delegate_report.h"
#include "dma_report.h"
#include "library_report.h"
#include "pool_report.h"
#include "stream_report.h"

#include <math.h>

const char *cost_text(Context *cx, const Target *target, int64_t cost) {
    if (is_emulated(target)) return count_text(cx, cost);
    return cost < 1000000 ? format(cx, "%.1f us", (double)cost / 1e3)
                          : format(cx, "%.2f ms", (double)cost / 1e6);
}

const char *kernel_text(Context *cx, const Program *program, const Step *step) {
    bool stands_out = program->isa != &isa_portable && step_is_portable(program, step);
    return format(cx, "%s%s", step_kernel_name(step), stands_out ? " (portable)" : "");
}

const char *decibels_text(Context *cx, Difference difference) {
    return difference.mismatches ? format(cx, "%.1f dB", decibels(difference)) : "exact";
}

const char *place_text(Context *cx, const Target *target) {
    if (stand_in_of(target)) return format(cx, "for %s %s", target->name, stand_in_of(target)->description);
    return format(cx, "on %s%s", target->name, is_emulated(target) ? " under emulation" : "");
}

Nodes widened_layers(const Compilation *compilation) {
    Nodes widened = {0};
    const Recipe *recipe = compilation->recipe;
    for (int i = 0; !isnan(compilation->findings.held_out_decibels) && i < recipe->graph->nodes.count; i++) {
        Node *node = recipe->graph->nodes.items[i];
        if (choice_of(recipe, node)->format != FORMAT_INT8 && !choice_of(recipe, node)->is_pinned)
            push(recipe->graph->cx, &widened, node);
    }
    return widened;
}

void print_search(Context *cx, const Compilation *compilation) {
    if (isnan(compilation->findings.held_out_decibels)) return;
    Nodes widened = widened_layers(compilation);
    Strings cells = {0};
    for (int i = 0; i < widened.count; i++) {
        const Node *node = widened.items[i];
        ADD_ROW(cx, &cells, format_name(choice_of(compilation->recipe, node)->format), node->origin.module,
                node->op->name, node->origin.source);
    }
    printf("auto reached %.1f dB on the held-out samples, and widened %d layer%s from int8%s\n",
           compilation->findings.held_out_decibels, widened.count, widened.count == 1 ? "" : "s",
           widened.count ? ":" : ".");
    print_table(cx, "llll", cells);
}

void write_search(JsonWriter *json, const Compilation *compilation) {
    if (isnan(compilation->findings.held_out_decibels)) return;
    Nodes widened = widened_layers(compilation);
    write_real(json, "held_out_sqnr_db", compilation->findings.held_out_decibels);
    write_open(json, "widened", '[');
    for (int i = 0; i < widened.count; i++) {
        write_open(json, NULL, '{');
        write_string(json, "module", widened.items[i]->origin.module);
        write_string(json, "source", widened.items[i]->origin.source);
        write_string(json, "operation", widened.items[i]->op->name);
        write_string(json, "format", format_name(choice_of(compilation->recipe, widened.items[i])->format));
        write_close(json, '}');
    }
    write_close(json, ']');
}

void print_costs(Context *cx, const Compilation *compilation, const Measurement *measurement) {
    const Program *program = compilation->program;
    Totals totals = program_totals(program);
    Strings cells = {0};
    ADD_ROW(cx, &cells, "RAM", bytes_text(cx, totals.ram_bytes),
            format(cx, "arena %s, state %s, inputs and outputs %s%s", bytes_text(cx, program->arena_bytes),
                   bytes_text(cx, program->state_bytes), bytes_text(cx, totals.io_bytes),
                   program->io_in_arena ? " inside the arena" : ""));
    add_pool_rows(cx, &cells, program);
    for (int i = 0; i < program->steps.count; i++) {
        const Chain *chain = program->steps.items[i]->chain;
        if (chain && chain->first_step == i)
            ADD_ROW(cx, &cells, "", "",
                    format(cx, "layers %d to %d run in bands of rows", i, chain->last_step));
    }
    size_t code = (size_t)(measurement ? measurement->code_bytes : compilation->code_bytes);
    if (measurement) ADD_ROW(cx, &cells, "stack", bytes_text(cx, (size_t)measurement->stack_bytes), "");
    if (code) {
        ADD_ROW(
            cx, &cells, "flash", bytes_text(cx, program->weight_bytes + code),
            format(cx, "weights %s, code %s", bytes_text(cx, program->weight_bytes), bytes_text(cx, code)));
    } else {
        ADD_ROW(cx, &cells, "flash", bytes_text(cx, program->weight_bytes), "weights, without the code");
    }
    if (program->is_retrainable)
        ADD_ROW(cx, &cells, "", bytes_text(cx, weights_file_bytes(program)),
                WEIGHTS_FILE_NAME ", with its header and the layers' scales");
    ADD_ROW(cx, &cells, "MACs", count_text(cx, totals.macs),
            format(cx, "per call, in %d layers (%d in float, %d on portable kernels)", totals.nodes,
                   totals.float_nodes, totals.portable_nodes));
    if (compilation->recipe && totals.float_macs)
        ADD_ROW(cx, &cells, "", count_text(cx, totals.float_macs), "of them in float");
    add_dma_rows(program, &cells);
    add_stream_rows(program, &cells);
    print_table(cx, "lrl", cells);
    print_library_use(program);
    print_delegation(&compilation->delegation, totals.casts);
}

void write_tensor_type(JsonWriter *json, const char *name, Type type) {
    write_string(json, "name", name);
    write_string(json, "type", dtype_info(type.dtype)->name);
    write_shape(json, "shape", type.shape);
    if (!is_quantized(type)) return;
    write_real(json, "scale", type.quantization.scale);
    write_integer(json, "zero_point", type.quantization.zero_point);
}

static void write_terminals(JsonWriter *json, const char *key, const Terminals *terminals) {
    write_open(json, key, '[');
    for (int i = 0; i < terminals->count; i++) {
        write_open(json, NULL, '{');
        write_tensor_type(json, terminals->items[i].name, terminals->items[i].type);
        write_close(json, '}');
    }
    write_close(json, ']');
}

static void write_measured(JsonWriter *json, const Target *target, int64_t cost) {
    if (is_emulated(target))
        write_integer(json, "instructions", cost);
    else
        write_real(json, "median_ms", (double)cost / 1e6);
}

static void write_layers(JsonWriter *json, const Program *program, const Target *target,
                         const Measurement *measurement) {
    static const char *const roles[] = {
        [ROLE_COMPUTE] = "compute", [ROLE_CONVERT] = "convert", [ROLE_MOVE] = "move"};
    write_open(json, "layers", '[');
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        write_open(json, NULL, '{');
        write_string(json, "module", step->origin.module);
        write_string(json, "source", step->origin.source);
        write_string(json, "operation", step->operation);
        write_string(json, "kernel", step_kernel_name(step));
        write_string(json, "role", roles[step->role]);
        write_integer(json, "macs", step->macs);
        if (step->library.why_not) write_string(json, "why_not_library", step->library.why_not);
        if (step->chain) write_integer(json, "chain", step->chain->first_step);
        write_tiles(json, program, step);
        if (measurement) write_measured(json, target, measurement->layers[i]);
        write_close(json, '}');
    }
    write_close(json, ']');
}

void write_costs(JsonWriter *json, const Compilation *compilation, const EmitOptions *options,
                 const Measurement *measurement) {
    const Program *program = compilation->program;
    Totals totals = program_totals(program);
    write_open(json, NULL, '{');
    write_string(json, "name", options->name);
    write_string(json, "target", options->target->name);
    write_string(json, "kernels", program->isa->name);
    write_integer(json, "macs", totals.macs);
    write_integer(json, "float_macs", totals.float_macs);
    write_integer(json, "tuned_macs", totals.tuned_macs);
    write_integer(json, "weight_bytes", (int64_t)program->weight_bytes);
    if (program->is_retrainable)
        write_integer(json, "weights_file_bytes", (int64_t)weights_file_bytes(program));
    write_integer(json, "arena_bytes", (int64_t)program->arena_bytes);
    write_integer(json, "arena_lower_bound_bytes", (int64_t)program->arena_lower_bound_bytes);
    write_integer(json, "state_bytes", (int64_t)program->state_bytes);
    write_integer(json, "ram_bytes", (int64_t)totals.ram_bytes);
    write_pools(json, program);
    write_integer(json, "nodes", totals.nodes);
    write_integer(json, "float_nodes", totals.float_nodes);
    write_integer(json, "portable_nodes", totals.portable_nodes);
    write_integer(json, "casts", totals.casts);
    write_integer(json, "partitions", totals.partitions);
    if (measurement) {
        write_integer(json, "code_bytes", measurement->code_bytes);
        write_integer(json, "stack_bytes", measurement->stack_bytes);
        write_measured(json, options->target, measurement->total);
        write_real_time(json, options->target, measurement);
    } else if (compilation->code_bytes) {
        write_integer(json, "code_bytes", compilation->code_bytes);
    }
    write_dma(json, program);
    write_stream(json, program);
    write_delegation(json, &compilation->delegation);
    write_search(json, compilation);
    write_terminals(json, "inputs", &program->inputs);
    write_terminals(json, "outputs", &program->outputs);
    write_layers(json, program, options->target, measurement);
    write_close(json, '}');
}
