// What can go wrong in the C++ interface.
#ifndef TINE_ERROR_HPP
#define TINE_ERROR_HPP

#include "tine.h"

namespace tine {

// The numbers never change. Those below 256 are a tine_status, from the model itself.
enum class Error : int32_t {
    none = TINE_OK,
    null_pointer = TINE_ERROR_NULL,
    misaligned = TINE_ERROR_MISALIGNED,
    not_loaded = TINE_ERROR_NOT_INITIALISED,
    index = TINE_ERROR_INDEX,
    overlap = TINE_ERROR_OVERLAP,
    delegate = TINE_ERROR_DELEGATE,
    library_call = TINE_ERROR_LIBRARY_CALL,
    library_scratch = TINE_ERROR_LIBRARY_SCRATCH,
    library_rounding = TINE_ERROR_LIBRARY_ROUNDING,
    frames = TINE_ERROR_FRAMES,
    weights_format = TINE_ERROR_WEIGHTS_FORMAT,
    weights_cut = TINE_ERROR_WEIGHTS_CUT,
    weights_damaged = TINE_ERROR_WEIGHTS_DAMAGED,
    weights_target = TINE_ERROR_WEIGHTS_TARGET,
    weights_plan = TINE_ERROR_WEIGHTS_PLAN,
    selftest = TINE_ERROR_SELFTEST,

    version = 256,
    out_of_memory,
    pool_count,
    too_many_pools,
    tensor_count,
    too_many_tensors,
    element_type,
    shape,
};

inline Error to_error(tine_status status) noexcept { return static_cast<Error>(status); }

// A few words for a log.
inline const char *text(Error error) noexcept {
    switch (error) {
    case Error::not_loaded: return "no model is loaded";
    case Error::version: return "the model is from a later Tine than this header";
    case Error::out_of_memory: return "the memory is too small for the model";
    case Error::pool_count: return "the model has another number of pools";
    case Error::too_many_pools: return "the model has more than Model::max_pools pools";
    case Error::tensor_count: return "the model has another number of inputs or outputs";
    case Error::too_many_tensors: return "too many tensors for a counted list; pass arrays";
    case Error::element_type: return "a tensor has the wrong element type";
    case Error::shape: return "a tensor has the wrong shape";
    default: return tine_status_text(static_cast<tine_status>(error));
    }
}

} // namespace tine

#endif
