/* tine device */
#include "base/files.h"
#include "commands.h"
#include "device/firmware.h"
#include "device/remote_model.h"
#include "device/virtual_board.h"
#include "json_writer.h"
#include "outcome.h"

static void write_empty_object(void) {
    JsonWriter json = {0};
    write_open(&json, NULL, '{');
    write_close(&json, '}');
}

void device_ping_command(Context *cx, const Options *options) {
    const Device *device = connect_device(cx, &options->device);
    if (!options->json) {
        printf("%s answers: %s, protocol %d\n", options->device.port, device->target, TINE_PROTOCOL_VERSION);
        return;
    }
    JsonWriter json = {0};
    write_open(&json, NULL, '{');
    write_string(&json, "target", device->target);
    write_integer(&json, "protocol", TINE_PROTOCOL_VERSION);
    write_integer(&json, "shared_bytes", (int64_t)device->shared_bytes);
    write_close(&json, '}');
}

/* The handle alone, for a shell's variable. */
void device_load_command(Context *cx, const Options *options) {
    Bytes file = read_file(cx, options->operand);
    if (!options->handle && bytes_start_with(file, "TINW"))
        fail(cx, "%s holds weights; say which model they are for with --model HANDLE", options->operand);
    const Device *device = connect_device(cx, &options->device);
    uint32_t handle = options->handle ? upload_weights(device, file, options->operand, options->handle)
                                      : upload_module(device, file, options->operand, false);
    if (!options->handle && describe_model(device, handle).weights_bytes)
        note(cx, "the model runs once it has weights: tine device load weights.bin --model %u", handle);
    if (!options->json) {
        printf("%u\n", handle);
        return;
    }
    JsonWriter json = {0};
    write_open(&json, NULL, '{');
    write_integer(&json, "handle", handle);
    write_close(&json, '}');
}

void device_unload_command(Context *cx, const Options *options) {
    unload_handle(connect_device(cx, &options->device), options->handle);
    if (options->json) write_empty_object();
}

void device_reset_command(Context *cx, const Options *options) {
    reset_handle(connect_device(cx, &options->device), options->handle);
    if (options->json) write_empty_object();
}

/* Files are read and written against a graph, so this one has the model's ports and nothing between them. */
static Graph *graph_of_ports(Context *cx, const RemoteModel *model) {
    Graph *graph = new_graph(cx);
    for (int i = 0; i < model->inputs.count; i++)
        add_input(graph, model->inputs.items[i].name, model->inputs.items[i].type);
    for (int i = 0; i < model->outputs.count; i++)
        add_output(graph, model->outputs.items[i].name,
                   constant(graph, new_tensor(cx, model->outputs.items[i].type)));
    return graph;
}

void device_infer_command(Context *cx, const Options *options) {
    RemoteModel model = find_remote_model(connect_device(cx, &options->device), options->handle);
    if (model.inputs.count && !options->inputs.count)
        fail(cx, "the model takes inputs; give them with -i FILE");
    const Graph *graph = graph_of_ports(cx, &model);
    const Program interface = {.cx = cx, .inputs = model.inputs, .outputs = model.outputs};
    Outcome outcome = expect_outcome(&interface, &graph->outputs, options);
    Samples samples = options->inputs.count
                          ? load_samples(graph, options->inputs, (SampleOptions){.reading = options->reading})
                          : single_sample(graph, NULL);
    outcome.samples = &samples;
    outcome.results = outcome.calls = run_remote_calls(&model, &samples);
    outcome.ticks = model.ticks;
    report_outcome(&outcome, options);
}

void device_serve_command(Context *cx, const Options *options) {
    const Target *target = options->compile.emit.target;
    Process *firmware = start_virtual_board(cx, target, &options->compile.memory.pools, &options->device);
    printf("The firmware for %s runs %s, at %s. Ctrl-C stops it.\n", target->name,
           is_emulated(target) ? "under QEMU" : "on this machine", options->device.port);
    fflush(stdout);
    keep_virtual_board(cx, firmware);
}

void device_sources_command(Context *cx, const Options *options) {
    write_device_sources(cx, options->output);
    if (options->json)
        write_empty_object();
    else
        printf("Wrote %s and its sources; build the .c files with your firmware.\n",
               path_join(cx, options->output, "service.h"));
}
