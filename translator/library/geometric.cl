/* dot, cross, length, distance and normalize, for 1 to 4 components; and hypot, which is a length. */
#ifndef real
#define TEMPLATE "geometric.cl"
#include "for_each_real.h"

#define FAST_FORMS(vector) \
    OVERLOAD float builtin_fast_length(vector p) \
    { \
        return sqrt(builtin_dot(p, p)); \
    } \
    OVERLOAD float builtin_fast_distance(vector a, vector b) \
    { \
        return builtin_fast_length(a - b); \
    } \
    OVERLOAD vector builtin_fast_normalize(vector p) \
    { \
        return p * rsqrt(__ocl2c_max(FLT_MIN, builtin_dot(p, p))); \
    }

FAST_FORMS(float)
FAST_FORMS(float2)
FAST_FORMS(float3)
FAST_FORMS(float4)

/* cl_khr_integer_dot_product. */
#define INTEGER_DOTS(A, B, sum, signs) \
    OVERLOAD sum builtin_dot(A a, B b) \
    { \
        return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; \
    } \
    OVERLOAD sum builtin_dot_acc_sat(A a, B b, sum before) \
    { \
        return add_sat(builtin_dot(a, b), before); \
    } \
    OVERLOAD sum builtin_dot_4x8packed_##signs##_##sum(uint a, uint b) \
    { \
        return builtin_dot(as_##A(a), as_##B(b)); \
    } \
    OVERLOAD sum builtin_dot_acc_sat_4x8packed_##signs##_##sum(uint a, uint b, sum before) \
    { \
        return add_sat(builtin_dot(as_##A(a), as_##B(b)), before); \
    }

INTEGER_DOTS(uchar4, uchar4, uint, uu)
INTEGER_DOTS(char4, char4, int, ss)
INTEGER_DOTS(uchar4, char4, int, us)
INTEGER_DOTS(char4, uchar4, int, su)

#else

OVERLOAD real builtin_dot(real a, real b)
{
    return a * b;
}

OVERLOAD real builtin_dot(real2 a, real2 b)
{
    return mad(a.y, b.y, a.x * b.x);
}

OVERLOAD real builtin_dot(real3 a, real3 b)
{
    return mad(a.z, b.z, builtin_dot(a.xy, b.xy));
}

OVERLOAD real builtin_dot(real4 a, real4 b)
{
    return mad(a.w, b.w, builtin_dot(a.xyz, b.xyz));
}

OVERLOAD real3 builtin_cross(real3 a, real3 b)
{
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

OVERLOAD real4 builtin_cross(real4 a, real4 b)
{
    return (real4)(builtin_cross(a.xyz, b.xyz), 0);
}

/* A sum of squares below this may have lost digits to underflow. */
#define LEAST_SAFE_SUM (LEAST_NORMAL * NORMALISER)

HELPER bool is_safe(real sum)
{
    return (sum >= LEAST_SAFE_SUM) & (sum < REAL_INFINITY);
}

/* A power of two that brings the components of an unsafe sum into range. It shrinks them no more than it must, or a
 * small one would lose digits that its share of the length still has. */
HELPER real rescaling(real sum)
{
    return sum < 1 ? BY_TYPE(0x1p100f, 0x1p600) : BY_TYPE(0x1p-65f, 0x1p-513);
}

#define FOR_VECTOR(vector) \
    OVERLOAD real builtin_length(vector p) \
    { \
        real sum = builtin_dot(p, p); \
        real length = sqrt(sum); \
        if (!is_safe(sum)) { \
            p *= rescaling(sum); \
            length = sqrt(builtin_dot(p, p)) / rescaling(sum); \
        } \
        return length; \
    } \
    OVERLOAD real builtin_distance(vector a, vector b) \
    { \
        return builtin_length(a - b); \
    } \
    OVERLOAD vector builtin_normalize(vector p) \
    { \
        real sum = builtin_dot(p, p); \
        if (!is_safe(sum)) { \
            p *= rescaling(sum); \
            /* Infinite components count as 1 and the others as 0. */ \
            if (builtin_dot(p, p) == REAL_INFINITY) \
                p = fabs(p) == REAL_INFINITY ? clamp(p, REAL(-1.0), REAL(1.0)) : p * 0; \
            sum = __ocl2c_max(LEAST_NORMAL, builtin_dot(p, p)); \
        } \
        return p * rsqrt(sum); \
    }

FOR_VECTOR(real)
FOR_VECTOR(real2)
FOR_VECTOR(real3)
FOR_VECTOR(real4)

OVERLOAD real builtin_hypot(real x, real y)
{
    real length = builtin_length((real2)(x, y));
    return ((fabs(x) == REAL_INFINITY) | (fabs(y) == REAL_INFINITY)) ? REAL_INFINITY : length;
}

#endif
