/* The stand-in's functions. Zero biases of inputs are negated zero points, except in conversions and
 * reductions. */
#ifndef TINE_STAND_IN_NNLIB_PROTOTYPES_H
#define TINE_STAND_IN_NNLIB_PROTOTYPES_H

#ifndef STAND_IN_HIFI
#define STAND_IN_HIFI 5
#endif

/* Static, so that building a model compiles only what it calls. */
#define STAND_IN static __attribute__((noinline, unused)) int

typedef signed char WORD8;
typedef short WORD16;
typedef int WORD32;
typedef long long WORD64;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */

/* nnlib_products.h */

#define STAND_IN_MATRIX \
    int rows, int depth, int row_stride, int vectors, int vector_step, int out_step, int out_stride
#define STAND_IN_SCALES(Number) int in_zero_bias, Number *multipliers, Number *shifts, int out_zero_bias

STAND_IN xa_nn_matmul_per_chan_sym8sxasym8s_asym8s(WORD8 *out, const WORD8 *matrix, const WORD8 *in,
                                                   const int *bias, STAND_IN_MATRIX,
                                                   STAND_IN_SCALES(const int));
STAND_IN xa_nn_matmul_per_chan_sym8sxsym16s_sym16s(WORD16 *out, const WORD8 *matrix, const WORD16 *in,
                                                   const WORD64 *bias, STAND_IN_MATRIX,
                                                   STAND_IN_SCALES(const int));
STAND_IN xa_nn_matmul_f32xf32_f32(float *out, const float *matrix, const float *in, const float *bias,
                                  STAND_IN_MATRIX);
STAND_IN xa_nn_matXvec_acc_batch_sym8sx8_asym16s(WORD16 *out, const WORD8 *matrix, const WORD8 *in,
                                                 const int *bias, int rows, int depth, int row_stride,
                                                 int multiplier, int shift, int out_zero_bias, int vectors);

/* The stand-in has no second matrix and no shifts, and refuses them. */
#define STAND_IN_TWO_PRODUCTS                                                                      \
    WORD16 *matrix, WORD16 *matrix_2, WORD16 *in, WORD16 *in_2, WORD16 *bias, int rows, int depth, \
        int depth_2, int row_stride, int row_stride_2, int shift, int bias_shift

STAND_IN xa_nn_matXvec_16x16_32(int *out, STAND_IN_TWO_PRODUCTS);
STAND_IN xa_nn_matXvec_16x16_64(WORD64 *out, STAND_IN_TWO_PRODUCTS);

/* nnlib_windows.h. It has only the format 0, channels last, and refuses the other. */

#define STAND_IN_IMAGE int height, int width, int channels, int window_height, int window_width
#define STAND_IN_STEPS int x_stride, int y_stride, int left, int top, int out_height, int out_width
#define STAND_IN_DILATION int y_dilation, int x_dilation
#define STAND_IN_FORMATS int in_format, int out_format

STAND_IN xa_nn_conv2d_std_per_chan_sym8sxasym8s(WORD8 *out, const WORD8 *in, const WORD8 *weights,
                                                const int *bias, STAND_IN_IMAGE, int outputs, STAND_IN_STEPS,
                                                STAND_IN_SCALES(int), int out_format, void *scratch);
STAND_IN xa_nn_conv2d_std_per_chan_sym8sxsym16s(WORD16 *out, const WORD16 *in, const WORD8 *weights,
                                                const WORD64 *bias, STAND_IN_IMAGE, int outputs,
                                                STAND_IN_STEPS, STAND_IN_SCALES(int), int out_format,
                                                void *scratch);
STAND_IN xa_nn_conv2d_std_f32(float *out, const float *in, const float *weights, const float *bias,
                              STAND_IN_IMAGE, int outputs, STAND_IN_STEPS, int out_format, void *scratch);

