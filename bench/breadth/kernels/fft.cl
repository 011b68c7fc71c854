// One 512-point complex transform per work-group: Stockham radix 2, ping-pong in local memory.
#define POINTS 512

float2 complex_multiply(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__kernel void fft(__global const float2 *signals, __global float2 *spectra)
{
    __local float2 stage[2][POINTS];
    int i = get_local_id(0), base = get_group_id(0) * POINTS;
    stage[0][i] = signals[base + i];
    stage[0][i + POINTS / 2] = signals[base + i + POINTS / 2];
    int from = 0;
    for (int span = 1; span < POINTS; span <<= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int k = i & (span - 1);
        float angle = -M_PI_F * k / span;
        float2 even = stage[from][i];
        float2 odd = complex_multiply(stage[from][i + POINTS / 2], (float2)(cos(angle), sin(angle)));
        from ^= 1;
        stage[from][2 * i - k] = even + odd;
        stage[from][2 * i - k + span] = even - odd;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    spectra[base + i] = stage[from][i];
    spectra[base + i + POINTS / 2] = stage[from][i + POINTS / 2];
}
