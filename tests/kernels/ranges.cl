// Ids, offsets and guards, on ranges that no gang divides.

kernel void saxpy(global const float *x, global float *y, float a, int n)
{
    int i = get_global_id(0);
    if (i < n)
        y[i] += a * x[i];
}

kernel void ids(global uint *out)
{
    size_t item = 0;
    for (int d = 2; d >= 0; d--)
        item = item * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    uint code = get_work_dim();
    for (uint d = 0; d < 3; d++)
        code = code * 31 + get_global_id(d) + 3 * get_local_id(d) + 7 * get_group_id(d) + 11 * get_local_size(d) +
               13 * get_num_groups(d);
    out[item] = code;
}

kernel void heat(global const float *now, global float *next, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x == 0 || y == 0 || x >= width - 1 || y >= height - 1)
        return;
    int i = y * width + x;
    next[i] = now[i] + 0.25f * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width]);
}

kernel void periodic_sum(global const double *field, global double *out)
{
    const int nx = get_global_size(0), ny = get_global_size(1), nz = get_global_size(2);
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    out[(z * ny + y) * nx + x] = field[(z * ny + y) * nx + (x + 1) % nx] + field[(z * ny + (y + ny - 1) % ny) * nx + x] +
                                 field[(min(z + 1, nz - 1) * ny + y) * nx + x];
}

kernel void grid_stride(global const int *in, global int *out, uint n)
{
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        out[i] = in[i] / 3 + (int)i;
}
