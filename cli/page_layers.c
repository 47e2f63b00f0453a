/* The page's table of layers, and what the compiler decided about them. */
#include "driver/blame.h"
#include "html.h"
#include "page.h"
#include "report.h"

#include <string.h>

static bool same_text(const char *a, const char *b) { return same_string(a ? a : "", b ? b : ""); }

/* Errors are measured on a copy of the graph, which has only origins and operators in common with the steps.
 */
static bool may_be_of(const LayerError *error, const Step *step) {
    return error->op && step->role == ROLE_COMPUTE && strstr(step->operation, error->op->name) &&
           same_text(error->origin.module, step->origin.module) &&
           same_text(error->origin.source, step->origin.source);
}

/* Where several nodes fit, the earliest that is left goes with the step. */
static const LayerError *claim_error(LayerErrors errors, bool *is_claimed, const Step *step) {
    int found = -1;
    for (int i = 0; i < errors.count; i++) {
        const Node *node = errors.items[i].node;
        if (is_claimed[i] || !may_be_of(&errors.items[i], step)) continue;
        if (found < 0 || node->outputs[0]->id < errors.items[found].node->outputs[0]->id) found = i;
    }
    if (found < 0) return NULL;
    is_claimed[found] = true;
    return &errors.items[found];
}

static LayerErrors quantization_errors(const PageFacts *facts) {
    const Compilation *compilation = facts->compilation;
    if (facts->verdict) return facts->verdict->layers;
    bool has_data = compilation->recipe && compilation->findings.calibration.count;
    return has_data ? worst_layers(compilation, compilation->findings.calibration) : (LayerErrors){0};
}

static double cost_of(const PageFacts *facts, int step) {
    return (double)(facts->measurement ? facts->measurement->layers[step]
                                       : facts->compilation->program->steps.items[step]->macs);
}

void add_layers(Text *html, const PageFacts *facts) {
    Context *cx = html->cx;
    const Program *program = facts->compilation->program;
    const Target *target = facts->options->compile.emit.target;
    LayerErrors errors = quantization_errors(facts);
    bool *is_claimed = NEW_ARRAY(cx, bool, errors.count);
    const Difference *strays =
        facts->verdict && errors.count == 0
            ? kernel_errors(facts->compilation, &facts->options->compile, facts->samples)
            : NULL;
    double total = 0;
    for (int i = 0; i < program->steps.count; i++) total += cost_of(facts, i);
    Strings cells = {0};
    ADD_ROW(cx, &cells, "#", "module", "source", "operation", "kernel", "result", "MACs",
            is_emulated(target) ? target->toolchain->unit : "time", "share", "own error", "error so far");
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        const LayerError *error = claim_error(errors, is_claimed, step);
        const Difference *so_far = error                                              ? &error->accumulated
                                   : strays && strays[i].signal + strays[i].noise > 0 ? &strays[i]
                                                                                      : NULL;
        ADD_ROW(cx, &cells, format(cx, "%d", i), step->origin.module, step->origin.source,
                format(cx, "%.32s", step->operation), kernel_text(cx, program, step),
                step->value ? type_text(cx, plain_type(dtype_of(step->value), shape_of(step->value))) : "",
                step->macs ? count_text(cx, step->macs) : "",
                facts->measurement ? cost_text(cx, target, facts->measurement->layers[i]) : "",
                cost_of(facts, i) > 0 ? format(cx, "%.1f%%", 100 * cost_of(facts, i) / total) : "",
                error ? decibels_text(cx, error->local) : "", so_far ? decibels_text(cx, *so_far) : "");
    }
    append(html, "<h2>Layers</h2>\n<p class=\"faint\">Shares are of the %s. %s</p>\n",
           !facts->measurement   ? "MACs"
           : is_emulated(target) ? "emulator's count, which is not cycles"
                                 : "time",
           errors.count
               ? format(cx, "Errors are signal to noise against float, on the %s data; higher is better.",
                        facts->verdict ? "given" : "calibration")
           : strays
               ? "Errors are signal to noise against the reference evaluator, in one call; higher is better."
               : "A report from verify has each layer's error.");
    add_table(html, "rccllcrrbrr", cells);
}

