/* Comparisons and classifications. Each gives 0 or 1, which the front end negates for vectors. */
#ifndef real
#define TEMPLATE "relational.cl"
#include "for_each_real.h"
#else

#define COMPARISON(name, test) \
    OVERLOAD int builtin_##name(real x, real y) \
    { \
        return test; \
    }

#define CLASSIFICATION(name, test) \
    OVERLOAD int builtin_##name(real x) \
    { \
        return test; \
    }

COMPARISON(isequal, x == y)
COMPARISON(isnotequal, x != y)
COMPARISON(isgreater, x > y)
COMPARISON(isgreaterequal, x >= y)
COMPARISON(isless, x < y)
COMPARISON(islessequal, x <= y)
COMPARISON(islessgreater, (x < y) | (x > y))
COMPARISON(isordered, (x == x) & (y == y))
COMPARISON(isunordered, (x != x) | (y != y))

CLASSIFICATION(isfinite, fabs(x) < REAL_INFINITY)
CLASSIFICATION(isinf, fabs(x) == REAL_INFINITY)
CLASSIFICATION(isnan, x != x)
CLASSIFICATION(isnormal, (fabs(x) >= LEAST_NORMAL) & (fabs(x) < REAL_INFINITY))
CLASSIFICATION(signbit, AS_SIGNED(x) < 0)

#endif
