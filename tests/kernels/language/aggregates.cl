/* The layout of structs and unions, and the ways in which they are copied. */
#include "row.inc"

typedef struct {
    char kind;
    float3 at;
    short pair[3];
    double mass;
} Body;

typedef struct __attribute__((packed)) {
    char c;
    int i;
    short s __attribute__((aligned(4)));
} Packed;

#define PACKING 2
#pragma pack(push, PACKING)
typedef struct {
    char c;
    long l;
} Pragma;
#pragma pack(pop)

typedef union {
    uint word;
    uchar bytes[6];
    float real;
} Pun;

typedef struct {
    int values[100];
    bool is_odd;
} Large;

static Large reversed(Large large)
{
    for (int i = 0; i < 50; i++) {
        int kept = large.values[i];
        large.values[i] = large.values[99 - i];
        large.values[99 - i] = kept;
    }
    return large;
}

static Body heavier(Body body, float3 by)
{
    body.at += by;
    body.mass *= 2;
    return body;
}

static int sum_of(const int values[], int count, Body bodies[2], int rows[][2])
{
    const int **where = &values, *second = (count ? values : values + 1) + 1;
    values++, rows += 1;
    return (values)[count / 2] + **where + *second + (*&values)[3] + bodies->kind + rows[0][1] + (*rows)[0];
}

ROW_KERNEL(layouts)
{
    PUT(sizeof(Body) + 100 * __builtin_offsetof(Body, mass));
    PUT(sizeof(Packed) + 100 * sizeof(Pragma) + 10000 * sizeof(Pun));
    Packed packed[2] = {{1, x, 2}, {3, -x, 4}};
    PUT(packed[x & 1].i + ((uchar *)packed)[1]);
    Pragma pragma = {1, (long)x << 8};
    PUT(((uchar *)&pragma)[3]);
    Pun pun = {x * 0x01010101u}, other;
    pun.bytes[x & 3] = 0x40;
    other = pun;
    PUT(as_int(other.real));
}

ROW_KERNEL(copies)
{
    Large large = {.is_odd = x & 1};
    for (int i = 0; i < 100; i++)
        large.values[i] = i * x;
    Large turned = reversed(large), chosen = large.is_odd ? large : turned;
    PUT(large.values[x] + 2 * turned.values[x] + 3 * chosen.values[1]);
    PUT(reversed(turned).values[7]);
    Body a = {1, (float3)(1, 2, x), {4, 5, 6}, 0.5}, b, c;
    c = b = heavier(heavier(a, a.at), (float3)(1));
    a = (Body){a.pair[2], a.at.zyx, {a.kind}, a.mass};
    PUT(a.kind + a.pair[0] + a.at.x + b.at.z + c.mass + heavier(c, 0).pair[x % 3]);
    int square[2][2] = {1, 2, 3, x};
    PUT(sum_of(large.values, x, &a, square));
}

/* Each work-item owns its copy of `change`; `fixed` is only read. */
kernel void by_value(global Body *bodies, char small, Body change, Body fixed, int3 step)
{
    int i = get_global_id(0);
    Body body = bodies[i];
    change.pair[i % 3] += small;
    step.y += i;
    body.at.zx += change.at.xy + fixed.at.z;
    for (int j = 0; j < 3; j++)
        body.pair[j] = change.pair[j] + fixed.pair[(i + j) % 3] + step.y;
    body.mass *= change.mass;
    bodies[i] = body;
}
