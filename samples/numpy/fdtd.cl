// One half-step each of a 2-D Yee grid (TM mode). `gain` is the Courant number over the permittivity; 0 is metal.
#define COURANT 0.5f

kernel void update_magnetic(global const float *ez, global float *hx, global float *hy, int n)
{
    int i = get_global_id(1) * n + get_global_id(0);
    hx[i] -= COURANT * (ez[i + n] - ez[i]);
    hy[i] += COURANT * (ez[i + 1] - ez[i]);
}

kernel void update_electric(global float *ez, global const float *hx, global const float *hy,
                            global const float *gain, int n)
{
    int i = get_global_id(1) * n + get_global_id(0);
    ez[i] += gain[i] * (hy[i] - hy[i - 1] - hx[i] + hx[i - n]);
}