STAND_IN xa_nn_conv2d_depthwise_per_chan_sym8sxasym8s(WORD8 *out, const WORD8 *weights, const WORD8 *in,
                                                      const int *bias, STAND_IN_IMAGE, int copies,
                                                      STAND_IN_STEPS, STAND_IN_SCALES(const int),
                                                      STAND_IN_FORMATS, void *scratch);
STAND_IN xa_nn_conv2d_depthwise_per_chan_sym8sxsym16s(WORD16 *out, const WORD8 *weights, const WORD16 *in,
                                                      const WORD64 *bias, STAND_IN_IMAGE, int copies,
                                                      STAND_IN_STEPS, STAND_IN_SCALES(const int),
                                                      STAND_IN_FORMATS, void *scratch);
STAND_IN xa_nn_conv2d_depthwise_f32(float *out, const float *weights, const float *in, const float *bias,
                                    STAND_IN_IMAGE, int copies, STAND_IN_STEPS, STAND_IN_FORMATS,
                                    void *scratch);
STAND_IN xa_nn_dilated_conv2d_depthwise_per_chan_sym8sxasym8s(WORD8 *out, const WORD8 *weights,
                                                              const WORD8 *in, const int *bias,
                                                              STAND_IN_IMAGE, int copies, STAND_IN_DILATION,
                                                              STAND_IN_STEPS, STAND_IN_SCALES(const int),
                                                              STAND_IN_FORMATS, void *scratch);
STAND_IN xa_nn_dilated_conv2d_depthwise_f32(float *out, const float *weights, const float *in,
                                            const float *bias, STAND_IN_IMAGE, int copies, STAND_IN_DILATION,
                                            STAND_IN_STEPS, STAND_IN_FORMATS, void *scratch);

#define STAND_IN_POOL(name, Element)                                                                 \
    STAND_IN name(Element *out, const Element *in, STAND_IN_IMAGE, STAND_IN_STEPS, STAND_IN_FORMATS, \
                  void *scratch)

STAND_IN_POOL(xa_nn_maxpool_8, WORD8);
STAND_IN_POOL(xa_nn_maxpool_16, WORD16);
STAND_IN_POOL(xa_nn_maxpool_f32, float);
STAND_IN_POOL(xa_nn_avgpool_8, WORD8);
STAND_IN_POOL(xa_nn_avgpool_16, WORD16);
STAND_IN_POOL(xa_nn_avgpool_f32, float);

/* nnlib_scratch.h */

STAND_IN xa_nn_conv2d_std_getsize(STAND_IN_IMAGE, int window_channels, int y_stride, int top, int x_stride,
                                  int left, int out_height, int out_width, int outputs, int precision,
                                  int weight_precision, STAND_IN_DILATION, int out_format);
STAND_IN xa_nn_conv2d_depthwise_getsize(STAND_IN_IMAGE, int copies, STAND_IN_STEPS, int precision,
                                        int in_format);
STAND_IN xa_nn_dilated_conv2d_depthwise_getsize(STAND_IN_IMAGE, int copies, STAND_IN_DILATION, STAND_IN_STEPS,
                                                int precision, int in_format);

#define STAND_IN_POOL_SIZE(name)                                                                            \
    STAND_IN name(int channels, int precision, int out_precision, int height, int width, int window_height, \
                  int window_width, STAND_IN_STEPS, STAND_IN_FORMATS)

STAND_IN_POOL_SIZE(xa_nn_maxpool_getsize);
STAND_IN_POOL_SIZE(xa_nn_avgpool_getsize);
STAND_IN xa_nn_reduce_getsize_nhwc(int precision, const int *shape, int rank, const int *axes, int axis_count,
                                   int is_mean);
STAND_IN get_softmax_scratch_size(int precision, int out_precision, int count);

/* nnlib_integers.h */

