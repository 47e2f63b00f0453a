/* The best order is NP-hard to find, so a few that take about linear time compete. Each follows a list of
 * preference, but runs a node early whenever that frees as much as it takes. */
#include "memory/order.h"

#include "base/arithmetic.h"

#include <stdlib.h>

typedef struct Task Task;
typedef Vector(Task *) Tasks;

/* The memory of a value and of its views. */
typedef struct {
    int64_t bytes; /* 0 outside the arena */
    bool is_kept;  /* until the call ends */
    Tasks readers; /* each once */
    int unread;    /* by so many of them, during a run */
} Block;

struct Task {
    Node *node;
    int position;
    Tasks before, after; /* whose results it takes, and that take its results */
    Vector(Block *) reads;
    int64_t bytes; /* of its results */
    int64_t need;  /* to compute it from nothing, were the graph a tree */

    /* During a run. */
    int waiting, visited;
    bool is_done;
};

typedef struct {
    Context *cx;
    Task *tasks;
    Block *blocks; /* by the id of the value that owns each */
    int task_count, block_count;
    int64_t initial_load;
} Problem;

static void add_reader(Context *cx, Block *block, Task *task) {
    if (block->readers.count && block->readers.items[block->readers.count - 1] == task) return;
    push(cx, &block->readers, task);
    push(cx, &task->reads, block);
}

static void link_tasks(const Problem *problem, const Graph *graph, Block **block_of) {
    Context *cx = problem->cx;
    Task **maker_of = NEW_ARRAY(cx, Task *, graph->value_count);
    for (int i = 0; i < graph->nodes.count; i++) {
        Task *task = &problem->tasks[i];
        Node *node = graph->nodes.items[i];
        *task = (Task){.node = node, .position = i};
        Block *viewed = node->op->is_view ? block_of[node->inputs[0]->id] : NULL;
        for (int j = 0; j < node->input_count; j++) {
            if (!node->inputs[j]) continue;
            add_reader(cx, block_of[node->inputs[j]->id], task);
            Task *maker = maker_of[node->inputs[j]->id];
            if (!maker) continue;
            push(cx, &task->before, maker);
            push(cx, &maker->after, task);
        }
        for (int j = 0; j < node->output_count; j++) {
            const Value *value = node->outputs[j];
            maker_of[value->id] = task;
            if (viewed)
                block_of[value->id] = viewed;
            else if (!value->is_constant)
                block_of[value->id]->bytes = (int64_t)type_bytes(value->type);
        }
    }
}

static Problem describe_problem(const Graph *graph, bool io_in_arena) {
    Context *cx = graph->cx;
    Problem problem = {.cx = cx,
                       .tasks = NEW_ARRAY(cx, Task, graph->nodes.count),
                       .blocks = NEW_ARRAY(cx, Block, graph->value_count),
                       .task_count = graph->nodes.count,
                       .block_count = graph->value_count};
    Block **block_of = NEW_ARRAY(cx, Block *, graph->value_count);
    for (int id = 0; id < graph->value_count; id++) block_of[id] = &problem.blocks[id];
    link_tasks(&problem, graph, block_of);
    for (int i = 0; i < graph->states.count; i++) block_of[graph->states.items[i].next->id]->bytes = 0;
    for (int i = 0; i < graph->inputs.count && io_in_arena; i++) {
        const Value *input = graph->inputs.items[i].value;
        problem.initial_load += block_of[input->id]->bytes = (int64_t)type_bytes(input->type);
    }
    for (int i = 0; i < graph->outputs.count; i++) {
        Block *block = block_of[graph->outputs.items[i].value->id];
        block->is_kept = true;
        if (!io_in_arena) block->bytes = 0;
    }
    for (Task *task = problem.tasks; task < problem.tasks + problem.task_count; task++)
        for (int i = 0; i < task->node->output_count; i++)
            task->bytes += problem.blocks[task->node->outputs[i]->id].bytes;
    return problem;
}

typedef struct {
    Context *cx;
    Nodes order;
    Tasks candidates; /* that may have become free to run */
    int64_t load, peak;
} Run;

static int64_t bytes_freed(const Task *task) {
    int64_t bytes = 0;
    for (int i = 0; i < task->reads.count; i++) {
        const Block *block = task->reads.items[i];
        bytes += block->unread == 1 && !block->is_kept ? block->bytes : 0;
    }
    return bytes;
}

