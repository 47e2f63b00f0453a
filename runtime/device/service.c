/* One function for each request. Nothing in a request is trusted. */
#include "service.h"

#include "device_memory.h"
#include "residents.h"

typedef struct {
    tine_service *service;
    const tine_frame_body *request;
    size_t request_bytes;
    tine_resident *model; /* that the request's handle names, if any */
    tine_frame_body *reply;
    size_t reply_bytes;
} exchange;

static void record(tine_service *service, uint16_t request, tine_device_status status, uint32_t handle) {
    service->log.events[service->log.count++ % TINE_LOG_EVENTS] =
        (tine_event){request, (uint16_t)status, handle};
    service->failures += status != TINE_DEVICE_OK;
}

/* Into zeros, of which one stays. */
static void copy_name(char *to, size_t room, const char *name) {
    for (size_t i = 0; i + 1 < room && name[i]; i++) to[i] = name[i];
}

static bool lies_within(uint32_t offset, uint32_t bytes, uint32_t size) {
    return offset <= size && bytes <= size - offset;
}

static bool lacks_weights(const tine_resident *model) {
    return model->module.descriptor->weights_bytes && !model->weights;
}

static void abandon_transfer(tine_service *service) {
    if (!service->transfer.block) return;
    record(service, TINE_REQUEST_BEGIN, TINE_DEVICE_TRANSFER_ABANDONED, service->transfer.handle);
    service->abandoned_handle = service->transfer.handle;
    tine_pools_release(service->config.loader.pools, service->transfer.block);
    service->transfer.block = NULL;
}

static tine_device_status check_transfer(const tine_service *service, uint32_t handle) {
    if (service->transfer.block && handle == service->transfer.handle) return TINE_DEVICE_OK;
    return handle && handle == service->abandoned_handle ? TINE_DEVICE_TRANSFER_ABANDONED
                                                         : TINE_DEVICE_STALE_HANDLE;
}

static tine_device_status on_ping(exchange *call) {
    tine_service *service = call->service;
    abandon_transfer(service);
    for (tine_resident *model = service->models, *next; model; model = next) {
        next = model->next;
        if (model->is_temporary) tine_drop_resident(service, model);
    }
    tine_identity *identity = &call->reply->identity;
    copy_name(identity->target, sizeof identity->target, service->config.loader.target);
    identity->shared_bytes = service->config.shared_bytes;
    return TINE_DEVICE_OK;
}

static tine_device_status on_status(exchange *call) {
    const tine_service *service = call->service;
    const tine_pools *pools = service->config.loader.pools;
    call->reply->status = (tine_status_report){pools->fast.usage, pools->main.usage,
                                               service->models ? service->models->handle : 0,
                                               service->inferences, service->failures};
    return TINE_DEVICE_OK;
}

static tine_device_status on_log(exchange *call) {
    call->reply->log = call->service->log;
    return TINE_DEVICE_OK;
}

static tine_device_status on_begin(exchange *call) {
    tine_service *service = call->service;
    abandon_transfer(service);
    uint8_t *block = tine_reserve_file(&service->config.loader, call->request->number);
    if (!block) return TINE_DEVICE_POOL_EXHAUSTED;
    call->reply->handle = tine_new_handle(service);
    service->transfer = (tine_upload){call->reply->handle, call->request->number, 0, block};
    return TINE_DEVICE_OK;
}

/* These two are NULL unless all of the span exists. */
static uint8_t *in_port(const tine_resident *model, const tine_data_range *span) {
    const tine_tensor_info *port = tine_port_info(model->module.descriptor, span->port);
    if (!port || !lies_within(span->offset, span->bytes, port->bytes)) return NULL;
    return (uint8_t *)model->instance.inputs[span->port] + span->offset;
}

static uint8_t *in_shared_memory(const tine_service_config *config, const tine_data_range *span) {
    if (!config->shared || !lies_within(span->shared_offset, span->bytes, config->shared_bytes)) return NULL;
    return (uint8_t *)config->shared + span->shared_offset;
}

/* A file arrives in order, so that counting its bytes shows it to be whole. */
static uint8_t *in_transfer(const tine_upload *transfer, const tine_data_range *span) {
    if (span->offset != transfer->received || !lies_within(span->offset, span->bytes, transfer->bytes))
        return NULL;
    return transfer->block + span->offset;
}

static tine_device_status on_write(exchange *call) {
    tine_service *service = call->service;
    const tine_service_config *config = &service->config;
    const tine_data_range *span = &call->request->span;
    const bool is_in_frame = span->shared_offset == TINE_IN_FRAME;
    if (call->request_bytes - sizeof *span != (is_in_frame ? span->bytes : 0))
        return TINE_DEVICE_FRAME_MALFORMED;
    const tine_device_status status = call->model ? TINE_DEVICE_OK : check_transfer(service, span->handle);
    if (status != TINE_DEVICE_OK) return status;

    const uint8_t *from = is_in_frame ? call->request->data + sizeof *span : in_shared_memory(config, span);
    uint8_t *to = call->model ? in_port(call->model, span) : in_transfer(&service->transfer, span);
    if (!from || !to) return TINE_DEVICE_OUT_OF_RANGE;
    if (!is_in_frame && config->invalidate) config->invalidate(config->loader.context, from, span->bytes);
    memcpy(to, from, span->bytes);
    if (!call->model) service->transfer.received += span->bytes;
    return TINE_DEVICE_OK;
}

