/* Work-items of one gang that take different paths, or that meet at one address. */

/* What no work-item reaches must not run, even where its operands are uniform. */
kernel void unreached(global int *out, global int *absent, int zero)
{
    int i = get_global_id(0), left = out[i];
    while (left > 0) {
        if (left < 1000)
            break;
        *absent += 7 / zero;
        left--;
    }
    if (left < 0)
        for (;;) {
        }
    if (left > 2000)
        for (int j = 0; j != 1; j += 2 * zero)
            out[i] += absent[j];
    out[i] = i % 3 ? 100 / (i % 3) : absent ? absent[i] : -1;
}

/* A counter that starts uniform differs once work-items leave at different times. */
kernel void uneven_exits(global const int *table, global int *out)
{
    int i = get_global_id(0), step = 0, seen = 5;
    for (; step < 40; step++) {
        if (table[step] == i)
            break;
        if ((i + step) & 1)
            continue;
        seen = step;
    }
    out[i] = table[step] * 100 + seen;
}

/* Indices that look linear, but wrap in the middle of a gang. */
kernel void wrapping(global const int *table, global int4 *out, uint base)
{
    uint i = get_global_id(0);
    out[i] = (int4)(table[(uchar)(i + 251)], table[128 + (char)(i + 123)], table[(base + i) >> 24], i - 5 < 10);
}

kernel void same_buffer(global int *sum, global const int *term, int rounds)
{
    int i = get_global_id(0);
    for (int round = 0; round < rounds; round++)
        sum[i] += term[i];
}

static void add(volatile global float *target, float amount)
{
    union {
        uint bits;
        float value;
    } seen, wanted;
    do {
        seen.value = *target;
        wanted.value = seen.value + amount;
    } while (atomic_cmpxchg((volatile global uint *)target, seen.bits, wanted.bits) != seen.bits);
}

kernel void contended(global float *sums, global int *counter, global int *tickets)
{
    int i = get_global_id(0);
    add(&sums[i % 3], 1.0f);
    if (i % 700 == 0)
        tickets[atomic_inc(counter)] = i;
}

kernel void any_dimension(global ulong *out)
{
    uint i = get_global_id(0) - 3 + 6 * get_global_id(1), d = i % get_work_dim();
    out[i] = get_global_id(d) + 10 * get_local_id(d) + 100 * get_group_id(d) + 1000 * get_global_size(d) +
             10000 * get_local_size(d) + 100000 * get_num_groups(d) + 1000000 * get_global_offset(d) +
             get_global_size(2) + get_local_id(2);
}
