// tine::Model drives any compiled model through its descriptor. It is C++14, and needs no C++ library, heap,
// exceptions or RTTI. docs/cpp.md describes it.
#ifndef TINE_HPP
#define TINE_HPP

#include "allocator.h"
#include "descriptor.h"
#include "tine_error.hpp"
#include "tine_view.hpp"

namespace tine {

// Bytes that the caller owns.
struct Memory {
    void *data;
    size_t bytes;
};

// All of a variable, such as a model's state or arena.
template <class T> constexpr Memory memory(T &variable) noexcept { return {&variable, sizeof variable}; }
template <class T> Memory memory(T *&pointer) = delete; // write {pointer, bytes}

// It may wrap round, but not twice in one call of the model.
using CycleCounter = uint32_t (*)();

// Of the calls that succeeded. The cycles are 0 without a counter.
struct CycleStatistics {
    uint32_t calls, last, worst;
    uint64_t total;
};

struct MemoryStatistics {
    size_t model_bytes;         // this model's state and pools
    tine_pool_usage fast, main; // of the run-time pools, with their other users; else zeros
};

// The memory, the weights and the run-time pools must outlive the load. Use it from one thread at a time.
class Model {
  public:
    enum : size_t { max_pools = 8, max_counted_tensors = 32 };

    constexpr Model() noexcept = default;
    ~Model() { unload(); }

    Model(const Model &) = delete;
    Model &operator=(const Model &) = delete;
    Model(Model &&other) noexcept : held_(other.take()), counter_(other.counter_) {}
    Model &operator=(Model &&other) noexcept {
        const Held taken = other.take();
        unload();
        held_ = taken;
        counter_ = other.counter_;
        return *this;
    }

    // Each load first unloads, and holds nothing if it fails. It fills in the setup's `pools` itself.

    // The model's pools lie end to end in one arena.
    Error load(const tine_descriptor &model, Memory state, Memory arena,
               const tine_setup &setup = {}) noexcept {
        const Error error = begin_load(model);
        return end_load(error == Error::none ? divide(state, arena) : error, setup);
    }

    // Memory for each of the model's pools, the fastest first.
    template <size_t count>
    Error load(const tine_descriptor &model, Memory state, const Memory (&pools)[count],
               const tine_setup &setup = {}) noexcept {
        const Error error = begin_load(model);
        return end_load(error == Error::none ? adopt(state, pools, count) : error, setup);
    }

    // Takes the memory from run-time pools, until it is unloaded. Only this form links allocator.c.
    Error load(const tine_descriptor &model, tine_pools &pools, const tine_setup &setup = {}) noexcept {
        const Error error = begin_load(model);
        return end_load(error == Error::none ? allocate(pools) : error, setup);
    }

    void unload() noexcept {
        if (is_loaded()) held_.model->release(held_.state);
        drop_memory();
    }

    bool is_loaded() const noexcept { return held_.model != nullptr; }

    // Null if nothing is loaded, or past the last port.
    const tine_descriptor *descriptor() const noexcept { return held_.model; }
    const tine_tensor_info *input(size_t index) const noexcept {
        return index < input_count() ? &held_.model->inputs[index] : nullptr;
    }
    const tine_tensor_info *output(size_t index) const noexcept {
        return index < output_count() ? &held_.model->outputs[index] : nullptr;
    }
    size_t input_count() const noexcept { return is_loaded() ? held_.model->input_count : 0; }
    size_t output_count() const noexcept { return is_loaded() ? held_.model->output_count : 0; }

    // Zeros unless the port is quantized. Unlike the descriptor's own figures, these follow a weights file.
    tine_quantization input_quantization(size_t index) const noexcept {
        return input(index) ? quantization(index) : tine_quantization{};
    }
    tine_quantization output_quantization(size_t index) const noexcept {
        return output(index) ? quantization(input_count() + index) : tine_quantization{};
    }

    // One call, on the caller's buffers, as in run(x, y) or run({x, mask}, {y}).
    Error run(const Input &input, const Output &output) noexcept {
        const void *source = nullptr;
        void *destination = nullptr;
        return call({&input, 1, &source}, {&output, 1, &destination});
    }

    template <size_t inputs_given, size_t outputs_given>
    Error run(const Input (&inputs)[inputs_given], const Output (&outputs)[outputs_given]) noexcept {
        const void *sources[inputs_given];
        void *destinations[outputs_given];
        return call({inputs, inputs_given, sources}, {outputs, outputs_given, destinations});
    }

    // For lists whose lengths are known only at run time.
    Error run(const Input *inputs, size_t inputs_given, const Output *outputs,
              size_t outputs_given) noexcept {
        if (inputs_given > max_counted_tensors || outputs_given > max_counted_tensors)
            return Error::too_many_tensors;
        if ((inputs_given && !inputs) || (outputs_given && !outputs)) return Error::null_pointer;
        const void *sources[max_counted_tensors];
        void *destinations[max_counted_tensors];
        return call({inputs, inputs_given, sources}, {outputs, outputs_given, destinations});
    }

    // Restores the initial state.
    Error reset() noexcept {
        return is_loaded() ? to_error(held_.model->reset(held_.state)) : Error::not_loaded;
    }

    // A streamed signal ends after so many frames of the next call.
    Error finish(int32_t frames) noexcept {
        return is_loaded() ? to_error(held_.model->finish(held_.state, frames)) : Error::not_loaded;
    }

