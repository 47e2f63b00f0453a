/* The numbers of the layout that gemm_s8.h draws. Its loops take any depth group. */
#ifndef TINE_PACKING_S8_H
#define TINE_PACKING_S8_H

enum { TINE_S8_PANEL = 4, TINE_S8_GRANULE = 4, TINE_S8_DEPTH_GROUP = 1, TINE_S8_WEIGHT_OFFSET = 0 };

#endif
