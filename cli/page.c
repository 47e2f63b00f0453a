/* The page as a whole, and its summary. */
#include "page.h"

#include "base/files.h"
#include "html.h"
#include "report.h"

static void save_page(Text *html, const char *path) {
    close_page(html);
    write_file(html->cx, path, html->data, html->length);
}

static void add_figure(Text *html, const char *name, const char *value) {
    append(html, "<div><dt>%s</dt><dd>%s</dd></div>\n", name, value);
}

static void add_summary(Text *html, const PageFacts *facts) {
    Context *cx = html->cx;
    const Compilation *compilation = facts->compilation;
    const CompileOptions *options = &facts->options->compile;
    const Target *target = options->emit.target;
    Totals totals = program_totals(compilation->program);
    Precision precision = options->precision.wanted;
    append(html, "<p class=\"faint\">%s, compiled for %s with %s kernels%s.</p>\n<dl>\n",
           escaped(cx, compilation->model.description), target->name, compilation->program->isa->name,
           precision == PRECISION_AS_FILE ? "" : format(cx, ", in %s precision", precision_name(precision)));
    add_figure(html, "RAM", bytes_text(cx, totals.ram_bytes));
    add_figure(html, "Weights", bytes_text(cx, compilation->program->weight_bytes));
    add_figure(html, "MACs per call", count_text(cx, totals.macs));
    add_figure(html, "Layers that compute", count_text(cx, totals.nodes));
    if (facts->measurement)
        add_figure(html,
                   is_emulated(target) ? format(cx, "Emulated %s", target->toolchain->unit) : "Median call",
                   cost_text(cx, target, facts->measurement->total));
    append(html, "</dl>\n");
}

static void add_ports(Text *html, const PageFacts *facts) {
    Context *cx = html->cx;
    const Program *program = facts->compilation->program;
    const Verdict *verdict = facts->verdict;
    Strings cells = {0};
    ADD_ROW(cx, &cells, "", "name", "type", verdict ? format(cx, "against %s", verdict->reference) : "",
            "against the quantized graph");
    for (const Terminal *input = program->inputs.items; input < program->inputs.items + program->inputs.count;
         input++)
        ADD_ROW(cx, &cells, "input", input->name, type_text(cx, input->type), "", "");
    for (int i = 0; i < program->outputs.count; i++)
        ADD_ROW(cx, &cells, "output", program->outputs.items[i].name,
                type_text(cx, program->outputs.items[i].type),
                verdict ? decibels_text(cx, verdict->outputs[i].from_reference) : "",
                verdict && verdict->has_evaluator ? decibels_text(cx, verdict->outputs[i].from_evaluator)
                                                  : "");
    add_table(html, "lccrr", cells);
}

static void add_verdict(Text *html, const PageFacts *facts) {
    Context *cx = html->cx;
    const char *place = escaped(cx, place_text(cx, facts->options->compile.emit.target));
    int samples = facts->samples->calls.count;
    if (facts->verdict->fault)
        append(html, "<p><b class=\"bad\">Failed</b> %s: %s.</p>\n", place,
               escaped(cx, facts->verdict->fault));
    else
        append(html, "<p><b class=\"good\">Verified</b> %s, with %d sample%s.</p>\n", place, samples,
               samples == 1 ? "" : "s");
    if (facts->top1) append(html, "<p>%s</p>\n", escaped(cx, facts->top1));
}

static void add_notes(Text *html) {
    if (note_count(html->cx)) append(html, "<h2>Notes</h2>\n");
    for (int i = 0; i < note_count(html->cx); i++)
        append(html, "<p>%s</p>\n", escaped(html->cx, note_at(html->cx, i)));
}

void write_page(const PageFacts *facts) {
    if (!facts->options->report) return;
    Text html = {.cx = facts->compilation->program->cx};
    open_page(&html, facts->options->compile.emit.name);
    add_summary(&html, facts);
    if (facts->verdict) add_verdict(&html, facts);
    add_ports(&html, facts);
    add_budgets(&html, facts);
    add_memory_map(&html, facts->compilation->program);
    add_layers(&html, facts);
    add_decisions(&html, facts);
    add_notes(&html);
    save_page(&html, facts->options->report);
}

typedef struct {
    Text html;
    const Options *options;
    const char *refusal;
} Refused;

static void save_refusal(void *argument) {
    Refused *refused = argument;
    Text *html = &refused->html;
    open_page(html, refused->options->compile.emit.name);
    append(html, "<h2 class=\"bad\">Refused</h2>\n<pre>%s</pre>\n", escaped(html->cx, refused->refusal));
    add_notes(html);
    save_page(html, refused->options->report);
}

/* The refusal matters more than a failure to write it. A slip in the model's name must not cost a report. */
void write_refusal_page(Context *cx, const Options *options, const char *refusal) {
    if (options->report && path_exists(options->compile.path))
        attempt(cx, save_refusal, &(Refused){{.cx = cx}, options, refusal});
}
