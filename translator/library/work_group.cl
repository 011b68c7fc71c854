/* The work_group_ functions. One thread runs the whole group, so the first work-item does the work for all. */
#include "prelude.h"

/* Room for a long per work-item of the largest group, and one more. */
local void *__ocl2c_group_memory(void);

static uint group_size(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

#define ADD(a, b) ((a) + (b))

/* Leaves in slot i the combination of all values before work-item i's, and gives slot `wanted`. */
#define COLLECTIVES(type, name, combine, identity) \
    HELPER type prefix_##name(type x, uint wanted) \
    { \
        local type *slots = __ocl2c_group_memory(); \
        slots[get_local_linear_id() + 1] = x; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        if (get_local_linear_id() == 0) { \
            slots[0] = identity; \
            type total = slots[1]; \
            for (uint i = 2; i <= group_size(); i++) \
                slots[i] = total = combine(total, slots[i]); \
        } \
        barrier(CLK_LOCAL_MEM_FENCE); \
        type result = slots[wanted]; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        return result; \
    } \
    OVERLOAD type builtin_work_group_reduce_##name(type x) \
    { \
        return prefix_##name(x, group_size()); \
    } \
    OVERLOAD type builtin_work_group_scan_exclusive_##name(type x) \
    { \
        return prefix_##name(x, get_local_linear_id()); \
    } \
    OVERLOAD type builtin_work_group_scan_inclusive_##name(type x) \
    { \
        return prefix_##name(x, get_local_linear_id() + 1); \
    }

#define BROADCASTS(type) \
    OVERLOAD type builtin_work_group_broadcast(type value, size_t x, size_t y, size_t z) \
    { \
        local type *slot = __ocl2c_group_memory(); \
        if (get_local_linear_id() == (z * get_local_size(1) + y) * get_local_size(0) + x) \
            *slot = value; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        value = *slot; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        return value; \
    } \
    OVERLOAD type builtin_work_group_broadcast(type value, size_t x, size_t y) \
    { \
        return builtin_work_group_broadcast(value, x, y, 0); \
    } \
    OVERLOAD type builtin_work_group_broadcast(type value, size_t x) \
    { \
        return builtin_work_group_broadcast(value, x, 0, 0); \
    }

#define FOR_TYPE(type, smaller, larger, least, greatest) \
    COLLECTIVES(type, add, ADD, 0) \
    COLLECTIVES(type, min, smaller, greatest) \
    COLLECTIVES(type, max, larger, least) \
    BROADCASTS(type)

BROADCASTS(ushort) /* for halves */
FOR_TYPE(int, min, max, INT_MIN, INT_MAX)
FOR_TYPE(uint, min, max, 0, UINT_MAX)
FOR_TYPE(long, min, max, LONG_MIN, LONG_MAX)
FOR_TYPE(ulong, min, max, 0, ULONG_MAX)
FOR_TYPE(float, fmin, fmax, -INFINITY, INFINITY)
FOR_TYPE(double, fmin, fmax, -INFINITY, INFINITY)

OVERLOAD int builtin_work_group_all(int predicate)
{
    return builtin_work_group_reduce_min(predicate != 0);
}

OVERLOAD int builtin_work_group_any(int predicate)
{
    return builtin_work_group_reduce_max(predicate != 0);
}
