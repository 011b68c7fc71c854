// Atomics, whose results here do not depend on the order of work-items.

kernel void histogram(global const uchar *in, global uint *bins, int n)
{
    local uint counts[32];
    for (int bin = get_local_id(0); bin < 32; bin += get_local_size(0))
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) < n)
        atomic_inc(&counts[in[get_global_id(0)] / 8]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = get_local_id(0); bin < 32; bin += get_local_size(0))
        atomic_add(&bins[bin], counts[bin]);
}

kernel void compact(global const int *in, global int *kept, global int *count)
{
    int value = in[get_global_id(0)];
    if (value % 3 == 0)
        kept[atomic_inc(count)] = value;
}

kernel void extremes(global const int *in, global int *facts)
{
    int value = in[get_global_id(0)];
    atomic_min(&facts[0], value);
    atomic_max(&facts[1], value);
    atomic_xor(&facts[2], value);
    if (value > 0)
        atomic_sub(&facts[3 + value % 2], value >> 12);
}

kernel void add_floats(global const float *in, volatile global float *sums)
{
    volatile global uint *sum = (volatile global uint *)&sums[get_global_id(0) % 3];
    uint seen;
    do
        seen = *sum;
    while (atomic_cmpxchg(sum, seen, as_uint(as_float(seen) + in[get_global_id(0)])) != seen);
}
