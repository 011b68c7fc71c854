// Memory that is not read in a row: strides, gathers, scatters and records.

kernel void strides(global const float *in, global float *out, int step)
{
    int i = get_global_id(0), n = get_global_size(0);
    out[2 * i] = in[3 * i] - in[3 * i + 2];
    out[2 * i + 1] = in[n - 1 - i] + in[i * step];
}

kernel void permute(global const int *order, global const short *in, global short *gathered, global long *scattered)
{
    size_t i = get_global_id(0);
    gathered[i] = in[order[i]];
    if (in[i] > 0)
        scattered[order[i]] = (long)in[i] << 33;
}

kernel void sparse_product(global const int *first, global const int *columns, global const float *values,
                           global const float *x, global float *y)
{
    int row = get_global_id(0);
    float sum = 0;
    for (int entry = first[row]; entry < first[row + 1]; entry++)
        sum += values[entry] * x[columns[entry]];
    y[row] = sum;
}

typedef struct {
    float3 position;
    float speed;
    uchar bounces;
} Particle;

typedef struct {
    float step;
    int axis;
} Motion;

kernel void move_particles(global Particle *particles, Motion motion, float4 wall)
{
    global Particle *particle = &particles[get_global_id(0)];
    float3 direction = motion.axis == 1 ? (float3)(0, 1, 0) : (float3)(1, 0, 0);
    particle->position += direction * (particle->speed * motion.step);
    if (particle->position.y > wall.y) {
        particle->speed = -particle->speed;
        particle->bounces++;
    }
}

kernel void matrix_product(global const float *a, global const float *b, global float *c, int depth)
{
    int column = get_global_id(0), row = get_global_id(1), width = get_global_size(0);
    float sum = 0;
    for (int k = 0; k < depth; k++)
        sum += a[row * depth + k] * b[k * width + column];
    c[row * width + column] = sum;
}

kernel void blur(global const uchar *in, constant int *weights, global uchar *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1), sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += weights[3 * dy + dx + 4] * in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    out[y * width + x] = sum >> 4;
}
