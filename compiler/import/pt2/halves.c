#include "import/pt2/halves.h"

#include "import/pt2/aten/aten.h"
#include "ops/elementwise.h"

static bool is_single(const ScalarType *scalar) { return is_float(scalar->dtype) && scalar->dtype != F16; }

static bool has_single_operand(const Call *call, bool counts_constants) {
    for (int i = 0; i < call->arguments.count; i++) {
        Strings names = tensor_names(call->arguments.items[i].value);
        for (int j = 0; j < names.count; j++) {
            const Variable *variable = names.items[j] ? find_variable(call->scope, names.items[j]) : NULL;
            if (variable && is_single(variable->layout.scalar) &&
                (counts_constants || !variable->storage->value->is_constant))
                return true;
        }
        if (call->row->traits & (VIEW | VIEW_IF_POSSIBLE))
            break; /* the others only lend their shape or type */
    }
    return false;
}

bool computes_in_single(const Call *call) {
    if (call->row->traits & VIEW) return false;
    const char *first = call->result_names.count ? call->result_names.items[0] : NULL;
    return (first && is_single(recorded_scalar_type(tensor_record(call->scope, first)))) ||
           has_single_operand(call, false);
}

Value *as_half_result(const Call *call, Value *result) {
    bool rounds = !(call->row->traits & VIEW) && has_single_operand(call, result->is_constant);
    return rounds ? unary(call->graph, &op_to_half, result) : result;
}