static void perform(Run *run, Task *task) {
    const Operator *op = task->node->op;
    int64_t freed = bytes_freed(task),
            reused = op->elementwise || op->locate ? min_of(freed, task->bytes) : 0;
    run->peak = max_of(run->peak, run->load + task->bytes - reused);
    run->load += task->bytes - freed;
    task->is_done = true;
    push(run->cx, &run->order, task->node);
    for (int i = 0; i < task->reads.count; i++) {
        Block *block = task->reads.items[i];
        if (--block->unread != 1) continue;
        for (int j = 0; j < block->readers.count; j++)
            if (!block->readers.items[j]->is_done) push(run->cx, &run->candidates, block->readers.items[j]);
    }
    for (int i = task->after.count - 1; i >= 0; i--)
        if (--task->after.items[i]->waiting == 0) push(run->cx, &run->candidates, task->after.items[i]);
}

static Run run_tasks(const Problem *problem, Tasks preference, bool is_eager) {
    Run run = {.cx = problem->cx, .load = problem->initial_load, .peak = problem->initial_load};
    for (Block *block = problem->blocks; block < problem->blocks + problem->block_count; block++)
        block->unread = block->readers.count;
    for (Task *task = problem->tasks; task < problem->tasks + problem->task_count; task++)
        task->waiting = task->before.count, task->is_done = false;
    for (int i = 0; i < preference.count; i++) {
        if (!preference.items[i]->is_done) perform(&run, preference.items[i]);
        while (is_eager && run.candidates.count) {
            Task *task = run.candidates.items[--run.candidates.count];
            if (!task->is_done && !task->waiting && task->bytes <= bytes_freed(task)) perform(&run, task);
        }
    }
    return run;
}

/* In which order a node's operands are computed. */
typedef int Precedence(const void *first, const void *second);

static int earliest_first(const void *first, const void *second) {
    return (*(Task *const *)first)->position - (*(Task *const *)second)->position;
}

static int latest_first(const void *first, const void *second) { return -earliest_first(first, second); }

/* Sethi and Ullman's rule: the operand that gives most back when it is finished. */
static int hungriest_first(const void *first, const void *second) {
    const Task *a = *(Task *const *)first, *b = *(Task *const *)second;
    int64_t difference = (b->need - b->bytes) - (a->need - a->bytes);
    return difference ? (difference > 0) - (difference < 0) : earliest_first(first, second);
}

static void sort_operands(Task *task, Precedence *precedence) {
    Tasks *before = &task->before;
    if (before->count) qsort(before->items, (size_t)before->count, sizeof(Task *), precedence);
    int64_t held = task->need = task->visited = 0;
    for (int i = 0; i < before->count; i++) {
        task->need = max_of(task->need, held + before->items[i]->need);
        held += before->items[i]->bytes;
    }
    task->need = max_of(task->need, held + task->bytes);
}

/* Each node as late as it can be: just before the first that needs it. */
static Tasks depth_first(const Problem *problem, Precedence *precedence) {
    Task end = {0};
    for (Task *task = problem->tasks; task < problem->tasks + problem->task_count; task++) {
        sort_operands(task, precedence);
        if (task->after.count == 0) push(problem->cx, &end.before, task);
    }
    sort_operands(&end, precedence);
    Tasks order = {0}, path = {0};
    for (Task *task = &end; task;) {
        if (task->visited < task->before.count) {
            Task *operand = task->before.items[task->visited++];
            if (operand->visited > operand->before.count) continue;
            push(problem->cx, &path, task);
            task = operand;
        } else {
            task->visited++;
            if (task != &end) push(problem->cx, &order, task);
            task = path.count ? path.items[--path.count] : NULL;
        }
    }
    return order;
}

Orders promising_orders(const Graph *graph, bool io_in_arena) {
    static Precedence *const precedences[] = {hungriest_first, earliest_first, latest_first};
    Problem problem = describe_problem(graph, io_in_arena);
    Tasks present = {0};
    for (int i = 0; i < problem.task_count; i++) push(graph->cx, &present, &problem.tasks[i]);
    Run runs[1 + COUNT_OF(precedences)] = {run_tasks(&problem, present, true)};
    for (int i = 0; i < COUNT_OF(precedences); i++)
        runs[1 + i] = run_tasks(&problem, depth_first(&problem, precedences[i]), true);

    Orders orders = {0};
    for (int64_t limit = run_tasks(&problem, present, false).peak, floor = -1;;) {
        const Run *best = NULL;
        for (const Run *run = runs; run < runs + COUNT_OF(runs); run++)
            if (floor < run->peak && run->peak < (best ? best->peak : limit)) best = run;
        if (!best) return orders;
        push(graph->cx, &orders, best->order);
        floor = best->peak;
    }
}
