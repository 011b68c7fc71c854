/* What differs between float and double. BY_TYPE picks, where a macro is used. */
#ifndef REAL_H
#define REAL_H

#include "prelude.h"

/* a < b ? a : b, and a > b ? a : b. One instruction each; a NaN on either side gives b. */
OVERLOAD float __ocl2c_min(float a, float b);
OVERLOAD float __ocl2c_max(float a, float b);
OVERLOAD double __ocl2c_min(double a, double b);
OVERLOAD double __ocl2c_max(double a, double b);

#define real BY_TYPE(float, double)
#define real2 BY_TYPE(float2, double2)
#define real3 BY_TYPE(float3, double3)
#define real4 BY_TYPE(float4, double4)
#define bits BY_TYPE(uint, ulong)
#define AS_REAL BY_TYPE(as_float, as_double)
#define AS_BITS BY_TYPE(as_uint, as_ulong)
#define AS_SIGNED BY_TYPE(as_int, as_long)
#define REAL(literal) BY_TYPE(literal##f, literal)
#define CONSTANT(name) BY_TYPE(name##_F, name)
#define LIBM(name) BY_TYPE(__libm_##name##f, __libm_##name)
#define POLYNOMIAL(name) BY_TYPE(name##_FLOAT, name##_DOUBLE)

#define FRACTION_BITS BY_TYPE(23, 52)
#define EXPONENT_BIAS BY_TYPE(127, 1023)
#define FRACTION_MASK BY_TYPE(0x007fffffu, 0x000ffffffffffffful)
#define EXPONENT_MASK BY_TYPE(0x7f800000u, 0x7ff0000000000000ul)
#define SIGN_MASK BY_TYPE(0x80000000u, 0x8000000000000000ul)
#define LEAST_NORMAL BY_TYPE(FLT_MIN, DBL_MIN)
#define REAL_INFINITY AS_REAL(EXPONENT_MASK)
#define REAL_NAN AS_REAL(BY_TYPE(0x7fc00000u, 0x7ff8000000000000ul))

/* ln(2) and log10(2) in two parts; an exponent times the first is exact. */
#define LN2_HIGH BY_TYPE(0x1.62e4p-1f, 0x1.62e42fefa38p-1)
#define LN2_LOW BY_TYPE(0x1.7f7d1cp-20f, 0x1.ef35793c7673p-45)
#define LOG10_2_HIGH BY_TYPE(0x1.344p-2f, 0x1.34413509f7p-2)
#define LOG10_2_LOW BY_TYPE(0x1.3509f8p-18f, 0x1.3fde623e2566bp-43)

/* Multiplying by this makes every subnormal number normal. */
#define NORMALISER BY_TYPE(0x1p23f, 0x1p52)

/* Adding this rounds a small number to an integer, and leaves that integer in the sum's low bits. */
#define ROUNDER BY_TYPE(0x1.8p23f, 0x1.8p52)

/* The leading half of a number's digits. The product of two such halves is exact, fused or not. */
#define HIGH_HALF(x) AS_REAL(AS_BITS(x) & BY_TYPE(0xfffff000u, 0xfffffffff8000000ul))

/* x, negated if `sign` has its sign bit set. */
#define FLIP_SIGN(x, sign) AS_REAL(AS_BITS(x) ^ (AS_BITS(sign) & SIGN_MASK))

/* Unlike clamp(), this lets a NaN through. */
#define LIMIT(x, low, high) __ocl2c_min((real)(high), __ocl2c_max((real)(low), x))

#endif
