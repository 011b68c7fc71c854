/* The native_ functions, which trade digits and range for speed, and the half_ ones, which are the full functions. */
#include "for_float.h"
#include "logarithm.h"
#include "trigonometric.h"

OVERLOAD float builtin_native_exp2(float x)
{
    x = LIMIT(x, -127, 128);
    float rounded = x + (ROUNDER + EXPONENT_BIAS);
    float rest = x - (rounded - (ROUNDER + EXPONENT_BIAS));
    return mad(NATIVE_EXP2_FLOAT(rest), rest, 1.0f) * as_float(as_uint(rounded) << FRACTION_BITS);
}

OVERLOAD float builtin_native_log2(float x)
{
    float2 parts = split(x);
    return mad(NATIVE_LOG2_FLOAT(parts.y), parts.y, parts.x);
}

/* sin(x - n pi), negated if `rounded` is odd. The limit keeps the result near [-1, 1] once x is too large to reduce. */
HELPER float rough_sine(float x, float n, float rounded)
{
    float rest = LIMIT(mad(n, -(PI_2 + PI_3), mad(n, -PI_1, x)), -1.575f, 1.575f);
    float square = rest * rest;
    return alternate(rest * mad(NATIVE_SIN_FLOAT(square), square, 1.0f), rounded);
}

OVERLOAD float builtin_native_sin(float x)
{
    float rounded = mad(x, M_1_PI_F, ROUNDER);
    return rough_sine(x, rounded - ROUNDER, rounded);
}

OVERLOAD float builtin_native_cos(float x)
{
    float rounded = mad(x, M_1_PI_F, 0.5f) + ROUNDER;
    return rough_sine(x, rounded - ROUNDER - 0.5f, rounded);
}

#define UNARY(name, value) \
    OVERLOAD float builtin_##name(float x) \
    { \
        return value; \
    }

#define BINARY(name, value) \
    OVERLOAD float builtin_##name(float x, float y) \
    { \
        return value; \
    }

UNARY(native_exp, builtin_native_exp2(M_LOG2E_F * x))
UNARY(native_exp10, builtin_native_exp2(3.321928f * x))
UNARY(native_log, builtin_native_log2(x) * M_LN2_F)
UNARY(native_log10, builtin_native_log2(x) * 0.30103f)
UNARY(native_tan, builtin_native_sin(x) / builtin_native_cos(x))
UNARY(native_recip, 1 / x)
UNARY(native_rsqrt, rsqrt(x))
UNARY(native_sqrt, sqrt(x))
BINARY(native_divide, x / y)
BINARY(native_powr, builtin_native_exp2(builtin_native_log2(x) * y))

UNARY(half_cos, cos(x))
UNARY(half_exp, exp(x))
UNARY(half_exp2, exp2(x))
UNARY(half_exp10, exp10(x))
UNARY(half_log, log(x))
UNARY(half_log2, log2(x))
UNARY(half_log10, log10(x))
UNARY(half_recip, 1 / x)
UNARY(half_rsqrt, rsqrt(x))
UNARY(half_sin, sin(x))
UNARY(half_sqrt, sqrt(x))
UNARY(half_tan, tan(x))
BINARY(half_divide, x / y)
BINARY(half_powr, powr(x, y))
