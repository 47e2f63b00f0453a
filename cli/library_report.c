#include "library_report.h"

#include "hifi/hifi.h"
#include "report.h"

static bool share_a_reason(const Step *a, const Step *b) {
    return b->library.why_not && same_string(a->operation, b->operation) &&
           same_string(a->library.why_not, b->library.why_not);
}

static void add_reason(const Program *program, int first, Strings *cells) {
    const Step *step = program->steps.items[first];
    int64_t layers = 0, macs = 0;
    for (int i = 0; i < program->steps.count; i++) {
        if (!share_a_reason(step, program->steps.items[i])) continue;
        if (i < first) return;
        layers++;
        macs += program->steps.items[i]->macs;
    }
    Context *cx = program->cx;
    ADD_ROW(cx, cells, format(cx, "%.32s", step->operation), count_text(cx, layers),
            macs ? count_text(cx, macs) : "", step->origin.module ? step->origin.module : step->origin.source,
            step->library.why_not);
}

void print_library_use(const Program *program) {
    const Library *library = library_for(program->isa);
    if (!library) return;
    Strings cells = {0};
    ADD_ROW(program->cx, &cells, "on Tine's kernels", "layers", "MACs", "first in",
            "not in the library, because");
    int taken = 0, left = 0;
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        taken += step->library.is_called && step->role != ROLE_MOVE;
        left += step->library.why_not != NULL;
        if (step->library.why_not) add_reason(program, i, &cells);
    }
    Totals totals = program_totals(program);
    printf("\n%s runs %d of %d layers and casts, with %s of the MACs.\n", library->name, taken, taken + left,
           totals.tuned_macs == totals.macs ? "all" : count_text(program->cx, totals.tuned_macs));
    if (left) putchar('\n'), print_headed_table(program->cx, "lrrll", cells);
}
