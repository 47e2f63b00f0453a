/* A layer's fields as nested designated initialisers. */
#include "emit/emitter.h"

#include <string.h>

enum { INDENT = 4 };

typedef struct {
    const char *name;
    const char *value; /* NULL for a struct */
    Fields members;    /* with their paths from here */
} Member;

typedef Vector(Member) Members;

/* Gathers the fields by the first name in their paths. */
static Members members_of(Context *cx, Fields fields) {
    Members members = {0};
    for (int i = 0; i < fields.count; i++) {
        const char *path = fields.items[i].path, *value = fields.items[i].value, *dot = strchr(path, '.');
        const char *name = dot ? copy_string(cx, path, (size_t)(dot - path)) : path;
        int at = 0;
        while (at < members.count && !same_string(members.items[at].name, name)) at++;
        if (at == members.count) push(cx, &members, (Member){.name = name});
        if (dot)
            push(cx, &members.items[at].members, (Field){.path = dot + 1, .value = value});
        else
            members.items[at].value = value;
    }
    return members;
}

/* On one line if that fits after `column`, else a member a line. */
static const char *braced(Context *cx, Fields fields, int depth, size_t column) {
    Members members = members_of(cx, fields);
    Text line = {.cx = cx}, lines = {.cx = cx};
    for (int i = 0; i < members.count; i++) {
        const Member *member = &members.items[i];
        const char *start = format(cx, ".%s = ", member->name), *value = member->value;
        if (!value)
            value = braced(cx, member->members, depth + 1, (size_t)(depth + 1) * INDENT + strlen(start));
        append(&line, "%s%s%s", i ? ", " : "", start, value);
        append(&lines, "%*s%s%s,\n", (depth + 1) * INDENT, "", start, value);
    }
    if (column + line.length + strlen("{},") <= LINE_WIDTH) return format(cx, "{%s}", text_string(&line));
    return format(cx, "{\n%s%*s}", text_string(&lines), depth * INDENT, "");
}

const char *initialiser_text(Context *cx, Fields fields, size_t column) {
    return braced(cx, fields, 0, column);
}