enum { DECISION_COLUMNS = 4 };

static void add_decision(Context *cx, Strings *cells, Origin origin, const char *operation,
                         const char *outcome) {
    if (cells->count == 0) ADD_ROW(cx, cells, "module", "source", "operation", "outcome");
    ADD_ROW(cx, cells, origin.module, origin.source, operation, outcome);
}

static void add_section(Text *html, const char *title, const char *subject, Strings cells) {
    enum { OPEN_ROWS = 12 };
    int rows = cells.count / DECISION_COLUMNS - 1;
    append(html, "<h2>%s</h2>\n", title);
    if (rows < 0) {
        append(html, "<p class=\"faint\">Nothing.</p>\n");
        return;
    }
    append(html, "<details%s><summary>%s: %d</summary>\n", rows <= OPEN_ROWS ? " open" : "", subject, rows);
    add_table(html, "ccll", cells);
    append(html, "</details>\n");
}

static Strings fusions(Context *cx, const PageFacts *facts) {
    const Absorptions *absorbed = facts->options->compile.passes.absorptions;
    const Program *program = facts->compilation->program;
    Strings cells = {0};
    for (const Absorption *part = absorbed->items; part < absorbed->items + absorbed->count; part++)
        add_decision(cx, &cells, part->origin, part->operation,
                     format(cx, "absorbed by the pass %s", part->pass));
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        if (!step->kernel && strchr(step->operation, '+'))
            add_decision(cx, &cells, step->origin, step->operation, format(cx, "one loop, layer %d", i));
        if (step->chain && step->chain->first_step == i)
            add_decision(cx, &cells, step->origin, step->operation,
                         format(cx, "layers %d to %d run in bands of rows", i, step->chain->last_step));
    }
    return cells;
}

static Strings widenings(Context *cx, const Compilation *compilation) {
    const Recipe *recipe = compilation->recipe;
    Nodes widened = widened_layers(compilation);
    Strings cells = {0};
    for (int i = 0; i < widened.count; i++)
        add_decision(
            cx, &cells, widened.items[i]->origin, widened.items[i]->op->name,
            format(cx, "%s, chosen by auto", format_name(choice_of(recipe, widened.items[i])->format)));
    for (int i = 0; recipe && i < recipe->graph->nodes.count; i++) {
        const Node *node = recipe->graph->nodes.items[i];
        if (choice_of(recipe, node)->is_pinned)
            add_decision(cx, &cells, node->origin, node->op->name,
                         format(cx, "%s, pinned", format_name(choice_of(recipe, node)->format)));
    }
    for (int i = 0; compilation->has_integer_layers && i < compilation->program->steps.count; i++) {
        const Step *step = compilation->program->steps.items[i];
        if (step->role == ROLE_COMPUTE && step->is_float)
            add_decision(cx, &cells, step->origin, step->operation,
                         format(cx, "layer %d computes in float", i));
    }
    return cells;
}

static Strings refusals(Context *cx, const Compilation *compilation) {
    const Delegation *delegation = &compilation->delegation;
    const Program *program = compilation->program;
    Strings cells = {0};
    for (int i = 0; i < delegation->refusals.count; i++) {
        const Refusal *refusal = &delegation->refusals.items[i];
        add_decision(cx, &cells, refusal->node->origin, refusal->node->op->name,
                     format(cx, "not delegated: %s", refusal->reason));
    }
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        if (step->library.why_not)
            add_decision(cx, &cells, step->origin, step->operation,
                         format(cx, "not in the library: %s", step->library.why_not));
        else if (program->isa != &isa_portable && step_is_portable(program, step))
            add_decision(cx, &cells, step->origin, step->operation,
                         format(cx, "no %s kernel, so portable C", program->isa->name));
    }
    return cells;
}

void add_decisions(Text *html, const PageFacts *facts) {
    add_section(html, "Fused", "Parts of the model without a layer of their own", fusions(html->cx, facts));
    add_section(html, "Widened", "Layers in another format than the rest",
                widenings(html->cx, facts->compilation));
    add_section(html, "Refused", "Layers that a delegate, a library or the tuned kernels did not take",
                refusals(html->cx, facts->compilation));
}
