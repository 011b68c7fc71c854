/* Each 1.1 atomic: on a cell of the work-item's own for the old value, and on shared cells for the total. */
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define OLD_VALUES(name, type, prefix) \
    kernel void name(global type *cells, global type *old) \
    { \
        global type *cell = cells + get_global_id(0), *row = old + 11 * get_global_id(0); \
        type x = (type)get_global_id(0) * 0x1234567 - 0x4000000; \
        row[0] = prefix##_min(cell, x); \
        row[1] = prefix##_add(cell, 77); \
        row[2] = prefix##_max(cell, -x); \
        row[3] = prefix##_sub(cell, 5); \
        row[4] = prefix##_inc(cell); \
        row[5] = prefix##_xor(cell, x); \
        row[6] = prefix##_dec(cell); \
        row[7] = prefix##_and(cell, ~0xF0); \
        row[8] = prefix##_or(cell, 0x30); \
        row[9] = prefix##_xchg(cell, x & 1); \
        row[10] = prefix##_cmpxchg(cell, 1, x); \
    }

OLD_VALUES(on_int, int, atomic)
OLD_VALUES(on_uint, uint, atom)
OLD_VALUES(on_long, long, atom)
OLD_VALUES(on_ulong, ulong, atom)

kernel void totals(global int *total, global float *reals)
{
    local int sum, largest;
    int i = get_global_id(0);
    if (get_local_id(0) == 0)
        sum = largest = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&sum, i);
    atomic_max(&largest, i * 37 % 101);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(total, sum);
    atomic_xor(total + 1 + i % 3, largest * i);
    float old = atomic_xchg(reals + i, 0.5f);
    reals[i] += 2 * old;
}
