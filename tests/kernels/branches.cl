// Branches and loops that neighbouring work-items take differently.

kernel void collatz(global const uint *start, global ushort *steps)
{
    size_t i = get_global_id(0);
    ushort count = 0;
    for (ulong value = start[i]; value != 1; count++)
        value = value & 1 ? 3 * value + 1 : value / 2;
    steps[i] = count;
}

kernel void mandelbrot(global int *counts, int limit)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    float2 c = (float2)(3.0f * x / width - 2, 1.25f * y / get_global_size(1)), z = 0;
    int count = 0;
    while (count < limit) {
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        if (z.x * z.x + z.y * z.y > 4)
            break;
        count++;
    }
    counts[y * width + x] = count;
}

int find(global const int *sorted, int count, int key)
{
    for (int low = 0, high = count; low < high;) {
        int middle = (low + high) / 2;
        if (sorted[middle] == key)
            return middle;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return -1;
}

kernel void search(global const int *sorted, int count, global const int *keys, global int *places)
{
    places[get_global_id(0)] = find(sorted, count, keys[get_global_id(0)]);
}

// An inactive work-item has a zero divisor, and an index far outside the table.
kernel void guarded_division(global const int *divisors, global const int *table, global int *out)
{
    int i = get_global_id(0), divisor = divisors[i], sum = 0;
    int index = divisor ? i : 1 << 28;
    for (int round = 0; round < 6; round++) {
        if (divisor == 0 || (round + i) % 3 == 0)
            continue;
        sum += table[index] / divisor + round % divisor;
        if (sum > 300)
            return;
    }
    out[i] = sum;
}

kernel void median_of_seven(global const float *in, global float *out)
{
    size_t i = get_global_id(0);
    float window[7];
    for (int next = 0; next < 7; next++) {
        float value = in[i + next];
        int place = next;
        for (; place > 0 && window[place - 1] > value; place--)
            window[place] = window[place - 1];
        window[place] = value;
    }
    out[i] = window[3];
}