    // The counter outlasts a load; the statistics start again with each.
    void count_cycles_with(CycleCounter counter) noexcept { counter_ = counter; }
    CycleStatistics cycle_statistics() const noexcept { return held_.cycles; }
    void clear_cycle_statistics() noexcept { held_.cycles = {}; }

    MemoryStatistics memory_statistics() const noexcept {
        MemoryStatistics statistics = {};
        if (!is_loaded()) return statistics;
        statistics.model_bytes = held_.model->state_bytes;
        for (size_t i = 0; i < held_.model->pool_count; i++)
            statistics.model_bytes += held_.model->pools[i].bytes;
        if (held_.lender) {
            statistics.fast = held_.lender->fast.usage;
            statistics.main = held_.lender->main.usage;
        }
        return statistics;
    }

  private:
    struct Held {
        const tine_descriptor *model;
        void *state;
        void *pools[max_pools];
        tine_pools *lender;
        bool (*give_back)(tine_pools *, void *); // a pointer, so that the destructor links no allocator
        CycleStatistics cycles;
    };

    // The views of one side of a call, and room for their addresses.
    template <class Bytes> struct Side {
        const AnyView<Bytes> *views;
        size_t count;
        Bytes **addresses;
    };

    template <class Bytes>
    static Error bind(const Side<Bytes> &side, const tine_tensor_info *ports, size_t port_count) noexcept {
        if (side.count != port_count) return Error::tensor_count;
        for (size_t i = 0; i < side.count; i++) {
            const Error error = side.views[i].check(ports[i]);
            if (error != Error::none) return error;
            side.addresses[i] = side.views[i].data();
        }
        return Error::none;
    }

    Error call(const Side<const void> &inputs, const Side<void> &outputs) noexcept {
        if (!is_loaded()) return Error::not_loaded;
        const tine_descriptor &model = *held_.model;
        Error error = bind(inputs, model.inputs, model.input_count);
        if (error == Error::none) error = bind(outputs, model.outputs, model.output_count);
        if (error != Error::none) return error;

        const uint32_t start = now();
        error = to_error(model.run(held_.state, inputs.addresses, outputs.addresses));
        if (error == Error::none) record(now() - start);
        return error;
    }

    uint32_t now() const noexcept { return counter_ ? counter_() : 0; }

    void record(uint32_t cycles) noexcept {
        held_.cycles.calls++;
        held_.cycles.last = cycles;
        held_.cycles.total += cycles;
        if (cycles > held_.cycles.worst) held_.cycles.worst = cycles;
    }

    tine_quantization quantization(size_t port) const noexcept {
        return held_.model->quantization(held_.state, static_cast<uint32_t>(port));
    }

    Error begin_load(const tine_descriptor &model) noexcept {
        unload();
        if (model.version > TINE_DESCRIPTOR_VERSION) return Error::version;
        if (model.pool_count > max_pools) return Error::too_many_pools;
        held_.model = &model;
        return Error::none;
    }

    Error end_load(Error error, tine_setup setup) noexcept {
        setup.pools = held_.pools;
        if (error == Error::none) error = to_error(held_.model->init(held_.state, &setup));
        if (error != Error::none) drop_memory();
        return error;
    }

    Error adopt(Memory state, const Memory *pools, size_t count) noexcept {
        if (count != held_.model->pool_count) return Error::pool_count;
        if (state.bytes < held_.model->state_bytes) return Error::out_of_memory;
        held_.state = state.data;
        for (size_t i = 0; i < count; i++) {
            if (pools[i].bytes < held_.model->pools[i].bytes) return Error::out_of_memory;
            held_.pools[i] = pools[i].data;
        }
        return Error::none;
    }

    Error divide(Memory state, Memory arena) noexcept {
        if (!arena.data) return Error::null_pointer;
        Memory pools[max_pools] = {};
        size_t end = 0;
        for (size_t i = 0; i < held_.model->pool_count; i++) {
            const tine_pool_need &need = held_.model->pools[i];
            const size_t start = (end + need.alignment - 1) / need.alignment * need.alignment;
            end = start + need.bytes;
            if (end > arena.bytes) return Error::out_of_memory;
            pools[i] = {static_cast<char *>(arena.data) + start, need.bytes};
        }
        return adopt(state, pools, held_.model->pool_count);
    }

    // The model's fastest pool has the first claim on the fast memory, and the state the next.
    Error allocate(tine_pools &pools) noexcept {
        const tine_descriptor &model = *held_.model;
        held_.lender = &pools;
        held_.give_back = tine_pools_release;
        for (size_t i = 0; i < model.pool_count; i++) {
            const tine_pool_need &need = model.pools[i];
            held_.pools[i] = i == 0 ? tine_pools_allocate_fast(&pools, need.bytes, need.alignment)
                                    : tine_pool_allocate(&pools.main, need.bytes, need.alignment);
            if (!held_.pools[i]) return Error::out_of_memory;
        }
        held_.state = tine_pools_allocate_fast(&pools, model.state_bytes, model.state_alignment);
        return held_.state ? Error::none : Error::out_of_memory;
    }

    void drop_memory() noexcept {
        const Held held = take();
        if (!held.lender) return;
        held.give_back(held.lender, held.state);
        for (void *pool : held.pools) held.give_back(held.lender, pool);
    }

    Held take() noexcept {
        const Held held = held_;
        held_ = {};
        return held;
    }

    Held held_ = {};
    CycleCounter counter_ = nullptr;
};

} // namespace tine

#endif
