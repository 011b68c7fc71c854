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

kernel void far_branch(global int *out, long start, long end)
{
    int i = get_global_id(0);
    if (start + i > end)
        out[i] += 3 * i;
    out[i] += 2;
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

kernel void far_grid_stride(global int *out, long start, long end)
{
    for (long i = start + (int)get_global_id(0); i < end; i += 32)
        out[i - start] = 1;
}

kernel void far_row_walk(global int *out, global const int *rows, long start, long end)
{
    int sum = 0;
    for (long i = start; i < end; i++)
        sum += rows[(long)get_global_id(0) * 9 + (i - start)];
    out[get_global_id(0)] = sum;
}
