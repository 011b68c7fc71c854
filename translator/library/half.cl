/* What the front end builds halves' roundings from, and the functions that depend on their format. */
#ifndef real
#define TEMPLATE "half.cl"
#include "for_each_real.h"
#else
#include "half.h"

#if BY_TYPE(1, 0)
OVERLOAD int builtin_isnormal_of_half(ushort x)
{
    return ((x & 0x7fff) >= 0x400) & ((x & 0x7fff) < 0x7c00);
}

OVERLOAD ushort builtin_nan_of_half(ushort code)
{
    return code | 0x7e00;
}

OVERLOAD ushort builtin_nextafter_of_half(ushort code, ushort target_code)
{
    float x = widen_half(code), target = widen_half(target_code);
    int next = x == 0 ? (target_code & 0x8000) + 1 : (x < target) == (x > 0) ? code + 1 : code - 1;
    return ((x < target) | (x > target)) ? next : x == target ? target_code : 0x7e00;
}

OVERLOAD float builtin_fract_of_half(float x, float *whole)
{
    float part = fract(x, whole);
    return part > 0x1.ffcp-1f ? 0x1.ffcp-1f : part;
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
