// The record of the C++ interface: add to this file, but change nothing in it. It needs no library.
// test_descriptor.py says how the models are compiled, and sends two weights files to standard input.
#include "total_kernels/tine.hpp"

#include "smooth_kernels/tine.hpp" // a second model's copy

#include "halved.h"
#include "net.h"
#include "pooled.h"
#include "smooth.h"
#include "swapped.h"
#include "total.h"
#include "twice.h"

extern "C" {
#include "dma_model.h"
#include "platform.h"
}

using tine::Error;
using tine::memory;
using tine::Model;
using tine::view;

static_assert(!__is_constructible(Model, const Model &) && !__is_assignable(Model &, const Model &),
              "a model cannot be copied");
static_assert(tine::Shape{2, 3, 4}.elements() == 24 && tine::Shape{}.elements() == 1, "shapes are constants");

namespace {

int failures;

template <size_t size> void check(bool holds, const char (&text)[size]) {
    if (holds) return;
    tine_platform_write(text, size - 1);
    failures++;
}

#define CHECK(...) check(__VA_ARGS__, "failed: " #__VA_ARGS__ "\n")
#define OK(...) CHECK((__VA_ARGS__) == Error::none)
#define BUFFER alignas(128)

// The ports of total.txt, which adds x to {10, 20, 30, 40} and picks from the reversed sum.
BUFFER const float x[4] = {1, 2, 3, 4};
BUFFER const int64_t first[1] = {0};
BUFFER float picked[1];
BUFFER float sum[4];

total_state state;
total_arena arena;

float step(Model &model) { return model.run({x, first}, {picked, sum}) == Error::none ? picked[0] : -1; }

void runs_on_the_callers_memory() {
    Model model;
    OK(model.load(total_descriptor, memory(state), memory(arena)));
    CHECK(model.descriptor() == &total_descriptor && model.input_count() == 2 && model.output_count() == 2);
    CHECK(model.input(1)->element == TINE_ELEMENT_I64 && !model.input(2) && !model.output(2));
    CHECK(step(model) == 44);
    CHECK(step(model) == 48);
    const tine::View<float> result = view(sum).reshaped(*model.output(1));
    CHECK(result.data() == sum && result.shape() == tine::Shape{1, 4} && result(0, 2) == 36);
    OK(model.reset());
    CHECK(step(model) == 44);

    const tine::Input inputs[] = {view(x, {1, 4}), {first, TINE_ELEMENT_I64, *model.input(1)}};
    const tine::Output outputs[] = {picked, result};
    OK(model.run(inputs, 2, outputs, 2));
    CHECK(picked[0] == 48);
    CHECK(model.memory_statistics().model_bytes == sizeof state + TOTAL_ARENA_BYTES);
    CHECK(model.memory_statistics().main.capacity == 0);
}

void views_index_and_reshape() {
    int16_t cells[6] = {1, 2, 3, 4, 5, 6};
    const tine::View<int16_t> table = view(cells, {2, 3});
    table(1, 0) = 40;
    int total = 0;
    for (int16_t cell : table) total += cell;
    CHECK(cells[3] == 40 && table[5] == 6 && total == 57 && table.reshaped({3, 2})(1, 0) == 3);
    CHECK(table && !table.reshaped({2, 2}) && table.reshaped({2, 2}).size() == 0);
    CHECK(table.shape() != tine::Shape{3, 2} && table.shape() != tine::Shape{2, 3, 1});
}

void refuses_wrong_tensors() {
    Model model;
    CHECK(model.run(x, sum) == Error::not_loaded && model.reset() == Error::not_loaded);
    CHECK(model.finish(0) == Error::not_loaded && !model.input(0) && model.input_quantization(0).scale == 0);
    OK(model.load(total_descriptor, memory(state), memory(arena)));
    BUFFER const int32_t narrow[1] = {0};
    BUFFER const int64_t beyond[1] = {4};
    CHECK(model.run(x, sum) == Error::tensor_count);
    CHECK(model.run({x, first}, {picked}) == Error::tensor_count);
    CHECK(model.run({x, narrow}, {picked, sum}) == Error::element_type);
    CHECK(model.run({view(x, {4, 1}), first}, {picked, sum}) == Error::shape);
    CHECK(model.run({x, first}, {picked, view(sum, 3)}) == Error::shape);
    CHECK(model.run({view<const float>(nullptr, 4), first}, {picked, sum}) == Error::null_pointer);
    CHECK(model.run(nullptr, 2, nullptr, 2) == Error::null_pointer);
    CHECK(model.run(nullptr, Model::max_counted_tensors + 1, nullptr, 2) == Error::too_many_tensors);
    CHECK(model.finish(0) == Error::frames);
    CHECK(step(model) == 44); // none of those touched the state
    CHECK(model.run({x, beyond}, {picked, sum}) == Error::index);
    CHECK(*tine::text(Error::shape) == 'a' && *tine::text(Error::none) == 'o');
}

void refuses_wrong_memory() {
    static pooled_state pooled;
    static pooled_arena whole;
    static pooled_fast_pool fast;
    static pooled_slow_pool slow;
    Model model;
    OK(model.load(pooled_descriptor, memory(pooled), {memory(fast), memory(slow)}));
    CHECK(step(model) == 44);
    OK(model.load(pooled_descriptor, memory(pooled), memory(whole)));
    CHECK(step(model) == 44);

    CHECK(model.load(pooled_descriptor, {&pooled, 1}, memory(whole)) == Error::out_of_memory);
    CHECK(!model.is_loaded());
    CHECK(model.load(pooled_descriptor, memory(pooled), {&whole, 1}) == Error::out_of_memory);
    CHECK(model.load(pooled_descriptor, memory(pooled), {{&fast, 1}, memory(slow)}) == Error::out_of_memory);
    CHECK(model.load(total_descriptor, memory(state), {memory(fast), memory(slow)}) == Error::pool_count);
    CHECK(model.load(total_descriptor, memory(state), {nullptr, sizeof arena}) == Error::null_pointer);
    CHECK(model.load(total_descriptor, memory(state), {arena.bytes + 1, sizeof arena}) == Error::misaligned);

    tine_descriptor strange = total_descriptor;
    strange.pool_count = Model::max_pools + 1;
    CHECK(model.load(strange, memory(state), memory(arena)) == Error::too_many_pools);
    strange.version++;
    CHECK(model.load(strange, memory(state), memory(arena)) == Error::version);
}

tine_pools &fresh_pools(size_t fast_bytes, size_t main_bytes) {
    static uint8_t fast[1 << 14], main[1 << 16];
    static tine_pools pools;
    tine_pool_init(&pools.fast, fast, fast_bytes);
    tine_pool_init(&pools.main, main, main_bytes);
    return pools;
}

uint32_t used(const tine_pools &pools) { return pools.fast.usage.used + pools.main.usage.used; }

Model &&moved(Model &model) { return static_cast<Model &&>(model); }

int releases;

void owns_its_load() {
    tine_descriptor counted = total_descriptor;
    counted.release = [](void *) { return releases++, TINE_OK; };
    tine_pools &pools = fresh_pools(1 << 14, 1 << 16);
    {
        Model one, other;
        OK(one.load(counted, pools));
        const uint32_t each = used(pools);
        OK(other.load(counted, pools));
        CHECK(step(one) == 44 && step(other) == 44 && step(one) == 48 && used(pools) == 2 * each);
        Model heir(moved(one));
        CHECK(!one.is_loaded()); // NOLINT(clang-analyzer-cplusplus.Move): that is promised
        CHECK(step(heir) == 52 && releases == 0);
        other = moved(heir);
        CHECK(releases == 1 && used(pools) == each && step(other) == 56);
        other = moved(other);
        CHECK(step(other) == 60);
    }
    CHECK(releases == 2 && used(pools) == 0 && pools.fast.usage.peak > 0);
}

void takes_memory_from_pools() {
    Model model;
    tine_pools &pools = fresh_pools(1 << 14, 1 << 16);
    OK(model.load(net_descriptor, pools));
    const tine::MemoryStatistics statistics = model.memory_statistics();
    CHECK(statistics.fast.used > NET_FAST_POOL_BYTES && statistics.main.used > NET_SLOW_POOL_BYTES);
    CHECK(statistics.model_bytes == sizeof(net_state) + NET_FAST_POOL_BYTES + NET_SLOW_POOL_BYTES);
    model.unload();
    CHECK(used(pools) == 0);

    OK(model.load(total_descriptor, fresh_pools(0, 1 << 16)));
    CHECK(step(model) == 44);
    model.unload();
    CHECK(model.load(net_descriptor, fresh_pools(1 << 14, 0)) == Error::out_of_memory);
    CHECK(!model.is_loaded() && pools.fast.usage.peak > 0 && used(pools) == 0);
}

uint32_t ticks, tick_length;

void counts_cycles() {
    Model model;
    model.count_cycles_with([] { return ticks += tick_length; });
    OK(model.load(total_descriptor, memory(state), memory(arena)));
    ticks = UINT32_MAX - 100, tick_length = 70; // wraps round within the call
    step(model);
    tick_length = 30;
    step(model);
    CHECK(model.run(x, sum) == Error::tensor_count);
    const tine::CycleStatistics cycles = model.cycle_statistics();
    CHECK(cycles.calls == 2 && cycles.last == 30 && cycles.worst == 70 && cycles.total == 100);
    model.clear_cycle_statistics();
    CHECK(model.cycle_statistics().calls == 0 && model.cycle_statistics().worst == 0);
}

void finishes_a_stream() {
    Model model;
    OK(model.load(smooth_descriptor, fresh_pools(0, 1 << 16)));
    BUFFER const float gain[1] = {10};
    BUFFER float y[4];
    CHECK(model.finish(SMOOTH_HOP + 1) == Error::frames);
    OK(model.finish(3));
    OK(model.run({x, gain}, {y}));
    CHECK(model.output(0)->delay == 1 && y[1] == 30 && y[2] == 60 && y[3] == 50);
}

void moves_tiles_through_the_port() {
    static tine_transfer transfers[TINE_DMA_CHANNELS];
    BUFFER static float input[NET_INPUT_0_ELEMENTS];
    BUFFER static float copied[NET_OUTPUT_0_ELEMENTS];
    BUFFER static float moved[NET_OUTPUT_0_ELEMENTS];
    input[0] = 1;
    const tine_dma dma = {transfers, tine_model_start, tine_model_wait, nullptr, nullptr};
    tine_setup setup = {};
    setup.dma = &dma;
    tine_pools &pools = fresh_pools(1 << 14, 1 << 16);
    Model model;
    OK(model.load(net_descriptor, pools));
    OK(model.run(input, copied));
    CHECK(transfers[0].bytes == 0);
    OK(model.load(net_descriptor, pools, setup));
    OK(model.run(input, moved));
    CHECK(transfers[0].bytes > 0 && moved[0] != 0);
    for (size_t i = 0; i < NET_OUTPUT_0_ELEMENTS; i++) CHECK(moved[i] == copied[i]);
}

// What a model of twice.txt's form makes of a half.
bool scales_by(Model &model, float factor) {
    const tine_quantization in = model.input_quantization(0), out = model.output_quantization(0);
    BUFFER const int8_t input[2] = {static_cast<int8_t>(0.5F / in.scale + static_cast<float>(in.zero_point))};
    BUFFER int8_t output[2] = {};
    if (model.run(input, output) != Error::none) return false;
    const float error = out.scale * static_cast<float>(output[0] - out.zero_point) - factor / 2;
    return -0.05F < error && error < 0.05F;
}

void takes_integers_and_halves() {
    tine_pools &pools = fresh_pools(0, 1 << 16);
    Model twice, halved;
    OK(twice.load(twice_descriptor, pools));
    CHECK(scales_by(twice, 2) && twice.output_quantization(0).scale == TWICE_OUTPUT_0_SCALE);
    BUFFER const tine_f16 input[2] = {tine_f16_from_float(3), 0};
    BUFFER tine_f16 output[2] = {};
    OK(halved.load(halved_descriptor, pools));
    OK(halved.run(input, output));
    CHECK(tine_f16_to_float(output[0]) == 1.5F);
}

void swaps_weights_files() {
    BUFFER static uint8_t file[SWAPPED_WEIGHTS_FILE_BYTES];
    tine_setup setup = {};
    setup.weights = file;
    setup.weights_bytes = sizeof file;
    tine_pools &pools = fresh_pools(0, 1 << 16);
    Model model;
    for (int factor = 2; factor <= 3; factor++) {
        model.unload();
        CHECK(tine_platform_read(file, sizeof file));
        OK(model.load(swapped_descriptor, pools, setup));
        CHECK(scales_by(model, static_cast<float>(factor)));
    }
    CHECK(model.load(swapped_descriptor, pools) == Error::null_pointer);
    file[sizeof file - 1] ^= 1;
    CHECK(model.load(swapped_descriptor, pools, setup) == Error::weights_damaged && used(pools) == 0);
}

} // namespace

#if !__STDC_HOSTED__
extern "C" int main(); // or its name would be mangled like any other
#endif

int main() {
    runs_on_the_callers_memory();
    views_index_and_reshape();
    refuses_wrong_tensors();
    refuses_wrong_memory();
    owns_its_load();
    takes_memory_from_pools();
    counts_cycles();
    finishes_a_stream();
    moves_tiles_through_the_port();
    takes_integers_and_halves();
    swaps_weights_files();
    if (!failures) tine_platform_write("passed\n", 7);
    return failures != 0;
}
