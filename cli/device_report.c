/* tine device status and tine device log */
#include "commands.h"
#include "device/remote_model.h"
#include "json_writer.h"

static bool is_ready(const tine_model_report *model) { return model->weights || !model->weights_bytes; }

static void print_pool(const char *name, tine_pool_usage usage) {
    printf("%s pool: %u of %u bytes used, %u at the peak\n", name, usage.used, usage.capacity, usage.peak);
}

static void print_terminals(Context *cx, const char *kind, const Terminals *terminals) {
    for (int i = 0; i < terminals->count; i++)
        printf("      %-6s %s: %s\n", kind, terminals->items[i].name,
               type_text(cx, terminals->items[i].type));
}

static void print_model(const Device *device, uint32_t handle, const tine_model_report *model) {
    printf("%4u  %s, checksum %08x", handle, model->name, model->checksum);
    if (model->hop) printf(", streamed in hops of %u", model->hop);
    if (model->weights) printf(", with the weights %u", model->weights);
    printf("%s\n", is_ready(model) ? "" : ", waiting for weights");
    if (!is_ready(model)) return;
    RemoteModel ports = find_remote_model(device, handle);
    print_terminals(device->cx, "input", &ports.inputs);
    print_terminals(device->cx, "output", &ports.outputs);
}

static void write_pool(JsonWriter *json, const char *name, tine_pool_usage usage) {
    write_open(json, name, '{');
    write_integer(json, "capacity", usage.capacity);
    write_integer(json, "used", usage.used);
    write_integer(json, "peak", usage.peak);
    write_close(json, '}');
}

static void write_status(const Device *device, const tine_status_report *status) {
    JsonWriter json = {0};
    write_open(&json, NULL, '{');
    write_string(&json, "target", device->target);
    write_pool(&json, "fast", status->fast);
    write_pool(&json, "main", status->main);
    write_integer(&json, "inferences", status->inferences);
    write_integer(&json, "failures", status->failures);
    write_open(&json, "models", '[');
    for (uint32_t handle = status->first_model; handle;) {
        tine_model_report model = describe_model(device, handle);
        write_open(&json, NULL, '{');
        write_integer(&json, "handle", handle);
        write_string(&json, "name", model.name);
        write_integer(&json, "checksum", model.checksum);
        write_integer(&json, "weights", model.weights);
        write_bool(&json, "is_ready", is_ready(&model));
        write_close(&json, '}');
        handle = model.next_model;
    }
    write_close(&json, ']');
    write_close(&json, '}');
}

void device_status_command(Context *cx, const Options *options) {
    const Device *device = connect_device(cx, &options->device);
    tine_status_report status = device_status(device);
    if (options->json) {
        write_status(device, &status);
        return;
    }
    printf("%s: %u inferences, %u failures\n", device->target, status.inferences, status.failures);
    print_pool("fast", status.fast);
    print_pool("main", status.main);
    for (uint32_t handle = status.first_model; handle;) {
        tine_model_report model = describe_model(device, handle);
        print_model(device, handle, &model);
        handle = model.next_model;
    }
}

static void print_event(uint32_t number, tine_event event) {
    printf("%6u  %s", number, request_name(event.request));
    if (event.handle) printf(" %u", event.handle);
    if (event.status) printf(": %s (error %d)", device_error_text(event.status), event.status);
    putchar('\n');
}

static void write_event(JsonWriter *json, uint32_t number, tine_event event) {
    write_open(json, NULL, '{');
    write_integer(json, "number", number);
    write_string(json, "request", request_name(event.request));
    write_integer(json, "handle", event.handle);
    write_integer(json, "status", event.status);
    write_close(json, '}');
}

void device_log_command(Context *cx, const Options *options) {
    tine_log log = device_log(connect_device(cx, &options->device));
    uint32_t first = log.count > TINE_LOG_EVENTS ? log.count - TINE_LOG_EVENTS : 0;
    if (!options->json) {
        for (uint32_t i = first; i < log.count; i++) print_event(i, log.events[i % TINE_LOG_EVENTS]);
        return;
    }
    JsonWriter json = {0};
    write_open(&json, NULL, '{');
    write_open(&json, "events", '[');
    for (uint32_t i = first; i < log.count; i++) write_event(&json, i, log.events[i % TINE_LOG_EVENTS]);
    write_close(&json, ']');
    write_close(&json, '}');
}
