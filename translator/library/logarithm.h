/* The first step of every logarithm: splitting off the exponent. */
#include "polynomials.h"

#define SQRT_HALF_BITS BY_TYPE(0x3f3504f3u, 0x3fe6a09e667f3bcdul)

/* One addition and one comparison: the sum is negative or tiny for everything else. */
HELPER bool is_positive_normal(real x)
{
    return AS_SIGNED(AS_BITS(x) + AS_BITS(LEAST_NORMAL)) >= AS_SIGNED(2 * LEAST_NORMAL);
}

/* (n, f) such that x = 2^n (1 + f), with 1 + f between sqrt(1/2) and sqrt(2). */
HELPER real2 split_normal(real x)
{
    bits shifted = AS_BITS(x) - SQRT_HALF_BITS;
    /* Few CPUs can shift a vector of longs arithmetically, or convert it. */
    real exponent =
        BY_TYPE((float)(as_int(shifted) >> 23), as_double((shifted >> 52) ^ as_ulong(0x1p52 + 2048)) - (0x1p52 + 2048));
    return (real2)(exponent, AS_REAL((shifted & FRACTION_MASK) + SQRT_HALF_BITS) - 1);
}

/* The same for any x. Where the logarithm is infinite or NaN, so is n. */
HELPER real2 split(real x)
{
    real2 parts = split_normal(x);
    if (!is_positive_normal(x)) {
        parts = split_normal(x * NORMALISER);
        real special = x == 0 ? -REAL_INFINITY : x < 0 ? REAL_NAN : x;
        parts.x = ((x > 0) & (x < 1)) ? parts.x - FRACTION_BITS : special;
    }
    return parts;
}
