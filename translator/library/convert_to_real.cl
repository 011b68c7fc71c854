/* convert_float and convert_double with a rounding mode: round to nearest, then step back if that overshot. */
#ifndef real
#define TEMPLATE "convert_to_real.cl"
#include "for_each_real.h"
#else

/* The neighbour of `nearest` in the direction away from zero or towards it, if `nearest` lies on the other side. */
HELPER real directed(real nearest, bool above, bool below, bool outwards)
{
    bool negative = AS_SIGNED(nearest) < 0;
    bool too_small = negative ? above : below, too_large = negative ? below : above;
    return AS_REAL(outwards ? AS_BITS(nearest) + too_small : AS_BITS(nearest) - too_large);
}

#define CONVERSION(mode, source, value) \
    OVERLOAD real JOIN(JOIN(builtin_convert_, real), _##mode)(source x) \
    { \
        real nearest = x; \
        return value; \
    }

/* `above` and `below` compare `nearest` with x. */
#define FROM(source, above, below) \
    CONVERSION(rte, source, nearest) \
    CONVERSION(rtz, source, directed(nearest, above, below, false)) \
    CONVERSION(rtp, source, directed(nearest, above, below, x > 0)) \
    CONVERSION(rtn, source, directed(nearest, above, below, x < 0))

/* `limit` is the power of two above the type's range, which cannot be converted back. */
#define FROM_INTEGER(source, limit) \
    FROM(source, nearest >= REAL(limit) || (source)nearest > x, nearest < REAL(limit) && (source)nearest < x)

#define FROM_EXACT(source) FROM(source, false, false)

FROM_EXACT(char)
FROM_EXACT(uchar)
FROM_EXACT(short)
FROM_EXACT(ushort)
FROM_EXACT(float)
FROM_INTEGER(int, 0x1p31)
FROM_INTEGER(uint, 0x1p32)
FROM_INTEGER(long, 0x1p63)
FROM_INTEGER(ulong, 0x1p64)
FROM(double, nearest > x, x > nearest)

#endif
