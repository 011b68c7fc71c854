/* The functions that take a number apart, or build one from its bits. */
#ifndef real
#define TEMPLATE "representation.cl"
#include "for_each_real.h"
#else

HELPER bool has_exponent(real x)
{
    return (x != 0) & (fabs(x) < REAL_INFINITY);
}

/* x * 2^n, for an n that is a normal exponent. */
HELPER real shift(real x, int n)
{
    return x * AS_REAL((bits)(uint)(n + EXPONENT_BIAS) << FRACTION_BITS);
}

OVERLOAD real builtin_frexp(real x, int *exponent)
{
    bool tiny = fabs(x) < LEAST_NORMAL;
    bits normal = AS_BITS(tiny ? x * NORMALISER : x);
    int biased = (normal & EXPONENT_MASK) >> FRACTION_BITS;
    *exponent = has_exponent(x) ? biased - (EXPONENT_BIAS - 1) - (tiny ? FRACTION_BITS : 0) : 0;
    return has_exponent(x) ? AS_REAL((normal & ~EXPONENT_MASK) | AS_BITS(REAL(0.5))) : x;
}

OVERLOAD real builtin_ldexp(real x, int n)
{
    if ((n > -EXPONENT_BIAS) & (n <= EXPONENT_BIAS))
        return shift(x, n);

    /* The first product is exact, so a subnormal result is rounded only once. */
    int exponent;
    real fraction = builtin_frexp(x, &exponent);
    exponent += min(max(n, -4 * EXPONENT_BIAS), 4 * EXPONENT_BIAS);
    exponent = min(max(exponent, -3 * EXPONENT_BIAS / 2), 3 * EXPONENT_BIAS / 2);
    return shift(shift(fraction, exponent >> 1), exponent - (exponent >> 1));
}

OVERLOAD int builtin_ilogb(real x)
{
    int exponent;
    builtin_frexp(x, &exponent);
    return has_exponent(x) ? exponent - 1 : x == 0 ? FP_ILOGB0 : FP_ILOGBNAN;
}

OVERLOAD real builtin_logb(real x)
{
    return has_exponent(x) ? (real)builtin_ilogb(x) : x == 0 ? -REAL_INFINITY : fabs(x);
}

OVERLOAD real builtin_nextafter(real x, real target)
{
    real neighbour = AS_REAL((x < target) == (x > 0) ? AS_BITS(x) + 1 : AS_BITS(x) - 1);
    real next = x == 0 ? FLIP_SIGN(AS_REAL((bits)1), target) : neighbour;
    return ((x < target) | (x > target)) ? next : x == target ? target : x + target;
}

OVERLOAD real builtin_nan(bits code)
{
    return AS_REAL(AS_BITS(REAL_NAN) | (code & FRACTION_MASK));
}

#endif
