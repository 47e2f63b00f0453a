/* The stack machine that a pickle is a program for. */
#include "formats/pickle.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    Context *cx;
    Cursor cursor;
    Vector(Pickled *) stack;
    Vector(Pickled *) memo;
    Vector(int) marks;
} Machine;

/* As an instruction's number: all that lies above the last mark. */
enum { TO_MARK = -1, STOP = '.' };

static _Noreturn void fail_damaged(const Machine *machine) {
    fail(machine->cx, "%s is damaged (byte %zu of its pickle); copy or save it again", machine->cursor.name,
         machine->cursor.position);
}

static Pickled *push_new(Machine *machine, Pickled contents) {
    Pickled *object = duplicate(machine->cx, &contents, 1, sizeof contents);
    push(machine->cx, &machine->stack, object);
    return object;
}

static Pickled *top(const Machine *machine) {
    if (machine->stack.count == 0) fail_damaged(machine);
    return machine->stack.items[machine->stack.count - 1];
}

static Pickled *pop(Machine *machine) {
    Pickled *object = top(machine);
    machine->stack.count--;
    return object;
}

/* Pops `count` objects, and returns them as a sequence. */
static Pickled pop_several(Machine *machine, int count) {
    if (count == TO_MARK && machine->marks.count == 0) fail_damaged(machine);
    int first =
        count == TO_MARK ? machine->marks.items[--machine->marks.count] : machine->stack.count - count;
    if (first < 0 || first > machine->stack.count) fail_damaged(machine);
    Pickled sequence = {.kind = PICKLED_SEQUENCE};
    for (int i = first; i < machine->stack.count; i++)
        push(machine->cx, &sequence.items, machine->stack.items[i]);
    machine->stack.count = first;
    return sequence;
}

static uint64_t read_number(Machine *machine, int width) {
    return cursor_little_endian(&machine->cursor, width);
}

static const char *read_line(Machine *machine) {
    Text line = {.cx = machine->cx};
    for (const uint8_t *byte; *(byte = cursor_take(&machine->cursor, 1)) != '\n';)
        append_bytes(&line, byte, 1);
    return text_string(&line);
}

static void skip(Machine *machine, int width) { cursor_take(&machine->cursor, (uint64_t)width); }

static void push_other(Machine *machine, int width) {
    skip(machine, width);
    push_new(machine, (Pickled){.kind = PICKLED_OTHER});
}

static void push_bool(Machine *machine, int truth) {
    push_new(machine, (Pickled){.kind = PICKLED_INTEGER, .integer = truth});
}

static void push_unsigned(Machine *machine, int width) {
    push_new(machine, (Pickled){.kind = PICKLED_INTEGER, .integer = (int64_t)read_number(machine, width)});
}

static void push_signed(Machine *machine, int width) {
    uint64_t sign = width ? UINT64_C(1) << (8 * width - 1) : 0;
    int64_t integer = (int64_t)((read_number(machine, width) ^ sign) - sign);
    push_new(machine, (Pickled){.kind = PICKLED_INTEGER, .integer = integer});
}

static void push_long(Machine *machine, int length_width) {
    int width = (int)read_number(machine, length_width);
    (width > 8 ? push_other : push_signed)(machine, width);
}

static void push_string(Machine *machine, int length_width) {
    uint64_t length = read_number(machine, length_width);
    const char *start = (const char *)cursor_take(&machine->cursor, length);
    push_new(machine, (Pickled){.kind = PICKLED_STRING, .text = copy_string(machine->cx, start, length)});
}

static void push_empty(Machine *machine, int kind) {
    push_new(machine, (Pickled){.kind = (PickledKind)kind});
}

static void push_sequence(Machine *machine, int count) { push_new(machine, pop_several(machine, count)); }

static void add_items(Machine *machine, int count) {
    Pickled added = pop_several(machine, count), *container = top(machine);
    for (int i = 0; i < added.items.count; i++) push(machine->cx, &container->items, added.items.items[i]);
}

/* An object's state becomes one more entry, without a key. */
static void set_state(Machine *machine, int count) {
    Pickled state = pop_several(machine, count);
    push_other(machine, 0);
    push_new(machine, state);
    add_items(machine, 2);
}

static void push_global(Machine *machine, int is_on_stack) {
    const char *module, *name;
    if (is_on_stack) {
        name = pop(machine)->text;
        module = pop(machine)->text;
    } else {
        module = read_line(machine);
        name = read_line(machine);
    }
    if (!module || !name) fail_damaged(machine);
    push_new(machine, (Pickled){.kind = PICKLED_GLOBAL, .text = format(machine->cx, "%s.%s", module, name)});
}

