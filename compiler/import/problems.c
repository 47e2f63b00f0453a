#include "import/problems.h"

#include "base/text.h"

void count_operator(Model *model, const char *name) {
    int i = 0;
    while (i < model->operators.count && !same_string(model->operators.items[i].name, name)) i++;
    if (i == model->operators.count) push(model->graph->cx, &model->operators, (OperatorUse){name, 0});
    model->operators.items[i].count++;
}

bool attempt_operator(Model *model, const char *name, void (*work)(void *), void *argument) {
    Context *cx = model->graph->cx;
    if (attempt(cx, work, argument)) return true;
    push(cx, &model->problems, (Problem){name, format(cx, "%s", last_error(cx)), model->graph->origin});
    return false;
}

Value *stand_in(Context *cx, Type type) { return add_input(new_graph(cx), "", type); }