#define STAND_IN_SUM(name, Element)                                                                          \
    STAND_IN name(Element *out, const int *out_shape, int out_zero_bias, int shift, int multiplier, int low, \
                  int high, const Element *a, const int *a_shape, int a_zero_bias, int a_shift,              \
                  int a_multiplier, const Element *b, const int *b_shape, int b_zero_bias, int b_shift,      \
                  int b_multiplier, int headroom)

STAND_IN_SUM(xa_nn_elm_add_broadcast_4D_asym8sxasym8s_asym8s, WORD8);
STAND_IN_SUM(xa_nn_elm_sub_broadcast_4D_asym8sxasym8s_asym8s, WORD8);
STAND_IN_SUM(xa_nn_elm_add_broadcast_4D_asym16sxasym16s_asym16s, WORD16);
STAND_IN_SUM(xa_nn_elm_sub_broadcast_4D_asym16sxasym16s_asym16s, WORD16);
STAND_IN xa_nn_elm_mul_broadcast_4D_asym8sxasym8s_asym8s(WORD8 *out, const int *out_shape, int out_zero_bias,
                                                         int shift, int multiplier, int low, int high,
                                                         const WORD8 *a, const int *a_shape, int a_zero_bias,
                                                         const WORD8 *b, const int *b_shape, int b_zero_bias);
STAND_IN xa_nn_elm_mul_broadcast_4D_sym16sxsym16s_sym16s(WORD16 *out, const int *out_shape, int shift,
                                                         int multiplier, int low, int high, const WORD16 *a,
                                                         const int *a_shape, const WORD16 *b,
                                                         const int *b_shape);
STAND_IN xa_nn_elm_mul_sym16sxsym16s_asym8s(WORD8 *out, int out_zero_bias, int shift, int multiplier, int low,
                                            int high, const WORD16 *a, const WORD16 *b, int count);
STAND_IN xa_nn_elm_add_16x16_16(WORD16 *out, const WORD16 *a, const WORD16 *b, int count);
STAND_IN xa_nn_elm_min_8x8_8(WORD8 *out, const WORD8 *a, const WORD8 *b, int count);
STAND_IN xa_nn_elm_max_8x8_8(WORD8 *out, const WORD8 *a, const WORD8 *b, int count);
STAND_IN xa_nn_vec_activation_min_max_8_8(WORD8 *out, const WORD8 *in, int low, int high, int count);
STAND_IN xa_nn_vec_activation_min_max_16_16(WORD16 *out, const WORD16 *in, int low, int high, int count);

#define STAND_IN_REQUANTIZE(name, In, Out)                                                                \
    STAND_IN name(Out *out, const In *in, int in_zero_bias, int out_zero_bias, int shift, int multiplier, \
                  int count)

STAND_IN_REQUANTIZE(xa_nn_elm_requantize_asym8s_asym8s, WORD8, WORD8);
STAND_IN_REQUANTIZE(xa_nn_elm_requantize_asym16s_asym8s, WORD16, WORD8);
STAND_IN_REQUANTIZE(xa_nn_elm_requantize_asym16s_asym16s, WORD16, WORD16);

/* It reduces the first of two axes only, and refuses the rest. */
#define STAND_IN_REDUCED(Element)                                                                           \
    Element *out, const int *out_shape, const Element *in, const int *shape, const int *axes, int out_rank, \
        int rank, int axis_count
#define STAND_IN_MEAN(name, Element)                                                                         \
    STAND_IN name(STAND_IN_REDUCED(Element), int in_zero_bias, int multiplier, int shift, int out_zero_bias, \
                  void *scratch)

STAND_IN_MEAN(xa_nn_reduce_mean_4D_asym8s_asym8s, WORD8);
STAND_IN_MEAN(xa_nn_reduce_mean_4D_asym16s_asym16s, WORD16);
STAND_IN xa_nn_reduce_max_4D_asym8s_asym8s(STAND_IN_REDUCED(WORD8), void *scratch);
STAND_IN xa_nn_reduce_max_4D_asym16s_asym16s(STAND_IN_REDUCED(WORD16), void *scratch);

