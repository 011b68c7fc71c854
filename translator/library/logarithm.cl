/* log, log2, log10 and log1p. */
#ifndef real
#define TEMPLATE "logarithm.cl"
#include "for_each_real.h"
#else
#include "logarithm.h"

/* f - log(1 + f), from log(1 + f) = 2 atanh(s) and 2 s = f - s f. */
HELPER real shortfall(real f)
{
    real s = f / (f + 2);
    real square = s * s;
    return s * mad(POLYNOMIAL(ATANH)(square), -square, f);
}

/* Only for float is a polynomial in f short enough to beat the division. */
OVERLOAD real builtin_log(real x)
{
    real2 parts = split(x);
    real f = parts.y;
    return mad(parts.x, CONSTANT(M_LN2), BY_TYPE(mad(LOG_FLOAT(f), f * f, f), f - shortfall(f)));
}

OVERLOAD real builtin_log2(real x)
{
    real2 parts = split(x);
    real f = parts.y;
    return BY_TYPE(mad(LOG2_FLOAT(f), f, parts.x), mad(f - shortfall(f), M_LOG2E, parts.x));
}

OVERLOAD real builtin_log10(real x)
{
    real2 parts = split(x);
    real small = mad(parts.y - shortfall(parts.y), CONSTANT(M_LOG10E), parts.x * LOG10_2_LOW);
    return mad(parts.x, LOG10_2_HIGH, small);
}

OVERLOAD real builtin_log1p(real x)
{
    real sum = 1 + x;
    real2 parts = split(sum);
    real lost = is_positive_normal(sum) ? (x - (sum - 1)) / sum : 0;
    real f = parts.x == 0 ? x : parts.y;
    real result = mad(parts.x, CONSTANT(M_LN2), f - (shortfall(f) - (parts.x == 0 ? 0 : lost)));
    return x == 0 ? x : result;
}

#endif
