// Names that are free in OpenCL C but taken in C, libc or generated code. Größe in µm.
typedef struct {
    int errno, stdin;
} FILE;
constant int y1[2][2] = {[1] = {[1] = 4}, [0] = {1}};
extern constant int later;

int free(int int32_t)
{
    return int32_t + 1;
}

__attribute__((overloadable)) float j0(float I)
{
    return 2 * I;
}

__attribute__((overloadable)) float j0(int größe)
{
    return 3 * größe;
}

kernel void exit(global int *index, int mask);

kernel void names(global int *index, int mask, int arguments)
{
    int lane = get_global_id(0), LANES = 3, lane_0 = 5, group = arguments, i32v = 2, INT32_MAX = 1;
    FILE memcpy = {free(lane), y1[lane & 1][1] + y1[0][1]};
    {
        int lane = memcpy.errno * LANES;
        lane_0 += lane;
    }
    index[lane] = lane_0 + memcpy.stdin + j0(mask) + j0(1.5f) + group * i32v + INT32_MAX + later;
    exit(index, mask);
}

kernel void exit(global int *index, int mask)
{
    index[get_global_id(0)] ^= mask;
}

constant int later = 1000;
