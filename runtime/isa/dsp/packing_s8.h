/* Only the wide layers are packed so. The int8 ones are those of conv_dsp.h, which have their own layout. */
#ifndef TINE_PACKING_S8_H
#define TINE_PACKING_S8_H

enum { TINE_S8_PANEL = 4, TINE_S8_GRANULE = 4, TINE_S8_DEPTH_GROUP = 4, TINE_S8_WEIGHT_OFFSET = 0 };

#endif
