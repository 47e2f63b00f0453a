#include "device/remote_model.h"

#include "base/text.h"
#include "device/module.h"

static Terminal remote_terminal(const Device *device, uint32_t handle, uint32_t port) {
    static const DType dtypes[] = {
        [TINE_ELEMENT_F32] = F32,   [TINE_ELEMENT_I8] = I8,   [TINE_ELEMENT_U8] = U8,
        [TINE_ELEMENT_I16] = I16,   [TINE_ELEMENT_I32] = I32, [TINE_ELEMENT_I64] = I64,
        [TINE_ELEMENT_BOOL] = BOOL, [TINE_ELEMENT_F16] = F16};
    tine_port_report report = describe_port(device, handle, port);
    if (report.element >= (uint32_t)COUNT_OF(dtypes) || report.rank > MAX_RANK)
        fail(device->cx, "the type of %s is unknown; use the release of Tine that built the module",
             report.name);
    Type type = {dtypes[report.element],
                 {(int)report.rank, {0}},
                 {report.quantization.scale, report.quantization.zero_point}};
    for (int axis = 0; axis < type.shape.rank; axis++) type.shape.dims[axis] = report.shape[axis];
    check_shape(device->cx, type.shape);
    return (Terminal){.name = format(device->cx, "%s", report.name), .type = type};
}

RemoteModel find_remote_model(const Device *device, uint32_t handle) {
    tine_model_report report = describe_model(device, handle);
    RemoteModel model = {.device = device, .handle = handle};
    for (uint32_t i = 0; i < report.input_count; i++)
        push(device->cx, &model.inputs, remote_terminal(device, handle, i));
    for (uint32_t i = 0; i < report.output_count; i++)
        push(device->cx, &model.outputs, remote_terminal(device, handle, report.input_count + i));
    return model;
}

RemoteModel load_program(const Device *device, const Program *program, const EmitOptions *options) {
    Module module = build_module(program, options);
    uint32_t handle = upload_module(device, module.file, options->name, true);
    if (module.weights.size) upload_weights(device, module.weights, "its weights", handle);
    return find_remote_model(device, handle);
}

Tensor *new_remote_outputs(const RemoteModel *model) {
    Context *cx = model->device->cx;
    Tensor *outputs = NEW_ARRAY(cx, Tensor, model->outputs.count);
    for (int i = 0; i < model->outputs.count; i++) outputs[i] = new_tensor(cx, model->outputs.items[i].type);
    return outputs;
}

void call_remote(RemoteModel *model, const Tensor *inputs, Cue cue, Tensor *outputs) {
    const Device *device = model->device;
    uint32_t port = 0;
    if (cue.starts) reset_handle(device, model->handle);
    if (cue.ending) finish_signal(device, model->handle, (uint32_t)cue.ending - 1);
    for (int i = 0; i < model->inputs.count; i++)
        write_port(device, model->handle, port++, (Bytes){inputs[i].data, type_bytes(inputs[i].type)});
    model->ticks += infer(device, model->handle);
    for (int i = 0; i < model->outputs.count; i++)
        read_port(device, model->handle, port++, outputs[i].data, type_bytes(outputs[i].type));
}

Tensor **run_remote_calls(RemoteModel *model, const Samples *calls) {
    Tensor **results = NEW_ARRAY(model->device->cx, Tensor *, calls->calls.count);
    for (int i = 0; i < calls->calls.count; i++) {
        results[i] = new_remote_outputs(model);
        call_remote(model, calls->calls.items[i].inputs, calls->calls.items[i].cue, results[i]);
    }
    return results;
}
