#include "device/client.h"

#include "../../runtime/device/device_status.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A ping shows that the device is there. After that, it may be slow at its work. */
enum { PING_SECONDS = 10, WORK_SECONDS = 300 };

const char *request_name(uint32_t type) {
    static const char *const names[] = {
        [TINE_REQUEST_PING] = "ping",   [TINE_REQUEST_STATUS] = "status", [TINE_REQUEST_LOG] = "log",
        [TINE_REQUEST_BEGIN] = "begin", [TINE_REQUEST_WRITE] = "write",   [TINE_REQUEST_READ] = "read",
        [TINE_REQUEST_LOAD] = "load",   [TINE_REQUEST_UNLOAD] = "unload", [TINE_REQUEST_MODEL] = "model",
        [TINE_REQUEST_PORT] = "port",   [TINE_REQUEST_INFER] = "infer",   [TINE_REQUEST_FINISH] = "finish",
        [TINE_REQUEST_RESET] = "reset"};
    return type < (uint32_t)COUNT_OF(names) && names[type] ? names[type] : "unknown";
}

const char *device_error_text(int status) { return tine_device_status_text((tine_device_status)status); }

static const char *remedy(const Device *device, int status) {
    switch (status) {
    case TINE_DEVICE_POOL_EXHAUSTED: return "unload another model, or make this one smaller";
    case TINE_DEVICE_MODULE_FORMAT: return "make one with `tine compile --module`";
    case TINE_DEVICE_MODULE_TARGET:
    case TINE_ERROR_WEIGHTS_TARGET: return format(device->cx, "compile it with --target %s", device->target);
    case TINE_DEVICE_MODULE_CUT:
    case TINE_DEVICE_MODULE_DAMAGED:
    case TINE_DEVICE_MODULE_BOUNDS:
    case TINE_ERROR_WEIGHTS_CUT:
    case TINE_ERROR_WEIGHTS_DAMAGED: return "copy or compile it again";
    case TINE_DEVICE_MODULE_ABI:
    case TINE_DEVICE_PROTOCOL_VERSION:
    case TINE_DEVICE_UNKNOWN_REQUEST: return "use the target and the release of Tine that the firmware has";
    case TINE_DEVICE_NOT_ACCEPTED: return "sign it as the product demands";
    case TINE_DEVICE_FRAME_MALFORMED:
    case TINE_DEVICE_FRAME_OVERSIZED:
    case TINE_DEVICE_FRAME_DAMAGED: return "check the cable, or try a lower --baud";
    case TINE_DEVICE_STALE_HANDLE: return "`tine device status` lists what is loaded";
    case TINE_DEVICE_NEEDS_WEIGHTS: return "add them with `tine device load weights.bin --model HANDLE`";
    case TINE_DEVICE_HAS_OWN_WEIGHTS:
    case TINE_ERROR_WEIGHTS_FORMAT: return "compile the model with --module --weights file";
    case TINE_ERROR_WEIGHTS_PLAN: return "compile it with the module's options, or load a new module too";
    case TINE_ERROR_INDEX: return "check its inputs, and reset it";
    case TINE_ERROR_NULL:
    case TINE_ERROR_DELEGATE: return "check the functions that the firmware gives to the service";
    default: return "`tine device log` shows what led to it";
    }
}

/* `action` completes "the device refused to". */
static const tine_frame_body *ask(const Device *device, tine_request_type type, const void *body,
                                  size_t bytes, size_t reply_bytes, const char *action) {
    tine_frame request = {.header.type = type};
    if (bytes) memcpy(&request.body, body, bytes);
    const tine_frame *reply = exchange_frames(device->link, &request, bytes,
                                              type == TINE_REQUEST_PING ? PING_SECONDS : WORK_SECONDS);
    int status = reply->header.status;
    if (status != TINE_DEVICE_OK)
        fail(device->cx, "the device refused to %s: %s (error %d); %s", action, device_error_text(status),
             status, remedy(device, status));
    if (reply->header.bytes < sizeof reply->header + reply_bytes)
        fail(device->cx, "the device's reply to `%s` is too short; %s", request_name(type),
             remedy(device, TINE_DEVICE_PROTOCOL_VERSION));
    return &reply->body;
}

Device *greet_device(Context *cx, Link *link) {
    Device *device = NEW(cx, Device);
    *device = (Device){cx, link, .target = "TARGET"};
    tine_identity identity = ask(device, TINE_REQUEST_PING, NULL, 0, sizeof identity, "answer")->identity;
    device->target = copy_string(cx, identity.target, strnlen(identity.target, sizeof identity.target));
    device->shared_bytes = identity.shared_bytes;
    return device;
}

static void unmap(void *resource) {
    const Device *device = resource;
    munmap(device->shared, device->shared_bytes);
}

