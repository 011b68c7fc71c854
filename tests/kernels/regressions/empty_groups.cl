/* A guard leaves whole groups with no work-item, round loops that only a work-item's loads can end. */

kernel void list_of_columns(global int *out, global const int *next, global const int *in, int n, int rounds)
{
    int i = get_global_id(0), sum = 0;
    if (i >= n)
        return;
    for (int node = 0; node >= 0; node = next[node])
        for (int k = 0; k < rounds; k++)
            sum += in[k * n + i] * node;
    out[i] = sum;
}

kernel void list_of_strides(global int *out, global const int *next, global const int *in, int n, int rounds)
{
    int i = get_global_id(0), sum = 0;
    if (i >= n)
        return;
    for (int node = 0; node >= 0; node = next[node])
        for (int k = i; k < rounds * n; k += 64)
            sum += in[k] * node;
    out[i] = sum;
}

kernel void list_with_barrier(global int *out, global const int *next, global const int *in, int n, int rounds)
{
    int i = get_global_id(0), sum = rounds;
    if (i >= n)
        return;
    for (int node = 0; node >= 0; node = next[node]) {
        sum += in[i] * node;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    out[i] = sum;
}
