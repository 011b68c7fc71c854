/* The last step of every exponential: scaling by a power of two that may itself be out of range. */
#include "polynomials.h"

/* Rounds like ROUNDER, and adds the biases of two exponents. */
#define SCALE_ROUNDER (ROUNDER + 2 * EXPONENT_BIAS)

/* x * 2^n, where rounded = n + SCALE_ROUNDER. Two factors make it overflow and underflow as it should. */
HELPER real scale(real x, real rounded)
{
    bits first = (AS_BITS(rounded) << (FRACTION_BITS - 1)) & EXPONENT_MASK;
    bits second = (AS_BITS(rounded) << FRACTION_BITS) - first;
    return x * AS_REAL(first) * AS_REAL(second);
}

/* x - n ln(2) */
HELPER real reduce(real x, real n)
{
    return mad(n, -LN2_LOW, mad(n, -LN2_HIGH, x));
}

/* exp(x) * 2^shift, for a constant shift of 0 or -1. */
HELPER real shifted_exp(real x, int shift)
{
    x = LIMIT(x, BY_TYPE(-105, -746), BY_TYPE(90, 711));
    real rounded = mad(x, CONSTANT(M_LOG2E), SCALE_ROUNDER + shift);
    real rest = reduce(x, rounded - (SCALE_ROUNDER + shift));
    return scale(mad(POLYNOMIAL(EXP)(rest), rest, REAL(1.0)), rounded);
}

/* 2^(n + rest), where rounded = n + SCALE_ROUNDER. */
HELPER real scaled_exp2(real rest, real rounded)
{
    return scale(mad(POLYNOMIAL(EXP2)(rest), rest, REAL(1.0)), rounded);
}

/* exp(x) - 1, where exp(x) is well within the normal numbers. */
HELPER real expm1_in_range(real x)
{
    real rounded = mad(x, CONSTANT(M_LOG2E), ROUNDER + EXPONENT_BIAS);
    real rest = reduce(x, rounded - (ROUNDER + EXPONENT_BIAS));
    real excess = mad(POLYNOMIAL(EXPM1)(rest), rest * rest, rest);
    real power = AS_REAL(AS_BITS(rounded) << FRACTION_BITS);
    return mad(power, excess, power - 1);
}