static void map_shared_memory(Device *device, const char *path) {
    Context *cx = device->cx;
    struct stat file;
    if (!device->shared_bytes) fail(cx, "the device offers no shared memory; leave --shared-memory out");
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && (size_t)file.st_size != device->shared_bytes)
        fail(cx, "%s does not have the %zu bytes of the device's shared memory; name the right file", path,
             device->shared_bytes);
    int descriptor = open(path, O_RDWR | O_SYNC | O_CLOEXEC);
    if (descriptor < 0) fail(cx, "cannot open %s: %s", path, strerror(errno));
    void *memory = mmap(NULL, device->shared_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    int error = errno;
    close(descriptor);
    if (memory == MAP_FAILED) fail(cx, "cannot map %s: %s", path, strerror(error));
    device->shared = memory;
    defer(cx, unmap, device);
}

Device *connect_device(Context *cx, const DeviceAddress *address) {
    Device *device = greet_device(cx, open_link(cx, address->port, address->baud));
    if (address->shared_memory) map_shared_memory(device, address->shared_memory);
    return device;
}

tine_status_report device_status(const Device *device) {
    return ask(device, TINE_REQUEST_STATUS, NULL, 0, sizeof(tine_status_report), "give its status")->status;
}

tine_log device_log(const Device *device) {
    return ask(device, TINE_REQUEST_LOG, NULL, 0, sizeof(tine_log), "give its log")->log;
}

tine_model_report describe_model(const Device *device, uint32_t model) {
    tine_model_report report = ask(device, TINE_REQUEST_MODEL, &model, sizeof model, sizeof report,
                                   format(device->cx, "describe %u", model))
                                   ->model;
    report.name[sizeof report.name - 1] = '\0';
    return report;
}

tine_port_report describe_port(const Device *device, uint32_t model, uint32_t port) {
    const uint32_t item[] = {model, port};
    tine_port_report report = ask(device, TINE_REQUEST_PORT, item, sizeof item, sizeof report,
                                  format(device->cx, "describe the ports of %u", model))
                                  ->port;
    report.name[sizeof report.name - 1] = '\0';
    return report;
}

/* As much of the bytes from `offset` as one request moves. */
static tine_data_range next_span(const Device *device, uint32_t handle, uint32_t port, size_t offset,
                                 size_t size) {
    size_t most = device->shared ? device->shared_bytes : TINE_CHUNK_BYTES;
    return (tine_data_range){handle, port, (uint32_t)offset,
                             (uint32_t)(size - offset < most ? size - offset : most),
                             device->shared ? 0 : TINE_IN_FRAME};
}

static void write_bytes(const Device *device, uint32_t handle, uint32_t port, Bytes data,
                        const char *action) {
    tine_frame_body body;
    for (size_t done = 0; done < data.size; done += body.write.span.bytes) {
        tine_data_range span = body.write.span = next_span(device, handle, port, done, data.size);
        memcpy(device->shared ? device->shared : body.write.data, data.data + done, span.bytes);
        ask(device, TINE_REQUEST_WRITE, &body, sizeof span + (device->shared ? 0 : span.bytes), 0, action);
    }
}

void write_port(const Device *device, uint32_t model, uint32_t port, Bytes data) {
    write_bytes(device, model, port, data, "take an input");
}

void read_port(const Device *device, uint32_t model, uint32_t port, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        tine_data_range span = next_span(device, model, port, done, size);
        const tine_frame_body *reply = ask(device, TINE_REQUEST_READ, &span, sizeof span,
                                           device->shared ? 0 : span.bytes, "give an output");
        memcpy((uint8_t *)data + done, device->shared ? device->shared : reply->data, span.bytes);
        done += span.bytes;
    }
}

static uint32_t load(const Device *device, Bytes file, const char *name, tine_load_request request) {
    const char *action = format(device->cx, "load %s", name);
    if (file.size > INT32_MAX) fail(device->cx, "%s is larger than the 2 GB that a pool can hold", name);
    uint32_t size = (uint32_t)file.size;
    request.transfer = ask(device, TINE_REQUEST_BEGIN, &size, sizeof size, sizeof(uint32_t), action)->handle;
    write_bytes(device, request.transfer, 0, file, action);
    return ask(device, TINE_REQUEST_LOAD, &request, sizeof request, sizeof(uint32_t), action)->handle;
}

uint32_t upload_module(const Device *device, Bytes file, const char *name, bool is_temporary) {
    return load(device, file, name, (tine_load_request){.is_temporary = is_temporary});
}

uint32_t upload_weights(const Device *device, Bytes file, const char *name, uint32_t model) {
    return load(device, file, name, (tine_load_request){.model = model});
}

void unload_handle(const Device *device, uint32_t handle) {
    ask(device, TINE_REQUEST_UNLOAD, &handle, sizeof handle, 0, format(device->cx, "unload %u", handle));
}

void reset_handle(const Device *device, uint32_t model) {
    ask(device, TINE_REQUEST_RESET, &model, sizeof model, 0, "reset");
}

void finish_signal(const Device *device, uint32_t model, uint32_t frames) {
    const uint32_t item[] = {model, frames};
    ask(device, TINE_REQUEST_FINISH, item, sizeof item, 0, "end the signal");
}

uint32_t infer(const Device *device, uint32_t model) {
    return ask(device, TINE_REQUEST_INFER, &model, sizeof model, sizeof(uint32_t), "run the model")->number;
}
