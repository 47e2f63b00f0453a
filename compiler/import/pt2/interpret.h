/* Running the nodes of the file's graph, which builds ours. */
#ifndef TINE_IMPORT_PT2_INTERPRET_H
#define TINE_IMPORT_PT2_INTERPRET_H

#include "import/model.h"
#include "import/pt2/scope.h"

/* A further result that a handler does not compute. It is a problem only if its stand-in gets used. */
typedef struct {
    const Value *stand_in;
    Problem problem;
} Omission;

typedef Vector(Omission) Omissions;

/* The scope has its inputs, and gains every node's results. The model gains the operators and the problems.
 */
Omissions interpret(Model *model, Scope *scope, const ImportOptions *options);

#endif
