/* Takes the harness's place in a shared library, which the Python package calls. Those functions that can
 * fail return the reason, or NULL. */
#include "harness.h"
#include "subject.h"

#define TINE_EXPORTED __attribute__((visibility("default")))

static const char *reason(tine_status status) { return status == TINE_OK ? 0 : tine_status_text(status); }

/* A streamed model's cue comes before its inputs. */
static const tine_region *first_input(void) { return tine_subject.inputs + (tine_subject.prepare != 0); }

TINE_EXPORTED const char *tine_start(void) { return reason(tine_subject.init()); }
TINE_EXPORTED void tine_stop(void) { tine_subject.release(); }

TINE_EXPORTED void *tine_input(int index) { return first_input()[index].data; }
TINE_EXPORTED void *tine_output(int index) { return tine_subject.outputs[index].data; }

TINE_EXPORTED const char *tine_call(int ending) {
    if (!tine_subject.prepare) return reason(tine_subject.run());
    *(tine_cue *)tine_subject.inputs[0].data = (tine_cue){0, (uint64_t)ending};
    const tine_status status = tine_subject.prepare();
    return reason(status == TINE_OK ? tine_subject.run() : status);
}
