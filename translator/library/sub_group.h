/* Sub-groups are runs of work-items in the order of their linear ids, of the size that the kernel requires, or of 1.
 *
 * Values pass through the group's memory. A lockstep is a barrier among those work-items that reach it together.
 */
#include "prelude.h"

local void *__ocl2c_group_memory(void);
uint __ocl2c_sub_group_size(void);
void __ocl2c_lockstep(void);

#define SIZE __ocl2c_sub_group_size()

static uint item(void)
{
    return get_local_linear_id();
}

static uint lane(void)
{
    return item() & (SIZE - 1);
}

static uint items_in_group(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

static ulong lanes_below(uint count)
{
    return count < 64 ? (1ul << count) - 1 : ULONG_MAX;
}

#define FOR_EACH_INTEGER(macro) \
    macro(char, CHAR_MIN, CHAR_MAX) macro(uchar, 0, UCHAR_MAX) macro(short, SHRT_MIN, SHRT_MAX) \
        macro(ushort, 0, USHRT_MAX) macro(int, INT_MIN, INT_MAX) macro(uint, 0, UINT_MAX) \
            macro(long, LONG_MIN, LONG_MAX) macro(ulong, 0, ULONG_MAX)

#define FOR_EACH_REAL(macro) macro(float, -INFINITY, INFINITY) macro(double, -INFINITY, INFINITY)
