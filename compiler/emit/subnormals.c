#include "emit/subnormals.h"

#include "base/text.h"

static bool computes_floats(const Step *step) {
    for (int i = 0; i < step->operands.count; i++) {
        View operand = step->operands.items[i];
        if (operand.buffer && is_float(operand.type.dtype)) return step->role == ROLE_COMPUTE;
    }
    return false;
}

bool floats_can_decay(const Program *program) {
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        bool recurs = step->kernel && starts_with(step->kernel->name, "recurrent_");
        if ((program->state_bytes || recurs) && computes_floats(step)) return true;
    }
    return false;
}
