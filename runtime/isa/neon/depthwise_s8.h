/* The int8 depthwise microkernel, on this folder's vector_s8.h. */
#include "vector_depthwise_s8.h"
