/* Keeps text from models and paths from becoming code. */
#include "emit/emitter.h"

#include <string.h>

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/* Letters and digits, with one underscore for each run of anything else between them. */
static char *identifier(Context *cx, const char *text) {
    enum { MAX_LENGTH = 40 };
    char *name = allocate(cx, MAX_LENGTH + 2, 1);
    size_t length = 0;
    for (const char *c = text; *c && length < MAX_LENGTH; c++) {
        if (!is_letter(*c) && !is_digit(*c)) continue;
        if (length && !is_letter(c[-1]) && !is_digit(c[-1])) name[length++] = '_';
        name[length++] = *c;
    }
    return name;
}

static char *change_case(char *name, char from, char to) {
    for (char *c = name; *c; c++)
        if (*c >= from && *c < from + 26) *c = (char)(*c - from + to);
    return name;
}

const char *upper_case(Context *cx, const char *name) {
    return change_case(format(cx, "%s", name), 'a', 'A');
}

static bool is_listed(Context *cx, const char *words, const char *word) {
    return strstr(words, format(cx, " %s ", word));
}

const char *model_name(Context *cx, const char *wish) {
    /* NAME.h would hide these system headers from a build that searches the folder. */
    static const char headers[] =
        " alloca assert complex ctype endian errno fcntl features fenv float inttypes limits locale math "
        "memory pthread sched setjmp signal stdarg stdbool stddef stdint stdio stdlib string strings time "
        "unistd wchar pthreadpool xnnpack ";
    const char *name = identifier(cx, wish), *lower = change_case(format(cx, "%s", name), 'A', 'a');
    if (!*name) return "model";
    bool is_taken =
        is_listed(cx, headers, lower) || same_string(lower, "tine") || starts_with(lower, "tine_");
    return is_taken || is_digit(*name) ? format(cx, "model_%s", name) : name;
}

static bool is_reserved(Context *cx, const char *model, const char *name) {
    /* The keywords of C, C++ and TI's compilers, common macros, and the generated code's own variables. */
    static const char words[] =
        " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await "
        "co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
        "default delete do double dynamic_cast else enum explicit export extern false float for friend "
        "goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq "
        "private protected public register reinterpret_cast requires restrict return short signed sizeof "
        "static static_assert static_cast struct switch template this thread_local throw true try typedef "
        "typeid typename typeof union unsigned using virtual void volatile while xor xor_eq complex errno "
        "hexagon i386 imaginary linux noreturn stderr stdin stdout unix arena buffers ports state status "
        "weights rows dropped spaces tiler tilings cregister far interrupt near i refusals layout ";
    static const char *const numbered[] = {"input_",     "output_", "layer_", "loop_",  "copy_",
                                           "partition_", "task_",   "sizes_", "events_"};
    for (int i = 0; i < COUNT_OF(numbered); i++)
        if (starts_with(name, numbered[i]) && is_digit(name[strlen(numbered[i])])) return true;
    return !is_letter(*name) || is_listed(cx, words, name) || starts_with(name, "tine_") ||
           ends_with(name, "_t") || starts_with(name, format(cx, "%s_", model));
}

static bool contains(Strings names, const char *name) {
    for (int i = 0; i < names.count; i++)
        if (same_string(names.items[i], name)) return true;
    return false;
}

Strings parameter_names(Context *cx, const char *model, const Terminals *terminals, const char *kind,
                        Strings taken) {
    Strings names = {0};
    for (int i = 0; i < terminals->count; i++) {
        const char *name = change_case(identifier(cx, terminals->items[i].name), 'A', 'a');
        if (is_reserved(cx, model, name) || contains(taken, name) || contains(names, name))
            name = format(cx, "%s_%d", kind, i);
        push(cx, &names, name);
    }
    return names;
}

const char *comment_text(Context *cx, const char *text) {
    char *safe = format(cx, "%.100s", text);
    for (char *c = safe; *c; c++)
        if (*c < ' ' || *c > '~' || strchr("*\\?\"", *c)) *c = '_';
    return safe;
}

const char *type_comment(const Emitter *emitter, Type type) {
    return type_text(emitter->cx, has_weights_file(emitter) ? plain_type(type.dtype, type.shape) : type);
}
