/* sinpi, cospi and tanpi, whose arguments reduce exactly. */
#ifndef real
#define TEMPLATE "half_turns.cl"
#include "for_each_real.h"
#else
#include "trigonometric.h"

/* The angle between -1 and 1 that differs from x by whole turns. */
HELPER real within_a_turn(real x)
{
    return mad(rint(x * REAL(0.5)), REAL(-2.0), x);
}

OVERLOAD real builtin_sinpi(real x)
{
    real angle = within_a_turn(x);
    real size = fabs(angle);
    real result = sine(__ocl2c_min(size, 1 - size) * CONSTANT(M_PI));
    return FLIP_SIGN(result, result == 0 ? x : angle);
}

OVERLOAD real builtin_cospi(real x)
{
    return sine((REAL(0.5) - fabs(within_a_turn(x))) * CONSTANT(M_PI));
}

OVERLOAD real builtin_tanpi(real x)
{
    /* Folding the second quadrant onto the first gives zeros and poles the signs that the specification asks for. */
    real angle = within_a_turn(fabs(x));
    real size = fabs(angle);
    real acute = __ocl2c_min(size, 1 - size);
    real near_zero = tangent(__ocl2c_min(acute, REAL(0.5) - acute) * CONSTANT(M_PI));
    real result = acute > REAL(0.25) ? 1 / near_zero : near_zero;
    bool negative = (size == 1) | ((size > REAL(0.5)) != (angle < 0));
    return FLIP_SIGN(negative ? -result : result, x);
}

#endif
