/* Guards and counters whose terms are near the ends of their types, though no sum overflows. */

kernel void far_guard(global int *out, long start, long end)
{
    int i = get_global_id(0);
    if (start + i < end)
        out[i] = 1;
}

kernel void far_guard_from_below(global int *out, long start, long end)
{
    int i = get_global_id(0);
    if (start - i <= end)
        out[i] = 1;
}

kernel void two_far_terms(global int *out, long start, long back, long end)
{
    int i = get_global_id(0);
    if (start + (back + i) < end)
        out[i] = 1;
}

/* The counter travels more than 2^31 in all. */
kernel void long_journey(global int *out, int start, int step, int rounds)
{
    int i = get_global_id(0), position = start + i;
    for (int round = 0; round < rounds; round++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (position < 5)
            out[i] += 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        position += step;
    }
}
