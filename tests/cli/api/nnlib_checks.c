/* The stand-in for Cadence's NN library must be as strict as the library, or the tests through it show
 * nothing. */
#undef NDEBUG
#include <assert.h>
#include <xa_nnlib_api.h>

__attribute__((aligned(16))) static unsigned char scratch[1024];
static const WORD8 weights[] = {1, 2, 3, 4, 5, 6, 7, 8}, image[] = {10, 20, 30, 40};
static const int bias[] = {100, -100};
static int multipliers[] = {1 << 30, 1 << 30}, shifts[] = {-1, -1};
static WORD8 out[4];

static int multiply(int row_stride, int vector_step, int in_zero_bias, int out_zero_bias) {
    return xa_nn_matmul_per_chan_sym8sxasym8s_asym8s(out, weights, image, bias, 2, 4, row_stride, 1,
                                                     vector_step, 2, 1, in_zero_bias, multipliers, shifts,
                                                     out_zero_bias);
}

static void check_products(void) {
    /* 100 + 0 + 20 + 60 + 120 and -100 + 0 + 60 + 140 + 240, each over 4, less 5 */
    assert(multiply(4, 4, -10, -5) == 0 && out[0] == 70 && out[1] == 80);
    assert(multiply(4, 4, 128, -128) == 0);
    assert(multiply(4, 4, -128, 0) == -1 && multiply(4, 4, 0, 128) == -1);
    assert(multiply(3, 4, 0, 0) == -1 && multiply(4, 0, 0, 0) == -1);
}

static int filter(const int *biases, int top, void *work) {
    return xa_nn_conv2d_depthwise_per_chan_sym8sxasym8s(out, weights, image, biases, 2, 1, 2, 2, 1, 1, 1, 1,
                                                        0, top, 1, 1, 0, multipliers, shifts, 0, 0, 0, work);
}

static void check_windows(void) {
    /* 100 + 10 + 90 and -100 + 40 + 160, each over 4 */
    assert(filter(bias, 0, scratch) == 0 && out[0] == 50 && out[1] == 25);
    const int bytes = xa_nn_conv2d_depthwise_getsize(2, 1, 2, 2, 1, 1, 1, 1, 0, 0, 1, 1, -4, 0);
    assert(bytes > 0);
    for (int i = 0; i < (int)sizeof scratch; i++) assert((scratch[i] != 0) == (i < bytes));
    assert(filter(bias, 0, scratch + 8) == (STAND_IN_HIFI == 5 ? -1 : 0));
    assert(filter(bias, 0, scratch + 4) == -1 && filter(bias, 0, NULL) == -1);
    assert(filter(NULL, 0, scratch) == -1 && filter(bias, -1, scratch) == -1);
    assert(xa_nn_maxpool_8(out, image, 2, 1, 2, 3, 1, 1, 1, 0, 1, 1, 1, 0, 0, scratch) == -1);
}

static void check_elements(void) {
    const int shape[] = {1, 1, 1, 4};
    for (int shift = 0; shift <= 1; shift++)
        assert(xa_nn_elm_add_broadcast_4D_asym8sxasym8s_asym8s(out, shape, 0, shift, 1 << 30, -128, 127,
                                                               image, shape, 0, 0, 1 << 30, image, shape, 0,
                                                               0, 1 << 30, 20) == -shift);
    float reals[] = {0.5F, 1.5F, -2.5F, 0.49999997F};
    assert(xa_nn_elm_quantize_f32_asym8s(out, reals, 1, 0, 4) == 0);
    assert(out[0] == 1 && out[1] == 2 && out[2] == -3 && out[3] == 0);
    assert(xa_nn_elm_quantize_f32_asym8s(out, reals, 0, 0, 4) == -1);
    assert(xa_nn_vec_tanh_f32_f32(reals, reals, 4) == -1 &&
           xa_nn_elm_add_f32xf32_f32(reals + 1, reals, reals, 2) == -1);
}

int main(void) {
    check_products();
    check_windows();
    check_elements();
    return 0;
}
