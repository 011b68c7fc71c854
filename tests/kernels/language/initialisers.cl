/* Designators, left-out braces and gaps, in static and in private variables. */
#include "row.inc"

typedef struct {
    char tag;
    union {
        int whole;
        short halves[2];
    };
    struct {
        uchar name[5];
        int2 at;
    } inner;
    int last[2][2];
} Record;

#define RECORDS(x) \
    { \
        {1, 2, "abc", (int2)(x, 4), 5, 6, 7}, [2] = {.halves[1] = 9, {"fives", {1, 2}}, .last[1] = {x}}, \
        [1].inner.at = 3, 8, [3] = {.last = {[0 ... 1] = {[1] = x}}}, \
    }

constant Record records[] = RECORDS(11);
constant int first = 3, primes[6] = {2, first, 5, [5] = 13};
constant float4 weights[2] = {(float4)(1, (float2)(2.5f), -INFINITY), (float4)(1 / 4.0f)};
constant char greeting[] = "a\0\t\"\\\377z", *constant words[] = {"one", greeting + 2, 0};
constant struct Link {
    constant struct Link *next;
    constant int *value;
} ring[2] = {{&ring[1], &primes[2]}, {ring, primes + 5}};
constant uint derived[] = {(size_t) & ((constant Record *)0)->last, &primes[4] - primes, sizeof(Record)};
constant bool flags[] = {0, 2, 0.5f};

#define DIGEST(record) \
    (record.tag + 3 * record.halves[1] + 5 * record.inner.name[x % 5] + 7 * record.inner.at.x + \
     11 * record.inner.at.y + 13 * record.last[x & 1][x >> 1 & 1])

ROW_KERNEL(static_data)
{
    for (int i = 0; i < 4; i++)
        PUT(DIGEST(records[i]));
    PUT(records[0].whole + sizeof records);
    PUT(primes[x % 6]);
    PUT(as_int(weights[x & 1].y) ^ as_int(weights[x & 1].w));
    PUT(greeting[x % sizeof greeting]);
    PUT(words[x % 3] ? words[x % 3][1] : -1);
    PUT(*ring[x & 1].next->next->next->value);
    PUT(flags[x % 3] + derived[x % 3]);
    PUT("literal"[x % 8]);
}

ROW_KERNEL(private_data)
{
    Record own[] = RECORDS(x);
    for (int i = 0; i < 4; i++)
        PUT(DIGEST(own[i]));
    int sparse[300] = {[7] = x, x + 1, [299] = 5, [7] = 2}, scalar = {x};
    PUT(sparse[x % 10] + sparse[299] + scalar);
    char text[8] = {"hi"}, exact[2] = "no";
    PUT(text[x % 8] + exact[x & 1]);
    Record copies[2] = {own[2], {.inner = own[0].inner}};
    PUT(DIGEST(copies[x & 1]));
    PUT(((int[]){x, 2, 3})[x % 3] + (Record){.tag = x}.tag);
    int4 braced = {x, 1, 2, 3};
    PUT(braced.x + braced.w);
    for (int round = 0; round < 2; round++) {
        int fresh[3] = {round};
        PUT(fresh[0] + fresh[2]++ + fresh[x % 3]);
    }
}
