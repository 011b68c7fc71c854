/* sin, cos, sincos and tan. Huge arguments need hundreds of digits of pi, and go to libm. */
#ifndef real
#define TEMPLATE "trigonometric.cl"
#include "for_each_real.h"
#else
#include "trigonometric.h"

real LIBM(sin)(real x);
real LIBM(cos)(real x);
real LIBM(tan)(real x);

OVERLOAD real builtin_sin(real x)
{
    real rounded = mad(x, CONSTANT(M_1_PI), ROUNDER);
    real result = alternate(sine(reduce(x, rounded - ROUNDER)), rounded);
    if (fabs(x) > REDUCTION_LIMIT)
        result = LIBM(sin)(x);
    return result;
}

OVERLOAD real builtin_cos(real x)
{
    /* cos(x) = (-1)^n sin(x - (n - 1/2) pi) */
    real rounded = mad(x, CONSTANT(M_1_PI), REAL(0.5)) + ROUNDER;
    real result = alternate(sine(reduce(x, rounded - ROUNDER - REAL(0.5))), rounded);
    if (fabs(x) > REDUCTION_LIMIT)
        result = LIBM(cos)(x);
    return result;
}

OVERLOAD real builtin_sincos(real x, real *cosine)
{
    *cosine = builtin_cos(x);
    return builtin_sin(x);
}

OVERLOAD real builtin_tan(real x)
{
    /* Half of ROUNDER rounds to multiples of 1/2. */
    real rounded = mad(x, CONSTANT(M_1_PI), ROUNDER / 2);
    real near_zero = tangent(reduce(x, rounded - ROUNDER / 2));
    real result = AS_BITS(rounded) & 1 ? -1 / near_zero : near_zero;
    if (fabs(x) > REDUCTION_LIMIT)
        result = LIBM(tan)(x);
    return result;
}

#endif
