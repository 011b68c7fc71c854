/* sinh, cosh, tanh and their inverses. */
#ifndef real
#define TEMPLATE "hyperbolic.cl"
#include "for_each_real.h"
#else
#include "exponential.h"

/* From here on, 1 is negligible beside the square. */
#define LARGE BY_TYPE(0x1p13f, 0x1p28)

OVERLOAD real builtin_sinh(real x)
{
    real size = fabs(x), square = x * x;
    real halved = shifted_exp(size, -1);
    real near_zero = mad(POLYNOMIAL(SINH)(square), square * size, size);
    return FLIP_SIGN(size < 1 ? near_zero : halved - REAL(0.25) / halved, x);
}

OVERLOAD real builtin_cosh(real x)
{
    real halved = shifted_exp(fabs(x), -1);
    return halved + REAL(0.25) / halved;
}

OVERLOAD real builtin_tanh(real x)
{
    real excess = expm1_in_range(__ocl2c_min(REAL(40.0), 2 * fabs(x)));
    return FLIP_SIGN(excess / (excess + 2), x);
}

/* log(1 + excess), or log(2 x) for a large x, whose excess may have overflowed. */
HELPER real area(real x, real excess)
{
    return log1p(x > LARGE ? x - 1 : excess) + (x > LARGE ? CONSTANT(M_LN2) : 0);
}

OVERLOAD real builtin_asinh(real x)
{
    real size = fabs(x);
    return FLIP_SIGN(area(size, size + x * x / (1 + sqrt(mad(x, x, REAL(1.0))))), x);
}

OVERLOAD real builtin_acosh(real x)
{
    real above = x < 1 ? REAL_NAN : x - 1;
    return area(x, above + sqrt(mad(above, above, 2 * above)));
}

OVERLOAD real builtin_atanh(real x)
{
    real size = fabs(x) > 1 ? REAL_NAN : fabs(x);
    return FLIP_SIGN(REAL(0.5) * log1p(2 * size / (1 - size)), x);
}

#endif