/* nnlib_fixed_point.h */

STAND_IN xa_nn_vec_sigmoid_16_16(WORD16 *out, const WORD16 *in, int count);
STAND_IN xa_nn_vec_tanh_16_16(WORD16 *out, const WORD16 *in, int whole_bits, int count);
STAND_IN xa_nn_vec_softmax_asym8s_asym8s(WORD8 *out, const WORD8 *in, int least, int shift, int multiplier,
                                         int count, void *scratch);

/* nnlib_floats.h */

#define STAND_IN_UNARY(name) STAND_IN name(float *out, const float *in, int count)
#define STAND_IN_BINARY(name) STAND_IN name(float *out, const float *a, const float *b, int count)
#define STAND_IN_BROADCAST(name)                                                                        \
    STAND_IN name(float *out, const int *out_shape, const float *a, const int *a_shape, const float *b, \
                  const int *b_shape)

STAND_IN_UNARY(xa_nn_vec_sigmoid_f32_f32);
STAND_IN_UNARY(xa_nn_vec_tanh_f32_f32);
STAND_IN_UNARY(xa_nn_vec_softmax_f32_f32);
STAND_IN_UNARY(xa_nn_vec_relu_std_f32_f32);
STAND_IN_UNARY(xa_nn_elm_sqrt_f32_f32);
STAND_IN_UNARY(xa_nn_elm_rsqrt_f32_f32);
STAND_IN_UNARY(xa_nn_elm_round_f32_f32);
STAND_IN_BINARY(xa_nn_elm_add_f32xf32_f32);
STAND_IN_BINARY(xa_nn_elm_sub_f32xf32_f32);
STAND_IN_BINARY(xa_nn_elm_mul_f32xf32_f32);
STAND_IN_BINARY(xa_nn_elm_div_f32xf32_f32);
STAND_IN_BINARY(xa_nn_elm_mul_acc_f32xf32_f32);
STAND_IN_BROADCAST(xa_nn_elm_sub_broadcast_4D_f32xf32_f32);
STAND_IN xa_nn_vec_activation_min_max_f32_f32(float *out, const float *in, float low, float high, int count);
STAND_IN xa_nn_memset_f32_f32(float *out, float number, int count);
STAND_IN xa_nn_elm_quantize_f32_asym8s(WORD8 *out, const float *in, float scale, int zero_bias, int count);
STAND_IN xa_nn_elm_quantize_f32_asym16s(WORD16 *out, const float *in, float scale, int zero_bias, int count);
STAND_IN xa_nn_elm_dequantize_asym8s_f32(float *out, const WORD8 *in, int zero_bias, float scale, int count);
STAND_IN xa_nn_elm_dequantize_asym16s_f32(float *out, const WORD16 *in, int zero_bias, float scale,
                                          int count);

/* nnlib_moves.h */

#define STAND_IN_TRANSPOSE(name, Element)                                                                    \
    STAND_IN name(Element *out, const int *out_shape, const Element *in, const int *shape, const int *order, \
                  int out_rank, int rank)

STAND_IN_TRANSPOSE(xa_nn_transpose_8_8, WORD8);
STAND_IN_TRANSPOSE(xa_nn_transpose_16_16, WORD16);
STAND_IN xa_nn_memmove_8_8(void *to, const void *from, int count);

#if STAND_IN_HIFI == 5
STAND_IN_BINARY(xa_nn_elm_min_f32xf32_f32);
STAND_IN_BINARY(xa_nn_elm_max_f32xf32_f32);
STAND_IN_BROADCAST(xa_nn_elm_add_broadcast_4D_f32xf32_f32);
STAND_IN_BROADCAST(xa_nn_elm_mul_broadcast_4D_f32xf32_f32);
STAND_IN_BROADCAST(xa_nn_elm_div_broadcast_4D_f32xf32_f32);
STAND_IN_TRANSPOSE(xa_nn_transpose_32_32, int);
#endif

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
