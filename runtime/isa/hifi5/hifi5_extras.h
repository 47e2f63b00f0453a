/* The functions that only the library for HiFi 5 has. */
#ifndef TINE_HIFI5_EXTRAS_H
#define TINE_HIFI5_EXTRAS_H

#include "hifi_broadcast.h"
#include "hifi_copy.h"
#include "hifi_rows.h"

TINE_HIFI_BINARY(minimum_f32, float, xa_nn_elm_min_f32xf32_f32)
TINE_HIFI_BINARY(maximum_f32, float, xa_nn_elm_max_f32xf32_f32)
TINE_HIFI_BROADCAST_F32(broadcast_add_f32, xa_nn_elm_add_broadcast_4D_f32xf32_f32)
TINE_HIFI_BROADCAST_F32(broadcast_mul_f32, xa_nn_elm_mul_broadcast_4D_f32xf32_f32)
TINE_HIFI_BROADCAST_F32(broadcast_div_f32, xa_nn_elm_div_broadcast_4D_f32xf32_f32)
TINE_HIFI_TRANSPOSE(32)

#endif
