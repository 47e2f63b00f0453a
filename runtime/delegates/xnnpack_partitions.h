/* What a model's generated source builds and runs XNNPACK's subgraphs with. */
#ifndef TINE_DELEGATES_XNNPACK_PARTITIONS_H
#define TINE_DELEGATES_XNNPACK_PARTITIONS_H

#include "scalar_math.h"
#include "tine.h"

#include <xnnpack.h>

#if XNN_EXTRA_BYTES > 16
#error "this XNNPACK reads further past its tensors than the 16 bytes that end the arena and the weights"
#endif

/* Its position in the partition's table is its id in the subgraph. */
typedef struct {
    enum xnn_datatype datatype;
    size_t rank, shape[XNN_MAX_TENSOR_DIMS];
    float scale;
    int32_t zero_point;
    const float *scales; /* along the first axis, instead of those two */
    const void *constant;
    uint32_t flags;
} tine_xnnpack_tensor;

typedef struct {
    const tine_xnnpack_tensor *tensors;
    uint32_t tensor_count, external_count;
    enum xnn_status (*define_nodes)(xnn_subgraph_t subgraph);
    uint32_t flags; /* of its runtime */
} tine_xnnpack_partition;

#define TINE_XNNPACK_TRY(call)                             \
    do {                                                   \
        const enum xnn_status outcome = (call);            \
        if (outcome != xnn_status_success) return outcome; \
    } while (0)

static inline enum xnn_status tine_xnnpack_define_tensor(xnn_subgraph_t subgraph,
                                                         const tine_xnnpack_tensor *tensor, uint32_t id) {
    if (tensor->scales)
        return xnn_define_channelwise_quantized_tensor_value(subgraph, tensor->datatype, tensor->scales,
                                                             tensor->rank, 0, tensor->shape, tensor->constant,
                                                             id, tensor->flags, &id);
    if (tensor->datatype == xnn_datatype_fp32)
        return xnn_define_tensor_value(subgraph, tensor->datatype, tensor->rank, tensor->shape,
                                       tensor->constant, id, tensor->flags, &id);
    return xnn_define_quantized_tensor_value(subgraph, tensor->datatype, tensor->zero_point, tensor->scale,
                                             tensor->rank, tensor->shape, tensor->constant, id, tensor->flags,
                                             &id);
}

static inline enum xnn_status tine_xnnpack_define(xnn_subgraph_t subgraph,
                                                  const tine_xnnpack_partition *partition) {
    for (uint32_t id = 0; id < partition->tensor_count; id++)
        TINE_XNNPACK_TRY(tine_xnnpack_define_tensor(subgraph, &partition->tensors[id], id));
    return partition->define_nodes(subgraph);
}

/* Binding the addresses allocates too, so it is done here, once. A failure may leave a runtime to delete. */
static inline enum xnn_status tine_xnnpack_create(xnn_runtime_t *runtime,
                                                  const tine_xnnpack_partition *partition,
                                                  pthreadpool_t threadpool,
                                                  const struct xnn_external_value *externals) {
    xnn_subgraph_t subgraph = NULL;
    TINE_XNNPACK_TRY(xnn_create_subgraph(partition->tensor_count, 0, &subgraph));
    enum xnn_status status = tine_xnnpack_define(subgraph, partition);
    if (status == xnn_status_success)
        status = xnn_create_runtime_v2(subgraph, threadpool, partition->flags, runtime);
    xnn_delete_subgraph(subgraph);
    TINE_XNNPACK_TRY(status);
    if (!*runtime) return xnn_status_out_of_memory; /* which some versions report as a success */
    return xnn_setup_runtime(*runtime, partition->external_count, externals);
}

static inline tine_status tine_xnnpack_run(xnn_runtime_t runtime) {
    return xnn_invoke_runtime(runtime) == xnn_status_success ? TINE_OK : TINE_ERROR_DELEGATE;
}

#endif
