// Values of several widths in one kernel, and vector types.

kernel void brighten(global const uchar *in, global uchar *out, global char *edges, uchar gain)
{
    size_t i = get_global_id(0);
    out[i] = add_sat(in[i], gain);
    edges[i] = (char)(in[i + 1] - in[i]) >> 1;
}

kernel void mix_widths(global const char *bytes, global const ushort *shorts, global const double *reals,
                       global long *longs, global float *floats)
{
    size_t i = get_global_id(0);
    long product = (long)bytes[i] * shorts[i] * 100003;
    if (reals[i] > 0.5 && bytes[i] < 40)
        product ^= (long)(reals[i] * 0x1p40);
    else if (shorts[i] & 1)
        floats[i] = (float)(reals[i] * 4) + bytes[i];
    longs[i] = product;
}

kernel void hash(global ulong *state, global uint *out, int rounds)
{
    size_t i = get_global_id(0);
    ulong wide = state[i];
    uint narrow = i;
    for (int round = 0; round < rounds; round++) {
        wide = wide * 6364136223846793005UL + narrow;
        narrow = rotate(narrow ^ (uint)(wide >> 37), (uint)round) + mul_hi(narrow, 0x9E3779B9U);
    }
    state[i] = wide;
    out[i] = narrow;
}

kernel void shade(global const uchar4 *pixels, global uchar4 *out, int4 weights)
{
    size_t i = get_global_id(0);
    int4 colour = convert_int4(pixels[i].zyxw) * weights;
    colour.xy += colour.wz;
    out[i] = convert_uchar4_sat(select(colour / 4, 300 - colour, colour < 100));
}

kernel void gravity(global const float4 *bodies, global float4 *pull, int n)
{
    float3 own = bodies[get_global_id(0)].xyz, sum = 0;
    for (int j = 0; j < n; j++) {
        float3 apart = bodies[j].xyz - own;
        float inverse = rsqrt(dot(apart, apart) + 0.01f);
        sum += apart * (bodies[j].w * inverse * inverse * inverse);
    }
    pull[get_global_id(0)] = (float4)(sum, 0);
}

kernel void waves(global const float *x, global float *out)
{
    float value = x[get_global_id(0)];
    out[get_global_id(0)] = exp(-value) * (2 + sin(5 * value)) + log(value + 1) + sqrt(value) + pow(value, 1.5f);
}
