/* The integer functions that are no single operation of the IR. */
#ifndef integer
#define TEMPLATE "integer.cl"
#include "for_each_integer.h"
#else

/* Arithmetic in this type wraps, where a narrower one would be promoted to int. */
#define wrapping BY_WIDTH(uint, uint, uint, ulong)

OVERLOAD unsigned_integer builtin_abs(integer x)
{
    return BY_SIGN(max(x, (integer)(0 - (wrapping)x)), x);
}

OVERLOAD unsigned_integer builtin_abs_diff(integer x, integer y)
{
    return (wrapping)max(x, y) - (wrapping)min(x, y);
}

/* Both first limit x to what y leaves room for. */
OVERLOAD integer builtin_add_sat(integer x, integer y)
{
    x = BY_SIGN(max(x, (integer)(LEAST - min(y, (integer)0))), x);
    return min(x, (integer)(GREATEST - BY_SIGN(max(y, (integer)0), y))) + y;
}

OVERLOAD integer builtin_sub_sat(integer x, integer y)
{
    x = BY_SIGN(min(x, (integer)(GREATEST + min(y, (integer)0))), x);
    return max(x, (integer)(LEAST + BY_SIGN(max(y, (integer)0), y))) - y;
}

OVERLOAD integer builtin_hadd(integer x, integer y)
{
    return (x & y) + ((x ^ y) >> 1);
}

OVERLOAD integer builtin_rhadd(integer x, integer y)
{
    return (x | y) - ((x ^ y) >> 1);
}

OVERLOAD integer builtin_ctz(integer x)
{
    return popcount((integer)(~(wrapping)x & ((wrapping)x - 1)));
}

OVERLOAD integer builtin_mad_hi(integer x, integer y, integer z)
{
    return (wrapping)mul_hi(x, y) + (wrapping)z;
}

OVERLOAD integer builtin_mad_sat(integer x, integer y, integer z)
{
    unsigned_integer low = (wrapping)x * (wrapping)y + (wrapping)z;
    integer high = mul_hi(x, y) + (low < (unsigned_integer)z) - BY_SIGN((z < 0), 0);
    bool fits = high == BY_SIGN((integer)low >> (WIDTH - 1), 0);
    return fits ? (integer)low : BY_SIGN(high < 0 ? LEAST : GREATEST, GREATEST);
}

#if WIDTH < 64
#define doubled BY_SIGN(BY_WIDTH(short, int, long, ), BY_WIDTH(ushort, uint, ulong, ))

OVERLOAD doubled builtin_upsample(integer high, unsigned_integer low)
{
    return (BY_WIDTH(uint, uint, ulong, ))high << WIDTH | low;
}
#endif

#if WIDTH == 32
OVERLOAD integer builtin_mul24(integer x, integer y)
{
    return (uint)x * (uint)y;
}

OVERLOAD integer builtin_mad24(integer x, integer y, integer z)
{
    return (uint)x * (uint)y + (uint)z;
}
#endif

#endif
