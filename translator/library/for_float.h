/* Makes `real` mean float for the rest of the file. */
#include "real.h"

#define BY_TYPE(for_float, for_double) for_float
