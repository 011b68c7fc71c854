// Each array holds exactly the elements that the kernel reaches.

kernel void widths(global const uchar *bytes, global const float *floats, global double *sums)
{
    size_t i = get_global_id(0);
    sums[i] = bytes[i] + floats[i];
}

// The range is larger than the arrays.
kernel void guarded(global const float *floats, global uchar *bytes, int n)
{
    int i = get_global_id(0);
    if (i < n)
        bytes[i] = floats[n - 1 - i];
}

// The last element's other two fields are not there.
kernel void strided(global const float *triples, global float *pairs)
{
    int i = get_global_id(0);
    pairs[2 * i] = triples[3 * i];
}

// The condition is no bound on the id, and the lanes that fail it would read and write outside.
kernel void neighbours(global const uchar *bytes, global const float *floats, global double *sums, int n)
{
    int i = get_global_id(0);
    for (int step = -1; step <= 1; step += 2)
        if ((uint)(i + step) < (uint)n)
            sums[i] += floats[i + step] + floats[bytes[i + step]];
}