static tine_device_status on_read(exchange *call) {
    const tine_service_config *config = &call->service->config;
    const tine_data_range *span = &call->request->span;
    const bool is_in_frame = span->shared_offset == TINE_IN_FRAME;
    const uint8_t *from = in_port(call->model, span);
    uint8_t *to = is_in_frame ? call->reply->data : in_shared_memory(config, span);
    if (!from || !to || (is_in_frame && span->bytes > TINE_CHUNK_BYTES)) return TINE_DEVICE_OUT_OF_RANGE;
    memcpy(to, from, span->bytes);
    if (is_in_frame) call->reply_bytes = span->bytes;
    if (!is_in_frame && config->clean) config->clean(config->loader.context, to, span->bytes);
    return TINE_DEVICE_OK;
}

static tine_device_status on_load(exchange *call) {
    tine_service *service = call->service;
    const tine_load_request *load = &call->request->load;
    const tine_upload file = service->transfer;
    tine_device_status status = check_transfer(service, load->transfer);
    if (status != TINE_DEVICE_OK) return status;
    if (file.received != file.bytes) return TINE_DEVICE_TRANSFER_INCOMPLETE;

    service->transfer.block = NULL;
    tine_resident *model = tine_find_resident(service, load->model);
    status = load->model ? tine_give_weights(service, model, file.block, file.bytes)
                         : tine_add_resident(service, file.block, file.bytes, &model);
    if (status != TINE_DEVICE_OK) return status;
    if (!load->model) model->is_temporary = load->is_temporary;
    call->reply->handle = load->model ? model->weights_handle : model->handle;
    record(service, TINE_REQUEST_LOAD, TINE_DEVICE_OK, call->reply->handle);
    return TINE_DEVICE_OK;
}

static tine_device_status on_unload(exchange *call) {
    tine_service *service = call->service;
    const uint32_t handle = call->request->handle;
    tine_resident *owner = service->models;
    while (owner && !(owner->weights && owner->weights_handle == handle)) owner = owner->next;
    if (call->model)
        tine_drop_resident(service, call->model);
    else if (owner)
        tine_drop_weights(service, owner);
    else
        return TINE_DEVICE_STALE_HANDLE;
    record(service, TINE_REQUEST_UNLOAD, TINE_DEVICE_OK, handle);
    return TINE_DEVICE_OK;
}

static tine_device_status on_model(exchange *call) {
    const tine_resident *model = call->model;
    const tine_descriptor *descriptor = model->module.descriptor;
    tine_model_report *report = &call->reply->model;
    report->next_model = model->next ? model->next->handle : 0;
    report->checksum = ((const tine_module_header *)model->module.block)->checksum;
    report->weights = model->weights_handle;
    report->weights_bytes = descriptor->weights_bytes;
    report->input_count = descriptor->input_count;
    report->output_count = descriptor->output_count;
    report->hop = descriptor->hop;
    report->flush_calls = descriptor->flush_calls;
    copy_name(report->name, sizeof report->name, descriptor->name);
    return TINE_DEVICE_OK;
}

static tine_device_status on_port(exchange *call) {
    const tine_descriptor *descriptor = call->model->module.descriptor;
    const uint32_t number = call->request->item.number;
    const tine_tensor_info *port = tine_port_info(descriptor, number);
    if (!port) return TINE_DEVICE_OUT_OF_RANGE;
    tine_port_report *report = &call->reply->port;
    report->element = port->element;
    report->rank = port->rank;
    report->bytes = port->bytes;
    for (uint32_t i = 0; i < port->rank && i < TINE_MAX_RANK; i++) report->shape[i] = port->shape[i];
    report->quantization = descriptor->quantization(call->model->instance.state, number);
    report->time_axis = port->time_axis;
    report->frames = port->frames;
    report->delay = port->delay;
    copy_name(report->name, sizeof report->name, port->name);
    return TINE_DEVICE_OK;
}

static uint32_t ticks(const tine_service_config *config) {
    return config->clock ? config->clock(config->loader.context) : 0;
}

static tine_device_status on_infer(exchange *call) {
    const tine_instance *instance = &call->model->instance;
    const uint32_t start = ticks(&call->service->config);
    const tine_status status =
        instance->descriptor->run(instance->state, (const void *const *)instance->inputs, instance->outputs);
    call->reply->number = ticks(&call->service->config) - start;
    call->service->inferences += status == TINE_OK;
    return (tine_device_status)status;
}

static tine_device_status on_finish(exchange *call) {
    const tine_instance *instance = &call->model->instance;
    return (tine_device_status)instance->descriptor->finish(instance->state,
                                                            (int32_t)call->request->item.number);
}

