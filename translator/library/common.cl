/* The common functions, and the maths functions that only pick one of their arguments. */
#ifndef real
#define TEMPLATE "common.cl"
#include "for_each_real.h"
#else

/* The test for NaN is on y, which is the more often constant. */
OVERLOAD real builtin_fmin(real x, real y)
{
    return y != y ? x : __ocl2c_min(x, y);
}

OVERLOAD real builtin_fmax(real x, real y)
{
    return y != y ? x : __ocl2c_max(x, y);
}

OVERLOAD real builtin_minmag(real x, real y)
{
    real tie = builtin_fmin(x, y);
    return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : tie;
}

OVERLOAD real builtin_maxmag(real x, real y)
{
    real tie = builtin_fmax(x, y);
    return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : tie;
}

OVERLOAD real builtin_fdim(real x, real y)
{
    return x <= y ? 0 : x - y;
}

OVERLOAD real builtin_copysign(real x, real sign)
{
    return AS_REAL(AS_BITS(fabs(x)) | (AS_BITS(sign) & SIGN_MASK));
}

OVERLOAD real builtin_degrees(real radians)
{
    return radians * REAL(57.295779513082321);
}

OVERLOAD real builtin_radians(real degrees)
{
    return degrees * REAL(0.017453292519943296);
}

OVERLOAD real builtin_mix(real x, real y, real share)
{
    return mad(y - x, share, x);
}

OVERLOAD real builtin_step(real edge, real x)
{
    return x < edge ? REAL(0.0) : REAL(1.0);
}

OVERLOAD real builtin_smoothstep(real low, real high, real x)
{
    real t = __ocl2c_min(__ocl2c_max((x - low) / (high - low), REAL(0.0)), REAL(1.0));
    return t * t * mad(t, REAL(-2.0), REAL(3.0));
}

OVERLOAD real builtin_sign(real x)
{
    real otherwise = x == 0 ? x : 0;
    return x > 0 ? 1 : x < 0 ? -1 : otherwise;
}

#endif
