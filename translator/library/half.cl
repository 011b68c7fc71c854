/* What the front end builds vload_half and vstore_half from. */
#ifndef real
#define TEMPLATE "half.cl"
#include "for_each_real.h"
#else
#include "half.h"

#if BY_TYPE(1, 0)
OVERLOAD float builtin_half_to_float(ushort code)
{
    return widen_half(code);
}
#endif

#define TO_HALF(mode, rounding) \
    OVERLOAD ushort builtin_to_half_##mode(real x) \
    { \
        return narrow_to_half(x, rounding(in_half_units(x))); \
    }

TO_HALF(rte, rint)
TO_HALF(rtz, trunc)
TO_HALF(rtp, ceil)
TO_HALF(rtn, floor)

#endif