static tine_device_status on_reset(exchange *call) {
    tine_service *service = call->service;
    const tine_resident *model = call->model;
    if (model && lacks_weights(model)) return TINE_DEVICE_NEEDS_WEIGHTS;
    if (model) return (tine_device_status)model->module.descriptor->reset(model->instance.state);
    if (call->request->handle) return TINE_DEVICE_STALE_HANDLE;
    abandon_transfer(service);
    while (service->models) tine_drop_resident(service, service->models);
    record(service, TINE_REQUEST_RESET, TINE_DEVICE_OK, 0);
    return TINE_DEVICE_OK;
}

enum { NOTHING, A_MODEL, A_READY_MODEL, WORD = sizeof(uint32_t) };

static const struct {
    tine_device_status (*handle)(exchange *call);
    uint8_t request_bytes, reply_bytes, needs;
} handlers[] = {
    [TINE_REQUEST_PING] = {on_ping, 0, sizeof(tine_identity), NOTHING},
    [TINE_REQUEST_STATUS] = {on_status, 0, sizeof(tine_status_report), NOTHING},
    [TINE_REQUEST_LOG] = {on_log, 0, sizeof(tine_log), NOTHING},
    [TINE_REQUEST_BEGIN] = {on_begin, WORD, WORD, NOTHING},
    [TINE_REQUEST_WRITE] = {on_write, sizeof(tine_data_range), 0, NOTHING},
    [TINE_REQUEST_READ] = {on_read, sizeof(tine_data_range), 0, A_MODEL},
    [TINE_REQUEST_LOAD] = {on_load, sizeof(tine_load_request), WORD, NOTHING},
    [TINE_REQUEST_UNLOAD] = {on_unload, WORD, 0, NOTHING},
    [TINE_REQUEST_MODEL] = {on_model, WORD, sizeof(tine_model_report), A_MODEL},
    [TINE_REQUEST_PORT] = {on_port, 2 * WORD, sizeof(tine_port_report), A_READY_MODEL},
    [TINE_REQUEST_INFER] = {on_infer, WORD, WORD, A_READY_MODEL},
    [TINE_REQUEST_FINISH] = {on_finish, 2 * WORD, 0, A_READY_MODEL},
    [TINE_REQUEST_RESET] = {on_reset, WORD, 0, NOTHING},
};

static tine_device_status check_frame(const tine_frame *frame, size_t size) {
    const tine_frame_header *header = &frame->header;
    if (size > TINE_FRAME_BYTES) return TINE_DEVICE_FRAME_OVERSIZED;
    if (size < sizeof *header || header->bytes != size) return TINE_DEVICE_FRAME_MALFORMED;
    if (header->checksum != tine_frame_checksum(frame)) return TINE_DEVICE_FRAME_DAMAGED;
    if (header->version != TINE_PROTOCOL_VERSION) return TINE_DEVICE_PROTOCOL_VERSION;
    if (header->type == 0 || header->type >= sizeof handlers / sizeof *handlers)
        return TINE_DEVICE_UNKNOWN_REQUEST;
    const size_t least = sizeof *header + handlers[header->type].request_bytes;
    return size == least || (size > least && header->type == TINE_REQUEST_WRITE)
               ? TINE_DEVICE_OK
               : TINE_DEVICE_FRAME_MALFORMED;
}

static tine_device_status dispatch(exchange *call, uint16_t type) {
    if (handlers[type].needs != NOTHING && !call->model) return TINE_DEVICE_STALE_HANDLE;
    if (handlers[type].needs == A_READY_MODEL && lacks_weights(call->model)) return TINE_DEVICE_NEEDS_WEIGHTS;
    call->reply_bytes = handlers[type].reply_bytes;
    memset(call->reply, 0, call->reply_bytes);
    return handlers[type].handle(call);
}

size_t tine_answer(tine_service *service, const tine_frame *request, size_t size, tine_frame *reply) {
    const bool has_header = size >= sizeof request->header;
    const uint16_t type = has_header ? request->header.type : 0;
    tine_device_status status = check_frame(request, size);
    const bool has_handle =
        status == TINE_DEVICE_OK && size > sizeof request->header && type != TINE_REQUEST_BEGIN;
    const uint32_t handle = has_handle ? request->body.handle : 0;
    exchange call = {.service = service,
                     .request = &request->body,
                     .request_bytes = size - sizeof request->header,
                     .model = tine_find_resident(service, handle),
                     .reply = &reply->body};
    if (status == TINE_DEVICE_OK) status = dispatch(&call, type);
    if (status != TINE_DEVICE_OK) record(service, type, status, handle);
    reply->header.type = (uint16_t)(type | TINE_REPLY);
    reply->header.status = (uint16_t)status;
    reply->header.sequence = has_header ? request->header.sequence : 0;
    return tine_seal_frame(reply, status == TINE_DEVICE_OK ? call.reply_bytes : 0);
}
