/* Operators, above all where OpenCL C differs from C. */
#include "row.inc"

ROW_KERNEL(scalars)
{
    char c = x;
    uchar u = 250;
    bool b = x & 2;
    PUT(c += 1.5f);
    PUT(u += x);
    PUT(u >>= 1L);
    PUT(u <<= 9);
    PUT(c /= 3u);
    PUT(b += 2);
    PUT(b = x & 4);
    PUT(c++ + --u);
    PUT(1 << (x + 33));
    PUT((1L << (x + 33)) >> 32);
    PUT(-x / 7 * 100 + -x % 7);
    PUT(-x < 1u);
    PUT(x - 50 ?: 77);
    PUT((x > 20 && c++ > 5) + 2 * (x > 60 || u-- > 5));
    PUT(256 * c + u);
    PUT((c = 3, !x + ~c));
    PUT((uchar)(x * 2.5f) + (bool)0.25f + !0.0f);
    PUT((x & 1 ? 1.5f : 2) * 2);
    PUT(sizeof(x++) + sizeof(long3) + vec_step(int3) + '\xff' + x);
}

ROW_KERNEL(vectors)
{
    int4 v = (int4)(x, 1, 2, 3);
    v.xyzw = v.wxyz;
    PUT(v.x + 10 * v.y);
    PUT((v > 2).x + 10 * (v.x > 2) + 100 * (!v).z + 1000 * (v && v - 1).z);
    PUT(((uchar2)(200) + (uchar2)(x + 100)).y);
    PUT(((uchar2)(1) << (uchar2)(x)).x);
    PUT(((int2)(1, -x) ? (int2)(5) : (int2)(6)).y);
    PUT(((int2)(1, -x) ? 5.0f : 6.0f).x);
    PUT((x & 1 ? v : 7).y);
    PUT(v.odd.lo + v.hi.even + v.s3210.s2);
    v.hi.yx += (int2)(x, 2 * x);
    v.lo++;
    PUT(v.z + 1000 * v.w - v.x);
    PUT(((int4)(x > 50)).x + 10 * ((int4)((bool)(x & 1))).y + 100 * ((float2)(true)).x);
    bool odd = x & 1;
    int2 assigned = odd;
    PUT(((int4)odd).x + 10 * ((float2)(bool)x).y + 100 * assigned.x + 1000 * (assigned + odd).y);
    short16 wide = (short16)((short8)(1), convert_short4(v), (short3)(4, 5, 6), (short)x);
    wide.sAbF = wide.sfe9;
    PUT(wide.sa + wide.sB + wide.hi.hi.odd.y);
    int3 three = (int3)(v.yz, 9);
    PUT(three.hi.x + three.even.y + as_int4(three).y);
    PUT(as_uint(as_uchar4(x * 0x01020304).wzyx) + as_short4((long)x << 20).y + as_int2(1.0 * x).y);
    PUT((convert_double2(v.xy) < 40.0).y >> 40);
    PUT(select(1, 2, x & 1) + 10 * select((int2)(1), (int2)(2), (int2)(x & 1, -x)).x);
    PUT(any(v - 50) + 2 * all(v - 90) + 4 * isnan((float2)(NAN)).x + 8 * isless(1.0f, (float)x));
    PUT(shuffle(v, (uint2)(x, 7)).x + shuffle2(v, -v, (uint8)(x)).s5);
    PUT(convert_char_sat_rte(x * 20.5f) + convert_uchar4_sat(v * 9).y);
}

ROW_KERNEL(pointers)
{
    int grid[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, x}};
    int *at = &grid[1][1], (*line)[4] = grid + 2;
    uchar back = x % 5;
    PUT(*(at - back) + (x % 3)[at] + at[-1]);
    PUT(*at++ + *(2 + line[-1]));
    PUT(at - (*line + back));
    at -= (uint)back;
    PUT((at < *line) + 2 * (at == &grid[1][0]) + 4 * !at);
    PUT(((char *)grid)[4 * (x % 12)]);
    PUT(*(int *)((size_t)grid + 4 * (x % 12)));
    int *choices[] = {at, *line, &x};
    *choices[x % 3] += 100;
    PUT(x + grid[2][0] + *at);
    int4 v = 0;
    ((int *)&v)[x & 3] = x;
    PUT(v.y + vload3(1, grid[0]).z);
    vstore2((int2)(x, -x), x % 6, grid[0]);
    PUT(grid[1][0] + grid[0][3]);
    int aligned[3] __attribute__((aligned(4 * 16))) = {x};
    PUT((size_t)aligned % 64 + aligned[x % 3]);
}

/* The exact square is 1 + 2^-11 + 2^-24, whose last term only a fused operation keeps. */
ROW_KERNEL(contraction)
{
#pragma OPENCL FP_CONTRACT OFF
    float a = 1 + (x < 1000) * 0x1p-12f, sum = -1 - 0x1p-11f;
    PUT(as_int(a * a + sum));
    PUT(as_int(fma(a, a, sum)));
    {
#pragma OPENCL FP_CONTRACT ON
        PUT(x - 2.0f * x + -(3.0f * x) - -(x * 5.0f));
    }
    sum += a * a;
    PUT(as_int(sum));
}
