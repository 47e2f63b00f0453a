/* PyTorch's type promotion, for the operators whose result's record does not show it. */
#ifndef TINE_IMPORT_PT2_PROMOTION_H
#define TINE_IMPORT_PT2_PROMOTION_H

#include "import/pt2/call.h"

/* The type to which PyTorch converts both arguments, which may be F16, BF16 or F64. */
DType common_dtype(Call *call, const char *a, const char *b);

/* An operand of a comparison in that type. A number wraps round or is rounded, as in PyTorch. */
Value *compared_operand(Call *call, const char *name, DType common);

/* What an elementwise operator computes in. That is its result's type, unless it writes to a given tensor. */
DType arithmetic_dtype(Call *call);

#endif
