/* The page's budgets, and its picture of addresses against time. */
#include "html.h"
#include "memory/plan.h"
#include "page.h"
#include "terminal.h"

#include <inttypes.h>

typedef struct {
    const char *name, *colour;
    size_t bytes;
} Share;

/* A capacity of 0 is none. */
static void add_meter(Text *html, const char *title, int64_t capacity, const Share *shares, int count) {
    Context *cx = html->cx;
    size_t used = 0;
    for (int i = 0; i < count; i++) used += shares[i].bytes;
    double whole = (double)max_of(max_of(capacity, (int64_t)used), 1);
    append(html, "<h3>%s: %s", escaped(cx, title), bytes_text(cx, used));
    if (capacity)
        append(html, " of %s (%.0f%%)", bytes_text(cx, (size_t)capacity),
               100 * (double)used / (double)capacity);
    append(html, "</h3>\n<div class=\"meter\">");
    for (int i = 0; i < count; i++)
        append(html, "<i class=\"%s\" style=\"width:%.2f%%\"></i>", shares[i].colour,
               100 * (double)shares[i].bytes / whole);
    append(html, "</div>\n<p>");
    for (int i = 0; i < count; i++)
        if (shares[i].bytes)
            append(html, "<span class=\"key %s\">%s %s</span> ", shares[i].colour, shares[i].name,
                   bytes_text(cx, shares[i].bytes));
    append(html, "</p>\n");
}

void add_budgets(Text *html, const PageFacts *facts) {
    Context *cx = html->cx;
    const CompileOptions *options = &facts->options->compile;
    const Program *program = facts->compilation->program;
    const Measurement *measurement = facts->measurement;
    Share ram[] = {
        {"arena", "tensor", program->arena_bytes},
        {"state", "lasting", program->state_bytes},
        {"inputs and outputs", "port", program->io_in_arena ? 0 : program_totals(program).io_bytes}};
    append(html, "<h2>Budgets</h2>\n");
    add_meter(html, "RAM", options->memory.ram, ram, COUNT_OF(ram));
    if (measurement)
        append(html, "<p class=\"faint\">The stack takes %s more.</p>\n",
               bytes_text(cx, (size_t)measurement->stack_bytes));
    for (int i = 0; has_pools(program) && i < program->pools.count; i++) {
        const MemoryPool *pool = &program->pools.items[i];
        add_meter(html, format(cx, "Pool %s", pool->name), pool->capacity,
                  &(Share){"arena", "tensor", pool->bytes}, 1);
    }
    Share flash[] = {
        {"weights", "lasting", program->is_retrainable ? weights_file_bytes(program) : program->weight_bytes},
        {"code", "scratch",
         (size_t)(measurement ? measurement->code_bytes : facts->compilation->code_bytes)}};
    add_meter(html, "Flash", options->flash_bytes == NO_FLASH_LIMIT ? 0 : options->flash_bytes, flash,
              COUNT_OF(flash));
    if (!flash[1].bytes)
        append(html, "<p class=\"faint\">Without the code, which bench and --flash measure.</p>\n");
}

/* In the picture's own units. */
enum { LEFT = 76, TOP = 10, PLOT_WIDTH = 1110, PLOT_HEIGHT = 300, WIDTH = 1200, HEIGHT = 350 };

static const char *colour_of(const Program *program, const Buffer *buffer) {
    if (buffer->storage != IN_ARENA) return "port";
    if (is_resident(buffer)) return "lasting";
    return buffer->is_scratch || buffer == program->stage ? "scratch" : "tensor";
}

static double x_of(const Program *program, double step) {
    return LEFT + PLOT_WIDTH * step / (double)max_of(program->steps.count, 1);
}

static double y_of(const MemoryPool *pool, size_t address) {
    return TOP + PLOT_HEIGHT * (1 - (double)address / (double)pool->bytes);
}

static void add_axes(Text *html, const Program *program, const MemoryPool *pool) {
    enum { MOST_LINES = 6, MOST_LAYER_LABELS = 30 };
    size_t spacing = 1;
    while (pool->bytes / spacing >= MOST_LINES) spacing *= 2;
    for (size_t address = 0; address <= pool->bytes; address += spacing) {
        double y = y_of(pool, address);
        append(html, "<line x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/>", LEFT, LEFT + PLOT_WIDTH, y, y);
        append(html, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n", LEFT - 8, y + 4,
               bytes_text(html->cx, address));
    }
    int every = (int)divide_up(program->steps.count, MOST_LAYER_LABELS);
    for (int step = 0; step < program->steps.count; step += every)
        append(html, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%d</text>\n",
               x_of(program, step + 0.5), TOP + PLOT_HEIGHT + 16, step);
    append(html, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">layer</text>\n", LEFT + PLOT_WIDTH / 2,
           HEIGHT - 6);
}

static void add_buffer(Text *html, const Program *program, const MemoryPool *pool, const Buffer *buffer) {
    Context *cx = html->cx;
    int64_t first = max_of(buffer->first_step, 0),
            last = clamp_to(buffer->last_step, first, program->steps.count - 1);
    double left = x_of(program, (double)first), top = y_of(pool, buffer->offset + buffer->bytes);
    append(html,
           "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.2f\"><title>%s\n%zu bytes at "
           "%zu, "
           "layers %" PRId64 " to %" PRId64 "</title></rect>\n",
           colour_of(program, buffer), left, top, x_of(program, (double)last + 1) - left,
           y_of(pool, buffer->offset) - top, escaped(cx, describe_buffer(program, buffer)), buffer->bytes,
           buffer->offset, first, last);
}

void add_memory_map(Text *html, const Program *program) {
    Context *cx = html->cx;
    append(html, "<h2>Memory map</h2>\n");
    if (program->arena_bytes == 0) {
        append(html, "<p>The model needs no arena.</p>\n");
        return;
    }
    append(
        html,
        "<p>The arena takes %s, and at most %s of it is alive at once. Point at a block for its name.</p>\n"
        "<p><span class=\"key tensor\">tensors</span> <span class=\"key scratch\">scratch</span> "
        "<span class=\"key port\">inputs and outputs</span> <span class=\"key lasting\">weights</span></p>\n",
        bytes_text(cx, program->arena_bytes), bytes_text(cx, program->arena_lower_bound_bytes));
    for (int i = 0; i < program->pools.count; i++) {
        const MemoryPool *pool = &program->pools.items[i];
        if (pool->bytes == 0) continue;
        if (pool->name) append(html, "<h3>Pool %s</h3>\n", escaped(cx, pool->name));
        append(html,
               "<div class=\"wide\"><svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"Addresses against "
               "layers\">\n",
               WIDTH, HEIGHT);
        add_axes(html, program, pool);
        for (int j = 0; j < program->buffers.count; j++) {
            const Buffer *buffer = program->buffers.items[j];
            if (is_in_arena(program, buffer) && is_used(buffer) && buffer->pool == i)
                add_buffer(html, program, pool, buffer);
        }
        append(html, "</svg></div>\n");
    }
}
