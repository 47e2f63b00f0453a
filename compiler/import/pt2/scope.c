/* Looking up the tensors and numbers that a graph of the file names. */
#include "import/pt2/scope.h"

#include <string.h>

Json list_item(Json list, int index) {
    Json item = json_item(list, index);
    item.key = copy_string(list.cx, list.key, strlen(list.key) - ends_with(list.key, "s"));
    return item;
}

static void add_tensor_names(Strings *names, Json value) {
    if (is_kind(value, "as_tensor")) {
        push(value.cx, names, json_string(json_field(value, "name")));
    } else if (is_kind(value, "as_optional_tensor")) {
        Json tensor = json_field(value, "as_tensor");
        push(value.cx, names, is_null(tensor) ? NULL : json_string(json_field(tensor, "name")));
    } else if (is_kind(value, "as_tensors") || is_kind(value, "as_optional_tensors")) {
        for (int i = 0; i < json_count(value); i++) add_tensor_names(names, list_item(value, i));
    }
}

Strings tensor_names(Json value) {
    Strings names = {0};
    add_tensor_names(&names, value);
    return names;
}

Json tensor_record(const Scope *scope, const char *name) {
    return json_field(json_field(scope->json, "tensor_values"), name);
}

Variable *find_variable(const Scope *scope, const char *name) {
    Variable *variable = table_get(&scope->variables, name);
    if (!variable)
        fail(scope->json.cx, "%s is damaged: nothing defines %s; export it again", scope->json.document,
             name);
    return variable;
}

bool is_integer_number(Json value) {
    return is_kind(value, "as_int") || is_kind(value, "as_bool") || is_kind(value, "as_sym_int") ||
           is_kind(value, "as_sym_bool");
}

bool is_number(Json value) {
    return is_integer_number(value) || is_kind(value, "as_float") || is_kind(value, "as_sym_float");
}

Json symbolic_definition(const Scope *scope, Json value) {
    Json name =
        is_number(value) && starts_with(value.key, "as_sym_") ? json_field(value, "as_name") : (Json){0};
    if (is_null(name)) return name;
    const char *table = format(value.cx, "%s_values", value.key + strlen("as_"));
    return json_field(json_field(scope->json, table), json_string(name));
}

/* In the form that symbols.h evaluates. */
static Json symbolic_form(const Scope *scope, Json value) {
    Json definition = symbolic_definition(scope, value);
    return is_null(definition) ? value : definition;
}

int64_t integer_number(const Scope *scope, Json value) {
    if (starts_with(value.key, "as_sym_"))
        return symbolic_integer(scope->symbols, symbolic_form(scope, value));
    return is_kind(value, "as_bool") ? json_boolean(value) : json_integer(value);
}

double real_number(const Scope *scope, Json value) {
    if (starts_with(value.key, "as_sym_")) return symbolic_real(scope->symbols, symbolic_form(scope, value));
    return is_kind(value, "as_bool") ? json_boolean(value) : json_real(value);
}
