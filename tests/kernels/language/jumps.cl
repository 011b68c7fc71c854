/* Every shape of goto and switch. Each kernel mixes the path that it takes into one number. */
#define VISIT(place) (path = path * 31 + (place))
#define START uint path = 1, x = in[get_global_id(0)]
#define FINISH out[get_global_id(0)] = path

kernel void out_of_loops(global const uint *in, global uint *out)
{
    START, tries = 0;
again:
    for (int a = 0; a < 4; a++)
        for (int b = 0; b < 4; b++) {
            switch ((x + a + b) % 5) {
            case 0: VISIT(1);
            default: VISIT(2); break;
            case 3: continue;
            case 4:
                if (path % 7 == 0)
                    goto done;
                if (path % 7 == 1)
                    goto next_row;
            }
            VISIT(3);
        next_row:;
        }
    if (++tries < 3)
        goto again;
done:
    FINISH;
}

kernel void into_statements(global const uint *in, global uint *out)
{
    START;
    int i = 2;
    if (x % 5 == 0)
        goto in_else;
    if (x % 5 == 1)
        goto in_loop;
    if (x % 5 == 2)
        goto in_switch;
    if (x & 8) {
        VISIT(1);
        goto in_else;
    in_then:
        VISIT(2);
    } else {
        VISIT(3);
    in_else:
        VISIT(4);
        if (path & 4)
            goto in_then;
    }
    for (i = 0; i < 4; i++) {
        VISIT(5);
        switch (i) {
        case 1:
            VISIT(6);
        in_switch:
            VISIT(7);
        case 2: VISIT(8); break;
        case 3:
        in_loop:
            VISIT(9);
        }
        VISIT(i);
    }
    FINISH;
}

kernel void irreducible(global const uint *in, global uint *out)
{
    START, fuel = 9;
    if (x & 1)
        goto second;
    if (x & 2)
        goto third;
first:
    VISIT(1);
second:
    VISIT(2);
    if (fuel && path % 3 == 0 && fuel--)
        goto first;
third:
    VISIT(3);
    if (fuel && path % 2 == 0 && fuel--)
        goto second;
    do {
    last:
        VISIT(4);
    } while (0);
    if (fuel && fuel--) {
        if (path & 16)
            goto last;
        goto third;
    }
    FINISH;
}

kernel void duffs_device(global const uint *in, global uint *out)
{
    START;
    int rounds = (x % 13 + 4) / 4;
    switch (x % 13 % 4) {
        uint unused;
    case 0:
        do {
            VISIT(0);
        case 3: VISIT(3);
        case 2: unused = 2; VISIT(unused);
        case 1: VISIT(1);
        } while (--rounds > 0);
    }
    FINISH;
}

enum Colour { RED = -2, GREEN, BLUE = 7 };

static uint classify(long number)
{
    switch (number) {
    case RED:
    case GREEN: return 1;
    case 1L << 40: return 2;
    case 'A' - 64 ... BLUE:
        switch ((char)number)
        case 3:
            return 3;
        break;
    }
    switch (number) {
    }
    switch (number)
    default:
        return 4;
}

kernel void cases(global const uint *in, global uint *out)
{
    START;
    for (long number = -3; number < x % 12; number++)
        VISIT(classify(number));
    VISIT(classify((long)(x & 1) << 40));
    FINISH;
}

kernel void loop_headers(global const uint *in, global uint *out)
{
    START, i = 0;
    for (; i < x % 3;)
        VISIT(i++);
    for (;; i++)
        if (VISIT(';') % 4 == 0 || i > 8)
            break;
    for (i = sizeof(";)");;)
        if (i++ > x % 8)
            break;
#define COPIES 2
#pragma unroll COPIES
    for (uint a = 0, b = i; a < b; a++, b--)
        VISIT(a ^ b);
    __attribute__((opencl_unroll_hint)) do {
        if (--i & 1)
            continue;
        VISIT(i);
    } while (i > 1);
retry:
    path += ({
        uint step = i++;
        if (step < x % 4)
            goto retry;
        step * 3;
    });
    FINISH;
}
