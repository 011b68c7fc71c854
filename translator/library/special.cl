/* The error and gamma functions, and the cube root. */
#ifndef real
#define TEMPLATE "special.cl"
#include "for_each_real.h"
#else
#include "polynomials.h"

real LIBM(erf)(real x);
real LIBM(erfc)(real x);
real LIBM(tgamma)(real x);
real LIBM(lgamma)(real x);

#if BY_TYPE(1, 0)
OVERLOAD float builtin_erf(float x)
{
    float size = __ocl2c_min(4.0f, fabs(x));
    float square = size * size, beyond = size - 1;
    float root = ERFC_FLOAT(beyond);
    root *= root;
    root *= root;
    return FLIP_SIGN(size < 1 ? size * ERF_FLOAT(square) : mad(-root, root, 1.0f), x);
}
#else
OVERLOAD double builtin_erf(double x)
{
    return __libm_erf(x);
}
#endif

OVERLOAD real builtin_erfc(real x)
{
    return LIBM(erfc)(x);
}

OVERLOAD real builtin_tgamma(real x)
{
    return LIBM(tgamma)(x);
}

OVERLOAD real builtin_lgamma(real x)
{
    return LIBM(lgamma)(x);
}

OVERLOAD real builtin_lgamma_r(real x, int *sign)
{
    /* Gamma is negative where the integer below x is negative and odd. It has no sign at its poles. */
    real below = floor(x);
    bool odd = floor(below * REAL(0.5)) != below * REAL(0.5);
    *sign = ((x <= 0) & (below == x)) ? 0 : ((x < 0) & odd) ? -1 : 1;
    return builtin_lgamma(x);
}

HELPER real newton_step(real root, real cube)
{
    return mad(cube / (root * root) - root, REAL(1.0) / 3, root);
}

OVERLOAD real builtin_cbrt(real x)
{
    bool tiny = fabs(x) < LEAST_NORMAL;
    real cube = tiny ? fabs(x) * REAL(0x1p54) : fabs(x);

    /* A number's leading bits are nearly its logarithm, so a third of them is a guess within 4%. */
    int leading = AS_BITS(cube) >> BY_TYPE(0, 32);
    int guess = (int)mad((float)leading, 1.0f / 3, (EXPONENT_BIAS * 2 / 3.0f - 0.033f) * (1 << FRACTION_BITS % 32));
    real root = AS_REAL((bits)guess << BY_TYPE(0, 32));
    root = newton_step(newton_step(newton_step(root, cube), cube), cube);
    root = BY_TYPE(root, newton_step(root, cube));

    root = tiny ? root * REAL(0x1p-18) : root;
    return ((cube > 0) & (cube < REAL_INFINITY)) ? FLIP_SIGN(root, x) : x;
}

#endif
