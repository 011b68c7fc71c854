// One D2Q9 step on a periodic grid: pull from the neighbours, then collide (BGK) or bounce back.
__constant int step_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant int step_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
__constant float weight[9] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};

__kernel void lattice_boltzmann(__global const float *before, __global float *after, __global const uchar *solid,
                                int width, int height, float omega)
{
    int x = get_global_id(0), y = get_global_id(1);
    int cells = width * height, cell = y * width + x;
    float f[9], density = 0, ux = 0, uy = 0;
    for (int q = 0; q < 9; q++) {
        int from_x = (x - step_x[q] + width) % width, from_y = (y - step_y[q] + height) % height;
        f[q] = before[q * cells + from_y * width + from_x];
        density += f[q];
        ux += step_x[q] * f[q];
        uy += step_y[q] * f[q];
    }
    if (solid[cell]) {
        for (int q = 0; q < 9; q++)
            after[q * cells + cell] = f[opposite[q]];
        return;
    }
    ux /= density;
    uy /= density;
    for (int q = 0; q < 9; q++) {
        float along = 3 * (step_x[q] * ux + step_y[q] * uy);
        float equilibrium = weight[q] * density * (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
        after[q * cells + cell] = f[q] + omega * (equilibrium - f[q]);
    }
}
