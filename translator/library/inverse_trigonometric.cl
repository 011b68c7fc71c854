/* asin, acos, atan and atan2, in radians and in half turns. */
#ifndef real
#define TEMPLATE "inverse_trigonometric.cl"
#include "for_each_real.h"
#else
#include "polynomials.h"

/* asin(|x|) up to 1/2, and acos(|x|) / 2 beyond. */
HELPER real small_arc(real x)
{
    bool near_one = fabs(x) > REAL(0.5);
    real square = near_one ? mad(fabs(x), REAL(-0.5), REAL(0.5)) : x * x;
    real root = near_one ? sqrt(square) : fabs(x);
    return mad(POLYNOMIAL(ASIN)(square), square * root, root);
}

OVERLOAD real builtin_asin(real x)
{
    real arc = small_arc(x);
    return FLIP_SIGN(fabs(x) > REAL(0.5) ? mad(arc, REAL(-2.0), CONSTANT(M_PI_2)) : arc, x);
}

OVERLOAD real builtin_acos(real x)
{
    real arc = FLIP_SIGN(small_arc(x), x);
    return fabs(x) > REAL(0.5) ? mad(arc, REAL(2.0), x < 0 ? CONSTANT(M_PI) : 0) : CONSTANT(M_PI_2) - arc;
}

/* The angle of a slope, from the smaller of rise and run over the larger. */
HELPER real acute_angle(real ratio, bool steep)
{
    const real half_pi_excess = BY_TYPE(4.371139e-8f, -6.123233995736766e-17); /* of M_PI_2 over the true value */
    real square = ratio * ratio, cube = square * ratio, series = POLYNOMIAL(ATAN)(square);
    return steep ? CONSTANT(M_PI_2) - (ratio + mad(series, cube, half_pi_excess)) : mad(series, cube, ratio);
}

OVERLOAD real builtin_atan(real x)
{
    real size = fabs(x);
    return FLIP_SIGN(acute_angle(__ocl2c_min(size, 1 / size), size > 1), x);
}

OVERLOAD real builtin_atan2(real y, real x)
{
    real rise = fabs(y), run = fabs(x);
    real ratio = __ocl2c_min(rise, run) / __ocl2c_max(run, rise);
    /* Two zeros, or two infinities, still have a direction. */
    ratio = rise == run ? (rise == 0 ? REAL(0.0) : REAL(1.0)) : ratio;
    real angle = acute_angle(ratio, rise > run);
    return FLIP_SIGN(AS_SIGNED(x) < 0 ? CONSTANT(M_PI) - angle : angle, y);
}

OVERLOAD real builtin_asinpi(real x)
{
    return builtin_asin(x) / CONSTANT(M_PI);
}

OVERLOAD real builtin_acospi(real x)
{
    return builtin_acos(x) / CONSTANT(M_PI);
}

OVERLOAD real builtin_atanpi(real x)
{
    return builtin_atan(x) / CONSTANT(M_PI);
}

OVERLOAD real builtin_atan2pi(real y, real x)
{
    return builtin_atan2(y, x) / CONSTANT(M_PI);
}

#endif
