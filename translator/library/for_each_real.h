/* Includes TEMPLATE once with `real` as float and once as double. */
#include "real.h"

#define BY_TYPE(for_float, for_double) for_float
#include TEMPLATE
#undef BY_TYPE

#define BY_TYPE(for_float, for_double) for_double
#include TEMPLATE
#undef BY_TYPE
