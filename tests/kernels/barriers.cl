// Work-groups that share local memory.

kernel void reduce(global const float *in, global float *sums, local float *partial, int n)
{
    size_t item = get_local_id(0);
    partial[item] = get_global_id(0) < n ? in[get_global_id(0)] : 0;
    for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < stride)
            partial[item] += partial[item + stride];
    }
    if (item == 0)
        sums[get_group_id(0)] = partial[0];
}

kernel void scan(global int *values, local int *running)
{
    int item = get_local_id(0), own = values[get_global_id(0)];
    running[item] = own;
    for (int distance = 1; distance < get_local_size(0); distance *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int earlier = item >= distance ? running[item - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        running[item] += earlier;
    }
    values[get_global_id(0)] = running[item] - own;
}

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void tiled_product(global const float *a,
                                                                              global const float *b, global float *c,
                                                                              int n)
{
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel void transpose(global const ushort *in, global ushort *out, int width, int height)
{
    local ushort tile[5][6];
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 5, top = get_group_id(1) * 5;
    if (left + x < width && top + y < height)
        tile[y][x] = in[(top + y) * width + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (top + x < height && left + y < width)
        out[(left + y) * height + top + x] = tile[x][y];
}

kernel void bitonic_sort(global uint *keys)
{
    global uint *group = keys + get_group_id(0) * get_local_size(0);
    uint item = get_local_id(0);
    for (uint size = 2; size <= get_local_size(0); size *= 2) {
        for (uint distance = size / 2; distance > 0; distance /= 2) {
            uint own = group[item], other = group[item ^ distance];
            barrier(CLK_GLOBAL_MEM_FENCE);
            group[item] = ((item & distance) == 0) == ((item & size) == 0) ? min(own, other) : max(own, other);
            barrier(CLK_GLOBAL_MEM_FENCE);
        }
    }
}
