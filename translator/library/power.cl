/* pow, powr, pown and rootn, as exp2(y log2(x)) with the logarithm and the product carried in two parts. */
#ifndef real
#define TEMPLATE "power.cl"
#include "for_each_real.h"
#else
#include "exponential.h"
#include "logarithm.h"

/* 2 / ln(2) */
#define SLOPE_HIGH BY_TYPE(0x1.715476p+1f, 0x1.71547652b82fep+1)
#define SLOPE_LOW BY_TYPE(0x1.4ae0cp-25f, 0x1.777d0ffda0d24p-55)

/* log2(x) as a sum whose high part has half the digits. */
HELPER real2 long_log2(real x)
{
    real2 parts = split(x);
    real exponent = parts.x, f = parts.y;

    /* log(1 + f) = 2 atanh(s) + 2 atanh(rest), where s is short enough to square exactly, and rest is tiny. */
    real s = HIGH_HALF(f / (f + 2));
    real remainder = mad(-s, f - HIGH_HALF(f), mad(-s, HIGH_HALF(f), mad(s, REAL(-2.0), f)));
    real rest = remainder / mad(-s, f, f + 2);

    real square = s * s;
    real series = POLYNOMIAL(POWER)(square);
    real slope_high = HIGH_HALF(mad(square, series, SLOPE_HIGH));
    real slope_low = mad(square, series, SLOPE_HIGH - slope_high) + SLOPE_LOW;

    real high = HIGH_HALF(mad(s, slope_high, exponent));
    return (real2)(high, mad(s, slope_high, exponent - high) + mad(s, slope_low, rest * SLOPE_HIGH));
}

/* |x|^(y + y_error), for a finite x other than 0 and a finite y. */
HELPER real ordinary_power(real x, real y, real y_error)
{
    real2 logarithm = long_log2(fabs(x));
    real high = LIMIT(HIGH_HALF(y) * logarithm.x, BY_TYPE(-160, -1085), BY_TYPE(136, 1032));
    real low = LIMIT(mad(y - HIGH_HALF(y) + y_error, logarithm.x, y * logarithm.y), -1, 1);
    real rounded = high + low + SCALE_ROUNDER;
    return scaled_exp2(high - (rounded - SCALE_ROUNDER) + low, rounded);
}

HELPER bool is_ordinary(real x, real y)
{
    return is_positive_normal(x) & (fabs(y) < REAL_INFINITY);
}

/* |x|^y for any x and y, given what ordinary_power() made of them. NaN where there is no limit, as for 0^0. */
HELPER real any_power(real x, real y, real ordinary)
{
    real size = fabs(x);
    real growth = size == 1 ? 0 : size > 1 ? y : size < 1 ? -y : size;
    real limit = growth > 0 ? REAL_INFINITY : growth < 0 ? 0 : REAL_NAN;
    return ((size > 0) & (size < REAL_INFINITY) & (fabs(y) < REAL_INFINITY)) ? ordinary : limit;
}

OVERLOAD real builtin_powr(real x, real y)
{
    real result = ordinary_power(x, y, REAL(-0.0));
    if (!is_ordinary(x, y))
        result = x < 0 ? REAL_NAN : any_power(x, y, result);
    return result;
}

OVERLOAD real builtin_pow(real x, real y)
{
    /* The commonest exponent, and nearly always a constant. */
    if (y == 2)
        return x * x;
    real result = ordinary_power(x, y, REAL(-0.0));
    if (!is_ordinary(x, y)) {
        bool whole = rint(y) == y;
        bool odd = whole & (rint(y * REAL(0.5)) != y * REAL(0.5));
        result = any_power(x, y, result);
        result = odd ? FLIP_SIGN(result, x) : result;
        result = ((x < 0) & (x > -REAL_INFINITY) & !whole) ? REAL_NAN : result;
        result = ((y == 0) | (x == 1) | ((x == -1) & whole & !odd)) ? 1 : result;
    }
    return result;
}

OVERLOAD real builtin_pown(real x, int n)
{
    if ((uint)n < 8) {
        real square = x * x;
        return (n & 1 ? x : 1) * (n & 2 ? square : 1) * (n & 4 ? square * square : 1);
    }
    real y = n;
    real y_error = (real)(n & ~0xff) - y + (real)(n & 0xff);
    real result = any_power(x, y, ordinary_power(x, y, y_error));
    return n & 1 ? FLIP_SIGN(result, x) : result;
}

OVERLOAD real builtin_rootn(real x, int n)
{
    real degree = n;
    real y = 1 / degree;
    real y_error = y * mad(HIGH_HALF(y) - y, degree, mad(-HIGH_HALF(y), degree, REAL(1.0)));
    real result = n == 1 ? fabs(x) : any_power(x, y, ordinary_power(x, y, y_error));
    return n & 1 ? FLIP_SIGN(result, x) : ((n == 0) | (x < 0)) ? REAL_NAN : result;
}

#endif