static void push_with_arguments(Machine *machine, int kind) {
    const Pickled *arguments = pop(machine), *callee = kind == PICKLED_CALL ? pop(machine) : arguments;
    const char *text = callee->kind == PICKLED_GLOBAL ? callee->text : "";
    push_new(machine, (Pickled){.kind = (PickledKind)kind, .text = text, .arguments = arguments});
}

static void mark(Machine *machine, int depth) {
    push(machine->cx, &machine->marks, machine->stack.count - depth);
}

/* Python numbers the memo's entries in order. */
static void remember(Machine *machine, int width) {
    if (width && read_number(machine, width) != (uint64_t)machine->memo.count) fail_damaged(machine);
    push(machine->cx, &machine->memo, top(machine));
}

static void recall(Machine *machine, int width) {
    uint64_t index = read_number(machine, width);
    if (index >= (uint64_t)machine->memo.count) fail_damaged(machine);
    push(machine->cx, &machine->stack, machine->memo.items[index]);
}

static const struct {
    void (*run)(Machine *machine, int number);
    int number;
} instructions[256] = {
    [0x80] = {skip, 1},                              /* PROTO */
    [0x95] = {skip, 8},                              /* FRAME */
    ['('] = {mark, 0},                               /* MARK */
    ['N'] = {push_other, 0},                         /* NONE */
    ['G'] = {push_other, 8},                         /* BINFLOAT */
    [0x88] = {push_bool, true},                      /* NEWTRUE */
    [0x89] = {push_bool, false},                     /* NEWFALSE */
    ['K'] = {push_unsigned, 1},                      /* BININT1 */
    ['M'] = {push_unsigned, 2},                      /* BININT2 */
    ['J'] = {push_signed, 4},                        /* BININT */
    [0x8a] = {push_long, 1},                         /* LONG1 */
    [0x8c] = {push_string, 1},                       /* SHORT_BINUNICODE */
    ['X'] = {push_string, 4},                        /* BINUNICODE */
    ['C'] = {push_string, 1},                        /* SHORT_BINBYTES */
    ['B'] = {push_string, 4},                        /* BINBYTES */
    ['}'] = {push_empty, PICKLED_DICT},              /* EMPTY_DICT */
    [']'] = {push_empty, PICKLED_SEQUENCE},          /* EMPTY_LIST */
    [')'] = {push_empty, PICKLED_SEQUENCE},          /* EMPTY_TUPLE */
    [0x8f] = {push_empty, PICKLED_SEQUENCE},         /* EMPTY_SET */
    [0x85] = {push_sequence, 1},                     /* TUPLE1 */
    [0x86] = {push_sequence, 2},                     /* TUPLE2 */
    [0x87] = {push_sequence, 3},                     /* TUPLE3 */
    ['t'] = {push_sequence, TO_MARK},                /* TUPLE */
    ['a'] = {add_items, 1},                          /* APPEND */
    ['e'] = {add_items, TO_MARK},                    /* APPENDS */
    ['s'] = {add_items, 2},                          /* SETITEM */
    ['u'] = {add_items, TO_MARK},                    /* SETITEMS */
    [0x90] = {add_items, TO_MARK},                   /* ADDITEMS */
    ['b'] = {set_state, 1},                          /* BUILD */
    ['c'] = {push_global, false},                    /* GLOBAL */
    [0x93] = {push_global, true},                    /* STACK_GLOBAL */
    ['R'] = {push_with_arguments, PICKLED_CALL},     /* REDUCE */
    [0x81] = {push_with_arguments, PICKLED_CALL},    /* NEWOBJ */
    ['Q'] = {push_with_arguments, PICKLED_EXTERNAL}, /* BINPERSID */
    [0x94] = {remember, 0},                          /* MEMOIZE */
    ['q'] = {remember, 1},                           /* BINPUT */
    ['r'] = {remember, 4},                           /* LONG_BINPUT */
    ['h'] = {recall, 1},                             /* BINGET */
    ['j'] = {recall, 4},                             /* LONG_BINGET */
};

const Pickled *parse_pickle(Context *cx, Bytes bytes, const char *name) {
    Machine machine = {.cx = cx, .cursor = {.cx = cx, .bytes = bytes, .name = name}};
    for (uint8_t code; (code = *cursor_take(&machine.cursor, 1)) != STOP;) {
        if (!instructions[code].run)
            fail(cx, "%s has the pickle instruction 0x%02x, which tensors do not need; save it again", name,
                 code);
        instructions[code].run(&machine, instructions[code].number);
    }
    return top(&machine);
}
