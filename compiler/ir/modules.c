#include "ir/modules.h"

#include "base/text.h"

#include <string.h>

bool is_in_module(Origin origin, const char *module) {
    if (!origin.module || !starts_with(origin.module, module)) return false;
    char next = origin.module[strlen(module)];
    return next == '\0' || next == '.' || next == '/';
}
