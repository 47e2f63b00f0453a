#include "driver/flash.h"

#include "base/text.h"
#include "execute/executable.h"

#include <inttypes.h>

int64_t require_flash(const Program *program, const EmitOptions *options, int64_t budget) {
    Context *cx = program->cx;
    int64_t weights =
        (int64_t)(program->is_retrainable ? weights_file_bytes(program) : program->weight_bytes);
    const char *obstacle = sizing_obstacle(cx, options->target);
    int64_t code = obstacle ? 0 : build_for_size(program, options);
    if (obstacle) note(cx, "only the weights count against the flash, not the code: %s", obstacle);
    if (weights + code <= budget) return code;

    const char *remedy = "quantize the model or use a smaller one";
    if (weights < budget && !options->small_code) remedy = "try --optimize size";
    fail(cx,
         "the flash has %" PRId64 " bytes, and the least that works is %" PRId64 ": %" PRId64
         " of weights and %s; enlarge it, or %s",
         budget, weights + code, weights, obstacle ? "the code" : format(cx, "%" PRId64 " of code", code),
         remedy);
}
