/* exp, exp2, exp10 and expm1: each splits off a power of two and gives the rest to a polynomial. */
#ifndef real
#define TEMPLATE "exponential.cl"
#include "for_each_real.h"
#else
#include "exponential.h"

#define LOG2_10 REAL(3.3219280948873623)

OVERLOAD real builtin_exp(real x)
{
    return shifted_exp(x, 0);
}

OVERLOAD real builtin_exp2(real x)
{
    x = LIMIT(x, BY_TYPE(-152, -1077), BY_TYPE(129, 1025));
    real rounded = x + SCALE_ROUNDER;
    return scaled_exp2(x - (rounded - SCALE_ROUNDER), rounded);
}

OVERLOAD real builtin_exp10(real x)
{
    x = LIMIT(x, BY_TYPE(-46, -325), BY_TYPE(39, 309));
    real rounded = mad(x, LOG2_10, SCALE_ROUNDER);
    real n = rounded - SCALE_ROUNDER;
    real rest = mad(n, -LOG10_2_LOW, mad(n, -LOG10_2_HIGH, x));
    return scale(mad(POLYNOMIAL(EXP10)(rest), rest, REAL(1.0)), rounded);
}

OVERLOAD real builtin_expm1(real x)
{
    real result = expm1_in_range(__ocl2c_max(REAL(-40.0), x));
    if (x > BY_TYPE(88, 709))
        result = shifted_exp(x, 0);
    return x == 0 ? x : result;
}

#endif
