/* Sine and tangent near zero, and the way there. */
#include "polynomials.h"

/* pi in four parts. Up to REDUCTION_LIMIT, the multiples of the first three are exact. */
#define PI_1 BY_TYPE(0x1.92p+1f, 0x1.921fb54p+1)
#define PI_2 BY_TYPE(0x1.fbp-11f, 0x1.10b461p-29)
#define PI_3 BY_TYPE(0x1.51p-21f, 0x1.a62633p-57)
#define PI_4 BY_TYPE(0x1.0b4612p-33f, 0x1.45c06e0e68948p-85)
#define REDUCTION_LIMIT BY_TYPE(0x1p15f, 0x1p24)

/* x - n pi, for an n that is a multiple of 1/2. */
HELPER real reduce(real x, real n)
{
    return mad(n, -PI_4, mad(n, -PI_3, mad(n, -PI_2, mad(n, -PI_1, x))));
}

/* x * (-1)^n, where rounded = n + ROUNDER. */
HELPER real alternate(real x, real rounded)
{
    return AS_REAL(AS_BITS(x) ^ (AS_BITS(rounded) << BY_TYPE(31, 63)));
}

/* For |x| <= pi / 2. Rounding must not take it past 1, where acos() or sqrt(1 - x * x) would give NaN. */
HELPER real sine(real x)
{
    real square = x * x;
    return LIMIT(x * mad(POLYNOMIAL(SIN)(square), square, REAL(1.0)), -1, 1);
}

/* For |x| <= pi / 4. */
HELPER real tangent(real x)
{
    real square = x * x;
    return mad(POLYNOMIAL(TAN)(square), square * x, x);
}
