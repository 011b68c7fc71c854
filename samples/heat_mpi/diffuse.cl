// One step of the heat equation. The range covers the cells that change; their neighbours lie around it.
__kernel void diffuse(__global const float *restrict old, __global float *restrict new, int width)
{
    size_t cell = get_global_id(1) * width + get_global_id(0);
    new[cell] = 0.2f * (old[cell] + old[cell - 1] + old[cell + 1] + old[cell - width] + old[cell + width]);
}
