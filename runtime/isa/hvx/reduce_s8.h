/* int8 pooling and means, on this folder's vector_s8.h. */
#include "vector_reduce_s8.h"
