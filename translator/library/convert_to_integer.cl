/* convert_<integer> with saturation, a rounding mode or both. */
#ifndef integer
#define TEMPLATE "convert_to_integer.cl"
#include "for_each_integer.h"
#else

#define CONVERSION(suffix, source, value) \
    OVERLOAD integer JOIN(JOIN(builtin_convert_, integer), suffix)(source x) \
    { \
        return value; \
    }

#define SATURATED(x) JOIN(JOIN(builtin_convert_, integer), _sat)(x)

#define ROUNDED(mode, source, whole) \
    CONVERSION(_##mode, source, whole) \
    CONVERSION(_sat_##mode, source, SATURATED(whole))

#define FROM_INTEGER(source, least, greatest) \
    OVERLOAD integer SATURATED(source x) \
    { \
        x = (long)least < (long)LEAST ? max(x, (source)LEAST) : x; \
        return (ulong)greatest > (ulong)GREATEST ? min(x, (source)GREATEST) : x; \
    } \
    ROUNDED(rte, source, x) \
    ROUNDED(rtz, source, x) \
    ROUNDED(rtp, source, x) \
    ROUNDED(rtn, source, x)

/* A NaN gives 0. Where GREATEST has too many digits for the source, it rounds up to the first value out of range. */
#define FROM_REAL(source, digits) \
    OVERLOAD integer SATURATED(source x) \
    { \
        x = BY_SIGN(x == x ? x : 0, x); \
        x = x > (source)LEAST ? x : (source)LEAST; \
        if (WIDTH <= digits) \
            return x < (source)GREATEST ? x : (source)GREATEST; \
        return x < (source)GREATEST ? (integer)x : GREATEST; \
    } \
    ROUNDED(rte, source, rint(x)) \
    ROUNDED(rtz, source, x) \
    ROUNDED(rtp, source, ceil(x)) \
    ROUNDED(rtn, source, floor(x))

FROM_INTEGER(char, CHAR_MIN, CHAR_MAX)
FROM_INTEGER(uchar, 0, UCHAR_MAX)
FROM_INTEGER(short, SHRT_MIN, SHRT_MAX)
FROM_INTEGER(ushort, 0, USHRT_MAX)
FROM_INTEGER(int, INT_MIN, INT_MAX)
FROM_INTEGER(uint, 0, UINT_MAX)
FROM_INTEGER(long, LONG_MIN, LONG_MAX)
FROM_INTEGER(ulong, 0, ULONG_MAX)
FROM_REAL(float, FLT_MANT_DIG)
FROM_REAL(double, DBL_MANT_DIG)

#endif
