#include "ops/registry.h"

#include "base/text.h"
#include "ops/attention.h"
#include "ops/concat.h"
#include "ops/elementwise.h"
#include "ops/fake_quantize.h"
#include "ops/fourier.h"
#include "ops/index.h"
#include "ops/integer_binary.h"
#include "ops/integer_reduce.h"
#include "ops/linear.h"
#include "ops/lstm_q15.h"
#include "ops/matmul.h"
#include "ops/normalize.h"
#include "ops/pool.h"
#include "ops/quantized.h"
#include "ops/recurrent.h"
#include "ops/reduce.h"
#include "ops/resample.h"
#include "ops/spectrum.h"
#include "ops/svdf.h"
#include "ops/table_softmax.h"
#include "ops/views.h"

static const Operator *const operators[] = {
    &op_concat,
    &op_pad,
    &op_floor,
    &op_ceil,
    &op_round,
    &op_trunc,
    &op_sqrt,
    &op_rsqrt,
    &op_exp,
    &op_expm1,
    &op_sinh,
    &op_cosh,
    &op_log,
    &op_log1p,
    &op_sin,
    &op_cos,
    &op_tanh,
    &op_sigmoid,
    &op_erf,
    &op_erfc,
    &op_silu,
    &op_gelu,
    &op_gelu_tanh,
    &op_atan2,
    &op_copysign,
    &op_hypot,
    &op_neg,
    &op_abs,
    &op_sign,
    &op_add,
    &op_sub,
    &op_mul,
    &op_div,
    &op_floor_div,
    &op_fmod,
    &op_remainder,
    &op_pow,
    &op_minimum,
    &op_maximum,
    &op_equal,
    &op_not_equal,
    &op_less,
    &op_less_equal,
    &op_clamp,
    &op_where,
    &op_and,
    &op_or,
    &op_xor,
    &op_shift_left,
    &op_shift_right,
    &op_to_half,
    &op_to_single,
    &op_cast,
    &op_fft,
    &op_rfft,
    &op_irfft,
    &op_integer_rfft,
    &op_integer_spectrogram,
    &op_integer_hypot,
    &op_log_spectrum,
    &op_take,
    &op_gather,
    &op_put,
    &op_scatter,
    &op_conv,
    &op_dense,
    &op_matmul,
    &op_attention,
    &op_integer_matmul,
    &op_integer_attention,
    &op_softmax,
    &op_log_softmax,
    &op_layer_norm,
    &op_rms_norm,
    &op_integer_softmax,
    &op_table_softmax,
    &op_integer_log_softmax,
    &op_integer_layer_norm,
    &op_integer_rms_norm,
    &op_max_pool,
    &op_average_pool,
    &op_quantize,
    &op_quantize_away,
    &op_dequantize,
    &op_fake_quantize,
    &op_lookup,
    &op_requantize,
    &op_reinterpret,
    &op_integer_add,
    &op_integer_sub,
    &op_integer_minimum,
    &op_integer_maximum,
    &op_integer_mul,
    &op_integer_div,
    &op_integer_mean,
    &op_integer_sum,
    &op_integer_max,
    &op_integer_min,
    &op_lstm,
    &op_gru,
    &op_rnn,
    &op_lstm_q15,
    &op_svdf,
    &op_sum,
    &op_product,
    &op_reduce_max,
    &op_reduce_min,
    &op_mean,
    &op_running_sum,
    &op_running_product,
    &op_running_max,
    &op_running_min,
    &op_top_k,
    &op_resample,
    &op_reshape,
    &op_broadcast,
    &op_transpose,
    &op_slice,
    &op_frames,
};

const Operator *find_operator(const char *name) {
    for (int i = 0; i < COUNT_OF(operators); i++)
        if (same_string(operators[i]->name, name)) return operators[i];
    return NULL;
}
