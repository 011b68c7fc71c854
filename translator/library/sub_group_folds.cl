/* What the front end builds sub-groups' reductions and scans from. */
#include "sub_group.h"

OVERLOAD ulong builtin_lanes_to_reduce(void)
{
    return ULONG_MAX;
}

OVERLOAD ulong builtin_lanes_to_reduce(uint cluster)
{
    return lanes_below(cluster) << (lane() & -cluster);
}

OVERLOAD ulong builtin_lanes_to_scan_inclusive(void)
{
    return lanes_below(lane() + 1);
}

OVERLOAD ulong builtin_lanes_to_scan_exclusive(void)
{
    return lanes_below(lane());
}

#define FOLD(type, name, identity, combined) \
    OVERLOAD type builtin_fold_lanes_##name(type x, ulong lanes) \
    { \
        type a = identity; \
        if (SIZE == 1) \
            return lanes & 1 ? x : a; \
        local type *slots = __ocl2c_group_memory(); \
        slots[item()] = x; \
        __ocl2c_lockstep(); \
        for (int i = 0; i < (int)SIZE; i++) { \
            type b = slots[(int)(item() - lane()) + i]; \
            a = lanes >> i & 1 ? (type)(combined) : a; \
        } \
        __ocl2c_lockstep(); \
        return a; \
    }

#define INTEGER_FOLDS(type, least, greatest) \
    FOLD(type, add, 0, (ulong)a + (ulong)b) \
    FOLD(type, mul, 1, (ulong)a * (ulong)b) \
    FOLD(type, min, greatest, min(a, b)) \
    FOLD(type, max, least, max(a, b)) \
    FOLD(type, and, ~(type)0, a & b) \
    FOLD(type, or, 0, a | b) \
    FOLD(type, xor, 0, a ^ b)

#define REAL_FOLDS(type, least, greatest) \
    FOLD(type, add, 0, a + b) \
    FOLD(type, mul, 1, a * b) \
    FOLD(type, min, greatest, fmin(a, b)) \
    FOLD(type, max, least, fmax(a, b))

FOR_EACH_INTEGER(INTEGER_FOLDS)
FOR_EACH_REAL(REAL_FOLDS)

OVERLOAD int builtin_fold_lanes_logical_and(int x, ulong lanes)
{
    return builtin_fold_lanes_and((int)(x != 0), lanes) & 1;
}

OVERLOAD int builtin_fold_lanes_logical_or(int x, ulong lanes)
{
    return builtin_fold_lanes_or((int)(x != 0), lanes);
}

OVERLOAD int builtin_fold_lanes_logical_xor(int x, ulong lanes)
{
    return builtin_fold_lanes_xor((int)(x != 0), lanes);
}
