// Kernels that hand their arguments back, so that tests can see what the harness passed.

#define COPY(type) \
    kernel void copy_##type(global const type *in, global type *out) \
    { \
        out[get_global_id(0)] = in[get_global_id(0)]; \
    }

typedef struct {
    char tag;
    double weight;
    short counts[3];
} Record;

COPY(float)
COPY(double)
COPY(int)
COPY(ulong)
COPY(float2)
COPY(float3)
COPY(Record)

kernel void widen(global const half *in, global float *out)
{
    out[get_global_id(0)] = vload_half(get_global_id(0), in);
}

kernel void values(float a, int4 vector, Record record, global const int *maybe, local int *scratch,
                   global double *out)
{
    scratch[3] = vector.w;
    out[0] = a;
    out[1] = scratch[3];
    out[2] = record.weight + record.counts[2];
    out[3] = maybe == 0;
}

kernel void sample(read_only image2d_t picture, sampler_t sampler, write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(picture, sampler, at - (int2)(1, 0)));
}

kernel void store_at(global int *out, int place)
{
    out[place] = 1;
}
